package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// MayAlias reports whether p and q may be equal in some context.
func (r *Result) MayAlias(p, q Pointer) bool { return r.meet(p, q, true) }

// SameNode reports whether p and q may point into one object.
func (r *Result) SameNode(p, q Pointer) bool { return r.meet(p, q, false) }

// meet reports whether p and q may point into one object or, with exact, to one byte.
func (r *Result) meet(p, q Pointer, exact bool) bool {
	if p.escapes() && q.escapes() || r.shareDirect(p, q, exact) {
		return true
	}
	for _, a := range p.homes {
		for _, b := range q.homes {
			if _, ok := r.meetHomes(a, b, exact); ok {
				return true
			}
		}
	}
	return false
}

func (p Pointer) escapes() bool {
	return p.forged || slices.ContainsFunc(p.homes, func(h home) bool {
		return h.context().Cause.Kind != dsgraph.NoCause || h.context().Flags&dsgraph.Handed != 0
	}) || slices.ContainsFunc(p.constants(), func(id ir.ID) bool {
		return id != ir.NoID && (p.r.escaped[id] || p.r.literals[id].Cause != nil)
	})
}

// constants returns the literals and functions that p may point to, and NoID for the library's strings.
func (p Pointer) constants() (ids []ir.ID) {
	seen := map[*dsgraph.Sites]bool{}
	for _, h := range p.homes {
		eachOfKind(h.context().Sites, codeSite|literalSite|textSite, seen, func(id ir.ID) { ids = append(ids, id) })
	}
	for _, d := range p.direct {
		if int(d.id) < len(p.r.symbols) {
			ids = append(ids, d.id)
		}
	}
	slices.Sort(ids)
	return ids
}

// shareDirect reports whether p and q may meet in an object that has no node, or many.
func (r *Result) shareDirect(p, q Pointer, exact bool) bool {
	for _, d := range p.direct {
		for _, e := range q.direct {
			if d.id == e.id && (!exact || coincide(d.Offsets, e.Offsets, 0)) {
				return true
			}
		}
	}
	if len(p.homes)+len(q.homes) == 0 {
		return false
	}
	others := q.constants()
	return slices.ContainsFunc(p.constants(), func(id ir.ID) bool {
		_, found := slices.BinarySearch(others, id)
		return found
	})
}

func coincide(a, b dsgraph.Offsets, period int32) bool {
	return dsgraph.Span{Offsets: a, Size: 1}.Overlaps(dsgraph.Span{Offsets: b, Size: 1}, period)
}

func (h home) meets(o home, exact bool) bool {
	return h.g == o.g && h.Node == o.Node && (!exact || coincide(h.Offsets, o.Offsets, h.node().Period))
}

// maxPairs is how many pairs of places are followed up before their contexts are no longer matched.
const maxPairs = 1 << 12

// meetHomes follows two places of one function up through each call together, so that they are
// compared in one context at a time. Places of different functions may meet in any two contexts.
// It returns the calls and the merge that bring them together.
func (r *Result) meetHomes(a, b home, exact bool) ([]Step, bool) {
	type pair struct {
		a, b home
		from int
		at   ir.ID
	}
	all, seen := []pair{{a, b, -1, ir.NoID}}, map[[2]home]bool{}
	add := func(p pair) {
		if key := [2]home{p.a, p.b}; !seen[key] {
			seen[key], all = true, append(all, p)
		}
	}
	for i := 0; i < len(all); i++ {
		p := all[i]
		if len(all) > maxPairs {
			return r.meetAnywhere(a, b, exact)
		}
		steps, ok := []Step(nil), p.a.meets(p.b, exact)
		if ok && p.a.node().MergedAt != dsgraph.NoOrigin {
			steps = []Step{{Merged, ir.ID(p.a.node().MergedAt)}}
		} else if p.a.g != p.b.g {
			steps, ok = r.meetAnywhere(p.a, p.b, exact)
		}
		if ok {
			for ; p.from >= 0; p = all[p.from] {
				steps = prependCall(steps, p.at)
			}
			return steps, true
		}
		if p.a.g != p.b.g {
			continue
		}
		g := p.a.g
		for parent := range g.Parents(p.a.Place) {
			add(pair{homeOf(g, parent), p.b, i, ir.NoID})
		}
		for parent := range g.Parents(p.b.Place) {
			add(pair{p.a, homeOf(g, parent), i, ir.NoID})
		}
		if x, ok := r.projected(p.a); ok {
			add(pair{x, p.b, i, ir.NoID})
		}
		for k := 0; g.Live(p.a.Node) && g.Live(p.b.Node) && k < len(r.byGraph[g].contexts); k++ {
			call := r.byGraph[g].contexts[k]
			if x, ok := p.a.in(call); ok {
				if y, ok := p.b.in(call); ok {
					add(pair{x, y, i, call.at})
				}
			}
		}
	}
	return nil, false
}

func prependCall(steps []Step, at ir.ID) []Step {
	if at == ir.NoID {
		return steps
	}
	return slices.Insert(steps, 0, Step{Passed, at})
}

func (r *Result) meetAnywhere(a, b home, exact bool) ([]Step, bool) {
	left, right := r.ascend([]home{a}), r.ascend([]home{b})
	byNode := map[home][]int{}
	for i, c := range left {
		key := home{c.g, dsgraph.Place{Node: c.Node}}
		byNode[key] = append(byNode[key], i)
	}
	for j, c := range right {
		for _, i := range byNode[home{c.g, dsgraph.Place{Node: c.Node}}] {
			if !left[i].meets(c.home, exact) {
				continue
			}
			steps := append(callsTo(left, i), callsTo(right, j)...)
			if at := c.node().MergedAt; at != dsgraph.NoOrigin {
				steps = append(steps, Step{Merged, ir.ID(at)})
			}
			return steps, true
		}
	}
	return nil, false
}

// callsTo returns the calls by which a place was reached.
func callsTo(climbs []climb, i int) (steps []Step) {
	for ; i >= 0; i = climbs[i].from {
		steps = prependCall(steps, climbs[i].at)
	}
	return steps
}
