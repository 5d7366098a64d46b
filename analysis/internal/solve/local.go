package solve

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A builder adds the operations of functions to a graph. One serves many graphs in turn, on one goroutine.
type builder struct {
	*Solution
	graph *dsgraph.Builder
	calls []directCall   // those whose callees are still to be bound or cloned
	pairs []dsgraph.Pair // a buffer

	// Of the function that is being added.
	fn       *Function
	at       ir.ID
	windows  map[lower.Ref]dsgraph.Cell
	computed dsgraph.Cell // where the computed integers that it passes or returns point
}

// A directCall is a call of a function with a body.
type directCall struct {
	at     ir.ID
	callee *Function
	dsgraph.Signature
}

func (s *Solution) newBuilder() *builder {
	return &builder{Solution: s, graph: dsgraph.NewBuilder(s.options.Limits.Graph)}
}

func (b *builder) setOrigin(at ir.ID) {
	b.at = at
	b.graph.SetOrigin(dsgraph.Origin(at))
}

// addFunction adds all operations of a function to the graph, but leaves its direct calls in b.calls.
func (b *builder) addFunction(fn *Function) {
	b.fn = fn
	b.windows = nil
	b.computed = dsgraph.Cell{}
	b.calls = slices.Grow(b.calls, len(fn.Calls))
	fn.cells = make([]dsgraph.Cell, len(fn.Roots))
	for id := 1; id < len(fn.Roots); id++ {
		fn.cells[id] = b.addRoot(&fn.Roots[id])
	}

	b.setOrigin(fn.ID)
	fn.signature = b.signature(fn.Params, nil)
	fn.signature.Results = make([]dsgraph.Cell, fn.ResultLanes)
	fn.signature.Rest = b.cell(fn.Refs(fn.Rest))

	for i := range fn.Ops {
		op := &fn.Ops[i]
		b.setOrigin(op.At)
		b.addOp(op)
	}
	b.decideWrapper(fn)
}

// addRoot returns the cell that a root points to.
func (b *builder) addRoot(root *lower.Root) dsgraph.Cell {
	b.setOrigin(root.At)
	c := b.newTarget(root)
	if root.Traits != 0 {
		b.graph.Mark(c.Node, flagsOf(root.Traits))
	}
	if root.Traits&lower.Arguments != 0 {
		b.graph.Cell(c.Place(memory.Anywhere)) // folds the node
	}
	if root.Back > 0 {
		b.graph.ReachBack(c.Node, int64(root.Back))
	}
	if root.Ahead > 0 {
		b.graph.Reach(c.Node, int64(root.Ahead))
	}
	return c
}

func (b *builder) newTarget(root *lower.Root) dsgraph.Cell {
	symbol := ir.ID(root.Index)
	switch root.Kind {
	case lower.Global:
		c, isNew := b.graph.Anchor(dsgraph.Anchor(symbol))
		if isNew && b.Program.Module.Globals[symbol].Kind == ir.Variable {
			b.graph.Allocate(c, b.sites[symbol], b.Program.SizeOf(symbol), dsgraph.InGlobal)
		}
		return c
	case lower.Static:
		c, _ := b.graph.Anchor(dsgraph.Anchor(len(b.Program.Symbols)) + dsgraph.Anchor(root.Index))
		return c
	case lower.Constant:
		c := b.graph.NewNode()
		b.graph.Allocate(c, b.sites[symbol], -1, dsgraph.InGlobal)
		if b.Program.Symbols[symbol].IsLiteral {
			b.addCharacters(c, symbol)
		}
		return c
	case lower.Text:
		c := b.graph.NewNode()
		b.graph.Allocate(c, b.textSites, -1, dsgraph.Unknown)
		b.addCharacters(c, root.At)
		return c
	default:
		return b.graph.NewNode()
	}
}

func flagsOf(traits lower.RootTraits) (flags dsgraph.Flags) {
	if traits&lower.FromInteger != 0 {
		flags |= dsgraph.IntToPtr
	}
	if traits&lower.ToInteger != 0 {
		flags |= dsgraph.PtrToInt
	}
	if traits&lower.Unlisted != 0 {
		flags |= dsgraph.Unknown
	}
	if traits&lower.Arguments != 0 {
		flags |= dsgraph.Mixed
	}
	return flags
}

// addCharacters says that a node's own bytes are characters. Copies of them have no type, since
// programs fill all kinds of memory from literals.
func (b *builder) addCharacters(c dsgraph.Cell, at ir.ID) {
	b.graph.Add(c.Node, dsgraph.Slot{
		Span:  memory.Span{Size: memory.Far},
		Type:  memory.Int(8),
		Width: 1,
		At:    dsgraph.Origin(at),
		Role:  dsgraph.Stays,
	})
}

