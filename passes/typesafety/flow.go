package typesafety

import (
	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A flow finds the conflicts that lie on one pointer's own data flow.
//
// The analysis is sound, so it merges objects, and the witness that it keeps for some bytes may
// be an effect of that. A flow never merges. It follows each pointer through offsets, variables,
// calls and returns, gives up where two pointers meet, and compares the accesses that it passed.
// It looks only at accesses that the analysis called unsafe, and changes no verdict.
type flow struct {
	r         *analysis.Result
	m         *ir.Module
	unsafe    []bool     // by the ID of an access
	summaries []*summary // by the ID of a function
	tags      map[ir.MD]tag
	tagged    bool // an unsafe access has a TBAA tag
	homes     map[home]*root
	shared    []*root // those of homes, in the order of their discovery
	merger    merger
	found     []candidate
}

// A summary is what a function does to the pointers that it takes and returns.
type summary struct {
	params   [][]touch
	returned []touch // the accesses to the result, if that is no parameter
	site     ir.ID   // where the result is allocated, or NoID
	param    int     // the parameter that is returned, or -1
	offset   int64   // of the result from that parameter, or from the offsets in returned
}

// A home is a place that functions share: a global, the fields of a struct, or whatever one
// global or field points to.
type home struct {
	global  ir.ID  // one more than the ID of the global, or 0
	name    string // of the struct
	tag     ir.MD  // stands for the name of a struct that has none
	offset  int64
	pointee bool
}

// A tag is what a TBAA node says of an access.
type tag struct {
	field home        // its name and tag are zero unless the access goes through a struct
	kind  ir.TypeKind // see tagKind
}

func (h home) known() bool { return h.global != 0 || h.name != "" || h.tag != 0 }

// ownFlow returns the conflicts that a flow finds in r.
func ownFlow(r *analysis.Result) []candidate {
	m := r.Module()
	w := &flow{
		r: r, m: m, unsafe: make([]bool, m.NumIDs()), summaries: make([]*summary, len(m.Globals)),
		tags: map[ir.MD]tag{}, homes: map[home]*root{},
	}
	some := false
	for _, a := range r.Accesses() {
		if a.Conflict == nil {
			continue
		}
		some, w.unsafe[a.At] = true, true
		if !w.tagged {
			_, in := m.Instr(a.At)
			w.tagged = in.TBAA != 0
		}
	}
	for id := 0; some && id < len(m.Globals); id++ {
		w.summary(ir.ID(id))
	}
	for _, shared := range w.shared {
		w.compare(shared, nil)
	}
	return w.found
}

// summary traces a function once. It returns nil for a declaration, and for a recursive call.
func (w *flow) summary(id ir.ID) *summary {
	f := w.m.Globals[id].Body
	if f == nil || w.summaries[id] == inProgress {
		return nil
	}
	if w.summaries[id] == nil {
		w.summaries[id] = inProgress
		w.summaries[id] = w.trace(f)
	}
	return w.summaries[id]
}

var inProgress = new(summary)

func (w *flow) tag(md ir.MD) tag {
	t, ok := w.tags[md]
	if !ok {
		node, _ := w.m.TBAA(md)
		t.kind = tagKind(node)
		switch {
		case len(node.Path) < 2:
		case node.Base == "":
			t.field = home{tag: md, pointee: true}
		default:
			t.field = home{name: node.Base, offset: node.Offset, pointee: true}
		}
		w.tags[md] = t
	}
	return t
}

// home returns the root that gathers what all functions do to a home.
func (w *flow) home(h home) *root {
	shared := w.homes[h]
	if shared == nil {
		shared = &root{site: ir.NoID, global: h.global != 0, via: analysis.ViaPointer}
		if h.pointee {
			shared.via = analysis.ViaMerge
		}
		w.homes[h], w.shared = shared, append(w.shared, shared)
	}
	return shared
}
