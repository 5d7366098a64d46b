// Package layout lists the layouts of a program's types, and says what type each allocation has.
//
// Variables have the type that debug info gives them, or else that of the IR. The heap has no
// declared type, and opaque pointers leave no casts, so its types are inferred: from the pointer that
// takes an allocation's result, from the structs that the program indexes it through, and at last from
// the fields that the analysis saw. An inferred type is evidence, not proof.
package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A Database is the types and allocations of a module.
type Database struct {
	Types       []*Type      // the built-in ones by id, then the others by name
	Allocations []Allocation // in the order of their sites
}

// Evidence says where the type of an allocation comes from.
type Evidence string

// The kinds of evidence, the strongest first.
const (
	Declared Evidence = "declared" // the variable's type
	Assigned Evidence = "assigned" // the type of the pointer that takes the result
	Indexed  Evidence = "indexed"  // a struct that the program accesses it through
	Accessed Evidence = "accessed" // the loads and stores alone
	None     Evidence = "none"     // it is so many bytes of type void
)

// An Allocation is an array of elements of one type, perhaps of one element.
type Allocation struct {
	Site     *analysis.Site
	Name     string // as in [source.Object]
	Type     *Type  // never an array
	Count    int64  // -1 if it is not a constant
	Evidence Evidence

	Cookie int64 // the bytes that new[] puts before the elements
	Tail   *Tail // nil unless there is a cookie, or the struct has a flexible array member
}

// A Tail is an array that lies behind a header and runs to the end of its allocation. No one type
// describes such an allocation, since the length of the array differs from call to call.
type Tail struct {
	Offset  int64
	Element *Type
	Header  *Type // the struct with the flexible member, or one that stands for the cookie
	Bare    *Type // the header of an allocation that has no room for an element
}

// New returns the database of an analysed module.
func New(r *analysis.Result, names *source.Names) *Database {
	m := r.Module()
	sites := r.Sites()
	objects := parallel.Map(sites, func(site analysis.Site) source.Object { return names.Object(site.At) })
	uses := parallel.Map(m.Globals, func(g ir.Global) typeUses { return findUses(r, g.Body) })

	// The source types come first, so that the IR's structs can take their names.
	h := heap{table: newTable(m), r: r, structs: map[ir.ID][]*Type{}}
	for _, o := range objects {
		if o.Declared != nil {
			h.ofSource(o.Declared)
		}
	}
	for _, u := range uses {
		for _, t := range u.records {
			h.ofDebug(t)
		}
	}
	for _, u := range uses {
		h.addViews(u.views)
	}

	db := &Database{Allocations: make([]Allocation, 0, len(sites))}
	for i := range sites {
		a := Allocation{Site: &sites[i], Name: objects[i].Name}
		switch at := a.Site.At; {
		case a.Site.Class == analysis.Heap:
			h.infer(&a, objects[i].Declared)
		case a.Site.Class == analysis.Stack:
			_, alloca := m.Instr(at)
			h.declare(&a, alloca.Elem, objects[i].Declared)
		case m.Globals[at].Defined && !strings.HasPrefix(m.Globals[at].Name, "llvm."):
			h.declare(&a, m.Globals[at].Type, objects[i].Declared)
		default:
			continue
		}
		db.Allocations = append(db.Allocations, a)
	}
	db.Types = h.used(db.Allocations)

	// The headers come last. So they are not listed, and take no id that another type would get.
	for i := range db.Allocations {
		if a := &db.Allocations[i]; a.Tail != nil {
			h.addHeaders(a)
		}
	}
	return db
}

// declare gives a variable its source type, if that accounts for its size, and else its IR type.
func (tb *table) declare(a *Allocation, id ir.TypeID, declared *srctype.Type) {
	a.Evidence = Declared
	if declared != nil && accountsFor(tb.ofSource(declared), a.Site.Size, tb.m.Type(id)) {
		a.Type, _ = tb.ofSource(declared).Element()
	} else {
		a.Type, _ = tb.ofIR(id).Element()
	}
	a.Count = countOf(a.Type, a.Site.Size)
}

// accountsFor reports whether a source type explains a variable of a size and an IR type.
func accountsFor(t *Type, size int64, written *ir.Type) bool {
	element, _ := t.Element()
	if element.Opaque || element.Extent == 0 {
		return false
	}
	variableLength := t.Kind == Array && t.Extent == 0
	return t.Extent == size || variableLength && written.Size%element.Extent == 0
}

// countOf returns how many elements fit in a size. Both are -1 if they are not constants.
func countOf(element *Type, size int64) int64 {
	if size < 0 {
		return -1
	}
	return size / max(element.Extent, 1)
}

// used returns the structs, unions and vectors, the types of the allocations, and the parts of all.
func (tb *table) used(allocations []Allocation) []*Type {
	seen := map[*Type]bool{}
	var visit func(*Type)
	visit = func(t *Type) {
		if t == nil || seen[t] {
			return
		}
		seen[t] = true
		visit(t.Elem)
		for _, m := range t.Members {
			visit(m.Type)
		}
	}
	for _, t := range tb.byID {
		if t.HasMembers() && !t.Opaque {
			visit(t)
		}
	}
	for _, a := range allocations {
		visit(a.Type)
	}
	return slices.SortedFunc(maps.Keys(seen), compareTypes)
}

func compareTypes(a, b *Type) int {
	builtinFirst := cmp.Compare(min(a.ID, firstUserID), min(b.ID, firstUserID))
	return cmp.Or(builtinFirst, cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
}
