package report

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// The page shows the memory that is not safe in two ways: each root cause with the types that it
// affects, and each type with its root causes.

// pageMembers is what both kinds of group have.
type pageMembers struct {
	ID       string         `json:"id"`
	Accesses int            `json:"accesses"`
	Objects  int            `json:"objects"`
	Sites    list[pageNote] `json:"sites"`
	Guards   list[pageNote] `json:"guards"`
}

type pageCause struct {
	pageMembers
	Verdict string          `json:"verdict"`
	Reason  pageNote        `json:"reason"`
	Steps   []quotation     `json:"steps"`
	Advice  string          `json:"advice"`
	Types   list[pageShare] `json:"types"`
}

type pageType struct {
	pageMembers
	Name   string          `json:"name"`
	Advice string          `json:"advice"` // that of its costliest cause
	Causes list[pageShare] `json:"causes"`
}

// A pageShare is what one root cause costs one type. It links to the group of the other kind.
type pageShare struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Verdict  string `json:"verdict,omitempty"`
	Where    string `json:"where,omitempty"`
	Accesses int    `json:"accesses"`
	Objects  int    `json:"objects"`
}

// A splitGroup is a root cause with its part for each type.
type splitGroup struct {
	*memoryGroup
	id     string
	reason remark
	parts  []*typeGroup
}

// A wholeType is the parts of one type under all root causes.
type wholeType struct {
	typeGroup
	causes []causeShare // the costliest first
}

type causeShare struct {
	group *splitGroup
	members
}

func (r *Report) pageMemory() (list[pageCause], list[pageType]) {
	var groups []*splitGroup
	seen := fingerprinter{}
	for _, g := range r.memoryGroups() {
		reason := r.reason(g)
		id := "cause-" + strings.ReplaceAll(seen.next(stablePlace(reason.Location), reason.Message), ":", "-")
		groups = append(groups, &splitGroup{memoryGroup: g, id: id, reason: reason, parts: r.byType(g)})
	}
	limit := r.options.most(pageGroups)
	return cutList(groups, limit, r.pageCause), cutList(wholeTypes(groups), limit, r.pageType)
}

// wholeTypes regroups by type, the costliest first.
func wholeTypes(groups []*splitGroup) []*wholeType {
	var types []*wholeType
	byName := map[string]*wholeType{}
	for _, g := range groups {
		for _, part := range g.parts {
			t := byName[part.name]
			if t == nil {
				t = &wholeType{typeGroup: typeGroup{name: part.name}}
				byName[part.name] = t
				types = append(types, t)
			}
			t.add(part.members)
			t.causes = append(t.causes, causeShare{group: g, members: part.members})
		}
	}
	for _, t := range types {
		slices.SortStableFunc(t.causes, func(a, b causeShare) int { return compareCost(a.members, b.members) })
	}
	slices.SortStableFunc(types, func(a, b *wholeType) int { return compareTypes(&a.typeGroup, &b.typeGroup) })
	return types
}

func typeID(name string) string { return "type-" + digest(name) }

func (r *Report) pageCause(g *splitGroup) pageCause {
	all := r.listingOf(g.parts, r.options.most(pageItems))
	chain := r.groupChain(g.memoryGroup, all.sites)
	return pageCause{
		pageMembers: r.pageMembers(g.id, g.members, all),
		Verdict:     g.verdict(),
		Reason:      r.pageNote(g.reason),
		Steps:       r.quoteSteps(chain.Steps),
		Advice:      source.Printable(chain.Advice),
		Types: cutList(g.parts, r.options.most(pageItems), func(part *typeGroup) pageShare {
			return pageShare{
				ID:       typeID(part.name),
				Text:     source.Printable(part.name),
				Accesses: len(part.accesses),
				Objects:  len(part.sites),
			}
		}),
	}
}

func (r *Report) pageType(t *wholeType) pageType {
	all := r.listingOf([]*typeGroup{&t.typeGroup}, r.options.most(pageItems))
	return pageType{
		pageMembers: r.pageMembers(typeID(t.name), t.members, all),
		Name:        source.Printable(t.name),
		Advice:      source.Printable(r.advice(t.causes[0].group.memoryGroup)),
		Causes: cutList(t.causes, r.options.most(pageItems), func(share causeShare) pageShare {
			return pageShare{
				ID:       share.group.id,
				Text:     source.Printable(share.group.reason.Message),
				Verdict:  share.group.verdict(),
				Where:    where(r.position(share.group.reason)),
				Accesses: len(share.accesses),
				Objects:  len(share.sites),
			}
		}),
	}
}

func (r *Report) pageMembers(id string, m members, all listing) pageMembers {
	limit := r.options.most(pageItems)
	return pageMembers{
		ID:       id,
		Accesses: len(m.accesses),
		Objects:  len(m.sites),
		Sites:    cutList(all.sites, limit, func(site ir.ID) pageNote { return r.pageNote(r.object(site).remark) }),
		Guards:   cutList(all.guards, limit, func(g *analysis.Guard) pageNote { return r.pageNote(r.guardRemark(g)) }),
	}
}
