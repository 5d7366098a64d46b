package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A builder adds the local facts of functions to a graph. One serves many functions in turn.
type builder struct {
	*program
	shapes shapes
	g      *dsgraph.Graph
	calls  []directCall // those that are still to be applied
	pairs  []dsgraph.Pair
	moved  []dsgraph.Cell // from the last graph that was closed

	fn   *function
	body *ir.Function
	at   ir.ID

	lists        lists
	values       []value
	lanes        []lane
	users        []user
	classes      map[int32]*class
	hasAddresses bool // some integer is made from a pointer
	differences  []ir.Value
	exposed      []exposure

	globals   map[ir.ID][]ref
	forgeries map[ir.Value]dsgraph.Cell
	windows   map[ref]dsgraph.Cell
	variables map[int32]int32 // the site of each
	unknown   dsgraph.Cell    // where the computed integers that are passed or returned point
	area      dsgraph.Cell    // of the variadic arguments
	roots     []ir.Value      // by node: the value whose own it is
	parts     map[anchor]int32

	declaredTypes map[ir.Value]*ir.DebugType // of what pointers point to; made on first use
	tags          map[ir.Value]ir.MD         // likewise, from TBAA

	evaluating, listening bool
	current               int32
	aliases               int
	queue                 []int32
	needs                 []need
	arena, found, joined  []ref
}

func newBuilder(p *program) *builder {
	return &builder{
		program: p, shapes: shapes{m: p.m}, g: dsgraph.New(), classes: map[int32]*class{}, globals: map[ir.ID][]ref{},
		forgeries: map[ir.Value]dsgraph.Cell{}, windows: map[ref]dsgraph.Cell{}, variables: map[int32]int32{},
		parts: map[anchor]int32{},
	}
}

// begin forgets the last function.
func (b *builder) begin(fn *function) {
	b.fn, b.body = fn, fn.body
	b.lanes, b.users, b.arena = b.lanes[:0], append(b.users[:0], user{}), b.arena[:0]
	b.differences, b.exposed = b.differences[:0], b.exposed[:0]
	b.hasAddresses, b.unknown, b.area = fn.body == nil, dsgraph.Cell{}, dsgraph.Cell{}
	b.classes, b.globals, b.forgeries = emptied(b.classes), emptied(b.globals), emptied(b.forgeries)
	b.windows, b.variables = emptied(b.windows), emptied(b.variables)
	b.parts, b.declaredTypes, b.tags, b.roots = emptied(b.parts), nil, nil, b.roots[:min(len(b.roots), b.g.Len())]
	b.setAt(fn.id)
}

// emptied returns an empty map. Clearing one costs as much as it ever held.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if len(m) > 64 {
		return map[K]V{}
	}
	if len(m) > 0 {
		clear(m)
	}
	return m
}

func (b *builder) setAt(at ir.ID) { b.at, b.g.At = at, dsgraph.Origin(at) }

func (b *builder) setOrigin(v ir.Value) {
	if v.Kind == ir.InstrValue {
		b.setAt(b.body.First + ir.ID(v.N))
	}
}

// build adds a function's body to the graph, but for the calls that it leaves in b.calls.
func (b *builder) build(fn *function) {
	b.begin(fn)
	b.values = slices.Grow(b.values[:0], len(b.body.Instrs)+len(b.body.Params))[:len(b.body.Instrs)+len(b.body.Params)]
	fn.accesses, fn.spans, fn.sites = b.lists.accesses[:0], b.lists.spans[:0], b.lists.sites[:0]
	b.survey()
	if b.hasContainers {
		b.findParts()
	}
	b.findNeeds()
	b.evaluateAll()
	b.setAt(fn.id)
	b.declare()
	for i := range b.body.Instrs {
		if in := &b.body.Instrs[i]; in.Op == ir.OpAlloca {
			b.setAt(b.body.First + ir.ID(i))
			b.alloca(b.operand(int32(i)), in)
		}
	}
	for i := range b.body.Instrs {
		b.setAt(b.body.First + ir.ID(i))
		b.instruction(b.operand(int32(i)), &b.body.Instrs[i])
	}
	b.finishNumbers()
	b.findSources()
	b.keepValues()
}

