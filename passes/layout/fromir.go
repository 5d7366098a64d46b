package layout

import (
	"cmp"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// unnamed is the name of a struct or union that has none.
const unnamed = "(unnamed)"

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
		return tb.ofFamily(floats, t.Size)
	case t.Kind == ir.TypePointer && t.Size == tb.m.Layout.PointerSize:
		return tb.pointer()
	case t.Kind == ir.TypeArray:
		return tb.array(tb.ofIR(t.Elem), t.Len)
	case t.Kind == ir.TypeVector:
		return tb.vector(tb.ofIR(t.Elem), t.Len, t.Size)
	case t.Kind == ir.TypeStruct:
		return tb.structOfIR(id)
	default:
		return tb.bytes(t.Size)
	}
}

func (tb *table) structOfIR(id ir.TypeID) *Type {
	t := tb.m.Type(id)
	name := nameInIR(t)
	if declared := tb.onlyRecord(name, t.Size); declared != nil {
		return declared
	}

	s := &Type{Kind: Struct, Name: cmp.Or(name, unnamed), Extent: t.Size, Opaque: t.Opaque}
	s.source = srctype.For(tb.m).OfIR(id)
	fields := t.Fields
	if s.source.Is(srctype.Union) {
		s.Kind = Union
		fields = fields[:min(len(fields), 1)] // the IR has one member of a union, and then padding
	}
	for i, field := range fields {
		s.Members = append(s.Members, Member{Offset: t.Offsets[i], Type: tb.ofIR(field)})
	}
	return tb.intern(s)
}

// nameInIR returns "point" for %struct.point.12, and "anon" for %union.anon. The name goes into the
// type's id, so it must not follow changes in how reports spell types.
func nameInIR(t *ir.Type) string {
	keyword, rest, _ := strings.Cut(t.Name, ".")
	if keyword != "struct" && keyword != "class" && keyword != "union" {
		return t.Name
	}
	name, _, _ := strings.Cut(rest, ".")
	return name
}

// onlyRecord returns the struct or union of the debug info with a name and a size, if there is just one.
func (tb *table) onlyRecord(name string, size int64) *Type {
	var found *Type
	for _, t := range tb.records(name) {
		if t.Extent != size {
			continue
		}
		if found != nil {
			return nil
		}
		found = t
	}
	return found
}

// records returns the structs and unions of the debug info that have a name, whatever their scope.
func (tb *table) records(name string) []*Type {
	if i := strings.LastIndex(name, "::"); i >= 0 && !strings.Contains(name, "<") {
		name = name[i+len("::"):]
	}
	return tb.named[name]
}
