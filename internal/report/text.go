package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// What the text report shows by default.
const (
	textFindings = 10
	textFixed    = 5
	textOutlives = 5
)

// A textReport writes a report for a terminal.
type textReport struct {
	printer
	report  *Report
	options Options
}

// writeText puts the findings last, where a terminal and the end of a CI log show them.
func (r *Report) writeText(w io.Writer) error {
	t := &textReport{printer: printer{program: r.program, color: r.options.Color}, report: r, options: r.options}
	if r.run != nil {
		t.printRun()
	} else {
		t.printSummary()
		t.printMemory()
		t.printObjects()
		t.printOutliving()
	}
	t.printFindings()
	t.printFixed()
	t.printConclusion()
	return t.flush(w)
}

func (t *textReport) printRun() {
	for _, fact := range t.report.run.facts() {
		t.line(plain, "%s", fact)
	}
}

func (t *textReport) printSummary() {
	s := t.report.summary()
	t.line(bold, "%-20s%9s%9s%9s%9s%12s", "", "total", "safe", "unsafe", "unknown", "share safe")
	t.printTally("objects", s.Objects)
	t.printTally("loads and stores", s.Accesses)
	t.printTally("  through pointers", s.ThroughPointers)
	for _, fact := range t.report.facts(s) {
		t.line(plain, "%s", fact)
	}
}

func (t *textReport) printTally(name string, n tally) {
	t.line(plain, "%-20s%9d%9d%9d%9d%12s", name, n.Total, n.Safe, n.Unsafe, n.Unknown, percent(n.Safe, n.Total))
}

func (t *textReport) printObjects() {
	if !t.options.Objects {
		return
	}
	t.endLine()
	t.line(bold, "Objects:")
	for _, site := range t.result.Sites() {
		t.putRemark(t.object(site.At).remark, cyan, typesafety.VerdictOf(site.Status).String())
		if typesafety.Removable(&site) {
			t.put(green, " [removable]")
		}
		t.endLine()
	}
}

func (t *textReport) printOutliving() {
	notes := t.report.shownOutliving()
	if len(notes) == 0 {
		return
	}
	t.endLine()
	shown := head(notes, t.options.most(textOutlives))
	for _, note := range shown {
		t.printNote(note)
	}
	t.printRest(len(notes) - len(shown))
}

// printRest ends a list that was cut short.
func (t *textReport) printRest(more int) {
	if more > 0 {
		t.line(dim, "... and %d more, which --all lists.", more)
	}
}

// entries returns the findings to print.
func (t *textReport) entries() []*entry {
	if t.report.run != nil {
		return t.report.shown(math.MaxInt) // what really happened is all worth reading
	}
	return t.report.shown(textFindings)
}

func (t *textReport) printFindings() {
	entries := t.entries()
	if t.options.All {
		entries = head(slices.Concat(entries, t.report.suppressed), t.options.findingLimit(textFindings))
	}
	for _, e := range entries {
		t.endLine()
		t.printEntry(e)
	}
}

func (t *textReport) printEntry(e *entry) {
	tags := []string{e.Rule}
	if e.Label != "" {
		tags = append(tags, e.Label)
	}
	if e.Suppression != nil {
		t.putRemark(e.headline(), dim, "suppressed")
		tags = append(tags, e.Suppression.String())
	} else {
		t.putRemark(e.headline(), magenta, "warning")
	}
	t.line(dim, " [%s]", strings.Join(tags, ", "))
	t.printExcerpt(e.headline())
	for i, frame := range e.Stack {
		t.line(plain, "    #%d %s", i, frame)
	}
	for _, u := range slices.Concat(e.story, e.sequel) {
		t.printNote(u.remark)
		if u.Action == actionOrigin && !sameLine(u.remark, e.headline()) {
			t.printExcerpt(u.remark)
		}
	}
}

// printFixed lists what is gone. Its places are the baseline's, so they are not written as a
// compiler's, which an editor would offer to open.
func (t *textReport) printFixed() {
	fixed := t.report.fixed
	if len(fixed) == 0 {
		return
	}
	t.endLine()
	shown := head(fixed, t.options.most(textFixed))
	for _, e := range shown {
		t.put(green, "gone: ")
		t.line(plain, "%s", e.formerly())
	}
	t.printRest(len(fixed) - len(shown))
}

func (t *textReport) printConclusion() {
	r := t.report
	t.endLine()
	failure := ""
	if r.run != nil {
		failure = r.run.failure()
	}
	if len(r.findings) == 0 && failure == "" {
		t.line(green, "%s", r.findingsSentence())
	} else {
		t.line(bold, "%s", r.findingsSentence())
	}
	for _, sentence := range []string{t.cutSentence(), t.labelledSentence(), r.suppressedSentence(), r.fixedSentence()} {
		if sentence != "" {
			t.line(plain, "%s", sentence)
		}
	}
	if failure != "" {
		t.line(red, "%s", failure)
	}
}

// cutSentence says how to see the findings that a limit left out, or is "".
func (t *textReport) cutSentence() string {
	shown := len(t.entries())
	total := len(t.report.findings)
	if t.options.All {
		total += len(t.report.labelled)
	}
	if shown == total {
		return ""
	}
	return "The strongest " + plural(shown, "is", "are") + " shown. --limit N shows N."
}

func (t *textReport) labelledSentence() string {
	n := t.report.findingCounts().Labelled
	switch {
	case n == 0:
		return ""
	case t.options.All:
		return fmt.Sprintf("With a label, and so probably no fault: %d.", n)
	default:
		return "--all adds " + plural(n, "with a label, which is", "with a label, which are") + " probably no fault."
	}
}
