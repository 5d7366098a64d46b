package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file notes what one function does to pointers in memory. location.go puts the notes together.

// accessedPlace returns the place that a load or a store touches.
func (fn *function) accessedPlace(in *ir.Instr) place {
	address, t, _ := fn.Accessed(in)
	want := srctype.ScalarOf(fn.p.m.Type(t))
	if tagged, offset := fn.p.types.Tagged(in.TBAA); tagged.Is(srctype.Struct) && !fn.values.Unoptimized {
		return placeOf(srctype.ViewOf(tagged).Shifted(offset), want)
	}
	return placeOf(fn.view(address), want)
}

// indexMemory notes what an instruction does to pointers in memory.
func (fn *function) indexMemory(at int32) {
	in := &fn.Instrs[at]
	operands := fn.Operands(in)
	switch in.Op {
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		if fn.variableOf(in) == none {
			fn.indexAccess(at)
		}
		if in.Op == ir.OpStore {
			fn.noteAddress(operands[0], fn.view(operands[1]).Scalar(anyPointer).Elem())
		}
	case ir.OpCall, ir.OpInvoke:
		if c := fn.callAt(at); c != nil {
			fn.indexArguments(c)
		}
	case ir.OpRet:
		if len(operands) > 0 {
			fn.noteAddress(operands[0], fn.signature().Result.Elem())
		}
	case ir.OpPhi, ir.OpSelect, ir.OpPtrToInt:
		for _, v := range operands {
			fn.noteAddress(v, fn.view(fn.result(at)).Pointee())
		}
	default:
	}
}

func (fn *function) indexAccess(at int32) {
	in := &fn.Instrs[at]
	address, id, _ := fn.Accessed(in)
	t := fn.p.m.Type(id)
	if t.Kind != ir.TypePointer {
		fn.indexNumber(at, address, t)
		return
	}
	where := fn.accessedPlace(in)
	fn.noteRoaming(address)
	switch in.Op {
	case ir.OpLoad:
		fn.loaded = append(fn.loaded, where)
	case ir.OpStore:
		fn.addStore(&store{at: at, address: address, value: fn.operand(at, 0), place: where, pointer: true})
		fn.anywhere = fn.anywhere || where == place{} && fn.isComputed(address)
		if stored := fn.view(fn.operand(at, 0)).Outer; where == (place{}) && stored.Is(srctype.Func) {
			fn.scattered = append(fn.scattered, fn.p.types.PointerTo(stored))
		}
	default:
		fn.loosened = append(fn.loosened, where)
	}
}

// noteRoaming notes an access to a function pointer past an array that is declared with one element.
func (fn *function) noteRoaming(address ir.Value) {
	view := fn.view(address)
	array := view.Pointee()
	isShort := array.Is(srctype.Array) && array.Len <= 1
	if isShort && mayHoldFunction(array.Innermost()) && fn.p.m.Decompose(fn.Function, address).Stride != 0 {
		fn.addressed = append(fn.addressed, placeOf(view, anyPointer))
		fn.roaming = append(fn.roaming, array.Innermost())
	}
}

func mayHoldFunction(t *srctype.Type) bool {
	return t.Is(srctype.Pointer) && (t.Elem() == nil || t.Elem().Is(srctype.Func))
}

// isArrayFromCall reports whether v is the result of a call that is given a size like "n * sizeof(void *)".
func (fn *function) isArrayFromCall(v ir.Value) bool {
	c := fn.callOf(fn.defined(v))
	return c != nil && slices.ContainsFunc(c.args, func(arg ir.Value) bool {
		factor, isConstant := fn.factorOf(arg)
		return !isConstant && factor == fn.p.m.Layout.PointerSize
	})
}

// indexNumber notes an access of something other than a pointer.
func (fn *function) indexNumber(at int32, address ir.Value, t *ir.Type) {
	in := &fn.Instrs[at]
	view := fn.view(address)
	if t.Kind != ir.TypeInt {
		return
	}
	if view.Inner == nil {
		// An address may be stored as an integer, and then be read as the pointer that is declared there.
		isAddress := in.Op == ir.OpStore && fn.instr(fn.defined(fn.operand(at, 0)), ir.OpPtrToInt) != nil
		fn.anywhere = fn.anywhere || isAddress
		return
	}
	where := placeOf(view, srctype.ScalarOf(t))
	if where == (place{}) {
		// Atomic operations move a pointer as an integer.
		if pointer := placeOf(view, anyPointer); pointer != where && !view.Pointee().IsRecord() {
			fn.loosened = append(fn.loosened, pointer)
		}
		return
	}
	if in.Op == ir.OpStore && view.Outer.Innermost().IsRecord() {
		v := fn.number(fn.operand(at, 0))
		if x, _ := fn.p.m.Expr(fn.Function, v); v.Kind == ir.IntValue || v.Kind == ir.ParamValue || x.Op == ir.OpPtrToInt {
			fn.addStore(&store{at: at, address: address, value: v, place: where})
		}
	}
}

func (fn *function) addStore(s *store) {
	s.fn = fn
	s.index = len(fn.stores)
	fn.stores = append(fn.stores, s)
}

