package memory

// A Span is Size bytes from each of some offsets.
type Span struct {
	Offsets
	Size int32
}

// Everything is every byte.
var Everything = Span{Anywhere, 1}

// Bytes returns size bytes from each offset of o.
func (o Offsets) Bytes(size int32) Span { return Span{o, size} }

// Size returns n as the size of a span.
func Size(n int64) int32 { return int32(min(n, Far)) }

// End returns the offset behind the last byte, or at least Infinity.
func (s Span) End() int64 { return s.High() + OrInfinity(s.Size) }

// Extent returns the distance from the first byte to behind the last.
func (s Span) Extent() int64 { return s.End() - s.Low() }

// Overlaps reports whether s and t may share a byte, modulo a period if that is not 0.
func (s Span) Overlaps(t Span, period int32) bool {
	distance := int64(t.Lo) - int64(s.Lo)

	// First, whether one lies wholly behind the other.
	if period == 0 {
		if s.Low() >= t.End() || t.Low() >= s.End() {
			return false
		}
	} else {
		ahead := Mod(distance, int64(period))
		behind := int64(period) - ahead
		if ahead >= s.Extent() && behind >= t.Extent() {
			return false
		}
	}

	// Then, whether they interleave, as two members of the elements of an array do.
	step := CommonStep(s.Offsets, t.Offsets, period)
	if step == 0 {
		return true
	}
	ahead := Mod(distance, step)
	behind := step - ahead
	return ahead < int64(s.Size) || behind < int64(t.Size)
}

// CommonStep returns the number by whose multiples the distance from an offset of o to one of p varies.
func CommonStep(o, p Offsets, period int32) int64 {
	return GCD(GCD(int64(o.Stride), int64(p.Stride)), int64(period))
}

// Hull returns all bytes from the first of s to its last.
func (s Span) Hull() Span { return Between(s.Low(), s.End()) }

// Between returns the bytes from lo up to end.
func Between(lo, end int64) Span {
	if lo <= -Far { // there is no first offset to count a size from
		return Span{Range(lo, end-1, 0, 1), 1}
	}
	return Span{At(lo), Size(end - lo)}
}
