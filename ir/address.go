package ir

import "iter"

// An Expr is an instruction or a constant expression, for code that treats the two alike.
type Expr struct {
	Op       Opcode
	Flags    Flags
	Elem     TypeID // as in [Instr]
	Operands []Value
}

// Expr returns what computes v, an operand in f. It reports false for a value that has no operands
// of its own, such as a parameter, a global or a number. For a constant, f may be nil.
func (m *Module) Expr(f *Function, v Value) (Expr, bool) {
	switch v.Kind {
	case InstrValue:
		in := &f.Instrs[v.N]
		return Expr{Op: in.Op, Flags: in.Flags, Elem: in.Elem, Operands: f.Operands(in)}, true
	case ConstValue:
		c := m.Const(v)
		return Expr{Op: c.Op, Flags: c.Flags, Elem: c.Elem, Operands: c.Operands}, true
	default:
		return Expr{}, false
	}
}

// IsZero reports whether v is a constant whose bits are all zero.
func (v Value) IsZero() bool {
	return v.Kind == ZeroValue || v.Kind == IntValue && v.N == 0
}

// Accessed returns the address and the type of a load, store, cmpxchg or atomicrmw in f.
func (f *Function) Accessed(in *Instr) (address Value, t TypeID, ok bool) {
	operands := f.Operands(in)
	switch in.Op {
	case OpLoad:
		return operands[0], in.Type, true
	case OpStore:
		return operands[1], operands[0].Type, true
	case OpCmpXchg, OpAtomicRMW:
		return operands[0], operands[1].Type, true
	default:
		return Value{}, NoType, false
	}
}

// A Step is what one index of a GEP does. This GEP takes three steps:
//
//	getelementptr %struct.S, ptr %p, i64 0, i32 2, i64 %i
//
// The first moves over whole structs, the second selects a member, and the third an element of it.
type Step struct {
	Index  Value
	Outer  *Type // the struct, array or vector that the step goes into; nil for the first step
	Inner  *Type // the type that it arrives at
	Offset int64 // the bytes that it adds, if Index is a constant
	Stride int64 // the bytes that each unit of Index adds, if Index is not a constant
}

// IsMember reports whether the step selects a member of a struct.
func (s Step) IsMember() bool { return s.Outer != nil && s.Outer.Kind == TypeStruct }

// Steps yields the steps of a GEP, in order.
func (m *Module) Steps(gep Expr) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		var outer *Type
		for _, index := range gep.Operands[1:] {
			step := m.step(gep.Elem, outer, index)
			if !yield(step) {
				return
			}
			outer = step.Inner
		}
	}
}

func (m *Module) step(source TypeID, outer *Type, index Value) Step {
	step := Step{Index: index, Outer: outer}
	switch {
	case outer == nil:
		step.Inner = m.Type(source)
	case outer.Kind == TypeStruct:
		step.Inner = m.Type(outer.Fields[index.N])
		step.Offset = outer.Offsets[index.N]
		return step
	default:
		step.Inner = m.Type(outer.Elem)
	}
	switch index.Kind {
	case IntValue:
		step.Offset = index.N * step.Inner.Size
	case ZeroValue, UndefValue:
	default:
		step.Stride = step.Inner.Size
	}
	return step
}

// An Address is a pointer taken apart: a base, plus a constant, plus any multiple of a stride.
type Address struct {
	Base   Value // neither a GEP nor a cast between pointers
	Offset int64 // with each variable index taken as zero
	Stride int64 // the greatest common divisor of what variable indices add; 0 if there are none
}

// Decompose takes the casts and GEPs off v, a pointer in f. For a constant, f may be nil.
func (m *Module) Decompose(f *Function, v Value) Address {
	address := Address{Base: v}
	for _, x := range m.Derivation(f, v) {
		address.Base = x.Operands[0]
		if x.Op != OpGEP {
			continue
		}
		for step := range m.Steps(x) {
			address.Offset += step.Offset
			address.Stride = gcd(address.Stride, step.Stride)
		}
	}
	return address
}

// maxDerivation ends a cycle of GEPs, which code that never runs may have.
const maxDerivation = 64

// Derivation yields the casts and GEPs that make the pointer v from its base, each with the value
// that it computes. It starts at v and ends at the one whose first operand is the base.
func (m *Module) Derivation(f *Function, v Value) iter.Seq2[Value, Expr] {
	return func(yield func(Value, Expr) bool) {
		for range maxDerivation {
			x, _ := m.Expr(f, v)
			derived := x.Op == OpGEP || x.Op == OpBitCast || x.Op == OpAddrSpaceCast
			if !derived || !yield(v, x) {
				return
			}
			v = x.Operands[0]
		}
	}
}

// StripCasts returns the value that v is a cast of. A GEP that adds nothing counts as a cast.
func (m *Module) StripCasts(f *Function, v Value) Value {
	stripped := v
	for _, x := range m.Derivation(f, v) {
		for _, index := range x.Operands[1:] {
			if !index.IsZero() {
				return stripped
			}
		}
		stripped = x.Operands[0]
	}
	return stripped
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
