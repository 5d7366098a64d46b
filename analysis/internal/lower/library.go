package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// An argument is one that a model is applied to.
type argument struct {
	value     ir.Value // NoValue if the call is not an instruction
	refs      []Ref
	isPointer bool
	passedOn  bool // the model stores, returns or passes it
}

func (l *lowerer) arguments(values []ir.Value) []argument {
	args := make([]argument, len(values))
	for i, v := range values {
		args[i] = argument{value: v, refs: l.anyLane(v), isPointer: l.shapeOf(v).hasPointers}
	}
	return args
}

// A modelCall writes the operations of one call of a library function, from its model.
type modelCall struct {
	*lowerer
	model  *model.Model
	args   []argument
	locals [][]Ref  // what the model's names stand for
	owned  []RootID // the memory of the library's own that the model names
}

// applyModel lowers a call of a model. The results are the roots of the lanes of a shape, or none
// if they are not needed.
func (l *lowerer) applyModel(m *model.Model, args []argument, results []Ref, result *shape) {
	c := modelCall{lowerer: l, model: m, args: args, locals: make([][]Ref, m.Locals)}
	firstOp := len(l.out.draft.Ops)
	for i := range m.Effects {
		if e := &m.Effects[i]; c.mayHold(e.If) {
			c.effect(e, results)
		}
	}
	if len(results) > 0 && !m.Has(model.Return) {
		cause := Forged // a number from the library may be any exposed address
		if result.hasPointers {
			cause = Library
		}
		l.out.escape(results, cause)
	}
	for _, root := range c.owned {
		c.fillGaps(root, l.out.draft.Ops[firstOp:])
	}
	c.exposeNumbers(args)
}

// exposeNumbers exposes the addresses in the integer arguments that the library computes with.
func (c *modelCall) exposeNumbers(args []argument) {
	for _, arg := range args {
		if !arg.isPointer && !arg.passedOn {
			c.out.expose(arg.refs, Digits)
		}
	}
}

// mayHold reports whether a condition may be true in this call. It may be nil.
func (c *modelCall) mayHold(condition *model.Condition) bool {
	if condition == nil || condition.Arg >= len(c.args) {
		return true
	}
	n, isConstant := c.constant(c.args[condition.Arg].value)
	return !isConstant || condition.Allows(n)
}

func (c *modelCall) effect(e *model.Effect, results []Ref) {
	switch e.Kind {
	case model.Bind:
		c.locals[e.Index] = c.pointer(e.P)
	case model.Return:
		value := c.passOn(e.P)
		for _, result := range results {
			c.out.assign(result.Root, value)
		}
	case model.Store:
		value := c.passOn(e.Q)
		c.out.emitStore(c.pointer(e.P), c.pointerBytes(), 0, value)
	case model.Read:
		c.readScalars(c.pointer(e.P), e.Type, c.count(e.N))
	case model.Write:
		c.writeScalars(c.pointer(e.P), e.Type, c.count(e.N))
	case model.Fill:
		c.out.emitStore(c.pointer(e.P), untyped(c.count(e.N)), 0, nil)
	case model.Peek:
		c.out.emitLoad(c.pointer(e.P), untyped(c.count(e.N)), 0, NoRoot)
	case model.Input:
		c.out.emitStore(c.pointer(e.P), untyped(c.count(e.N)), Forges, nil)
	case model.Output:
		c.out.emitLoad(c.pointer(e.P), untyped(c.count(e.N)), Exposes, NoRoot)
	case model.Copy:
		c.out.copyBytes(c.rawRange(c.pointer(e.P), e.N), c.rawRange(c.pointer(e.Q), e.N), c.count(e.N))
	case model.Free:
		c.free(c.pointer(e.P))
	case model.Escape:
		c.out.escape(c.pointer(e.P), Library)
	case model.Eval:
		c.pointer(e.P)
	case model.Format:
		c.format(printerFor(c.model, e), e.Index+1)
	case model.VFormat:
		c.formatList(e.Index)
	case model.Keep, model.Buffer: // a message may be sent or received long after the call that names it
		c.out.emitAt(Keep, c.pointer(e.P))
	case model.Address, model.Load: // these are for other readers of the model
	}
}

// arg returns the refs of argument i.
func (c *modelCall) arg(i int) []Ref {
	if i >= len(c.args) {
		return nil
	}
	return c.args[i].refs
}

// passOn is pointer for an expression that the library stores, returns or passes. If that is an
// integer argument, the model has then said what becomes of the address in it.
func (c *modelCall) passOn(x *model.Expr) []Ref {
	if x.Kind == model.Arg && x.Index < len(c.args) {
		c.args[x.Index].passedOn = true
	}
	return c.pointer(x)
}

// rawRange returns the refs of one end of a copy of n bytes. If their number is not known, they may start at a member
// array and go on through the members behind it.
func (c *modelCall) rawRange(refs []Ref, n model.Count) []Ref {
	if c.count(n) >= 0 {
		return refs
	}
	refs = slices.Clone(refs)
	for i, r := range refs {
		if r.Exact() {
			refs[i] = c.leave(r, memory.Far)
		}
	}
	return refs
}

