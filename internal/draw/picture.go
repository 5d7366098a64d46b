// Package draw makes pictures of function graphs and of the call graph, as DOT and SVG, and gives
// the same graphs a form for JSON.
package draw

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"os/exec"
	"strings"

	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/multi"

	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A Graph is what can be drawn.
type Graph interface {
	Picture() *Picture
	WriteJSON(io.Writer) error
}

func newEncoder(w io.Writer, prefix string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	return encoder
}

// maxLayout is the number of boxes and arrows past which Graphviz may take minutes.
const maxLayout = 1500

// A Picture is boxes and arrows with Graphviz's attributes.
type Picture struct {
	graph  *multi.DirectedGraph
	title  string
	boxes  int64
	arrows int64
}

func newPicture(title string) *Picture {
	return &Picture{graph: multi.NewDirectedGraph(), title: title}
}

// attributes are keys and values in turn.
type attributes []string

func (a attributes) Attributes() []encoding.Attribute {
	list := make([]encoding.Attribute, len(a)/2)
	for i := range list {
		list[i] = encoding.Attribute{Key: a[2*i], Value: a[2*i+1]}
	}
	return list
}

type box struct {
	attributes
	id int64
}

func (b *box) ID() int64 { return b.id }

// box adds a node whose label is in Graphviz's HTML-like markup.
func (p *Picture) box(markup string, more ...string) *box {
	b := &box{attributes: append(attributes{"label", "<" + markup + ">"}, more...), id: p.boxes}
	p.boxes++
	p.graph.AddNode(b)
	return b
}

// An end is where an arrow meets a box: at one side of a cell of its table, or anywhere.
type end struct {
	*box
	port, side string
}

type arrow struct {
	multi.Line
	attributes
	tail, head end
}

func (a *arrow) FromPort() (port, compass string) { return a.tail.port, a.tail.side }

func (a *arrow) ToPort() (port, compass string) { return a.head.port, a.head.side }

func (p *Picture) arrow(tail, head end, more ...string) {
	line := multi.Line{F: tail.box, T: head.box, UID: p.arrows}
	p.graph.SetLine(&arrow{Line: line, attributes: more, tail: tail, head: head})
	p.arrows++
}

// styled gives gonum's encoder the attributes of a whole picture.
type styled struct {
	*multi.DirectedGraph
	title string
}

func (s styled) DOTAttributers() (whole, node, edge encoding.Attributer) {
	const font = "Helvetica"
	whole = attributes{"label", "<" + text(s.title) + ">", "labelloc", "t", "fontname", font, "rankdir", "LR", "nodesep", "0.2"}
	node = attributes{"fontname", font, "fontsize", "11", "shape", "plain"}
	edge = attributes{"fontname", font, "fontsize", "9", "color", "#555555", "arrowsize", "0.7"}
	return whole, node, edge
}

// WriteDOT writes the picture in Graphviz's language.
func (p *Picture) WriteDOT(w io.Writer) error {
	source, err := dot.MarshalMulti(styled{p.graph, p.title}, "dsa", "", "  ")
	if err == nil {
		_, err = w.Write(append(source, '\n'))
	}
	return err
}

// SVG lays the picture out with Graphviz's dot. advice says how to get a smaller picture.
func (p *Picture) SVG(ctx context.Context, advice string) ([]byte, error) {
	if p.boxes+p.arrows > maxLayout {
		return nil, fmt.Errorf("the picture has %d boxes and %d arrows, and SVG is limited to %d in all: %s, or write DOT",
			p.boxes, p.arrows, maxLayout, advice)
	}
	program, err := tool.Find(ctx, "dot")
	if err != nil {
		return nil, err
	}
	var source, svg bytes.Buffer
	if err := p.WriteDOT(&source); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, "-Tsvg")
	cmd.Stdin = &source
	err = tool.Run(cmd, &svg)
	return svg.Bytes(), err
}

// text returns markup that shows s as it is, cut to a width that a box can bear. Graphviz expands
// \N and the like in markup too, so a backslash is doubled.
func text(s string) string {
	const width = 64
	runes := []rune(source.Printable(s))
	if len(runes) > width {
		runes = append(runes[:width-1], '…')
	}
	return strings.ReplaceAll(html.EscapeString(string(runes)), `\`, `\\`)
}

// soft returns markup for s in small grey type.
func soft(s string) string {
	return `<font color="#555555" point-size="9">` + text(s) + " </font>" // Graphviz refuses an empty element
}
