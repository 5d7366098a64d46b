package lower

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// This file moves refs by GEPs, and decides which member array bounds them.
//
// A bound is an assumption: that a variable index stays inside its array. It is what keeps the other
// members of a struct exact. So it is made only where the code names the array beyond doubt, and
// dropped wherever the code shows that the pointer leaves it.

// gatherGEP is gather for a GEP.
func (e *evaluator) gatherGEP(out []Ref, v ir.Value, x ir.Expr, k int) []Ref {
	if _, ok := e.memberStepOf(v); ok {
		return append(out, e.ownRoot(v, k))
	}
	base := x.Operands[0]
	if e.forgesFromNull(x) {
		return append(out, e.forged(v))
	}
	start := len(out)
	out = e.appendLane(out, base, e.shapeOf(v), k)
	refs := out[start:]
	out = append(out, e.acrossDistance(refs, x)...)
	refs = out[start : start+len(refs)]

	walk := gepWalk{evaluator: e, value: v, gep: x, refs: refs}
	walk.run()
	if !walk.indexed {
		e.boundByDeclaration(refs, v, x)
	}
	return out[:start+len(e.sealParts(out[start:], v))]
}

// asWritten reports whether a GEP is as the front end wrote it. An optimiser, or the folding of a
// constant, keeps the address but may describe it through other types.
func (e *evaluator) asWritten(gep ir.Value) bool { return gep.Kind == ir.InstrValue && e.body.OptNone }

// A gepWalk moves some refs through the steps of one GEP.
type gepWalk struct {
	*evaluator
	value ir.Value
	gep   ir.Expr
	refs  []Ref

	indexed  bool  // a step had a variable index
	fixed    int64 // the sum of the constant steps
	inUnion  bool
	trailing bool  // the bytes behind the current type may belong to it
	member   int64 // the size of the outermost member that starts here, or 0 if that is not known
}

func (w *gepWalk) run() {
	furthest := w.furthestStart()
	for step := range w.Module.Steps(w.gep) {
		w.fixed += step.Offset
		switch {
		case step.Outer == nil:
			w.trailing = isBlank(step.Index)
			w.stepOverElements(step)
		case step.IsMember():
			w.stepIntoMember(step)
		default:
			w.stepOverElements(step)
			w.trailing = w.trailing && step.Outer.Len <= 1
			if !isBlank(step.Index) {
				w.member = 0
			}
		}
	}
	// The operations show how far a constant offset leads only if no variable index comes with it.
	for _, r := range w.refs {
		if distance := furthest + w.fixed; distance > 0 && !r.Exact() {
			w.out.goAhead(r, distance+1)
		}
	}
}

// furthestStart returns the greatest constant offset that a ref has from its root before the GEP.
func (w *gepWalk) furthestStart() (offset int64) {
	for _, r := range w.refs {
		if r.Exact() {
			offset = max(offset, r.Offsets().Low())
		}
	}
	return offset
}

// stepIntoMember selects a member of a struct. If that is an array, it becomes the bound.
//
// An optimiser writes the address of a struct as that of its leading member, and picks any member of
// a union that lies at an offset. So a leading array is bounded only by the member that it leads, and
// nothing in a union by less than the union.
func (w *gepWalk) stepIntoMember(step ir.Step) {
	w.inUnion = w.inUnion || !isRecord(step.Outer)
	w.trailing = w.trailing && isLastMember(w.Module, step.Outer, step.Index.N)
	if step.Offset > 0 || w.asWritten(w.value) && !w.inUnion {
		switch {
		case w.inUnion:
			w.member = 0
		case w.trailing:
			w.member = memory.Far
		default:
			w.member = openEnded(step.Inner.Size, step.Inner.Size == 0)
		}
	}
	bounds := step.Inner.Kind == ir.TypeArray && w.member != 0 && !w.noBounds
	size := openEnded(w.member, step.Inner.Len <= 1)
	for i, r := range w.refs {
		r = r.add(memory.At(step.Offset))
		// An array without an end says less than the array of structs that it lies in.
		keepsOuterBound := size == memory.Far && r.Bounded() && !r.Inner.Exact()
		if bounds && !r.IsComputed() && !r.Sealed && !keepsOuterBound {
			r = r.enter(memory.Size(size))
		}
		w.refs[i] = r
	}
}

// openEnded returns the size of a member, or memory.Far if it may go on behind its declared end.
// An array of one element or none does so wherever it lies: it marks storage that follows.
func openEnded(size int64, goesOn bool) int64 {
	if goesOn {
		return memory.Far
	}
	return size
}

// stepOverElements adds an index times the size of the elements.
func (w *gepWalk) stepOverElements(step ir.Step) {
	if isBlank(step.Index) || step.Inner.Size == 0 {
		return
	}
	if n, ok := w.constant(step.Index); ok && !step.Inner.Scalable {
		unused := 64 - 8*min(w.Module.Layout.PointerSize, 8) // the product wraps at the size of a pointer
		bytes := n * step.Inner.Size << unused >> unused
		for i, r := range w.refs {
			// The -2 of a[n - 2] is part of the index. So is the step with which a vectorised loop that
			// counts down gets from its last element to its first.
			isPartOfIndex := r.Bounded() && !r.Inner.Exact() && (w.mayBeShifted(step) || w.is(w.value, startsRun))
			w.refs[i] = w.move(r, memory.At(bytes), bytes < 0 && !isPartOfIndex)
		}
		return
	}
	w.indexed = true
	w.stepByVariable(step)
}

