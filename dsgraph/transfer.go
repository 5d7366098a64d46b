package dsgraph

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// A transfer moves size bytes from any of some offsets in one node to any of some offsets in another.
// A copy is one transfer, and a window is two: from the parent to the window, and back.
type transfer struct {
	from, to Place
	size     int32
}

func (t transfer) source() memory.Span { return t.from.Bytes(t.size) }

func (t transfer) target() memory.Span { return t.to.Bytes(t.size) }

func (t transfer) reverse() transfer { return transfer{t.to, t.from, t.size} }

// A cargo is the part of each slot that a transfer carries.
type cargo struct {
	roles Role
	types bool
	since uint32 // slots that last changed before this time have been carried already
}

// After memcpy(to, from, n), what was written to from is in to, and who reads to is reading from.
var (
	writes    = cargo{roles: Holds | Forges, types: true}
	reads     = cargo{roles: Wants | Leaks}
	typesOnly = cargo{types: true}
)

func (what cargo) changedSince(time uint32) cargo {
	what.since = time
	return what
}

// appendCarried appends the slots that t brings to its target. The source is the node that it reads,
// and cause says whether that escapes.
func (t transfer) appendCarried(out []Slot, source *Node, cause Cause, what cargo) []Slot {
	if cause.Kind != NoCause {
		// Unseen code may write anything to the source, and read anything from it.
		s := Slot{Span: t.target(), At: cause.At, Why: cause.Kind, Role: what.roles &^ linked}
		if what.types {
			s.Type = memory.Foreign
		}
		out = append(out, s)
	}
	if source.opaque() {
		return out
	}
	for original := range source.Overlapping(t.source()) {
		if original.changedAt < what.since {
			continue
		}
		s := what.of(original)
		if s.Role == 0 && s.Type == memory.Untyped {
			continue
		}
		if whole, ok := s.clip(t.source(), source.Period); ok {
			whole.Move(t.to.Offsets)
			out = append(out, whole)
		}
		if s.Type.Typed() || s.Type == memory.Bits && s.Role != 0 {
			reach := min(s.Width-1, t.size)
			out = t.appendFragment(out, &s, source.Period, 0, memory.Span{Size: reach})
			out = t.appendFragment(out, &s, source.Period, t.size, memory.At(int64(t.size-reach)).Bytes(reach))
		}
	}
	return out
}

// of returns the part of a slot that is carried.
func (what cargo) of(original *Slot) Slot {
	s := *original
	s.Role &= what.roles
	s.hops++
	s.conflict = noConflict
	if !what.types || original.Role&Stays != 0 {
		s.Type = memory.Untyped
	}
	if s.Role&linked == 0 {
		s.Link = Cell{}
	}
	return s
}

// appendFragment appends the part that t carries of a scalar of s, if one end of t cuts through one.
// That end is at the offset cut of t, and the part lies in the bytes of t that are near it.
func (t transfer) appendFragment(out []Slot, s *Slot, period, cut int32, near memory.Span) []Slot {
	if cut == memory.Far || !s.cutAt(t.from.Shift(cut), period) {
		return out
	}
	bytes := *s
	bytes.Type = memory.Fragment
	if s.Type == memory.Bits {
		bytes.Type = memory.Untyped
	}
	if part, ok := bytes.clip(t.from.Shift(near.Lo).Bytes(near.Size), period); ok {
		part.Move(t.to.Shift(near.Lo))
		out = append(out, part)
	}
	return out
}

// then returns one transfer for each byte that t moves and next moves on. The node between them has
// the given period. It reports false if there is no such byte.
func (t transfer) then(next transfer, period int32) (transfer, bool) {
	written, read := memory.OrInfinity(t.size), memory.OrInfinity(next.size)

	// How far behind the start of the written range the read range starts, where the two overlap.
	lag, ok := next.from.Sub(t.to.Offsets).Repeat(period).Within(1-read, written-1)
	if !ok {
		return transfer{}, false
	}
	both := transfer{from: t.from, to: next.to}
	switch {
	case lag.Exact():
		skipped := max(lag.Lo, 0)
		both.from.Offsets = t.from.Shift(skipped)
		both.to.Offsets = next.to.Shift(skipped - lag.Lo)
		both.size = memory.Size(min(written, read+int64(lag.Lo)) - int64(skipped))

	case lag.Low() >= 0 && next.size < memory.Far && (t.size == memory.Far || lag.High()+read <= written):
		// The read range always lies within the written one.
		both.from.Offsets = t.from.Add(lag)
		both.size = next.size

	case lag.High() <= 0 && t.size < memory.Far && (next.size == memory.Far || written-lag.Low() <= read):
		// The written range always lies within the read one.
		both.to.Offsets = next.to.Sub(lag)
		both.size = t.size

	default:
		// Cut both ranges into the largest pieces that are always in step. Any piece may go to any other.
		piece := memory.GCD(int64(lag.Stride), int64(lag.Lo))
		piece = memory.GCD(piece, int64(t.size%memory.Far))
		piece = memory.GCD(piece, int64(next.size%memory.Far))
		both.from.Offsets = t.from.Add(memory.Range(0, written-piece, 0, piece))
		both.to.Offsets = next.to.Add(memory.Range(0, read-piece, 0, piece))
		both.size = int32(piece)
	}
	return both, true
}
