package source

import (
	"sort"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

func Accessed(f *ir.Function, in *ir.Instr) (address ir.Value, t ir.TypeID, ok bool) {
	switch operands := f.Operands(in); in.Op {
	case ir.OpLoad:
		return operands[0], in.Type, true
	case ir.OpStore:
		return operands[1], operands[0].Type, true
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		return operands[0], operands[1].Type, true
	default:
		return ir.Value{}, ir.NoType, false
	}
}

// IsUnion reports whether clang made t from a union.
func IsUnion(t *ir.Type) bool { return t.Kind == ir.TypeStruct && strings.HasPrefix(t.Name, "union.") }

// An Address is a pointer taken apart into a base and what casts and GEPs added to it.
type Address struct {
	Base    ir.Value
	Offset  int64 // with variable indices taken as zero
	Indexed bool  // there is a variable index
	Union   bool  // a GEP, cast or variable on the way has the type of a union
	Literal bool  // a GEP goes through a struct without a name, as calling conventions make them

	view view // of the last GEP through a named struct
}

// Decompose takes apart v, a pointer in f. It reads no metadata.
func Decompose(m *ir.Module, f *ir.Function, v ir.Value) Address {
	a := Address{Base: v}
	for range maxDepth {
		if !a.peel(m, f) {
			break
		}
	}
	switch {
	case a.Base.Kind == ir.GlobalValue:
		a.enter(m, m.Globals[a.Base.N].Type, a.Offset)
	case a.Base.Kind == ir.InstrValue && f.Instrs[a.Base.N].Op == ir.OpAlloca:
		a.enter(m, f.Instrs[a.Base.N].Elem, a.Offset)
	}
	return a
}

// peel moves one cast or GEP out of the base, if there is one.
func (a *Address) peel(m *ir.Module, f *ir.Function) bool {
	var op ir.Const
	switch a.Base.Kind {
	case ir.InstrValue:
		in := &f.Instrs[a.Base.N]
		op = ir.Const{Op: in.Op, Elem: in.Elem, Operands: f.Operands(in)}
	case ir.ConstValue:
		op = *m.Const(a.Base)
	default:
		return false
	}
	switch op.Op {
	case ir.OpGEP:
		a.index(m, op.Elem, op.Operands[1:], f != nil && f.OptNone)
	case ir.OpBitCast, ir.OpAddrSpaceCast:
	default:
		return false
	}
	a.Base = op.Operands[0]
	return true
}

// index adds the indices of a GEP over the type id.
func (a *Address) index(m *ir.Module, id ir.TypeID, indices []ir.Value, unoptimised bool) {
	if len(indices) == 0 {
		return
	}
	offset, stride := Displacement(m, id, indices)
	elements, _ := Displacement(m, id, indices[:1])
	within := a.Offset + offset - elements
	t := m.Type(id)
	// The front end selects no member of a union by index, but linking may name a struct after one.
	if !unoptimised || len(indices) == 1 || !IsUnion(t) {
		a.enter(m, id, within)
	}
	if len(indices) > 1 && t.Kind == ir.TypeStruct {
		a.Literal = a.Literal || t.Name == ""
		if name := RecordName(t.Name); a.view.record == "" && name != "anon" {
			a.view = view{record: name, size: t.Size, offset: within}
		}
	}
	a.Offset, a.Indexed = a.Offset+offset, a.Indexed || stride != 0
}

// Displacement returns what the indices of a GEP over the type id add to its base, with variable
// indices taken as zero, and the size of the elements that the last variable index counts.
func Displacement(m *ir.Module, id ir.TypeID, indices []ir.Value) (offset, stride int64) {
	t := m.Type(id)
	for i, index := range indices {
		n := int64(0)
		if index.Kind == ir.IntValue {
			n = index.N
		}
		if i > 0 && t.Kind == ir.TypeStruct {
			offset += t.Offsets[n]
			t = m.Type(t.Fields[n])
			continue
		}
		if i > 0 {
			t = m.Type(t.Elem)
		}
		if offset += n * t.Size; index.Kind != ir.IntValue && index.Kind != ir.ZeroValue {
			stride = t.Size
		}
	}
	return offset, stride
}

// Through returns the name of the struct that the IR says an access goes through, or "".
func Through(m *ir.Module, f *ir.Function, in *ir.Instr) string { return viewOf(m, f, in).record }

func viewOf(m *ir.Module, f *ir.Function, in *ir.Instr) view {
	if tag, ok := m.TBAA(in.TBAA); ok && len(tag.Path) > 1 && tag.Base != "" {
		return view{record: RecordName(tag.Base), offset: tag.Offset}
	}
	address, _, _ := Accessed(f, in)
	return Decompose(m, f, address).view
}

// enter notes whether the byte at offset in the type id lies in a union.
func (a *Address) enter(m *ir.Module, id ir.TypeID, offset int64) {
	for t := m.Type(id); !a.Union && offset >= 0 && offset < t.Size; {
		switch t.Kind {
		case ir.TypeArray:
			t = m.Type(t.Elem)
			offset %= t.Size
		case ir.TypeStruct:
			a.Union = IsUnion(t)
			field := sort.Search(len(t.Offsets), func(i int) bool { return t.Offsets[i] > offset }) - 1
			offset -= t.Offsets[field]
			t = m.Type(t.Fields[field])
		default:
			return
		}
	}
}

// A view is the struct that the IR itself says an access goes through: by TBAA, or by a GEP's type.
type view struct {
	record string // its source name; empty if there is no view
	size   int64  // 0 if only the name is known
	offset int64  // of the access in it
}
