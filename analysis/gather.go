package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// appendAll appends the refs of all lanes of v.
func (b *builder) appendAll(out []ref, v ir.Value) []ref {
	for k := range b.shapes.of(v.Type).lanes {
		out = append(out, b.refs(v, k)...)
	}
	return out
}

// appendLane appends lane k of v, where a value of another shape has that lane.
func (b *builder) appendLane(out []ref, v ir.Value, other *shape, k int) []ref {
	switch own := b.shapes.of(v.Type); {
	case own.merged || other.merged || own.lanes == 1 && k > 0 && b.m.Type(v.Type).Kind != ir.TypeStruct:
		return b.appendAll(out, v)
	case k >= 0 && k < own.lanes:
		return append(out, b.refs(v, k)...)
	default:
		return out
	}
}

// gather appends the refs that lane k of v gets from its operands.
func (b *builder) gather(out []ref, v ir.Value, k int) []ref {
	x, ok := b.expr(v)
	sh := b.shapes.of(v.Type)
	switch {
	case !ok:
		return append(out, b.root(v, k))
	case x.op == ir.OpGEP:
		return b.appendOffsets(out, v, x, k)
	case x.op >= ir.OpExtractValue && x.op <= ir.OpAggregate:
		return b.appendPart(out, v, x, k)
	}
	start := len(out)
	switch {
	case b.sources(v, x, func(source ir.Value) { out = b.appendLane(out, source, sh, k) }):
	case isRoot(x.op) && !b.isArithmetic(v):
		return append(out, b.root(v, k))
	case x.op == ir.OpBlockAddress || x.op == ir.OpString:
	case x.op.IsBinary():
		return b.appendArithmetic(out, v, x, k)
	default:
		out = append(out, ref{node: computed})
	}
	for i := start; i < len(out) && x.op == ir.OpIntToPtr; i++ {
		if out[i].node == computed {
			out[i] = b.forged(v)
		}
		b.g.Mark(out[i].node, IntToPtr)
	}
	return out
}

// root returns the node of its own that a lane has.
func (b *builder) root(v ir.Value, k int) ref {
	i := index(b.body, v)
	l := &b.lanes[int(b.values[i].lane)+k]
	if l.root == 0 {
		l.root = b.g.NewNode().Node
		b.setRoot(l.root, v)
	}
	return ref{node: l.root}
}

func (b *builder) setRoot(node dsgraph.NodeID, v ir.Value) {
	b.roots = append(b.roots, make([]ir.Value, max(int(node)+1-len(b.roots), 0))...)
	b.roots[node] = v
}

// rootOf returns the value whose own node this is, if there is one.
func (b *builder) rootOf(node dsgraph.NodeID) ir.Value {
	if node < 0 || int(node) >= len(b.roots) {
		return ir.Value{}
	}
	return b.roots[node]
}

// forged returns the target of a pointer that v makes from an integer of unknown origin.
func (b *builder) forged(v ir.Value) ref {
	c, ok := b.forgeries[v]
	if !ok {
		c = b.outside(Forged)
		b.forgeries[v] = c
	}
	return refTo(c)
}

// appendPart is gather for the operations that take aggregates and vectors apart, or build them.
func (b *builder) appendPart(out []ref, v ir.Value, x expr, k int) []ref {
	sh := b.shapes.of(v.Type)
	all := func(operands []ir.Value) []ref {
		for _, operand := range operands {
			out = b.appendAll(out, operand)
		}
		return out
	}
	// part returns the first lane of the member of a type that some indices select.
	part := func(t ir.TypeID, indices []ir.Value) (lane int, ok bool) {
		whole, offset := b.shapes.of(t), int64(0)
		for _, i := range indices {
			if i.Kind != ir.IntValue || i.N < 0 || i.N >= dsgraph.Far {
				return 0, false
			}
			member, at := b.shapes.member(t, i.N)
			t, offset = member, offset+at
		}
		return whole.laneAt(offset), !whole.merged
	}
	switch x.op {
	case ir.OpExtractValue, ir.OpExtractElement:
		if first, ok := part(x.operands[0].Type, x.operands[1:]); ok && first+k < b.shapes.of(x.operands[0].Type).lanes {
			return append(out, b.refs(x.operands[0], first+k)...)
		}
		return all(x.operands[:1])
	case ir.OpInsertValue, ir.OpInsertElement:
		switch first, ok := part(v.Type, x.operands[2:]); {
		case !ok:
			return all(x.operands[:2])
		case k >= first && k < first+b.shapes.of(x.operands[1].Type).lanes:
			return append(out, b.refs(x.operands[1], k-first)...)
		default:
			return append(out, b.refs(x.operands[0], k)...)
		}
	case ir.OpShuffleVector:
		mask, ok := b.expr(x.operands[2])
		from := b.shapes.of(x.operands[0].Type)
		if !ok || mask.op != ir.OpAggregate || sh.merged || from.merged {
			return all(x.operands[:2])
		}
		if pick := mask.operands[k]; pick.Kind == ir.IntValue && pick.N >= 0 && pick.N < 2*int64(from.lanes) {
			return append(out, b.refs(x.operands[int(pick.N)/from.lanes], int(pick.N)%from.lanes)...)
		}
		return all(x.operands[:2])
	default:
		for _, element := range x.operands {
			if lanes := b.shapes.of(element.Type).lanes; sh.merged {
				out = b.appendAll(out, element)
			} else if k -= lanes; k < 0 {
				return append(out, b.refs(element, k+lanes)...)
			}
		}
		return out
	}
}

// globalRefs returns the address of a symbol.
func (b *builder) globalRefs(id ir.ID) []ref {
	g, sites := &b.m.Globals[id], b.symbols[id].sites
	if g.Kind == ir.Alias && !b.replaceable(g) && b.aliases < maxAliases {
		b.aliases++
		defer func() { b.aliases-- }()
		return b.refs(g.Init, 0)
	}
	own := sites.Has(codeSite | literalSite)
	if refs, ok := b.globals[id]; ok {
		return refs
	}
	var c dsgraph.Cell
	if own {
		c = b.g.NewNode()
		b.g.Allocate(c, sites, -1, InGlobal)
	} else if anchor, isNew := b.g.Anchor(dsgraph.Anchor{Index: int32(id)}); isNew && g.Kind == ir.Variable {
		c = anchor
		b.g.Allocate(c, sites, b.sizeOf(g), InGlobal)
	} else {
		c = anchor
	}
	if sites.Has(literalSite) {
		b.addText(c, id)
	}
	refs := b.keep([]ref{refTo(c)})
	b.setRoot(c.Node, ir.Value{Kind: ir.GlobalValue, N: int64(id)})
	if !own || b.evaluating {
		b.globals[id] = refs
	}
	return refs
}

// sizeOf returns the size of a variable, or -1 if another module has the last word on it.
func (p *program) sizeOf(g *ir.Global) int64 {
	if !g.Defined || g.Linkage == ir.Common && !p.closed || g.Section != "" || p.replaceable(g) {
		return -1
	}
	return p.m.Type(g.Type).Size
}

// addText says that a node's own bytes are characters. Their copies have no type.
func (b *builder) addText(c dsgraph.Cell, at ir.ID) {
	b.g.Add(c.Node, dsgraph.Slot{Span: dsgraph.Span{Size: dsgraph.Far}, Type: dsgraph.Int(8), Width: 1, At: dsgraph.Origin(at), Role: dsgraph.Stays})
}
