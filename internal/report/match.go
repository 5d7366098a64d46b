package report

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file decides which of today's findings a baseline has.
//
// Each stored finding stands for at most one of today's. So a second mistake is new even if it is
// a copy of the first. The passes go from the closest likeness to the loosest, so that of two such
// findings it is the copy that is left over.

// A likeness is what two findings must share for one pass to take them for the same.
type likeness struct {
	place  string // the name of the file and the function
	member string // of the memory that is used
	rule   string
	types  string
	code   string
	dir    string
	line   int
	column int
}

// A pass describes a finding by one of its uses.
type pass struct {
	describe func(e *entry, u *use) likeness
	// withoutSource marks the passes for findings that cannot be compared by their statements.
	withoutSource bool
}

var passes = []pass{
	{describe: func(e *entry, u *use) likeness {
		l := sameMistake(e, u, e.Statement.Text)
		l.dir = filepath.Base(filepath.Dir(u.Location.Own().File))
		return l
	}},
	{describe: func(e *entry, u *use) likeness { return sameMistake(e, u, e.Statement.Text) }},
	{describe: func(e *entry, u *use) likeness { return sameMistake(e, u, e.Statement.Shape) }},

	{withoutSource: true, describe: func(_ *entry, u *use) likeness {
		l := sameAccess(u)
		l.line = u.Location.Own().Line
		return l
	}},
	{withoutSource: true, describe: func(_ *entry, u *use) likeness {
		l := sameAccess(u)
		l.code = u.Expr
		l.column = u.Location.Own().Column
		return l
	}},
	{withoutSource: true, describe: func(_ *entry, u *use) likeness { return sameAccess(u) }},
	{withoutSource: true, describe: func(_ *entry, u *use) likeness {
		return likeness{place: stablePlace(u.Location), line: u.Location.Own().Line}
	}},
}

func sameMistake(e *entry, u *use, code string) likeness {
	return likeness{place: stablePlace(u.Location), member: memberOf(u.Expr), rule: e.Rule, types: e.typesAtOdds(), code: code}
}

// typesAtOdds returns the type that is claimed and the one that is there, as one text.
func (e *entry) typesAtOdds() string {
	types := []string{e.Claimed, e.Actual}
	if e.isOfScalars() {
		for _, u := range e.Uses {
			types = append(types, u.Type)
		}
	}
	return strings.Join(types, "\x00")
}

// sameAccess leaves out the rule and the source types, which the first release did not have.
func sameAccess(u *use) likeness {
	// Where nothing is accessed, only the same claim or the same remark is alike.
	types := cmp.Or(u.Type, u.SourceType, u.Message)
	return likeness{place: stablePlace(u.Location), member: memberOf(u.Expr), types: types}
}

var firstSelection = regexp.MustCompile(`->|\.`)

// memberOf cuts the variable off an expression: "items[].count" is the member of "list->items[].count".
func memberOf(expr string) string {
	at := firstSelection.FindStringIndex(expr)
	if at == nil {
		return ""
	}
	return strings.ReplaceAll(expr[at[1]:], "->", ".")
}

// match returns which of today's findings the baseline has, and its own default findings that are gone.
func (b *Baseline) match(today []*entry) (isKnown map[*entry]bool, fixed []*entry) {
	paired := map[*entry]bool{} // on both sides
	for _, p := range passes {
		p.pair(b.known, today, paired)
	}
	for _, old := range b.known {
		if !paired[old] && old.Label == "" && !old.inSystemHeaders() {
			fixed = append(fixed, old)
		}
	}
	return paired, fixed
}

// pair marks each finding of today together with the first stored one that is like it.
func (p pass) pair(stored, today []*entry, paired map[*entry]bool) {
	candidates := map[likeness][]*entry{}
	for _, old := range stored {
		for _, l := range p.likenesses(old, storedPlaces(old)) {
			candidates[l] = append(candidates[l], old)
		}
	}
	for _, e := range today {
		for _, l := range p.likenesses(e, slices.Concat(e.Uses[:1], e.reliant)) {
			i := slices.IndexFunc(candidates[l], func(old *entry) bool { return !paired[old] && p.mayPair(old, e) })
			if i >= 0 && !paired[e] {
				paired[e] = true
				paired[candidates[l][i]] = true
			}
		}
	}
}

// likenesses describes a finding by its statement or, without the source, by each of some places.
func (p pass) likenesses(e *entry, places []use) []likeness {
	if !p.withoutSource {
		if e.Statement == nil {
			return nil
		}
		places = e.Uses[:1]
	}
	var all []likeness
	for i := range places {
		all = append(all, p.describe(e, &places[i]))
	}
	return all
}

// storedPlaces returns where the mistake behind a stored finding may be. The first release knew
// only conflicts between accesses. It put either of the two first, and a cast that is blamed today
// may be the call that it named as their join, or the allocation that was too small.
func storedPlaces(old *entry) []use {
	if !old.isOfScalars() {
		return old.Uses[:1]
	}
	places := slices.Clone(old.Uses)
	if old.Join != nil {
		places = append(places, use{remark: *old.Join})
	}
	if old.Site != nil && old.Rule == ruleBeyond {
		places = append(places, use{remark: old.Site.remark})
	}
	return places
}

func (p pass) mayPair(old, e *entry) bool {
	// Nobody was shown a labelled finding. If it has lost its label, something has gone wrong since.
	if old.Label != "" && e.Label == "" {
		return false
	}
	if !old.isOfScalars() && (old.Rule != e.Rule || old.typesAtOdds() != e.typesAtOdds()) {
		return false
	}
	// Findings whose statements differ are two, however alike the rest is.
	return !p.withoutSource || old.Statement == nil || e.Statement == nil
}
