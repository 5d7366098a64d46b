package solve

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// A Meeting tells how two pointers may come to point into one object.
type Meeting struct {
	Calls    []ir.ID // those that pass the pointers on, the innermost first
	MergedAt ir.ID   // the instruction that first merged their node with another, or NoID
}

// coincide reports whether two places are in one node and, with exact, may be one byte.
func coincide(a, b Home, exact bool) bool {
	if a.Start() != b.Start() {
		return false
	}
	return !exact || a.Bytes(1).Overlaps(b.Bytes(1), a.Own().Period)
}

// Meet reports whether two places may be in one object or, with exact, may be one byte.
//
// Two places of one function are followed up through each call together, so that they are compared
// in one context at a time. Places of different functions may meet in any two contexts.
func (s *Solution) Meet(a, b Home, exact bool) (Meeting, bool) {
	// Each climb has the first place of a pair, and partners has the second.
	var climbs []Climb
	var partners []Home
	seen := map[[2]Home]bool{}
	add := func(x, y Home, from int, call ir.ID) {
		if pair := [2]Home{x, y}; !seen[pair] {
			seen[pair] = true
			climbs = append(climbs, Climb{x, from, call})
			partners = append(partners, y)
		}
	}
	add(a, b, -1, ir.NoID)
	for i := 0; i < len(climbs); i++ {
		if len(climbs) > s.options.Limits.Pairs {
			return s.meetInAnyContexts(a, b, exact)
		}
		x, y := climbs[i].Home, partners[i]
		if coincide(x, y, exact) {
			return Meeting{CallsTo(climbs, i), ir.ID(x.Own().MergedAt)}, true
		}
		if x.Graph != y.Graph {
			if meeting, ok := s.meetInAnyContexts(x, y, exact); ok {
				meeting.Calls = slices.Concat(CallsTo(climbs, i), meeting.Calls)
				return meeting, true
			}
			continue
		}
		for parent := range x.Graph.Parents(x.Place) {
			add(HomeOf(x.Graph, parent), y, i, ir.NoID)
		}
		for parent := range y.Graph.Parents(y.Place) {
			add(x, HomeOf(y.Graph, parent), i, ir.NoID)
		}
		if projected, ok := s.Projected(x); ok {
			add(projected, y, i, ir.NoID)
		}
		if !y.Graph.Live(y.Node) {
			continue
		}
		for _, clone := range s.contextsOf(x) {
			xAbove, hasX := clone.InCaller(x)
			yAbove, hasY := clone.InCaller(y)
			if hasX && hasY {
				add(xAbove, yAbove, i, clone.At)
			}
		}
	}
	return Meeting{}, false
}

func (s *Solution) meetInAnyContexts(a, b Home, exact bool) (Meeting, bool) {
	left := s.Ascend(a)
	right := s.Ascend(b)
	leftByNode := map[Home][]int{}
	for i, climb := range left {
		leftByNode[climb.Start()] = append(leftByNode[climb.Start()], i)
	}
	for j, climb := range right {
		for _, i := range leftByNode[climb.Start()] {
			if coincide(left[i].Home, climb.Home, exact) {
				calls := slices.Concat(CallsTo(left, i), CallsTo(right, j))
				return Meeting{calls, ir.ID(climb.Own().MergedAt)}, true
			}
		}
	}
	return Meeting{}, false
}
