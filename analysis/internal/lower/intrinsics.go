package lower

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// intrinsic lowers a call of one that no model can describe, and reports whether it knows the name.
// The others, such as llvm.memcpy, are in the tables of package model.
func (l *lowerer) intrinsic(name string, v ir.Value, args []ir.Value) bool {
	is := func(stem string, arity int) bool {
		overload, ok := strings.CutPrefix(name, stem)
		return ok && (overload == "" || overload[0] == '.') && len(args) >= arity
	}
	switch {
	case is("llvm.va_end", 0):
	case is("llvm.va_start", 1):
		l.vaStart(l.anyLane(args[0]))
	case is("llvm.va_copy", 2):
		l.out.copyBytes(l.anyLane(args[0]), l.anyLane(args[1]), l.vaList.size)
	case is("llvm.ptrmask", 2):
		l.derive(v, args[0], shiftBy(ir.OpAnd, l.rangeOf(args[1])).offsets())
	case is("llvm.load.relative", 2):
		l.derive(v, args[0], anywhere) // each entry of the table is a difference, which related the two
	case is("llvm.masked.load", 3) || is("llvm.masked.expandload", 3):
		return l.maskedLoad(v, args, true)
	case is("llvm.masked.gather", 3):
		return l.maskedLoad(v, args, false)
	case is("llvm.masked.store", 3) || is("llvm.masked.compressstore", 3):
		return l.maskedStore(args, true)
	case is("llvm.masked.scatter", 3):
		return l.maskedStore(args, false)
	default:
		return false
	}
	return true
}

// derive makes v point into the objects of another pointer, some way before or behind it.
func (l *lowerer) derive(v, from ir.Value, shift memory.Offsets) {
	refs := l.allRefs(from)
	for i, r := range refs {
		refs[i] = l.move(r.unbounded(), shift, true)
	}
	for _, result := range l.resultRoots(v) {
		l.out.assign(result.Root, refs)
	}
}

// elementAddresses returns where the elements of a vector lie: behind one pointer if they are
// contiguous, or else at a vector of pointers. It reports false if they are not whole bytes.
func (l *lowerer) elementAddresses(address ir.Value, vector *ir.Type, contiguous bool) ([]Ref, bool) {
	if vector.Kind != ir.TypeVector || l.shapes.elementStep(vector) == 0 {
		return nil, false
	}
	refs := l.allRefs(address)
	if contiguous {
		for i, r := range refs {
			refs[i] = r.unbounded().add(l.shapes.elementOffsets(vector))
		}
	}
	return refs, true
}

// maskedLoad lowers a load of some elements of the vector v. The last argument has the others.
func (l *lowerer) maskedLoad(v ir.Value, args []ir.Value, contiguous bool) bool {
	address, ok := l.elementAddresses(args[0], l.Module.Type(v.Type), contiguous)
	if !ok {
		return false
	}
	for _, scalar := range l.shapeOf(v).leaves {
		scalar.Offsets = memory.Offsets{}
		l.read(v, []leaf{scalar}, address, true)
	}
	for _, result := range l.resultRoots(v) {
		l.out.assign(result.Root, l.anyLane(args[len(args)-1]))
	}
	return true
}

// maskedStore lowers a store of some elements of the vector in the first argument.
func (l *lowerer) maskedStore(args []ir.Value, contiguous bool) bool {
	vector := l.Module.Type(args[0].Type)
	address, ok := l.elementAddresses(args[1], vector, contiguous)
	if !ok {
		return false
	}
	element := l.shapes.of(vector.Elem).leaves[0]
	if element.carries {
		l.out.emitStore(address, element.Bytes, 0, l.anyLane(args[0]))
	} else {
		l.out.emitStore(address, element.Bytes, Forges, nil)
	}
	return true
}
