package draw

import (
	"cmp"
	"io"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A Structure is the data-structure graph of one function, or a part of it.
type Structure struct {
	Function string            `json:"function"`
	Phase    string            `json:"phase"`
	Nodes    []Node            `json:"nodes"`
	Values   []Value           `json:"values"`
	Objects  []describe.Object `json:"objects"`

	centre      []int64
	objectIndex map[ir.ID]int // by site
}

// A Node is a set of objects that the analysis does not tell apart.
type Node struct {
	ID       int                `json:"id"`
	Verdict  typesafety.Verdict `json:"verdict"`
	Flags    []string           `json:"flags"`
	Size     int64              `json:"size"`
	Period   int64              `json:"period"`
	Objects  []int              `json:"objects"` // indices into Structure.Objects
	External bool               `json:"external"`
	Fields   []describe.Field   `json:"fields"`
	Links    []Link             `json:"links"` // also those that leave the cut

	sites int // all of them, however many are in Objects
}

// A Cell is a place in a node.
type Cell struct {
	Node   int   `json:"node"`
	Offset int64 `json:"offset"`
}

// A Link says that the pointer at an offset may point to a cell.
type Link struct {
	Offset int64 `json:"offset"`
	To     Cell  `json:"to"`
}

// A Value is a value of the IR, or "return", and a cell that it may point to.
type Value struct {
	Name      string   `json:"name"`
	Variables []string `json:"variables,omitempty"` // of the source, that hold it
	To        Cell     `json:"to"`

	notable bool // it is worth drawing even without a variable
}

// A View says which graph to show, and how much of it.
type View struct {
	Function ir.ID
	Phase    string
	Graph    *analysis.Graph
	Cut      Cut
	Brief    bool // name only as many objects of a node as a picture shows
}

// WriteJSON writes the nodes, values and objects.
func (s *Structure) WriteJSON(w io.Writer) error { return newEncoder(w, "").Encode(s) }

// FunctionGraph names the parts of a function's graph.
func FunctionGraph(p *describe.Program, v View) *Structure {
	s := &Structure{
		Function: p.Names.Symbol(v.Function), Phase: v.Phase, centre: v.Cut.Centre,
		Nodes: []Node{}, Values: []Value{}, Objects: []describe.Object{}, objectIndex: map[ir.ID]int{},
	}
	near := v.Cut.ofStructure(v.Graph)
	for id := range v.Graph.Nodes {
		if !near(int64(id)) {
			continue
		}
		n := &v.Graph.Nodes[id]
		node := newNode(id, n)
		if n.Objects != nil {
			s.addObjects(p, &node, n.Objects, v.Brief)
		}
		s.addFields(p, &node, n.Fields)
		s.Nodes = append(s.Nodes, node)
	}
	s.addValues(p, v)
	s.Values = slices.DeleteFunc(s.Values, func(v Value) bool { return !near(int64(v.To.Node)) })
	return s
}

func newNode(id int, n *analysis.Node) Node {
	node := Node{
		ID: id, Verdict: typesafety.VerdictOf(n.Status), Flags: describe.Flags(n.Flags), Size: n.Size, Period: n.Period,
		Objects: []int{}, Fields: []describe.Field{}, Links: make([]Link, len(n.Links)),
	}
	for i, link := range n.Links {
		node.Links[i] = Link{link.Offset, Cell(link.To)}
	}
	return node
}

func (s *Structure) addObjects(p *describe.Program, node *Node, objects *analysis.Objects, brief bool) {
	sites := objects.Sites
	node.sites = len(sites)
	node.External = objects.External
	if brief {
		sites = sites[:min(len(sites), shownObjects)]
	}
	for _, site := range sites {
		index, ok := s.objectIndex[site]
		if !ok {
			index = len(s.Objects)
			s.objectIndex[site] = index
			s.Objects = append(s.Objects, p.Object(site))
		}
		node.Objects = append(node.Objects, index)
	}
}

// addFields names the fields by the declaration of the node's objects, if they have just one.
func (s *Structure) addFields(p *describe.Program, node *Node, fields []analysis.Field) {
	var declared *srctype.Type
	for _, i := range node.Objects {
		t := s.Objects[i].Declared
		if node.sites > len(node.Objects) || t != nil && declared != nil && t != declared {
			declared = nil
			break
		}
		declared = cmp.Or(declared, t)
	}
	for _, f := range fields {
		if f.Type.Typed() {
			node.Fields = append(node.Fields, p.Field(f, declared))
		}
	}
}

func (s *Structure) addValues(p *describe.Program, v View) {
	m := p.Module()
	f := m.Globals[v.Function].Body
	holders := p.Holders(f)
	hasVariables := m.Globals[f.ID].Dbg != 0
	for _, b := range v.Graph.Values {
		untyped := ir.Value{Kind: b.Value.Kind, N: b.Value.N}
		value := Value{Name: f.ValueName(b.Value), Variables: holders[untyped], To: Cell(b.Cell)}
		switch b.Value.Kind {
		case ir.GlobalValue:
			value.Name = "@" + ir.Quote(m.Globals[b.Value.N].Name)
		case ir.ParamValue:
			value.notable = true
		case ir.InstrValue:
			value.notable = !hasVariables && p.Site(f.First+ir.ID(b.Value.N)) == nil
		default:
			continue
		}
		s.Values = append(s.Values, value)
	}
	for _, c := range v.Graph.Return {
		s.Values = append(s.Values, Value{Name: "return", To: Cell(c), notable: true})
	}
}
