package prune_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/passes/prune"
)

var programs = flag.Int("programs", 6, "how many random programs TestGenerated prunes")

// generate returns a C program that moves registered objects about at random and looks some up. Each
// object is an array of valid pointers, and has a count of its own.
func generate(random *rand.Rand) string {
	const functions, variables = 6, 8
	var b strings.Builder
	b.WriteString(`#include "typeart.h"
#include <string.h>
typedef void **P;
static void *none[2] = {none, none};
static P g0 = none, g1 = none;
KEEP static void *wrap(size_t n) { return malloc(n); }
`)
	count := 1
	for f := range functions {
		fmt.Fprintf(&b, "KEEP static P f%d(P v0, P v1) {\n  volatile int pushed = 0;\n", f)
		for i := 2; i < variables; i++ {
			count++
			fmt.Fprintf(&b, "  P v%d = %s(%d * 8); __typeart_alloc(v%[1]d, 14, %[3]d); v%[1]d[0] = v%[1]d[1] = v%[1]d;\n",
				i, []string{"malloc", "wrap"}[random.IntN(2)], count)
		}
		for range 7 {
			count++
			statements := []string{
				"X[I] = Y;", "X = Y[I];", "X = Y[I];", "gI = X;", "X = gI;",
				"memcpy(X, Y, 8 + 8 * I);", "X = (P)((size_t)Y & ~(size_t)1);",
				"SEND(X + I);", "SEND(X[I]);", "__typeart_free(X);", "X = pushed ? Y : X;",
				"long sN[N]; __typeart_alloc_stack(sN, 14, N); pushed += 1; if (I) SEND(sN);",
			}
			if f > 0 {
				statements = append(statements, "X = fF(X, Y);", "fF(Y, X);", "{ P (*volatile f)(P, P) = fF; X = f(Y, Y); }")
			}
			statement := statements[random.IntN(len(statements))]
			fill := strings.NewReplacer(
				"SEND", "SEND", // so that its N stays
				"X", fmt.Sprint("v", random.IntN(variables)),
				"Y", fmt.Sprint("v", random.IntN(variables)),
				"I", fmt.Sprint(random.IntN(2)),
				"N", fmt.Sprint(count),
				"F", fmt.Sprint(random.IntN(max(f, 1))),
			)
			fmt.Fprintf(&b, "  %s\n", fill.Replace(statement))
		}
		fmt.Fprintf(&b, "  __typeart_leave_scope(pushed);\n  return v%d;\n}\n", random.IntN(variables))
	}
	b.WriteString("int main(void) {\n")
	for f := range functions {
		fmt.Fprintf(&b, "  SEND(f%d(g0, none));\n", f)
	}
	return b.String() + "}\n"
}

func TestGenerated(t *testing.T) {
	runtime := standIn(t, "typeart")
	for seed := range uint64(*programs) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			file := testenv.Write(t, "program.c", generate(rand.New(rand.NewPCG(seed, 0))))
			clang, level := []string{"clang", "clang-14"}[seed/2%2], []string{"-O0", "-O2"}[seed%2]
			text := testenv.Compile(t, clang, file, level, "-Itestdata/runtime")
			r := mustPrune(t, text, prune.Builtin("typeart"), analysis.Options{})
			if r.output == text {
				t.Error("nothing was pruned")
			}
			sameAnswers(t, clang, text, r.output, runtime)
		})
	}
}
