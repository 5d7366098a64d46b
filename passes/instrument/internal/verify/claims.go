package verify

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
)

// A Claim is something that the analysis asserts.
type Claim uint8

// The claims that a run can contradict.
const (
	PointsTo     Claim = iota // the access At cannot touch the object Witness
	Callees                   // the call At cannot reach the function Witness
	Unreached                 // the function At never runs, as its instruction Witness did
	Unescaped                 // the access At is safe, though it touched the escaped object Witness
	SafeAccess                // the access At is safe, though Witness used one of its bytes as another type
	SafeObject                // the object At is safe, though Witness used one of its bytes as a second type
	ProvedGuard               // the guard At is proved, though it failed on what got its type at Witness
	TypedCallees              // the call At cannot reach the function Witness while all guards hold
)

// A Contradiction is a claim that a run has disproved, and so a fault in dsa or in a model.
type Contradiction struct {
	Claim       Claim
	At, Witness ir.ID
}

// A Judge holds the claims of an analysis against the events of a run.
type Judge struct {
	Observations   int
	Contradictions []Contradiction

	// GuardsHeld says that no guard failed on the run, so that typed callees apply.
	GuardsHeld bool

	r    *analysis.Result
	seen map[Contradiction]bool // without their witnesses
}

// NewJudge returns a judge of an analysis.
func NewJudge(r *analysis.Result) *Judge { return &Judge{r: r, seen: map[Contradiction]bool{}} }

// Contradict notes that a claim about an instruction or an object is false, unless that is known.
func (j *Judge) Contradict(claim Claim, at, witness ir.ID) {
	key := Contradiction{Claim: claim, At: at}
	if !j.seen[key] {
		j.seen[key] = true
		j.Contradictions = append(j.Contradictions, Contradiction{claim, at, witness})
	}
}

// Hold judges one event. It reports false if the numbers in it name nothing that they should.
func (j *Judge) Hold(kind abi.EventKind, o abi.Observation) bool {
	if !j.valid(kind, o) {
		return false
	}
	j.Observations++
	at := idOf(o.At)
	site := idOf(o.Site)
	f, in := j.r.Module().Instr(at)
	if !j.r.Reached(f.ID) {
		j.Contradict(Unreached, f.ID, at)
	}
	switch {
	case kind == abi.ClashEvent:
		j.clash(o, at, idOf(o.Other))
		j.clash(o, idOf(o.Other), at)
	case site == ir.NoID:
	case in.Op.IsCall():
		j.called(at, site)
	default:
		j.touched(at, site)
	}
	return true
}

func (j *Judge) valid(kind abi.EventKind, o abi.Observation) bool {
	m := j.r.Module()
	inModule := func(n uint32) bool { return n == noSite || int64(n) <= int64(m.NumIDs()) }
	isInstruction := func(n uint32) bool { return n != noSite && inModule(n) && int(n) > len(m.Globals) }
	if kind == abi.ClashEvent && !isInstruction(o.Other) {
		return false
	}
	return isInstruction(o.At) && inModule(o.Site) && inModule(o.Wrapper)
}

func (j *Judge) called(at, callee ir.ID) {
	call := j.r.Callees(at)
	if !slices.Contains(call.Callees, callee) && (!call.External || !j.r.Escaped(callee)) {
		j.Contradict(Callees, at, callee)
	}
	if j.GuardsHeld && !slices.Contains(j.r.TypedCallees(at), callee) {
		j.Contradict(TypedCallees, at, callee)
	}
}

func (j *Judge) touched(at, object ir.ID) {
	objects := j.r.AccessObjects(at)
	if _, listed := slices.BinarySearch(objects.Sites, object); listed {
		return
	}
	site := j.r.Site(object)
	if !objects.External || site == nil || !site.Escapes {
		j.Contradict(PointsTo, at, object)
	} else if j.isSafeAccess(at) {
		j.Contradict(Unescaped, at, object)
	}
}

// clash holds the verdicts of an access and of its object against a byte with two types.
func (j *Judge) clash(o abi.Observation, at, other ir.ID) {
	if j.isSafeAccess(at) {
		j.Contradict(SafeAccess, at, other)
	}
	for _, id := range []ir.ID{idOf(o.Site), idOf(o.Wrapper)} {
		if id == ir.NoID {
			continue
		}
		if site := j.r.Site(id); site != nil && site.Status == (analysis.Status{}) {
			j.Contradict(SafeObject, id, at)
		}
	}
}

func (j *Judge) isSafeAccess(at ir.ID) bool {
	accesses := j.r.Accesses()
	i, found := slices.BinarySearchFunc(accesses, at, func(a analysis.Access, id ir.ID) int { return int(a.At - id) })
	return found && accesses[i].Status == analysis.Status{}
}
