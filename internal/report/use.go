package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// This file describes single places: a use of memory, and an allocation site.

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

// use describes one side of a conflict.
func (p *program) use(side typesafety.Use) use {
	place := p.names.Access(side.At)
	u := use{
		Action:  p.action(side.At),
		Type:    side.Type,
		Expr:    place.Expr,
		Offset:  side.Offset,
		Size:    side.Size,
		spelled: side.Type,
	}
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
