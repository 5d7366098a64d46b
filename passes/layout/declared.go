package layout

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// ofIR returns the layout of a type of the IR, or that of the source type that it was made from.
func (tb *table) ofIR(id ir.TypeID) *Type {
	if tb.fromIR[id] == nil {
		tb.fromIR[id] = tb.convertIR(id)
	}
	return tb.fromIR[id]
}

func (tb *table) convertIR(id ir.TypeID) *Type {
	switch t := tb.m.Type(id); {
	case t.Kind == ir.TypeInt && t.Bits == 1:
		return tb.builtin(boolID, 1)
	case t.Kind == ir.TypeInt:
		return tb.integer(t.Size)
	case t.Kind == ir.TypeFloat:
		return tb.float(t.Size)
	case t.Kind == ir.TypePointer && t.Size == tb.m.Layout.PointerSize:
		return tb.pointer()
	case t.Kind == ir.TypeArray:
		return tb.array(tb.ofIR(t.Elem), t.Len)
	case t.Kind == ir.TypeVector:
		return tb.vector(tb.ofIR(t.Elem), t.Len, t.Size)
	case t.Kind == ir.TypeStruct:
		return tb.structOfIR(t)
	default:
		return tb.bytes(t.Size)
	}
}

func (tb *table) structOfIR(t *ir.Type) *Type {
	s := &Type{Kind: Struct, Name: source.RecordName(t.Name), Extent: t.Size, Opaque: t.Opaque}
	same := slices.DeleteFunc(slices.Clone(tb.records(s.Name)), func(u *Type) bool { return u.Extent != t.Size })
	if len(same) == 1 {
		return same[0]
	}
	if s.Name == "" {
		s.Name = unnamed
	}
	if source.IsUnion(t) {
		s.Kind = Union
	}
	for i, field := range t.Fields {
		if s.Kind == Struct || i == 0 { // the IR has one member of a union, and then padding
			s.Members = append(s.Members, Member{Offset: t.Offsets[i], Type: tb.ofIR(field)})
		}
	}
	return tb.intern(s)
}

const unnamed = "(unnamed)"

// records returns the structs and unions of the debug info that have a name, whatever their scope.
func (tb *table) records(name string) []*Type {
	if i := strings.LastIndex(name, "::"); i >= 0 && !strings.Contains(name, "<") {
		name = name[i+len("::"):]
	}
	return tb.named[name]
}

// ofDebug returns the layout of a source type.
func (tb *table) ofDebug(t *ir.DebugType) *Type { return tb.descend(t, 0) }

// maxDepth bounds the nesting of source types, which faulty debug info can make endless.
const maxDepth = 64

func (tb *table) descend(t *ir.DebugType, depth int) *Type {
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
		if t.Size > tb.m.Layout.PointerSize {
			return tb.bytes(t.Size)
		}
		return tb.pointer()
	case ir.DebugEnum:
		if base := tb.descend(t.Elem(), depth); base.Extent == t.Size {
			return base
		}
		return tb.integer(t.Size)
	case ir.DebugArray:
		elem := tb.descend(t.Elem(), depth)
		if t.Vector && len(t.Counts) == 1 {
			return tb.vector(elem, t.Counts[0], t.Size)
		}
		if len(t.Counts) == 0 || len(t.Counts) > maxDepth {
			return tb.array(elem, 0)
		}
		for _, count := range slices.Backward(t.Counts) {
			elem = tb.array(elem, count)
		}
		return elem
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
		return tb.family(utfID, 3, 1, t.Size)
	case encoding == "signed":
		return tb.family(signedID, 5, 1, t.Size)
	case encoding == "unsigned", encoding == "boolean":
		return tb.family(unsignedID, 5, 1, t.Size)
	case encoding == "float":
		return tb.float(t.Size)
	case encoding == "complex_float":
		return tb.family(complexID, 3, 8, t.Size)
	default:
		return tb.bytes(t.Size)
	}
}

func (tb *table) record(t *ir.DebugType, depth int) *Type {
	s := &Type{Kind: Struct, Name: t.Name, Mangled: t.Identifier, Extent: t.Size, Opaque: t.Declaration}
	if t.Kind == ir.DebugUnion {
		s.Kind = Union
	}
	if s.Name == "" {
		s.Name = unnamed
	}
	for members := t.Members(); len(members) > 0; {
		m, used := tb.member(t, members, depth)
		members = members[used:]
		empty := m.Type.Kind == Struct && len(m.Type.Members) == 0 && !m.Type.Opaque
		if !empty && m.Offset >= 0 && m.Offset <= t.Size {
			s.Members = append(s.Members, m)
		}
	}
	s = tb.intern(s)
	if t.Name != "" && !s.Opaque && !slices.Contains(tb.named[t.Name], s) {
		tb.named[t.Name] = append(tb.named[t.Name], s)
	}
	return s
}

// member converts the first of the members, or the run of bit-fields that they start with, and
// returns how many it took.
func (tb *table) member(t *ir.DebugType, members []ir.DebugMember, depth int) (Member, int) {
	first := members[0]
	m := Member{Name: first.Name, Offset: first.Offset, Type: tb.descend(first.Type, depth)}
	switch {
	case first.Base:
		m.Name = m.Type.Name
	case strings.HasPrefix(first.Name, "_vptr"):
		m.Type = tb.builtin(vtableID, tb.m.Layout.PointerSize)
	case first.BitField:
		var names []string
		end := m.Offset
		for ; len(members) > 0 && members[0].BitField; members = members[1:] {
			unit := max(tb.descend(members[0].Type, depth).Extent, 1)
			names, end = append(names, members[0].Name), max(end, (members[0].Offset/unit+1)*unit)
		}
		if end = min(end, t.Size); len(members) > 0 && members[0].Offset > m.Offset {
			end = min(end, members[0].Offset)
		}
		m.Name, m.Type = strings.Join(names, ", "), tb.bytes(end-m.Offset)
		return m, len(names)
	}
	return m, 1
}
