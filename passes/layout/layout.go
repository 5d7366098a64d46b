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
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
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
}

// New returns the database of an analysed module.
func New(r *analysis.Result, names *source.Names) *Database {
	m, sites := r.Module(), r.Sites()
	objects := make([]source.Object, len(sites))
	uses := make([]typeUses, len(m.Globals))
	inParallel(len(uses), func(i int) { uses[i] = findUses(r, m.Globals[i].Body) })
	inParallel(len(sites), func(i int) { objects[i] = names.Object(sites[i].At) })

	// The source types come first, so that the IR's structs can take their names.
	h := heap{table: newTable(m), r: r, structs: map[ir.ID][]*Type{}}
	for _, o := range objects {
		if o.Type != nil {
			h.ofDebug(o.Type)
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
			h.infer(&a, objects[i].Type)
		case a.Site.Class == analysis.Stack:
			_, in := m.Instr(at)
			h.declare(&a, in.Elem, objects[i].Type)
		case m.Globals[at].Defined && !strings.HasPrefix(m.Globals[at].Name, "llvm."):
			h.declare(&a, m.Globals[at].Type, objects[i].Type)
		default:
			continue
		}
		db.Allocations = append(db.Allocations, a)
	}
	db.Types = h.used(db.Allocations)
	return db
}

// inParallel calls do with each number below n.
func inParallel(n int, do func(i int)) {
	const batch = 64
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < n; start += batch {
		group.Go(func() error {
			for i := start; i < min(start+batch, n); i++ {
				do(i)
			}
			return nil
		})
	}
	_ = group.Wait() // no task fails
}

// declare gives a variable its source type, if that accounts for its size, and else its IR type.
func (tb *table) declare(a *Allocation, id ir.TypeID, debug *ir.DebugType) {
	a.Evidence, a.Type = Declared, nil
	if debug != nil {
		t := tb.ofDebug(debug)
		elem, _ := t.Element()
		size := tb.m.Type(id).Size
		if !elem.Opaque && elem.Extent > 0 && (t.Extent == a.Site.Size || t.Kind == Array && t.Extent == 0 && size%elem.Extent == 0) {
			a.Type = elem
		}
	}
	if a.Type == nil {
		a.Type, _ = tb.ofIR(id).Element()
	}
	if a.Count = -1; a.Site.Size >= 0 {
		a.Count = a.Site.Size / max(a.Type.Extent, 1)
	}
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
		if t.Kind != Builtin && t.Kind != Array && !t.Opaque {
			visit(t)
		}
	}
	for _, a := range allocations {
		visit(a.Type)
	}
	return slices.SortedFunc(maps.Keys(seen), func(a, b *Type) int {
		return cmp.Or(cmp.Compare(min(a.ID, firstUser), min(b.ID, firstUser)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}
