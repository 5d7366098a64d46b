package layout

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Kind tells the kinds of type apart.
type Kind string

// The kinds of type.
const (
	Builtin Kind = "builtin"
	Struct  Kind = "struct"
	Union   Kind = "union"
	Vector  Kind = "vector"
	Array   Kind = "array"
)

// A Type is a layout in memory. Equal types of a [Database] are one pointer.
type Type struct {
	ID      int32
	Kind    Kind
	Name    string
	Mangled string // the identifier of a C++ type
	Extent  int64  // the distance between array elements, in bytes
	Elem    *Type  // of an array or vector
	Length  int64  // of an array or vector; 0 for an array that runs to the end of its object
	Members []Member
	Opaque  bool // the members of this struct are unknown

	Pointers     []int64 // the first [MaxPointers] offsets that hold a pointer
	MorePointers bool    // there are others

	source *srctype.Type // of a struct or union that the program declares
}

// MaxPointers bounds [Type.Pointers], which nested arrays multiply.
const MaxPointers = 1024

// A Member is a field, a base class or a run of bit-fields.
type Member struct {
	Name   string // empty without debug info
	Offset int64
	Type   *Type
}

// A Range is some bytes of a type.
type Range struct {
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
}

// HasMembers reports whether t is a struct, a union or a vector.
func (t *Type) HasMembers() bool { return t.Kind != Builtin && t.Kind != Array }

// Element returns the innermost element of an array of any rank, and how many it has. Any other
// type is its own element.
func (t *Type) Element() (elem *Type, count int64) {
	for count = 1; t.Kind == Array; t = t.Elem {
		count *= t.Length
	}
	return t, count
}

// Padding returns the bytes of a struct, union or vector that are in none of its members.
func (t *Type) Padding() (gaps []Range) {
	if t.Opaque || !t.HasMembers() {
		return nil
	}
	end := int64(0)
	if t.Kind == Vector {
		end = t.Length * t.Elem.Extent
	}
	for _, m := range t.Members {
		if m.Offset > end {
			gaps = append(gaps, Range{end, m.Offset - end})
		}
		end = max(end, m.Offset+m.Type.Extent)
	}
	if end < t.Extent {
		gaps = append(gaps, Range{end, t.Extent - end})
	}
	return gaps
}

// endsInArray reports whether t is a struct whose last member is an array of a length.
func (t *Type) endsInArray(length int64) bool {
	if t.Kind != Struct || len(t.Members) == 0 {
		return false
	}
	last := t.lastMember().Type
	return last.Kind == Array && last.Length == length
}

func (t *Type) lastMember() Member { return t.Members[len(t.Members)-1] }

// flexible reports whether t is a struct that ends in an array of no fixed length.
func (t *Type) flexible() bool { return t.endsInArray(0) }

func (t *Type) isEmptyStruct() bool { return t.Kind == Struct && len(t.Members) == 0 && !t.Opaque }

// startsWith reports whether a base lies at the start of t.
func (t *Type) startsWith(base *Type) bool {
	for t != base && t.Kind == Struct && len(t.Members) > 0 && t.Members[0].Offset == 0 {
		t = t.Members[0].Type
	}
	return t == base
}

func (t *Type) sortMembers() {
	slices.SortStableFunc(t.Members, func(a, b Member) int { return cmp.Compare(a.Offset, b.Offset) })
}

// findPointers sets Pointers and MorePointers from those of the parts of t.
func (t *Type) findPointers() {
	for _, m := range t.Members {
		// A later member of a union may still have pointers at lower offsets.
		if t.Kind == Union || len(t.Pointers) <= MaxPointers {
			t.addPointers(m.Type, m.Offset)
		}
	}
	for i := range t.Length {
		if len(t.Elem.Pointers) == 0 || len(t.Pointers) > MaxPointers {
			break
		}
		t.addPointers(t.Elem, i*t.Elem.Extent)
	}

	slices.Sort(t.Pointers)
	t.Pointers = slices.Compact(t.Pointers)
	if len(t.Pointers) > MaxPointers {
		t.Pointers = slices.Clone(t.Pointers[:MaxPointers])
		t.MorePointers = true
	}
}

func (t *Type) addPointers(part *Type, offset int64) {
	for _, p := range part.Pointers {
		t.Pointers = append(t.Pointers, offset+p)
	}
	t.MorePointers = t.MorePointers || part.MorePointers
}
