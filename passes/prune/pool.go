package prune

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// maxSlot bounds the offsets that are tried for one look-up.
const maxSlot = 4096

// pools knows which objects a pool finds without a registration. When a look-up misses, a pool takes
// the slot that starts at the address as the object. That is the same answer if the object fills
// exactly one slot, and if each look-up of it has this fallback and is given the object's start.
type pools struct {
	*Demand
	slots       map[ir.ID]int64 // by the site of the pool; -1 if it is not one constant
	allocations map[ir.ID]*call
	lookups     map[ir.ID][]lookup // of the allocations
}

// A lookup is a pointer that a call is given.
type lookup struct {
	*call
	pointer ir.Value
}

func newPools(d *Demand) *pools {
	p := &pools{Demand: d, slots: map[ir.ID]int64{}, allocations: map[ir.ID]*call{}, lookups: map[ir.ID][]lookup{}}
	for _, c := range d.calls {
		if c.allocates != none && c.direct {
			p.allocations[c.at] = c
		}
		if c.slots == none {
			continue
		}
		size, ok := constant(c.arg(c.slots))
		for _, pool := range d.objects(c.f, c.pool(0)).Sites {
			if before, seen := p.slots[pool]; !ok || seen && before != size {
				p.slots[pool] = -1
			} else {
				p.slots[pool] = size
			}
		}
	}
	if len(p.allocations) > 0 {
		p.indexLookups()
	}
	return p
}

func (p *pools) indexLookups() {
	for _, c := range p.calls {
		for i, v := range c.args {
			watched := (c.sink || c.onlyWatched()) && p.m.Type(v.Type).Kind == ir.TypePointer
			if !watched && !slices.Contains(c.lookups, arg(i)) {
				continue
			}
			for _, site := range p.objects(c.f, v).Sites {
				if p.allocations[site] != nil {
					p.lookups[site] = append(p.lookups[site], lookup{c, v})
				}
			}
		}
	}
}

// answersFor reports whether the pool can answer in place of a registration, and by which rule.
func (p *pools) answersFor(c *call) (Rule, bool) {
	size, ok := constant(c.arg(c.size))
	o := p.named(c, c.register)
	if !ok || size <= 0 || size > maxSlot || p.everything != nil || p.isOpen(o) {
		return 0, false
	}
	site, ok := p.origin(o)
	if !ok || !p.fillsSlot(p.allocations[site], c, size) || len(p.lookups[site]) == 0 {
		return 0, false
	}
	start := p.r.Pointer(c.f.ID, c.arg(c.register))
	for _, l := range p.lookups[site] {
		if !l.fallback || l.sink {
			return 0, false
		}
		pointer := p.r.Pointer(l.f.ID, l.pointer)
		for offset := int64(1); offset < size; offset++ {
			if p.r.MayAlias(pointer, start.Offset(offset)) {
				return 0, false
			}
		}
	}
	if typesafety.Removable(p.r.Site(site)) {
		return TypeSafe, true
	}
	return Singleton, true
}

// fillsSlot reports whether an allocation takes one whole slot, of the given size, from the pool that
// a registration names.
func (p *pools) fillsSlot(allocation, registration *call, size int64) bool {
	if allocation == nil || allocation.f != registration.f {
		return false
	}
	f := allocation.f
	pool := p.m.StripCasts(f, allocation.pool(0))
	registeredIn := p.m.StripCasts(f, registration.pool(0))
	bytes, _ := constant(allocation.arg(allocation.allocates))
	if bytes != size || pool.Kind != registeredIn.Kind || pool.N != registeredIn.N {
		return false
	}
	o := p.objects(f, pool)
	hasOtherSlots := func(site ir.ID) bool { return p.slots[site] != size }
	return len(o.Sites) > 0 && !p.isOpen(o) && !slices.ContainsFunc(o.Sites, hasOtherSlots)
}
