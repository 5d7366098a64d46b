package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// The difference of two addresses exposes neither. But adding it to the one leads to the other, and
// that may happen anywhere, so the two are related: the analysis does not tell them apart.

// findAddends marks the integers that go anywhere but into comparisons. Only those need relating:
// a vectorised loop compares the distance between unrelated arrays, to see if they overlap.
func (t *tracker) findAddends() {
	var stack []ir.Value
	markOperands := func(operands []ir.Value) {
		for _, v := range operands {
			if v.Kind == ir.InstrValue && !t.has(v, addend) && t.width(v) != 0 {
				t.tracking[v.N].needs |= addend
				stack = append(stack, v)
			}
		}
	}
	for i := range t.body.Instrs {
		in := &t.body.Instrs[i]
		v := t.value(int32(i))
		computesInteger := t.width(v) != 0 && !t.isOpaque(v, in.Op)
		if in.Op != ir.OpICmp && !computesInteger {
			markOperands(t.body.Operands(in))
		}
	}
	for len(stack) > 0 {
		x, _ := t.expr(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		if x.Op != ir.OpICmp {
			markOperands(x.Operands)
		}
	}
}

// addressesIn returns the pointers that a difference is made from.
func (t *tracker) addressesIn(difference ir.Value) (pointers []ir.Value) {
	seen := map[ir.Value]bool{}
	var collect func(v ir.Value)
	collect = func(v ir.Value) {
		x, ok := t.expr(v)
		if !ok || seen[v] || v != difference && t.signOf(v) == 0 {
			return
		}
		seen[v] = true
		if x.Op == ir.OpPtrToInt || x.Op == ir.OpPtrToAddr {
			pointers = append(pointers, x.Operands[0])
		} else if !t.eachSource(v, x, collect) {
			for _, operand := range x.Operands {
				collect(operand)
			}
		}
	}
	collect(difference)
	return pointers
}

// relateDifferences relates the addresses of each difference that was met so far.
func (l *lowerer) relateDifferences() {
	if len(l.differences) > 0 && l.body != nil {
		l.findAddends()
	}
	for _, difference := range slices.Clone(l.differences) {
		if difference.Kind == ir.ConstValue || l.has(difference, addend) {
			l.relateDifference(difference)
		}
	}
	l.differences = l.differences[:0]
}

func (l *lowerer) relateDifference(difference ir.Value) {
	l.moveTo(difference)
	pointers := l.addressesIn(difference)
	shape := l.shapeOf(pointers[0])
	for lane := range shape.lanes {
		var refs []Ref
		for _, pointer := range pointers {
			refs = l.appendLane(refs, pointer, shape, lane)
		}
		if slices.ContainsFunc(refs, func(r Ref) bool { return r.Root != refs[0].Root }) {
			l.out.relate(nil, refs)
		}
	}
}

// A distance is an integer that is made of addresses that cancel out, plus a number.
//
// Once two addresses are related, the distance between them is a multiple of the period of their
// node. So a pointer that is related to them too is moved only by the number. This keeps the
// elements of a vector apart when it grows, and its end is set to new + (end - begin).
type distance struct {
	pointers []ir.Value
	balance  int64 // the addresses that are added, less those that are subtracted
	number   interval
}

// distanceIn returns the index of a GEP over bytes, if that is a distance.
func (t *tracker) distanceIn(gep ir.Expr) (d distance, ok bool) {
	if !t.hasAddress || len(gep.Operands) != 2 || t.Module.Type(gep.Elem).Size != 1 {
		return d, false
	}
	index := gep.Operands[1]
	if index.Kind != ir.InstrValue || t.Module.Type(index.Type).Kind != ir.TypeInt || t.shapeOf(index).hasNumbers {
		return d, false
	}
	ok = t.addTerm(&d, index, 1, maxDepth)
	return d, ok && d.balance == 0 && len(d.pointers) > 0
}

// addTerm adds factor times v to a distance. It reports false if v is too tangled for that.
func (t *tracker) addTerm(d *distance, v ir.Value, factor int64, depth int) bool {
	v = t.definition(v)
	x, _ := t.expr(v)
	switch {
	case depth > 0 && x.Op == ir.OpAdd:
		return t.addTerm(d, x.Operands[0], factor, depth-1) && t.addTerm(d, x.Operands[1], factor, depth-1)
	case depth > 0 && x.Op == ir.OpSub:
		return t.addTerm(d, x.Operands[0], factor, depth-1) && t.addTerm(d, x.Operands[1], -factor, depth-1)
	case t.signOf(v) == 0:
		d.number = d.number.plus(t.rangeWithin(v, depth).times(factor))
		return true
	default:
		d.balance += factor
		return t.addPointers(d, v, maxDepth/2)
	}
}

// addPointers adds the pointers that the integer v is a plain copy of.
func (t *tracker) addPointers(d *distance, v ir.Value, depth int) bool {
	x, ok := t.expr(v)
	if x.Op == ir.OpPtrToInt {
		d.pointers = append(d.pointers, x.Operands[0])
		return true
	}
	ok = ok && depth > 0 && len(d.pointers) < t.limits.Refs
	isCopy := t.eachSource(v, x, func(source ir.Value) {
		ok = ok && t.addPointers(d, source, depth-1)
	})
	return isCopy && ok
}

// followsDistance reports whether a ref is one to be related to the addresses of a distance that
// is added to it. Relating a pointer to a member would fold the struct around it.
func followsDistance(r Ref) bool {
	return r.Root != Computed && !r.Bounded() && (r.Base.Lo == 0 || !r.Base.Exact())
}

// acrossDistance returns the refs that a GEP may get besides its own, if it adds a distance to a
// pointer into a member array: in "array + (p - array)", p may point anywhere.
func (e *evaluator) acrossDistance(base []Ref, gep ir.Expr) (others []Ref) {
	if !slices.ContainsFunc(base, Ref.Bounded) {
		return nil
	}
	d, ok := e.distanceIn(gep)
	if !ok {
		return nil
	}
	var ends []Ref
	for _, pointer := range d.pointers {
		ends = e.appendAll(ends, pointer)
	}
	isBase := func(end Ref) bool {
		return slices.ContainsFunc(base, func(r Ref) bool { return r.Bounded() && r.Root == end.Root })
	}
	if !slices.ContainsFunc(ends, isBase) {
		return nil
	}
	for _, end := range slices.DeleteFunc(ends, isBase) {
		others = append(others, end.add(anywhere))
	}
	return others
}

// relateDistance relates the base of a GEP to the addresses in its index.
func (l *lowerer) relateDistance(gep ir.Value) {
	x, _ := l.expr(gep)
	d, ok := l.distanceIn(x)
	if !ok {
		return
	}
	refs := slices.DeleteFunc(l.allRefs(x.Operands[0]), func(r Ref) bool { return !followsDistance(r) })
	if len(refs) == 0 {
		return
	}
	var ends []Ref
	for _, pointer := range d.pointers {
		ends = l.appendAll(ends, pointer)
	}
	l.out.relate(refs, ends)
}
