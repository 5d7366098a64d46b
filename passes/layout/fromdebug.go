package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// maxDepth bounds the nesting of source types, which faulty debug info can make endless.
const maxDepth = 64

// ofSource returns the layout of a source type.
func (tb *table) ofSource(t *srctype.Type) *Type {
	switch {
	case t == nil:
		return tb.bytes(0)
	case t.Debug != nil:
		return tb.ofDebug(t.Debug)
	case t.Kind == srctype.Pointer:
		return tb.pointer()
	case t.Vector:
		return tb.vector(tb.ofSource(t.Elem()), t.Len, t.Size)
	case t.Kind == srctype.Array:
		return tb.array(tb.ofSource(t.Elem()), t.Len)
	default:
		return tb.bytes(t.Size)
	}
}

// ofDebug returns the layout of a type as the debug info declares it. Only that has the signs of
// integers, the mangled names and the units of bit-fields.
func (tb *table) ofDebug(t *ir.DebugType) *Type { return tb.ofNested(t, 0) }

// ofNested is ofDebug for a type that lies inside so many others.
func (tb *table) ofNested(t *ir.DebugType, depth int) *Type {
	if t == nil || t.Size < 0 || t.Size > maxExtent {
		return tb.bytes(0)
	}
	if depth > maxDepth {
		return tb.bytes(t.Size)
	}
	if tb.fromDebug[t] == nil {
		tb.fromDebug[t] = tb.convertDebug(t, depth+1)
	}
	return tb.fromDebug[t]
}

func (tb *table) convertDebug(t *ir.DebugType, depth int) *Type {
	switch t.Kind {
	case ir.DebugBasic:
		return tb.basic(t)
	case ir.DebugPointer:
		if t.Size > tb.m.Layout.PointerSize { // a pointer to a member function
			return tb.bytes(t.Size)
		}
		return tb.pointer()
	case ir.DebugEnum:
		if base := tb.ofNested(t.Elem(), depth); base.Extent == t.Size {
			return base
		}
		return tb.integer(t.Size)
	case ir.DebugArray:
		return tb.arrayOfDebug(t, depth)
	case ir.DebugStruct, ir.DebugUnion:
		return tb.record(t, depth)
	default:
		return tb.bytes(t.Size)
	}
}

func (tb *table) basic(t *ir.DebugType) *Type {
	switch encoding := strings.TrimPrefix(t.Encoding, "DW_ATE_"); {
	case encoding == "boolean" && t.Size == 1:
		return tb.builtin(boolID, 1)
	case encoding == "signed_char":
		return tb.integer(t.Size)
	case encoding == "UTF":
		return tb.ofFamily(characters, t.Size)
	case encoding == "signed":
		return tb.ofFamily(signedIntegers, t.Size)
	case encoding == "unsigned", encoding == "boolean":
		return tb.ofFamily(unsignedIntegers, t.Size)
	case encoding == "float":
		return tb.ofFamily(floats, t.Size)
	case encoding == "complex_float":
		return tb.ofFamily(complexNumbers, t.Size)
	default:
		return tb.bytes(t.Size)
	}
}

func (tb *table) arrayOfDebug(t *ir.DebugType, depth int) *Type {
	result := tb.ofNested(t.Elem(), depth)
	if t.Vector && len(t.Counts) == 1 {
		return tb.vector(result, t.Counts[0], t.Size)
	}
	if len(t.Counts) == 0 || len(t.Counts) > maxDepth {
		return tb.array(result, 0)
	}
	for _, count := range slices.Backward(t.Counts) {
		result = tb.array(result, count)
	}
	return result
}

func (tb *table) record(t *ir.DebugType, depth int) *Type {
	s := &Type{Kind: Struct, Name: cmp.Or(t.Name, unnamed), Mangled: t.Identifier, Extent: t.Size, Opaque: t.Declaration}
	s.source = srctype.For(tb.m).Of(t)
	if t.Kind == ir.DebugUnion {
		s.Kind = Union
	}
	for rest := t.Members(); len(rest) > 0; {
		var m Member
		if rest[0].BitField {
			m, rest = tb.bitFields(t, rest, depth)
		} else {
			m = tb.member(rest[0], depth)
			rest = rest[1:]
		}
		if !m.Type.isEmptyStruct() && m.Offset >= 0 && m.Offset <= t.Size {
			s.Members = append(s.Members, m)
		}
	}

	s = tb.intern(s)
	if t.Name != "" && !s.Opaque && !slices.Contains(tb.named[t.Name], s) {
		tb.named[t.Name] = append(tb.named[t.Name], s)
	}
	return s
}

func (tb *table) member(declared ir.DebugMember, depth int) Member {
	m := Member{Name: declared.Name, Offset: declared.Offset, Type: tb.ofNested(declared.Type, depth)}
	switch {
	case declared.Base:
		m.Name = m.Type.Name
	case strings.HasPrefix(declared.Name, "_vptr"):
		m.Type = tb.builtin(vtableID, tb.m.Layout.PointerSize)
	}
	return m
}

// bitFields turns the run of bit-fields that the members of t start with into one array of bytes.
// It also returns the members behind the run.
func (tb *table) bitFields(t *ir.DebugType, members []ir.DebugMember, depth int) (Member, []ir.DebugMember) {
	start := members[0].Offset
	end := start
	var names []string
	for len(members) > 0 && members[0].BitField {
		field := members[0]
		members = members[1:]
		names = append(names, field.Name)
		unit := max(tb.ofNested(field.Type, depth).Extent, 1)
		end = max(end, (field.Offset/unit+1)*unit)
	}

	// The last unit may be cut short by the next member, or in a packed struct by the end.
	end = min(end, t.Size)
	if len(members) > 0 && members[0].Offset > start {
		end = min(end, members[0].Offset)
	}
	return Member{Name: strings.Join(names, ", "), Offset: start, Type: tb.bytes(end - start)}, members
}
