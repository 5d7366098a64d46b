package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/dsa-analysis/dsa/passes/source"
)

// A Baseline is the findings of an earlier JSON report, which a project has accepted for now.
type Baseline struct {
	// Truncated says that the report left findings out. They will count as new.
	Truncated bool

	known []*entry
}

// storedReport is the part of a JSON report that a baseline needs. Every release has written it.
type storedReport struct {
	Findings   []*entry `json:"findings"`
	Suppressed []*entry `json:"suppressed"`
	Truncated  bool     `json:"findingsTruncated"`
}

// ReadBaseline reads a JSON report of dsa analyze or dsa run.
func ReadBaseline(path string) (*Baseline, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	stored, err := parseReport(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("%s is not a JSON report of dsa: %w", path, err)
	}
	b := &Baseline{known: stored.Findings, Truncated: stored.Truncated}
	// What a comment or a pattern hid was never accepted: it comes back when they go.
	for _, e := range stored.Suppressed {
		if e.Suppression != nil && e.Suppression.By == byBaseline {
			b.known = append(b.known, e)
		}
	}
	return b, nil
}

func parseReport(text []byte) (*storedReport, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it is empty")
	}
	var stored storedReport
	err := json.Unmarshal(text, &stored)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil {
		return nil, err
	}
	if stored.Findings == nil {
		return nil, errors.New(`it has no "findings", as a report with --format json does`)
	}
	for _, e := range slices.Concat(stored.Findings, stored.Suppressed) {
		if e == nil || len(e.Uses) == 0 {
			return nil, errors.New(`a finding has no "uses"`)
		}
	}
	return &stored, nil
}

// WriteBaseline writes a JSON report with only what a baseline needs, so that it is small enough
// to commit and changes little. It returns how many findings that has.
func (r *Report) WriteBaseline(w io.Writer) (int, error) {
	accepted := slices.Clone(r.findings)
	if r.options.All {
		accepted = append(accepted, r.labelled...)
	}
	for _, e := range r.suppressed {
		if e.Suppression.By == byBaseline {
			accepted = append(accepted, e)
		}
	}
	slices.SortStableFunc(accepted, r.compareByPlace)
	out := &jsonWriter{w: w}
	out.open(map[string]string{"version": r.options.Version})
	writeList(out, "findings", accepted, r.acceptedFinding)
	return len(accepted), out.close()
}

// An acceptedFinding has the members of an entry that a baseline is matched by.
type acceptedFinding struct {
	Rule      string        `json:"rule"`
	Message   string        `json:"message"`
	Label     string        `json:"label,omitempty"`
	Claimed   string        `json:"claimed,omitempty"`
	Actual    string        `json:"actual,omitempty"`
	Statement *statement    `json:"statement,omitempty"`
	Repeats   []statement   `json:"repeats,omitempty"`
	Uses      []acceptedUse `json:"uses"`
}

type acceptedUse struct {
	Location   source.Location `json:"location"`
	Type       string          `json:"type,omitempty"`
	SourceType string          `json:"sourceType,omitempty"`
	Expr       string          `json:"expression,omitempty"`
}

func (r *Report) acceptedFinding(e *entry) acceptedFinding {
	f := acceptedFinding{
		Rule:      e.Rule,
		Message:   e.Message,
		Label:     e.Label,
		Claimed:   e.Claimed,
		Actual:    e.Actual,
		Statement: e.Statement,
		Repeats:   e.Repeats,
	}
	for _, u := range e.sides() {
		l := r.position(u.remark)
		l.Dir = ""
		l.InlinedAt = nil
		f.Uses = append(f.Uses, acceptedUse{Location: l, Type: u.Type, SourceType: u.SourceType, Expr: u.Expr})
	}
	return f
}
