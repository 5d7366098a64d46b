package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// How much of a graph is drawn.
const (
	graphNeighbours = 3 // nodes on each side
	graphFields     = 6 // of the node in the middle
	graphSites      = 2 // of each node
)

// A node is a box in the picture of a graph.
type node struct {
	Column  int        `json:"column"`
	Verdict string     `json:"verdict,omitempty"`
	Lines   []nodeLine `json:"lines"`
}

type nodeLine struct {
	Text    string `json:"text"`
	Verdict string `json:"verdict,omitempty"`
	Soft    bool   `json:"soft,omitempty"`
	To      *int   `json:"to,omitempty"` // the box that an edge leads to
}

func (n *node) add(l nodeLine) {
	l.Text = source.Printable(l.Text)
	n.Lines = append(n.Lines, l)
}

// A sketch is the part of a function's graph that is drawn for one finding. Box 0 is the memory
// in conflict, with what points to it on the left and what it points to on the right.
type sketch struct {
	*Document
	graph *analysis.Graph
	boxes []node
	box   map[int]int // by node of the graph
}

// graph returns nil for a run, and for a finding between initialisers.
func (d *Document) graph(e *entry) []node {
	if d.static == nil {
		return nil
	}
	for _, u := range e.Uses {
		if g, cell, ok := d.cellOf(u.id); ok {
			s := sketch{Document: d, graph: g, box: map[int]int{}}
			s.open(cell.Node, 1)
			s.addPointers(e)
			s.addFields(e, cell)
			s.addReferrers(cell.Node)
			return s.boxes
		}
	}
	return nil
}

// cellOf returns the graph of an access's function, and the place in it that the access touches.
func (d *Document) cellOf(access ir.ID) (*analysis.Graph, analysis.Cell, bool) {
	m := d.names.Module()
	f, in := m.Instr(access)
	if f == nil {
		return nil, analysis.Cell{}, false
	}
	address, _, ok := source.Accessed(f, in)
	if !ok {
		return nil, analysis.Cell{}, false
	}
	build, _ := d.graphs.LoadOrStore(f.ID, sync.OnceValue(func() *analysis.Graph {
		return d.static.Result.Graph(f.ID, analysis.TopDown)
	}))
	g := build.(func() *analysis.Graph)()
	for _, a := range []source.Address{{Base: address}, source.Decompose(m, f, address)} {
		for _, b := range g.Values {
			if b.Value.Kind == a.Base.Kind && b.Value.N == a.Base.N {
				return g, analysis.Cell{Node: b.Node, Offset: b.Offset + a.Offset}, true
			}
		}
	}
	return nil, analysis.Cell{}, false
}

// open starts the box of a node, with the objects that it holds.
func (s *sketch) open(index, column int) int {
	n := &s.graph.Nodes[index]
	box := node{Column: column, Verdict: typesafety.VerdictOf(n.Status).String()}
	var sites []ir.ID
	if n.Objects != nil {
		sites = n.Objects.Sites
	}
	for _, site := range head(sites, graphSites) {
		l := s.position(s.remark(site, ""))
		box.add(nodeLine{Text: cmp.Or(s.names.Object(site).Name, "object") + " (" + shortPlace(l) + ")"})
	}
	var notes []string
	if more := len(sites) - graphSites; more > 0 {
		notes = append(notes, "and "+plural(more, "more site", "more sites"))
	}
	if len(sites) == 0 {
		notes = append(notes, "no known site")
	}
	if n.Flags&analysis.Folded != 0 {
		notes = append(notes, "folded")
	} else if n.Period > 0 {
		notes = append(notes, fmt.Sprintf("repeats every %d", n.Period))
	}
	if len(notes) > 0 {
		box.add(nodeLine{Text: strings.Join(notes, ", "), Soft: true})
	}
	s.box[index], s.boxes = len(s.boxes), append(s.boxes, box)
	return s.box[index]
}

// addPointers draws the uses of the finding.
func (s *sketch) addPointers(e *entry) {
	for _, u := range e.Uses {
		box := node{}
		box.add(nodeLine{Text: cmp.Or(u.Expr, "memory"), To: new(0)})
		box.add(nodeLine{Text: u.Action + " as " + u.Type + " (" + shortPlace(u.Location.Own()) + ")", Soft: true})
		s.boxes = append(s.boxes, box)
	}
}

// addFields draws the fields nearest to the conflict, and the nodes that they point to.
func (s *sketch) addFields(e *entry, at analysis.Cell) {
	n := &s.graph.Nodes[at.Node]
	fields := slices.DeleteFunc(slices.Clone(n.Fields), func(f analysis.Field) bool { return !f.Type.Typed() })
	distance := func(f analysis.Field) int64 { return max(f.Offset-at.Offset, at.Offset-f.Offset) }
	slices.SortStableFunc(fields, func(a, b analysis.Field) int { return cmp.Compare(distance(a), distance(b)) })
	shown := head(fields, graphFields)
	slices.SortStableFunc(shown, func(a, b analysis.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	first := len(s.boxes)
	for _, f := range shown {
		line := nodeLine{Text: fmt.Sprintf("%+d %s", f.Offset, f.Type), Verdict: typesafety.VerdictOf(f.Status).String()}
		if name := s.memberOf(e, f); name != "" {
			line.Text += " " + name
		}
		link := slices.IndexFunc(n.Links, func(l analysis.Link) bool { return l.Offset == f.Offset })
		if link >= 0 && f.Type == dsgraph.Pointer {
			to := n.Links[link].To.Node
			if _, drawn := s.box[to]; !drawn && len(s.boxes)-first < graphNeighbours {
				s.open(to, 2)
			}
			if box, drawn := s.box[to]; drawn {
				line.To = &box
			}
		}
		s.boxes[0].add(line)
	}
	if more := len(fields) - len(shown); more > 0 {
		s.boxes[0].add(nodeLine{Text: "and " + plural(more, "more field", "more fields"), Soft: true})
	}
}

// memberOf names a field by an access to it. It keeps to the functions of the finding, whose debug
// info has been read already.
func (s *sketch) memberOf(e *entry, field analysis.Field) string {
	m := s.names.Module()
	f, _ := m.Instr(field.At)
	for _, u := range e.Uses {
		if own, _ := m.Instr(u.id); own == f {
			return s.names.Access(field.At).Member()
		}
	}
	return ""
}

// addReferrers draws some nodes that point to the one in the middle.
func (s *sketch) addReferrers(middle int) {
	first := len(s.boxes)
	for i := 0; i < len(s.graph.Nodes) && len(s.boxes)-first < graphNeighbours; i++ {
		links := s.graph.Nodes[i].Links
		link := slices.IndexFunc(links, func(l analysis.Link) bool { return l.To.Node == middle })
		if _, drawn := s.box[i]; link >= 0 && !drawn {
			box := s.open(i, 0)
			s.boxes[box].add(nodeLine{Text: fmt.Sprintf("%+d ptr", links[link].Offset), To: new(0)})
		}
	}
}

func shortPlace(l source.Location) string { return fmt.Sprintf("%s:%d", filepath.Base(l.File), l.Line) }
