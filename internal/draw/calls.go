package draw

import (
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// Calls is a call graph, or a part of it.
type Calls struct {
	Functions []Function `json:"functions"`

	centre []int64
}

// A Function is a node of the call graph. Unseen code is one too, with the id -1.
type Function struct {
	ID       int64            `json:"id"`
	Name     string           `json:"name"`
	Symbol   string           `json:"symbol,omitempty"`
	Defined  bool             `json:"defined"`
	Reached  bool             `json:"reached"`
	Location *source.Location `json:"location,omitempty"`
	Direct   []int64          `json:"direct"`   // the callees that it names
	Indirect []int64          `json:"indirect"` // those that it reaches only through a pointer or a library
}

// CallGraph returns a cut of the call graph. Of the functions without a body it has those that are
// called, or none if onlyDefined is set.
func CallGraph(p *describe.Program, cut Cut, onlyDefined bool) *Calls {
	g := p.CallGraph()
	near := everything
	if len(cut.Centre) > 0 {
		near = cut.within(gonumStep(g.From), gonumStep(g.To))
	}
	kept := map[int64]bool{}
	var nodes []graph.Node
	for _, n := range graph.NodesOf(g.Nodes()) {
		id := n.ID()
		defined := n != analysis.Outside && p.Module().Globals[id].Body != nil
		used := !onlyDefined && (g.To(id).Len() > 0 || g.From(id).Len() > 0)
		if near(id) && (defined || used || slices.Contains(cut.Centre, id)) {
			kept[id] = true
			nodes = append(nodes, n)
		}
	}
	c := &Calls{Functions: make([]Function, len(nodes)), centre: cut.Centre}
	for i, n := range nodes {
		f := newFunction(p, n)
		for callees := g.From(f.ID); callees.Next(); {
			switch e := g.Edge(f.ID, callees.Node().ID()).(*analysis.CallEdge); {
			case !kept[e.Callee.ID()]:
			case e.Direct:
				f.Direct = append(f.Direct, e.Callee.ID())
			default:
				f.Indirect = append(f.Indirect, e.Callee.ID())
			}
		}
		c.Functions[i] = f
	}
	return c
}

func newFunction(p *describe.Program, n graph.Node) Function {
	f := Function{ID: n.ID(), Name: "(unseen code)", Reached: true, Direct: []int64{}, Indirect: []int64{}}
	if n == analysis.Outside {
		return f
	}
	id := ir.ID(f.ID)
	g := &p.Module().Globals[id]
	f.Name = p.Names.Symbol(id)
	f.Symbol = g.Name
	f.Defined = g.Body != nil
	if f.Defined {
		f.Reached = p.Reached(id)
		f.Location = new(p.Names.Locate(id))
	}
	return f
}

// Picture draws a box for each function. An arrow is dashed if no call names the callee.
func (c *Calls) Picture() *Picture {
	p := newPicture("Call graph")
	boxes := make(map[int64]end, len(c.Functions))
	for _, f := range c.Functions {
		look := attributes{"shape", "box", "height", "0.3", "style", "rounded,filled", "fillcolor", "#e3edf9"}
		switch {
		case f.ID == analysis.Outside.ID():
			look[len(look)-1] = unknownColor
		case !f.Defined:
			look[len(look)-1] = "white"
		case !f.Reached:
			look[len(look)-1] = "#dddddd"
		}
		if slices.Contains(c.centre, f.ID) {
			look = append(look, "penwidth", "2.5")
		}
		boxes[f.ID] = end{box: p.box(text(f.Name)+" ", look...)}
	}
	for _, f := range c.Functions {
		for _, callee := range f.Direct {
			p.arrow(boxes[f.ID], boxes[callee])
		}
		for _, callee := range f.Indirect {
			p.arrow(boxes[f.ID], boxes[callee], "style", "dashed")
		}
	}
	return p
}
