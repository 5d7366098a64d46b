package dsgraph

import "github.com/dsa-analysis/dsa/dsgraph/memory"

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

	linked = Holds | Wants // the roles that come with a link
)

// A Slot is what is known of some bytes of a node.
//
// It holds no Go pointer, because slots are most of a graph and the collector can then skip them.
type Slot struct {
	memory.Span
	Type  memory.Scalar
	Width int32 // of one scalar; the span's size is a multiple of it
	Link  Cell  // set if the role has Holds or Wants
	At    Origin
	Role  Role
	Why   CauseKind // the cause that Leaks, Forges and Foreign stand for, if it is not rule 3's own

	hops      uint8       // the copies that it has been through since it entered the graph
	changedAt uint32      // the graph's clock when it was added, or last got a type or a role
	conflict  conflictRef // set on the smaller slot of each conflicting pair
}

// maxNarrow is the size of the largest narrow slot.
const maxNarrow = 16

// isNarrow reports whether s is a few bytes at one offset, as most slots are. Those that overlap
// a span can be found by binary search. All other slots are wide, and must each be looked at.
func (s *Slot) isNarrow() bool { return s.Exact() && s.Size <= maxNarrow }

// canJoin reports whether one slot can say all that s and t do.
func (s *Slot) canJoin(t *Slot) bool {
	const keptApart = inherited | Stays
	if s.Span != t.Span || s.Role&keptApart != t.Role&keptApart {
		return false
	}
	if s.Type == memory.Untyped || t.Type == memory.Untyped {
		return true
	}
	return s.Width == t.Width && (s.Type == t.Type || s.Type.Refines(t.Type) || t.Type.Refines(s.Type))
}

// join adds what t says to s, and reports whether that is a new type or role. If both have a link,
// the caller must unify the two.
func (s *Slot) join(t *Slot) (changed bool) {
	if s.conflict == noConflict {
		s.conflict = t.conflict
	}
	if t.Type.Refines(s.Type) {
		s.Type = t.Type
		s.Width = t.Width
		s.At = t.At
	} else if t.Role&^s.Role == 0 {
		return false
	}
	if s.Link.isNull() {
		s.Link = t.Link
	}
	if s.Why == NoCause {
		s.Why = t.Why
	}
	s.Role |= t.Role
	s.hops = t.hops
	return true
}

// cause returns the cause that s stands for, which is of the given kind unless the client set one.
func (s *Slot) cause(kind CauseKind) Cause {
	if s.Why != NoCause {
		kind = s.Why
	}
	return Cause{s.At, kind}
}

// hasScalars reports whether s consists of scalars, which must not be cut, and not of single bytes.
func (s *Slot) hasScalars() bool { return s.Type.Typed() || s.Type == memory.Bits }

// unit is the size of the parts that the slot can be cut into.
func (s *Slot) unit() int32 {
	if s.hasScalars() {
		return s.Width
	}
	return 1
}

// split makes each unit an offset of its own: 12 bytes of i32 at 0 become 4 bytes at 0, 4 and 8.
func (s *Slot) split() {
	unit := s.unit()
	if s.Size > unit {
		lastUnit := memory.OrInfinity(s.Size) - int64(unit)
		s.Offsets = s.Add(memory.Range(0, lastUnit, 0, int64(unit)))
		s.Size = unit
	}
}

// gather is the reverse of split, where units lie side by side. It comes before the offsets get a
// second stride: a run of bytes then repeats as a whole, and the gaps between the runs survive.
func (s *Slot) gather() {
	if s.Stride == s.Size && s.Lo > -memory.Far {
		s.Span = s.Hull()
	}
}

// Starts returns the offsets of the scalars of s.
func (s Slot) Starts() memory.Offsets {
	if s.Type.Typed() {
		s.split()
	}
	return s.Offsets
}

// normalize gives equal slots one form, modulo a period, so that they are found and joined.
func (s *Slot) normalize(period int32) {
	if period == 0 && s.Exact() && s.Size == s.Width {
		return // one scalar, as most slots are
	}
	if s.splitsExactly(period) {
		s.split()
	}
	s.Offsets = s.Modulo(period)
	if !s.Exact() && !s.hasScalars() {
		s.gather()
	}
}

// splitsExactly reports whether s is better kept as single units, which then cover no further bytes.
func (s *Slot) splitsExactly(period int32) bool {
	switch {
	case s.Size <= s.unit():
		return false
	case period != 0 && s.Size > period:
		return true // it wraps around onto itself
	case s.Exact():
		return s.Type.Typed()
	default:
		return s.Size >= s.Stride && s.Stride%s.unit() == 0 // its runs leave no gaps, and are in step
	}
}

// cutAt reports whether one of some offsets may lie strictly inside a scalar of s.
func (s *Slot) cutAt(points memory.Offsets, period int32) bool {
	width := int64(s.unit())
	if width == 1 {
		return false
	}
	interior := s.Shift(1).Bytes(memory.Size(memory.OrInfinity(s.Size) - 1))
	if !interior.Overlaps(points.Bytes(1), period) {
		return false
	}
	distance := int64(points.Lo) - int64(s.Lo)
	step := memory.CommonStep(points, s.Offsets, period)
	if step == 0 {
		return distance%width != 0
	}
	// Seen from the start of a run of s, the points lie at first, first+step and so on.
	first := memory.Mod(distance, step)
	firstCuts := first < int64(s.Size) && first%width != 0
	laterCuts := first+step < int64(s.Size) && step%width != 0
	return firstCuts || laterCuts
}

// clip returns the whole units of s that lie in a range of its node, with offsets from the start of
// the range. It reports false if there are none.
func (s Slot) clip(to memory.Span, period int32) (Slot, bool) {
	if period != 0 || !to.Exact() {
		s.gather()
	}
	size := memory.OrInfinity(to.Size)
	relative := s.Sub(to.Offsets).Repeat(period)
	var ok bool
	s.Offsets, ok = relative.Within(1-memory.OrInfinity(s.Size), size-1)
	if !ok {
		return s, false
	}
	sticksOut := s.Low() < 0 || to.Size < memory.Far && s.End() > size
	if sticksOut {
		s.split()
		s.Offsets, ok = s.Within(0, size-int64(s.Size))
	}
	return s, ok
}

// Confine cuts s down to its units in the first size bytes, unless it has none there.
func (s *Slot) Confine(size int32) {
	if inside, ok := s.clip(memory.Span{Size: size}, 0); ok {
		*s = inside
	}
}

// Move adds some offsets to those of s.
func (s *Slot) Move(by memory.Offsets) {
	if !by.Exact() {
		s.gather()
	}
	s.Offsets = s.Add(by)
}
