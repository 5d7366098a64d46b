package typeart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// A call is an instruction and one modelled function that it may run.
type call struct {
	at     ir.ID
	f      *ir.Function
	in     *ir.Instr
	callee ir.ID
	model  *model.Model
	direct bool
}

// pointer reports whether argument i is a pointer that the runtime can take.
func (x *instrumenter) pointer(c call, i int) bool {
	args := c.f.Args(c.in)
	return i < len(args) && x.isPointer(args[i].Type)
}

func (x *instrumenter) isPointer(id ir.TypeID) bool {
	return x.m.Type(id).Kind == ir.TypePointer && x.m.Type(id).AddrSpace == 0
}

func (x *instrumenter) heap(allocations []*layout.Allocation) {
	bySite, retypes := map[ir.ID]*layout.Allocation{}, false
	for _, a := range allocations {
		if !a.Site.Wrapper {
			bySite[a.Site.At] = a
		} else if _, in := x.m.Instr(a.Site.At); a.Evidence != layout.None && followable(in) && x.isPointer(in.Type) && x.wants(a) {
			x.retype(a)
			retypes = true
		}
	}
	for i := range x.m.Globals {
		f := x.m.Globals[i].Body
		for j := 0; f != nil && j < len(f.Instrs); j++ {
			for _, c := range x.modelledCalls(f, j) {
				x.release(c)
				if a := bySite[c.at]; a != nil {
					x.allocate(c, a, retypes)
				}
			}
		}
	}
}

// followable reports whether code can go behind a call.
func followable(in *ir.Instr) bool { return in.Op != ir.OpCallBr && in.Flags&ir.MustTail == 0 }

func (x *instrumenter) modelledCalls(f *ir.Function, index int) (calls []call) {
	in, at := &f.Instrs[index], f.First+ir.ID(index)
	if !in.Op.IsCall() {
		return nil
	}
	name, models := x.calleeName(f, in), x.r.Models()
	for _, id := range x.r.Callees(at).Callees {
		g := &x.m.Globals[id]
		if name != "" && name != g.Name || name == "" && g.Type != in.Elem || g.Defined && !models.Overrides(g.Name) {
			continue
		}
		// The C++ runtime frees an exception out of sight.
		if found, ok := models.Lookup(g.Name); ok && g.Name != "__cxa_allocate_exception" {
			calls = append(calls, call{at, f, in, id, found, name != ""})
		}
	}
	return calls
}

// release unregisters what a call frees. That comes first, since another thread may reuse the address.
func (x *instrumenter) release(c call) {
	for _, e := range c.model.Effects {
		if e.Kind != model.Free || e.P.Kind != model.Arg || !x.pointer(c, e.P.Index) {
			continue
		}
		if x.Frees++; x.demand != nil && !x.demand.NeedsPointer(c.f, c.f.Args(c.in)[e.P.Index]) {
			continue
		}
		x.Unregistered++
		code := x.editor.Code()
		x.unregister(code, x.guard(code, c, x.argument(code, c, e.P.Index, x.bytePointer)))
		x.editor.Before(c.at, code)
	}
}

func (x *instrumenter) unregister(code *rewrite.Code, address string) {
	x.editor.Declare("void", "__typeart_free", x.bytePointer)
	code.Do("call void @__typeart_free(%s %s)", x.bytePointer, address)
}

// allocate registers the new memory of a call, and remembers it for the caller of a wrapper if asked to.
func (x *instrumenter) allocate(c call, a *layout.Allocation, remember bool) {
	size, out, ok := x.fresh(c)
	if !ok || !followable(c.in) || !x.wants(a) {
		return
	}
	code := x.editor.Code()
	var address string
	if out < 0 {
		address = code.Address(c.at)
	} else {
		slot := x.editor.Pointer(x.bytePointer)
		address = code.Value("load %s, %s %s", x.bytePointer, slot, x.argument(code, c, out, slot))
		if status := x.m.Type(c.in.Type); status.Kind == ir.TypeInt {
			name := c.f.ValueName(ir.Value{Kind: ir.InstrValue, N: int64(c.at - c.f.First)})
			address = x.onlyIf(code, code.Value("icmp eq i%d %s, 0", status.Bits, name), address)
		}
	}
	address = x.guard(code, c, address)
	bytes := fmt.Sprint(size.Factor)
	if size.Words {
		bytes = fmt.Sprint(size.Factor * x.m.Layout.PointerSize)
	}
	for _, i := range size.Args {
		if factor := code.Int64(c.at, i+1); bytes == "1" {
			bytes = factor
		} else {
			bytes = code.Value("mul i64 %s, %s", bytes, factor)
		}
	}
	x.register(code, "__typeart_alloc", address, a.Type, elements(code, a, func() string { return bytes }))
	if remember {
		code.Do("store %s %s, %s", x.bytePointer, address, x.threadLocal("last", x.bytePointer))
		code.Do("store i64 %s, %s", bytes, x.threadLocal("bytes", "i64"))
	}
	x.editor.After(c.at, code)
}

