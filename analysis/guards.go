package analysis

import (
	"sync"

	"github.com/dsa-analysis/dsa/analysis/internal/flow"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A Guard is a place where the program claims a type: a cast, the read of a union member, a call
// through a pointer, or an argument of va_arg, a format or an MPI call. If every guard holds on a run,
// every access of that run is well typed. docs/findings.md says how guards are decided.
type Guard = flow.Guard

// GuardKind says what a guard claims.
type GuardKind = flow.Kind

// The kinds of guard.
const (
	CastGuard     = flow.Cast     // this pointer points to a T
	MemberGuard   = flow.Member   // this union holds the member that is read
	CallGuard     = flow.Call     // the function behind this pointer has this signature
	ArgumentGuard = flow.Argument // what was passed is what va_arg, a format or an MPI datatype says
)

// GuardStatus says what is known of a guard.
type GuardStatus = flow.Status

// The statuses of a guard.
const (
	Open   = flow.Open   // it is neither proved nor wrong, which is no finding
	Proved = flow.Proved // it holds on each run on which the guards before it held
	Wrong  = flow.Wrong  // there is evidence that it fails
)

// A GuardUse is an instruction that relies on the same cast as a guard before it.
type GuardUse = flow.Use

// A Fault is the evidence against a guard.
type Fault = flow.Fault

// A FlowStep is something that happens to a pointer on its way to a guard.
type FlowStep = flow.Step

// FlowStepKind says what the instruction of a [FlowStep] does.
type FlowStepKind = flow.StepKind

// The kinds of flow step.
const (
	FlowStored   = flow.Stored
	FlowLoaded   = flow.Loaded
	FlowPassed   = flow.Passed
	FlowReturned = flow.Returned
	FlowTested   = flow.Tested // a branch tests for a tag that belongs to another type
)

// A UnionWrite is an instruction that makes a member the one that its union holds.
type UnionWrite = flow.UnionWrite

// An Allocation is a call that returns fresh memory, with the type that it is first used as.
type Allocation = flow.Allocation

// lazyGuards holds the flow, which runs only when it is asked something. Verdicts and pruning never ask.
type lazyGuards struct {
	once sync.Once
	flow *flow.Flow
}

func (r *Result) flow() *flow.Flow {
	r.guards.once.Do(func() { r.guards.flow = flow.New(r.Module(), r.Models(), solvedGraph{r}) })
	return r.guards.flow
}

// Guards returns all guards, in ID order. One instruction may have several.
func (r *Result) Guards() []Guard { return r.flow().Guards() }

// TypedCallees returns the functions of the module that a call can run while all guards hold, in order,
// whether or not their address escaped. For a call of a library they are that function and its callbacks.
// Equal sets are one slice.
func (r *Result) TypedCallees(at ir.ID) []ir.ID { return r.flow().TypedCallees(at) }

// Allocators returns the functions of the module that were taken for allocators, in order. No verdict
// rests on them. A model for a function overrides this.
func (r *Result) Allocators() []ir.ID { return r.flow().Allocators() }

// Allocations returns the calls of those allocators and of the library's, in ID order.
func (r *Result) Allocations() []Allocation { return r.flow().Allocations() }

// SiteType returns the source type of a global, an alloca or an allocation, or nil if it has none.
func (r *Result) SiteType(at ir.ID) *srctype.Type { return r.flow().SiteType(at) }

// UnionWrites returns the instructions that set the member of a union, in ID order.
func (r *Result) UnionWrites() []UnionWrite { return r.flow().UnionWrites() }

// IsVariant reports whether the program keeps a tag that tells which member a union holds. Any other
// union is taken to reinterpret its bytes on purpose.
func (r *Result) IsVariant(union *srctype.Type) bool { return r.flow().IsVariant(union) }

// solvedGraph answers the flow's questions about the graphs.
type solvedGraph struct{ *Result }

func (g solvedGraph) Callees(at ir.ID) (callees []ir.ID, external bool) {
	call := g.Result.Callees(at)
	return call.Callees, call.External
}

func (g solvedGraph) Objects(fn ir.ID, v ir.Value) (sites []ir.ID, external bool) {
	objects := g.Pointer(fn, v).Objects()
	return objects.Sites, objects.External
}
