package lower

import (
	"github.com/dsa-analysis/dsa/ir"
)

// This file recognises the two ways in which C++ picks a function for an object. A directional solver
// can then keep the objects of different classes apart.

// dispatchOf recognises a virtual call, which finds its function through one of its own arguments:
//
//	%table = load ptr, ptr %object
//	%slot = getelementptr ptr, ptr %table, i64 2
//	%function = load ptr, ptr %slot
//	call void %function(ptr %object)
//
// C's "p->ops->close(p)" is one too. It returns nil for any other call.
func (s *survey) dispatchOf(call *ir.Instr) *Dispatch {
	slot, ok := s.constantAddressLoaded(s.body.Callee(call))
	if !ok {
		return nil
	}
	table, ok := s.constantAddressLoaded(slot.Base)
	if !ok {
		return nil
	}
	for i, arg := range s.body.Args(call) {
		object := s.Module.Decompose(s.body, arg)
		if object.Stride == 0 && sameValue(object.Base, table.Base) {
			return &Dispatch{Receiver: i, Table: table.Offset - object.Offset, Slot: slot.Offset}
		}
	}
	return nil
}

// constantAddressLoaded returns the address that a pointer was loaded from, if that is memory and has
// no variable index.
func (s *survey) constantAddressLoaded(pointer ir.Value) (ir.Address, bool) {
	x, _ := s.expr(s.Module.StripCasts(s.body, pointer))
	if x.Op != ir.OpLoad || s.is(x.Operands[0], variable) {
		return ir.Address{}, false
	}
	address := s.Module.Decompose(s.body, x.Operands[0])
	return address, address.Stride == 0
}

// A pointer to a member function is two words. The first is the address of the function or, if it is
// odd, one more than an offset in the virtual table. The second is added to the object's address, and
// is nearly always zero. A call through one looks like this:
//
//	%object = getelementptr i8, ptr %this, i64 %second
//	%isVirtual = and i64 %first, 1
//	...
//	%offset = sub i64 %first, 1
//	%slot = getelementptr i8, ptr %table, i64 %offset
//
// Each of the two GEPs becomes a [Displace].

// A memberStep is one of those GEPs.
type memberStep struct {
	word    ir.Value // the word that decides how far it goes
	inTable bool
}

// findMemberSteps finds the GEPs of the calls through pointers to members.
func (s *survey) findMemberSteps() {
	if len(s.testedForOdd) == 0 {
		return
	}
	steps := map[int64]memberStep{}
	adjustments := map[ir.Value]bool{}
	for i := range s.body.Instrs {
		if first, second, ok := s.slotOfMember(s.value(int32(i))); ok {
			steps[int64(i)] = memberStep{first, true}
			adjustments[second] = true
		}
	}
	if len(steps) == 0 {
		return
	}
	// An optimiser may copy the call, so that some copies no longer look at the table.
	for i := range s.body.Instrs {
		if _, bytes, ok := s.byteStep(s.value(int32(i))); ok && adjustments[bytes] {
			steps[int64(i)] = memberStep{bytes, false}
		}
	}
	s.memberSteps = steps
}

// slotOfMember returns the two words of a pointer to a member, if v finds its function in a virtual table.
func (s *survey) slotOfMember(v ir.Value) (first, second ir.Value, ok bool) {
	table, offset, ok := s.byteStep(v)
	first = s.plusOne(offset)
	if !ok || !s.testedForOdd[first] {
		return first, second, false
	}
	load, _ := s.expr(s.Module.StripCasts(s.body, table))
	if load.Op != ir.OpLoad {
		return first, second, false
	}
	_, second, ok = s.byteStep(s.Module.StripCasts(s.body, load.Operands[0]))
	return first, second, ok && s.isPlainWord(first) && s.isPlainWord(second)
}

// byteStep returns the operands of v, if that is an instruction that adds some bytes to a pointer.
func (s *survey) byteStep(v ir.Value) (base, bytes ir.Value, ok bool) {
	x, _ := s.expr(v)
	if v.Kind != ir.InstrValue || x.Op != ir.OpGEP || len(x.Operands) != 2 || s.Module.Type(x.Elem).Size != 1 {
		return base, bytes, false
	}
	return x.Operands[0], x.Operands[1], true
}

// plusOne returns x if v is x - 1, and otherwise v.
func (s *survey) plusOne(v ir.Value) ir.Value {
	x, _ := s.expr(v)
	if len(x.Operands) == 2 && x.Operands[1].Kind == ir.IntValue {
		if n := x.Operands[1].N; x.Op == ir.OpAdd && n == -1 || x.Op == ir.OpSub && n == 1 {
			return x.Operands[0]
		}
	}
	return v
}

// isPlainWord reports whether v is an integer of a pointer's size whose refs tell all that it can be
// but zero: it is the address of a symbol, or comes straight from memory or from the caller.
func (s *survey) isPlainWord(v ir.Value) bool {
	if int64(s.width(v)) != 8*s.Module.Layout.PointerSize {
		return false
	}
	v = s.definition(v)
	x, _ := s.expr(v)
	if x.Op == ir.OpExtractValue {
		x, _ = s.expr(x.Operands[0])
	}
	switch x.Op {
	case ir.OpLoad:
		return !s.is(x.Operands[0], variable)
	case ir.OpPtrToInt:
		return v.Kind == ir.ConstValue
	default:
		return v.Kind == ir.ParamValue || v.IsZero()
	}
}

// memberStepOf returns the step that v is, if it is one.
func (s *survey) memberStepOf(v ir.Value) (memberStep, bool) {
	step, ok := s.memberSteps[v.N]
	return step, ok && v.Kind == ir.InstrValue
}

// displace writes the operation of a member step.
func (l *lowerer) displace(gep ir.Value, step memberStep) {
	x, _ := l.expr(gep)
	op := Op{
		Kind:    Displace,
		Result:  l.ownRoot(gep, 0).Root,
		Address: l.out.address(l.anyLane(x.Operands[0])),
		Value:   l.out.pointer(l.anyLane(step.word)),
	}
	if step.inTable {
		op.Traits = OnlyByNumber
	}
	l.out.emit(op)
	l.out.draft.Displaces = true
}
