package lower

import (
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Optimised code has no casts, so one value may be a pointer to several types: to each variant of a
// union, or to a base and to what derives from it. Debug info and TBAA tags each show one such view,
// and only for the code that they belong to. So a view counts only where it holds on every path, and
// only if the function shows no other view that contradicts it.

// A sighting is one place where a function shows the type that a value points to.
type sighting struct {
	pointee *srctype.Type
	at      int32 // the index of an instruction
	telling bool  // it is more than a cast, or a look at the leading tag that all variants share
}

// sightings holds those of one function. They are gathered on first use.
type sightings struct {
	byValue map[ir.Value][]sighting
	charred map[ir.Value][]int64 // the offsets at which a value is used through a union
	widest  map[ir.Value]*srctype.Type
	cfg     *ir.CFG
}

// pointeeOf returns the type that a value points to at the place where user is computed, or nil.
func (e *evaluator) pointeeOf(v, user ir.Value) *srctype.Type {
	return e.pointeeWithin(v, user, maxDepth/2)
}

func (e *evaluator) pointeeWithin(v, user ir.Value, depth int) *srctype.Type {
	types := srctype.For(e.Module)
	x, _ := e.expr(v)
	switch {
	case v.Kind == ir.GlobalValue:
		if t := types.OfGlobal(ir.ID(v.N)); t != nil && !t.Innermost().Coarse {
			return t
		}
		return e.recordType(e.Module.Globals[v.N].Type)
	case x.Op == ir.OpAlloca:
		return e.recordType(x.Elem)
	case user.Kind != ir.InstrValue:
		return nil
	}
	if e.seen.byValue == nil {
		e.gatherSightings(types)
	}
	if e.widestSighting(v) == nil && len(e.seen.byValue[v]) > 0 {
		return nil
	}
	var best *srctype.Type
	if x.Op == ir.OpLoad && depth > 0 {
		best = e.declaredTarget(x.Operands[0], v, depth-1)
		if best != nil && !mayBeOneObject(best, e.widestSighting(v)) {
			return nil
		}
	}
	for _, s := range e.seen.byValue[v] {
		if s.telling && saysMore(s.pointee, best) && e.dominates(s.at, int32(user.N)) {
			best = s.pointee
		}
	}
	if widest := e.widestSighting(v); best != nil && best.Coarse && !widest.Coarse {
		return widest // the same struct, as it is declared
	}
	return best
}

// recordType returns a type of the IR if it is a struct of the source, or an array of them. The front
// end also makes up structs without a name, such as for the initialiser of a union.
func (e *evaluator) recordType(id ir.TypeID) *srctype.Type {
	t := e.Module.Type(id)
	for t.Kind == ir.TypeArray {
		t = e.Module.Type(t.Elem)
	}
	if !isRecord(t) {
		return nil
	}
	return srctype.For(e.Module).OfIR(id)
}

// declaredTarget returns the type that the pointer at an address is declared to point to, or nil.
func (e *evaluator) declaredTarget(pointer, load ir.Value, depth int) *srctype.Type {
	address := e.Module.Decompose(e.body, pointer)
	holder := e.pointeeWithin(address.Base, load, depth).Innermost()
	if holder == nil || holder.Coarse || holder.Size == 0 || address.Stride%holder.Size != 0 {
		return nil
	}
	path := holder.At(address.Offset, srctype.Scalar{})
	if path.InUnion() || path.Within != 0 || !path.Scalar.Is(srctype.Pointer) {
		return nil
	}
	return path.Scalar.Elem()
}

// mayBeOneObject reports whether one of two types leads the other. Either may be nil, for no view.
func mayBeOneObject(a, b *srctype.Type) bool {
	return a == b || saysMore(a, b) || saysMore(b, a)
}

// saysMore reports whether the view t agrees with another and adds to it. Either may be nil.
func saysMore(t, other *srctype.Type) bool {
	switch {
	case t == nil || t == other:
		return false
	case other == nil || t.Contains(0, other):
		return true
	case t.Coarse || !other.Coarse:
		return false
	}
	// The TBAA tag of a struct without a name cannot be matched with its declaration, but by layout.
	for _, member := range other.Members() {
		if t.Find(member.Offset, func(*srctype.Type) bool { return true }) == nil {
			return false
		}
	}
	return true
}

// widestSighting returns the type that all views of a value are leading parts of, or nil if they
// contradict each other.
func (e *evaluator) widestSighting(v ir.Value) *srctype.Type {
	widest, ok := e.seen.widest[v]
	if !ok {
		widest = findWidest(e.seen.byValue[v], e.seen.charred[v])
		e.seen.widest[v] = widest
	}
	return widest
}

func findWidest(all []sighting, charred []int64) (widest *srctype.Type) {
	for _, s := range all {
		if s.pointee.Is(srctype.Union) || !mayBeOneObject(widest, s.pointee) {
			return nil
		}
		if saysMore(s.pointee, widest) {
			widest = s.pointee
		}
	}
	for _, offset := range charred {
		path := widest.At(offset, srctype.Scalar{})
		if path.Scalar != nil && !path.Scalar.IsByte() && !path.Scalar.IsEnum() && !path.InUnion() {
			return nil
		}
	}
	return widest
}

func (e *evaluator) gatherSightings(types *srctype.Table) {
	e.seen.byValue = map[ir.Value][]sighting{}
	e.seen.charred = map[ir.Value][]int64{}
	e.seen.widest = map[ir.Value]*srctype.Type{}
	named := map[ir.Value]bool{}
	for _, variable := range e.Module.Variables(e.body) {
		if !variable.Plain || variable.Address || variable.Type == nil || variable.Type.Kind != ir.DebugPointer {
			continue
		}
		// The first variable that holds a parameter is that parameter. Any other may come from a cast.
		v := variable.Value
		isOwn := v.Kind == ir.ParamValue && !named[v]
		named[v] = true
		if pointee := types.Of(variable.Type).Elem(); pointee.IsRecord() && !pointee.SaysNothing() {
			e.seen.byValue[v] = append(e.seen.byValue[v], sighting{pointee, variable.At, isOwn})
		}
	}
	for i := range e.body.Instrs {
		if in := &e.body.Instrs[i]; in.TBAA != 0 {
			e.noteTag(types, in, int32(i))
		}
	}
}

// noteTag adds what the TBAA tag of an access shows of the base of its address.
func (e *evaluator) noteTag(types *srctype.Table, in *ir.Instr, at int32) {
	pointer, accessed, ok := e.body.Accessed(in)
	if !ok {
		return
	}
	address := e.Module.Decompose(e.body, pointer)
	through, offset := types.Tagged(in.TBAA)
	switch {
	case address.Stride != 0:
	case through.Is(srctype.Struct) && address.Offset == offset:
		e.seen.byValue[address.Base] = append(e.seen.byValue[address.Base], sighting{through, at, offset > 0})
	case through == nil && e.Module.Type(accessed).Kind != ir.TypeVector && e.Module.Type(accessed).Size > 1:
		e.seen.charred[address.Base] = append(e.seen.charred[address.Base], address.Offset)
	}
}

// dominates reports whether the block of one instruction is on every path to that of another.
func (e *evaluator) dominates(a, b int32) bool {
	return e.blockDominates(e.body.BlockOf(a), e.body.BlockOf(b))
}

func (e *evaluator) blockDominates(a, b int32) bool {
	if a == b || a == 0 {
		return true
	}
	if e.seen.cfg == nil {
		e.seen.cfg = ir.NewCFG(e.body)
	}
	return e.seen.cfg.Dominates(a, b)
}
