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

var verdictColors = [...]string{
	typesafety.Safe:    "#d5eed5",
	typesafety.Unsafe:  "#f7c9c6",
	typesafety.Unknown: unknownColor,
}

// The ports of a node's table, besides those of its rows.
const (
	headPort = "head"
	restPort = "rest"
)

// The sides of a cell, as Graphviz names them.
const (
	east = "e"
	west = "w"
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
	for i := range s.Nodes {
		drawLinks(p, &s.Nodes[i], tables)
	}
	s.drawValues(p, tables)
	return p
}

// drawLinks draws the links of a node. One dotted arrow stands for all that leave the cut.
func drawLinks(p *Picture, n *Node, tables map[int]*table) {
	own := tables[n.ID]
	drawn := map[[2]end]bool{}
	beyond := 0
	for _, link := range n.Links {
		target := tables[link.To.Node]
		if target == nil {
			beyond++
			continue
		}
		tail := own.exit(link.Offset)
		head := target.entry(link.To.Offset)
		if target == own {
			head = end{own.box, headPort, east}
		}
		if !drawn[[2]end{tail, head}] {
			drawn[[2]end{tail, head}] = true
			p.arrow(tail, head, offsetLabel(link.To.Offset, head)...)
		}
	}
	if beyond > 0 {
		more := p.box(soft(fmt.Sprintf("%d more", beyond)))
		p.arrow(end{own.box, headPort, east}, end{box: more}, "style", "dotted")
	}
}

// newTable chooses the rows of a node: its fields and the pointers that are only copied. Where there
// are too many, the unsafe ones and the pointers stay.
func newTable(n *Node) *table {
	rows := slices.Clone(n.Fields)
	hasRow := map[int64]bool{}
	for _, f := range rows {
		hasRow[f.Offset] = true
	}
	isLink := map[int64]bool{}
	for _, link := range n.Links {
		isLink[link.Offset] = true
		if !hasRow[link.Offset] {
			hasRow[link.Offset] = true
			rows = append(rows, describe.Field{Offset: link.Offset, Verdict: n.Verdict})
		}
	}
	var unsafe, links, others []describe.Field
	for _, f := range rows {
		switch {
		case f.Verdict == typesafety.Unsafe:
			unsafe = append(unsafe, f)
		case isLink[f.Offset]:
			links = append(links, f)
		default:
			others = append(others, f)
		}
	}
	rows = slices.Concat(unsafe, links, others)
	shown := min(len(rows), shownRows)
	t := &table{rows: rows[:shown], omitted: len(rows) - shown}
	slices.SortStableFunc(t.rows, func(a, b describe.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	return t
}

// markup returns the table of a node in Graphviz's HTML-like language.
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
		color := rowColor(f.Verdict, n.Verdict)
		fmt.Fprintf(&b, `<hr/><tr><td port="in%d" align="right" bgcolor="%s">%s</td>`, i, color, soft(f.Offsets()))
		fmt.Fprintf(&b, `<td align="left" bgcolor="%s">%s</td>`, color, text(f.Name))
		fmt.Fprintf(&b, `<td port="out%d" align="left" bgcolor="%s">%s</td></tr>`, i, color, text(cmp.Or(f.Type, "copied")))
	}
	if t.omitted > 0 {
		more := soft(fmt.Sprintf("%d more fields", t.omitted))
		fmt.Fprintf(&b, `<hr/><tr><td colspan="3" port="%s">%s</td></tr>`, restPort, more)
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
		return end{t.box, restPort, east}
	}
	return end{t.box, fmt.Sprint("out", i), east}
}

// entry returns where an arrow to an offset ends: at its row, or for the start at the head.
func (t *table) entry(offset int64) end {
	if i := t.rowAt(offset); i >= 0 && offset != 0 {
		return end{t.box, fmt.Sprint("in", i), west}
	}
	return end{t.box, headPort, west}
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
	type label struct {
		Cell
		name string
	}
	listed := map[label]bool{}
	for _, v := range s.Values {
		own := v.Variables
		if len(own) == 0 && v.notable {
			own = []string{v.Name}
		}
		if len(own) > 0 && names[v.To] == nil {
			cells = append(cells, v.To)
		}
		for _, name := range own {
			if !listed[label{v.To, name}] {
				listed[label{v.To, name}] = true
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
		value := p.box(strings.Join(lines, "<br/>"),
			"shape", "box", "style", "rounded", "width", "0", "height", "0", "color", "#888888")
		p.arrow(end{box: value}, head, offsetLabel(c.Offset, head)...)
	}
}
