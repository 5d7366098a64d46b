package instrument

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A pruner drops the steps that cannot lead to a finding:
//
//  1. A check of bytes that are safe goes.
//  2. A write to bytes that are safe goes, unless it may touch a source.
//  3. A move that stays becomes a write of static types, if those are certain. Otherwise the objects
//     that it reads are sources, since their tags may be carried to a check.
//  4. The registration of an object that is safe goes, unless it is a source.
type pruner struct {
	r *analysis.Result
	m *ir.Module

	// The writes, registrations and releases that are pruned so far, by what they may touch.
	waiting map[*analysis.Objects][]*step
	holders map[ir.ID][]*analysis.Objects // the keys of waiting that have a site; NoID is outside memory
	sources map[*analysis.Objects]bool
	queue   []*step // steps that stay, whose own source has not been looked at

	untyped map[ir.ID]bool // constants whose initialiser has no type
	vague   map[ir.ID]bool // objects that may get bytes without a type, or the types of others
}

func prune(r *analysis.Result, steps []*step) {
	p := &pruner{
		r: r, m: r.Module(), waiting: map[*analysis.Objects][]*step{}, holders: map[ir.ID][]*analysis.Objects{},
		sources: map[*analysis.Objects]bool{}, untyped: map[ir.ID]bool{}, vague: map[ir.ID]bool{},
	}
	p.findVague(steps)
	for _, s := range steps {
		p.judge(s)
	}
	for len(p.queue) > 0 {
		s := p.queue[len(p.queue)-1]
		p.queue = p.queue[:len(p.queue)-1]
		if tags := p.staticTypes(s); tags != nil {
			s.kind, s.tags, s.from = write, tags, nil
		} else {
			p.addSource(objectsAt(p.r, s.from))
		}
	}
}

// judge prunes a step as if there were no sources.
func (p *pruner) judge(s *step) {
	switch {
	case s.kind == check:
		s.pruned = safe(statusAt(p.r, s.from, s.size))
	case s.writes():
		p.decide(s, safe(statusAt(p.r, s.to, s.size)), objectsAt(p.r, s.to))
	case s.kind == release:
		p.decide(s, safe(pointerAt(p.r, s.to).Status()), objectsAt(p.r, s.to))
	case s.registers(), s.kind == wrap:
		site := p.r.Site(s.at)
		p.decide(s, site != nil && safe(site.Status), &analysis.Objects{Sites: []ir.ID{s.at}})
	}
}

func (p *pruner) decide(s *step, proved bool, touched *analysis.Objects) {
	if !proved {
		p.keep(s)
		return
	}
	s.pruned = true
	if p.waiting[touched] == nil {
		for _, site := range members(touched) {
			p.holders[site] = append(p.holders[site], touched)
		}
	}
	p.waiting[touched] = append(p.waiting[touched], s)
}

func (p *pruner) keep(s *step) {
	s.pruned = false
	if s.from != nil {
		p.queue = append(p.queue, s)
	}
}

func (p *pruner) addSource(objects *analysis.Objects) {
	if p.sources[objects] {
		return
	}
	p.sources[objects] = true
	for _, site := range members(objects) {
		for _, holder := range p.holders[site] {
			for _, s := range p.waiting[holder] {
				p.keep(s)
			}
			delete(p.waiting, holder)
		}
		delete(p.holders, site)
	}
}

// members returns the sites of a set, and NoID for outside memory. It leaves out the sites that
// only escape, since nothing that touches them is safe.
func members(objects *analysis.Objects) []ir.ID {
	if objects.External {
		return append(slices.Clip(objects.Sites), ir.NoID)
	}
	return objects.Sites
}
