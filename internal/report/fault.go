package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// This file finds the places that a finding about a guard cites. sentences.go words its message.

// A fault is a guard that fails, together with the evidence.
type fault struct {
	*program
	*analysis.Fault
	guard *analysis.Guard
}

// resolveFault fills in the entry of a finding about a guard.
func (p *program) resolveFault(e *entry) {
	guard := e.finding.Guard
	f := fault{program: p, Fault: guard.Fault, guard: guard}
	e.Message = rules[ruleIndex[e.Rule]].sentence(f)
	e.Evidence = f.either("certain", "possible")
	e.Claimed = e.finding.A.Type
	e.Actual = e.finding.B.Type
	claim := f.claim(e.finding.A.At, e.Message)
	if f.Site != ir.NoID && f.guard.Kind != analysis.CallGuard {
		e.Site = p.typedObject(f.Site, f.siteType())
	}
	if e.Site != nil && f.Site != f.Origin {
		e.story = append(e.story, use{remark: e.Site.remark, Action: "allocated"})
	}
	e.Uses = []use{claim}
	if f.Origin != ir.NoID {
		origin := f.origin()
		e.Uses = append(e.Uses, origin)
		if f.Origin != claim.id {
			e.story = append(e.story, origin)
		}
	}
	e.story = withoutRepeats(append(e.story, f.path()...))
	e.story, e.sequel = splitAt(claim, e.story, f.laterUses())
	for _, u := range slices.Concat(e.story, e.sequel) {
		if u.Action != actionOrigin {
			e.Uses = append(e.Uses, u)
		}
	}
}

// withoutRepeats drops a step that reads like the one before it, on the same line.
func withoutRepeats(steps []use) []use {
	return slices.CompactFunc(steps, func(a, b use) bool { return a.Message == b.Message && sameLine(a.remark, b.remark) })
}

// splitAt returns what to show before and after the faulty use. Of its own line that is only the
// origin, since the reader has the line before them.
func splitAt(claim use, before, after []use) (story, sequel []use) {
	isShown := func(u use) bool { return u.Action != actionOrigin && sameLine(u.remark, claim.remark) }
	return slices.DeleteFunc(before, isShown), slices.DeleteFunc(withoutRepeats(after), isShown)
}

func sameLine(a, b remark) bool {
	if !a.hasLine || !b.hasLine {
		return a.id == b.id
	}
	x, y := a.Location.Own(), b.Location.Own()
	return x.File == y.File && x.Line == y.Line
}

// siteType returns the type to show at the allocation, or nil if the fault is not about that.
func (f fault) siteType() *srctype.Type {
	if f.guard.Kind == analysis.MemberGuard || f.isByValue() || f.Size > 0 {
		return nil
	}
	return f.Type
}

// claimed returns the type that the guard claims.
func (f fault) claimed() *srctype.Type { return cmp.Or(f.Expected, f.guard.Type) }

// isByValue reports whether the guard is on an argument itself, and not on what it points to.
func (f fault) isByValue() bool {
	return f.guard.Kind == analysis.ArgumentGuard && f.guard.Pointer == ir.Value{}
}

// pointer returns the source's expression for the guard's pointer, or "".
func (f fault) pointer() string {
	function, _ := f.names.Module().Instr(f.guard.At)
	if function == nil {
		return ""
	}
	return f.names.Pointer(function, f.guard.Pointer)
}

// claimedMember returns the name of the member that a guard on a union reads, or "".
func (f fault) claimedMember() string {
	if members := f.guard.Type.Members(); 0 <= f.guard.Member && f.guard.Member < len(members) {
		return members[f.guard.Member].Name
	}
	return ""
}

// function returns the name of the function that a bad call runs, or "".
func (f fault) function() string {
	for _, id := range []ir.ID{f.Site, f.Origin} {
		if id != ir.NoID && int(id) < len(f.names.Module().Globals) && f.names.Module().Globals[id].Kind != ir.Variable {
			return f.names.Symbol(id)
		}
	}
	return ""
}

// claim returns the faulty use, which is reported at an instruction.
func (f fault) claim(at ir.ID, message string) use {
	u := use{Action: "used", Expr: f.pointer()}
	if access, ok := f.access(f.guard.At); ok && (f.guard.Used || f.guard.Kind == analysis.MemberGuard) {
		u = access
	}
	u.remark = f.remark(at, message)
	u.Offset = f.Offset
	u.setType(f.claimed())
	return u
}