// isComputed reports whether a pointer may lead to any member of some object: it comes from arithmetic
// on bytes or on an integer, as with a table of offsetof.
func (fn *function) isComputed(v ir.Value) bool {
	if view := fn.view(v); view.Outer != nil && view.Scalar(anyPointer) != nil {
		return false
	}
	return slices.ContainsFunc(fn.roots(v), func(r root) bool {
		return r.shift != (shift{}) || r.value.Kind == ir.NoValue || fn.instr(r.value, ir.OpIntToPtr) != nil
	})
}

// noteAddress notes that v goes where a pointer to some type is declared. If it is the address of a
// pointer, that pointer can then be read and written as a cell, or even without its type.
func (fn *function) noteAddress(v ir.Value, declared *srctype.Type) {
	if !fn.p.isPointer(v) || isNoAddress(v) {
		return
	}
	view := fn.view(v)
	held := view.Pointee().Innermost()
	declared = declared.Innermost()
	if held.Is(srctype.Union) && view.Scalar(anyPointer) != nil && declared.Is(srctype.Pointer) {
		held = declared
	}
	if held.Is(srctype.Pointer) {
		where := placeOf(view, anyPointer)
		fn.addressed = append(fn.addressed, where)
		if held.Elem().Is(srctype.Func) && view.Outer.Innermost().IsRecord() {
			fn.roaming = append(fn.roaming, held)
		}
		if held != declared {
			fn.loosened = append(fn.loosened, where)
		}
	}
	if declared.Is(srctype.Pointer) && held != declared {
		fn.loosened = append(fn.loosened, place{in: declared})
		if declared.Elem().Is(srctype.Func) && !fn.isArrayFromCall(v) {
			fn.roaming = append(fn.roaming, declared)
		}
		fn.anywhere = fn.anywhere || fn.isComputed(v)
	}
}

func (fn *function) indexArguments(c *call) {
	if to, from, ok := c.copied(); ok {
		fn.indexCopy(c, to, from)
		return
	}
	m := c.model()
	if m != nil && !m.Has(model.Store) && !m.Has(model.Escape) && !m.Has(model.Input) && !m.Has(model.Copy) {
		return
	}
	library := c.direct != ir.NoID && fn.p.bodyOf(c.direct) == nil
	for k, arg := range c.args {
		if !fn.p.isPointer(arg) {
			continue
		}
		fn.noteAddress(arg, c.declaredParam(k).Pointee())
		if library {
			fn.loosen(fn.view(arg).Pointee())
		}
	}
}

// indexCopy notes a memcpy. Between objects of one type it moves each member to itself, which a
// field-based flow need not know.
func (fn *function) indexCopy(c *call, to, from ir.Value) {
	if id := fn.p.global(from); id != ir.NoID {
		if g := &fn.p.m.Globals[id]; g.Constant && g.Linkage == ir.Private && g.Init.Kind == ir.ConstValue {
			fn.initialize(c.at, to, 0, g.Init)
			return
		}
	}
	target := fn.view(to).Pointee().Innermost()
	source := fn.view(from).Pointee().Innermost()
	if target == source {
		fn.noteAddress(to, target)
		fn.noteAddress(from, target)
		return
	}
	mayHoldPointer := source == nil || source.Is(srctype.Pointer)
	fn.anywhere = fn.anywhere || mayHoldPointer && target.SaysNothing() && fn.isComputed(to)
	fn.noteAddress(to, nil)
	fn.noteAddress(from, nil)
	if target.IsRecord() && source.IsRecord() && !target.Contains(0, source) && !source.Contains(0, target) {
		fn.loosen(target)
		fn.loosen(source)
	}
}

// loosen notes that the pointers in a type may be read and written without their declared types.
func (fn *function) loosen(t *srctype.Type) {
	for offset, scalar := range t.Scalars() {
		if scalar.Kind == srctype.Pointer {
			fn.loosened = append(fn.loosened, place{t, offset})
		}
	}
}

// initialize adds a store for each scalar of a constant that is written at an offset from address.
func (fn *function) initialize(at int32, address ir.Value, offset int64, v ir.Value) {
	m := fn.p.m
	t := m.Type(v.Type)
	switch {
	case v.Kind == ir.ConstValue && m.Const(v).Op == ir.OpAggregate:
		for i, element := range m.Const(v).Operands {
			if t.Kind == ir.TypeStruct {
				fn.initialize(at, address, offset+t.Offsets[i], element)
			} else if m.Type(t.Elem).Kind != ir.TypeInt {
				fn.initialize(at, address, offset+int64(i)*m.Type(t.Elem).Size, element)
			}
		}
	case t.Kind == ir.TypePointer && !isNoAddress(v), t.Kind == ir.TypeInt && v.Kind == ir.IntValue:
		where := placeOf(fn.view(address).Shifted(offset), srctype.ScalarOf(t))
		isPointer := t.Kind == ir.TypePointer
		fn.addStore(&store{at: at, address: address, offset: offset, value: v, place: where.innermost(), pointer: isPointer})
	}
}
