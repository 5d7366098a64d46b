package source

import "github.com/dsa-analysis/dsa/ir"

// An Object is what the source says about an allocation site.
type Object struct {
	Name      string        // the variable, or "*p" for the heap memory that p is given; may be empty
	Type      *ir.DebugType // of the variable, or what p is declared to point to; may be nil
	Allocator string        // the function that is called, if the site is a direct call
}

// Object describes a global, an alloca or a call that allocates.
func (n *Names) Object(site ir.ID) Object {
	f, in := n.m.Instr(site)
	if f == nil {
		if v, ok := n.m.GlobalVariable(site); ok && v.Name != "" {
			return Object{Name: v.Name, Type: v.Type}
		}
		return Object{Name: n.Symbol(site)}
	}
	s, index := n.scope(f), int32(site-f.First)
	if in.Op == ir.OpAlloca {
		v := s.addresses[index]
		return Object{Name: v.Name, Type: v.Type}
	}
	o := Object{Allocator: n.Callee(site)}
	if r, ok := s.receiver(index); ok {
		o.Name, o.Type = "*"+r.expr, r.typ
	}
	return o
}

// Callee returns the name of the function that a call names, or "" for any other instruction.
func (n *Names) Callee(call ir.ID) string {
	f, in := n.m.Instr(call)
	if f == nil || in.Op != ir.OpCall && in.Op != ir.OpInvoke && in.Op != ir.OpCallBr {
		return ""
	}
	if callee := Decompose(n.m, f, f.Callee(in)).Base; callee.Kind == ir.GlobalValue {
		return n.Symbol(ir.ID(callee.N))
	}
	return ""
}

// receiver finds the variable or field that takes the result of a call soon after it. It prefers
// one that is declared as more than a pointer to void or char.
func (s *scope) receiver(call int32) (best region, found bool) {
	const reach = 64
	holders := map[valueKey]bool{}
	for i := call; len(s.variables) > 0 && i < min(call+reach, int32(len(s.f.Instrs))); i++ {
		var regions []region
		switch in := &s.f.Instrs[i]; {
		case i == call || in.Op == ir.OpBitCast && holders[keyOf(s.f.Operands(in)[0])]:
			key := valueKey{ir.InstrValue, int64(i)}
			holders[key], regions = true, s.regions[key]
		case in.Op == ir.OpStore && holders[keyOf(s.f.Operands(in)[0])]:
			budget := maxDepth
			regions = s.place(in, &budget).pointee()
		}
		for _, r := range regions {
			if r.typ != nil && r.typ.Size > 1 {
				return r, true
			}
			if !found {
				best, found = r, true
			}
		}
	}
	return best, found
}
