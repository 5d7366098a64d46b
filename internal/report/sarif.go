package report

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dsa-analysis/dsa/passes/source"
)

// sarifResults is how many results of each rule are written by default. GitHub's code scanning
// keeps 5,000 in all.
const sarifResults = 1000

// The types below are the parts of SARIF 2.1.0 that dsa writes, under the standard's names.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
	Properties header        `json:"properties"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID            string    `json:"id"`
	Short         sarifText `json:"shortDescription"`
	Full          sarifText `json:"fullDescription"`
	Help          sarifText `json:"help"`
	Configuration struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Related      []sarifLocation   `json:"relatedLocations,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
	Properties   map[string]any    `json:"properties,omitempty"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
	Logical []sarifLogical `json:"logicalLocations,omitempty"`
	Message sarifText      `json:"message,omitzero"`
}

type sarifArtifact struct {
	URI  string `json:"uri"`
	Base string `json:"uriBaseId,omitempty"`
}

type sarifRegion struct {
	Line   int `json:"startLine"`
	Column int `json:"startColumn,omitempty"`
}

type sarifLogical struct {
	Name string `json:"fullyQualifiedName"`
	Kind string `json:"kind"`
}

func sarifRules() []sarifRule {
	rule := func(id, level, short, full, help string) sarifRule {
		r := sarifRule{ID: id, Short: sarifText{short}, Full: sarifText{full}, Help: sarifText{help}}
		r.Configuration.Level = level
		return r
	}
	return []sarifRule{
		rule(ruleConflict, "warning", "Memory is used as two types",
			"Two accesses may use one byte as two scalar types, or through scalars that overlap without coinciding.",
			"Check the casts between the allocation and the two accesses. 'dsa run' shows whether the conflict happens."),
		rule(ruleBeyond, "warning", "An access lies outside its object",
			"An access at a constant offset lies outside the known size of an object that it may touch, as after a bad downcast.",
			"Check that the object is allocated with the size of the type that it is cast to."),
		rule(ruleUnknown, "note", "Memory could not be proved type-safe",
			"Unseen code, inline assembly or a forged address may reach some memory, so its verdict is unknown.",
			"Add the missing code to the inputs, describe it with --models, or pass --whole-program."),
		rule(ruleOutlives, "note", "A stack object can outlive its frame",
			"The address of a local variable may be returned, or stored in memory that lives longer than its function's frame.",
			"Check that the address is not used after the function returns."),
	}
}

func (d *Document) writeSARIF(w io.Writer, opts Options) error {
	s := d.selection(opts, sarifResults)
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: parallelMap(s.entries, d.sarifFinding), Properties: d.header(opts, s)}
	run.Tool.Driver = sarifDriver{Name: "dsa", Version: opts.Version, Rules: sarifRules()}
	seen := occurrences{}
	note := func(rule string, r remark) {
		run.Results = append(run.Results, d.sarifResult(rule, "note", seen.next(rule, stablePlace(r.Location), r.Message), r))
	}
	for _, g := range d.gaps(opts.most(sarifResults)) {
		note(ruleUnknown, g.remark)
	}
	for _, r := range d.outliving(opts.most(sarifResults)) {
		note(ruleOutlives, r)
	}
	for i, result := range run.Results {
		run.Results[i].RuleIndex = slices.IndexFunc(run.Tool.Driver.Rules, func(r sarifRule) bool { return r.ID == result.RuleID })
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func (d *Document) sarifFinding(e *entry) sarifResult {
	remarks := e.remarks()
	result := d.sarifResult(e.Rule, "warning", e.Fingerprint, remarks[0])
	result.Properties = map[string]any{"evidence": e.Evidence}
	if d.static == nil {
		result.Level = "error"
	}
	if e.Label != "" {
		result.Level, result.Properties["label"] = "note", e.Label
	}
	for i, r := range remarks[1:] {
		related := d.sarifLocation(r)
		related.ID, related.Message = i+1, sarifMessage(r.Message)
		result.Related = append(result.Related, related)
	}
	return result
}

func (d *Document) sarifResult(rule, level, fingerprint string, r remark) sarifResult {
	return sarifResult{
		RuleID:       rule,
		Level:        level,
		Message:      sarifMessage(r.Message),
		Locations:    []sarifLocation{d.sarifLocation(r)},
		Fingerprints: map[string]string{"dsa/v1": fingerprint},
	}
}

// sarifEscapes keeps text from being read as a link, [text](target), or as a placeholder, {0}.
var sarifEscapes = strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText {
	return sarifText{sarifEscapes.Replace(source.Printable(text))}
}

func (d *Document) sarifLocation(r remark) sarifLocation {
	l := d.position(r)
	var s sarifLocation
	s.Physical.Artifact, s.Physical.Region = artifact(l.File), sarifRegion{Line: max(l.Line, 1), Column: max(l.Column, 0)}
	if l.Column > 1 {
		// Compilers count bytes.
		if lines := d.file(r).lines(); 0 < l.Line && l.Line <= len(lines) && l.Column <= len(lines[l.Line-1]) {
			s.Physical.Region.Column = utf8.RuneCountInString(lines[l.Line-1][:l.Column-1]) + 1
		}
	}
	if l.Function != "" {
		s.Logical = []sarifLogical{{Name: l.Function, Kind: "function"}}
	}
	return s
}

func artifact(path string) sarifArtifact {
	u := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if !filepath.IsAbs(path) {
		return sarifArtifact{URI: u.String(), Base: "%SRCROOT%"}
	}
	u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	return sarifArtifact{URI: u.String()}
}
