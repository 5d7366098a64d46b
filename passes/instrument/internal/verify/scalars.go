package verify

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A pattern has a code for each of some bytes, with zero for no type. A scalar has one code for its
// first byte and another for the rest, which is enough to tell when two overlap without coinciding.
type pattern []byte

// longestPattern is the size of the largest value whose types are tracked.
const longestPattern = 256

// untyped is the pattern, to be repeated, of a value that has no type.
var untyped = pattern{0}

// scalarPattern returns nil for a type that has no codes.
func scalarPattern(m *ir.Module, t *ir.Type) pattern {
	const (
		widestInt     = 16
		pointerNumber = widestInt + 1
		firstFloat    = pointerNumber + 1
	)
	var number int64
	switch {
	case t.Kind == ir.TypeInt && t.StoreSize <= widestInt:
		number = t.StoreSize
	case t.Kind == ir.TypePointer && t.StoreSize == m.Layout.PointerSize:
		number = pointerNumber
	case t.Kind == ir.TypeFloat:
		number = firstFloat + int64(t.Float)
	default:
		return nil
	}
	p := slices.Repeat(pattern{byte(2*number + 1)}, int(t.StoreSize))
	p[0] = byte(2 * number)
	return p
}

// patternOf returns the codes of a value whose size is at most longestPattern.
func patternOf(m *ir.Module, v ir.Value) pattern {
	p := make(pattern, m.Type(v.Type).StoreSize)
	walk(m, v, 0, func(offset int64, scalar pattern) { copy(p[offset:], scalar) })
	return p
}

// A run is consecutive scalars of one type.
type run struct {
	scalar       pattern
	offset, size int64
}

// runsOf returns the typed parts of an initialiser.
func runsOf(m *ir.Module, v ir.Value) []run {
	var runs []run
	walk(m, v, 0, func(offset int64, scalar pattern) {
		if len(runs) > 0 {
			last := &runs[len(runs)-1]
			if last.scalar[0] == scalar[0] && last.offset+last.size == offset {
				last.size += int64(len(scalar))
				return
			}
		}
		runs = append(runs, run{scalar, offset, int64(len(scalar))})
	})
	return runs
}

// hasNoType reports whether a constant is mere bytes, which may be read as anything.
func hasNoType(m *ir.Module, v ir.Value) bool {
	switch v.Kind {
	case ir.ZeroValue, ir.UndefValue:
		return true
	case ir.IntValue:
		return v.N == 0
	case ir.ConstValue:
		c := m.Const(v)
		return c.Op == ir.OpIntToPtr && c.Operands[0].Kind == ir.IntValue
	default:
		return false
	}
}

// memberOf returns member i of an aggregate. Unless that is a constant, only the type is known.
func memberOf(m *ir.Module, v ir.Value, i int64, t ir.TypeID) ir.Value {
	if v.Kind == ir.ConstValue {
		if c := m.Const(v); c.Op == ir.OpAggregate || c.Op == ir.OpSplat {
			return c.Operands[i%int64(len(c.Operands))]
		}
	}
	return ir.Value{Type: t}
}

// walk visits the scalars of v that have a type, in order.
func walk(m *ir.Module, v ir.Value, offset int64, visit func(offset int64, scalar pattern)) {
	if hasNoType(m, v) {
		return
	}
	t := m.Type(v.Type)
	if v.Kind == ir.ConstValue && m.Const(v).Op == ir.OpString {
		// The zeros that fill up an array have no type.
		for i := range len(strings.TrimRight(m.Const(v).Bytes(), "\x00")) {
			visit(offset+int64(i), scalarPattern(m, m.Type(t.Elem)))
		}
		return
	}
	switch t.Kind {
	case ir.TypeStruct:
		for i, field := range t.Fields {
			walk(m, memberOf(m, v, int64(i), field), offset+t.Offsets[i], visit)
		}
	case ir.TypeArray, ir.TypeVector:
		// The lanes of a vector are packed, so only those without padding lie on whole bytes.
		elem := m.Type(t.Elem)
		if elem.Size == 0 || t.Kind == ir.TypeVector && int64(elem.Bits) != 8*elem.Size {
			return
		}
		for i := range t.Len {
			walk(m, memberOf(m, v, i, t.Elem), offset+i*elem.Size, visit)
		}
	default:
		if scalar := scalarPattern(m, t); scalar != nil {
			visit(offset, scalar)
		}
	}
}
