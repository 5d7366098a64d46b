package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file has the message of each rule about guards. rules.go says which is whose.

// either returns the wording for a fault that is certain, or that for one that may happen.
func (f fault) either(certain, possible string) string {
	if f.Certain {
		return certain
	}
	return possible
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
	}
	for i, part := range path.Parts {
		name := strings.TrimPrefix(srctype.Path{Parts: path.Parts[:i+1]}.String(), ".")
		if part.Start == f.Offset && part.Member != nil && !part.Member.Base && name != "" {
			return fmt.Sprintf("%s (the member '%s' of %s)", typeInQuotes(part.Type), name, whole)
		}
	}
	return fmt.Sprintf("byte %d of %s", f.Offset, whole) + f.rightPlace()
}

// rightPlace tells where the object does have the claimed type, as a second base is. It is "" if nowhere.
func (f fault) rightPlace() string {
	if !f.claimed().IsRecord() || f.claimed() == f.Type {
		return ""
	}
	for offset := range f.Type.Scalars() {
		if offset != f.Offset && f.Type.Contains(offset, f.claimed()) {
			return fmt.Sprintf(", whose %s is at byte %d", typeInQuotes(f.claimed()), offset)
		}
	}
	return ""
}

// inactiveMember says: 'e->as.key' reads the member 'key' of a union that holds 'wheel'.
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

// badArgument says: '%ld' expects 'long', but argument 2 of printf is 'int'.
func (f fault) badArgument() string {
	g := f.guard
	directive := quoted(cmp.Or(f.Directive, g.Directive), "the format")
	expected := typeInQuotes(f.claimed())
	is := f.either("is", "may be")
	if f.Type == nil {
		return fmt.Sprintf("%s expects %s, but %s passed for it",
			directive, expected, f.either("no argument is", "perhaps no argument is"))
	}
	if g.Argument < 0 {
		return fmt.Sprintf("va_arg takes %s, but the argument %s %s", expected, is, f.actual())
	}
	argument := fmt.Sprintf("argument %d", g.Argument+1)
	if callee := f.callee(g.At); callee != "" {
		argument += " of " + callee
	}
	if f.isByValue() {
		return fmt.Sprintf("%s expects %s, but %s %s %s", directive, expected, argument, is, f.actual())
	}
	return fmt.Sprintf("%s expects a pointer to %s, but %s %s to %s",
		directive, expected, argument, f.either("points", "may point"), f.actual())
}

// shortAllocation says: 's' is used as 'struct state *', which needs 16 bytes, but the allocation has 4.
func (f fault) shortAllocation() string {
	pointerType := f.names.Types().PointerTo(f.guard.Type)
	needed := f.Offset + f.guard.Type.Size
	return fmt.Sprintf("%s is used as %s, which needs %d bytes, but the allocation %s only %d",
		quoted(f.pointer(), "a pointer"), typeInQuotes(pointerType), needed, f.either("has", "may have"), f.Size)
}
