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
		e.replace(firstGroup(e.m.Globals[id].Span.Start, at), "")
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
			e.replace(firstGroup(start, at), strconv.FormatInt(n, 10))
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
	e.insert(end, fmt.Sprintf(", align %d", max(n, e.m.Type(t).Align)))
}

// firstGroup returns where the first group of a match lies, in text that begins at start.
func firstGroup(start uint32, match []int) ir.Span {
	return ir.Span{Start: start + uint32(match[2]), End: start + uint32(match[3])}
}
