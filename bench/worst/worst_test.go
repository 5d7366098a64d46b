package worst_test

import (
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/bench/worst"
	"github.com/dsa-analysis/dsa/internal/testenv"
)

func generate(t *testing.T, c worst.Case, n int) string {
	t.Helper()
	var text strings.Builder
	if err := c.Write(&text, n); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestLLVMAcceptsEveryCase(t *testing.T) {
	assembler := testenv.Tool(t, "llvm-as-22")
	for _, c := range worst.Cases() {
		t.Run(c.Name, func(t *testing.T) {
			for _, n := range []int{1, 20} {
				testenv.Run(t, assembler, "-disable-output", testenv.Write(t, "case.ll", generate(t, c, n)))
			}
		})
	}
}

func TestLengthIsLinear(t *testing.T) {
	for _, c := range worst.Cases() {
		lines := func(n int) int { return strings.Count(generate(t, c, n), "\n") }
		step := lines(2) - lines(1)
		want := lines(1) + 100*step
		if got := lines(101); step <= 0 || got != want {
			t.Errorf("%s has %d lines at size 101, want %d, growing by %d", c.Name, got, want, step)
		}
	}
}