// fresh returns the size of the memory that a call allocates, if its arguments give it, and the
// argument that receives the address, or -1 for the result.
func (x *instrumenter) fresh(c call) (size model.Count, out int, ok bool) {
	locals, args := map[int]*model.Expr{}, c.f.Args(c.in)
	for _, e := range c.model.Effects {
		var value *model.Expr
		switch {
		case e.Kind == model.Bind:
			locals[e.Index] = e.P
		case e.Kind == model.Return && x.isPointer(c.in.Type):
			value, out = e.P, -1
		case e.Kind == model.Store && e.P.Kind == model.Arg && x.pointer(c, e.P.Index):
			value, out = e.Q, e.P.Index
		}
		for value != nil && value.Kind == model.Local {
			value = locals[value.Index]
		}
		if value != nil && value.Kind == model.New {
			return value.N, out, !value.N.Any && !slices.ContainsFunc(value.N.Args, func(i int) bool {
				return i >= len(args) || x.m.Type(args[i].Type).Kind != ir.TypeInt
			})
		}
	}
	return size, 0, false
}

// retype registers the result of a wrapper again, with the type that it has for this caller. Only the
// allocator's call knows the size, so the result must be the memory that the thread registered last.
func (x *instrumenter) retype(a *layout.Allocation) {
	code := x.editor.Code()
	address := code.Address(a.Site.At)
	last := code.Value("load %s, %s", x.bytePointer, x.threadLocal("last", x.bytePointer))
	address = x.onlyIf(code, code.Value("icmp eq %s %s, %s", x.bytePointer, address, last), address)
	x.unregister(code, address)
	x.register(code, "__typeart_alloc", address, a.Type, elements(code, a, func() string {
		return code.Value("load i64, %s", x.threadLocal("bytes", "i64"))
	}))
	x.editor.After(a.Site.At, code)
}

// onlyIf returns the address if the condition holds, and else null, which the runtime ignores.
func (x *instrumenter) onlyIf(code *rewrite.Code, condition, address string) string {
	return code.Value("select i1 %s, %s %s, %[2]s null", condition, x.bytePointer, address)
}

// guard returns the address, or null when a call through a pointer runs another function than c's.
func (x *instrumenter) guard(code *rewrite.Code, c call, address string) string {
	if c.direct {
		return address
	}
	called, wanted := x.editor.Operand(c.at, 0), "@"+ir.Quote(x.m.Globals[c.callee].Name)
	if x.m.Files[0].Typed {
		params := make([]string, len(c.f.Args(c.in)))
		for i := range params {
			params[i] = x.argumentType(c, i)
		}
		called = code.Value("bitcast %s (%s)* %s to i8*", x.m.TypeText(c.at), strings.Join(params, ", "), called)
		wanted = code.Value("bitcast %s* %s to i8*", x.m.TypeText(c.callee), wanted)
	}
	return x.onlyIf(code, code.Value("icmp eq %s %s, %s", x.bytePointer, called, wanted), address)
}

// argument returns argument i, a pointer, as one of the given type.
func (x *instrumenter) argument(code *rewrite.Code, c call, i int, typ string) string {
	value := x.editor.Operand(c.at, i+1)
	if written := x.argumentType(c, i); written != typ {
		return code.Value("bitcast %s %s to %s", written, value, typ)
	}
	return value
}

// argumentType returns the type of an argument, with its pointee if the file has typed pointers.
func (x *instrumenter) argumentType(c call, i int) string {
	typed, bare := x.m.OperandText(c.at, i+1)
	written := x.m.Files[0].Text[typed.Start:bare.Start]
	if end := strings.LastIndexByte(written, '*'); end >= 0 {
		return written[:end+1]
	}
	return x.m.TypeString(c.f.Args(c.in)[i].Type)
}
