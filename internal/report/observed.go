package report

import (
	"io"

	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A Document is the report of a run that has no options yet.
type Document struct {
	names *source.Names
	run   Run
}

// Observed returns the report of the conflicts that a run met. OfRun replaces it.
func Observed(names *source.Names, findings []*typesafety.Finding, counts []Count) *Document {
	return &Document{names: names, run: Run{Findings: findings, Counts: counts}}
}

// Write writes the report.
func (d *Document) Write(w io.Writer, options Options) error {
	return OfRun(d.names, d.run, options).Write(w)
}
