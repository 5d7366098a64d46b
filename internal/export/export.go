// Package export writes every fact of an analysis as JSON Lines. docs/formats.md gives the format.
package export

import (
	"io"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// Options adjust the format.
type Options struct {
	// ShareCallees writes each set of callees once, as a fact of its own. Otherwise each call lists its
	// callees, and the output can grow with the square of the program.
	ShareCallees bool
}

// Write writes the sites, the accesses, the indirect calls and the guards. A set comes before the first
// fact that names it.
func Write(w io.Writer, p *describe.Program, options Options) error {
	e := exporter{
		lineWriter: lineWriter{w: w, quoted: map[string][]byte{}},
		Options:    options,
		m:          p.Module(),
		lines:      make([]int32, p.Module().NumIDs()),
		objectSets: map[*analysis.Objects]int{},
		calleeSets: map[*describe.FunctionSet][]byte{},
	}
	sites := p.Sites()
	for i := range sites {
		e.site(&sites[i])
	}
	for _, a := range p.Accesses() {
		e.access(a, p.AccessObjects(a.At))
	}
	for _, c := range p.Calls() {
		e.call(c.At, p.Targets(c.At))
	}
	guards := p.Guards()
	for i := range guards {
		e.guard(&guards[i])
	}
	return e.err
}

type exporter struct {
	lineWriter
	Options
	m          *ir.Module
	lines      []int32                          // of each ID, or 0 until it is asked for
	objectSets map[*analysis.Objects]int        // the ids of those written so far
	calleeSets map[*describe.FunctionSet][]byte // what a call writes for each
}

func (e *exporter) site(s *analysis.Site) {
	e.beginAt("site", s.At)
	e.word("class", s.Class.String())
	e.word("verdict", typesafety.VerdictOf(s.Status).String())
	e.boolean("escapes", s.Escapes)
	if typesafety.Removable(s) {
		e.word("registration", "removable")
	} else {
		e.word("registration", "needed")
	}
	if s.Wrapper {
		e.boolean("wrapper", true)
	}
	e.end()
}

func (e *exporter) access(a analysis.Access, objects *analysis.Objects) {
	set := e.objectSet(objects)
	e.beginAt("access", a.At)
	e.number("objects", set)
	e.word("verdict", typesafety.VerdictOf(a.Status).String())
	e.end()
}

// objectSet returns the id of a set, and writes the set if it is new.
func (e *exporter) objectSet(objects *analysis.Objects) int {
	id, ok := e.objectSets[objects]
	if ok {
		return id
	}
	id = len(e.objectSets)
	e.objectSets[objects] = id
	e.begin("objects")
	e.number("id", id)
	e.encoded("sites", encodeList(objects.Sites, func(out []byte, site ir.ID) []byte {
		return appendNumber(out, e.lineOf(site))
	}))
	if len(e.m.Files) > 1 {
		e.encoded("files", encodeList(objects.Sites, func(out []byte, site ir.ID) []byte {
			return append(out, e.fileOf(site)...)
		}))
	}
	e.boolean("external", objects.External)
	e.end()
	return id
}

func (e *exporter) call(at ir.ID, targets describe.Targets) {
	possible, typed := e.calleeSet(targets.Possible), e.calleeSet(targets.Typed)
	e.beginAt("call", at)
	e.encoded("callees", possible)
	e.boolean("external", targets.External)
	e.encoded("typed", typed)
	e.end()
}

// calleeSet returns the names of a set. If sets are shared it returns its id, and writes the set if it is new.
func (e *exporter) calleeSet(set *describe.FunctionSet) []byte {
	if value, ok := e.calleeSets[set]; ok {
		return value
	}
	value := encodeList(set.Functions, func(out []byte, callee ir.ID) []byte {
		return append(out, e.quote(e.m.Globals[callee].Name)...)
	})
	if e.ShareCallees {
		id := len(e.calleeSets)
		e.begin("functions")
		e.number("id", id)
		e.encoded("names", value)
		e.end()
		value = appendNumber(nil, id)
	}
	e.calleeSets[set] = value
	return value
}

func (e *exporter) guard(g *analysis.Guard) {
	e.beginAt("guard", g.At)
	e.word("kind", g.Kind.String())
	e.word("status", g.Status.String())
	e.end()
}

// beginAt starts a fact about a global or an instruction.
func (e *exporter) beginAt(kind string, at ir.ID) {
	e.begin(kind)
	if len(e.m.Files) > 1 {
		e.encoded("file", e.fileOf(at))
	}
	e.number("line", e.lineOf(at))
}

func (e *exporter) lineOf(id ir.ID) int {
	if e.lines[id] == 0 {
		_, span := e.m.Span(id)
		e.lines[id] = span.Line
	}
	return int(e.lines[id])
}

// fileOf returns the name of the file that has a global or an instruction, as a JSON string.
func (e *exporter) fileOf(id ir.ID) []byte {
	file, _ := e.m.Span(id)
	return e.quote(file.Name)
}
