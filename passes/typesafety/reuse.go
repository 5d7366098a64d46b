package typesafety

import (
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// reused reports whether, soon after earlier, a store gives its bytes the type of later, and the
// function then reads them as that type and not as the old one.
func reused(earlier, later *shape) bool {
	if earlier.in == nil || earlier.f != later.f || earlier.At > later.At {
		return false
	}
	if source.Through(earlier.m, earlier.f, earlier.in) != "" && source.Through(later.m, later.f, later.in) == "" {
		return false // one member of a struct that lives on is overwritten
	}
	written, read := false, false
	following := earlier.following()
	for i := range following {
		in := &following[i]
		v, id, ok := source.Accessed(later.f, in)
		if !ok {
			continue
		}
		switch address, t := source.Decompose(later.m, later.f, v), later.m.Type(id); {
		case t == earlier.value && in.Op == ir.OpLoad && written && earlier.sameAddress(address):
			return false
		case t != later.value || !later.sameAddress(address):
		case in.Op == ir.OpStore:
			written = true
		case !written:
			return false
		default:
			read = true
		}
	}
	return read
}

// pushes reports whether the access is the first half of "p->next = *list; *list = p".
func (s *shape) pushes() bool {
	if s.in == nil || s.in.Op != ir.OpStore || s.value.Kind != ir.TypePointer {
		return false
	}
	head := s.defining(source.Decompose(s.m, s.f, s.f.Operands(s.in)[0]).Base)
	if head == nil || head.Op != ir.OpLoad {
		return false
	}
	list := source.Decompose(s.m, s.f, s.f.Operands(head)[0])
	following := s.following()
	for i := range following {
		if in := &following[i]; in.Op == ir.OpStore {
			operands := s.f.Operands(in)
			return s.sameAddress(source.Decompose(s.m, s.f, operands[0])) && s.equal(list, source.Decompose(s.m, s.f, operands[1]))
		}
	}
	return false
}

// sameAddress reports whether a is spelt like the address of the access.
func (s *shape) sameAddress(a source.Address) bool { return s.equal(s.address, a) }

// equal reports whether two addresses are spelt alike. Unoptimised code loads a pointer variable
// anew for each use, so two loads of one variable count as one base.
func (s *shape) equal(a, b source.Address) bool {
	root := func(v ir.Value) ir.Value {
		if in := s.defining(v); in != nil && in.Op == ir.OpLoad {
			v = s.f.Operands(in)[0]
		}
		return ir.Value{Kind: v.Kind, N: v.N}
	}
	return a.Offset == b.Offset && root(a.Base) == root(b.Base)
}
