package lower

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// A model can name memory that the library owns, such as a FILE or the struct that localtime
// returns. The bytes that the model gives no type may have any, so an access to them is never safe.

// own notes that the library owns the memory of a root.
func (c *modelCall) own(r Ref) Ref {
	c.out.mark(r, Storage|Unlisted)
	c.owned = append(c.owned, r.Root)
	return r
}

// static returns the root of the library's one object of some name.
func (c *modelCall) static(name string) Ref {
	number := c.statics[name]
	for _, id := range c.owned {
		if root := c.out.draft.Roots[id]; root.Kind == Static && root.Index == number {
			return Ref{Root: id}
		}
	}
	return c.own(c.out.newRoot(Static, number))
}

// fillGaps stores the type memory.Foreign in the bytes of a root that some operations give no type.
func (c *modelCall) fillGaps(root RootID, ops []Op) {
	var typed []memory.Span
	for _, op := range ops {
		for _, r := range c.out.draft.Refs(op.Address) {
			if r.Root == root && op.Type.Typed() {
				typed = append(typed, memory.Span{Offsets: op.Add(r.Offsets()), Size: op.Size})
			}
		}
	}
	slices.SortFunc(typed, func(a, b memory.Span) int { return cmp.Compare(a.Lo, b.Lo) })

	address := c.out.pointer([]Ref{{Root: root}})
	fill := func(start, size int64) {
		gap := untyped(size)
		gap.Offsets = memory.At(start)
		gap.Type = memory.Foreign
		c.out.emit(Op{Kind: Store, Traits: Initial, Cause: Library, Address: address, Bytes: gap})
	}
	end := int64(0)
	for _, span := range typed {
		if span.Low() > end {
			fill(end, span.Low()-end)
		}
		end = max(end, span.End())
	}
	if end < memory.Far {
		fill(end, -1)
	}
}