func (b *builder) addOp(op *lower.Op) {
	fn := b.fn
	switch op.Kind {
	case lower.Allocate:
		b.allocate(&fn.Sites[op.Index])
	case lower.Free:
		for _, r := range fn.Refs(op.Address) {
			b.graph.Mark(b.node(r), dsgraph.Modified)
		}
	case lower.Load:
		b.load(op)
	case lower.Store:
		b.store(op)
	case lower.Copy:
		b.copy(fn.Refs(op.Address), fn.Refs(op.Value), op.Size)
	case lower.Assign:
		b.graph.Unify(fn.cells[op.Result], b.cell(fn.Refs(op.Value)))
	case lower.Relate:
		b.graph.Unify(b.cell(fn.Refs(op.Address)), b.cell(fn.Refs(op.Value)))
	case lower.Displace:
		for _, r := range fn.Refs(op.Address) {
			b.graph.Unify(fn.cells[op.Result], b.graph.Cell(fn.cells[r.Root].Place(memory.Anywhere)))
		}
	case lower.Call:
		b.call(&fn.Calls[op.Index])
	case lower.Return:
		result := &fn.signature.Results[op.Index]
		*result = join(b.graph, *result, b.cell(fn.Refs(op.Value)))
	case lower.Escape:
		if !b.ignores(op) {
			b.escape(fn.Refs(op.Value), CauseOf(op.Cause, op.At))
		}
	case lower.Keep: // only mod/ref needs it
	}
}

func (b *builder) allocate(site *lower.Site) {
	storage := dsgraph.OnHeap
	if site.Class == lower.OnStack {
		storage = dsgraph.OnStack
	}
	var sites *dsgraph.Sites
	if b.fn.Body != nil { // for a stand-in, the call through the pointer is the site
		sites = dsgraph.Site(dsgraph.Origin(site.At), 0)
	}
	b.graph.Allocate(b.fn.cells[site.Root], sites, site.Size, storage)
}

// slotOf returns the bytes of a Load or a Store as a slot, with offsets from its address.
func slotOf(op *lower.Op) dsgraph.Slot {
	return dsgraph.Slot{Span: op.Span, Type: op.Type, Width: op.Width, At: dsgraph.Origin(op.At)}
}

func (b *builder) load(op *lower.Op) {
	slot := slotOf(op)
	if op.Result != lower.NoRoot {
		slot.Role |= dsgraph.Wants
		slot.Link = b.fn.cells[op.Result]
	}
	if op.Traits&lower.Exposes != 0 && !b.ignores(op) {
		slot.Role |= dsgraph.Leaks
	}
	b.addSlot(op, slot, dsgraph.Read)
}

func (b *builder) store(op *lower.Op) {
	slot := slotOf(op)
	for _, r := range b.fn.Refs(op.Value) {
		if r.Root == lower.Computed {
			slot.Role |= dsgraph.Forges
			continue
		}
		slot.Role |= dsgraph.Holds
		slot.Link = join(b.graph, slot.Link, b.cellOf(r))
	}
	if op.Traits&lower.Forges != 0 {
		slot.Role |= dsgraph.Forges
	}
	if op.Type == memory.Foreign {
		slot.Why = CauseOf(op.Cause, op.At).Kind
	}
	if op.Traits&lower.Initial != 0 {
		b.addSlot(op, slot, 0)
	} else {
		b.addSlot(op, slot, dsgraph.Modified)
	}
}

// addSlot puts a slot at each ref of an operation's address, and gives those nodes some flags.
func (b *builder) addSlot(op *lower.Op, slot dsgraph.Slot, flags dsgraph.Flags) {
	for _, r := range b.fn.Refs(op.Address) {
		b.addSlotAt(r, op.Traits, slot)
		b.noteUse(r, slot.Span, flags)
	}
}

func (b *builder) addSlotAt(r lower.Ref, traits lower.Traits, slot dsgraph.Slot) {
	placed := locate(r, slot)
	if traits&lower.Exact != 0 && r.Exact() && slot.Exact() {
		placed.Role |= dsgraph.Touches
	}
	if placed.Role != 0 || placed.Type != memory.Untyped {
		b.graph.Add(b.node(r), placed)
	}
}

func (b *builder) call(call *lower.CallSite) {
	signature := b.signature(call.Args, call.Results)
	if call.Callee != ir.NoID {
		b.calls = append(b.calls, directCall{call.At, b.functions[call.Callee], signature})
	} else {
		for _, r := range b.fn.Refs(call.Target) {
			own := dsgraph.Signature{Results: slices.Clone(signature.Results), Params: slices.Clone(signature.Params)}
			b.graph.Defer(dsgraph.Call{At: dsgraph.Origin(call.At), Target: b.fn.cells[r.Root], Signature: own})
		}
	}
	b.propose(call)
}

// signature returns one cell for each parameter and each result.
func (b *builder) signature(params, results []lower.Pointer) dsgraph.Signature {
	cells := make([]dsgraph.Cell, 0, len(params)+len(results))
	for _, list := range [...][]lower.Pointer{params, results} {
		for _, p := range list {
			cells = append(cells, b.cell(b.fn.Refs(p)))
		}
	}
	return dsgraph.Signature{Params: slices.Clip(cells[:len(params)]), Results: cells[len(params):]}
}
