package rewrite

import (
	"fmt"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

const indent = "\n  "

// Code is a run of new instructions.
type Code struct {
	e     *Editor
	lines []string
	label string // of the block that it makes on an edge
}

// Code starts a run of instructions.
func (e *Editor) Code() *Code { return &Code{e: e} }

func (c *Code) text() string { return strings.Join(c.lines, indent) }

// Do adds an instruction that has no result.
func (c *Code) Do(format string, args ...any) {
	c.lines = append(c.lines, fmt.Sprintf(format, args...))
}

// Value adds an instruction and returns the name of its result.
func (c *Code) Value(format string, args ...any) string {
	name := "%" + c.e.Name()
	c.Do("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// Address returns a global variable, an alloca or the result of a call as a pointer to bytes.
// It must be in address space 0.
func (c *Code) Address(id ir.ID) string {
	if !c.e.file.Typed {
		return c.e.nameOf(id)
	}
	return c.Value("bitcast %s to i8*", c.e.Reference(id))
}

// Int64 returns operand i of an instruction, an unsigned integer, as an i64.
func (c *Code) Int64(id ir.ID, i int) string {
	f, in := c.e.m.Instr(id)
	text, bits := c.e.Operand(id, i), c.e.m.Type(f.Operands(in)[i].Type).Bits
	switch {
	case bits < 64:
		return c.Value("zext i%d %s to i64", bits, text)
	case bits > 64:
		return c.Value("trunc i%d %s to i64", bits, text)
	default:
		return text
	}
}

// Define appends an internal function with the given parameters that runs the code and returns nothing.
func (e *Editor) Define(name, params string, body *Code) {
	body.Do("ret void")
	e.Append("define internal void @%s(%s) nounwind {%s%s\n}", ir.Quote(name), params, indent, body.text())
}

// Constructor makes a new function without parameters run at start-up, before those of a higher
// priority. It may be called once.
func (e *Editor) Constructor(name string, priority int) {
	function, data := e.Pointer("void ()"), e.Pointer("i8")
	elem := fmt.Sprintf("{ i32, %s, %s }", function, data)
	entry := fmt.Sprintf("%s { i32 %d, %s @%s, %s null }", elem, priority, function, ir.Quote(name), data)
	const format = "@llvm.global_ctors = appending global [%d x %s] [%s]"
	id, exists := e.m.Lookup("llvm.global_ctors")
	if !exists {
		e.Append(format, 1, elem, entry)
		return
	}
	g, count := &e.m.Globals[id], int64(1)
	if g.Init.Kind == ir.ConstValue {
		_, rest, _ := strings.Cut(e.m.Text(id), e.m.TypeText(id))
		entry += ", " + rest[strings.IndexByte(rest, '[')+1:strings.LastIndexByte(rest, ']')]
		count += e.m.Type(g.Type).Len
	}
	e.replace(g.Span.Start, g.Span.End, fmt.Sprintf(format, count, elem, entry))
}
