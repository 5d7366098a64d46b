package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

const (
	maxLanes   = 8    // of a value; one with more has a single lane for all
	maxSpelled = 32   // elements of an array or vector that get a leaf each
	maxLeaves  = 4096 // of a type; one with more is taken for bytes of any type
)

// A leaf is a scalar in a type. It carries an address if it is a pointer, or an integer of that size.
type leaf struct {
	dsgraph.Offsets
	scalar  dsgraph.Scalar
	width   int32
	carries bool
	lane    int
}

func (l *leaf) slot(at ir.ID) dsgraph.Slot {
	return dsgraph.Slot{Span: dsgraph.Span{Offsets: l.Offsets, Size: l.width}, Type: l.scalar, Width: l.width, At: dsgraph.Origin(at)}
}

// A shape is a type as its scalars. A value has a lane for each one that carries an address.
type shape struct {
	leaves   []leaf
	lanes    int
	pointers bool // a leaf is a pointer
	numbers  bool // a leaf carries no address
	merged   bool // one lane stands for several leaves
}

// shapes caches the shapes of a module's types for one goroutine.
type shapes struct {
	m   *ir.Module
	all []*shape
}

func (s *shapes) of(id ir.TypeID) *shape {
	if int(id) < len(s.all) && s.all[id] != nil {
		return s.all[id]
	}
	sh := &shape{leaves: s.leaves(s.m.Type(id))}
	if len(sh.leaves) > maxLeaves {
		sh.leaves = []leaf{{scalar: dsgraph.Fragment, width: dsgraph.Size(s.m.Type(id).StoreSize), carries: true}}
		sh.pointers, sh.numbers = true, true
	}
	for i := range sh.leaves {
		l := &sh.leaves[i]
		sh.pointers, sh.numbers = sh.pointers || l.scalar == dsgraph.Pointer, sh.numbers || !l.carries
		if l.lane = sh.lanes; l.carries {
			sh.lanes++
			sh.merged = sh.merged || sh.lanes > maxLanes || !l.Exact() || l.scalar == dsgraph.Fragment
		}
	}
	for i := 0; sh.merged && i < len(sh.leaves); i++ {
		sh.lanes, sh.leaves[i].lane = 1, 0
	}
	if int(id) >= len(s.all) {
		s.all = append(s.all, make([]*shape, int(id)+1-len(s.all))...)
	}
	s.all[id] = sh
	return sh
}

func (s *shapes) leaves(t *ir.Type) (leaves []leaf) {
	add := func(part ir.TypeID, at dsgraph.Offsets) {
		for _, l := range s.of(part).leaves {
			if l.Offsets = l.Add(at); len(leaves) <= maxLeaves {
				leaves = append(leaves, l)
			}
		}
	}
	scalar := func(scalar dsgraph.Scalar, carries bool) []leaf {
		return []leaf{{scalar: scalar, width: dsgraph.Size(t.StoreSize), carries: carries}}
	}
	switch t.Kind {
	case ir.TypeInt:
		return scalar(dsgraph.Int(int(t.Bits)), int64(t.Bits) == 8*s.m.Layout.PointerSize)
	case ir.TypeFloat:
		return scalar(dsgraph.Half+dsgraph.Scalar(t.Float), false)
	case ir.TypePointer:
		return scalar(dsgraph.Pointer, true)
	case ir.TypeStruct:
		for i, field := range t.Fields {
			if t.Scalable {
				add(field, dsgraph.Range(0, dsgraph.Infinity, 0, s.m.Type(field).Align))
			} else {
				add(field, dsgraph.At(t.Offsets[i]))
			}
		}
	case ir.TypeArray, ir.TypeVector:
		switch step := s.step(t); {
		case step == 0 && t.StoreSize > 0: // a vector of bits
			return scalar(dsgraph.Int(8*int(min(t.StoreSize, 1<<20))), false)
		case step == 0:
		case t.Scalable:
			add(t.Elem, dsgraph.Range(0, dsgraph.Infinity, 0, step))
		case t.Len > maxSpelled:
			add(t.Elem, dsgraph.Range(0, (t.Len-1)*step, 0, step))
		default:
			for i := range t.Len {
				add(t.Elem, dsgraph.At(i*step))
			}
		}
	case ir.TypeOther:
		if t.Elem != ir.NoType {
			add(t.Elem, dsgraph.Offsets{})
		}
	default:
	}
	return leaves
}

// step returns the distance between the elements of an array or vector, or 0 if that is not whole bytes.
func (s *shapes) step(t *ir.Type) int64 {
	elem := s.m.Type(t.Elem)
	switch {
	case t.Kind == ir.TypeArray:
		return elem.Size
	case elem.Bits%8 != 0:
		return 0
	default:
		return int64(elem.Bits / 8)
	}
}

// member returns the type and offset of part i of an aggregate or vector.
func (s *shapes) member(id ir.TypeID, i int64) (ir.TypeID, int64) {
	t := s.m.Type(id)
	if t.Kind == ir.TypeStruct {
		return t.Fields[i], t.Offsets[i]
	}
	return t.Elem, i * s.step(t)
}

// laneAt returns the first lane at or behind an offset.
func (sh *shape) laneAt(offset int64) int {
	for i := range sh.leaves {
		if l := &sh.leaves[i]; l.Low() >= offset {
			return l.lane
		}
	}
	return sh.lanes
}
