package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// An argument is one of a call to a model.
type argument struct {
	value     ir.Value // NoValue if the call is not an instruction
	refs      []ref
	isPointer bool
}

func (b *builder) arguments(values []ir.Value) []argument {
	args := make([]argument, len(values))
	for i, v := range values {
		sh := b.shapes.of(v.Type)
		if args[i] = (argument{value: v, isPointer: sh.pointers}); sh.lanes == 1 {
			args[i].refs = b.refs(v, 0)
		} else {
			args[i].refs = b.appendAll(nil, v)
		}
	}
	return args
}

// takesOnlyCounts reports whether the integers that a function is passed are sizes that it keeps to itself.
func (p *program) takesOnlyCounts(id ir.ID) bool {
	m := p.symbols[id].model
	return m != nil && (isIntrinsic(&p.m.Globals[id]) && !has(m, model.Fill) || isAllocator(m))
}

// An application is one call of a model.
type application struct {
	*builder
	args    []argument
	locals  [][]ref
	handled []bool // by argument: the model says what becomes of it
	owned   []owned
}

func (b *builder) applyModel(m *model.Model, args []argument, results []dsgraph.Cell, result *shape) {
	a := application{builder: b, args: args, locals: make([][]ref, m.Locals), handled: make([]bool, len(args))}
	returns := false
	for i := range m.Effects {
		if e := &m.Effects[i]; e.Kind != model.Return {
			if a.effect(e); b.ownStreams && isTransfer(e) && has(m, model.Escape) {
				a.escape(a.pointer(e.P), cause(Library, b.at))
			}
		} else if returns = true; len(results) > 0 {
			b.g.Unify(results[0], b.cell(a.pointer(e.P)))
			for _, c := range results[1:] {
				b.g.Unify(results[0], c)
			}
		} else {
			a.pointer(e.P)
		}
	}
	for i := 0; i < len(results) && !returns; i++ {
		if result.pointers {
			b.g.Escape(results[i].Node, cause(Library, b.at))
		} else {
			b.g.Escape(results[i].Node, cause(Forged, b.at))
		}
	}
	a.fillGaps()
	for i, arg := range args {
		if !arg.isPointer && !a.handled[i] {
			b.expose(arg.refs)
		}
	}
}

// isTransfer reports whether an effect moves characters or bytes into or out of the library.
func isTransfer(e *model.Effect) bool {
	return e.Kind == model.Input || e.Kind == model.Output || (e.Kind == model.Read || e.Kind == model.Write) && e.Type == "i8"
}

func (a *application) effect(e *model.Effect) {
	switch e.Kind {
	case model.Bind:
		a.locals[e.Index] = a.pointer(e.P)
	case model.Store:
		s := a.builder.pointer(0, dsgraph.Cell{})
		a.hold(&s, a.pointer(e.Q))
		a.touch(a.pointer(e.P), s, Modified)
	case model.Read:
		a.scalars(a.pointer(e.P), e.Type, a.count(e.N), Read)
	case model.Write:
		a.scalars(a.pointer(e.P), e.Type, a.count(e.N), Modified)
	case model.Fill:
		a.touch(a.pointer(e.P), a.bytes(a.count(e.N), 0), Modified)
	case model.Peek:
		a.touch(a.pointer(e.P), a.bytes(a.count(e.N), 0), Read)
	case model.Input:
		a.touch(a.pointer(e.P), a.bytes(a.count(e.N), dsgraph.Forges), Modified)
	case model.Output:
		a.touch(a.pointer(e.P), a.bytes(a.count(e.N), dsgraph.Leaks), Read)
	case model.Copy:
		to, from := a.pointer(e.P), a.pointer(e.Q)
		a.note(to, Modified)
		a.note(from, Read)
		a.copy(to, from, a.count(e.N))
	case model.Free:
		refs := a.pointer(e.P)
		if a.note(refs, Modified); a.replaced {
			a.escape(refs, cause(Library, a.at))
		}
	case model.Escape:
		a.escape(a.pointer(e.P), cause(Library, a.at))
	case model.Eval:
		a.pointer(e.P)
	case model.Format:
		a.format(e.Index, e.Scan)
	case model.VFormat:
		a.scalars(a.arg(e.Index), "i8", -1, Read)
		a.formatList(a.arg(e.Index + 1))
	case model.Buffer, model.Address, model.Load:
	}
}

func (a *application) arg(i int) []ref {
	if i >= len(a.args) {
		return nil
	}
	a.handled[i] = true
	return a.args[i].refs
}

// touch adds a slot that the library reads or writes.
func (a *application) touch(refs []ref, s dsgraph.Slot, flags Flags) dsgraph.Cell {
	if s.Size == 0 {
		return dsgraph.Cell{}
	}
	a.note(refs, flags)
	a.noteTyped(refs, s)
	return a.add(refs, s, flags)
}

func (a *application) note(refs []ref, flags Flags) {
	for _, r := range refs {
		if r.node != computed {
			a.fn.effects = append(a.fn.effects, effect{a.at, r.node, flags})
		}
	}
}

