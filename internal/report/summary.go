package report

import (
	"fmt"
	"math"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A summary is the figures of an analysis.
type summary struct {
	Closed              bool        `json:"closed"`
	Objects             tally       `json:"objects"`
	Accesses            tally       `json:"accesses"`
	ThroughPointers     tally       `json:"accessesThroughPointers"`
	Removable           int         `json:"removable"`
	IndirectCalls       int         `json:"indirectCalls"`
	MeanTargets         float64     `json:"meanTargets"`
	MeanTypedCallees    float64     `json:"meanTypedCallees"`
	Guards              guardCounts `json:"guards"`
	Allocators          []string    `json:"allocators"`
	MergedContexts      int         `json:"mergedContexts"`
	UnknownInstructions int         `json:"unknownInstructions"`
	Outliving           int         `json:"outliving"`
}

// guardCounts counts the guards by status.
type guardCounts struct {
	Total  int `json:"total"`
	Proved int `json:"proved"`
	Open   int `json:"open"`
	Wrong  int `json:"wrong"`
}

func (r *Report) guardCounts() guardCounts {
	guards := r.result.Guards()
	counts := map[analysis.GuardStatus]int{}
	for i := range guards {
		counts[guards[i].Status]++
	}
	return guardCounts{
		Total:  len(guards),
		Proved: counts[analysis.Proved],
		Open:   counts[analysis.Open],
		Wrong:  counts[analysis.Wrong],
	}
}

func (r *Report) meanTypedCallees() float64 {
	callees := 0
	for _, call := range r.result.Calls() {
		callees += len(r.result.TypedCallees(call.At))
	}
	return float64(callees) / float64(max(len(r.result.Calls()), 1))
}

// A tally counts by verdict.
type tally struct {
	Total int `json:"total"`
	typesafety.Tally
	Share *float64 `json:"shareSafe"` // nil if there is nothing to have a share of
}

func tallyOf(counts typesafety.Tally) tally {
	t := tally{Total: counts.Total(), Tally: counts}
	if t.Total > 0 {
		t.Share = new(counts.Share())
	}
	return t
}

// percent rounds down, so that only all is 100%. It gives "-" for a part of nothing.
func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", math.Floor(1000*float64(part)/float64(whole))/10)
}

func (r *Report) summary() *summary {
	return &summary{
		Closed:              r.result.Closed(),
		Objects:             tallyOf(r.static.Objects),
		Accesses:            tallyOf(r.static.Accesses),
		ThroughPointers:     tallyOf(r.static.ThroughPointers),
		Removable:           r.static.Removable,
		IndirectCalls:       len(r.result.Calls()),
		MeanTargets:         r.static.MeanTargets,
		MeanTypedCallees:    r.meanTypedCallees(),
		Guards:              r.guardCounts(),
		Allocators:          parallel.Map(firstOwn(r.result.Allocators(), math.MaxInt, r.isForeign), r.names.Symbol),
		MergedContexts:      len(r.result.Merged()),
		UnknownInstructions: len(r.static.UnknownInstrs),
		Outliving:           len(r.static.Outliving),
	}
}

// facts returns the rest of the summary as sentences, for the text report and the page. It leaves
// out the troubles that did not occur.
func (r *Report) facts(s *summary) []string {
	var facts []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			facts = append(facts, fmt.Sprintf(format, args...))
		}
	}
	guards := s.Guards
	add(s.Closed, "Closed program: outside code touches only what it is handed.")
	add(!s.Closed, "Open module: outside code may use all that is exported (see --whole-program).")
	add(len(r.options.Unseen) > 0, "Not analysed, and taken for unseen code: %s.", r.someOf(r.options.Unseen))
	add(guards.Total > 0, "Guards (places that claim a type): %d proved, %d open, %d wrong.",
		guards.Proved, guards.Open, guards.Wrong)
	add(len(s.Allocators) > 0, "Taken for allocators, unless a model says otherwise: %s.", r.someOf(s.Allocators))
	add(s.IndirectCalls > 0, "Indirect calls: %d, with %.1f typed callees on average.", s.IndirectCalls, s.MeanTypedCallees)
	add(true, "Removable registrations: %d.", s.Removable)
	add(s.MergedContexts > 0, "Merged contexts: %d.", s.MergedContexts)
	add(s.UnknownInstructions > 0, "Unknown instructions: %d.", s.UnknownInstructions)
	add(s.Outliving > 0 && r.options.All, "Stack objects that can outlive their frame: %d.", s.Outliving)
	return facts
}

// someOf lists the first few of some names, or all of them if the options say All.
func (r *Report) someOf(names []string) string {
	few := 6
	if r.options.Format == "html" {
		few = pageItems
	}
	return listOf(head(names, r.options.most(few)), len(names))
}

// suppressedSentence counts the suppressed findings by their reason. It is "" if there are none.
func (r *Report) suppressedSentence() string {
	counts := r.findingCounts()
	var parts []string
	add := func(n int, reason string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, reason))
		}
	}
	add(counts.Known, "in the baseline")
	add(counts.Ignored, "in ignored files")
	add(counts.Commented, "by a comment")
	if len(parts) == 0 {
		return ""
	}
	return "Suppressed: " + listOf(parts, len(parts)) + "."
}

// fixedSentence counts the findings of the baseline that are gone. It is "" if there are none.
func (r *Report) fixedSentence() string {
	switch {
	case len(r.fixed) == 0:
		return ""
	case r.run != nil:
		return fmt.Sprintf("Fixed since the baseline, or not reached by this run: %d.", len(r.fixed))
	default:
		return fmt.Sprintf("Fixed since the baseline: %d.", len(r.fixed))
	}
}

// findingsSentence counts the default findings.
func (r *Report) findingsSentence() string {
	one := "finding"
	if r.findingCounts().Known > 0 {
		one = "new finding"
	}
	many := one + "s"
	switch {
	case len(r.findings) > 0:
		return plural(len(r.findings), one, many) + "."
	case r.run != nil && r.run.crashed():
		return "No " + many + " before the crash."
	default:
		return "No " + many + "."
	}
}
