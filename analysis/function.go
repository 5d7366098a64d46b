package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A function is what is kept of one body. Its nodes are those of its component's graph.
type function struct {
	id        ir.ID
	body      *ir.Function // nil for the stand-in of a function without one
	component *component
	signature dsgraph.Signature
	summary   *dsgraph.Summary // set if it is called from outside its component, or may be
	entry     bool

	starts   []int32         // by value: its first in places
	places   []dsgraph.Place // where the values point; for a variable, its contents
	accesses []access
	spans    []touch // of the accesses
	effects  []effect
	sites    []site
	targets  []target

	sources []ir.ID     // the calls that all its results come from, if each may be an allocation
	size    model.Count // of the memory that it returns, if it has sources
}

// A touch is some bytes of a node.
type touch struct {
	node dsgraph.NodeID
	dsgraph.Span
}

type access struct {
	at       ir.ID
	end      int32 // of its touches in function.spans, which follow those of the access before
	variable int32 // the index of its site if that is a variable, or -1
	direct   bool
}

// An effect is a read or write by a library function.
type effect struct {
	at    ir.ID
	node  dsgraph.NodeID
	flags Flags
}

type site struct {
	at       ir.ID
	class    Class
	proposed bool // it is a site only if its callee turns out to allocate
	size     int64
	cell     dsgraph.Cell // null for a variable
	loads    []int32      // of a variable: the instructions whose bytes are moved into it
}

// A target is a pointer that an instruction calls through, or has the library call.
type target struct {
	at       ir.ID
	node     dsgraph.NodeID
	callback bool
}

// lists are those of a function while they grow.
type lists struct {
	accesses []access
	spans    []touch
	sites    []site
}

// keep takes back the lists that fn has grown, and returns copies with no room to spare.
func (l *lists) keep(fn *function) ([]access, []touch, []site) {
	*l = lists{fn.accesses, fn.spans, fn.sites}
	return slices.Clone(l.accesses), slices.Clone(l.spans), slices.Clone(l.sites)
}

// keepValues saves where the values point, for queries.
func (b *builder) keepValues() {
	fn, count := b.fn, 0
	fn.accesses, fn.spans, fn.sites = b.lists.keep(fn)
	for i := range b.lanes {
		count += len(b.lanes[i].refs)
	}
	fn.starts, fn.places = make([]int32, len(b.values)+1), make([]dsgraph.Place, 0, count)
	for i := range b.values {
		if val := &b.values[i]; val.marks&tracked != 0 {
			for _, l := range b.lanes[val.lane:][:b.shapes.of(b.operand(int32(i)).Type).lanes] {
				for _, r := range l.refs {
					fn.places = append(fn.places, r.place())
				}
			}
		}
		fn.starts[i+1] = int32(len(fn.places))
	}
}

// move renumbers the nodes of fn after its graph is closed.
func (fn *function) move(moved []dsgraph.Cell) {
	for i, p := range fn.places {
		if p.Node != computed {
			fn.places[i] = moved[p.Node].Place(p.Offsets)
		}
	}
	for i, t := range fn.spans {
		fn.spans[i].node, fn.spans[i].Offsets = moved[t.node].Node, t.Shift(moved[t.node].Offset)
	}
	for i := range fn.effects {
		fn.effects[i].node = moved[fn.effects[i].node].Node
	}
	for i := range fn.sites {
		fn.sites[i].cell = fn.sites[i].cell.Moved(moved)
	}
	for i := range fn.targets {
		fn.targets[i].node = moved[fn.targets[i].node].Node
	}
	for i, c := range fn.signature.Results {
		fn.signature.Results[i] = c.Moved(moved)
	}
}