func (w *gepWalk) stepByVariable(step ir.Step) {
	offsets := w.indexRange(step).times(step.Inner.Size).offsets()
	goesBack := offsets.High() <= 0 && offsets.Low() < 0 || offsets.Low() < 0 && w.isNegated(step.Index)
	counted := w.countedUpTo(step.Index) * step.Inner.Size
	shifted := w.mayBeShifted(step)
	d, isDistance := w.distanceIn(w.gep)
	for i, r := range w.refs {
		if isDistance && followsDistance(r) {
			w.refs[i] = r.add(d.number.offsets())
			continue
		}
		if r.Between && (offsets.Low() >= 0 || !goesBack && !w.mayIndexFirstArray(w.gep.Operands[0], step.Inner.Size)) {
			r = r.secondArray()
		}
		if shifted {
			r = w.unshift(r, step.Inner.Size, int64(offsets.Stride))
		} else if counted > 0 && r.Exact() {
			r = w.leave(r, counted)
		}
		w.refs[i] = w.move(r, offsets, goesBack)
	}
}

// indexRange returns the values of a variable index.
func (w *gepWalk) indexRange(step ir.Step) interval {
	if step.Inner.Scalable {
		return anyInteger
	}
	bits := int32(8 * w.Module.Layout.PointerSize)
	values := w.rangeOf(step.Index).wrap(bits, w.width(step.Index) <= bits)
	inBounds := w.gep.Flags&ir.InBounds != 0
	// In "getelementptr inbounds [8 x i32], ptr %p, i64 0, i64 %i", %p is the start of the array.
	fromStart := step.Outer == w.Module.Type(w.gep.Elem) && !w.noBounds
	if inBounds && (w.gep.Flags&ir.NUW != 0 || fromStart) {
		return values.nonNegative()
	}
	return values
}

// mayBeShifted reports whether an optimiser may have moved a constant out of the index, and into the
// offset of the array. It turns t->handlers[n - 1] into (t->handlers - 1)[n], which seems to index
// whatever lies before handlers. It must drop "inbounds" when it does so.
func (w *gepWalk) mayBeShifted(step ir.Step) bool {
	if w.gep.Flags&ir.InBounds != 0 || w.asWritten(w.value) || w.Module.Files[0].Typed {
		return false
	}
	return step.Outer == nil || step.Outer == w.Module.Type(w.gep.Elem)
}

// unshift returns r with a bound that holds even if its offset was shifted. It is about to be indexed
// over elements of some size, by multiples of a stride.
func (w *gepWalk) unshift(r Ref, size, stride int64) Ref {
	switch {
	case !r.Bounded() && size > 1:
		return w.leave(r, memory.Far) // the root may be an array that was passed in
	case !r.Bounded() || r.Sealed || !r.Inner.Exact():
		return r
	}
	array := w.declaredArray(w.gep.Operands[0])
	switch {
	case array.size == 0:
		return r // the bound is not from a constant offset
	case !array.hasElementsOf(size) && !array.hasElementsOf(stride):
		return w.leave(r, memory.Far)
	}
	// The elements are right, but "i < N ? a[i] : b[i - N]" still indexes b from the start of a.
	r.Bound = memory.Size(r.Length() + array.alikeBehind())
	return r
}

// leave returns r as it is for code that goes some bytes on from it, or memory.Far for any number.
// If that leads out of r's array, the array is no bound.
func (e *evaluator) leave(r Ref, distance int64) Ref {
	if r.IsComputed() || r.Sealed {
		return r
	}
	if r.Bounded() && distance < memory.Far && r.Inner.Low()+distance <= r.Length() {
		return r
	}
	e.out.goAhead(r, max(r.Offsets().Low(), 0)+distance)
	return r.unbounded()
}

// move returns r plus some offsets. If goesBack is set, the code shows that it means to go backwards.
// That may lead out of an array to what lies before it, as container_of does.
func (e *evaluator) move(r Ref, by memory.Offsets, goesBack bool) Ref {
	if r.IsComputed() {
		return r
	}
	if r.Between && by.Low() > 0 {
		r = r.secondArray()
	}
	// A variable would hide how far the constant part leads, so that is noted first.
	if distance := r.Offsets().Low() + max(by.Low(), 0); r.Exact() && !by.Exact() && !r.Bounded() && distance > 0 {
		e.out.goAhead(r, distance+1)
	}
	// Going back by a variable from the end of an array stays inside.
	indexesFromEnd := r.Inner.Exact() && r.Inner.Low() == r.Length() && !r.Between && !by.Exact()
	if goesBack && r.Bounded() && !r.Sealed && !indexesFromEnd && r.Inner.Low()+by.Low() < 0 {
		r = r.Loose()
	}
	r = r.add(by)
	if goesBack && !r.Bounded() && r.Base.Low() < 0 {
		e.out.goBack(r, -r.Base.Low())
	}
	return r
}

// isRecord reports whether t is a struct of C or C++. Other types are laid out as a front end saw
// fit, and their arrays bound nothing.
func isRecord(t *ir.Type) bool {
	return strings.HasPrefix(t.Name, "struct.") || strings.HasPrefix(t.Name, "class.")
}

// isLastMember reports whether a struct has nothing but padding behind a member.
func isLastMember(m *ir.Module, t *ir.Type, member int64) bool {
	switch rest := t.Fields[member+1:]; len(rest) {
	case 0:
		return true
	case 1:
		last := m.Type(rest[0])
		return last.Kind == ir.TypeArray && m.Type(last.Elem).Size == 1 && mayBePadding(last.Size, t.Size)
	default:
		return false
	}
}

// mayBePadding reports whether an array of bytes at the end of a struct of the IR may be the padding
// that the front end adds to align it.
func mayBePadding(arraySize, structSize int64) bool {
	const maxPadding = 64
	return arraySize < maxPadding && structSize%8 == 0
}
