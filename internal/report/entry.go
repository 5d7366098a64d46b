package report

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// The rules that a report can cite.
const (
	ruleConflict = "type-conflict"
	ruleBeyond   = "beyond-object"
	ruleUnknown  = "unseen-code"
	ruleOutlives = "outlives-frame"
)

// An entry is a finding with its names, positions and wording.
type entry struct {
	Rule        string               `json:"rule"`
	Message     string               `json:"message"`
	Label       string               `json:"label,omitempty"`
	Evidence    string               `json:"evidence"`
	Fingerprint string               `json:"fingerprint"`
	Uses        []use                `json:"uses"`
	Site        *object              `json:"site,omitempty"`
	Join        *remark              `json:"join,omitempty"`
	Affected    *typesafety.Affected `json:"affected,omitempty"`

	finding *typesafety.Finding
}

// A remark is a sentence about one place in the program.
type remark struct {
	Message  string          `json:"message"`
	Location source.Location `json:"location"`
	irPosition

	id ir.ID
}

// An irPosition is a line of the input, as dsa export gives it.
type irPosition struct {
	File string `json:"file,omitempty"` // only if there are several
	Line int32  `json:"line"`
}

// A use is one side of a finding.
type use struct {
	remark
	Action   string `json:"action"`
	Type     string `json:"type"`
	Declared string `json:"declared,omitempty"` // the source type of the field
	Expr     string `json:"expression,omitempty"`
	Offset   int64  `json:"offset"`
	Size     int64  `json:"size"`

	spelled string // Type, with the source's name for it
	place   source.Place
}

// An object is an allocation site.
type object struct {
	remark
	Name string `json:"name,omitempty"`
	Type string `json:"type,omitempty"`
	Size int64  `json:"size,omitempty"`
}

func (d *Document) irPosition(id ir.ID) irPosition {
	m := d.names.Module()
	file, span := m.Span(id)
	if len(m.Files) == 1 {
		return irPosition{Line: span.Line}
	}
	return irPosition{File: file.Name, Line: span.Line}
}

func (d *Document) remark(id ir.ID, message string) remark {
	return remark{Message: message, Location: d.names.Locate(id), irPosition: d.irPosition(id), id: id}
}

// remarks returns the places of e in the order to read them. The first carries e's message.
func (e *entry) remarks() []remark {
	var all []remark
	for _, u := range e.Uses {
		all = append(all, u.remark)
	}
	all[0].Message = e.Message
	if e.Join != nil {
		all = append(all, *e.Join)
	}
	if e.Site != nil {
		all = append(all, e.Site.remark)
	}
	return all
}

func (d *Document) resolve(f *typesafety.Finding) *entry {
	a := d.use(f.A)
	e := &entry{Rule: ruleConflict, Label: f.Label.String(), Evidence: "observed", Uses: []use{a}, finding: f}
	if f.Site != ir.NoID {
		e.Site = d.object(f.Site)
	}
	if f.Beyond {
		e.Rule, e.Message = ruleBeyond, fmt.Sprintf("%s at offset %d, outside the object", a.Message, a.Offset)
	} else {
		b := d.use(f.B)
		e.Uses, e.Message = append(e.Uses, b), d.contrast(a, b)
	}
	if d.static != nil {
		e.Evidence, e.Affected = evidence[f.Via].name, &f.Affected
		if f.Via != analysis.ViaPointer && f.Join != ir.NoID && f.Join != f.A.At && f.Join != f.B.At {
			e.Join = new(d.remark(f.Join, evidence[f.Via].join))
		}
	}
	return e
}

// evidence has the words for each way in which two uses can meet.
var evidence = [...]struct{ name, join string }{
	analysis.ViaPointer: {"same-pointer", ""},
	analysis.ViaCall:    {"call", "this call leads both to the same memory"},
	analysis.ViaCopy:    {"copy", "the bytes are copied here"},
	analysis.ViaMerge:   {"merge", "the two pointers are merged here, so they may be equal"},
	analysis.ViaFold:    {"fold", "the offsets become uncertain here, so the two may overlap"},
}

func (d *Document) contrast(a, b use) string {
	switch {
	case d.static == nil:
		return fmt.Sprintf("%s, but was %s as %s", a.Message, b.Action, b.spelled)
	case a.Type == b.Type:
		return fmt.Sprintf("%s, and overlaps another %s at a different offset", a.Message, b.spelled)
	default:
		return fmt.Sprintf("%s, but also %s as %s", a.Message, b.Action, b.spelled)
	}
}

func (d *Document) use(u typesafety.Use) use {
	p := d.names.Access(u.At)
	r := use{Action: "used", Type: u.Type, Expr: p.Expr, Offset: u.Offset, Size: u.Size, spelled: u.Type, place: p}
	if p.Type != nil {
		r.Declared = source.TypeName(p.Type)
	}
	if p.Exact && p.Type.Size == u.Size && r.Declared != u.Type {
		r.spelled = r.Declared + " (" + u.Type + ")"
	}
	switch f, in := d.names.Module().Instr(u.At); {
	case f == nil:
		r.Action, r.Expr = "initialised", d.names.Object(u.At).Name
	case in.Op == ir.OpLoad:
		r.Action = "read"
	case in.Op == ir.OpStore:
		r.Action = "written"
	case d.names.Callee(u.At) != "":
		r.Action = "used by " + d.names.Callee(u.At)
	}
	r.remark = d.remark(u.At, fmt.Sprintf("%s is %s as %s", quoted(r.Expr, "memory"), r.Action, r.spelled))
	return r
}

func (d *Document) object(site ir.ID) *object {
	o := d.names.Object(site)
	r := &object{Name: o.Name}
	var details []string
	if o.Type != nil {
		r.Type = source.TypeName(o.Type)
		details = append(details, r.Type)
	}
	if d.static != nil {
		if s := d.static.Result.Site(site); s != nil && s.Size > 0 {
			r.Size = s.Size
			details = append(details, plural(int(s.Size), "byte", "bytes"))
		}
	}
	message := quoted(o.Name, "the object")
	if len(details) > 0 {
		message += " (" + strings.Join(details, ", ") + ")"
	}
	switch f, in := d.names.Module().Instr(site); {
	case f == nil:
		message += " is a global"
	case in.Op == ir.OpAlloca:
		message += " is on the stack"
	case o.Allocator != "":
		message += " is allocated by " + o.Allocator
	default:
		message += " is allocated here"
	}
	r.remark = d.remark(site, message)
	return r
}

// fingerprint gives each entry a name that survives edits elsewhere in its files: it has no line
// numbers in it. Entries that would share one are numbered.
func fingerprint(entries []*entry) {
	seen := occurrences{}
	for _, e := range entries {
		parts := []string{e.Rule}
		for _, u := range e.Uses {
			parts = append(parts, stablePlace(u.Location), u.Expr, u.Type)
		}
		e.Fingerprint = seen.next(parts...)
	}
}

// stablePlace returns the parts of a location that do not change with the lines around it.
func stablePlace(l source.Location) string {
	if l = l.Own(); l.IR {
		return l.Function
	}
	return filepath.Base(l.File) + " " + l.Function
}

// occurrences counts the fingerprints that have been given out.
type occurrences map[string]int

func (o occurrences) next(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	name := hex.EncodeToString(sum[:8])
	o[name]++
	return fmt.Sprintf("%s:%d", name, o[name])
}

func quoted(name, otherwise string) string {
	if name == "" {
		return otherwise
	}
	return "'" + name + "'"
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
