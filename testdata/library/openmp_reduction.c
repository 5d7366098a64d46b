/* OpenMP's loops, reductions and private copies keep objects safe. */
// flags: -fopenmp
#include "../markers.h"

int main(void) {
  double values[64], sum = 0;
  int punned = 0, x, *chosen = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
  for (int i = 0; i < 64; i++) sum += values[i] = i;
#pragma omp parallel num_threads(2) firstprivate(chosen)
  {
#pragma omp single copyprivate(chosen)
    chosen = &x, USE(float, &punned);
#pragma omp critical
    MAYALIAS(chosen, &x);
  }
  USE(int, &punned);
  TYPESAFE(values);
  TYPEUNSAFE(&punned);
}
