package typesafety

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// reach is how many instructions are searched for what follows an access.
const reach = 64

// A shape is what the IR around a use says of it.
type shape struct {
	Use
	m       *ir.Module
	f       *ir.Function
	in      *ir.Instr // nil unless the use is a load, store, cmpxchg or atomicrmw
	value   *ir.Type  // the whole type that it reads or writes
	address source.Address
	tag     ir.TBAATag
}

func newShape(m *ir.Module, u Use) *shape {
	s := &shape{Use: u, m: m}
	f, in := m.Instr(u.At)
	if f == nil {
		s.address = source.Decompose(m, nil, ir.Value{Kind: ir.GlobalValue, N: int64(u.At)})
		return s
	}
	if address, t, ok := source.Accessed(f, in); ok {
		s.f, s.in, s.value = f, in, m.Type(t)
		s.address = source.Decompose(m, f, address)
		s.tag, _ = m.TBAA(in.TBAA)
	}
	return s
}

// tagKind returns the kind of the source type that a TBAA tag names. It is TypeVoid for no tag and
// for char, which members of unions have too.
func tagKind(tag ir.TBAATag) ir.TypeKind {
	switch name := tag.Access; {
	case name == "" || name == "omnipotent char":
		return ir.TypeVoid
	case pointerTag.MatchString(name):
		return ir.TypePointer
	case slices.Contains([]string{"float", "double", "long double", "_Float16", "__fp16", "__bf16", "__float128"}, name):
		return ir.TypeFloat
	default:
		return ir.TypeInt
	}
}

// pointerTag matches "any pointer", "vtable pointer", "any p2 pointer" and "p1 int".
var pointerTag = regexp.MustCompile(` pointer$|^p\d+ `)

// written reports whether TBAA gives the access a type of the source other than char. The front
// end tags each access that the program wrote; the optimiser drops the tag from one that it makes.
func (s *shape) written() bool { return tagKind(s.tag) != ir.TypeVoid }

// retyped reports whether the optimiser kept the tag of an access but changed its type.
func (s *shape) retyped() bool {
	t := s.value
	if t != nil && t.Kind == ir.TypeVector {
		t = s.m.Type(t.Elem)
	}
	return s.written() && t.Kind != tagKind(s.tag)
}

// converts reports whether the value is a float, or is cast from or to one. Where a program reads
// the same bytes as an integer and as a float, the optimiser leaves one such access without a tag.
func (s *shape) converts() bool {
	return s.value.Kind == ir.TypeFloat ||
		s.value.Kind == ir.TypeInt && s.touches(func(in *ir.Instr) bool { return in != nil && in.Op == ir.OpBitCast })
}

// inUnion reports whether the access, at the place p, is of a member of a union. Linking merges
// IR types that have one layout, so debug info knows better.
func (s *shape) inUnion(p source.Place) bool { return p.Union || s.address.Union && p.Record() == "" }

// character reports whether the use is of bytes, rather than of a one-byte field or a bool.
func (s *shape) character(p source.Place) bool {
	member := p.Exact && p.Record() != "" && !strings.HasSuffix(p.Path, "]")
	return s.Type == "i8" && !s.written() && !member
}

// coerced reports whether the calling convention or an atomic operation chose the access's type.
func (s *shape) coerced(other *shape) bool {
	if s.in == nil || s.written() {
		return false
	}
	if s.value.Kind == ir.TypeInt && s.Size == other.Size && s.atomic() {
		return true
	}
	if s.address.Literal || s.value.Kind == ir.TypeStruct || s.value.Kind == ir.TypeArray {
		return true
	}
	return (s.Size > other.Size || s.wholeLocal()) && s.touches(crossesCall)
}

// atomic reports whether the access is atomic, or moves the operand or result of one that is.
func (s *shape) atomic() bool {
	isAtomic := func(in *ir.Instr) bool {
		return in != nil && (in.Flags&ir.Atomic != 0 || in.Op == ir.OpCmpXchg || in.Op == ir.OpAtomicRMW)
	}
	return isAtomic(s.in) || s.touches(isAtomic)
}

// wholeLocal reports whether the access covers all of a local struct.
func (s *shape) wholeLocal() bool {
	base := s.defining(s.address.Base)
	if base == nil || base.Op != ir.OpAlloca {
		return false
	}
	t := s.m.Type(base.Elem)
	return t.Kind == ir.TypeStruct && t.Size <= s.value.Size
}

// crossesCall reports whether in passes a value between functions. Nil stands for a parameter.
func crossesCall(in *ir.Instr) bool {
	return in == nil || in.Op == ir.OpCall || in.Op == ir.OpInvoke || in.Op == ir.OpRet
}

// touches reports whether test holds of where a store's value comes from, or of the first
// instruction that uses a load's value.
func (s *shape) touches(test func(*ir.Instr) bool) bool {
	if s.in.Op == ir.OpStore {
		v := s.f.Operands(s.in)[0]
		from := s.defining(v)
		if from != nil && (from.Op == ir.OpExtractValue || from.Op == ir.OpTrunc && s.Size&(s.Size-1) != 0) {
			v = s.f.Operands(from)[0]
		}
		return (v.Kind == ir.ParamValue || v.Kind == ir.InstrValue) && test(s.defining(v))
	}
	index := int64(s.At - s.f.First)
	isResult := func(v ir.Value) bool { return v.Kind == ir.InstrValue && v.N == index }
	following := s.following()
	for i := range following {
		if slices.ContainsFunc(s.f.Operands(&following[i]), isResult) {
			return test(&following[i])
		}
	}
	return false
}

func (s *shape) following() []ir.Instr {
	rest := s.f.Instrs[s.At-s.f.First+1:]
	return rest[:min(len(rest), reach)]
}

func (s *shape) defining(v ir.Value) *ir.Instr {
	if v.Kind != ir.InstrValue {
		return nil
	}
	return &s.f.Instrs[v.N]
}

// widened reports whether the compiler chose the width of the access, which is at the place p.
func (s *shape) widened(p source.Place, other *shape) bool {
	switch {
	case s.in == nil:
		return false
	case p.BitField || s.retyped():
		return true
	case s.f.OptNone || s.written() || s.converts() && s.Size == other.Size || p.Exact && s.value.Kind != ir.TypeVector:
		return false
	case other.written() || s.in.TBAA != 0:
		return true // the module has TBAA, and this access lost its tag
	default:
		return s.Size != other.Size && s.touches(splitsOrJoins)
	}
}

// splitsOrJoins reports whether in is of the kind that packs fields into a word or unpacks them.
func splitsOrJoins(in *ir.Instr) bool {
	return in != nil && slices.Contains([]ir.Opcode{ir.OpTrunc, ir.OpLShr, ir.OpOr, ir.OpInsertElement, ir.OpExtractElement}, in.Op)
}