// findNeeds decides which values are followed: all pointers, and the integers that may be some.
func (b *builder) findNeeds() {
	instrs := b.body.Instrs
	for i := 0; i < len(instrs); i++ {
		if op := instrs[i].Op; op == ir.OpIntToPtr {
			b.need(b.operand(int32(i)), demanded)
		} else if b.hasAddresses && (op == ir.OpSub || op == ir.OpAdd) {
			b.signOf(b.operand(int32(i)))
		}
	}
	for i := range b.values {
		if v := b.operand(int32(i)); b.shapes.of(v.Type).pointers {
			b.setOrigin(v)
			b.need(v, tracked)
		}
	}
	for i := range instrs {
		b.setAt(b.body.First + ir.ID(i))
		for _, v := range b.outputs(&instrs[i], b.operand(int32(i))) {
			b.need(v, tracked)
			b.need(v, spilled)
		}
		if in := &instrs[i]; in.Op == ir.OpAtomicRMW && in.Sub != ir.RMWXchg {
			b.need(b.body.Operands(in)[1], leaked)
		}
		for _, v := range b.body.Operands(&instrs[i]) {
			if v.Kind == ir.ConstValue && b.shapes.of(v.Type).pointers {
				b.need(v, tracked)
			}
		}
	}
}

// outputs returns the operands that an instruction sends to memory or to another function.
func (b *builder) outputs(in *ir.Instr, v ir.Value) []ir.Value {
	operands := b.body.Operands(in)
	switch in.Op {
	case ir.OpStore:
		if b.is(operands[1], promoted) || b.isRaw(operands[0]) && !b.is(b.addressOf(operands[0]), promoted) {
			return nil
		}
		return operands[:1]
	case ir.OpCmpXchg:
		return operands[2:]
	case ir.OpAtomicRMW:
		return operands[1:]
	case ir.OpRet, ir.OpResume, ir.OpUnknown:
		return operands
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		if id := b.callee(operands[0]); id != ir.NoID && (b.symbols[id].marker || b.isArithmetic(v) || b.takesOnlyCounts(id)) {
			return nil
		}
		return b.body.Args(in)
	default:
		return nil
	}
}

// declare gives the function its signature.
func (b *builder) declare() {
	g, s := &b.m.Globals[b.fn.id], &b.fn.signature
	t := b.m.Type(g.Type)
	*s = dsgraph.Signature{Results: make([]dsgraph.Cell, b.shapes.of(t.Elem).lanes), Params: make([]dsgraph.Cell, len(b.body.Params))}
	for i, p := range b.body.Params {
		s.Params[i] = b.passed(ir.Value{Kind: ir.ParamValue, Type: p.Type, N: int64(i)})
	}
	if t.Variadic {
		s.Rest = b.g.NewNode()
	}
	if b.replaceable(g) {
		b.escapeAll(s, cause(Exported, b.fn.id))
	}
}

// escapeAll hands each cell of a signature to unseen code, and makes those that are missing.
func (b *builder) escapeAll(s *dsgraph.Signature, why dsgraph.Cause) {
	each := func(c *dsgraph.Cell) {
		if c.Node == 0 {
			*c = b.g.NewNode()
		}
		b.g.Escape(c.Node, why)
	}
	for _, cells := range [...][]dsgraph.Cell{s.Results, s.Params} {
		for i := range cells {
			each(&cells[i])
		}
	}
	each(&s.Rest)
}

