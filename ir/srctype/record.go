package srctype

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A GEP or an alloca names a struct of the IR. This file finds the source type behind it. The name
// tells only in a file that the compiler wrote: a linker gives one name to all structs of one shape.

type recordQuestion struct {
	layout ir.TypeID
	file   int32
	casts  **ir.DebugType // stands for the compile unit; nil unless the struct is known to be cast to
}

// Record returns the source type that a type of the IR stands for in f. It is coarse if the debug
// info does not settle that.
func (tb *Table) Record(f *ir.Function, id ir.TypeID) *Type { return tb.resolve(f, id, false) }

// resolve can tell more if the source has a cast to the struct, since debug info lists those types.
func (tb *Table) resolve(f *ir.Function, id ir.TypeID, cast bool) *Type {
	layout := tb.m.Type(id)
	if layout.Kind == ir.TypeArray {
		return tb.ArrayOf(tb.resolve(f, layout.Elem, cast), layout.Len)
	}
	if layout.Kind != ir.TypeStruct || layout.Name == "" || f.ID == ir.NoID {
		return tb.OfIR(id)
	}
	question := recordQuestion{layout: id, file: tb.m.Globals[f.ID].File}
	if cast {
		question.casts = tb.unitOf(f)
	}
	return cached(&tb.records, question, func() *Type {
		trusted := tb.trustsNames(f)
		matches := func(t *Type) bool { return tb.madeFrom(id, t, trusted) }
		var t *Type
		if trusted {
			t = only(tb.named(lastName(RecordName(layout))), matches)
		}
		if t == nil && cast {
			t = only(tb.CastTypes(f), matches)
		}
		if t == nil {
			return tb.OfIR(id)
		}
		return t
	})
}

func (tb *Table) trustsNames(f *ir.Function) bool {
	file := tb.m.Files[tb.m.Globals[f.ID].File]
	return tb.m.CompileUnits(file) == 1 && !isLinked(file)
}

// isLinked reports whether a file is the output of llvm-link or of link-time optimisation.
func isLinked(file *ir.File) bool { return file.Source == "llvm-link" || file.Source == "ld-temp.o" }

// unitOf returns the address of the list of cast types, which is one for each compile unit.
func (tb *Table) unitOf(f *ir.Function) **ir.DebugType {
	if list := tb.m.CastTypes(f); len(list) > 0 {
		return &list[0]
	}
	return nil
}

// CastTypes returns the structs and unions that a cast in the compile unit of f may lead to. Among
// them are bases and the members of unions, since using one of those takes no instruction.
func (tb *Table) CastTypes(f *ir.Function) []*Type {
	list := tb.m.CastTypes(f)
	if len(list) == 0 {
		return nil
	}
	return cached(&tb.castable, &list[0], func() []*Type {
		var types []*Type
		seen := map[*Type]bool{}
		var add func(*Type)
		add = func(t *Type) {
			if !t.IsRecord() || seen[t] {
				return
			}
			seen[t] = true
			types = append(types, t)
			for _, m := range t.Members() {
				if m.Base || t.Kind == Union {
					add(m.Type.Innermost())
				}
			}
		}
		for _, d := range list {
			if d == nil || d.Kind != ir.DebugPointer {
				continue
			}
			t := tb.Of(d)
			for t.Is(Pointer) || t.Is(Array) {
				t = t.elem
			}
			add(t)
		}
		return types
	})
}

// named returns the structs and unions that have a name, or a typedef of that name.
func (tb *Table) named(name string) []*Type {
	var types []*Type
	for _, d := range slices.Concat(tb.m.Definitions(name), tb.m.Typedefs(name)) {
		if t := tb.Of(d); t.IsRecord() && !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	return types
}

// only returns the one type that matches, or nil if none or several do.
func only(types []*Type, matches func(*Type) bool) *Type {
	var found *Type
	for _, t := range types {
		if !matches(t) {
			continue
		}
		if found != nil && found != t {
			return nil
		}
		found = t
	}
	return found
}

// lastName turns "std::map<int, ns::T>::node" into "node".
func lastName(name string) string {
	start := 0
	end := len(name)
	depth := 0
	for i := range len(name) {
		switch {
		case name[i] == '<':
			if depth == 0 {
				end = i
			}
			depth++
		case name[i] == '>':
			depth--
		case name[i] == ':' && depth == 0:
			start = i + 1
			end = len(name)
		}
	}
	return name[start:end]
}

type shapeQuestion struct {
	layout  ir.TypeID
	t       *Type
	trusted bool
}

// madeFrom reports whether the compiler may have made a struct of the IR from t.
func (tb *Table) madeFrom(id ir.TypeID, t *Type, trusted bool) bool {
	if !t.IsRecord() {
		return false
	}
	return cached(&tb.shapes, shapeQuestion{id, t, trusted}, func() bool {
		layout := tb.m.Type(id)
		if t.Coarse {
			return t == tb.OfIR(id) || t.name != "" && t.name == RecordName(layout)
		}
		if trusted && (t.Kind == Union) != strings.HasPrefix(layout.Name, "union.") {
			return false
		}
		if trusted && lastName(t.Name()) != lastName(RecordName(layout)) {
			return false
		}
		return t.Opaque && (trusted || t.Size == layout.Size) || tb.sameShape(layout, t)
	})
}

func (tb *Table) sameShape(layout *ir.Type, t *Type) bool {
	// The layout of a class as a base is packed, and lacks the padding at its end.
	const maxPadding = 16
	asBase := strings.Contains(layout.Name, ".base") || layout.Packed
	if layout.Size != t.Size && (!asBase || layout.Size > t.Size || t.Size-layout.Size >= maxPadding) {
		return false
	}
	if t.Kind == Union {
		return len(layout.Fields) <= 2 // one member, and padding
	}
	for _, m := range t.Members() {
		if m.BitField || m.Type.Size == 0 || m.Type.IsEmpty() {
			continue
		}
		i, found := slices.BinarySearch(layout.Offsets, m.Offset)
		for found && i+1 < len(layout.Offsets) && layout.Offsets[i+1] == m.Offset {
			i++
		}
		if !found || !holds(tb.m.Type(layout.Fields[i]), m.Type) {
			return false
		}
	}
	return true
}

// holds reports whether a field of an IR struct may be a member of type t.
func holds(field *ir.Type, t *Type) bool {
	switch t.Kind {
	case Int, Float, Pointer:
		// An _Atomic member may be wrapped in a struct.
		return field.Size == t.Size && (ScalarOf(field).Kind == t.Kind || field.Kind == ir.TypeStruct && field.Name == "")
	case Struct, Union:
		return field.Kind == ir.TypeStruct && field.Size <= t.Size || field.Kind == ir.TypeArray
	case Array:
		return field.Size == t.Size && (field.Kind == ir.TypeArray || field.Kind == ir.TypeVector)
	default:
		return true
	}
}
