package rewrite

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

var (
	unnamedAddr = regexp.MustCompile(`^@(?:"[^"]*"|[^\s=]+)\s*=[^"@%\[{<]*?\b((?:local_)?unnamed_addr)\b`)
	alignment   = regexp.MustCompile(`,\s*align\s+(\d+)`)
	// afterAlignment matches what an alignment must be written in front of.
	afterAlignment = regexp.MustCompile(`,\s*!|,\s*addrspace\b|\s*#\d+$|$`)
)

// KeepApart forbids the compiler and the linker to merge a global variable with an equal one.
func (e *Editor) KeepApart(id ir.ID) {
	if at := unnamedAddr.FindStringSubmatchIndex(e.m.Text(id)); at != nil {
		start := e.m.Globals[id].Span.Start
		e.replace(start+uint32(at[2]), start+uint32(at[3]), "")
	}
}

// Align raises the alignment of a global variable or an alloca to at least n bytes.
func (e *Editor) Align(id ir.ID, n int64) {
	_, span := e.m.Span(id)
	text := e.m.Text(id)
	text = text[strings.LastIndexByte(text, '"')+1:] // no name or string is searched
	start := span.End - uint32(len(text))
	if at := alignment.FindStringSubmatchIndex(text); at != nil {
		if old, err := strconv.ParseInt(text[at[2]:at[3]], 10, 64); err == nil && old < n {
			e.replace(start+uint32(at[2]), start+uint32(at[3]), strconv.FormatInt(n, 10))
		}
		return
	}
	var t ir.TypeID
	if _, in := e.m.Instr(id); in != nil {
		t = in.Elem
	} else {
		t = e.m.Globals[id].Type
	}
	end := start + uint32(afterAlignment.FindStringIndex(text)[0])
	e.replace(end, end, fmt.Sprintf(", align %d", max(n, e.m.Type(t).Align)))
}

// Reference returns a global, an alloca or the result of a call as an operand, with its type.
// It must be in address space 0.
func (e *Editor) Reference(id ir.ID) string {
	written := "ptr"
	if e.file.Typed {
		written = e.m.TypeText(id)
		if _, in := e.m.Instr(id); in == nil || in.Op == ir.OpAlloca {
			written += "*"
		}
	}
	return written + " " + e.nameOf(id)
}

// Parameter returns parameter i of a function, a pointer in address space 0 to what is passed by
// value, with its type.
func (e *Editor) Parameter(f *ir.Function, i int) string {
	return e.Pointer(e.m.TypeString(f.Params[i].ByVal)) + " " + f.ValueName(ir.Value{Kind: ir.ParamValue, N: int64(i)})
}
