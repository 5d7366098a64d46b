package refine

import (
	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// maxWordCopy is the longest copy, in words, that is done as loads and stores.
const maxWordCopy = 8

// A copyEnd is where a copy starts in one object, and the bytes that it stays between.
type copyEnd struct {
	starts  memory.Offsets
	lo, end int64
}

// A standingCopy carries each cell that is written to an object on to another.
type standingCopy struct {
	from, to copyEnd
	target   objectID
	size     int32
}

func (s *solver) copy(in *instance, op *lower.Op) {
	if op.Size <= maxWordCopy*s.word {
		for offset := int32(0); offset < op.Size; offset += s.word {
			s.copyWord(in, op, offset)
		}
		return
	}
	// A buffer in between spares a copy from each source to each target.
	buffer := s.newObject(ir.NoID, -1)
	whole := endOf(lower.Ref{}, op.Size)
	s.eachAddress(in, op.Value, func(from lower.Ref) {
		s.addCopy(from.Root, standingCopy{endOf(from, op.Size), whole, buffer, op.Size})
	})
	s.eachAddress(in, op.Address, func(to lower.Ref) {
		s.addCopy(buffer, standingCopy{whole, endOf(to, op.Size), to.Root, op.Size})
	})
}

// copyWord moves the word at an offset of a copy, or what is left of it there.
func (s *solver) copyWord(in *instance, op *lower.Op, offset int32) {
	size := min(s.word, op.Size-offset)
	bytes := lower.Bytes{Span: memory.At(int64(offset)).Bytes(size), Type: memory.Bits, Width: size}
	moved := s.newSet()
	s.eachAddress(in, op.Value, func(from lower.Ref) {
		s.connect(s.read(from.Root, solve.Locate(looseUnlessFits(from, op.Size), bytes)), moved)
	})
	s.eachAddress(in, op.Address, func(to lower.Ref) {
		s.connect(moved, s.written(to.Root, solve.Locate(looseUnlessFits(to, op.Size), bytes), 0))
	})
}

// looseUnlessFits takes the bound off a ref whose array is too short for a copy. The copy then goes on
// through the members behind the array.
func looseUnlessFits(r lower.Ref, size int32) lower.Ref {
	if !r.Bounded() || r.Sealed {
		return r
	}
	least := int64(1)
	if size != memory.Far {
		least = int64(size)
	}
	if _, fits := r.Inner.Within(0, r.Length()-least); fits && !r.Inner.Exact() {
		return r
	}
	return r.Loose()
}

func endOf(r lower.Ref, size int32) copyEnd {
	r = looseUnlessFits(r, size)
	if !r.Bounded() {
		return copyEnd{r.Offsets(), -memory.Infinity, memory.Infinity}
	}
	return copyEnd{r.Offsets(), r.Base.Low(), r.Base.High() + r.Length()}
}

// addCopy has a copy carry all cells that are written to an object, now and later.
func (s *solver) addCopy(source objectID, standing standingCopy) {
	o := s.object(source)
	if o.escaped {
		s.carry(standing, cell{Span: memory.Everything, set: s.anything})
		return
	}
	o.copies = append(o.copies, standing)
	for _, c := range o.written {
		s.carry(standing, c)
	}
}

// carry writes the part of a cell that a copy reads to the copy's target.
func (s *solver) carry(standing standingCopy, c cell) {
	s.steps++
	span, ok := clip(c.Span, standing.from.lo, standing.from.end)
	if !ok {
		return
	}
	span, ok = clip(span.Sub(standing.from.starts).Bytes(span.Size), 0, memory.OrInfinity(standing.size))
	if !ok {
		return
	}
	offsets := span.Add(standing.to.starts)
	if c.hops >= s.limits.Hops { // a cycle of copies may shift the cell each time round
		offsets = offsets.Repeat(s.word)
	}
	span, ok = clip(offsets.Bytes(span.Size), standing.to.lo, standing.to.end)
	if ok {
		s.connect(c.set, s.written(standing.target, span, c.hops+1))
	}
}

// clip returns the bytes of a span from lo up to end, if there are any. Where that cuts through one of
// its words, the result is single bytes.
func clip(span memory.Span, lo, end int64) (memory.Span, bool) {
	size := int64(span.Size)
	touching, ok := span.Within(lo+1-size, end-1)
	if !ok {
		return span, false
	}
	isWhole := touching.Low() >= max(lo, -memory.Infinity) && (end >= memory.Infinity || touching.High()+size <= end)
	if isWhole {
		return touching.Bytes(span.Size), true
	}
	return memory.Range(max(lo, touching.Low()), min(end, touching.High()+size)-1, 0, 1).Bytes(1), true
}
