// Package report writes findings as text, JSON, SARIF and HTML.
//
// Each finding is resolved once into an entry, which holds its names, positions and wording. The
// formats only lay entries out, and each escapes the program's text in its own way.
package report

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// Formats returns the names of the formats, the default first.
func Formats() []string { return []string{"text", "json", "sarif", "html"} }

// Options say how to write a report.
type Options struct {
	Format  string // one of Formats
	Version string // of dsa
	Color   bool   // text: use escape sequences
	All     bool   // text and SARIF: keep the labelled findings, and cut no list short
	Limit   int    // show at most so many findings; 0 for the format's default
	Objects bool   // text: list every object with its verdict
}

// A Count is one figure in the summary of a run.
type Count struct {
	Key   string `json:"key"`
	Text  string `json:"text"`
	Value int64  `json:"value"`
	Of    int64  `json:"of,omitempty"` // the whole that Value is a part of, or 0
}

// String returns the count as a line of text.
func (c Count) String() string {
	if c.Of == 0 {
		return fmt.Sprintf("%s: %d", c.Text, c.Value)
	}
	return fmt.Sprintf("%s: %d of %d (%.1f%%)", c.Text, c.Value, c.Of, 100*float64(c.Value)/float64(c.Of))
}

// A Document is a report that can be written in any format.
type Document struct {
	names    *source.Names
	files    files
	graphs   sync.Map                      // the ID of a function, to a func() *analysis.Graph
	findings iter.Seq[*typesafety.Finding] // strongest first
	static   *typesafety.Report            // nil for a run
	counts   []Count                       // of a run
}

// Static returns the report of an analysis.
func Static(r *typesafety.Report) *Document {
	return &Document{names: r.Names, findings: r.Findings(), static: r}
}

// Observed returns the report of the conflicts that a run met. Of findings that have the same
// source positions and types, it keeps the first.
func Observed(names *source.Names, findings []*typesafety.Finding, counts []Count) *Document {
	type key struct{ a, b, typeA, typeB string }
	seen := map[key]bool{}
	distinct := slices.DeleteFunc(slices.Clone(findings), func(f *typesafety.Finding) bool {
		k := key{names.Locate(f.A.At).String(), names.Locate(f.B.At).String(), f.A.Type, f.B.Type}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
	return &Document{names: names, findings: slices.Values(distinct), counts: counts}
}

// Write writes the report. It reads the source files that debug info names, where they exist.
func (d *Document) Write(w io.Writer, opts Options) error {
	switch opts.Format {
	case "text":
		return d.writeText(w, opts)
	case "json":
		return d.writeJSON(w, opts)
	case "sarif":
		return d.writeSARIF(w, opts)
	case "html":
		return d.writeHTML(w, opts)
	default:
		return fmt.Errorf("unknown format %q", opts.Format)
	}
}

// A selection is the findings that a report shows: those without a label first.
type selection struct {
	entries []*entry
	folded  int  // labelled findings that were passed over
	more    bool // the limit cut the list short, so folded is not the whole count either
}

// choose resolves the first limit findings without a label, and the first labelled ones with one.
func (d *Document) choose(limit, labelled int) selection {
	var s selection
	var plain, others []*typesafety.Finding
	for f := range d.findings {
		switch {
		case f.Label != typesafety.NoLabel && len(others) < labelled:
			others = append(others, f)
		case f.Label != typesafety.NoLabel:
			s.folded++
		case len(plain) < limit:
			plain = append(plain, f)
		default:
			s.more = true
		}
		if s.more && len(others) == labelled {
			break
		}
	}
	s.entries = parallelMap(append(plain, others...), d.resolve)
	fingerprint(s.entries)
	return s
}
