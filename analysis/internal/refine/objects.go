package refine

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// An objectID names an object. It is the root of the refs that are addresses.
type objectID = lower.RootID

// outsideObject is the object of the address outside.
const outsideObject objectID = 1

// An object is the memory from one site, or a function.
type object struct {
	site      ir.ID // NoID for memory of the library's, and for a buffer
	size      int64 // or -1
	isCode    bool
	arguments bool // it holds variadic arguments
	addresses int  // how many were made in it

	// Objects whose addresses are subtracted become one. The rest applies only to their leader.
	leader    objectID
	followers []objectID
	period    int32 // offsets are told apart only modulo this, unless it is 0

	escaped       bool
	escapedArrays []lower.Ref // the sealed arrays that escaped by themselves

	written, read []cell
	copies        []standingCopy // those that read it
}

// A cell is some bytes of an object, and the set of what is written there or of what is read there.
// Each written cell flows into the read cells that it overlaps.
type cell struct {
	memory.Span
	set  setID
	hops int // the copies that it came through
}

func (s *solver) newObject(site ir.ID, size int64) objectID {
	id := objectID(len(s.objects))
	s.objects = append(s.objects, &object{site: site, size: size, leader: id})
	return id
}

// object returns the leader of an object.
func (s *solver) object(id objectID) *object { return s.objects[s.objects[id].leader] }

// cellSpan returns the one form that equal cells of an object have.
func (s *solver) cellSpan(o *object, span memory.Span, cells []cell) memory.Span {
	if span.Size > s.word { // a copy can cut it anywhere
		span = memory.Range(span.Low(), span.End()-1, 0, 1).Bytes(1)
	}
	if len(cells) >= s.limits.Cells {
		return span.Repeat(s.word).Bytes(span.Size)
	}
	return span.Repeat(o.period).Bytes(span.Size)
}

func (s *solver) findCell(cells []cell, span memory.Span) (setID, bool) {
	s.steps += 1 + len(cells)/8
	for i := range cells {
		if cells[i].Span == span {
			return cells[i].set, true
		}
	}
	return 0, false
}

// written returns the set of what is written to some bytes of an object.
func (s *solver) written(id objectID, span memory.Span, hops int) setID {
	o := s.object(id)
	if o.escaped {
		return s.escaping
	}
	span = s.cellSpan(o, span, o.written)
	if set, ok := s.findCell(o.written, span); ok {
		return set
	}
	c := cell{span, s.newSet(), hops}
	o.written = append(o.written, c)
	s.steps += len(o.read) / 4
	for _, reader := range o.read {
		if reader.Overlaps(span, 0) {
			s.connect(c.set, reader.set)
		}
	}
	for _, standing := range o.copies {
		s.carry(standing, c)
	}
	return c.set
}

// read returns the set of what can be read from some bytes of an object.
func (s *solver) read(id objectID, span memory.Span) setID {
	o := s.object(id)
	if o.escaped {
		return s.anything
	}
	span = s.cellSpan(o, span, o.read)
	if set, ok := s.findCell(o.read, span); ok {
		return set
	}
	set := s.newSet()
	o.read = append(o.read, cell{Span: span, set: set})
	s.steps += len(o.written) / 4
	for _, writer := range o.written {
		if writer.Overlaps(span, 0) {
			s.connect(writer.set, set)
		}
	}
	return set
}

// escapeAddress hands what an address points into to unseen code.
func (s *solver) escapeAddress(a addressID) {
	switch r := s.addresses[a].Ref; {
	case a == number:
	case r.Sealed:
		s.escapeArray(r)
	default:
		s.escapeObject(r.Root)
	}
}

// escapeObject lets unseen code read and write all of an object, or call it.
func (s *solver) escapeObject(id objectID) {
	o := s.object(id)
	if o.escaped {
		return
	}
	s.open(id, memory.Everything)
	o.escaped = true
	for _, member := range s.members(id) {
		if code := s.objects[member]; code.isCode {
			s.callFromOutside(code.site)
		}
	}
}

// escapeArray lets unseen code read and write only the sealed array of a ref.
func (s *solver) escapeArray(r lower.Ref) {
	r.Inner = memory.Offsets{}
	o := s.object(r.Root)
	if o.escaped || slices.Contains(o.escapedArrays, r) {
		return
	}
	o.escapedArrays = append(o.escapedArrays, r)
	if r.Base.Exact() {
		s.open(r.Root, r.Base.Bytes(r.Bound))
		return
	}
	for offset := int32(0); offset < r.Bound; offset += s.word { // word by word, so that the gaps stay
		s.open(r.Root, r.Base.Shift(offset).Bytes(min(s.word, r.Bound-offset)))
	}
}

