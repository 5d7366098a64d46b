package solve

import (
	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph"
)

// Limits keep the cost of an analysis near linear. Past each one the analysis tells less apart,
// which is sound, so any values that are not negative give true results.
type Limits struct {
	Lower  lower.Limits
	Graph  dsgraph.Limits
	Refine RefineLimits

	// Targets is how many functions a pointer may have while each call through it gets clones of
	// its own. With more, those calls share one clone of each function.
	Targets int
	// Clones is the like limit on the calls through one pointer, times its targets.
	Clones int
	// Instances is how many calls of one instruction the clones in the globals graph may bring in
	// before they are fused. Without it, a function that calls itself through a pointer would bring
	// in new ones for ever.
	Instances int

	// Climbs is how many sets of offsets a query tells apart in one node of a caller.
	Climbs int
	// Pairs is how many pairs of places an alias query follows up through the callers. After that
	// it no longer matches their contexts.
	Pairs int
}

// RefineLimits are those of package refine.
type RefineLimits struct {
	// Steps, plus StepsPerOp for each operation of the program, is its budget. Past that it proves nothing.
	Steps, StepsPerOp int
	// StepsForCxx is added for a program in C++. There the refinement gains much, and in C next to nothing.
	StepsForCxx int
	// MostSteps caps the budget. A program that is large enough to get more does not finish with it either.
	MostSteps int
	// Addresses is how many addresses in one object are told apart. Further ones may be anywhere in it.
	Addresses int
	// Cells is how many places of one object hold pointers apart. Further ones stand for every word.
	Cells int
	// Hops is how many long copies a pointer may go through before it may be in any word of their target.
	Hops int
	// WrapperOps is how many operations an allocation wrapper may have and still be solved for each
	// call, and WrapperDepth is how many such wrappers may call each other.
	WrapperOps, WrapperDepth int
}

// DefaultLimits returns the limits that suit real programs.
func DefaultLimits() Limits {
	return Limits{
		Lower: lower.DefaultLimits(),
		Graph: dsgraph.DefaultLimits(),
		Refine: RefineLimits{
			Steps:        100_000,
			StepsPerOp:   16,
			StepsForCxx:  4_000_000,
			MostSteps:    6_000_000,
			Addresses:    512,
			Cells:        1024,
			Hops:         16,
			WrapperOps:   24,
			WrapperDepth: 4,
		},
		Targets:   48,
		Clones:    4096,
		Instances: 24,
		Climbs:    8,
		Pairs:     4096,
	}
}
