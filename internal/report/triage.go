package report

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A triage is a report's findings, sorted by how much attention they need. Each list keeps the
// strongest first.
type triage struct {
	findings   []*entry // the default findings: those without a label that nothing suppresses
	labelled   []*entry
	suppressed []*entry
	fixed      []*entry // the baseline's default findings that are gone

	unresolved   int                 // labelled findings that were only counted, and are in no list
	findingLines map[sourceLine]bool // the lines that have a finding without a label
}

func (r *Report) sortFindings(all []*typesafety.Finding) {
	var plain, labelled []*typesafety.Finding
	for _, f := range all {
		switch {
		case f.Label == typesafety.NoLabel:
			plain = append(plain, f)
		case r.needsLabelled():
			labelled = append(labelled, f)
		default:
			r.unresolved++
		}
	}
	entries := parallel.Map(slices.Concat(plain, labelled), r.resolve)
	isKnown := r.compareWithBaseline(entries)
	addFingerprints(entries)
	r.suppress(entries, isKnown)
	for _, e := range entries {
		switch {
		case e.Suppression != nil:
			r.suppressed = append(r.suppressed, e)
		case e.Label != "":
			r.labelled = append(r.labelled, e)
		default:
			r.findings = append(r.findings, e)
		}
	}
}

// needsLabelled reports whether the labelled findings must be resolved. A large program has
// thousands, and the default text report only counts them.
func (r *Report) needsLabelled() bool {
	o := r.options
	return o.All || o.Baseline != nil || o.Format == "json" || o.Format == "html"
}

// compareWithBaseline returns the entries that the baseline has. If all that is new about one is a
// repeat of its cast, it replaces that entry by one at the repeat.
func (r *Report) compareWithBaseline(entries []*entry) (isKnown map[*entry]bool) {
	if r.options.Baseline == nil {
		return nil
	}
	c := r.options.Baseline.compare(entries)
	r.fixed = c.fixed
	for i, e := range entries {
		if repeat, ok := c.newRepeat[e]; ok {
			entries[i] = r.resolve(r.movedTo(e.finding, e.repeatAt[repeat]))
		}
	}
	return c.isKnown
}

// suppress marks the entries that a comment, a pattern or the baseline covers.
func (r *Report) suppress(entries []*entry, isKnown map[*entry]bool) {
	r.findingLines = map[sourceLine]bool{}
	for _, e := range entries {
		if e.Label == "" {
			r.findingLines[r.lineOf(e.ownPlace())] = true
		}
	}
	for _, e := range entries {
		// Without --all a label hides a finding already, and it is counted as labelled alone.
		if e.Label != "" && !r.options.All {
			continue
		}
		e.Suppression = r.ignored(e.ownPlace())
		if e.Suppression == nil && isKnown[e] {
			e.Suppression = &suppression{By: byBaseline}
		}
	}
}

// findingCounts says what became of the findings, whether or not the report lists them all.
type findingCounts struct {
	Default   int  `json:"default"`
	Labelled  int  `json:"labelled"`
	Known     int  `json:"known"`
	Ignored   int  `json:"ignored"`
	Commented int  `json:"commented"`
	Fixed     *int `json:"fixed,omitempty"` // nil without a baseline
}

func (r *Report) findingCounts() findingCounts {
	suppressed := map[suppressor]int{}
	for _, e := range r.suppressed {
		suppressed[e.Suppression.By]++
	}
	counts := findingCounts{
		Default:   len(r.findings),
		Labelled:  len(r.labelled) + r.unresolved,
		Known:     suppressed[byBaseline],
		Ignored:   suppressed[byPattern],
		Commented: suppressed[byComment],
	}
	if r.options.Baseline != nil {
		counts.Fixed = new(len(r.fixed))
	}
	return counts
}

// shown returns the findings for a format that has the labelled ones only under --all.
func (r *Report) shown(usual int) []*entry {
	entries := r.findings
	if r.options.All {
		entries = slices.Concat(entries, r.labelled)
	}
	return head(entries, r.options.findingLimit(usual))
}

func (r *Report) compareByPlace(a, b *entry) int {
	x := r.position(a.Uses[0].remark)
	y := r.position(b.Uses[0].remark)
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column))
}
