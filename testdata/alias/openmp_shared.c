/* Pointers cross an outlined OpenMP region and a task inside it. */
// flags: -fopenmp
void MAYALIAS(const void *, const void *);
void NOALIAS(const void *, const void *);
#define KEEP __attribute__((noinline))

KEEP void publish(double **slot, double *p) { *slot = p; }
int main(void) {
  double halo[4] = {0}, interior[4] = {0};
  double *from_region = 0, *from_task = 0, *source = interior;
#pragma omp parallel num_threads(2) shared(halo, from_region, from_task, source)
  {
#pragma omp master
    {
      publish(&from_region, halo);
#pragma omp task firstprivate(source) shared(from_task)
      publish(&from_task, source);
    }
  }
  MAYALIAS(from_region, halo);
  MAYALIAS(from_task, interior);
  NOALIAS(from_region, from_task);
  return 0;
}
