package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file recognises what looks like a cast in the IR, but claims no type.

// isUndeclared reports whether a pointer only lacks a declared type, and is not cast: it is part of a struct
// that a call returns in registers, or a library's own object such as a FILE.
func (f *claimFinder) isUndeclared(v ir.Value, declared *srctype.Type) bool {
	source := f.producer(v)
	if !f.p.declared || source == nil {
		return false
	}
	if source.Op.IsCall() {
		if called := f.calledSignature(source); called.Is(srctype.Func) && !called.Coarse {
			return isAggregate(called.Signature().Result)
		}
		if c := f.callOf(v); c != nil && (c.model().IsAllocator() || c.returned.value.Kind != ir.NoValue) {
			return false
		}
	}
	return declared.IsRecord() && !isUsersType(declared) && declared.Kind == srctype.Struct
}

// readsHeader reports whether an access reads a tag at the start of a struct only to branch on it.
// That is how code finds out whether its cast was right.
func (f *claimFinder) readsHeader(at int32) bool {
	in := &f.Instrs[at]
	if in.Op != ir.OpLoad || !f.p.isInteger(f.result(at)) {
		return false
	}
	view := f.view(f.operand(at, 0))
	if t, offset := f.p.types.Tagged(in.TBAA); t != nil && !f.values.Unoptimized {
		view = srctype.ViewOf(t).Shifted(offset)
	}
	scalar := view.Scalar(srctype.ScalarOf(f.p.m.Type(in.Type)))
	if scalar == nil || !view.Outer.IsRecord() {
		return false
	}
	first := view.Outer.At(view.Offset, srctype.Scalar{}).Parts
	const maxHeader = 16
	if !scalar.IsEnum() && (len(first) == 0 || first[0].Start != 0 || view.Offset > maxHeader) {
		return false
	}
	for range maxChain {
		user := f.user(at)
		switch {
		case user == nil:
			return false
		case user.Op == ir.OpSwitch:
			return true
		case user.Op == ir.OpICmp:
			return f.Operands(user)[1].Kind == ir.IntValue && (user.Sub == ir.EQ || user.Sub == ir.NE || scalar.IsEnum())
		case user.Op != ir.OpZExt && user.Op != ir.OpSExt && user.Op != ir.OpAnd:
			return false
		}
		at = f.firstUser[at]
	}
	return false
}

// movesWord recognises both halves of "*(long *)to = *(long *)from", which copies bytes as memcpy does.
func (fn *function) movesWord(at int32) bool {
	isUntyped := func(access *ir.Instr) bool {
		address, t, _ := fn.Accessed(access)
		view := fn.view(address)
		isNoScalar := view.Outer.SaysNothing() || view.Pointee().IsRecord()
		return fn.p.m.Type(t).Kind == ir.TypeInt && isNoScalar && fn.variableOf(access) == none
	}
	in := &fn.Instrs[at]
	if in.Op == ir.OpStore {
		load := fn.instr(fn.defined(fn.operand(at, 0)), ir.OpLoad)
		return load != nil && isUntyped(in) && isUntyped(load)
	}
	store := fn.user(at)
	if store != nil && store.Op == ir.OpStore && fn.variableOf(store) != none {
		// A swap keeps one word in a variable.
		for i := at + 1; i < fn.Blocks[fn.BlockOf(at)].End; i++ {
			next := &fn.Instrs[i]
			writesMemory := next.Op == ir.OpStore && fn.variableOf(next) == none
			if writesMemory && same(fn.defined(fn.operand(i, 0)), fn.result(at)) {
				store = next
			}
		}
	}
	return in.Op == ir.OpLoad && store != nil && store.Op == ir.OpStore && isUntyped(in) && isUntyped(store)
}

// readsWords recognises a loop that goes through bytes a word at a time, as a checksum or memcpy does.
func (fn *function) readsWords(pointer ir.Value, declared srctype.View, t *srctype.Type) bool {
	if !t.Is(srctype.Int) || !declared.Outer.IsByte() {
		return false
	}
	return slices.ContainsFunc(fn.roots(pointer), func(r root) bool { return r.stride != 0 && fn.callOf(r.value) == nil })
}
