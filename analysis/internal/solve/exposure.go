package solve

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph"
)

// An address that becomes a number is exposed, and its object escapes, because a forged pointer may
// come to equal it. But many programs only hash or print addresses, and forge nothing. For those the
// solver runs a second time, and lets those exposures do nothing.
//
// The second solution holds if no pointer in it comes from outside: then none can have been forged.
// Nearly all large programs fail the cheap test before it, and are solved only once.

// ignores reports whether an operation exposes nothing in this solution.
func (s *Solution) ignores(op *lower.Op) bool {
	return s.assumesNoForgery && op.Traits&lower.Digits != 0
}

// mayForgeNothing reports whether some pointer escapes, and exposure is the only cause that shows.
func (s *Solution) mayForgeNothing() bool {
	if s.Program.HasUnseenCode() || !s.exposesDigits() {
		return false
	}
	found := false
	for cause := range s.pointerCauses {
		if KindOf(cause) != lower.Exposed {
			return false
		}
		found = true
	}
	return found
}

// exposesDigits reports whether there is any operation that the second solution would ignore.
func (s *Solution) exposesDigits() bool {
	for c := range s.AllComponents {
		for _, fn := range c.Functions {
			if slices.ContainsFunc(fn.Ops, func(op lower.Op) bool { return op.Traits&lower.Digits != 0 }) {
				return true
			}
		}
	}
	return false
}

// forgesNothing reports whether no pointer escapes at all.
func (s *Solution) forgesNothing() bool {
	for range s.pointerCauses {
		return false
	}
	return true
}

// pointerCauses yields the cause of each root that is used as a pointer, and escapes.
func (s *Solution) pointerCauses(yield func(dsgraph.Cause) bool) {
	for c := range s.AllComponents {
		for _, fn := range c.Functions {
			for id := 1; id < len(fn.Roots); id++ {
				root := &fn.Roots[id]
				isCode := root.Kind == lower.Constant && !s.Program.Symbols[root.Index].IsLiteral
				if root.IsNumber() || isCode {
					continue
				}
				if h := fn.Home(lower.Ref{Root: lower.RootID(id)}); h.Escaped() && !yield(h.Context().Cause) {
					return
				}
			}
		}
	}
}
