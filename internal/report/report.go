// Package report writes findings as text, JSON, SARIF and HTML.
//
// A report is made in three steps:
//
//  1. Each finding is resolved into an entry, which holds its names, places and wording (entry.go).
//     rules.go has the words for each kind of finding.
//  2. The entries are sorted into default findings, labelled ones, and those that a comment, a
//     pattern or the baseline suppresses (triage.go).
//  3. A format lays them out, and escapes the program's text in its own way.
package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// Formats returns the names of the formats, the default first.
func Formats() []string { return []string{"text", "json", "sarif", "html"} }

// Options say what a report shows, and how.
type Options struct {
	Format  string // one of Formats
	Version string // of dsa
	Color   bool   // text: use escape sequences
	All     bool   // show labelled and suppressed findings too, and cut no list short
	Limit   int    // show at most so many findings; 0 for the format's default
	Objects bool   // text: list every object with its verdict

	Unseen []string // the files of the program that could not be read

	Baseline   *Baseline // may be nil
	Ignore     []string  // patterns of the files whose findings are suppressed
	ProjectDir string    // where those patterns count from, besides the working directory
}

// most returns how many items of a list to show.
func (o Options) most(usual int) int {
	if o.All {
		return math.MaxInt
	}
	return usual
}

// findingLimit returns how many findings to show.
func (o Options) findingLimit(usual int) int { return cmp.Or(o.Limit, o.most(usual)) }

// A Report is the outcome of an analysis or of a run, ready to be written.
type Report struct {
	*program
	options Options
	static  *typesafety.Report // nil for a run
	run     *Run               // nil for an analysis
	triage
}

// Static returns the report of an analysis. It reads the source files that debug info names,
// where they exist.
func Static(verdicts *typesafety.Report, options Options) *Report {
	r := &Report{program: newProgram(verdicts.Names, verdicts.Result), options: options, static: verdicts}
	r.sortFindings(slices.Collect(verdicts.Findings()))
	return r
}

// OfRun returns the report of a run. Of findings that have the same place in the source and the same types,
// it keeps the first.
func OfRun(names *source.Names, run Run, options Options) *Report {
	r := &Report{program: newProgram(names, nil), options: options, run: &run}
	r.sortFindings(r.distinct(run.Findings))
	return r
}

// HasFindings reports whether there is a finding that counts for --fail-on: one that is not
// suppressed and, unless the options say All, has no label.
func (r *Report) HasFindings() bool {
	return len(r.findings) > 0 || r.options.All && len(r.labelled) > 0
}

// Write writes the report in the format of its options.
func (r *Report) Write(w io.Writer) error {
	switch r.options.Format {
	case "text":
		return r.writeText(w)
	case "json":
		return r.writeJSON(w)
	case "sarif":
		return r.writeSARIF(w)
	case "html":
		return r.writeHTML(w)
	default:
		return fmt.Errorf("unknown format %q", r.options.Format)
	}
}

// A header is the part of a report that JSON, SARIF and HTML share.
type header struct {
	Version       string        `json:"version"`
	Inputs        []string      `json:"inputs"`
	Unseen        []string      `json:"unseenInputs,omitempty"`
	Summary       *summary      `json:"summary,omitempty"`
	Run           *runSummary   `json:"run,omitempty"`
	Counts        []Count       `json:"counts,omitempty"`
	FindingCounts findingCounts `json:"findingCounts"`
	Truncated     bool          `json:"findingsTruncated"`
}

// header describes a report that lists so many of the default and the labelled findings.
func (r *Report) header(listed int) header {
	h := header{Version: r.options.Version, Inputs: r.inputs(), Unseen: r.options.Unseen, FindingCounts: r.findingCounts()}
	h.Truncated = listed < h.FindingCounts.Default+h.FindingCounts.Labelled
	if r.run != nil {
		h.Run = r.run.summary()
		h.Counts = r.run.Counts
	} else {
		h.Summary = r.summary()
	}
	return h
}
