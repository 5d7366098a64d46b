package srctype

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// OfIR returns the coarse type that has the layout of a type of the IR. [Table.Record] finds the
// source type of a struct.
func (tb *Table) OfIR(id ir.TypeID) *Type {
	return tb.ofIR.Get(id, tb.convertIR)
}

var (
	intNames   = map[int64]string{1: "char", 2: "short", 4: "int", 8: "long long", 16: "__int128"}
	floatNames = map[int64]string{2: "_Float16", 4: "float", 8: "double"}
)

func (tb *Table) convertIR(id ir.TypeID) *Type {
	t := tb.m.Type(id)
	switch t.Kind {
	case ir.TypeVoid:
		return nil
	case ir.TypeInt:
		if t.StoreSize == 8 && tb.LongSize() == 8 {
			return tb.Named(Int, "long", 8)
		}
		if name, ok := intNames[t.StoreSize]; ok {
			return tb.Named(Int, name, t.StoreSize)
		}
	case ir.TypeFloat:
		if name, ok := floatNames[t.Size]; ok {
			return tb.Named(Float, name, t.Size)
		}
		return tb.Named(Float, "long double", t.Size)
	case ir.TypePointer:
		return tb.Named(Pointer, "void *", t.Size)
	case ir.TypeArray, ir.TypeVector:
		return tb.array(tb.OfIR(t.Elem), t.Len, t.Kind == ir.TypeVector)
	case ir.TypeStruct:
		return tb.structOfIR(id)
	case ir.TypeFunc:
		signature := &Signature{Result: tb.OfIR(t.Elem), Variadic: t.Variadic}
		for _, param := range t.Fields {
			signature.Params = append(signature.Params, tb.OfIR(param))
		}
		return tb.funcType(signature, true)
	default:
	}
	return tb.other("", t.StoreSize)
}

func (tb *Table) structOfIR(id ir.TypeID) *Type {
	layout := tb.m.Type(id)
	t := &Type{Kind: Struct, Size: layout.Size, Opaque: layout.Opaque, Coarse: true, name: RecordName(layout)}
	if strings.HasPrefix(layout.Name, "union.") {
		t.Kind = Union
	}
	t.readMembers = func() []Member {
		if t.Kind == Union || tb.mayBeUnion(layout) {
			// The IR has only one member of a union, so its bytes may be anything.
			return []Member{{Type: tb.bytes(t.Size)}}
		}
		members := make([]Member, 0, len(layout.Fields))
		for i, field := range layout.Fields {
			if member := tb.OfIR(field); member != nil {
				members = append(members, Member{Offset: layout.Offsets[i], Type: member})
			}
		}
		return members
	}
	return tb.intern(t, strconv.Itoa(int(id)))
}

// mayBeUnion reports whether a struct has the shape of a union, one member and perhaps padding, in a
// module where a linker may have given a union its name and no debug info tells better.
func (tb *Table) mayBeUnion(layout *ir.Type) bool {
	fields := layout.Fields
	if len(fields) == 2 && tb.OfIR(fields[1]).Is(Array) && tb.OfIR(fields[1]).elem.IsByte() {
		fields = fields[:1]
	}
	return len(fields) == 1 && !tb.m.HasDebugInfo() && slices.ContainsFunc(tb.m.Files, isLinked)
}

func (tb *Table) bytes(size int64) *Type { return tb.ArrayOf(tb.Named(Int, "char", 1), size) }

// RecordName returns the name of the source type that clang made an IR struct from: "ns::Shape" for
// %"class.ns::Shape.base.12". It is "" for a struct without a name.
func RecordName(t *ir.Type) string {
	name := t.Name
	for _, prefix := range []string{"struct.", "class.", "union."} {
		name = strings.TrimPrefix(name, prefix)
	}
	for {
		dot := strings.LastIndexByte(name, '.')
		suffix := name[dot+1:]
		if dot < 0 || suffix != "base" && strings.Trim(suffix, "0123456789") != "" {
			break
		}
		name = name[:dot]
	}
	if name == "anon" {
		return ""
	}
	return name
}

