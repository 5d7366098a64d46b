package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// An entry is a finding with its names, places and wording. It is also a finding's form in JSON.
type entry struct {
	Rule        string               `json:"rule"`
	Message     string               `json:"message"`
	Label       string               `json:"label,omitempty"`
	Evidence    string               `json:"evidence"`
	Fingerprint string               `json:"fingerprint"`
	Statement   *statement           `json:"statement,omitempty"`
	Suppression *suppression         `json:"suppression,omitempty"`
	Uses        []use                `json:"uses"` // the faulty one first
	Steps       []step               `json:"steps,omitempty"`
	Site        *object              `json:"site,omitempty"`
	Join        *remark              `json:"join,omitempty"`
	Affected    *typesafety.Affected `json:"affected,omitempty"`
	Stack       []string             `json:"stack,omitempty"`

	finding *typesafety.Finding
}

// A use is one side of a finding.
type use struct {
	remark
	Action     string `json:"action"`
	Type       string `json:"type"`
	SourceType string `json:"sourceType,omitempty"`
	Declared   string `json:"declared,omitempty"` // the source type of the field
	Expr       string `json:"expression,omitempty"`
	Offset     int64  `json:"offset"`
	Size       int64  `json:"size"`

	spelled string // Type, with the source's name for it
}

// A step is one place on the way to a finding or a verdict.
type step struct {
	Kind string `json:"kind"`
	remark
}

// An object is an allocation site.
type object struct {
	remark
	Name string `json:"name,omitempty"`
	Type string `json:"type,omitempty"`
	Size int64  `json:"size,omitempty"`
}

// headline returns the message of e at the place where e is reported.
func (e *entry) headline() remark {
	r := e.Uses[0].remark
	r.Message = e.Message
	return r
}

// story returns the places that lead to e's headline, in the order in which things happen there.
func (e *entry) story() []step {
	var steps []step
	if e.Site != nil {
		steps = append(steps, step{"object", e.Site.remark})
	}
	for _, u := range e.Uses[1:] {
		steps = append(steps, step{"origin", u.remark})
	}
	steps = append(steps, e.Steps...)
	if e.Join != nil {
		steps = append(steps, step{"joined", *e.Join})
	}
	return steps
}

// inSystemHeaders reports whether no use of e lies in the user's own code.
func (e *entry) inSystemHeaders() bool {
	return !slices.ContainsFunc(e.Uses, func(u use) bool { return !u.Location.Own().System() })
}

func (r *Report) resolve(f *typesafety.Finding) *entry {
	a := r.use(f.A)
	e := &entry{Rule: ruleConflict, Label: f.Label.String(), Evidence: "observed", Uses: []use{a}, finding: f}
	if f.Site != ir.NoID {
		e.Site = r.object(f.Site)
	}
	if f.Beyond {
		e.Rule = ruleBeyond
		e.Message = fmt.Sprintf("%s at offset %d, outside the object", a.Message, a.Offset)
	} else {
		b := r.use(f.B)
		e.Uses = append(e.Uses, b)
		e.Message = contrast(a, b)
	}
	if r.run != nil {
		e.Stack = r.run.Stacks[f]
		e.Message = strings.Replace(e.Message, ", but also ", ", but was ", 1)
	} else {
		e.Evidence = meetings[f.Via].name
		e.Affected = &f.Affected
		if f.Via != analysis.ViaPointer && f.Join != ir.NoID && f.Join != f.A.At && f.Join != f.B.At {
			e.Join = new(r.remark(f.Join, meetings[f.Via].sentence))
		}
	}
	if e.Label == "" && e.inSystemHeaders() {
		e.Label = labelSystem
	}
	if r.options.Baseline != nil || r.options.Format == "json" {
		e.Statement = r.statementOf(a.remark)
	}
	return e
}

func contrast(a, b use) string {
	if a.Type == b.Type {
		return fmt.Sprintf("%s, and overlaps another %s at a different offset", a.Message, b.spelled)
	}
	return fmt.Sprintf("%s, but also %s as %s", a.Message, b.Action, b.spelled)
}

func (p *program) use(u typesafety.Use) use {
	place := p.names.Access(u.At)
	r := use{Action: "used", Type: u.Type, Expr: place.Expr, Offset: u.Offset, Size: u.Size, spelled: u.Type}
	if place.Type != nil {
		r.Declared = bareName(place.Type)
	}
	if place.Exact && place.Type.Size == u.Size && r.Declared != u.Type {
		r.spelled = r.Declared + " (" + u.Type + ")"
	}
	f, in := p.names.Module().Instr(u.At)
	switch {
	case f == nil:
		r.Action = "initialised"
		r.Expr = p.names.Object(u.At).Name
	case in.Op == ir.OpLoad:
		r.Action = "read"
	case in.Op == ir.OpStore:
		r.Action = "written"
	case p.names.Callee(u.At) != "":
		r.Action = "used by " + p.names.Callee(u.At)
	}
	r.remark = p.remark(u.At, fmt.Sprintf("%s is %s as %s", quoted(r.Expr, "memory"), r.Action, r.spelled))
	return r
}

func (p *program) object(site ir.ID) *object {
	named := p.names.Object(site)
	o := &object{Name: named.Name}
	var details []string
	if named.Declared != nil {
		o.Type = bareName(named.Declared)
		details = append(details, named.Declared.String())
	}
	if p.result != nil {
		if s := p.result.Site(site); s != nil && s.Size > 0 {
			o.Size = s.Size
			details = append(details, plural(int(s.Size), "byte", "bytes"))
		}
	}
	message := quoted(named.Name, "the object")
	if len(details) > 0 {
		message += " (" + strings.Join(details, ", ") + ")"
	}
	f, in := p.names.Module().Instr(site)
	switch {
	case f == nil:
		message += " is a global"
	case in.Op == ir.OpAlloca:
		message += " is on the stack"
	case named.Allocator != "":
		message += " is allocated by " + named.Allocator
	default:
		message += " is allocated here"
	}
	o.remark = p.remark(site, message)
	return o
}

// formerly describes a finding of the baseline. It gives no line, since lines have moved since.
func (e *entry) formerly() string {
	l := e.Uses[0].Location.Own()
	if l.Function == "" {
		return fmt.Sprintf("%s (%s)", e.Message, filepath.Base(l.File))
	}
	return fmt.Sprintf("in %s: %s (%s)", l.Function, e.Message, filepath.Base(l.File))
}
