package refine

import "github.com/dsa-analysis/dsa/analysis/internal/lower"

// An address that is only hashed or printed matters only if some pointer is really forged. So such
// addresses wait in sets of their own until the rest is solved, and escape only if need be.
//
// A pointer can be forged in two ways: by a cast from an integer, or by reading bytes that were written
// as numbers. Some digits are taken to come back only in the first way: see [lower.CastOnly].
//
// This also takes it that the system's libraries do not turn digits back into pointers, and that the
// program does not do so by way of memory that escaped.

// exposedTo returns the set that an operation exposes addresses to.
func (s *solver) exposedTo(op *lower.Op) setID {
	switch {
	case op.Traits&lower.CastOnly != 0:
		return s.castOnly
	case op.Traits&lower.Digits != 0:
		return s.digits
	default:
		return s.escaping
	}
}

// releaseDigits lets the waiting addresses escape that may come back as pointers, as the sets stand.
// It reports whether that is news.
func (s *solver) releaseDigits() bool {
	casts, puns := s.findForgeries()
	before := s.steps
	if casts {
		s.connect(s.castOnly, s.escaping)
	}
	if casts || puns {
		s.connect(s.digits, s.escaping)
	}
	return s.steps != before
}

// findForgeries reports whether a computed number may become a pointer: by a cast, or in another way.
func (s *solver) findForgeries() (casts, puns bool) {
	casts = s.scansPointers || !s.program.HasOnlySystemLibraries()
	puns = s.sets[s.handedOut].has(forged)
	for _, in := range s.instances {
		for id := 1; id < len(in.Roots); id++ {
			traits := in.Roots[id].Traits
			members := s.sets[in.setOf(lower.RootID(id))]
			if traits&lower.FromInteger != 0 && members.has(forged) {
				casts = true
			}
			if traits&lower.Integer == 0 && members.has(forged) {
				puns = true
			}
		}
	}
	return casts, puns
}
