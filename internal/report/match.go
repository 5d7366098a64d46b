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
// It pairs occurrences: the statement of a finding, and each later one that repeats its cast. A
// stored occurrence stands for at most one of today's, so a second mistake is new even if it is a
// copy of the first. The passes go from the closest likeness to the loosest, so that of two such
// occurrences it is the copy that is left over.

// An occurrence is one statement of a finding.
type occurrence struct {
	*entry
	statement *statement // nil if the source was not at hand
	repeat    int        // an index into the entry's Repeats, or notRepeated
	places    []use      // what it is compared by if there is no statement to compare
	partner   *occurrence
}

const notRepeated = -1

func occurrencesOf(e *entry, places []use) []*occurrence {
	all := []*occurrence{{entry: e, statement: e.Statement, repeat: notRepeated, places: places}}
	for i := range e.Repeats {
		all = append(all, &occurrence{entry: e, statement: &e.Repeats[i], repeat: i})
	}
	return all
}

// A likeness is what two occurrences must share for one pass to take them for the same.
type likeness struct {
	place  string // the name of the file and the function
	rule   string
	types  string
	code   string
	dir    string
	member string
	line   int
	column int
}

// A pass has one of two ways to describe an occurrence.
type pass struct {
	byStatement func(o *occurrence) likeness
	byPlace     func(u use) likeness
}

var passes = []pass{
	{byStatement: func(o *occurrence) likeness {
		l := sameMistake(o, o.statement.Text)
		l.dir = filepath.Base(filepath.Dir(o.Uses[0].Location.Own().File))
		return l
	}},
	{byStatement: func(o *occurrence) likeness { return sameMistake(o, o.statement.Text) }},
	{byStatement: func(o *occurrence) likeness { return sameMistake(o, o.statement.Shape) }},

	{byPlace: func(u use) likeness {
		l := sameAccess(u)
		l.line = u.Location.Own().Line
		return l
	}},
	{byPlace: func(u use) likeness {
		l := sameAccess(u)
		l.code = u.Expr
		l.column = u.Location.Own().Column
		return l
	}},
	{byPlace: sameAccess},
	{byPlace: func(u use) likeness { return likeness{place: stablePlace(u.Location), line: u.Location.Own().Line} }},
}

func sameMistake(o *occurrence, code string) likeness {
	return likeness{place: stablePlace(o.Uses[0].Location), rule: o.Rule, types: o.typesAtOdds(), code: code}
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
func sameAccess(u use) likeness {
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

// A comparison is how today's findings stand to a baseline.
type comparison struct {
	isKnown map[*entry]bool
	// newRepeat has the findings that are known but for a new statement that repeats their cast.
	// It gives the index of that among their Repeats.
	newRepeat map[*entry]int
	fixed     []*entry // the baseline's default findings that are gone
}

func (b *Baseline) compare(findings []*entry) comparison {
	var stored, today []*occurrence
	for _, old := range b.known {
		stored = append(stored, occurrencesOf(old, storedPlaces(old))...)
	}
	for _, e := range findings {
		today = append(today, occurrencesOf(e, slices.Concat(e.Uses[:1], e.reliant))...)
	}
	for _, p := range passes {
		p.pair(stored, today)
	}

	c := comparison{isKnown: map[*entry]bool{}, newRepeat: map[*entry]int{}, fixed: b.gone(stored)}
	var first *occurrence // of the finding that the loop is at
	for _, o := range today {
		switch {
		case o.repeat == notRepeated:
			first = o
			c.isKnown[o.entry] = o.partner != nil
		// A stored finding without a statement has no repeats either, and so stands for all of them.
		case o.partner == nil && c.isKnown[o.entry] && first.partner.statement != nil:
			c.isKnown[o.entry] = false
			c.newRepeat[o.entry] = o.repeat
		}
	}
	return c
}

// gone returns the default findings of the baseline of which no occurrence is left.
func (b *Baseline) gone(stored []*occurrence) []*entry {
	isLeft := map[*entry]bool{}
	for _, o := range stored {
		isLeft[o.entry] = isLeft[o.entry] || o.partner != nil
	}
	return slices.DeleteFunc(slices.Clone(b.known), func(old *entry) bool {
		return isLeft[old] || old.Label != "" || old.inSystemHeaders()
	})
}

// pair gives each occurrence of today the first stored one that is like it and has no partner yet.
func (p pass) pair(stored, today []*occurrence) {
	candidates := map[likeness][]*occurrence{}
	for _, old := range stored {
		for _, l := range p.likenesses(old) {
			candidates[l] = append(candidates[l], old)
		}
	}
	for _, o := range today {
		for _, l := range p.likenesses(o) {
			// Dropping those that are taken keeps thousands of equal findings from costing their square.
			for len(candidates[l]) > 0 && candidates[l][0].partner != nil {
				candidates[l] = candidates[l][1:]
			}
			if i := slices.IndexFunc(candidates[l], func(old *occurrence) bool { return p.mayPair(old, o) }); i >= 0 {
				o.partner = candidates[l][i]
				o.partner.partner = o
				break
			}
		}
	}
}

// likenesses returns none for an occurrence that has a partner.
func (p pass) likenesses(o *occurrence) []likeness {
	var all []likeness
	switch {
	case o.partner != nil:
	case p.byPlace != nil:
		for _, u := range o.places {
			all = append(all, p.byPlace(u))
		}
	case o.statement != nil:
		all = append(all, p.byStatement(o))
	}
	return all
}

func (p pass) mayPair(old, o *occurrence) bool {
	switch {
	case old.partner != nil:
		return false
	case p.byPlace != nil && old.statement != nil && o.statement != nil:
		return false // their statements differ, so they are two, however alike the rest is
	case old.Label != "" && o.Label == "":
		return false // nobody was shown the labelled one, and something has gone wrong since
	default:
		return old.isOfScalars() || old.Rule == o.Rule && old.typesAtOdds() == o.typesAtOdds()
	}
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
