// Package export writes every fact of an analysis as JSON Lines. docs/formats.md gives the format.
package export

import (
	"encoding/json"
	"io"
	"strconv"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// Write writes the sites, then the accesses, each after its set of objects, then the indirect calls.
func Write(w io.Writer, r *analysis.Result) error {
	e := exporter{
		w:     w,
		m:     r.Module(),
		lines: make([]int32, r.Module().NumIDs()),
		sets:  map[*analysis.Objects]int{},
		names: map[string][]byte{},
	}
	sites := r.Sites()
	for i := range sites {
		e.site(&sites[i])
	}
	for _, a := range r.Accesses() {
		e.access(a, r.AccessObjects(a.At))
	}
	for _, c := range r.Calls() {
		e.call(c)
	}
	return e.err
}

// An exporter appends each fact to one buffer by hand: there is a fact for every load and store,
// and encoding/json would take longer than the analysis.
type exporter struct {
	w     io.Writer
	err   error
	fact  []byte
	m     *ir.Module
	lines []int32                   // of each ID, or 0 until it is asked for
	sets  map[*analysis.Objects]int // the ids of those written so far
	names map[string][]byte         // as JSON strings
}

func (e *exporter) site(s *analysis.Site) {
	e.begin("site", s.At)
	e.word(`, "class": "`, s.Class.String())
	e.word(`, "verdict": "`, typesafety.VerdictOf(s.Status).String())
	e.boolean(`, "escapes": `, s.Escapes)
	if typesafety.Removable(s) {
		e.text(`, "registration": "removable"`)
	} else {
		e.text(`, "registration": "needed"`)
	}
	if s.Wrapper {
		e.text(`, "wrapper": true`)
	}
	e.end()
}

func (e *exporter) access(a analysis.Access, objects *analysis.Objects) {
	set, ok := e.sets[objects]
	if !ok {
		set = len(e.sets)
		e.sets[objects] = set
		e.objects(set, objects)
	}
	e.begin("access", a.At)
	e.number(`, "objects": `, set)
	e.word(`, "verdict": "`, typesafety.VerdictOf(a.Status).String())
	e.end()
}

func (e *exporter) objects(set int, objects *analysis.Objects) {
	e.number(`{"fact": "objects", "id": `, set)
	e.list(`, "sites": [`, objects.Sites, func(site ir.ID) { e.number("", e.line(site)) })
	if len(e.m.Files) > 1 {
		e.list(`, "files": [`, objects.Sites, e.file)
	}
	e.boolean(`, "external": `, objects.External)
	e.end()
}

func (e *exporter) call(c analysis.Call) {
	e.begin("call", c.At)
	e.list(`, "callees": [`, c.Callees, func(callee ir.ID) { e.name(e.m.Globals[callee].Name) })
	e.boolean(`, "external": `, c.External)
	e.end()
}

// begin starts a fact about a global or an instruction.
func (e *exporter) begin(kind string, at ir.ID) {
	e.word(`{"fact": "`, kind)
	if len(e.m.Files) > 1 {
		e.text(`, "file": `)
		e.file(at)
	}
	e.number(`, "line": `, e.line(at))
}

func (e *exporter) end() {
	e.text("}\n")
	if e.err == nil {
		_, e.err = e.w.Write(e.fact)
	}
	e.fact = e.fact[:0]
}

func (e *exporter) line(id ir.ID) int {
	if e.lines[id] == 0 {
		_, span := e.m.Span(id)
		e.lines[id] = span.Line
	}
	return int(e.lines[id])
}

func (e *exporter) file(id ir.ID) {
	file, _ := e.m.Span(id)
	e.name(file.Name)
}

// name appends a string that came from the user.
func (e *exporter) name(name string) {
	quoted, ok := e.names[name]
	if !ok {
		quoted, _ = json.Marshal(name) // a string always encodes
		e.names[name] = quoted
	}
	e.fact = append(e.fact, quoted...)
}

func (e *exporter) list(key string, ids []ir.ID, element func(ir.ID)) {
	e.text(key)
	for i, id := range ids {
		if i > 0 {
			e.text(", ")
		}
		element(id)
	}
	e.text("]")
}

func (e *exporter) text(s string) { e.fact = append(e.fact, s...) }

func (e *exporter) word(key, word string) {
	e.fact = append(append(append(e.fact, key...), word...), '"')
}

func (e *exporter) number(key string, n int) {
	e.fact = strconv.AppendInt(append(e.fact, key...), int64(n), 10)
}

func (e *exporter) boolean(key string, b bool) {
	e.fact = strconv.AppendBool(append(e.fact, key...), b)
}
