package lower

import (
	"math/bits"

	"github.com/dsa-analysis/dsa/ir"
)

// maxDepth is how far an expression is followed back to learn the range or the origin of an integer.
const maxDepth = 6

// constant returns the value of an integer that has only one.
func (s *survey) constant(v ir.Value) (int64, bool) {
	if v.Kind == ir.IntValue {
		return v.N, true
	}
	values := s.rangeWithin(v, 2)
	return values.lo, values.isConstant()
}

// rangeOf returns the values that an integer may have, or each element of a vector of integers.
// The range of an index decides which bytes an access may touch.
func (s *survey) rangeOf(v ir.Value) interval { return s.rangeWithin(v, maxDepth) }

// rangeWithin is rangeOf, following the expression of v back to some depth.
func (s *survey) rangeWithin(v ir.Value, depth int) interval {
	v = s.definition(v)
	if v.Kind == ir.IntValue || v.Kind == ir.ZeroValue {
		return exactly(v.N)
	}
	width := s.width(v)
	x, ok := s.expr(v)
	if !ok || depth == 0 || width == 0 {
		return signedRange(width)
	}
	operand := func(i int) interval { return s.rangeWithin(x.Operands[i], depth-1) }
	switch x.Op {
	case ir.OpSExt, ir.OpSplat:
		return operand(0)
	case ir.OpZExt:
		if x.Flags&ir.NonNeg != 0 {
			return operand(0).nonNegative()
		}
		return operand(0).unsigned(s.width(x.Operands[0]))
	case ir.OpTrunc:
		return operand(0).wrap(width, x.Flags&ir.NSW != 0)
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		if offset, ok := s.offsetFromNull(x.Operands[0]); ok && offset.Stride == 0 {
			return exactly(offset.Offset).wrap(width, false)
		}
		return signedRange(width)
	case ir.OpSelect:
		return operand(1).join(operand(2))
	case ir.OpAggregate:
		all := operand(0)
		for i := 1; i < len(x.Operands); i++ {
			all = all.join(operand(i))
		}
		return all
	case ir.OpPhi:
		return s.phiRange(v, x, depth).wrap(width, true)
	default:
		if x.Op.IsBinary() {
			return binaryRange(x, operand(0), operand(1), width)
		}
		return signedRange(width)
	}
}

// offsetFromNull takes a pointer apart, and reports whether its base is null. Such a pointer is only
// a number, as in the classic offsetof: (size_t)&((struct user *)0)->name.
func (s *survey) offsetFromNull(pointer ir.Value) (ir.Address, bool) {
	address := s.Module.Decompose(s.body, s.definition(pointer))
	// Null plus a variable number of bytes is how some compilers write a cast from an integer.
	return address, s.definition(address.Base).IsZero() && address.Stride != 1
}

// binaryRange returns the values of a binary operation on integers with the values a and b.
func binaryRange(x ir.Expr, a, b interval, width int32) interval {
	fits := x.Flags&ir.NSW != 0
	switch x.Op {
	case ir.OpAdd:
		return a.plus(b).wrap(width, fits)
	case ir.OpSub:
		return a.plus(b.times(-1)).wrap(width, fits)
	case ir.OpMul:
		if b.isConstant() {
			return a.times(b.lo).wrap(width, fits)
		}
		if a.isConstant() {
			return b.times(a.lo).wrap(width, fits)
		}
	case ir.OpAnd:
		return andRange(a, b, width)
	case ir.OpOr, ir.OpXor:
		return orRange(x, a, b, width)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftRange(x, a, b, width)
	case ir.OpUDiv:
		if a.lo >= 0 {
			return between(0, a.hi)
		}
	case ir.OpURem:
		if b.lo >= 0 && b.hi > 0 {
			return between(0, b.hi-1)
		}
	case ir.OpSRem:
		if b.isConstant() && b.lo > 0 {
			return between(max(1-b.lo, min(a.lo, 0)), b.lo-1)
		}
	default:
	}
	return signedRange(width)
}

func lowestBit(n int64) int64 { return n & -n }

func andRange(a, b interval, width int32) interval {
	all := signedRange(width)
	if mask := b.lo; b.isConstant() && mask != 0 {
		if mask > 0 {
			all = between(0, mask)
		} else if a.lo >= 0 {
			all = between(0, a.hi)
		}
		return interval{lo: all.lo, hi: all.hi, stride: lowestBit(mask)}.normalized()
	}
	if a.lo >= 0 || b.lo >= 0 {
		return between(0, min(a.unsigned(width).hi, b.unsigned(width).hi))
	}
	return all
}

func orRange(x ir.Expr, a, b interval, width int32) interval {
	// An optimiser writes 4*i + 1 as (i << 2) | 1.
	fillsLowBits := b.isConstant() && b.lo >= 0 && a.rest == 0 && b.lo < lowestBit(a.stride)
	if x.Op == ir.OpOr && (x.Flags&ir.Disjoint != 0 || fillsLowBits) {
		return a.plus(b).wrap(width, true)
	}
	if a.lo >= 0 && b.lo >= 0 {
		return between(0, 1<<bits.Len64(uint64(max(a.hi, b.hi)))-1)
	}
	return signedRange(width)
}

