package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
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
	Site        *object              `json:"site,omitempty"`
	Join        *remark              `json:"join,omitempty"`
	Affected    *typesafety.Affected `json:"affected,omitempty"`
	Stack       []string             `json:"stack,omitempty"`

	finding *typesafety.Finding
	story   []use // the places that lead to the faulty use, in the order in which things happen there
	sequel  []use // those that follow from it
	reliant []use // all accesses that rely on it, if the finding is to be held against a baseline
}

// A use is a place that a finding cites.
type use struct {
	remark
	Action     string `json:"action"`
	Type       string `json:"type,omitempty"`       // the scalar of the IR, if memory is accessed here
	SourceType string `json:"sourceType,omitempty"` // what is claimed, or what the object has
	Declared   string `json:"declared,omitempty"`   // the source type of the field
	Expr       string `json:"expression,omitempty"`
	Offset     int64  `json:"offset"`
	Size       int64  `json:"size"`

	spelled string // Type, with the source's name for it
}

// actionOrigin is the action of the place where an object gets its type.
const actionOrigin = "origin"

func (u *use) setType(t *srctype.Type) {
	if t != nil {
		u.SourceType = t.String()
		u.Size = t.Size
	}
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

// sides returns the faulty use and the one that it is at odds with. The rest are only steps.
func (e *entry) sides() []use { return head(e.Uses, 2) }

// steps returns all the places of e in order, or nil if it has only the faulty use.
func (e *entry) steps() []step {
	if len(e.story) == 0 && len(e.sequel) == 0 {
		return nil
	}
	var steps []step
	for _, u := range slices.Concat(e.story, e.Uses[:1], e.sequel) {
		steps = append(steps, step{Kind: u.Action, remark: u.remark})
	}
	return steps
}

// inSystemHeaders reports whether no use of e lies in the user's own code.
func (e *entry) inSystemHeaders() bool {
	return !slices.ContainsFunc(e.Uses, func(u use) bool { return !u.Location.Own().System() })
}

func (r *Report) resolve(f *typesafety.Finding) *entry {
	e := &entry{Rule: string(f.Rule), Label: f.Label.String(), finding: f}
	if f.Guard != nil {
		r.resolveFault(e)
	} else {
		r.resolveConflict(e)
	}
	if r.run != nil {
		e.Evidence = "observed"
		e.Stack = r.run.Stacks[f]
	} else {
		e.Affected = &f.Affected
	}
	if r.options.Baseline != nil && f.Guard != nil {
		e.reliant = r.reliantAccesses(f.Guard)
	}
	if e.Label == "" && e.inSystemHeaders() {
		e.Label = labelSystem
	}
	if r.options.Baseline != nil || r.options.Format == "json" {
		e.Statement = r.statementOf(e.Uses[0].remark)
	}
	return e
}

// resolveConflict fills in the entry of a finding about two scalar accesses, or about one beyond its object.
func (p *program) resolveConflict(e *entry) {
	f := e.finding
	a := p.use(f.A)
	e.Uses = []use{a}
	e.Evidence = meetings[f.Via].name
	if f.Site != ir.NoID {
		e.Site = p.object(f.Site)
		e.story = append(e.story, use{remark: e.Site.remark, Action: "allocated"})
	}
	if f.Beyond {
		e.Rule = ruleBeyond
		e.Message = beyond(a)
	} else {
		b := p.use(f.B)
		e.Rule = ruleConflict
		e.Message = contrast(a, b)
		e.Uses = append(e.Uses, b)
		e.story = append(e.story, use{remark: b.remark, Action: actionOrigin})
	}
	if f.Via != analysis.ViaPointer && f.Join != ir.NoID && f.Join != f.A.At && f.Join != f.B.At {
		e.Join = new(p.remark(f.Join, meetings[f.Via].sentence))
		e.story = append(e.story, use{remark: *e.Join, Action: "joined"})
	}
}

func beyond(a use) string {
	return fmt.Sprintf("%s at offset %d, which may lie outside an object that gets there", a.Message, a.Offset)
}

func contrast(a, b use) string {
	if a.Type == b.Type {
		return fmt.Sprintf("%s, and overlaps another %s at a different offset", a.Message, b.spelled)
	}
	return fmt.Sprintf("%s, but also %s as %s", a.Message, b.Action, b.spelled)
}

// use describes one side of a conflict.
func (p *program) use(side typesafety.Use) use {
	place := p.names.Access(side.At)
	u := use{Action: p.action(side.At), Type: side.Type, Expr: place.Expr, Offset: side.Offset, Size: side.Size, spelled: side.Type}
	if place.Type != nil {
		u.Declared = bareName(place.Type)
	}
	if place.Exact && place.Type.Size == side.Size && u.Declared != side.Type {
		u.spelled = typeName(place.Type) + " (" + side.Type + ")"
	}
	if side.Type == memory.Fragment.String() {
		u.spelled = "part of a larger value"
	}
	subject := quoted(u.Expr, "memory")
	if f, _ := p.names.Module().Instr(side.At); f == nil {
		u.Expr = p.objectName(side.At)
		subject = p.objectSubject(side.At, "memory")
	}
	if vaListMember.MatchString(u.Expr) {
		u.Expr = ""
		subject = "a variadic argument"
	}
	u.remark = p.remark(side.At, fmt.Sprintf("%s is %s as %s", subject, u.Action, u.spelled))
	return u
}

// access describes a load or a store. It reports false for anything else.
func (p *program) access(at ir.ID) (use, bool) {
	if at == ir.NoID {
		return use{}, false
	}
	m := p.names.Module()
	f, in := m.Instr(at)
	if f == nil {
		return use{}, false
	}
	_, accessed, ok := f.Accessed(in)
	if !ok {
		return use{}, false
	}
	scalar := p.names.Types().OfIR(accessed)
	return p.use(typesafety.Use{At: at, Type: scalar.String(), Size: scalar.Size}), true
}

// action says what an instruction or an initialiser does to memory, as in "it is read".
func (p *program) action(at ir.ID) string {
	f, in := p.names.Module().Instr(at)
	switch {
	case f == nil:
		return "initialised"
	case in.Op == ir.OpLoad:
		return "read"
	case in.Op == ir.OpStore:
		return "written"
	case p.callee(at) != "":
		return "used by " + p.callee(at)
	default:
		return "used"
	}
}

// object describes an allocation site.
func (p *program) object(site ir.ID) *object { return p.typedObject(site, nil) }

// typedObject describes an allocation site whose objects have type t, if that is not nil. It may be
// better known than the declaration of what receives them: in "Base *p = new Derived" it is Derived.
func (p *program) typedObject(site ir.ID, t *srctype.Type) *object {
	named := p.names.Object(site)
	o := &object{Name: named.Name}
	if t == nil && named.Allocator != "" && p.result != nil {
		t = p.result.SiteType(site)
	}
	var details []string
	if t := cmp.Or(t, named.Declared); t != nil {
		o.Type = bareName(t)
		details = append(details, typeName(t))
	}
	if p.result != nil {
		if s := p.result.Site(site); s != nil && s.Size > 0 {
			o.Size = s.Size
			details = append(details, plural(int(s.Size), "byte", "bytes"))
		}
	}
	message := p.objectSubject(site, "the object")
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
		message += " is allocated by " + p.callee(site)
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
