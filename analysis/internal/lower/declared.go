package lower

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Newer optimisers write the address of a member as a byte offset:
//
//	%name = getelementptr inbounds i8, ptr %user, i64 4
//
// The declared type of %user may still tell that an array starts there. But the same address is also
// the end of whatever comes before, and that may be an array too.

// A memberArray is the bound that a declared type gives to an address. Its offsets are from that address.
type memberArray struct {
	start, size int64         // the size is 0 if there is none
	declared    *srctype.Type // the array
	before      *srctype.Type // the array or union that ends at the address, or nil

	holder *srctype.Type // the type that it was found in
	offset int64         // of the address in holder
}

// hasElementsOf reports whether the array may have elements of some size, in any dimension.
func (a memberArray) hasElementsOf(size int64) bool { return hasElementsOf(a.declared, size) }

func hasElementsOf(array *srctype.Type, size int64) bool {
	for t := array; t.Is(srctype.Array); t = t.Elem() {
		// TBAA calls every array one of char.
		if t.Elem().Size == size || t.Elem().Coarse && t.Elem().IsByte() {
			return true
		}
	}
	return false
}

// alikeBehind returns the bytes of the arrays that follow a without a gap, and may have elements of
// the same size.
func (a memberArray) alikeBehind() (bytes int64) {
	for a.size+bytes < memory.Far {
		next := arrayAt(a.holder, a.offset+a.start+a.size+bytes)
		if next.size == 0 || next.start != 0 || !next.hasElementsOf(a.declared.Elem().Size) {
			break
		}
		bytes += next.size
	}
	return bytes
}

// boundByDeclaration bounds the refs of a GEP with constant indices by the array that it leads to
// the first element of.
func (e *evaluator) boundByDeclaration(refs []Ref, v ir.Value, x ir.Expr) {
	if e.noBounds || v.Kind == ir.InstrValue && (e.asWritten(v) || !e.is(v, handedOn)) {
		return
	}
	namesMember := len(x.Operands) > 2
	if namesMember && e.body != nil && e.body.OptNone {
		return // only an optimiser describes a constant through other members
	}
	array := e.declaredArray(v)
	if array.size == 0 {
		return
	}
	for i, r := range refs {
		// The steps of a constant may name the array that starts here although the source meant the
		// end of the one before.
		isAmbiguous := v.Kind == ir.ConstValue && array.before != nil && r.Inner == memory.Offsets{}
		if r.IsComputed() || r.Sealed || r.Bounded() && !isAmbiguous {
			continue
		}
		refs[i] = array.bound(r.unbounded())
	}
}

// bound returns r, which is the address that the array was found at, with the array as its bound.
func (a memberArray) bound(r Ref) Ref {
	start, size := a.start, a.size
	if a.before != nil {
		start -= a.before.Size
		size += a.before.Size
	}
	r = r.add(memory.At(start)).enter(memory.Size(size)).add(memory.At(-start))
	r.Between = a.before != nil
	return r
}

// mayIndexFirstArray reports whether an index over elements of some size may be meant for the array
// that ends at a pointer, and not for the one that starts there.
func (e *evaluator) mayIndexFirstArray(pointer ir.Value, size int64) bool {
	before := e.declaredArray(pointer).before
	return !before.Is(srctype.Array) || hasElementsOf(before, size)
}

// declaredArray returns the member array whose first element a pointer points into.
func (e *evaluator) declaredArray(pointer ir.Value) memberArray {
	address := e.Module.Decompose(e.body, pointer)
	if address.Offset <= 0 {
		return memberArray{}
	}
	t := e.pointeeOf(address.Base, pointer)
	if t.Is(srctype.Array) {
		t = t.Innermost()
		address.Offset %= max(t.Size, 1)
	}
	if !t.Is(srctype.Struct) || t.Size == 0 || address.Stride%t.Size != 0 {
		return memberArray{}
	}
	array := arrayAt(t, address.Offset)
	array.holder = t
	array.offset = address.Offset
	if array.size != 0 && array.start == 0 {
		array.before = arrayEndingAt(t, address.Offset)
	}
	return array
}

// arrayAt follows the rules of [gepWalk.stepIntoMember] down a declared type, to the innermost array
// around an offset. It finds none unless the offset is in that array's first element.
func arrayAt(t *srctype.Type, offset int64) (found memberArray) {
	var member memberArray // the outermost member that starts where t does
	trailing := true
	for within := offset; t.Is(srctype.Array) || t.Is(srctype.Struct); {
		part, ok := partAt(t, within)
		if !ok {
			break
		}
		if t.Is(srctype.Array) {
			if member.size != 0 && part.Index == 0 {
				if found.start != member.start || found.size == 0 { // or else t is an inner dimension
					member.declared = t
				}
				found = member
				found.size = openEnded(member.size, t.Len <= 1 || mayBeScalar(t))
			} else if member.size != 0 {
				found = memberArray{}
			}
			trailing = trailing && t.Len <= 1
			if part.Index != 0 {
				member = memberArray{}
			}
		} else {
			trailing = trailing && endsWith(t, part)
			if part.Start > 0 {
				member = memberArray{start: part.Start - within, size: openEnded(part.Type.Size, trailing || part.Type.Size == 0)}
			}
		}
		t = part.Type
		within -= part.Start
	}
	return found
}

// arrayEndingAt returns the outermost array or union in t that ends at an offset, or nil.
func arrayEndingAt(t *srctype.Type, offset int64) *srctype.Type {
	for {
		part, ok := partAt(t, offset-1)
		if !ok {
			return nil
		}
		t = part.Type
		offset -= part.Start
		if (t.Is(srctype.Array) || t.Is(srctype.Union)) && t.Size == offset {
			return t
		}
	}
}

// partAt returns the member or the element that holds a byte of a struct or an array.
func partAt(t *srctype.Type, offset int64) (srctype.Part, bool) {
	if !t.Is(srctype.Union) {
		for part := range t.Parts(offset) {
			return part, true
		}
	}
	return srctype.Part{}, false
}

// mayBeScalar reports whether an array of a coarse type may be something else. TBAA tags call enums,
// bit-fields and unions arrays of char too.
func mayBeScalar(array *srctype.Type) bool {
	const largestScalar = 8
	return array.Elem().Coarse && array.Elem().IsByte() && array.Size <= largestScalar
}

// endsWith reports whether a struct has nothing but padding behind a member.
func endsWith(t *srctype.Type, part srctype.Part) bool {
	switch rest := t.Members()[part.Index+1:]; len(rest) {
	case 0:
		return true
	case 1:
		last := rest[0].Type
		return t.Coarse && last.Is(srctype.Array) && last.Elem().IsByte() && last.Len > 0 && mayBePadding(last.Size, t.Size)
	default:
		return false
	}
}

// elementSize returns the size of the elements of the member array that a pointer points into, or
// 1 if that is not known.
func (e *evaluator) elementSize(pointer ir.Value) int64 {
	size := int64(1)
	if x, _ := e.expr(e.definition(pointer)); x.Op == ir.OpGEP {
		for step := range e.Module.Steps(x) {
			size = step.Inner.Size
			if step.Inner.Kind == ir.TypeArray {
				size = e.Module.Type(step.Inner.Elem).Size
			}
		}
	}
	if array := e.declaredArray(pointer); array.size != 0 {
		size = array.declared.Elem().Size
	}
	return max(size, 1)
}
