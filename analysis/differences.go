package analysis

import (
	"github.com/dsa-analysis/dsa/ir"
)

// findAddends marks the integers that go anywhere but into comparisons. A vectorised loop compares
// the differences of unrelated arrays.
func (b *builder) findAddends() {
	var stack []ir.Value
	add := func(v ir.Value) {
		if v.Kind == ir.InstrValue && !b.is(v, addend) && b.width(v) != 0 {
			b.values[v.N].marks |= addend
			stack = append(stack, v)
		}
	}
	for i := range b.body.Instrs {
		in := &b.body.Instrs[i]
		if in.Op == ir.OpICmp || !isRoot(in.Op) && b.width(b.operand(int32(i))) != 0 {
			continue
		}
		for _, v := range b.body.Operands(in) {
			add(v)
		}
	}
	for len(stack) > 0 {
		x, _ := b.expr(stack[len(stack)-1])
		if stack = stack[:len(stack)-1]; x.op != ir.OpICmp {
			for _, v := range x.operands {
				add(v)
			}
		}
	}
}

// relate unifies the two addresses of a difference. Adding it to the one then leads to the other.
func (b *builder) relate(difference ir.Value) {
	var addresses []ir.Value
	seen := map[ir.Value]bool{}
	var collect func(v ir.Value)
	collect = func(v ir.Value) {
		x, ok := b.expr(v)
		switch {
		case !ok || seen[v] || v != difference && b.signOf(v) == 0:
		case x.op == ir.OpPtrToInt || x.op == ir.OpPtrToAddr:
			addresses = append(addresses, x.operands[0])
		default:
			if seen[v] = true; !b.sources(v, x, collect) {
				for _, operand := range x.operands {
					collect(operand)
				}
			}
		}
	}
	collect(difference)
	b.setOrigin(difference)
	sh := b.shapes.of(addresses[0].Type)
	for k := range sh.lanes {
		var refs []ref
		for _, address := range addresses {
			refs = b.appendLane(refs, address, sh, k)
		}
		for _, r := range refs {
			if r.node != refs[0].node {
				b.cell(refs)
				break
			}
		}
	}
}

// A sum is an integer as addresses that cancel out, plus a number.
type sum struct {
	addresses []ir.Value
	balance   int64
	rest      interval
}

// distance returns the index of a GEP over bytes, if that is a difference of addresses plus a number.
//
// Once the addresses are unified, their difference is a multiple of their node's period. So a base
// that is unified with them too is moved only by the number. This keeps the elements of a vector
// apart when its end is set to new + (end - begin).
func (b *builder) distance(x expr) (s sum, ok bool) {
	if !b.hasAddresses || len(x.operands) != 2 || b.m.Type(x.elem).Size != 1 || x.operands[1].Kind != ir.InstrValue ||
		b.m.Type(x.operands[1].Type).Kind != ir.TypeInt || b.shapes.of(x.operands[1].Type).numbers {
		return s, false
	}
	ok = b.addTerms(&s, x.operands[1], 1, maxDepth)
	return s, ok && s.balance == 0 && len(s.addresses) > 0
}

// followsDistance reports whether a base is one to be unified with the addresses of a distance.
func followsDistance(r ref) bool {
	return r.node != computed && r.size == 0 && (r.base.Lo == 0 || !r.base.Exact())
}

func (b *builder) addTerms(s *sum, v ir.Value, factor int64, depth int) bool {
	v = b.defined(v)
	switch x, _ := b.expr(v); {
	case depth > 0 && x.op == ir.OpAdd:
		return b.addTerms(s, x.operands[0], factor, depth-1) && b.addTerms(s, x.operands[1], factor, depth-1)
	case depth > 0 && x.op == ir.OpSub:
		return b.addTerms(s, x.operands[0], factor, depth-1) && b.addTerms(s, x.operands[1], -factor, depth-1)
	case b.signOf(v) == 0:
		s.rest = s.rest.add(b.interval(v, depth).times(factor))
		return true
	default:
		s.balance += factor
		return b.addAddresses(s, v, 3)
	}
}

func (b *builder) addAddresses(s *sum, v ir.Value, depth int) bool {
	x, ok := b.expr(v)
	if x.op == ir.OpPtrToInt {
		s.addresses = append(s.addresses, x.operands[0])
		return true
	}
	ok = ok && depth > 0 && len(s.addresses) < maxRefs
	return b.sources(v, x, func(source ir.Value) { ok = ok && b.addAddresses(s, source, depth-1) }) && ok
}

// unifyDistance unifies the base of a GEP with the addresses in its index.
func (b *builder) unifyDistance(gep ir.Value) {
	x, _ := b.expr(gep)
	s, ok := b.distance(x)
	if !ok {
		return
	}
	var refs []ref
	for _, r := range b.appendAll(nil, x.operands[0]) {
		if followsDistance(r) {
			refs = append(refs, r)
		}
	}
	for i := 0; i < len(s.addresses) && len(refs) > 0; i++ {
		refs = b.appendAll(refs, s.addresses[i])
	}
	b.cell(refs)
}
