package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file words the findings about guards. The sentence for each rule is listed in rules.go.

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

// either returns the wording for a fault that is certain, or that for one that may happen.
func (f fault) either(certain, possible string) string {
	if f.Certain {
		return certain
	}
	return possible
}

// pointer returns the source's expression for the guard's pointer, or "".
func (f fault) pointer() string {
	function, _ := f.names.Module().Instr(f.guard.At)
	if function == nil {
		return ""
	}
	return f.names.Pointer(function, f.guard.Pointer)
}

// badCast says: 'ctx' is used as 'struct group *', but points to 'struct user'.
func (f fault) badCast() string {
	claimed := f.guard.Type
	if expr := f.names.Access(f.guard.At).Expr; expr != "" && f.guard.Used && claimed.IsScalar() {
		return fmt.Sprintf("'%s' is %s as %s, but %s %s",
			expr, f.action(f.guard.At), typeInQuotes(claimed), f.either("is", "may be"), f.actual())
	}
	pointerType := f.names.Types().PointerTo(claimed)
	return fmt.Sprintf("%s is used as %s, but %s to %s",
		quoted(f.pointer(), "a pointer"), typeInQuotes(pointerType), f.either("points", "may point"), f.actual())
}

// actual describes what lies where the claimed type would start.
func (f fault) actual() string {
	if f.Type == nil {
		return "another type"
	}
	whole := typeInQuotes(f.Type)
	path := f.Type.At(f.Offset, srctype.Scalar{})
	member := strings.TrimPrefix(path.String(), ".")
	isScalarMember := f.claimed().IsScalar() && path.Member() != nil && path.Scalar != nil && path.Within == 0
	switch {
	case f.Offset < 0:
		return fmt.Sprintf("%s before the start of %s", plural(int(-f.Offset), "byte", "bytes"), whole)
	case isScalarMember && member != "":
		return fmt.Sprintf("%s (the member '%s' of %s)", typeInQuotes(path.Scalar), member, whole)
	case isScalarMember:
		return fmt.Sprintf("%s (at byte %d of %s)", typeInQuotes(path.Scalar), f.Offset, whole)
	case f.Type.Is(srctype.Array) && f.Type.Contains(f.Offset, f.Type.Innermost()):
		return fmt.Sprintf("%s (an element of %s)", typeInQuotes(f.Type.Innermost()), whole)
	case f.Offset == 0:
		return whole + f.rightPlace()
	default:
		return fmt.Sprintf("byte %d of %s", f.Offset, whole) + f.rightPlace()
	}
}

// rightPlace tells where the object does have the claimed type, as a second base is. It is "" if nowhere.
func (f fault) rightPlace() string {
	if !f.claimed().IsRecord() {
		return ""
	}
	for offset := range f.Type.Scalars() {
		if offset != f.Offset && f.Type.Contains(offset, f.claimed()) {
			return fmt.Sprintf(", whose %s is at byte %d", typeInQuotes(f.claimed()), offset)
		}
	}
	return ""
}

// inactiveMember says: 'e->as.window.id' is read from the member 'window', but the union holds 'scroll'.
func (f fault) inactiveMember() string {
	return fmt.Sprintf("%s reads %s of a union that %s %s",
		quoted(f.names.Access(f.guard.At).Expr, "this"), memberName(f.claimedMember()), f.either("holds", "may hold"),
		quoted(f.Member, "another"))
}

func memberName(name string) string {
	if name == "" {
		return "a member"
	}
	return "the member '" + name + "'"
}

// claimedMember returns the name of the member that a guard on a union reads, or "".
func (f fault) claimedMember() string {
	if members := f.guard.Type.Members(); 0 <= f.guard.Member && f.guard.Member < len(members) {
		return members[f.guard.Member].Name
	}
	return ""
}

// badCall says: 'm->hook' is called as 'void (double)', but may be 'remember', which is 'void (float)'.
func (f fault) badCall() string {
	called := f.pointer()
	actual := typeInQuotes(f.Type)
	if name := f.function(); called == "&"+name { // the call is direct, or the optimiser made it so
		called = name
	} else if name != "" {
		actual = fmt.Sprintf("'%s', which is %s", name, actual)
	}
	return fmt.Sprintf("%s is called as %s, but %s %s",
		quoted(called, "a function"), typeInQuotes(f.guard.Type), f.either("is", "may be"), actual)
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

// badArgument says: '%ld' expects 'long', but argument 2 of printf is 'int'.
func (f fault) badArgument() string {
	g := f.guard
	directive := quoted(cmp.Or(f.Directive, g.Directive), "the format")
	if f.Type == nil {
		return fmt.Sprintf("%s expects %s, but %s passed for it",
			directive, typeInQuotes(f.claimed()), f.either("no argument is", "perhaps no argument is"))
	}
	if g.Argument < 0 {
		return fmt.Sprintf("va_arg takes %s, but the argument %s %s", typeInQuotes(f.claimed()), f.either("is", "may be"), f.actual())
	}
	argument := fmt.Sprintf("argument %d", g.Argument+1)
	if callee := f.callee(g.At); callee != "" {
		argument += " of " + callee
	}
	if f.isByValue() {
		return fmt.Sprintf("%s expects %s, but %s %s %s", directive, typeInQuotes(f.claimed()), argument, f.either("is", "may be"), f.actual())
	}
	return fmt.Sprintf("%s expects a pointer to %s, but %s %s to %s",
		directive, typeInQuotes(f.claimed()), argument, f.either("points", "may point"), f.actual())
}

// shortAllocation says: 's' is used as 'struct state *', which needs 16 bytes, but the allocation has 4.
func (f fault) shortAllocation() string {
	pointerType := f.names.Types().PointerTo(f.guard.Type)
	return fmt.Sprintf("%s is used as %s, which needs %d bytes, but the allocation %s only %d",
		quoted(f.pointer(), "a pointer"), typeInQuotes(pointerType), f.Offset+f.guard.Type.Size, f.either("has", "may have"), f.Size)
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
