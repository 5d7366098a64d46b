package soundness

import (
	"flag"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

var (
	programs  = flag.Uint64("programs", 2000, "how many programs to generate")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first program")
)

// analyze returns the result for a generated program, or an error if a graph breaks its invariants.
func analyze(t *testing.T, text string, seed uint64) (*analysis.Result, error) {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "generated.ll", Text: text})
	if err != nil {
		t.Fatalf("seed %d: %v\n%s", seed, err, text)
	}
	result, err := analysis.Analyze(t.Context(), m, analysis.Options{WholeProgram: true})
	if err != nil {
		t.Fatal(err)
	}
	return result, result.Check()
}
