package instrument

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A scalar is a type that has tags: one for its first byte, and one for the others. That is enough
// to tell when two scalars overlap without coinciding.
type scalar struct {
	memory.Scalar
	size        int64
	first, rest byte
}

// widestInt is the size of the largest integer that has tags.
const widestInt = 16

// scalars lists the floats in the order of ir.FloatKind, then ptr, then the integers by size.
// Every tag has four bits set, so none is part of another, and one test with the complement of the
// expected tag passes both that tag and a byte without a type.
var scalars = func() []*scalar {
	all := []*scalar{
		{Scalar: memory.Half, size: 2},
		{Scalar: memory.BFloat, size: 2},
		{Scalar: memory.Float, size: 4},
		{Scalar: memory.Double, size: 8},
		{Scalar: memory.FP80, size: 10},
		{Scalar: memory.FP128, size: 16},
		{Scalar: memory.PPCFP128, size: 16},
		{Scalar: memory.Pointer, size: 8},
	}
	for size := 1; size <= widestInt; size++ {
		all = append(all, &scalar{Scalar: memory.Int(8 * size), size: int64(size)})
	}
	var tag byte
	next := func() byte {
		tag++
		for bits.OnesCount8(tag) != 4 {
			tag++
		}
		return tag
	}
	for _, s := range all {
		s.first, s.rest = next(), next()
	}
	return all
}()

const pointerIndex = int(ir.PPCFP128) + 1

// scalarOf returns nil for a type without tags.
func scalarOf(t *ir.Type) *scalar {
	switch {
	case t.Kind == ir.TypeFloat:
		return scalars[t.Float]
	case t.Kind == ir.TypePointer && t.StoreSize == scalars[pointerIndex].size:
		return scalars[pointerIndex]
	case t.Kind == ir.TypeInt && t.StoreSize <= widestInt:
		return scalars[pointerIndex+int(t.StoreSize)]
	default:
		return nil
	}
}

// findScalar returns nil if no scalar passes the test.
func findScalar(test func(*scalar) bool) *scalar {
	if i := slices.IndexFunc(scalars, test); i >= 0 {
		return scalars[i]
	}
	return nil
}

func scalarWithTag(tag byte) *scalar {
	return findScalar(func(s *scalar) bool { return s.first == tag || s.rest == tag })
}

// A pattern is the tags of some bytes, with zero for no type.
type pattern []byte

// longestPattern is the size of the largest value whose types are tracked.
const longestPattern = 256

func (p pattern) typed() bool { return slices.Max(p) != 0 }

func (p pattern) set(offset int64, s *scalar) {
	for i := range s.size {
		p[offset+i] = s.rest
	}
	p[offset] = s.first
}

// mask returns the bits that must be clear in the tags of bytes that are read as p.
func (p pattern) mask() pattern {
	mask := make(pattern, len(p))
	for i, tag := range p {
		if tag != 0 {
			mask[i] = ^tag
		}
	}
	return mask
}

// integer returns p as a little-endian number.
func (p pattern) integer() *big.Int {
	reversed := slices.Clone(p)
	slices.Reverse(reversed)
	return new(big.Int).SetBytes(reversed)
}

// patternOf returns the tags of a value whose size is at most longestPattern.
func patternOf(m *ir.Module, v ir.Value) pattern {
	p := make(pattern, m.Type(v.Type).StoreSize)
	walk(m, v, 0, p.set)
	return p
}

// A run is consecutive scalars of one type.
type run struct {
	*scalar
	offset, count int64
}

// runsOf returns the typed parts of an initialiser.
func runsOf(m *ir.Module, v ir.Value) []run {
	var runs []run
	walk(m, v, 0, func(offset int64, s *scalar) {
		if n := len(runs) - 1; n >= 0 && runs[n].scalar == s && runs[n].offset+runs[n].count*s.size == offset {
			runs[n].count++
		} else {
			runs = append(runs, run{s, offset, 1})
		}
	})
	return runs
}

// walk visits the scalars of v that have a type, in order. Integer constants have none.
func walk(m *ir.Module, v ir.Value, offset int64, visit func(offset int64, s *scalar)) {
	member := func(_ int64, t ir.TypeID) ir.Value { return ir.Value{Type: t} }
	switch v.Kind {
	case ir.IntValue, ir.ZeroValue, ir.UndefValue:
		return
	case ir.ConstValue:
		switch c := m.Const(v); {
		case c.Op == ir.OpString, c.Op == ir.OpIntToPtr && c.Operands[0].Kind == ir.IntValue:
			return
		case c.Op == ir.OpAggregate, c.Op == ir.OpSplat:
			member = func(i int64, _ ir.TypeID) ir.Value { return c.Operands[i%int64(len(c.Operands))] }
		}
	default:
	}
	switch t := m.Type(v.Type); t.Kind {
	case ir.TypeStruct:
		for i, field := range t.Fields {
			walk(m, member(int64(i), field), offset+t.Offsets[i], visit)
		}
	case ir.TypeArray, ir.TypeVector:
		// The lanes of a vector are packed, so only those without padding lie on whole bytes.
		elem := m.Type(t.Elem)
		if elem.Size == 0 || t.Kind == ir.TypeVector && int64(elem.Bits) != 8*elem.Size {
			return
		}
		for i := range t.Len {
			walk(m, member(i, t.Elem), offset+i*elem.Size, visit)
		}
	default:
		if s := scalarOf(t); s != nil {
			visit(offset, s)
		}
	}
}
