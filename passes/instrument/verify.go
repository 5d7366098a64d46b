package instrument

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A Claim is something that the analysis asserts.
type Claim uint8

// The claims that a run can contradict.
const (
	PointsTo   Claim = iota // the access At cannot touch the object Witness
	Callees                 // the call At cannot reach the function Witness
	Unreached               // the function At never runs, as its instruction Witness did
	Unescaped               // the access At is safe, though it touched the escaped object Witness
	SafeAccess              // the access At is safe, though Witness used one of its bytes as another type
	SafeObject              // the object At is safe, though Witness used one of its bytes as a second type
)

// A Contradiction is a claim that a run has disproved, and so a fault in dsa or in a model.
type Contradiction struct {
	Claim       Claim
	At, Witness ir.ID
}

// A verifier holds the claims of an analysis against events.
type verifier struct {
	r     *analysis.Result
	found []Contradiction
	seen  map[Contradiction]bool // without their witnesses
}

func newVerifier(r *analysis.Result) *verifier {
	return &verifier{r: r, seen: map[Contradiction]bool{}}
}

func (v *verifier) contradict(claim Claim, at, witness ir.ID) {
	if key := (Contradiction{Claim: claim, At: at}); !v.seen[key] {
		v.seen[key] = true
		v.found = append(v.found, Contradiction{claim, at, witness})
	}
}

func (v *verifier) hold(e event) {
	at, site := idOf(e.At), idOf(e.Site)
	f, in := v.r.Module().Instr(at)
	if !v.r.Reached(f.ID) {
		v.contradict(Unreached, f.ID, at)
	}
	switch {
	case e.Kind == eventClash:
		v.clash(e, at, idOf(e.Other))
		v.clash(e, idOf(e.Other), at)
	case e.Kind == eventConflict:
		v.clash(e, at, at)
	case site == ir.NoID:
	case in.Op.IsCall():
		v.called(at, site)
	default:
		v.touched(at, site)
	}
}

func (v *verifier) called(at, callee ir.ID) {
	call := v.r.Callees(at)
	if !slices.Contains(call.Callees, callee) && (!call.External || !v.r.Escaped(callee)) {
		v.contradict(Callees, at, callee)
	}
}

func (v *verifier) touched(at, object ir.ID) {
	objects, site := v.r.AccessObjects(at), v.r.Site(object)
	switch _, listed := slices.BinarySearch(objects.Sites, object); {
	case listed:
	case !objects.External || site == nil || !site.Escapes:
		v.contradict(PointsTo, at, object)
	case v.safeAccess(at):
		v.contradict(Unescaped, at, object)
	}
}

// clash holds the verdicts of an access and of its object against a byte with two types.
func (v *verifier) clash(e event, at, other ir.ID) {
	if v.safeAccess(at) {
		v.contradict(SafeAccess, at, other)
	}
	for _, id := range [...]ir.ID{idOf(e.Site), idOf(e.Wrapper)} {
		if id == ir.NoID {
			continue
		}
		if site := v.r.Site(id); site != nil && safe(site.Status) {
			v.contradict(SafeObject, id, at)
		}
	}
}

func (v *verifier) safeAccess(at ir.ID) bool {
	access := accessAt(v.r, at)
	return access != nil && safe(access.Status)
}
