package memory

// Far is the least distance that counts as unbounded. A size of Far has no end.
const Far = 1 << 30

// Infinity is an unbounded end, as an argument of [Range] and a result of [Offsets.Low] and [Offsets.High].
// A few of them can be added up without overflow.
const Infinity = 1 << 60

// MaxStride keeps an unbounded end, which lies up to one stride past ±Far, within 32 bits.
const MaxStride = 1 << 28

// Offsets is the set Lo, Lo+Stride, ... Hi. For struct { int n; double a[3]; }, the offsets of a[i]
// are {Lo: 8, Hi: 24, Stride: 8}.
//
// An end at or past ±Far is unbounded, and is still in step with the other offsets. Stride is 0 if and
// only if there is one offset. The zero value is the set {0}.
type Offsets struct{ Lo, Hi, Stride int32 }

// Anywhere is every offset.
var Anywhere = Offsets{-Far, Far, 1}

// At returns the set of one offset. An offset that is too large to count gives a set that holds it.
func At(offset int64) Offsets {
	if -Far < offset && offset < Far {
		return Offsets{Lo: int32(offset), Hi: int32(offset)}
	}
	return Range(offset, offset, offset, MaxStride)
}

// Range returns the offsets from lo to hi that equal residue modulo stride. There must be one.
func Range(lo, hi, residue, stride int64) Offsets {
	if stride == 0 {
		return At(residue)
	}
	if stride > MaxStride {
		stride = GCD(stride, MaxStride)
	}

	// An unbounded end goes almost a stride past ±Far, so that it stays unbounded when it is rounded.
	lo = min(lo, Far-stride)
	if lo <= -Far {
		lo = -Far - stride + 1
	}
	hi = max(hi, stride-Far)
	if hi >= Far {
		hi = Far + stride - 1
	}

	// Round both ends inwards, to offsets that have the residue.
	if stride > 1 {
		residue = Mod(residue, stride)
		lo += Mod(residue-lo, stride)
		hi -= Mod(hi-residue, stride)
	}
	if lo >= hi {
		return Offsets{Lo: int32(lo), Hi: int32(lo)}
	}
	return Offsets{int32(lo), int32(hi), int32(stride)}
}

// Exact reports whether o is one offset.
func (o Offsets) Exact() bool { return o.Stride == 0 }

// Low returns the least offset, or -Infinity.
func (o Offsets) Low() int64 {
	if o.Lo <= -Far {
		return -Infinity
	}
	return int64(o.Lo)
}

// High returns the greatest offset, or Infinity.
func (o Offsets) High() int64 { return OrInfinity(o.Hi) }

// Bounded reports whether o has two ends.
func (o Offsets) Bounded() bool { return o.Lo > -Far && o.Hi < Far }

// Shift returns o + n.
func (o Offsets) Shift(n int32) Offsets {
	if n == 0 {
		return o
	}
	return o.Add(At(int64(n)))
}

// Add returns a set that holds each sum of an offset of o and one of p.
func (o Offsets) Add(p Offsets) Offsets {
	first := int64(o.Lo) + int64(p.Lo)
	if o.Exact() && p.Exact() {
		return At(first)
	}
	stride := GCD(int64(o.Stride), int64(p.Stride))
	return Range(o.Low()+p.Low(), o.High()+p.High(), first, stride)
}

// Sub returns a set that holds each difference of an offset of o and one of p.
func (o Offsets) Sub(p Offsets) Offsets { return o.Add(Offsets{-p.Hi, -p.Lo, p.Stride}) }

// Join returns the least set that holds o and p.
func (o Offsets) Join(p Offsets) Offsets {
	stride := GCD(int64(o.Stride), int64(p.Stride))
	stride = GCD(stride, int64(o.Lo)-int64(p.Lo))
	return Range(min(o.Low(), p.Low()), max(o.High(), p.High()), int64(o.Lo), stride)
}

// Widen is like Join, but an end of o that has to move becomes unbounded. So a loop that steps a
// pointer reaches its fixed point in a few rounds.
func (o Offsets) Widen(p Offsets) Offsets {
	joined := o.Join(p)
	lo, hi := joined.Low(), joined.High()
	if lo < o.Low() {
		lo = -Infinity
	}
	if hi > o.High() {
		hi = Infinity
	}
	return Range(lo, hi, int64(joined.Lo), int64(joined.Stride))
}

// Within returns the offsets of o from lo to hi, if there are any.
func (o Offsets) Within(lo, hi int64) (Offsets, bool) {
	lo = max(lo, o.Low())
	hi = min(hi, o.High())
	if lo > hi {
		return o, false
	}
	if o.Exact() {
		return o, true
	}
	first := lo + Mod(int64(o.Lo)-lo, int64(o.Stride))
	if first > hi {
		return o, false
	}
	return Range(lo, hi, int64(o.Lo), int64(o.Stride)), true
}

// Repeat returns o plus every multiple of a period. These are the true offsets that o stands for in
// a node with that period.
func (o Offsets) Repeat(period int32) Offsets {
	if period == 0 {
		return o
	}
	return Range(-Infinity, Infinity, int64(o.Lo), GCD(int64(o.Stride), int64(period)))
}

// Modulo returns a set that starts in [0, period), and is o modulo the period. A period of 0 is none.
func (o Offsets) Modulo(period int32) Offsets {
	p := int64(period)
	if p == 0 {
		return o
	}
	if o.High()-o.Low() < p {
		return o.Shift(int32(Mod(int64(o.Lo), p)) - o.Lo)
	}
	stride := GCD(int64(o.Stride), p)
	lo := Mod(int64(o.Lo), stride)
	return Range(lo, lo+p-stride, lo, stride)
}

// OrInfinity returns an end or a size in a form that can be computed with.
func OrInfinity(n int32) int64 {
	if n >= Far {
		return Infinity
	}
	return int64(n)
}

// GCD returns the greatest common divisor, which is |a| if b is 0.
func GCD(a, b int64) int64 {
	if a == 1 || b == 1 {
		return 1
	}
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// Mod returns the remainder from 0 to m-1, also of a negative number.
func Mod(a, m int64) int64 {
	if m&(m-1) == 0 { // most strides are powers of two, and division is slow
		return a & (m - 1)
	}
	a %= m
	if a < 0 {
		a += m
	}
	return a
}