// Tagged returns the type through which the front end made an access, and the offset of the access
// in it, from a TBAA tag such as [ir.Instr.TBAA]. The type is nil if the tag allows any.
func (tb *Table) Tagged(md ir.MD) (t *Type, offset int64) {
	place := tb.tagged.Get(md, tb.readTag)
	return place.in, place.offset
}

type taggedPlace struct {
	in     *Type
	offset int64
}

func (tb *Table) readTag(md ir.MD) taggedPlace {
	tag, ok := tb.m.TBAA(md)
	switch {
	case !ok:
		return taggedPlace{}
	case tag.Struct == 0:
		return taggedPlace{in: tb.taggedScalar(tag.Access)}
	default:
		return taggedPlace{tb.taggedStruct(tag.Struct, maxDepth), tag.Offset}
	}
}

// pointerTag matches "any pointer", "vtable pointer", "any p2 pointer" and "p1 int".
var pointerTag = regexp.MustCompile(` pointer$|^p\d+ `)

// taggedScalar returns the scalar of a TBAA name, or nil for "omnipotent char" and for an enum.
func (tb *Table) taggedScalar(name string) *Type {
	return cached(&tb.ofTBAA, name, func() *Type {
		word := tb.m.Layout.PointerSize
		switch name {
		case "short":
			return tb.Named(Int, name, 2)
		case "int":
			return tb.Named(Int, name, 4)
		case "long":
			return tb.Named(Int, name, tb.LongSize())
		case "long long":
			return tb.Named(Int, name, 8)
		case "float":
			return tb.Named(Float, name, 4)
		case "double":
			return tb.Named(Float, name, 8)
		}
		if pointerTag.MatchString(name) {
			return tb.Named(Pointer, "void *", word)
		}
		return nil
	})
}

// LongSize returns the size of C's long on the module's target.
func (tb *Table) LongSize() int64 {
	if strings.Contains(tb.m.Triple, "windows") {
		return 4
	}
	return tb.m.Layout.PointerSize
}

// taggedStruct returns the struct of a TBAA type node, from the debug info if that has just one of
// its name and offsets.
func (tb *Table) taggedStruct(md ir.MD, depth int) *Type {
	return cached(&tb.ofTBAA, md, func() *Type {
		node := tb.m.TBAAType(md)
		if t := tb.Of(tb.m.Identified(node.Name)); t.Is(Struct) {
			return t
		}
		sameOffsets := func(t *Type) bool {
			for _, m := range node.Members {
				if !t.startsMember(m.Offset) {
					return false
				}
			}
			return true
		}
		if t := only(tb.named(demangledRecord(node.Name)), sameOffsets); t != nil {
			return t
		}
		return tb.structOfTBAA(md, depth)
	})
}

// structOfTBAA makes a coarse struct. TBAA gives no sizes, and calls every array and union a char, so
// such a member is taken to reach up to the next one.
func (tb *Table) structOfTBAA(md ir.MD, depth int) *Type {
	node := tb.m.TBAAType(md)
	t := &Type{Kind: Struct, Coarse: true, name: demangledRecord(node.Name)}
	var members []Member
	for i, m := range node.Members {
		inner := tb.m.TBAAType(m.Type)
		member := tb.taggedScalar(inner.Name)
		if member == nil && len(inner.Members) > 1 && depth > 0 {
			member = tb.taggedStruct(m.Type, depth-1)
		}
		if member == nil {
			length := int64(-1)
			if i+1 < len(node.Members) {
				length = node.Members[i+1].Offset - m.Offset
			}
			member = tb.bytes(length)
		}
		members = append(members, Member{Offset: m.Offset, Type: member})
		t.Size = max(t.Size, m.Offset+max(member.Size, 1))
	}
	t.readMembers = func() []Member { return members }
	return tb.intern(t, "tbaa"+strconv.Itoa(int(md)))
}

// demangledRecord turns _ZTS5Shape into Shape. It leaves other names as they are.
func demangledRecord(name string) string {
	rest, ok := strings.CutPrefix(name, "_ZTS")
	plain := strings.TrimLeft(rest, "0123456789")
	if ok && rest == strconv.Itoa(len(plain))+plain {
		return plain
	}
	return name
}

func (t *Type) startsMember(offset int64) bool {
	for _, m := range t.Members() {
		if m.Offset == offset || m.BitField {
			return true
		}
	}
	return false
}
