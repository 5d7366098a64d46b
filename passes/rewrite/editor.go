// Package rewrite changes a module by editing its text, so that all else stays as it was written.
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

	"github.com/dsa-analysis/dsa/ir"
)

// An Editor collects the changes to a module of one file.
type Editor struct {
	m        *ir.Module
	file     *ir.File
	edits    []ir.Edit
	tail     strings.Builder // new top-level entities
	prefix   string          // of new names; the file has none that starts with it
	names    int
	declared map[string]bool
	edges    map[ir.ID]*Code // the code on the normal edge of each invoke
}

// New returns an editor for m, which must come from one file.
func New(m *ir.Module) (*Editor, error) {
	if len(m.Files) != 1 {
		return nil, errors.New("only a module of one file can be rewritten: link the files with llvm-link first")
	}
	return &Editor{m: m, file: m.Files[0], declared: map[string]bool{}, edges: map[ir.ID]*Code{}}, nil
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

// Pointer returns the type of a pointer to elem: "ptr", or elem* in a file with typed pointers.
func (e *Editor) Pointer(elem string) string {
	if e.file.Typed {
		return elem + "*"
	}
	return "ptr"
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

// Append adds a top-level entity at the end of the file.
func (e *Editor) Append(format string, args ...any) { fmt.Fprintf(&e.tail, format+"\n", args...) }

// Declare declares a function that does not throw, unless the module has that name already.
func (e *Editor) Declare(result, name string, params ...string) {
	if _, exists := e.m.Lookup(name); !exists && !e.declared[name] {
		e.declared[name] = true
		e.Append("declare %s @%s(%s) nounwind", result, ir.Quote(name), strings.Join(params, ", "))
	}
}

// Operand returns the text of operand i of an instruction, without its type.
func (e *Editor) Operand(id ir.ID, i int) string {
	_, bare := e.m.OperandText(id, i)
	return e.file.Text[bare.Start:bare.End]
}

// PointerOperand returns operand i of an instruction, a pointer in address space 0, with its type.
func (e *Editor) PointerOperand(id ir.ID, i int) string {
	if e.file.Typed {
		return e.m.OperandTypeText(id, i) + " " + e.Operand(id, i)
	}
	return "ptr " + e.Operand(id, i)
}

// SetOperand replaces operand i of an instruction, and keeps its type.
func (e *Editor) SetOperand(id ir.ID, i int, text string) {
	_, bare := e.m.OperandText(id, i)
	e.replace(bare.Start, bare.End, text)
}

// Before inserts code in front of an instruction.
func (e *Editor) Before(id ir.ID, c *Code) {
	if _, span := e.m.Span(id); len(c.lines) > 0 {
		e.replace(span.Start, span.Start, c.text()+indent)
	}
}

// After inserts code behind an instruction. For an invoke, that is on its normal edge.
func (e *Editor) After(id ir.ID, c *Code) {
	switch _, in := e.m.Instr(id); {
	case len(c.lines) == 0:
	case in.Op != ir.OpInvoke:
		e.replace(in.Span.End, in.Span.End, indent+c.text())
	case e.edges[id] == nil:
		e.edges[id] = &Code{e: e, lines: c.lines, label: e.Name()}
	default:
		e.edges[id].lines = append(e.edges[id].lines, c.lines...)
	}
}

// Delete removes a call whose result is void, or an integer that nothing uses, or an invoke whose
// result is void.
func (e *Editor) Delete(id ir.ID) {
	f, in := e.m.Instr(id)
	switch last := len(f.Operands(in)) - 1; {
	case in.Op == ir.OpInvoke:
		// The edges stay, and with them the phis and landing pads that they lead to.
		e.Declare("void", "llvm.donothing")
		e.replace(in.Span.Start, in.Span.End, fmt.Sprintf("invoke void @llvm.donothing() to label %s unwind label %s",
			e.Operand(id, last-1), e.Operand(id, last)))
	case e.m.Type(in.Type).Kind != ir.TypeVoid:
		e.replace(in.Span.Start, in.Span.End, fmt.Sprintf("%s = freeze %s 0", e.nameOf(id), e.m.TypeString(in.Type)))
	default:
		e.edits = append(e.edits, e.erase(int(in.Span.Start), int(in.Span.End)))
	}
}

// erase removes bytes, and with them their line if nothing else is on it.
func (e *Editor) erase(start, end int) ir.Edit {
	before := strings.TrimRight(e.file.Text[:start], " \t")
	after, alone := strings.CutPrefix(strings.TrimLeft(e.file.Text[end:], " \t\r"), "\n")
	if alone && strings.HasSuffix(before, "\n") {
		start, end = len(before), len(e.file.Text)-len(after)
	}
	return ir.Edit{Start: uint32(start), End: uint32(end)}
}

func (e *Editor) replace(start, end uint32, text string) {
	e.edits = append(e.edits, ir.Edit{Start: start, End: end, Text: text})
}

// nameOf returns the name of a global or of an instruction's result, with its sigil.
func (e *Editor) nameOf(id ir.ID) string {
	if f, _ := e.m.Instr(id); f != nil {
		return f.ValueName(ir.Value{Kind: ir.InstrValue, N: int64(id - f.First)})
	}
	return "@" + ir.Quote(e.m.Globals[id].Name)
}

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