var modelScalars = map[string]struct {
	dsgraph.Scalar
	width int64
}{
	"i8": {dsgraph.Int(8), 1}, "i16": {dsgraph.Int(16), 2}, "i32": {dsgraph.Int(32), 4}, "i64": {dsgraph.Int(64), 8},
	"i128": {dsgraph.Int(128), 16}, "half": {dsgraph.Half, 2}, "float": {dsgraph.Float, 4}, "double": {dsgraph.Double, 8},
	"fp80": {dsgraph.FP80, 10}, "fp128": {dsgraph.FP128, 16},
}

// scalars reads or writes n scalars of a model's type, or any number if n < 0.
func (a *application) scalars(refs []ref, name string, n int64, flags Flags) {
	t := modelScalars[name]
	if word := a.m.Layout.PointerSize; name == "word" {
		t.Scalar, t.width = dsgraph.Int(int(8*word)), word
	} else if name == "ptr" {
		t.Scalar, t.width = dsgraph.Pointer, word
	}
	s := a.bytes(min(n, dsgraph.Far)*t.width, dsgraph.Forges)
	if s.Type, s.Width = t.Scalar, int32(t.width); flags == Read {
		if s.Role = dsgraph.Leaks; name == "ptr" {
			s.Role = 0
		}
	}
	a.touch(refs, s, flags)
}

// count returns the value of a count, or -1.
func (a *application) count(c model.Count) int64 {
	if c = a.substitute(c, a.args); c.Any || len(c.Args) > 0 || c.Factor < 0 {
		return -1
	}
	return c.Factor
}

// pointer returns the refs of an expression. The caller must not change them.
func (a *application) pointer(x *model.Expr) []ref {
	var c dsgraph.Cell
	switch x.Kind {
	case model.Arg:
		return a.arg(x.Index)
	case model.Rest:
		var refs []ref
		for i := x.Index; i < len(a.args); i++ {
			refs = append(refs, a.arg(i)...)
		}
		return refs
	case model.Local:
		return a.locals[x.Index]
	case model.Deref:
		c = a.touch(a.pointer(x.X), a.builder.pointer(dsgraph.Wants, dsgraph.Cell{}), Read)
	case model.Offset, model.Within:
		return a.move(x)
	case model.New:
		c = a.allocate(a.count(x.N))
	case model.Temp:
		c = a.own(a.g.NewNode())
	case model.Static:
		c, _ = a.g.Anchor(dsgraph.Anchor{Index: a.statics[x.Name]})
		a.own(c)
	case model.Text:
		c = a.g.NewNode()
		a.g.Allocate(c, a.text, -1, Unknown)
		a.addText(c, a.at)
	case model.Outside:
		c = a.outside(Library)
	case model.Call:
		c = a.callBack(x)
	case model.Null:
	}
	if c.Node == 0 {
		return nil
	}
	return a.keep([]ref{refTo(c)})
}

func (a *application) move(x *model.Expr) []ref {
	refs, n := slices.Clone(a.pointer(x.X)), a.substitute(x.N, a.args)
	by := exactly(n.Factor)
	if n.Any || len(n.Args) > 0 {
		by = between(0, infinity).times(n.Factor)
	}
	for i, r := range refs {
		switch {
		case r.node == computed:
		case x.Kind == model.Offset:
			refs[i] = a.offset(r, by.offsets(), n.Factor < 0)
		case by.stride == 0 && by.lo > 0:
			refs[i] = r.enter(dsgraph.Size(by.lo), true)
		}
	}
	return refs
}

func (a *application) allocate(size int64) dsgraph.Cell {
	c := a.g.NewNode()
	if a.body == nil {
		a.g.Allocate(c, nil, size, OnHeap) // the call through the pointer is the site
		if !isAllocator(a.symbols[a.fn.id].model) {
			a.g.Mark(c.Node, Unknown)
		}
	} else {
		a.g.Allocate(c, dsgraph.Site(a.g.At, 0), size, OnHeap)
		a.fn.sites = append(a.fn.sites, site{at: a.at, class: Heap, size: size, cell: c})
	}
	if a.replaced {
		a.g.Escape(c.Node, cause(Library, a.at))
	}
	return c
}

func (a *application) callBack(x *model.Expr) dsgraph.Cell {
	s := dsgraph.Signature{Results: []dsgraph.Cell{a.g.NewNode()}}
	for _, arg := range x.Args {
		if arg.Kind != model.Rest {
			s.Params = append(s.Params, a.cell(a.pointer(arg)))
		}
		for i := arg.Index; arg.Kind == model.Rest && i < len(a.args); i++ {
			s.Params = append(s.Params, a.cell(a.arg(i)))
		}
	}
	refs := a.pointer(x.X)
	if x.X.Kind == model.Arg && x.X.Index < len(a.args) {
		if callee := a.bodyOf(a.callee(a.args[x.X.Index].value)); callee != nil {
			a.calls = append(a.calls, directCall{a.at, callee, s})
			a.fn.targets = append(a.fn.targets, target{a.at, refs[0].node, true})
			return s.Results[0]
		}
	}
	a.callThrough(refs, s, true)
	return s.Results[0]
}