func (b *builder) alloca(v ir.Value, in *ir.Instr) {
	t := b.m.Type(in.Elem)
	s := site{at: b.at, class: Stack, size: t.Size}
	for _, count := range b.body.Operands(in) {
		if n, ok := b.constant(count); ok && n >= 0 && n < dsgraph.Far && t.Size < dsgraph.Far {
			s.size *= n
		} else {
			s.size = -1
		}
	}
	if t.Scalable {
		s.size = -1
	}
	if b.is(v, promoted) {
		if c := b.classes[b.leader(int32(v.N))]; c != nil {
			s.loads = c.loads
			for i := 0; i < len(c.loads) && c.typed && b.leader(int32(v.N)) == int32(v.N); i++ {
				b.values[c.loads[i]].marks |= computedWith
			}
		}
		b.variables[int32(v.N)] = int32(len(b.fn.sites))
	} else {
		s.cell = dsgraph.Cell{Node: b.root(v, 0).node}
		b.g.Allocate(s.cell, dsgraph.Site(b.g.At, 0), s.size, OnStack)
	}
	b.fn.sites = append(b.fn.sites, s)
}

func (b *builder) instruction(v ir.Value, in *ir.Instr) {
	operands := b.body.Operands(in)
	switch in.Op {
	case ir.OpAlloca:
		b.moveThrough(v)
	case ir.OpLoad:
		b.load(v, operands[0])
	case ir.OpStore:
		b.store(operands[0], operands[1])
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		b.update(v, in, operands)
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		b.call(v, in)
	case ir.OpGEP:
		b.unifyDistance(v)
	case ir.OpVAArg:
		b.vaArg(v, b.refs(operands[0], 0))
	case ir.OpRet:
		results := b.fn.signature.Results
		for k := 0; k < len(results) && len(operands) > 0; k++ {
			results[k] = b.join(results[k], b.cell(b.appendLane(b.found[:0], operands[0], b.shapes.of(operands[0].Type), k)))
		}
	case ir.OpLandingPad:
		b.unseen(v, nil, Library)
	case ir.OpResume, ir.OpCatchPad, ir.OpCleanupPad:
		b.unseen(v, operands, Library)
	case ir.OpUnknown:
		b.unseen(v, operands, UnknownInstr)
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		for _, r := range b.refs(operands[0], 0) {
			b.g.Mark(r.node, PtrToInt)
		}
	default:
	}
	for k := 0; k < b.shapes.of(v.Type).lanes && b.is(v, tracked); k++ {
		if l := &b.lanes[int(b.values[v.N].lane)+k]; l.merged {
			b.g.Unify(dsgraph.Cell{Node: l.root}, b.cell(b.gather(nil, v, k)))
		}
	}
}

// finishNumbers adds what follows from the arithmetic on addresses.
func (b *builder) finishNumbers() {
	if len(b.differences) > 0 && b.body != nil {
		b.findAddends()
	}
	for _, v := range b.differences[:len(b.differences):len(b.differences)] {
		if v.Kind == ir.ConstValue || b.is(v, addend) {
			b.relate(v)
		}
	}
	for _, e := range b.exposed {
		b.setAt(e.at)
		b.expose(b.appendAll(nil, e.Value))
	}
	b.differences, b.exposed = b.differences[:0], b.exposed[:0]
}

// unseen hands operands to unseen code, which gives v in return.
func (b *builder) unseen(v ir.Value, operands []ir.Value, kind CauseKind) {
	for _, operand := range operands {
		b.escape(b.appendAll(nil, operand), cause(kind, b.at))
	}
	for _, c := range b.results(v) {
		b.g.Escape(c.Node, cause(kind, b.at))
	}
}

// results returns the nodes of the lanes of a root, if it is tracked.
func (b *builder) results(v ir.Value) []dsgraph.Cell {
	if !b.is(v, tracked) || !b.is(v, used|stored) && !b.shapes.of(v.Type).pointers {
		return nil
	}
	cells := make([]dsgraph.Cell, b.shapes.of(v.Type).lanes)
	for k := range cells {
		cells[k].Node = b.root(v, k).node
	}
	return cells
}
