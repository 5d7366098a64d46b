// Package verify holds the points-to sets, the callees and the safe verdicts of an analysis against
// a run.
//
// [Observe] makes a program record which object each access reaches, and keep the scalar type of each
// byte: a typed store sets it, a raw move carries it, and a typed load compares it with its own.
// A [Judge] then reads the records. Nothing here uses source types or guards.
package verify

import (
	"math"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

// grain is the alignment that gives each object a record of its own, as in the runtime's 13_verify.c.
const grain = 16

// noSite is the number of an object that has no site: an argument that is passed by value.
const noSite = math.MaxUint32

// number returns what the runtime calls a global or an instruction.
func number(id ir.ID) *constant.Int { return hook.I64(int64(id) + 1) }

// idOf is the inverse of number.
func idOf(n uint32) ir.ID {
	if n == noSite {
		return ir.NoID
	}
	return ir.ID(n) - 1
}

// An observer instruments one function.
type observer struct {
	*hook.Editor
	r       *analysis.Result
	m       *ir.Module
	f       *ir.Function
	frame   *survey.Frame
	roles   []role
	fetched map[ir.ID]value.Value // where the codes that a raw load found are kept
}

// Observe instruments the functions of a module.
func Observe(e *hook.Editor, r *analysis.Result, frames []*survey.Frame) {
	for _, frame := range frames {
		if !survey.HasAddress(r.Module(), frame.Function.ID) {
			continue
		}
		o := &observer{
			Editor: e, r: r, m: r.Module(), f: frame.Function, frame: frame,
			roles: rolesOf(frame.Function), fetched: map[ir.ID]value.Value{},
		}
		o.function()
	}
}

func variableAt(site value.Value) hook.Variable {
	return hook.Variable{
		Enter: func(c hook.Code, address, size value.Value) { c.Hook("verify_variable", address, size, site) },
		Leave: func(c hook.Code, address, _ value.Value) { c.Hook("verify_end", address) },
	}
}

func (o *observer) function() {
	for i, param := range o.f.Params {
		if param.ByVal != ir.NoType {
			o.Argument(o.frame, i, variableAt(hook.I64(noSite)))
		}
	}
	for _, call := range o.frame.Library {
		for _, effect := range call.Effects {
			o.effect(call, effect)
		}
	}
	for i := range o.f.Instrs {
		id := o.f.First + ir.ID(i)
		in := &o.f.Instrs[i]
		switch in.Op {
		case ir.OpAlloca:
			o.alloca(id, in)
		case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
			o.access(id, in)
		case ir.OpCall, ir.OpInvoke:
			o.call(id, in)
		default:
		}
	}
}

func (o *observer) alloca(id ir.ID, in *ir.Instr) {
	size, ok := survey.SizeOfAlloca(o.m, o.f, in)
	if ok && o.roles[id-o.f.First] != variable && !o.frame.Coroutine {
		o.Isolate(id, grain)
		o.Local(o.frame, id, size, variableAt(number(id)))
	}
}

func (o *observer) call(id ir.ID, in *ir.Instr) {
	site := o.r.Site(id)
	if site != nil && site.Wrapper && survey.IsPlainPointer(o.m, in.Type) && in.Flags&ir.MustTail == 0 {
		o.After(id, func(c hook.Code) { c.Hook("verify_wrapped", c.Object(id), number(id)) })
	}
	callee := o.m.StripCasts(o.f, o.f.Callee(in))
	if callee.Kind != ir.GlobalValue && callee.Kind != ir.AsmValue {
		o.Before(id, func(c hook.Code) { c.Hook("verify_call", c.Operand(id, 0), number(id)) })
	}
}

// accessed returns the address and the size of an access. It reports false if that is not tracked.
func (o *observer) accessed(id ir.ID) (survey.Pointer, ir.TypeID, bool) {
	in := &o.f.Instrs[id-o.f.First]
	address, typ, _ := o.f.Accessed(in)
	t := o.m.Type(typ)
	p := survey.Pointer{At: id}
	if in.Op == ir.OpStore {
		p.Operand = 1
	}
	inMemory := roleOf(o.roles, address) != variable && survey.IsPlainPointer(o.m, address.Type)
	return p, typ, inMemory && t.StoreSize > 0 && !t.Scalable
}

func (o *observer) access(id ir.ID, in *ir.Instr) {
	p, typ, ok := o.accessed(id)
	if !ok {
		return
	}
	size := o.m.Type(typ).StoreSize
	moved := ir.Value{Type: typ}
	if in.Op == ir.OpStore {
		moved = o.f.Operands(in)[0]
	}
	isRaw := o.roles[id-o.f.First] == raw || roleOf(o.roles, moved) == raw
	codes := untyped
	if size <= longestPattern && !isRaw {
		codes = patternOf(o.m, moved)
	}

	var kept value.Value
	if size <= longestPattern && isRaw {
		kept = o.keptCodes(id, moved, size)
	}
	o.Before(id, func(c hook.Code) {
		address := c.Pointer(p)
		table := o.Data(codes)
		reads := 0
		if in.Op != ir.OpStore {
			reads = 1
		}
		c.Hook("verify_access", address, hook.I64(len(codes)), table, number(id), hook.I64(reads))
		switch {
		case in.Op == ir.OpLoad && kept != nil:
			c.Hook("verify_fetch", kept, address, hook.I64(size))
		case in.Op == ir.OpLoad:
		case kept != nil:
			c.Hook("verify_write", address, hook.I64(size), kept, hook.I64(size))
		default:
			c.Hook("verify_write", address, hook.I64(size), table, hook.I64(len(codes)))
		}
	})
}

// keptCodes returns the variable in which the codes of a raw load wait for its stores, since the
// source may be overwritten in between. It is nil if that source is not tracked.
func (o *observer) keptCodes(access ir.ID, stored ir.Value, size int64) value.Value {
	load := access
	if stored.Kind == ir.InstrValue {
		load = o.f.First + ir.ID(stored.N)
	}
	if o.f.Instrs[load-o.f.First].Op != ir.OpLoad {
		return nil
	}
	if _, _, tracked := o.accessed(load); tracked && o.fetched[load] == nil {
		o.fetched[load] = o.Scratch(o.f, size)
	}
	return o.fetched[load]
}

func (o *observer) effect(call survey.LibraryCall, e survey.Effect) {
	at := call.At
	size := func(c hook.Code) value.Value { return c.IfCalls(call, c.Size(at, e.Size)) }
	switch e.Kind {
	case survey.Allocates:
		o.After(at, func(c hook.Code) { c.Hook("verify_object", c.Object(at), size(c), number(at)) })
	case survey.AllocatesAt:
		o.After(at, func(c hook.Code) { c.Hook("verify_object", o.storedAddress(c, e.To), size(c), number(at)) })
	case survey.Resizes:
		o.After(at, func(c hook.Code) { c.Hook("verify_resized", c.Object(at), size(c), number(at)) })
	case survey.Releases:
		if !call.Indirect && !survey.EndsInFree(o.m.Globals[call.Callee].Name) {
			o.Before(at, func(c hook.Code) { c.Hook("verify_end", c.Pointer(e.To)) })
		}
	case survey.Clears:
		o.Before(at, func(c hook.Code) { c.Hook("verify_clear", c.Pointer(e.To), size(c)) })
	case survey.Copies:
		o.Before(at, func(c hook.Code) { c.Hook("verify_copy", c.Pointer(e.To), c.Pointer(e.From), size(c)) })
	case survey.Fills:
		o.Before(at, func(c hook.Code) { c.Hook("verify_fill", c.Pointer(e.To), size(c)) })
	case survey.Writes:
	}
}

// storedAddress returns what an allocator has stored at p, or zero if its result says that it failed.
func (o *observer) storedAddress(c hook.Code, p survey.Pointer) value.Value {
	slot := c.NewIntToPtr(c.Pointer(p), o.PointerTo(types.I64))
	address := c.NewLoad(types.I64, slot)
	if _, in := o.m.Instr(p.At); o.m.Type(in.Type).Kind != ir.TypeInt {
		return address
	}
	succeeded := c.Compare(enum.IPredEQ, c.Object(p.At), hook.I64(0))
	return c.NewSelect(succeeded, address, hook.I64(0))
}

// RegisterGlobals adds the code by which the runtime learns of the variables and the functions.
func RegisterGlobals(e *hook.Editor, c hook.Code) {
	const globalWords, runWords = 3, 5
	var globals, runs []constant.Constant
	m := e.Module
	for id := range ir.ID(len(m.Globals)) {
		g := &m.Globals[id]
		if !survey.HasAddress(m, id) {
			continue
		}
		if g.Kind == ir.Func {
			globals = append(globals, e.Address(id), hook.I64(0), number(id))
			continue
		}
		size := m.Type(g.Type).Size
		if size == 0 || g.Thread {
			continue
		}
		if g.Section == "" { // the variables of a section may be walked as an array
			e.Isolate(id, grain)
		}
		address := e.Address(id)
		globals = append(globals, address, hook.I64(size), number(id))
		for _, r := range runsOf(m, g.Init) {
			runs = append(runs, address, hook.I64(r.offset), hook.I64(r.size), e.Data(r.scalar), hook.I64(len(r.scalar)))
		}
	}
	c.Hook("verify_globals", e.Table(globals), hook.I64(len(globals)/globalWords), e.Table(runs), hook.I64(len(runs)/runWords))
}

// RegisterThreadLocals adds the code by which the runtime learns of one thread's variables.
func RegisterThreadLocals(e *hook.Editor, c hook.Code) {
	m := e.Module
	for id := range ir.ID(len(m.Globals)) {
		g := &m.Globals[id]
		if g.Thread && survey.HasAddress(m, id) && m.Type(g.Type).Size > 0 {
			e.Isolate(id, grain)
			c.Hook("verify_thread_local", c.Object(id), hook.I64(m.Type(g.Type).Size), number(id))
		}
	}
}
