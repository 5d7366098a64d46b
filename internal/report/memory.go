package report

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// This file groups the memory that is not safe, by root cause.

// A memoryGroup is all that is not safe for one root cause.
type memoryGroup struct {
	status  analysis.Status // of its first member, with either a conflict or a cause
	reasons int             // how many distinct statuses its members have
	members
}

// members are what a group, or a part of one, consists of.
type members struct {
	accesses []ir.ID
	sites    []ir.ID
	guards   []*analysis.Guard // the open ones
	// allocations are the calls of the program's own allocators. They are no objects to the analysis,
	// which sees the malloc inside, but they are where the reader allocates a type.
	allocations []ir.ID
}

func (m *members) add(more members) {
	m.accesses = append(m.accesses, more.accesses...)
	m.sites = append(m.sites, more.sites...)
	m.guards = append(m.guards, more.guards...)
	m.allocations = append(m.allocations, more.allocations...)
}

// compareCost puts first what costs more accesses, and then more objects.
func compareCost(a, b members) int {
	return cmp.Or(len(b.accesses)-len(a.accesses), len(b.sites)-len(a.sites))
}

// A rootCause is what the members of a group share.
type rootCause struct {
	// For a cause, its kind and symbol. So all calls of one function without a model are one root.
	kind   analysis.CauseKind
	symbol ir.ID
	// For a conflict, the source positions of its uses. So all instances of a template are one root.
	a, b string
}

// A grouper sorts IDs into groups.
type grouper struct {
	*program
	groups   []*memoryGroup
	byRoot   map[rootCause]*memoryGroup
	byStatus map[analysis.Status]*memoryGroup // saves finding the root again
}

// memoryGroups returns the groups of an analysis, the costliest first.
func (r *Report) memoryGroups() []*memoryGroup {
	if r.static == nil {
		return nil
	}
	g := grouper{program: r.program, byRoot: map[rootCause]*memoryGroup{}, byStatus: map[analysis.Status]*memoryGroup{}}
	for _, access := range r.result.Accesses() {
		if group := g.groupOf(access.Status); group != nil {
			group.accesses = append(group.accesses, access.At)
		}
	}
	for _, site := range r.result.Sites() {
		if group := g.groupOf(site.Status); group != nil {
			group.sites = append(group.sites, site.At)
		}
	}
	g.addOpenGuards()
	g.addAllocations()
	for _, group := range g.groups {
		// An object has one witness, though each of its fields may be unsafe for a reason of its own.
		if c := group.status.Conflict; c != nil && len(group.sites) == 0 && c.Site != ir.NoID {
			group.sites = []ir.ID{c.Site}
		}
	}
	slices.SortStableFunc(g.groups, func(a, b *memoryGroup) int { return compareCost(a.members, b.members) })
	return g.groups
}

// addOpenGuards gives each open guard to the group of the memory that it makes its claim about.
func (g *grouper) addOpenGuards() {
	guards := g.result.Guards()
	for i := range guards {
		guard := &guards[i]
		if guard.Status != analysis.Open || guard.Kind == analysis.CallGuard || guard.Pointer == (ir.Value{}) {
			continue
		}
		if group := g.byStatus[decisive(g.guardedStatus(guard))]; group != nil {
			group.guards = append(group.guards, guard)
		}
	}
}

// addAllocations gives each typed call of an allocator that is no site to the group of its memory.
func (g *grouper) addAllocations() {
	for _, allocation := range g.result.Allocations() {
		if allocation.Type == nil || g.result.Site(allocation.At) != nil {
			continue
		}
		f, call := g.names.Module().Instr(allocation.At)
		result := ir.Value{Kind: ir.InstrValue, Type: call.Type, N: int64(allocation.At - f.First)}
		if group := g.byStatus[decisive(g.result.Pointer(f.ID, result).Status())]; group != nil {
			group.allocations = append(group.allocations, allocation.At)
		}
	}
}

