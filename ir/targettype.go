package ir

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// targetType reads the parameters of target("name", types..., integers...).
func (p *parser) targetType() TypeID {
	p.expect('(')
	name := p.takeString()
	parts := []string{QuoteString(name)}
	var first TypeID
	var numbers [3]int64
	for n := 0; p.more(len(parts), ')'); {
		if p.tok != tokInt {
			t := p.anyType()
			first = cmp.Or(first, t)
			parts = append(parts, p.types.format(t))
			continue
		}
		number := p.takeCount(math.MaxUint32)
		parts = append(parts, strconv.FormatInt(number, 10))
		if n < len(numbers) {
			numbers[n] = number
			n++
		}
	}
	spelling := "target(" + strings.Join(parts, ", ") + ")"
	return p.intern(&Type{Kind: TypeOther, Name: spelling, Elem: p.targetLayout(name, first, numbers)}, nil)
}

// targetLayout returns the type that LLVM lays a target type out as, or NoType if it has no size.
// It takes the target type's name, its first type parameter and its integer parameters.
func (p *parser) targetLayout(name string, first TypeID, numbers [3]int64) TypeID {
	sequence := func(kind TypeKind, scalable bool, n, bits int64) TypeID {
		return p.intern(&Type{Kind: kind, Scalable: scalable, Len: n, Elem: p.intType(bits)}, nil)
	}
	switch name {
	case "spirv.IntegralConstant", "spirv.Literal":
		return NoType
	case "spirv.Type":
		if size, align := numbers[1], numbers[2]; size > 0 && 0 < align && align <= maxIntBits {
			return sequence(TypeArray, false, size*8/align, align)
		}
		return p.intType(32)
	case "spirv.Padding", "dx.Padding":
		return sequence(TypeArray, false, numbers[0], 8)
	case "aarch64.svcount":
		return sequence(TypeVector, true, 16, 1)
	case "riscv.vector.tuple":
		return sequence(TypeVector, true, min(max(p.types[first].Len, 8), 1<<16)*numbers[0], 8)
	case "amdgcn.named.barrier":
		return sequence(TypeVector, false, 4, 32)
	}
	if strings.HasPrefix(name, "spirv.") || strings.HasPrefix(name, "dx.") {
		return p.pointerType(0)
	}
	return NoType
}
