package soundness

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

var (
	programs  = flag.Uint64("programs", 2000, "how many programs to generate")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first program")
)

// eachSeed runs a test for each program twice: with the default limits, and with tiny ones. Small
// programs then take the ways out that are there for large ones.
func eachSeed(t *testing.T, test func(t *testing.T, seed uint64, limits analysis.Limits)) {
	t.Helper()
	for name, limitsOf := range map[string]func(seed uint64) analysis.Limits{
		"default": func(uint64) analysis.Limits { return analysis.DefaultLimits() },
		"tiny":    tinyLimits,
	} {
		t.Run(name, func(t *testing.T) {
			for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
				test(t, seed, limitsOf(seed))
			}
		})
	}
}

// tinyLimits shrinks some of the limits, or all. With all of them always tiny, the coarsest way out
// would hide the others. It finds the limits by reflection, so that it cannot miss a new one.
func tinyLimits(seed uint64) analysis.Limits {
	random := rand.New(rand.NewPCG(seed, 2))
	share := pick(random, 0.15, 0.4, 1)
	var shrink func(v reflect.Value)
	shrink = func(v reflect.Value) {
		switch {
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				shrink(v.Field(i))
			}
		case random.Float64() < share:
			v.SetInt(min(v.Int(), pick[int64](random, 0, 1, 2, 3, v.Int()/50)))
		}
	}
	limits := analysis.DefaultLimits()
	shrink(reflect.ValueOf(&limits).Elem())
	return limits
}

// analyze returns the result for a generated program, and an error if a graph breaks its invariants.
func analyze(t *testing.T, text string, limits analysis.Limits) (*analysis.Result, error) {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "generated.ll", Text: text})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	result, err := analysis.Analyze(t.Context(), m, analysis.Options{WholeProgram: true, Limits: &limits})
	if err != nil {
		t.Fatal(err)
	}
	return result, result.Check()
}
