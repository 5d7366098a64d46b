package instrument

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// An objectSet is a union of points-to sets.
type objectSet struct {
	r        *analysis.Result
	all      bool
	external bool // it has all that escapes
	sites    map[ir.ID]bool
	added    map[*analysis.Objects]bool
	met      map[*analysis.Objects]bool // the answers of meets, until something is added
}

func (p *Program) newObjectSet() *objectSet {
	return &objectSet{r: p.r, all: p.opts.NoPrune, sites: map[ir.ID]bool{}, added: map[*analysis.Objects]bool{}}
}

func (s *objectSet) add(objects *analysis.Objects) {
	if s.added[objects] {
		return
	}
	s.added[objects] = true
	s.external = s.external || objects.External
	for _, site := range objects.Sites {
		s.sites[site] = true
	}
	s.met = nil
}

func (s *objectSet) escapes(at ir.ID) bool {
	site := s.r.Site(at)
	return site != nil && site.Escapes
}

func (s *objectSet) has(at ir.ID) bool { return s.all || s.sites[at] || s.external && s.escapes(at) }

// meets reports whether one of some objects is in the set.
func (s *objectSet) meets(objects *analysis.Objects) bool {
	if s.all || s.added[objects] || s.external && objects.External {
		return true
	}
	if s.met == nil {
		s.met = map[*analysis.Objects]bool{}
	}
	met, known := s.met[objects]
	if !known {
		met = slices.ContainsFunc(objects.Sites, s.has)
		for site := range s.sites {
			if met || !objects.External {
				break
			}
			met = s.escapes(site)
		}
		s.met[objects] = met
	}
	return met
}

// objectsReaching returns the objects whose type some check may ask for.
func (p *Program) objectsReaching(guards []guard) *objectSet {
	objects := p.newObjectSet()
	// Another module may test what an open one hands out.
	objects.external = !p.r.Closed()
	for _, g := range guards {
		if g.method == byType && g.Kind != analysis.CallGuard {
			objects.add(p.objectsOf(g))
		}
	}
	for o := range p.overwrites() {
		if p.mayCarryStruct(o) && objects.meets(p.targets(o.To)) {
			objects.add(p.targets(o.From))
		}
	}
	// Only the run can tell whether such a block is large enough.
	for _, a := range p.allocations {
		if p.mayBeShort(a) {
			objects.add(p.resultOf(a))
		}
	}
	return objects
}
