package source

import (
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A Field is the scalar member that a declared type has at some offset.
type Field struct {
	Path     string        // such as ".items[2].count"; empty for the whole
	Type     *ir.DebugType // nil if the offset is in padding or outside the type
	Within   int64         // how far into the scalar the offset lies
	Union    bool          // it lies in a union
	BitField bool

	records []*ir.DebugType // the structs and unions around it, outermost first
	offset  int64           // of the byte, in the outermost
}

// Member returns the path without its leading dot.
func (f Field) Member() string { return strings.TrimPrefix(f.Path, ".") }

// Outer returns the outermost struct or union around the field and the offset in it, or nil.
func (f Field) Outer() (*ir.DebugType, int64) {
	if len(f.records) == 0 {
		return nil, 0
	}
	return f.records[0], f.offset
}

// Record returns the name of the innermost named struct or union around the field, or "" if there is none.
func (f Field) Record() string {
	if len(f.records) == 0 {
		return ""
	}
	i := len(f.records) - 1
	for i > 0 && f.records[i].Name == "" {
		i--
	}
	return TypeName(f.records[i])
}

// A query says which scalar is wanted, to choose between the members of a union.
type query struct {
	size    int64
	kind    ir.TypeKind // TypeVoid for any
	indexed bool        // array indices are not known
}

// FieldAt returns the member of t that holds the byte at offset. Of a union's members it prefers
// one that starts there and has the given size.
func FieldAt(t *ir.DebugType, offset, size int64) Field {
	return query{size: size}.find(t, offset)
}

func (q query) find(t *ir.DebugType, offset int64) Field {
	budget := 1 << 10 // of members entered, since unions of unions multiply
	return q.descend(Field{}, t, offset, &budget)
}

func (q query) descend(f Field, t *ir.DebugType, offset int64, budget *int) Field {
	if *budget--; t == nil || offset < 0 || *budget < 0 {
		return f
	}
	switch t.Kind {
	case ir.DebugStruct, ir.DebugUnion:
		return q.member(f, t, offset, budget)
	case ir.DebugArray:
		elem := t.Elem()
		if elem == nil || elem.Size <= 0 {
			return f
		}
		f.Path += q.subscripts(t.Counts, offset/elem.Size)
		return q.descend(f, elem, offset%elem.Size, budget)
	default:
		if offset < t.Size {
			f.Type, f.Within = t, offset
		}
		return f
	}
}

func (q query) member(f Field, t *ir.DebugType, offset int64, budget *int) Field {
	if len(f.records) == 0 {
		f.offset = offset
	}
	f.records = append(f.records[:len(f.records):len(f.records)], t)
	f.Union = f.Union || t.Kind == ir.DebugUnion
	best, members := f, t.Members()
	for i, m := range members {
		if m.Type == nil || offset < m.Offset {
			continue
		}
		trailing := i == len(members)-1 && m.Type.Kind == ir.DebugArray && t.Kind == ir.DebugStruct
		if offset-m.Offset >= m.Type.Size && !trailing {
			continue
		}
		inner := f
		inner.BitField = m.BitField
		if m.Name != "" && !m.Base {
			inner.Path += "." + m.Name
		}
		inner = q.descend(inner, m.Type, offset-m.Offset, budget)
		if q.fits(inner) {
			return inner
		}
		if best.Type == nil {
			best = inner
		}
	}
	return best
}

// subscripts spells the element at a flat index of an array with the given dimensions.
func (q query) subscripts(counts []int64, index int64) string {
	if q.indexed {
		return strings.Repeat("[]", max(len(counts), 1))
	}
	s := ""
	for i := len(counts) - 1; i > 0 && counts[i] > 0; i-- {
		s = "[" + strconv.FormatInt(index%counts[i], 10) + "]" + s
		index /= counts[i]
	}
	return "[" + strconv.FormatInt(index, 10) + "]" + s
}

// fits reports whether f is just the scalar that q wants.
func (q query) fits(f Field) bool {
	return f.Type != nil && f.Within == 0 && f.Type.Size == q.size && (q.kind == ir.TypeVoid || q.kind == kindOf(f.Type))
}

// kindOf returns the kind of IR type that holds a scalar of the source.
func kindOf(t *ir.DebugType) ir.TypeKind {
	switch {
	case t.Kind == ir.DebugPointer:
		return ir.TypePointer
	case strings.Contains(t.Encoding, "float"):
		return ir.TypeFloat
	default:
		return ir.TypeInt
	}
}

// TypeName spells t much as C does, without qualifiers and through typedefs.
func TypeName(t *ir.DebugType) string {
	suffix := ""
	for range maxDepth {
		switch {
		case t == nil:
			return declarator("void", suffix)
		case t.Kind == ir.DebugPointer:
			suffix = "*" + suffix
		case t.Kind == ir.DebugArray:
			suffix += dimensions(t.Counts)
		case t.Name != "":
			return declarator(t.Name, suffix)
		case t.Kind == ir.DebugOther || t.Kind == ir.DebugFunction:
			return declarator("function", suffix)
		default:
			return declarator("(unnamed)", suffix)
		}
		t = t.Elem()
	}
	return "..."
}

func declarator(name, suffix string) string {
	if strings.HasPrefix(suffix, "*") {
		return name + " " + suffix
	}
	return name + suffix
}

func dimensions(counts []int64) string {
	var b strings.Builder
	for _, count := range counts {
		b.WriteByte('[')
		if count > 0 {
			b.WriteString(strconv.FormatInt(count, 10))
		}
		b.WriteByte(']')
	}
	return b.String()
}