// origin returns the place where the object got its type.
func (f fault) origin() use {
	var message string
	switch {
	case f.guard.Kind == analysis.MemberGuard:
		message = memberName(f.Member) + " is written here"
	case f.guard.Kind == analysis.CallGuard && f.function() != "":
		message = fmt.Sprintf("'%s' is %s", f.function(), typeInQuotes(f.Type))
	case f.Origin == f.Site:
		message = f.typedObject(f.Site, f.siteType()).Message
	case f.Type == nil:
		message = "the arguments are passed here"
	case f.isByValue():
		message = typeInQuotes(f.Type) + " is passed here"
	case f.Site == ir.NoID:
		message = "the pointer is declared to point to " + typeInQuotes(f.Type) + " here"
	default:
		message = "the object gets the type " + typeInQuotes(f.Type) + " here"
	}
	u := use{remark: f.remark(f.Origin, message), Action: actionOrigin}
	u.setType(f.Type)
	return u
}

// path returns the places between the origin and the faulty use.
func (f fault) path() []use {
	var path []use
	for _, s := range f.Steps {
		if s.At != ir.NoID {
			path = append(path, use{remark: f.remark(s.At, f.stepSentence(s)), Action: s.Kind.String()})
		}
	}
	return path
}

func (f fault) stepSentence(s analysis.FlowStep) string {
	place := f.names.Access(s.At).Expr
	callee := f.callee(s.At)
	switch {
	case s.Kind == analysis.FlowStored && place != "":
		return "it is stored in '" + place + "'"
	case s.Kind == analysis.FlowLoaded && place != "":
		return "it is loaded from '" + place + "'"
	case s.Kind == analysis.FlowPassed && callee != "":
		return "it is passed to " + callee
	case s.Kind == analysis.FlowTested:
		return "this test is for the tag of another type"
	default:
		return "it is " + s.Kind.String() + " here"
	}
}

// laterUses returns the places that rely on the claim: the use behind a cast, and casts that repeat it.
func (f fault) laterUses() []use {
	if f.guard.Kind != analysis.CastGuard {
		return []use{{remark: f.remark(f.guard.At, "it is used here"), Action: "used"}}
	}
	var uses []use
	for _, at := range f.harmfulUses() {
		if u, ok := f.access(at); ok {
			u.Message = quoted(u.Expr, "the object") + " is " + u.Action + " here"
			uses = append(uses, u)
		}
	}
	for _, at := range f.Repeats {
		uses = append(uses, use{remark: f.remark(at, "the same cast is made here"), Action: "cast"})
	}
	return uses
}

// harmfulUses chooses among the accesses behind a cast. Memory that is too short is fine up to its end.
func (f fault) harmfulUses() []ir.ID {
	var uses []ir.ID
	if f.guard.Used {
		uses = append(uses, f.guard.At)
	}
	if f.Size == 0 {
		return append(uses, f.Use)
	}
	for _, later := range f.guard.Later {
		uses = append(uses, later.At)
	}
	for _, at := range uses {
		if view, scalar, ok := f.viewOf(at); ok && f.Offset+view.Offset+scalar.Size > f.Size {
			return []ir.ID{at}
		}
	}
	return nil
}

// reliantAccesses returns the loads and stores behind a guard.
func (p *program) reliantAccesses(guard *analysis.Guard) []use {
	places := []ir.ID{guard.At, guard.Fault.Use}
	for _, later := range guard.Later {
		places = append(places, later.At)
	}
	var accesses []use
	for _, at := range places {
		if u, ok := p.access(at); ok {
			accesses = append(accesses, u)
		}
	}
	return accesses
}

// movedTo returns a copy of a finding in which a repeat of the cast has changed places with the cast.
func (p *program) movedTo(f *typesafety.Finding, repeat ir.ID) *typesafety.Finding {
	evidence := *f.Guard.Fault
	evidence.Use = ir.NoID
	evidence.Repeats = slices.Clone(evidence.Repeats)
	evidence.Repeats[slices.Index(evidence.Repeats, repeat)] = f.A.At

	guard := *f.Guard
	guard.Fault = &evidence
	guard.At = repeat
	_, guard.Used = p.access(repeat)

	moved := *f
	moved.Guard = &guard
	moved.A.At = repeat
	return &moved
}
