package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// How much of a node is drawn.
const (
	shownObjects = 3
	shownRows    = 20
	shownValues  = 4 // of those that point to one cell
)

const unknownColor = "#fbeab8"

var verdictColors = [...]string{typesafety.Safe: "#d5eed5", typesafety.Unsafe: "#f7c9c6", typesafety.Unknown: unknownColor}

// The ports of a node's table, besides those of its rows.
const (
	headPort = "head"
	restPort = "rest"
)

// A table is the box of a node: its objects and flags, then a row for each field.
type table struct {
	*box
	rows    []describe.Field
	omitted int
}

// Picture draws a table for each node, coloured by verdict, with an arrow for each link and value.
func (s *Structure) Picture() *Picture {
	p := newPicture(s.Function + ", " + s.Phase)
	tables := map[int]*table{}
	for i := range s.Nodes {
		n := &s.Nodes[i]
		t := newTable(n)
		t.box = p.box(s.markup(n, t))
		tables[n.ID] = t
	}
	for _, n := range s.Nodes {
		drawn := map[[2]end]bool{}
		beyond := 0
		for _, link := range n.Links {
			target := tables[link.To.Node]
			if target == nil {
				beyond++
				continue
			}
			tail := tables[n.ID].exit(link.Offset)
			head := target.entry(link.To.Offset)
			if link.To.Node == n.ID {
				head = end{target.box, headPort, "e"}
			}
			if !drawn[[2]end{tail, head}] {
				drawn[[2]end{tail, head}] = true
				p.arrow(tail, head, offsetLabel(link.To.Offset, head)...)
			}
		}
		if beyond > 0 {
			p.arrow(end{tables[n.ID].box, headPort, "e"}, end{box: p.box(soft(fmt.Sprintf("%d more", beyond)))}, "style", "dotted")
		}
	}
	s.drawValues(p, tables)
	return p
}

// newTable chooses the rows of a node: its fields and the pointers that are only copied. Where there
// are too many, the unsafe ones and the pointers stay.
func newTable(n *Node) *table {
	rows := slices.Clone(n.Fields)
	isLink := map[int64]bool{}
	for _, link := range n.Links {
		isLink[link.Offset] = true
		if !slices.ContainsFunc(rows, func(f describe.Field) bool { return f.Offset == link.Offset }) {
			rows = append(rows, describe.Field{Offset: link.Offset, Verdict: n.Verdict})
		}
	}
	rank := func(f describe.Field) int {
		return slices.Index([]bool{f.Verdict == typesafety.Unsafe, isLink[f.Offset], true}, true)
	}
	slices.SortStableFunc(rows, func(a, b describe.Field) int { return rank(a) - rank(b) })
	t := &table{rows: rows[:min(len(rows), shownRows)], omitted: max(len(rows)-shownRows, 0)}
	slices.SortStableFunc(t.rows, func(a, b describe.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	return t
}

func (s *Structure) markup(n *Node, t *table) string {
	border := 1
	if slices.Contains(s.centre, int64(n.ID)) {
		border = 3
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<table border="%d" cellborder="0" cellspacing="0" cellpadding="3" color="#555555">`, border)
	fmt.Fprintf(&b, `<tr><td colspan="3" port="%s" bgcolor="%s">`, headPort, verdictColors[n.Verdict])
	for _, index := range n.Objects {
		o := s.Objects[index]
		fmt.Fprintf(&b, "<b>%s </b>%s<br/>", text(o.Title()), soft(o.Where()))
	}
	if more := n.sites - len(n.Objects); more > 0 {
		fmt.Fprintf(&b, "and %d more<br/>", more)
	}
	facts := append([]string{n.Verdict.String()}, n.Flags...)
	if n.Period > 0 {
		facts = append(facts, fmt.Sprint("period ", n.Period))
	}
	for line := range slices.Chunk(facts, 4) {
		b.WriteString(soft(strings.Join(line, " · ")) + "<br/>")
	}
	b.WriteString("</td></tr>")
	for i, f := range t.rows {
		fmt.Fprintf(&b, `<hr/><tr><td port="in%d" align="right" bgcolor="%s">%s</td><td align="left" bgcolor="%[2]s">%[4]s</td>`+
			`<td port="out%[1]d" align="left" bgcolor="%[2]s">%[5]s</td></tr>`,
			i, rowColor(f.Verdict, n.Verdict), soft(f.Offsets()), text(f.Name), text(cmp.Or(f.Type, "copied")))
	}
	if t.omitted > 0 {
		fmt.Fprintf(&b, `<hr/><tr><td colspan="3" port="%s">%s</td></tr>`, restPort, soft(fmt.Sprintf("%d more fields", t.omitted)))
	}
	return b.String() + "</table>"
}

// rowColor leaves the rows of a safe node white, so that colour draws the eye to the others.
func rowColor(field, node typesafety.Verdict) string {
	if node == typesafety.Safe {
		return "white"
	}
	return verdictColors[field]
}

// exit returns where the arrow of the pointer at an offset starts.
func (t *table) exit(offset int64) end {
	i := slices.IndexFunc(t.rows, func(f describe.Field) bool { return f.Offset == offset && f.Type == "ptr" })
	if i < 0 {
		i = t.rowAt(offset)
	}
	if i < 0 {
		return end{t.box, restPort, "e"}
	}
	return end{t.box, fmt.Sprint("out", i), "e"}
}

// entry returns where an arrow to an offset ends: at its row, or for the start at the head.
func (t *table) entry(offset int64) end {
	if i := t.rowAt(offset); i >= 0 && offset != 0 {
		return end{t.box, fmt.Sprint("in", i), "w"}
	}
	return end{t.box, headPort, "w"}
}

func (t *table) rowAt(offset int64) int {
	return slices.IndexFunc(t.rows, func(f describe.Field) bool { return f.Offset == offset })
}

// offsetLabel writes on an arrow the offset that its head does not show.
func offsetLabel(offset int64, head end) attributes {
	if offset == 0 || head.port != headPort {
		return nil
	}
	return attributes{"label", fmt.Sprintf("%+d", offset)}
}

// drawValues gives each cell one box with the names of the values that point to it.
func (s *Structure) drawValues(p *Picture, tables map[int]*table) {
	var cells []Cell
	names := map[Cell][]string{}
	for _, v := range s.Values {
		own := v.Variables
		if len(own) == 0 && v.notable {
			own = []string{v.Name}
		}
		if len(own) > 0 && names[v.To] == nil {
			cells = append(cells, v.To)
		}
		for _, name := range own {
			if !slices.Contains(names[v.To], name) {
				names[v.To] = append(names[v.To], name)
			}
		}
	}
	for _, c := range cells {
		var lines []string
		for _, name := range names[c][:min(len(names[c]), shownValues)] {
			lines = append(lines, text(name))
		}
		if more := len(names[c]) - shownValues; more > 0 {
			lines = append(lines, soft(fmt.Sprintf("%d more", more)))
		}
		head := tables[c.Node].entry(c.Offset)
		value := p.box(strings.Join(lines, "<br/>"), "shape", "box", "style", "rounded", "width", "0", "height", "0", "color", "#888888")
		p.arrow(end{box: value}, head, offsetLabel(c.Offset, head)...)
	}
}
