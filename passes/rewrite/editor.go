// Package rewrite changes a module by editing its text, so that all else stays as it was written.
// New code is built with llir/llvm.
//
// New values and blocks get names, and deleted instructions leave their number taken, because
// older releases of LLVM demand that numbered values be consecutive.
package rewrite

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"github.com/dsa-analysis/dsa/ir"
)

// An Editor collects the changes to a module of one file.
type Editor struct {
	m     *ir.Module
	file  *ir.File
	edits []ir.Edit
	edges map[ir.ID]*edge // by their invoke
	tail  strings.Builder // new top-level entities
	added map[string]bool // the names of those

	prefix string // of new names; the file has none that starts with it
	names  int    // how many were given out
}

// New returns an editor for m, which must come from one file.
func New(m *ir.Module) (*Editor, error) {
	if len(m.Files) != 1 {
		return nil, errors.New("only a module of one file can be rewritten: link the files with llvm-link first")
	}
	return &Editor{m: m, file: m.Files[0], added: map[string]bool{}, edges: map[ir.ID]*edge{}}, nil
}

// Write writes the module with the changes.
func (e *Editor) Write(w io.Writer) error {
	edits := append(e.splitEdges(), e.edits...)
	if len(edits) > 0 {
		edits = append(edits, e.dropUseLists()...)
	}
	if e.tail.Len() > 0 {
		end := uint32(len(e.file.Text))
		edits = append(edits, ir.Edit{Start: end, End: end, Text: "\n" + e.tail.String()})
	}
	return e.file.Rewrite(w, edits)
}

// Name returns an unused name, without a sigil.
func (e *Editor) Name() string {
	if e.prefix == "" {
		e.prefix = "dsa."
		for n := 2; strings.Contains(e.file.Text, e.prefix); n *= 2 {
			e.prefix = "dsa" + strconv.Itoa(n) + "."
		}
	}
	e.names++
	return e.prefix + strconv.Itoa(e.names)
}

// SetOperand replaces operand i of an instruction, and keeps its type.
func (e *Editor) SetOperand(id ir.ID, i int, text string) {
	_, bare := e.m.OperandText(id, i)
	e.replace(bare, text)
}

// Before inserts code in front of an instruction.
func (e *Editor) Before(id ir.ID, c *Code) {
	if text := c.text(); text != "" {
		_, span := e.m.Span(id)
		e.insert(span.Start, text+indent)
	}
}

// After inserts code behind an instruction. For an invoke, that is on its normal edge.
func (e *Editor) After(id ir.ID, c *Code) {
	text := c.text()
	if text == "" {
		return
	}
	_, in := e.m.Instr(id)
	if in.Op != ir.OpInvoke {
		e.insert(in.Span.End, indent+text)
		return
	}
	if e.edges[id] == nil {
		e.edges[id] = &edge{label: e.Name()}
	}
	e.edges[id].code += indent + text
}

// Delete removes a call whose result is void, or an integer that nothing uses, or an invoke whose
// result is void.
func (e *Editor) Delete(id ir.ID) {
	f, in := e.m.Instr(id)
	switch {
	case in.Op == ir.OpInvoke:
		// The edges stay, and with them the phis and landing pads that they lead to.
		const nothing = "llvm.donothing"
		if _, exists := e.m.Lookup(nothing); !exists {
			e.declare(llir.NewFunc(nothing, types.Void))
		}
		unwind := len(f.Operands(in)) - 1
		labels := fmt.Sprintf("to label %s unwind label %s", e.Operand(id, unwind-1), e.Operand(id, unwind))
		e.replace(in.Span, "invoke void @"+nothing+"() "+labels)
	case e.m.Type(in.Type).Kind != ir.TypeVoid:
		e.replace(in.Span, fmt.Sprintf("%s = freeze %s 0", e.nameOf(id), e.m.TypeString(in.Type)))
	default:
		e.erase(in.Span)
	}
}

// erase removes some text, and with it its line if nothing else is on that.
func (e *Editor) erase(span ir.Span) {
	before := strings.TrimRight(e.file.Text[:span.Start], " \t")
	after, endsLine := strings.CutPrefix(strings.TrimLeft(e.file.Text[span.End:], " \t\r"), "\n")
	if endsLine && strings.HasSuffix(before, "\n") {
		span.Start = uint32(len(before))
		span.End = uint32(len(e.file.Text) - len(after))
	}
	e.replace(span, "")
}

func (e *Editor) replace(span ir.Span, text string) {
	e.edits = append(e.edits, ir.Edit{Start: span.Start, End: span.End, Text: text})
}

func (e *Editor) insert(at uint32, text string) { e.replace(ir.Span{Start: at, End: at}, text) }

// dropUseLists removes the uselistorder directives, which hold only while no use comes or goes.
func (e *Editor) dropUseLists() (edits []ir.Edit) {
	const keyword = "uselistorder"
	if !strings.Contains(e.file.Text, keyword) {
		return nil
	}
	offset := 0
	for line := range strings.Lines(e.file.Text) {
		code := strings.TrimSpace(line)
		if strings.HasPrefix(code, keyword) && strings.HasSuffix(code, "}") {
			edits = append(edits, ir.Edit{Start: uint32(offset), End: uint32(offset + len(line))})
		}
		offset += len(line)
	}
	return edits
}
