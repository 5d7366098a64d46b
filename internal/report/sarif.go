package report

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/passes/source"
)

// sarifResults is how many findings, suppressed findings and notes of each rule are written by
// default. GitHub's code scanning keeps 5,000 results in all.
const sarifResults = 1000

func (r *Report) writeSARIF(w io.Writer) error {
	shown := r.shown(sarifResults)
	entries := slices.Concat(shown, head(r.suppressed, r.options.most(sarifResults)))
	run := sarifRun{
		Tool:        sarifTool{sarifDriver{Name: "dsa", Version: r.options.Version, Rules: sarifRules()}},
		Invocations: []sarifInvocation{r.sarifInvocation()},
		ColumnKind:  "unicodeCodePoints",
		Results:     append(parallel.Map(entries, r.sarifFinding), r.sarifNotes()...),
		Properties:  r.header(len(shown)),
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func sarifRules() []sarifRule {
	var described []sarifRule
	for _, rule := range rules {
		level := "warning"
		if rule.isNote {
			level = "note"
		}
		described = append(described, sarifRule{
			ID:            rule.ID,
			Short:         sarifText{rule.Title},
			Full:          sarifText{rule.Meaning},
			Help:          sarifText{rule.Advice},
			Configuration: sarifConfiguration{Level: level},
		})
	}
	return described
}

// sarifInvocation tells a consumer that the results of a run that crashed are not all there are.
// Many programs end with another status than 0 on purpose, so that is only a warning.
func (r *Report) sarifInvocation() sarifInvocation {
	if r.run == nil || r.run.failure() == "" {
		return sarifInvocation{Successful: true}
	}
	notification := sarifNotification{Level: "warning", Message: sarifMessage(r.run.failure())}
	if r.run.crashed() {
		notification.Level = "error"
	}
	return sarifInvocation{Successful: !r.run.crashed(), Notifications: []sarifNotification{notification}}
}

func (r *Report) sarifNotes() []sarifResult {
	var results []sarifResult
	seen := fingerprinter{}
	add := func(rule string, note remark) {
		result := r.sarifResult(rule, note, seen.next(rule, stablePlace(note.Location), note.Message), r.ignored(note))
		result.Level = "note"
		results = append(results, result)
	}
	limit := r.options.most(sarifResults)
	for _, g := range r.gaps(limit) {
		add(ruleUnknown, g.remark)
	}
	for _, note := range head(r.outliving(), limit) {
		add(ruleOutlives, note)
	}
	return results
}

func (r *Report) sarifFinding(e *entry) sarifResult {
	result := r.sarifResult(e.Rule, e.headline(), e.Fingerprint, e.Suppression)
	result.Properties = map[string]string{"evidence": e.Evidence}
	switch {
	case e.Label != "":
		result.Level = "note"
		result.Properties["label"] = e.Label
	case r.run != nil:
		result.Level = "error"
	default:
		result.Level = "warning"
	}
	for i, u := range slices.Concat(e.story, e.sequel) {
		location := r.sarifNote(u.remark)
		location.ID = i + 1
		result.Related = append(result.Related, location)
	}
	var flow sarifThreadFlow
	for _, s := range e.steps() {
		flow.Locations = append(flow.Locations, sarifWrappedLocation{r.sarifNote(s.remark)})
	}
	if len(flow.Locations) > 0 {
		result.CodeFlows = []sarifCodeFlow{{ThreadFlows: []sarifThreadFlow{flow}}}
	}
	if len(e.Stack) > 0 {
		result.Stacks = []sarifStack{sarifStackOf(e.Stack)}
	}
	return result
}

func sarifStackOf(frames []string) sarifStack {
	var stack sarifStack
	for _, frame := range frames {
		stack.Frames = append(stack.Frames, sarifWrappedLocation{sarifLocation{Message: sarifMessage(frame)}})
	}
	return stack
}

// sarifResult returns a result that still lacks its level.
func (r *Report) sarifResult(rule string, at remark, fingerprint string, s *suppression) sarifResult {
	result := sarifResult{
		RuleID:       rule,
		RuleIndex:    ruleIndex[rule],
		Message:      sarifMessage(at.Message),
		Locations:    []sarifLocation{r.sarifLocation(at)},
		Fingerprints: map[string]string{"dsa/v1": fingerprint},
		Suppressions: []sarifSuppression{},
	}
	if line := r.lineOf(at); line.file.text().has(line.number) {
		result.Fingerprints["primaryLocationLineHash"] = line.file.lineHashes()[line.number-1]
	}
	if s != nil {
		result.Suppressions = append(result.Suppressions, sarifSuppressionOf(s))
	}
	return result
}

func sarifSuppressionOf(s *suppression) sarifSuppression {
	kind := "external"
	if s.By == byComment {
		kind = "inSource"
	}
	return sarifSuppression{Kind: kind, Status: "accepted", Justification: s.String()}
}

// sarifEscapes keeps text from being read as a link, [text](target), or as a placeholder, {0}.
var sarifEscapes = strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText {
	return sarifText{sarifEscapes.Replace(source.Printable(text))}
}

// sarifNote returns the place of a remark together with its message.
func (r *Report) sarifNote(note remark) sarifLocation {
	location := r.sarifLocation(note)
	location.Message = sarifMessage(note.Message)
	return location
}

func (r *Report) sarifLocation(at remark) sarifLocation {
	l := r.position(at)
	region := sarifRegion{Line: max(l.Line, 1), Column: max(l.Column, 0)}
	// Compilers count a column in bytes, and this log says that it counts code points.
	if line := r.file(at).text().line(l.Line); 1 < l.Column && l.Column <= len(line) {
		region.Column = utf8.RuneCountInString(line[:l.Column-1]) + 1
	}
	location := sarifLocation{Physical: sarifPhysical{Artifact: artifact(l.File), Region: region}}
	if l.Function != "" {
		location.Logical = []sarifLogical{{Name: l.Function, Kind: "function"}}
	}
	return location
}

// artifact names a file under the working directory from there, and any other by its whole path.
func artifact(path string) sarifArtifact {
	if filepath.IsLocal(path) {
		relative := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
		return sarifArtifact{URI: relative.String(), Base: "%SRCROOT%"}
	}
	absolute, _ := filepath.Abs(path)
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	return sarifArtifact{URI: uri.String()}
}
