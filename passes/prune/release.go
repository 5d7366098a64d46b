package prune

import (
	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A releaseIndex finds the unregistrations that may name a site. Many calls name one large set of
// objects, so it goes through those sets, and looks at each of them once.
type releaseIndex struct {
	sets  map[ir.ID][]*analysis.Objects // that hold each site
	calls map[*analysis.Objects][]*call // that unregister each set
	open  map[*analysis.Objects]bool    // whether unseen code may have registered an object of each set
	taken map[*analysis.Objects]bool    // the sets that take was given
}

// take returns the unregistrations that may name one of the objects, unless it returned them before.
func (x *releaseIndex) take(objects *analysis.Objects) (calls []*call) {
	if x.taken[objects] {
		return nil
	}
	x.taken[objects] = true
	for _, site := range objects.Sites {
		for _, set := range x.sets[site] {
			calls = append(calls, x.calls[set]...)
			delete(x.calls, set)
		}
		delete(x.sets, site)
	}
	return calls
}

func (p *planner) indexReleases() *releaseIndex {
	x := &releaseIndex{
		sets:  map[ir.ID][]*analysis.Objects{},
		calls: map[*analysis.Objects][]*call{},
		open:  map[*analysis.Objects]bool{},
		taken: map[*analysis.Objects]bool{},
	}
	for _, c := range p.calls {
		if c.unregister == none {
			continue
		}
		set := p.named(c, c.unregister)
		if x.calls[set] == nil {
			x.open[set] = p.isOpen(set)
			for _, site := range set.Sites {
				x.sets[site] = append(x.sets[site], set)
			}
		}
		x.calls[set] = append(x.calls[set], c)
	}
	return x
}

// decideUnregistrations removes each unregistration, and then brings back those that may release an
// object that stays registered. A call for realloc both unregisters and registers. So when it comes
// back, the unregistrations of its new object come back too.
func (p *planner) decideUnregistrations() {
	index := p.indexReleases()
	var kept []*call
	bringBack := func(c *call, because ir.ID) {
		if p.removed(c) {
			p.decided[c] = reason{Releases, because}
			kept = append(kept, c)
		}
	}

	for _, c := range p.calls {
		switch {
		case c.register != none && !p.removed(c):
			kept = append(kept, c)
		case c.unregister != none:
			if c.register == none {
				p.remove(c, NotRegistered)
			}
			set := p.named(c, c.unregister)
			untraced := len(set.Sites) == 0 && !c.arg(c.unregister).IsZero()
			if p.everything != nil || index.open[set] || untraced {
				bringBack(c, ir.NoID)
			}
		}
	}
	for i := 0; i < len(kept); i++ { // kept grows meanwhile
		for _, c := range index.take(p.named(kept[i], kept[i].register)) {
			bringBack(c, kept[i].at)
		}
	}
}