// guardedStatus returns the status of the bytes that a guard's instruction touches, or else of all
// the memory behind its pointer.
func (p *program) guardedStatus(guard *analysis.Guard) analysis.Status {
	accesses := p.result.Accesses()
	i, isAccess := slices.BinarySearchFunc(accesses, guard.At, func(a analysis.Access, at ir.ID) int {
		return cmp.Compare(a.At, at)
	})
	if isAccess && (guard.Used || guard.Kind == analysis.MemberGuard) && accesses[i].Status != (analysis.Status{}) {
		return accesses[i].Status
	}
	f, _ := p.names.Module().Instr(guard.At)
	return p.result.Pointer(f.ID, guard.Pointer).Status()
}

// decisive drops the cause from a status that has a conflict, since that decides the verdict.
func decisive(status analysis.Status) analysis.Status {
	if status.Conflict != nil {
		status.Cause = nil
	}
	return status
}

// guardRemark says what a guard claims.
func (p *program) guardRemark(guard *analysis.Guard) remark {
	switch guard.Kind {
	case analysis.CastGuard:
		return p.remark(guard.Cast, "a cast to "+typeInQuotes(p.names.Types().PointerTo(guard.Type)))
	case analysis.MemberGuard:
		return p.remark(guard.At, "a read of "+memberName(guard.Type.Members()[guard.Member].Name)+" of a union")
	default:
		return p.remark(guard.At, "an argument for "+quoted(guard.Directive, "a format"))
	}
}

// groupOf returns the group for a status, which it makes if need be, or nil for a safe one.
func (g *grouper) groupOf(status analysis.Status) *memoryGroup {
	if status == (analysis.Status{}) {
		return nil
	}
	status = decisive(status)
	if group, ok := g.byStatus[status]; ok {
		return group
	}
	root := g.rootOf(status)
	if g.byRoot[root] == nil {
		g.byRoot[root] = &memoryGroup{status: status}
		g.groups = append(g.groups, g.byRoot[root])
	}
	g.byStatus[status] = g.byRoot[root]
	g.byRoot[root].reasons++
	return g.byRoot[root]
}

func (g *grouper) rootOf(status analysis.Status) rootCause {
	c := status.Conflict
	if c == nil && status.Cause.Kind == analysis.Exported {
		return rootCause{kind: analysis.Exported} // a library has many, and the reason is always that it is one
	}
	if c == nil {
		return rootCause{kind: status.Cause.Kind, symbol: status.Cause.Callee}
	}
	a := g.names.Locate(c.A.At).String()
	if c.Beyond {
		return rootCause{a: a}
	}
	b := g.names.Locate(c.B.At).String()
	return rootCause{a: min(a, b), b: max(a, b)}
}

func (g *memoryGroup) verdict() string { return typesafety.VerdictOf(g.status).String() }

// reason says in a sentence why a group is not safe.
func (p *program) reason(g *memoryGroup) remark {
	if c := g.status.Conflict; c != nil {
		return p.conflict(c)
	}
	reason := p.cause(g.status.Cause).remark
	if g.status.Cause.Kind == analysis.Exported && g.reasons > 1 {
		first := quoted(p.causeName(g.status.Cause), "a symbol")
		reason.Message = first + " and others are exported, so code outside the module may use them"
	}
	return reason
}

// advice says what to do about a group, as dsa explain does for one of its objects.
func (p *program) advice(g *memoryGroup) string {
	if c := g.status.Conflict; c != nil {
		return p.conflictAdvice(c)
	}
	return p.causeAdvice(g.status.Cause)
}

// groupChain explains a group as dsa explain does one of some of its sites.
func (p *program) groupChain(g *memoryGroup, sites []ir.ID) chain {
	if c := g.status.Conflict; c != nil {
		return p.conflictChain(c, sites)
	}
	return p.causeChain(g.status.Cause, sites)
}
