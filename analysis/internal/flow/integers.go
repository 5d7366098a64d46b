package flow

import "github.com/dsa-analysis/dsa/ir"

// fromInteger follows a pointer that travels as a uintptr_t, through arguments and members.
func (s *search) fromInteger(fn *function, v ir.Value, r route) {
	s.budget--
	v = fn.defined(v)
	x, _ := s.p.m.Expr(fn.Function, v)
	switch {
	case s.budget <= 0:
		s.cut = true
	case x.Op == ir.OpPtrToInt:
		s.visit(fn, x.Operands[0], r)
	case v.Kind == ir.ParamValue:
		s.fromCallers(fn, int(v.N), r)
	case x.Op == ir.OpLoad && !fn.isVariableLoad(v) && r.hops < maxHops:
		s.fromIntegerMember(fn, int32(v.N), r)
	case !v.IsZero():
		s.unknown(r)
	}
}

// fromIntegerMember takes all the addresses that are stored in a member, in whichever object.
func (s *search) fromIntegerMember(fn *function, at int32, r route) {
	where := fn.accessedPlace(&fn.Instrs[at])
	member, _ := tagMemberAt(where)
	r.closeHop()
	r.hops++
	r.unresolved = true
	r.trail = &trail{kind: Loaded, fn: fn, at: at, value: fn.result(at), stack: r.stack, next: r.trail}
	r.stack = nil
	r.companion = nil
	followed := false
	for _, st := range s.p.tagStores[member] {
		if st.place.innermost() == where.innermost() && st.value.Kind != ir.IntValue {
			stored := r
			stored.at = st.at
			stored.trail = &trail{kind: Stored, fn: st.fn, at: st.at, value: st.value, next: r.trail}
			followed = true
			s.fromInteger(st.fn, st.value, stored)
		}
	}
	if !followed {
		s.unknown(r)
	}
}
