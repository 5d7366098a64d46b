package analysis

import (
	"maps"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// Graph returns the graph of a function after a phase, or an empty one if it has no body.
func (r *Result) Graph(id ir.ID, phase Phase) *Graph {
	fn := r.symbols[id].function
	if fn == nil {
		return &Graph{}
	}
	c := copier{Result: r, phase: phase, index: map[home]int{}, graph: &Graph{}}
	globals := map[ir.ID]Pointer{}
	if phase != TopDown {
		fn = c.rebuild(fn, globals)
	}
	for i := range fn.body.Instrs {
		for _, v := range fn.body.Operands(&fn.body.Instrs[i]) {
			for x := v; phase == TopDown && (x.Kind == ir.GlobalValue || x.Kind == ir.ConstValue && len(r.m.Const(x).Operands) > 0); x = r.m.Const(x).Operands[0] {
				if x.Kind == ir.GlobalValue {
					globals[ir.ID(x.N)] = r.Pointer(ir.NoID, x)
					break
				}
			}
		}
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	bind := func(v ir.Value, p Pointer) {
		for _, h := range p.homes {
			c.graph.Values = append(c.graph.Values, Binding{v, c.cell(h)})
		}
	}
	local := func(v ir.Value) {
		var p Pointer
		p.addValue(fn, index(fn.body, v))
		if t := r.m.Type(v.Type); t.Kind != ir.TypeInt {
			bind(v, p)
		}
	}
	for i, param := range fn.body.Params {
		local(ir.Value{Kind: ir.ParamValue, Type: param.Type, N: int64(i)})
	}
	for i := range fn.body.Instrs {
		local(ir.Value{Kind: ir.InstrValue, Type: fn.body.Instrs[i].Type, N: int64(i)})
	}
	for _, id := range slices.Sorted(maps.Keys(globals)) {
		bind(ir.Value{Kind: ir.GlobalValue, N: int64(id)}, globals[id])
	}
	for _, result := range fn.signature.Results {
		if result.Node != 0 && r.m.Type(r.m.Type(r.m.Globals[id].Type).Elem).Kind != ir.TypeInt {
			c.graph.Return = append(c.graph.Return, c.cell(homeOf(fn.component.graph, result.Place(dsgraph.Offsets{}))))
		}
	}
	for i := 0; i < len(c.homes); i++ {
		n := c.copy(c.homes[i])
		c.graph.Nodes = append(c.graph.Nodes, n)
	}
	return c.graph
}

// A copier makes the public form of the nodes that a function's values reach.
type copier struct {
	*Result
	phase Phase
	graph *Graph
	homes []home
	index map[home]int
}

// rebuild returns a copy of fn with a graph of its own, as that is after an earlier phase.
func (c *copier) rebuild(fn *function, globals map[ir.ID]Pointer) *function {
	b, alone := newBuilder(c.program), &component{}
	members := []*function{fn}
	if c.phase == BottomUp {
		members = fn.component.functions
	}
	copies := map[*function]*function{}
	var own map[ir.ID][]ref
	for _, member := range members {
		copies[member] = &function{id: member.id, body: member.body, component: alone, entry: member == fn}
		alone.functions = append(alone.functions, copies[member])
		if b.build(copies[member]); member == fn {
			own = map[ir.ID][]ref{}
			for id, refs := range b.globals {
				own[id] = slices.Clone(refs)
			}
		}
	}
	if c.phase == BottomUp {
		for i, call := range b.calls {
			if within := copies[call.callee]; within != nil {
				b.calls[i].callee = within
			}
		}
		b.applyCalls(alone)
	}
	b.close(alone)
	alone.graph.Begin()
	alone.graph.Settle()
	for id, refs := range own {
		if c.m.Globals[id].Kind != ir.Func {
			globals[id] = Pointer{homes: []home{{alone.graph, b.moved[refs[0].node].Place(refs[0].base)}}}
		}
	}
	return copies[fn]
}

func (c *copier) cell(h home) Cell {
	key := home{h.g, dsgraph.Place{Node: h.Node}}
	i, ok := c.index[key]
	if !ok {
		i = len(c.homes)
		c.index[key], c.homes = i, append(c.homes, key)
	}
	if forwards, ok := h.Within(0, infinity); ok && h.Low() == -infinity {
		h.Offsets = forwards
	}
	return Cell{i, int64(h.Lo) - startOf(h.node())}
}

// startOf returns the offset that is shown as 0.
func startOf(n *dsgraph.Node) int64 {
	if n.Start == -dsgraph.Far || n.Period != 0 {
		return 0
	}
	return int64(n.Start)
}

func (c *copier) copy(h home) Node {
	from, ctx := h.node(), h.context()
	n := Node{
		Flags: flagsOf(ctx.Flags, ctx.Cause), Period: int64(from.Period), Objects: c.objectsOf(h), FoldedAt: ir.ID(from.FoldedAt),
		Status: c.status(h.g.Status(h.Node, dsgraph.Everything)),
	}
	if c.phase == Local || c.phase == BottomUp && (h.g.Live(h.Node) || h.g.Shared(h.Node)) {
		n.Flags |= Incomplete
	}
	h.Offsets = dsgraph.At(startOf(from))
	n.Fields = sortFields(c.appendFields(nil, h))
	for _, f := range n.Fields {
		n.Size = max(n.Size, f.Offset+f.Stride*max(f.Count-1, 0)+f.Size)
	}
	for i := range from.Slots {
		s := &from.Slots[i]
		if s.Link.Node == 0 {
			continue
		}
		// Each integer of a pointer's size may have a link. Most lead to nothing.
		if to := homeOf(h.g, s.Link.Place(dsgraph.Offsets{})); s.Type == dsgraph.Pointer || to.context().Sites != nil || len(to.node().Slots) > 0 {
			if link := (Link{fieldOf(s, h).Offset, c.cell(to)}); !slices.Contains(n.Links, link) {
				n.Links = append(n.Links, link)
			}
		}
	}
	slices.SortStableFunc(n.Links, func(a, b Link) int { return int(a.Offset - b.Offset) })
	return n
}
