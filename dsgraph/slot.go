package dsgraph

// An Origin names the instruction or global behind a fact. The client gives it its meaning.
type Origin int32

// NoOrigin is the absence of an origin.
const NoOrigin Origin = -1

// A Cause is the reason that a node escapes. The zero Cause is none.
type Cause struct {
	At   Origin
	Kind CauseKind
}

// CauseKind tells causes apart. The client's own kinds start at FirstCause.
type CauseKind uint8

// The causes that rule 3 finds.
const (
	NoCause CauseKind = iota
	Exposed           // a pointer to it is read as a number
	Forged            // a pointer to it is read where a number was written
	FirstCause
)

// A Role says what is done with the bytes of a slot.
type Role uint8

// The roles.
const (
	Holds   Role = 1 << iota // a pointer to the slot's link is written
	Wants                    // a pointer to the slot's link is read
	Leaks                    // a number is read, and goes where nothing follows it
	Forges                   // a number is written that may be any exposed address
	Touches                  // an instruction uses exactly these bytes, so they must be inside the object
	Stays                    // the type is not carried by copies

	watched   // a copy reads them into a dead node, which needs their types in each context
	inherited // the type is that of one context, and was judged there

	linked = Holds | Wants
)

// A Slot is what is known of some bytes of a node.
type Slot struct {
	Span
	Type  Scalar
	Width int32 // of one scalar; the span's size is a multiple of it
	Link  Cell  // set if the role has Holds or Wants
	At    Origin
	Role  Role
	Why   CauseKind // the cause that Leaks, Forges and Foreign stand for, if it is not rule 3's own

	hops     uint8     // the copies that it has been through since it entered the graph
	conflict *Conflict // set on the smaller slot of each conflicting pair
}

// maxField is the largest slot that a node keeps in sorted order.
const maxField = 16

func (s *Slot) isField() bool { return s.Stride == 0 && s.Size <= maxField }

// unit is the size of the parts that the slot can be cut into.
func (s *Slot) unit() int32 {
	if s.Type.Typed() || s.Type == Bits {
		return s.Width
	}
	return 1
}

// split makes each unit an offset of its own.
func (s *Slot) split() {
	if unit := s.unit(); s.Size > unit {
		s.Offsets, s.Size = s.Add(Range(0, unbounded(s.Size)-int64(unit), 0, int64(unit))), unit
	}
}

// Starts returns the offsets of the scalars of s.
func (s Slot) Starts() Offsets {
	if s.Type.Typed() {
		s.split()
	}
	return s.Offsets
}

// gather is the reverse of split, where units lie side by side. Their gaps then survive a stride.
func (s *Slot) gather() {
	if s.Stride == s.Size && s.Lo > -Far {
		s.Span = s.Hull()
	}
}

// normalize gives equal slots one form, modulo a period.
func (s *Slot) normalize(period int32) {
	unit := s.unit()
	if s.Size > unit && (period != 0 && s.Size > period || s.Stride%unit == 0 && s.Size >= s.Stride && (s.Stride != 0 || s.Type.Typed())) {
		s.split()
	}
	s.Offsets = s.Modulo(period)
	if s.Stride != 0 && !s.Type.Typed() && s.Type != Bits {
		s.gather()
	}
}

// cutAt reports whether one of some offsets may lie strictly inside a scalar of s.
func (s *Slot) cutAt(points Offsets, period int32) bool {
	width := int64(s.unit())
	if width == 1 || !(s.Shift(1).Bytes(Size(unbounded(s.Size)-1))).Overlaps(points.Bytes(1), period) {
		return false
	}
	d := int64(points.Lo) - int64(s.Lo)
	step := GCD(GCD(int64(points.Stride), int64(s.Stride)), int64(period))
	if step == 0 {
		return d%width != 0
	}
	d = mod(d, step)
	return d < int64(s.Size) && d%width != 0 || d+step < int64(s.Size) && step%width != 0
}

// clashes reports whether two overlapping slots give a byte two types.
func clashes(s, t *Slot, period int32) bool {
	if s.Type > t.Type {
		s, t = t, s
	}
	switch {
	case !t.Type.Typed() || s.Type == Untyped || s.Type == Foreign:
		return false
	case s.Type == Bits:
		return t.cutAt(s.Offsets, period) || t.cutAt(s.Shift(s.Size), period)
	case s.Type != t.Type || s.Width != t.Width:
		return true
	default:
		return s.cutAt(t.Offsets, period) || t.cutAt(s.Offsets, period)
	}
}

// clip returns the whole units of s that lie in a range of its node, with offsets from the start of the range.
func (s Slot) clip(from Span, period int32) (Slot, bool) {
	if period != 0 || !from.Exact() {
		s.gather()
	}
	size := unbounded(from.Size)
	var ok bool
	if s.Offsets, ok = s.Sub(from.Offsets).Repeat(period).Within(1-unbounded(s.Size), size-1); !ok {
		return s, false
	}
	if s.Low() < 0 || from.Size < Far && s.End() > size {
		s.split()
		s.Offsets, ok = s.Within(0, size-int64(s.Size))
	}
	return s, ok
}

// Confine cuts s down to its units in the first size bytes, unless it has none there.
func (s *Slot) Confine(size int32) {
	if inside, ok := s.clip(Span{Size: size}, 0); ok {
		*s = inside
	}
}

// Move adds some offsets to those of s.
func (s *Slot) Move(by Offsets) {
	if !by.Exact() {
		s.gather()
	}
	s.Offsets = s.Add(by)
}

func (s *Slot) cause(own CauseKind) Cause {
	if s.Why != NoCause {
		own = s.Why
	}
	return Cause{s.At, own}
}
