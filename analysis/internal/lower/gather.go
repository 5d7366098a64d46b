package lower

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

var anywhere = memory.Anywhere

// gather appends the refs that lane k of v gets from its operands, as they are now.
func (e *evaluator) gather(out []Ref, v ir.Value, k int) []Ref {
	x, ok := e.expr(v)
	if !ok {
		return append(out, e.ownRoot(v, k))
	}
	switch x.Op {
	case ir.OpGEP:
		return e.gatherGEP(out, v, x, k)
	case ir.OpIntToPtr:
		return e.gatherIntToPtr(out, v, x, k)
	case ir.OpExtractValue, ir.OpExtractElement:
		return e.gatherExtract(out, x, k)
	case ir.OpInsertValue, ir.OpInsertElement:
		return e.gatherInsert(out, v, x, k)
	case ir.OpShuffleVector:
		return e.gatherShuffle(out, v, x, k)
	case ir.OpAggregate:
		return e.gatherAggregate(out, v, x, k)
	case ir.OpBlockAddress, ir.OpString:
		return out
	default:
		return e.gatherCopy(out, v, x, k)
	}
}

// gatherCopy is gather for a value that passes its operands on, is opaque, or is computed.
func (e *evaluator) gatherCopy(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	shape := e.shapeOf(v)
	isCopy := e.eachSource(v, x, func(source ir.Value) { out = e.appendLane(out, source, shape, k) })
	switch {
	case isCopy:
		return out
	case e.isOpaque(v, x.Op):
		return append(out, e.ownRoot(v, k))
	case x.Op.IsBinary():
		return e.gatherArithmetic(out, v, x, k)
	default:
		return append(out, Ref{Root: Computed})
	}
}

func (e *evaluator) gatherIntToPtr(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	start := len(out)
	out = e.gatherCopy(out, v, x, k)
	for i := start; i < len(out); i++ {
		if out[i].Root == Computed {
			out[i] = e.forged(v)
		}
		e.out.mark(out[i], FromInteger)
	}
	return out
}

// forged returns the target of a pointer that v makes from a computed number.
func (e *evaluator) forged(v ir.Value) Ref {
	r, ok := e.forgeries[v]
	if !ok {
		r = e.out.outsideRoot(Forged)
		e.forgeries[v] = r
	}
	return r
}

// gatherArithmetic is gather for a binary operation on integers.
func (e *evaluator) gatherArithmetic(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	addresses, ok := e.movedAddresses(v, x)
	if !ok {
		return append(out, Ref{Root: Computed})
	}
	for _, address := range addresses {
		other := x.Operands[0]
		if other == address {
			other = x.Operands[1]
		}
		shift := shiftBy(x.Op, e.rangeOf(other))
		start := len(out)
		out = e.appendLane(out, address, e.shapeOf(v), k)
		for i := start; i < len(out); i++ {
			out[i] = e.move(out[i].unbounded(), shift.offsets(), shift.lo < 0)
		}
	}
	return out
}

// shiftBy returns how far an operation with some numbers can move an address.
func shiftBy(op ir.Opcode, numbers interval) interval {
	switch {
	case op == ir.OpAdd:
		return numbers
	case op == ir.OpSub:
		return numbers.times(-1)
	case op == ir.OpOr && numbers.lo >= 0:
		return between(0, numbers.hi)
	case op == ir.OpAnd && numbers.hi < 0:
		return between(numbers.lo+1, 0)
	default:
		return anyInteger
	}
}

// firstLaneOf returns the first lane of the member or element that some indices select in a type.
// It reports false if that is not known, or if the type's lanes are merged.
func (e *evaluator) firstLaneOf(t ir.TypeID, indices []ir.Value) (int, bool) {
	whole := e.shapes.of(t)
	offset := int64(0)
	for _, index := range indices {
		if index.Kind != ir.IntValue || index.N < 0 || index.N >= memory.Far {
			return 0, false
		}
		part, at := e.shapes.part(t, index.N)
		t = part
		offset += at
	}
	return whole.laneAt(offset), !whole.merged
}

func (e *evaluator) gatherExtract(out []Ref, x ir.Expr, k int) []Ref {
	whole := x.Operands[0]
	if first, ok := e.firstLaneOf(whole.Type, x.Operands[1:]); ok && first+k < e.shapeOf(whole).lanes {
		return append(out, e.refs(whole, first+k)...)
	}
	return e.appendAll(out, whole)
}

func (e *evaluator) gatherInsert(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	whole, part := x.Operands[0], x.Operands[1]
	first, ok := e.firstLaneOf(v.Type, x.Operands[2:])
	switch {
	case !ok:
		return e.appendAll(e.appendAll(out, whole), part)
	case k >= first && k < first+e.shapeOf(part).lanes:
		return append(out, e.refs(part, k-first)...)
	default:
		return append(out, e.refs(whole, k)...)
	}
}

func (e *evaluator) gatherShuffle(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	mask, _ := e.expr(x.Operands[2])
	from := e.shapeOf(x.Operands[0])
	if mask.Op == ir.OpAggregate && !from.merged && !e.shapeOf(v).merged {
		pick := mask.Operands[k]
		if pick.Kind == ir.IntValue && pick.N >= 0 && pick.N < 2*int64(from.lanes) {
			return append(out, e.refs(x.Operands[int(pick.N)/from.lanes], int(pick.N)%from.lanes)...)
		}
	}
	return e.appendAll(e.appendAll(out, x.Operands[0]), x.Operands[1])
}

func (e *evaluator) gatherAggregate(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	merged := e.shapeOf(v).merged
	for _, element := range x.Operands {
		lanes := e.shapeOf(element).lanes
		switch {
		case merged:
			out = e.appendAll(out, element)
		case k < lanes:
			return append(out, e.refs(element, k)...)
		default:
			k -= lanes
		}
	}
	return out
}
