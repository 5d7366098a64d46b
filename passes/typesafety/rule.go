package typesafety

import (
	"cmp"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A Rule names a kind of finding. Reports and other tools rely on these names.
type Rule string

// The rules. The first five are those of guards.
const (
	BadCast         Rule = "bad-cast"         // an object is used as a type that it is not
	InactiveMember  Rule = "inactive-member"  // a variant union is read through another member than it holds
	BadCall         Rule = "bad-call"         // a function is called through a pointer of another signature
	BadArgument     Rule = "bad-argument"     // an argument is not what va_arg, a format or an MPI datatype says
	ShortAllocation Rule = "short-allocation" // an allocation is too small for the type that it is used as
	TypeConflict    Rule = "type-conflict"    // two accesses use one byte as two scalar types
	BeyondObject    Rule = "beyond-object"    // an access lies past the end of its object
)

var rulesOfGuards = map[analysis.GuardKind]Rule{
	analysis.CastGuard:     BadCast,
	analysis.MemberGuard:   InactiveMember,
	analysis.CallGuard:     BadCall,
	analysis.ArgumentGuard: BadArgument,
}

// OfGuard returns the finding of a guard that has a fault. A is the cast or the use, and B is where the
// object got its type. The offsets of both count from the start of the object.
func OfGuard(guard *analysis.Guard) *Finding {
	fault := guard.Fault
	claimed := guard.Type
	if fault.Expected != nil {
		claimed = fault.Expected
	}
	if guard.Kind == analysis.MemberGuard {
		claimed = guard.Type.Members()[guard.Member].Type
	}
	f := &Finding{
		A:     useAs(cmp.Or(fault.Place, guard.Cast), claimed),
		B:     useAs(fault.Origin, fault.Type),
		Site:  fault.Site,
		Join:  ir.NoID,
		Guard: guard,
		Rule:  rulesOfGuards[guard.Kind],
	}
	f.A.Offset = fault.Offset
	if fault.Size > 0 {
		f.Rule = ShortAllocation
		f.B.Size = fault.Size
	}
	if fault.Harmless {
		f.Label = Aliasing
	}
	return f
}

func useAs(at ir.ID, t *srctype.Type) Use {
	if t == nil {
		return Use{At: at}
	}
	return Use{At: at, Type: t.String(), Size: t.Size}
}
