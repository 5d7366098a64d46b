package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// Graph returns the graph of a function after a phase, or an empty one if it has no body.
func (r *Result) Graph(id ir.ID, phase Phase) *Graph {
	fn := r.solution.Function(id)
	if fn == nil {
		return &Graph{}
	}
	if phase != TopDown { // the earlier graphs are not kept, so this one is built again
		fn = r.solution.Alone(fn, phase == BottomUp)
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	c := graphCopier{result: r, phase: phase, indices: map[solve.Home]int{}}
	c.bindValues(fn)
	c.bindGlobals(fn)
	if resultType := r.module.Type(r.module.Globals[id].Type).Elem; r.module.Type(resultType).Kind != ir.TypeInt {
		for _, h := range fn.Results() {
			c.graph.Return = append(c.graph.Return, c.cell(h))
		}
	}
	for i := 0; i < len(c.homes); i++ { // copying a node finds more
		node := c.node(c.homes[i])
		c.graph.Nodes = append(c.graph.Nodes, node)
	}
	return &c.graph
}

// A graphCopier makes the public form of the nodes that a function's values reach.
type graphCopier struct {
	result  *Result
	phase   Phase
	graph   Graph
	homes   []solve.Home // of each node of the copy
	indices map[solve.Home]int
}

// bindValues adds where the parameters and instructions point. Most integers that are followed
// point nowhere, so all are left out.
func (c *graphCopier) bindValues(fn *solve.Function) {
	bind := func(v ir.Value) {
		if c.result.module.Type(v.Type).Kind == ir.TypeInt {
			return
		}
		for _, ref := range fn.Refs(fn.PointerOf(v)) {
			if !ref.IsComputed() {
				c.graph.Values = append(c.graph.Values, Binding{v, c.cell(fn.Home(ref))})
			}
		}
	}
	for i, param := range fn.Body.Params {
		bind(ir.Value{Kind: ir.ParamValue, Type: param.Type, N: int64(i)})
	}
	for i := range fn.Body.Instrs {
		bind(ir.Value{Kind: ir.InstrValue, Type: fn.Body.Instrs[i].Type, N: int64(i)})
	}
}

// bindGlobals adds the global variables that the function names.
func (c *graphCopier) bindGlobals(fn *solve.Function) {
	roots := map[ir.ID]lower.RootID{}
	for id, root := range fn.Named() {
		if fn.Roots[root].Kind == lower.Global {
			roots[id] = root
		}
	}
	for _, id := range slices.Sorted(maps.Keys(roots)) {
		v := ir.Value{Kind: ir.GlobalValue, N: int64(id)}
		c.graph.Values = append(c.graph.Values, Binding{v, c.cell(fn.Home(lower.Ref{Root: roots[id]}))})
	}
}

// cell returns the public form of a place, and queues its node for copying.
func (c *graphCopier) cell(h solve.Home) Cell {
	index, ok := c.indices[h.Start()]
	if !ok {
		index = len(c.homes)
		c.indices[h.Start()] = index
		c.homes = append(c.homes, h.Start())
	}
	if forwards, ok := h.Within(0, memory.Infinity); ok && h.Low() == -memory.Infinity {
		h.Offsets = forwards
	}
	return Cell{index, int64(h.Lo) - shownStart(h.Own())}
}

// shownStart returns the offset of a node that is shown as 0: where its objects start, if that is known.
func shownStart(n *dsgraph.Node) int64 {
	if n.Start == -memory.Far || n.Period != 0 {
		return 0
	}
	return int64(n.Start)
}

func (c *graphCopier) node(h solve.Home) Node {
	h = h.At(memory.At(shownStart(h.Own())))
	node := Node{
		Flags:    flagsOf(h),
		Period:   int64(h.Own().Period),
		Objects:  c.result.objectsIn(h),
		Fields:   sortFields(c.result.appendFields(nil, h)),
		Links:    c.links(h),
		Status:   c.result.statuses.ofNode(h),
		FoldedAt: ir.ID(h.Own().FoldedAt),
	}
	callersMayAdd := h.Graph.Live(h.Node) || h.Graph.Shared(h.Node)
	if c.phase == Local || c.phase == BottomUp && callersMayAdd {
		node.Flags |= Incomplete
	}
	for _, field := range node.Fields {
		node.Size = max(node.Size, field.Offset+field.Stride*max(field.Count-1, 0)+field.Size)
	}
	return node
}

func (c *graphCopier) links(h solve.Home) (links []Link) {
	seen := map[Link]bool{}
	slots := h.Own().Slots
	for i := range slots {
		slot := &slots[i]
		if slot.Link.Node == 0 {
			continue
		}
		// Each integer of a pointer's size may have a link. Most lead to nothing.
		target := solve.HomeOf(h.Graph, slot.Link.Place(memory.Offsets{}))
		if slot.Type != memory.Pointer && target.Context().Sites == nil && len(target.Own().Slots) == 0 {
			continue
		}
		if link := (Link{fieldOf(slot, h).Offset, c.cell(target)}); !seen[link] {
			seen[link] = true
			links = append(links, link)
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.Offset, b.Offset) })
	return links
}