// count returns the value of a count, or -1 if it is not a constant.
func (c *modelCall) count(n model.Count) int64 { return c.substitute(n, c.args).Constant() }

func (l *lowerer) pointerBytes() Bytes {
	return scalarBytes(memory.Pointer, l.Module.Layout.PointerSize)
}

// scalarArray returns the bytes of n scalars of a model's type, or of any number if n is negative.
func (c *modelCall) scalarArray(name string, n int64) Bytes {
	t := model.ScalarOf(name, &c.Module.Layout)
	bytes := untyped(min(n, memory.Far) * t.Width)
	bytes.Type = t.Type
	bytes.Width = int32(t.Width)
	if t.Stride == t.Width || n == 0 {
		return bytes
	}
	bytes.Size = bytes.Width // there is padding between them
	bytes.Offsets = everyMultiple(t.Stride)
	if n > 0 {
		bytes.Offsets = memory.Range(0, (min(n, memory.Far)-1)*t.Stride, 0, t.Stride)
	}
	return bytes
}

// readScalars has the library read numbers, which it may hand back in any form, or pointers, which
// it only looks at.
func (c *modelCall) readScalars(address []Ref, name string, n int64) {
	bytes := c.scalarArray(name, n)
	traits := Exposes
	if bytes.Type == memory.Pointer {
		traits = 0
	}
	c.out.emitLoad(address, bytes, traits, NoRoot)
}

func (c *modelCall) writeScalars(address []Ref, name string, n int64) {
	c.out.emitStore(address, c.scalarArray(name, n), Forges, nil)
}

// pointer returns the refs of an expression. The caller must not change them.
func (c *modelCall) pointer(x *model.Expr) []Ref {
	switch x.Kind {
	case model.Arg:
		return c.arg(x.Index)
	case model.Rest:
		var refs []Ref
		for i := x.Index; i < len(c.args); i++ {
			refs = append(refs, c.arg(i)...)
		}
		return refs
	case model.Local:
		return c.locals[x.Index]
	case model.Deref:
		return c.out.loadAddresses(c.pointer(x.X), c.pointerBytes())
	case model.Offset:
		return c.offset(x)
	case model.Within:
		return c.within(x)
	case model.New:
		return c.keep(c.allocate(x.N))
	case model.Temp:
		return c.keep(c.own(c.out.internalRoot()))
	case model.Static:
		return c.keep(c.static(x.Name))
	case model.Text:
		return c.keep(c.out.newRoot(Text, 0))
	case model.Outside:
		return c.keep(c.out.outsideRoot(Library))
	case model.Call:
		return c.keep(c.callBack(x))
	default:
		return nil
	}
}

// offset returns the refs of X + N.
func (c *modelCall) offset(x *model.Expr) []Ref {
	n := c.substitute(x.N, c.args)
	by := exactly(n.Factor)
	if n.Any || len(n.Args) > 0 {
		by = between(0, infinity).times(n.Factor)
	}
	refs := slices.Clone(c.pointer(x.X))
	for i, r := range refs {
		refs[i] = c.move(r, by.offsets(), n.Factor < 0)
	}
	return refs
}

// within returns the refs of within(X, N).
func (c *modelCall) within(x *model.Expr) []Ref {
	size := c.count(x.N)
	refs := slices.Clone(c.pointer(x.X))
	for i, r := range refs {
		if r.Root != Computed && size > 0 {
			refs[i] = r.seal(memory.Size(size), !x.N.Words)
		}
	}
	return refs
}

func (c *modelCall) allocate(size model.Count) Ref {
	r := c.out.internalRoot()
	c.out.allocate(Site{Class: OnHeap, Root: r.Root, Size: c.count(size), LibrarySized: size.Any && len(size.Args) == 0})
	if c.body == nil && !c.Symbols[c.out.at].Model.IsAllocator() {
		// Only a call through a pointer to an allocator becomes a site.
		c.out.mark(r, Unlisted)
	}
	if c.ownAllocator {
		c.out.escape([]Ref{r}, Library)
	}
	return r
}

func (c *modelCall) free(refs []Ref) {
	c.out.emitAt(Free, refs)
	if c.ownAllocator {
		c.out.escape(refs, Library)
	}
}

// callBack has the library call a function of the program, and returns the root of its result.
func (c *modelCall) callBack(x *model.Expr) Ref {
	result := c.out.internalRoot()
	call := CallSite{Callee: ir.NoID, Callback: true, Results: c.pointerToEach([]Ref{result})}
	for _, arg := range x.Args {
		if arg.Kind != model.Rest {
			call.Args = append(call.Args, c.out.pointer(c.passOn(arg)))
			continue
		}
		for i := arg.Index; i < len(c.args); i++ {
			c.args[i].passedOn = true
			call.Args = append(call.Args, c.out.pointer(c.arg(i)))
		}
	}
	call.Target = c.out.address(c.pointer(x.X))
	if x.X.Kind == model.Arg && x.X.Index < len(c.args) {
		if callee := c.Callee(c.args[x.X.Index].value); c.RunsBody(callee) {
			call.Callee = callee
		}
	}
	c.out.emitCall(call)
	return result
}
