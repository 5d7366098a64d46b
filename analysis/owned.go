package analysis

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
)

// An owned is memory of the library's that a model names. The bytes that the model gives no type
// may have any, so an access to them is never safe.
type owned struct {
	node  dsgraph.NodeID
	typed []dsgraph.Span
}

func (a *application) own(c dsgraph.Cell) dsgraph.Cell {
	a.g.Mark(c.Node, Unknown)
	if !slices.ContainsFunc(a.owned, func(o owned) bool { return o.node == c.Node }) {
		a.owned = append(a.owned, owned{node: c.Node})
	}
	return c
}

func (a *application) noteTyped(refs []ref, s dsgraph.Slot) {
	for i := 0; i < len(a.owned) && s.Type.Typed(); i++ {
		for _, r := range refs {
			if o := &a.owned[i]; r.node == o.node {
				o.typed = append(o.typed, r.locate(s).Span)
			}
		}
	}
}

// fillGaps gives the bytes of the owned objects that have no type a foreign one.
func (a *application) fillGaps() {
	for _, o := range a.owned {
		slices.SortFunc(o.typed, func(s, t dsgraph.Span) int { return cmp.Compare(s.Lo, t.Lo) })
		end := int64(0)
		for _, s := range append(o.typed, dsgraph.Span{Offsets: dsgraph.Offsets{Lo: dsgraph.Far, Hi: dsgraph.Far}}) {
			if start := int64(s.Lo); start > end {
				gap := a.bytes(start-end, 0)
				if gap.Offsets = dsgraph.At(end); start == dsgraph.Far {
					gap.Size = dsgraph.Far
				}
				gap.Type, gap.Why = dsgraph.Foreign, cause(Library, a.at).Kind
				a.g.Add(o.node, gap)
			}
			end = max(end, s.End())
		}
	}
}
