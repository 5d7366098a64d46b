package dsgraph

// Far is the least distance that counts as unbounded. A size of Far has no end.
const Far = 1 << 30

// Infinity is an unbounded end, as an argument of [Range] and a result of [Offsets.Low] and [Offsets.High].
const Infinity = 1 << 60

const maxStride = 1 << 28

// Offsets is the set Lo, Lo+Stride, ... Hi. An end at or past ±Far is unbounded, and still has the
// right residue. Stride is 0 if and only if there is one offset. The zero value is {0}.
type Offsets struct{ Lo, Hi, Stride int32 }

// Anywhere is every offset.
var Anywhere = Offsets{-Far, Far, 1}

// At returns the set of one offset.
func At(offset int64) Offsets {
	if -Far < offset && offset < Far {
		return Offsets{Lo: int32(offset), Hi: int32(offset)}
	}
	return Range(offset, offset, offset, maxStride)
}

// Range returns the offsets from lo to hi that equal anchor modulo stride. There must be one.
func Range(lo, hi, anchor, stride int64) Offsets {
	if stride == 0 {
		return At(anchor)
	}
	if stride > maxStride {
		stride = GCD(stride, maxStride)
	}
	if lo = min(lo, Far-stride); lo <= -Far {
		lo = -Far - stride + 1
	}
	if hi = max(hi, stride-Far); hi >= Far {
		hi = Far + stride - 1
	}
	if stride > 1 {
		anchor = mod(anchor, stride)
		lo += mod(anchor-lo, stride)
		hi -= mod(hi-anchor, stride)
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
func (o Offsets) High() int64 { return unbounded(o.Hi) }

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
	anchor := int64(o.Lo) + int64(p.Lo)
	if o.Stride|p.Stride == 0 {
		return At(anchor)
	}
	return Range(o.Low()+p.Low(), o.High()+p.High(), anchor, GCD(int64(o.Stride), int64(p.Stride)))
}

// Sub returns a set that holds each difference.
func (o Offsets) Sub(p Offsets) Offsets { return o.Add(Offsets{-p.Hi, -p.Lo, p.Stride}) }

// Join returns the least set that holds o and p.
func (o Offsets) Join(p Offsets) Offsets {
	stride := GCD(GCD(int64(o.Stride), int64(p.Stride)), int64(o.Lo)-int64(p.Lo))
	return Range(min(o.Low(), p.Low()), max(o.High(), p.High()), int64(o.Lo), stride)
}

// Widen is like Join, but an end of o that has to move becomes unbounded.
func (o Offsets) Widen(p Offsets) Offsets {
	j := o.Join(p)
	lo, hi := j.Low(), j.High()
	if lo < o.Low() {
		lo = -Infinity
	}
	if hi > o.High() {
		hi = Infinity
	}
	return Range(lo, hi, int64(j.Lo), int64(j.Stride))
}

// Within returns the offsets of o from lo to hi, if there are any.
func (o Offsets) Within(lo, hi int64) (Offsets, bool) {
	lo, hi = max(lo, o.Low()), min(hi, o.High())
	if o.Exact() || lo > hi {
		return o, lo <= hi
	}
	if lo+mod(int64(o.Lo)-lo, int64(o.Stride)) > hi {
		return o, false
	}
	return Range(lo, hi, int64(o.Lo), int64(o.Stride)), true
}

// Repeat returns o plus every multiple of a period.
func (o Offsets) Repeat(period int32) Offsets {
	if period == 0 {
		return o
	}
	return Range(-Infinity, Infinity, int64(o.Lo), GCD(int64(o.Stride), int64(period)))
}

// reduce returns a set that starts in [0, period), and is o modulo the period.
func (o Offsets) reduce(period int32) Offsets {
	p := int64(period)
	if p == 0 {
		return o
	}
	if o.High()-o.Low() < p {
		return o.Shift(int32(mod(int64(o.Lo), p)) - o.Lo)
	}
	stride := GCD(int64(o.Stride), p)
	lo := mod(int64(o.Lo), stride)
	return Range(lo, lo+p-stride, lo, stride)
}

// A Span is Size bytes from each of some offsets.
type Span struct {
	Offsets
	Size int32
}

// Everything is every byte.
var Everything = Span{Anywhere, 1}

// End returns the offset behind the last byte, or at least Infinity.
func (s Span) End() int64 { return s.High() + unbounded(s.Size) }

// Overlaps reports whether s and t may share a byte, modulo a period if that is not 0.
func (s Span) Overlaps(t Span, period int32) bool {
	distance, p := int64(t.Lo)-int64(s.Lo), int64(period)
	if p == 0 {
		if s.Low() >= t.End() || t.Low() >= s.End() {
			return false
		}
	} else if d := mod(distance, p); d >= s.End()-s.Low() && p-d >= t.End()-t.Low() {
		return false
	}
	step := GCD(GCD(int64(s.Stride), int64(t.Stride)), p)
	if step == 0 {
		return true
	}
	d := mod(distance, step)
	return d < int64(s.Size) || step-d < int64(t.Size)
}

// hull returns all bytes from the first of s to its last.
func (s Span) hull() Span { return bytesBetween(s.Low(), s.End()) }

// bytesBetween returns the bytes from lo up to end.
func bytesBetween(lo, end int64) Span {
	if lo <= -Far {
		return Span{Range(lo, end-1, 0, 1), 1}
	}
	return Span{At(lo), Size(end - lo)}
}

// Size returns n as the size of a span.
func Size(n int64) int32 { return int32(min(n, Far)) }

func unbounded(n int32) int64 {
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

func mod(a, m int64) int64 {
	if m&(m-1) == 0 {
		return a & (m - 1)
	}
	if a %= m; a < 0 {
		a += m
	}
	return a
}
