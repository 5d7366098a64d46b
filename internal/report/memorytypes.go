package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file splits the memory of one root cause by source type.

// A typeGroup is the part of a group that has one source type.
type typeGroup struct {
	name string
	members
}

// byType splits a group by source type, the costliest first.
func (p *program) byType(g *memoryGroup) []*typeGroup {
	parts := map[string]*typeGroup{}
	part := func(name string) *typeGroup {
		if parts[name] == nil {
			parts[name] = &typeGroup{name: name}
		}
		return parts[name]
	}
	for i, name := range parallel.Map(g.accesses, p.accessedType) {
		part(name).accesses = append(part(name).accesses, g.accesses[i])
	}
	for i, name := range parallel.Map(g.sites, p.allocatedType) {
		part(name).sites = append(part(name).sites, g.sites[i])
	}
	for _, call := range g.allocations {
		name := p.allocatedType(call)
		part(name).allocations = append(part(name).allocations, call)
	}
	for _, guard := range g.guards {
		name := p.groupName(guard.Type)
		part(name).guards = append(part(name).guards, guard)
	}
	return slices.SortedFunc(maps.Values(parts), compareTypes)
}

// A listing is the places of a group in the order in which they are shown.
type listing struct {
	sites  []ir.ID // with the calls of allocators
	guards []*analysis.Guard
}

// listingOf joins the parts of a group again. Its lists start with up to limit places from the
// user's own code, those of the costliest type first.
func (p *program) listingOf(parts []*typeGroup, limit int) listing {
	var all listing
	for _, part := range parts {
		all.sites = append(append(all.sites, part.allocations...), part.sites...)
		all.guards = append(all.guards, part.guards...)
	}
	return listing{
		sites:  firstOwn(all.sites, limit, p.isForeign),
		guards: firstOwn(all.guards, limit, func(g *analysis.Guard) bool { return p.isForeign(g.At) }),
	}
}

// firstOwn reorders a list so that it starts with limit items of the user's own code, if it has so many.
func firstOwn[T any](items []T, limit int, isForeign func(T) bool) []T {
	var own, rest []T
	for _, item := range items {
		if len(own) < limit && !isForeign(item) {
			own = append(own, item)
		} else {
			rest = append(rest, item)
		}
	}
	return append(own, rest...)
}

// These stand in for a type.
const (
	noType = "no declared type"
	// In unoptimised code, a local variable that is given a copy of unsafe bytes is unsafe too. There
	// are many of those, and their types say nothing about the memory that they were copied from.
	copies = "local copies"
)

// compareTypes puts the costliest type first, but the local copies last.
func compareTypes(a, b *typeGroup) int {
	switch {
	case a.name == copies && b.name != copies:
		return 1
	case b.name == copies && a.name != copies:
		return -1
	default:
		return cmp.Or(compareCost(a.members, b.members), cmp.Compare(a.name, b.name))
	}
}

// accessedType names the type that an access goes through.
func (p *program) accessedType(access ir.ID) string {
	f, in := p.names.Module().Instr(access)
	address, _, _ := f.Accessed(in)
	types := p.names.Types()
	if p.isCopy(f, address) {
		return copies
	}
	t := types.Values(f).View(address).Outer
	if t == nil {
		t, _ = types.Tagged(in.TBAA)
	}
	return p.groupName(t)
}

// allocatedType names the type of a site's objects.
func (p *program) allocatedType(site ir.ID) string {
	f, in := p.names.Module().Instr(site)
	switch {
	case f == nil:
		return p.groupName(p.names.Types().OfGlobal(site))
	case in.Op == ir.OpAlloca:
		alloca := ir.Value{Kind: ir.InstrValue, Type: in.Type, N: int64(site - f.First)}
		if p.isCopy(f, alloca) {
			return copies
		}
		return p.groupName(p.names.Types().Values(f).View(alloca).Outer)
	default:
		return p.groupName(p.result.SiteType(site))
	}
}

// isCopy reports whether an address is that of a variable which is only loaded and stored whole.
// Such a variable has no conflict of its own.
func (p *program) isCopy(f *ir.Function, address ir.Value) bool {
	return p.names.Types().Values(f).IsVariable(address)
}

// groupName spells a type once for all its accesses. An array counts as its elements.
func (p *program) groupName(t *srctype.Type) string {
	t = t.Innermost()
	if t == nil {
		return noType
	}
	name, ok := p.typeNames.Load(t)
	if !ok {
		name, _ = p.typeNames.LoadOrStore(t, typeName(t))
	}
	return name.(string)
}
