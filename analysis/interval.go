package analysis

import (
	"math/bits"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

const (
	infinity = dsgraph.Infinity
	huge     = 1 << 40 // an end past it counts as unbounded
	maxDepth = 6       // of the expression that is looked at for an index's range
)

// An interval holds the signed values of an integer: those from lo to hi that equal rest modulo stride.
type interval struct{ lo, hi, rest, stride int64 }

var anyInteger = interval{-infinity, infinity, 0, 1}

func exactly(n int64) interval {
	if n <= -huge || n >= huge {
		return anyInteger
	}
	return interval{n, n, n, 0}
}

func between(lo, hi int64) interval { return interval{lo, hi, 0, 1}.tidy() }

func (a interval) tidy() interval {
	if a.lo == a.hi && a.lo > -huge && a.lo < huge {
		return interval{a.lo, a.lo, a.lo, 0}
	}
	if a.lo = min(a.lo, huge); a.lo <= -huge {
		a.lo = -infinity
	}
	if a.hi = max(a.hi, -huge); a.hi >= huge {
		a.hi = infinity
	}
	if a.stride == 0 || a.stride >= huge {
		a.stride = 1
	}
	a.rest %= a.stride
	return a
}

func (a interval) add(b interval) interval {
	return interval{a.lo + b.lo, a.hi + b.hi, a.rest + b.rest, dsgraph.GCD(a.stride, b.stride)}.tidy()
}

func (a interval) times(n int64) interval {
	switch {
	case n == 0:
		return exactly(0)
	case n <= -huge || n >= huge:
		return anyInteger
	case n < 0:
		return interval{-a.hi, -a.lo, -a.rest, a.stride}.times(-n)
	}
	limit := infinity / n
	scale := func(x int64) int64 { return max(-limit, min(x, limit)) * n }
	if a.stride >= huge/n || a.rest >= limit || a.rest <= -limit {
		a.rest, a.stride = 0, 1
	}
	return interval{scale(a.lo), scale(a.hi), a.rest * n, a.stride * n}.tidy()
}

func (a interval) join(b interval) interval {
	return interval{min(a.lo, b.lo), max(a.hi, b.hi), a.rest, dsgraph.GCD(dsgraph.GCD(a.stride, b.stride), a.rest-b.rest)}.tidy()
}

// signed returns the values of an integer type.
func signed(width int32) interval {
	if width == 0 || width > 40 {
		return anyInteger
	}
	return between(-1<<(width-1), 1<<(width-1)-1)
}

// wrap returns the values that a has after it is cut to a width. With nsw it is known to fit.
func (a interval) wrap(width int32, nsw bool) interval {
	all := signed(width)
	if a.lo >= all.lo && a.hi <= all.hi && (nsw || a.lo > -huge && a.hi < huge) {
		return a
	}
	if nsw && a.lo <= all.hi && a.hi >= all.lo {
		a.lo, a.hi = max(a.lo, all.lo), min(a.hi, all.hi)
		return a
	}
	all.rest, all.stride = a.rest, dsgraph.GCD(a.stride, 1<<min(width, 30))
	return all.tidy()
}

// unsigned returns the values that the bits of a have as an unsigned number.
func (a interval) unsigned(width int32) interval {
	if a.lo >= 0 {
		return a
	}
	return interval{0, 1<<min(width, 60) - 1, a.rest, dsgraph.GCD(a.stride, 1<<min(width, 30))}.tidy()
}

func (a interval) positive() interval {
	if a.lo < 0 && a.hi >= max(a.stride, 1)-1 {
		a.lo = 0
	}
	return a
}

func (a interval) offsets() dsgraph.Offsets { return dsgraph.Range(a.lo, a.hi, a.rest, a.stride) }

// constant returns the value of an integer that has only one.
func (b *builder) constant(v ir.Value) (int64, bool) {
	if v.Kind == ir.IntValue {
		return v.N, true
	}
	a := b.interval(v, 2)
	return a.lo, a.stride == 0
}

// interval returns the values of an integer, or of each lane of a vector.
func (b *builder) interval(v ir.Value, depth int) interval {
	switch v = b.defined(v); v.Kind {
	case ir.IntValue:
		return exactly(v.N)
	case ir.ZeroValue:
		return exactly(0)
	default:
	}
	width := b.width(v)
	x, ok := b.expr(v)
	if !ok || depth == 0 || width == 0 {
		return signed(width)
	}
	operand := func(i int) interval { return b.interval(x.operands[i], depth-1) }
	switch x.op {
	case ir.OpSExt, ir.OpSplat:
		return operand(0)
	case ir.OpZExt:
		if x.flags&ir.NonNeg != 0 {
			return operand(0).positive()
		}
		return operand(0).unsigned(b.width(x.operands[0]))
	case ir.OpTrunc:
		return operand(0).wrap(width, x.flags&ir.NSW != 0)
	case ir.OpSelect:
		return operand(1).join(operand(2))
	case ir.OpAggregate:
		a := operand(0)
		for i := 1; i < len(x.operands); i++ {
			a = a.join(operand(i))
		}
		return a
	case ir.OpPhi:
		return b.counter(v, x, depth).wrap(width, true)
	default:
		if x.op.IsBinary() {
			return binary(x, operand(0), operand(1), width)
		}
	}
	return signed(width)
}

// width returns the bits of an integer, or of each lane of a vector of them, or 0.
func (b *builder) width(v ir.Value) int32 {
	t := b.m.Type(v.Type)
	if t.Kind == ir.TypeVector {
		t = b.m.Type(t.Elem)
	}
	if t.Kind != ir.TypeInt {
		return 0
	}
	return t.Bits
}

func binary(x expr, a, b interval, width int32) interval {
	nsw, n, isConstant := x.flags&ir.NSW != 0, b.lo, b.stride == 0
	isShift := isConstant && n >= 0 && n < int64(min(width, 64))
	switch {
	case x.op == ir.OpAdd, x.op == ir.OpOr && (x.flags&ir.Disjoint != 0 || isConstant && n >= 0 && a.rest == 0 && n < a.stride&-a.stride):
		return a.add(b).wrap(width, nsw || x.op == ir.OpOr)
	case x.op == ir.OpSub:
		return a.add(b.times(-1)).wrap(width, nsw)
	case x.op == ir.OpMul && isConstant:
		return a.times(n).wrap(width, nsw)
	case x.op == ir.OpMul && a.stride == 0:
		return b.times(a.lo).wrap(width, nsw)
	case x.op == ir.OpShl && isShift && n < 30:
		return a.times(1<<n).wrap(width, nsw)
	case x.op == ir.OpAnd && isConstant && n != 0:
		all := signed(width)
		if n > 0 {
			all.lo, all.hi = 0, n
		} else if a.lo >= 0 {
			all.lo, all.hi = 0, a.hi
		}
		return interval{all.lo, all.hi, 0, n & -n}.tidy()
	case x.op == ir.OpAnd && (a.lo >= 0 || b.lo >= 0):
		return between(0, min(a.unsigned(width).hi, b.unsigned(width).hi))
	case (x.op == ir.OpOr || x.op == ir.OpXor) && a.lo >= 0 && b.lo >= 0:
		return between(0, 1<<bits.Len64(uint64(max(a.hi, b.hi)))-1)
	case x.op == ir.OpURem && b.lo >= 0 && b.hi > 0:
		return between(0, b.hi-1)
	case x.op == ir.OpSRem && isConstant && n > 0:
		return between(max(1-n, min(a.lo, 0)), n-1)
	case x.op == ir.OpLShr && isShift && n > 0 && (width <= 40 || a.lo >= 0 && a.hi < huge):
		return between(0, a.unsigned(width).hi>>n)
	case x.op == ir.OpLShr && isShift && n > 0:
		return between(0, 1<<min(int64(width)-n, 60)-1)
	case x.op == ir.OpAShr && isShift && a.lo > -huge && a.hi < huge:
		return between(a.lo>>n, a.hi>>n)
	case (x.op == ir.OpAShr || x.op == ir.OpLShr || x.op == ir.OpUDiv) && a.lo >= 0:
		return between(0, a.hi)
	}
	return signed(width)
}

// counter returns the values of a phi: those that come in, and those that it reaches in steps.
func (b *builder) counter(phi ir.Value, x expr, depth int) interval {
	const maxIncoming = 4
	if len(x.operands) > 2*maxIncoming {
		return anyInteger
	}
	var start interval
	started, looped, next := false, -1, expr{}
	for i := 0; i < len(x.operands); i += 2 {
		step, ok := b.expr(x.operands[i])
		switch {
		case ok && step.op == ir.OpAdd && step.operands[0] == phi && step.operands[1].Kind == ir.IntValue && looped < 0:
			looped, next = i, step
		case started:
			start = start.join(b.interval(x.operands[i], depth/2))
		default:
			start, started = b.interval(x.operands[i], depth/2), true
		}
	}
	if !started {
		return anyInteger
	}
	if looped < 0 {
		return start
	}
	step := next.operands[1].N
	all := start.add(between(0, infinity).times(step))
	if last, ok := b.lastValue(phi, x.operands[looped], x.operands[looped+1], start, step); ok {
		all.lo, all.hi = min(start.lo, last), max(start.hi, last)
		return all.tidy()
	}
	return all.wrap(b.width(phi), next.flags&ir.NSW != 0)
}

// lastValue returns the furthest that a counter gets, if the test that ends its latch tells.
func (b *builder) lastValue(phi, next, latch ir.Value, start interval, step int64) (int64, bool) {
	branch := &b.body.Instrs[b.body.Blocks[latch.N].End-1]
	ways := b.body.Operands(branch)
	if branch.Op != ir.OpBr || len(ways) != 3 || ways[0].Kind != ir.InstrValue || step == 0 || step <= -huge || step >= huge {
		return 0, false
	}
	test := &b.body.Instrs[ways[0].N]
	sides := b.body.Operands(test)
	if test.Op != ir.OpICmp || sides[0] != phi && sides[0] != next || sides[1].Kind != ir.IntValue || exactly(sides[1].N).stride != 0 {
		return 0, false
	}
	holds := func(way ir.Value) bool {
		block := b.body.Blocks[way.N]
		return int64(block.Start) <= phi.N && phi.N < int64(block.End)
	}
	bound, stays, leaves := sides[1].N, holds(ways[1]) && !holds(ways[2]), holds(ways[2]) && !holds(ways[1])
	if sides[0] == phi {
		bound += step
	}
	all := signed(b.width(phi))
	if min(bound, start.lo+step, bound+step) < all.lo || max(bound, start.hi+step, bound+step) > all.hi || start.lo <= -huge || start.hi >= huge {
		return 0, false
	}
	switch {
	case test.Sub == ir.EQ && leaves || test.Sub == ir.NE && stays:
		return bound - step, start.stride == 0 && (bound-start.lo)%step == 0 && (bound-start.lo)/step > 0
	case stays && step > 0 && start.lo >= 0 && sides[1].N >= 0 && (test.Sub == ir.ULT || test.Sub == ir.SLT):
		return max(bound-1, start.lo), true
	case stays && step < 0 && test.Sub == ir.SGT:
		return min(bound+1, start.hi), true
	}
	return 0, false
}
