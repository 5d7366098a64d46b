package typesafety

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
)

// An access is one side of a conflict, with what the IR around it says.
type access struct {
	Use
	names   *source.Names
	f       *ir.Function
	in      *ir.Instr // nil unless the use is a load, store, cmpxchg or atomicrmw
	pointer ir.Value
	address ir.Address
	value   *ir.Type // the whole type that it reads or writes
}

func newAccess(names *source.Names, u Use) *access {
	a := &access{Use: u, names: names}
	m := names.Module()
	f, in := m.Instr(u.At)
	if f == nil {
		return a
	}
	if pointer, t, ok := f.Accessed(in); ok {
		a.f = f
		a.in = in
		a.pointer = pointer
		a.address = m.Decompose(f, pointer)
		a.value = m.Type(t)
	}
	return a
}

func (a *access) index() int32 { return int32(a.At - a.f.First) }

// site returns the global or the instruction that the address is made from, or NoID.
func (a *access) site() ir.ID {
	switch base := a.address.Base; base.Kind {
	case ir.GlobalValue:
		return ir.ID(base.N)
	case ir.InstrValue:
		return a.f.First + ir.ID(base.N)
	default:
		return ir.NoID
	}
}

// defining returns the instruction that computes v, or nil.
func (a *access) defining(v ir.Value) *ir.Instr {
	if v.Kind != ir.InstrValue {
		return nil
	}
	return &a.f.Instrs[v.N]
}

// following returns the instructions that come soon after the access.
func (a *access) following() []ir.Instr {
	const reach = 64
	rest := a.f.Instrs[a.index()+1:]
	return rest[:min(len(rest), reach)]
}

// sameAddress reports whether another address is spelt like that of the access. Unoptimised code loads
// a pointer variable anew for each use, so two loads of one variable count as one base.
func (a *access) sameAddress(other ir.Address) bool {
	root := func(v ir.Value) ir.Value {
		if in := a.defining(v); in != nil && in.Op == ir.OpLoad {
			v = a.f.Operands(in)[0]
		}
		return ir.Value{Kind: v.Kind, N: v.N}
	}
	return a.address.Offset == other.Offset && root(a.address.Base) == root(other.Base)
}

// tagged returns the scalar that the TBAA tag of the access names. The front end tags each access that
// the program wrote, and the optimiser drops the tag from one that it makes.
func (a *access) tagged() *srctype.Type {
	if a.in == nil {
		return nil
	}
	t, offset := a.names.Types().Tagged(a.in.TBAA)
	if scalar := t.At(offset, srctype.Scalar{}).Scalar; !scalar.IsByte() {
		return scalar
	}
	return nil
}

// usesTBAA reports whether any access of the function has a tag.
func (a *access) usesTBAA() bool {
	return slices.ContainsFunc(a.f.Instrs, func(in ir.Instr) bool { return in.TBAA != 0 })
}

// neighbour returns the instruction that a store's value comes from, or the first one that uses a load's.
// It reports false if there is none. Nil stands for a parameter.
func (a *access) neighbour() (*ir.Instr, bool) {
	if a.in.Op == ir.OpStore {
		v := a.f.Operands(a.in)[0]
		if from := a.defining(v); from != nil && from.Op == ir.OpExtractValue {
			v = a.f.Operands(from)[0]
		}
		return a.defining(v), v.Kind == ir.ParamValue || v.Kind == ir.InstrValue
	}
	isResult := func(v ir.Value) bool { return v.Kind == ir.InstrValue && v.N == int64(a.index()) }
	following := a.following()
	for i := range following {
		if slices.ContainsFunc(a.f.Operands(&following[i]), isResult) {
			return &following[i], true
		}
	}
	return nil, false
}

// neighbourIs reports whether the neighbour is an instruction with one of some opcodes.
func (a *access) neighbourIs(ops ...ir.Opcode) bool {
	in, _ := a.neighbour()
	return in != nil && slices.Contains(ops, in.Op)
}

// structs yields the struct types that the GEPs of the address name.
func (a *access) structs(yield func(*ir.Type) bool) {
	m := a.names.Module()
	for _, x := range m.Derivation(a.f, a.pointer) {
		if t := m.Type(x.Elem); x.Op == ir.OpGEP && t.Kind == ir.TypeStruct && !yield(t) {
			return
		}
	}
}
