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
}

func sameMistake(e *entry, u *use, code string) likeness {
	l := likeness{place: stablePlace(u.Location), member: memberOf(u.Expr), rule: e.Rule, code: code}
	for _, side := range e.sides() {
		l.types += cmp.Or(side.SourceType, side.Type) + "\x00"
	}
	return l
}

// sameAccess leaves out the rule and the source types, which the first release did not have.
func sameAccess(u *use) likeness {
	return likeness{place: stablePlace(u.Location), member: memberOf(u.Expr), types: u.Type}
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
		for _, l := range p.likenesses(old) {
			candidates[l] = append(candidates[l], old)
		}
	}
	for _, e := range today {
		if paired[e] || !p.applies(e) {
			continue
		}
		alike := candidates[p.describe(e, &e.Uses[0])]
		i := slices.IndexFunc(alike, func(old *entry) bool { return !paired[old] && p.mayPair(old, e) })
		if i >= 0 {
			paired[e] = true
			paired[alike[i]] = true
		}
	}
}

func (p pass) applies(e *entry) bool { return p.withoutSource || e.Statement != nil }

// likenesses describes a stored finding. The first release put either access of a conflict first,
// so where it may have written the finding, both are tried.
func (p pass) likenesses(old *entry) []likeness {
	if !p.applies(old) {
		return nil
	}
	all := []likeness{p.describe(old, &old.Uses[0])}
	if old.Statement == nil && old.Rule == ruleConflict && len(old.Uses) > 1 {
		all = append(all, p.describe(old, &old.Uses[1]))
	}
	return all
}

func (p pass) mayPair(old, e *entry) bool {
	// Nobody was shown a labelled finding. If it has lost its label, something has gone wrong since.
	if old.Label != "" && e.Label == "" {
		return false
	}
	// Findings whose statements differ are two, however alike the rest is.
	return !p.withoutSource || old.Statement == nil || e.Statement == nil
}
