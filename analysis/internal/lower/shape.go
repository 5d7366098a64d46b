package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A leaf is one scalar of a type, or the same scalar in many elements of a long array.
type leaf struct {
	Bytes
	carries bool // it can hold an address: it is a pointer, or an integer of that size
	lane    int  // which lane of the value has that address
}

// A shape is a type taken apart into its scalars. A value has one lane for each scalar that can
// hold an address, so {ptr, i32, i64} has three leaves and two lanes.
type shape struct {
	leaves      []leaf
	lanes       int
	hasPointers bool // a leaf is a pointer
	hasNumbers  bool // a leaf cannot hold an address
	merged      bool // there were too many lanes, so one stands for all
}

// laneAt returns the first lane at or behind an offset.
func (s *shape) laneAt(offset int64) int {
	for _, l := range s.leaves {
		if l.Low() >= offset {
			return l.lane
		}
	}
	return s.lanes
}

// isInteger reports whether a lane stands for no pointer.
func (s *shape) isInteger(lane int) bool {
	if !s.hasPointers || s.merged {
		return !s.hasPointers
	}
	return slices.ContainsFunc(s.leaves, func(l leaf) bool { return l.carries && l.lane == lane && l.Type != memory.Pointer })
}

// shapes caches the shapes of a module's types, for one goroutine.
type shapes struct {
	module *ir.Module
	limits *Limits
	byType []*shape
}

func (s *shapes) of(id ir.TypeID) *shape {
	if int(id) < len(s.byType) && s.byType[id] != nil {
		return s.byType[id]
	}
	made := s.make(s.module.Type(id))
	for int(id) >= len(s.byType) {
		s.byType = append(s.byType, nil)
	}
	s.byType[id] = made
	return made
}

func (s *shapes) make(t *ir.Type) *shape {
	made := &shape{leaves: s.leaves(t)}
	if len(made.leaves) > max(s.limits.Leaves, 1) {
		// It is taken for bytes of any type, which may hold any of its addresses.
		whole := leaf{Bytes: scalarBytes(memory.Fragment, t.StoreSize), carries: true}
		return &shape{leaves: []leaf{whole}, lanes: 1, hasPointers: true, hasNumbers: true, merged: true}
	}
	for i := range made.leaves {
		l := &made.leaves[i]
		l.lane = made.lanes
		if l.Type == memory.Pointer {
			made.hasPointers = true
		}
		if !l.carries {
			made.hasNumbers = true
			continue
		}
		made.lanes++
		if made.lanes > max(s.limits.Lanes, 1) || !l.Exact() || l.Type == memory.Fragment {
			made.merged = true
		}
	}
	if made.merged {
		made.lanes = 1
		for i := range made.leaves {
			made.leaves[i].lane = 0
		}
	}
	return made
}

var floatScalars = map[ir.FloatKind]memory.Scalar{
	ir.Half: memory.Half, ir.BFloat: memory.BFloat, ir.Float: memory.Float, ir.Double: memory.Double,
	ir.FP80: memory.FP80, ir.FP128: memory.FP128, ir.PPCFP128: memory.PPCFP128,
}

func (s *shapes) leaves(t *ir.Type) []leaf {
	scalar := func(scalar memory.Scalar, carries bool) []leaf {
		return []leaf{{Bytes: scalarBytes(scalar, t.StoreSize), carries: carries}}
	}
	switch t.Kind {
	case ir.TypeInt:
		return scalar(memory.Int(int(t.Bits)), int64(t.Bits) == 8*s.module.Layout.PointerSize)
	case ir.TypeFloat:
		return scalar(floatScalars[t.Float], false)
	case ir.TypePointer:
		return scalar(memory.Pointer, true)
	case ir.TypeStruct:
		return s.memberLeaves(t)
	case ir.TypeArray, ir.TypeVector:
		if s.elementStep(t) == 0 && t.StoreSize > 0 { // a vector of bits
			return scalar(memory.Int(8*int(min(t.StoreSize, 1<<20))), false)
		}
		return s.elementLeaves(t)
	case ir.TypeOther:
		if t.Elem != ir.NoType { // what a target's own type is laid out as
			return s.appendLeaves(nil, t.Elem, memory.Offsets{})
		}
	default:
	}
	return nil
}

func (s *shapes) memberLeaves(t *ir.Type) (leaves []leaf) {
	for i, member := range t.Fields {
		if t.Scalable {
			leaves = s.appendLeaves(leaves, member, everyMultiple(s.module.Type(member).Align))
		} else {
			leaves = s.appendLeaves(leaves, member, memory.At(t.Offsets[i]))
		}
	}
	return leaves
}

func (s *shapes) elementLeaves(t *ir.Type) (leaves []leaf) {
	step := s.elementStep(t)
	if step == 0 {
		return nil
	}
	if t.Scalable || t.Len > int64(s.limits.Elements) {
		return s.appendLeaves(nil, t.Elem, s.elementOffsets(t))
	}
	for i := range t.Len {
		leaves = s.appendLeaves(leaves, t.Elem, memory.At(i*step))
	}
	return leaves
}

// appendLeaves appends those of a type that lies at some offsets. It stops just past the limit.
func (s *shapes) appendLeaves(leaves []leaf, t ir.TypeID, at memory.Offsets) []leaf {
	for _, l := range s.of(t).leaves {
		if len(leaves) > max(s.limits.Leaves, 1) {
			break
		}
		l.Offsets = l.Add(at)
		leaves = append(leaves, l)
	}
	return leaves
}

// elementStep returns the distance between the elements of an array or a vector, or 0 if that is
// not a whole number of bytes.
func (s *shapes) elementStep(t *ir.Type) int64 {
	element := s.module.Type(t.Elem)
	switch {
	case t.Kind == ir.TypeArray:
		return element.Size
	case element.Bits%8 != 0:
		return 0
	default:
		return int64(element.Bits / 8)
	}
}

// elementOffsets returns where the elements of an array or a vector start.
func (s *shapes) elementOffsets(t *ir.Type) memory.Offsets {
	step := s.elementStep(t)
	if t.Scalable {
		return everyMultiple(step)
	}
	return memory.Range(0, (t.Len-1)*step, 0, step)
}

// part returns the type and the offset of member or element i of an aggregate or a vector.
func (s *shapes) part(id ir.TypeID, i int64) (ir.TypeID, int64) {
	t := s.module.Type(id)
	if t.Kind == ir.TypeStruct {
		return t.Fields[i], t.Offsets[i]
	}
	return t.Elem, i * s.elementStep(t)
}

// everyMultiple returns 0, step, 2*step and so on without end.
func everyMultiple(step int64) memory.Offsets { return memory.Range(0, memory.Infinity, 0, step) }

// storeSize returns the bytes that a store of a type writes, or -1 if that depends on the processor.
func storeSize(t *ir.Type) int64 {
	if t.Scalable {
		return -1
	}
	return t.StoreSize
}