// open lets the addresses in some bytes escape, and any address that escaped arrive there.
func (s *solver) open(id objectID, span memory.Span) {
	s.connect(s.read(id, span), s.escaping)
	s.insert(s.written(id, span, 0), outside)
}

// members returns an object's leader and all its followers.
func (s *solver) members(id objectID) []objectID {
	return append([]objectID{s.objects[id].leader}, s.object(id).followers...)
}

// merge makes two objects one, which tells its offsets apart only modulo a period.
func (s *solver) merge(a, b objectID, period int64) {
	kept, other := s.object(a), s.object(b)
	if kept.escaped || other.escaped {
		s.escapeObject(a)
		s.escapeObject(b)
		return
	}
	period = memory.GCD(period, memory.GCD(int64(kept.period), int64(other.period)))
	if period > memory.MaxStride {
		period = 1
	}
	if kept == other && period == int64(kept.period) {
		return
	}
	if len(kept.followers) < len(other.followers) {
		kept, other = other, kept
	}
	kept.period = int32(period)
	old := []object{*kept}
	if other != kept {
		old = append(old, *other)
		for _, member := range s.members(other.leader) {
			s.objects[member].leader = kept.leader
			kept.followers = append(kept.followers, member)
		}
		kept.escapedArrays = append(kept.escapedArrays, other.escapedArrays...)
	}
	if other == kept || period != int64(old[0].period) {
		kept.written = nil
		kept.read = nil
		kept.copies = nil
	} else {
		old = old[1:] // the cells of the leader stay as they are
	}
	for i := range old {
		s.adoptCells(kept.leader, &old[i])
	}
}

// adoptCells connects the cells and the copies that an object had to those of the object that it is now.
func (s *solver) adoptCells(id objectID, old *object) {
	for _, c := range old.written {
		s.connect(c.set, s.written(id, c.Span, c.hops))
	}
	for _, c := range old.read {
		s.connect(s.read(id, c.Span), c.set)
	}
	for _, standing := range old.copies {
		s.addCopy(id, standing)
	}
}

// relate makes all objects that some pointers point into one, since a difference of two of them may
// lead from one to another. If the difference is added right away, the refs of the sum leave it out.
// That is right only if the object has a period that the difference is a multiple of.
func (s *solver) relate(in *instance, op *lower.Op) {
	isAdded := !op.Address.IsNull()
	var first lower.Ref
	period := int64(0)
	severalObjects := false
	visit := func(r lower.Ref) {
		if first.Root == lower.NoRoot {
			first = r
			s.noteRelation(in, op, r)
		}
		offsets := r.Offsets()
		period = memory.GCD(memory.GCD(period, int64(offsets.Stride)), int64(offsets.Lo)-int64(first.Offsets().Lo))
		severalObjects = severalObjects || r.Root != first.Root
		if severalObjects || isAdded {
			s.merge(first.Root, r.Root, period)
		}
	}
	s.eachAddress(in, op.Address, visit)
	s.eachAddress(in, op.Value, visit)
}

// A relation is one pointer of a Relate, and an address that some pointer of it may have.
type relation struct {
	pointer setID
	other   lower.Ref
}

// noteRelation keeps the pointers of a Relate for [solver.standInForNull].
func (s *solver) noteRelation(in *instance, op *lower.Op, other lower.Ref) {
	for _, r := range slices.Concat(in.Refs(op.Address), in.Refs(op.Value)) {
		if !r.IsComputed() {
			s.relations = append(s.relations, relation{in.setOf(r.Root), other})
		}
	}
}

// standInForNull gives each related pointer that is only ever null an address in the other's object:
// the distance between the two leads there from null. It reports whether there was such a pointer.
func (s *solver) standInForNull() bool {
	found := false
	for _, r := range s.relations {
		isAddress := func(a addressID) bool { return a != number }
		if !slices.ContainsFunc(s.sets[r.pointer].members, isAddress) {
			s.insert(r.pointer, s.intern(address{Ref: lower.Ref{Root: r.other.Root, Base: memory.Anywhere}}))
			found = true
		}
	}
	s.relations = nil
	return found
}