func shiftRange(x ir.Expr, a, b interval, width int32) interval {
	n := b.lo
	known := b.isConstant() && n >= 0 && n < int64(min(width, 64))
	switch {
	case x.Op == ir.OpShl:
		if known && n < 30 {
			return a.times(1<<n).wrap(width, x.Flags&ir.NSW != 0)
		}
	case x.Op == ir.OpLShr && known && n > 0:
		if width <= 40 || a.lo >= 0 && a.isFinite() {
			return between(0, a.unsigned(width).hi>>n)
		}
		return between(0, 1<<min(int64(width)-n, 60)-1)
	case x.Op == ir.OpAShr && known && a.isFinite():
		return between(a.lo>>n, a.hi>>n)
	case a.lo >= 0:
		return between(0, a.hi)
	}
	return signedRange(width)
}

// A counter is a phi that a loop adds a constant to:
//
//	%i = phi i64 [ 0, %entry ], [ %next, %latch ]
//	%next = add nsw i64 %i, 1
type counter struct {
	phi, next, latch ir.Value
	start            interval
	step             int64
	fits             bool // the addition does not overflow
}

// phiRange returns the values of a phi: those that come in and, for a counter, those that it reaches.
func (s *survey) phiRange(phi ir.Value, x ir.Expr, depth int) interval {
	const maxIncoming = 4
	if len(x.Operands) > 2*maxIncoming {
		return anyInteger
	}
	c := counter{phi: phi}
	starts := 0
	for i := 0; i < len(x.Operands); i += 2 {
		incoming := x.Operands[i]
		sum, _ := s.expr(incoming)
		if c.next.Kind == ir.NoValue && sum.Op == ir.OpAdd && sum.Operands[0] == phi && sum.Operands[1].Kind == ir.IntValue {
			c.next = incoming
			c.latch = x.Operands[i+1]
			c.step = sum.Operands[1].N
			c.fits = sum.Flags&ir.NSW != 0
			continue
		}
		values := s.rangeWithin(incoming, depth/2)
		if starts > 0 {
			values = c.start.join(values)
		}
		c.start = values
		starts++
	}
	if starts == 0 {
		return anyInteger
	}
	if c.next.Kind == ir.NoValue {
		return c.start
	}
	all := c.start.plus(between(0, infinity).times(c.step))
	last, ok := s.lastValue(c)
	if !ok {
		return all.wrap(s.width(phi), c.fits)
	}
	all.lo = min(c.start.lo, last)
	all.hi = max(c.start.hi, last)
	return all.normalized()
}

// lastValue returns the furthest that a counter gets, if the test at the end of its loop tells.
func (s *survey) lastValue(c counter) (int64, bool) {
	branch := &s.body.Instrs[s.body.Blocks[c.latch.N].End-1]
	ways := s.body.Operands(branch)
	if branch.Op != ir.OpBr || len(ways) != 3 || ways[0].Kind != ir.InstrValue || c.step == 0 || isHuge(c.step) {
		return 0, false
	}
	test := &s.body.Instrs[ways[0].N]
	if test.Op != ir.OpICmp {
		return 0, false
	}
	sides := s.body.Operands(test)
	tested, limit := sides[0], sides[1]
	if tested != c.phi && tested != c.next || limit.Kind != ir.IntValue || isHuge(limit.N) {
		return 0, false
	}

	end := limit.N // the first value that the phi does not take
	if tested == c.phi {
		end += c.step
	}
	all := signedRange(s.width(c.phi))
	mayOverflow := min(end, c.start.lo+c.step, end+c.step) < all.lo || max(end, c.start.hi+c.step, end+c.step) > all.hi
	if mayOverflow || !c.start.isFinite() {
		return 0, false
	}

	loopsBack := func(way ir.Value) bool {
		block := s.body.Blocks[way.N]
		return int64(block.Start) <= c.phi.N && c.phi.N < int64(block.End)
	}
	loopsIfTrue := loopsBack(ways[1]) && !loopsBack(ways[2])
	loopsIfFalse := loopsBack(ways[2]) && !loopsBack(ways[1])
	isLess := test.Sub == ir.ULT || test.Sub == ir.SLT
	switch {
	case test.Sub == ir.EQ && loopsIfFalse, test.Sub == ir.NE && loopsIfTrue:
		distance := end - c.start.lo
		hitsEnd := c.start.isConstant() && distance%c.step == 0 && distance/c.step > 0
		return end - c.step, hitsEnd
	case isLess && loopsIfTrue && c.step > 0 && c.start.lo >= 0 && limit.N >= 0:
		return max(end-1, c.start.lo), true
	case test.Sub == ir.SGT && loopsIfTrue && c.step < 0:
		return min(end+1, c.start.hi), true
	default:
		return 0, false
	}
}
