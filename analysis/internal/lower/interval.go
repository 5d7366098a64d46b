package lower

import "github.com/dsa-analysis/dsa/dsgraph/memory"

const (
	infinity = memory.Infinity
	huge     = 1 << 40 // an end past it counts as unbounded, so that sums and products cannot overflow
)

// An interval is the signed values that an integer may have: those from lo to hi that equal rest
// modulo stride. The stride is 0 if there is only one value.
type interval struct{ lo, hi, rest, stride int64 }

var anyInteger = interval{lo: -infinity, hi: infinity, stride: 1}

func isHuge(n int64) bool { return n <= -huge || n >= huge }

func exactly(n int64) interval {
	if isHuge(n) {
		return anyInteger
	}
	return interval{lo: n, hi: n, rest: n}
}

func between(lo, hi int64) interval { return interval{lo: lo, hi: hi, stride: 1}.normalized() }

// signedRange returns all values of an integer type.
func signedRange(width int32) interval {
	if width == 0 || width > 40 {
		return anyInteger
	}
	return between(-1<<(width-1), 1<<(width-1)-1)
}

func (a interval) isConstant() bool { return a.stride == 0 }

func (a interval) isFinite() bool { return a.lo > -huge && a.hi < huge }

// normalized makes huge ends infinite, and gives a constant the stride 0.
func (a interval) normalized() interval {
	if a.lo == a.hi && !isHuge(a.lo) {
		return exactly(a.lo)
	}
	a.lo = min(a.lo, huge)
	if a.lo <= -huge {
		a.lo = -infinity
	}
	a.hi = max(a.hi, -huge)
	if a.hi >= huge {
		a.hi = infinity
	}
	if a.stride == 0 || a.stride >= huge {
		a.stride = 1
	}
	a.rest %= a.stride
	return a
}

func (a interval) plus(b interval) interval {
	return interval{a.lo + b.lo, a.hi + b.hi, a.rest + b.rest, memory.GCD(a.stride, b.stride)}.normalized()
}

func (a interval) times(n int64) interval {
	switch {
	case n == 0:
		return exactly(0)
	case isHuge(n):
		return anyInteger
	case n < 0:
		return interval{-a.hi, -a.lo, -a.rest, a.stride}.times(-n)
	}
	limit := infinity / n
	scale := func(x int64) int64 { return max(-limit, min(x, limit)) * n }
	if a.stride >= huge/n || a.rest >= limit || a.rest <= -limit {
		a.rest = 0
		a.stride = 1
	}
	return interval{scale(a.lo), scale(a.hi), a.rest * n, a.stride * n}.normalized()
}

// join returns the least interval that holds a and b.
func (a interval) join(b interval) interval {
	stride := memory.GCD(memory.GCD(a.stride, b.stride), a.rest-b.rest)
	return interval{min(a.lo, b.lo), max(a.hi, b.hi), a.rest, stride}.normalized()
}

// wrap returns the values that a has after it is cut to a width. If the IR promises that the value
// fits, as nsw does, the values that do not fit are dropped and do not wrap around.
func (a interval) wrap(width int32, fits bool) interval {
	all := signedRange(width)
	if a.lo >= all.lo && a.hi <= all.hi && (fits || a.isFinite()) {
		return a
	}
	if fits && a.lo <= all.hi && a.hi >= all.lo {
		a.lo = max(a.lo, all.lo)
		a.hi = min(a.hi, all.hi)
		return a
	}
	return interval{all.lo, all.hi, a.rest, a.strideAfterWrap(width)}.normalized()
}

// unsigned returns the values that the bits of a have as an unsigned number.
func (a interval) unsigned(width int32) interval {
	if a.lo >= 0 {
		return a
	}
	return interval{0, 1<<min(width, 60) - 1, a.rest, a.strideAfterWrap(width)}.normalized()
}

// strideAfterWrap returns the part of the stride that survives adding a multiple of 2 to the width.
func (a interval) strideAfterWrap(width int32) int64 { return memory.GCD(a.stride, 1<<min(width, 30)) }

// nonNegative drops the negative values, if there are others.
func (a interval) nonNegative() interval {
	if a.lo < 0 && a.hi >= max(a.stride, 1)-1 {
		a.lo = 0
	}
	return a
}

func (a interval) offsets() memory.Offsets { return memory.Range(a.lo, a.hi, a.rest, a.stride) }
