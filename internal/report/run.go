package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A Run is what happened when a checked program ran.
type Run struct {
	Findings []*typesafety.Finding
	Stacks   map[*typesafety.Finding][]string // the calls that were active at a finding, innermost first
	Counts   []Count
	Ended    *Ending // nil if that is not known

	// UnknownTypes counts the checks that passed only because the memory had no known type.
	UnknownTypes int64
}

// An Ending is how a program ended.
type Ending struct {
	Status int    `json:"status"`
	Signal string `json:"signal,omitempty"` // the name of the one that killed it
	// Text says in a sentence what went wrong, where Status and Signal cannot, as for the trace of
	// many runs.
	Text string `json:"-"`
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

// A runSummary says how far a run's findings can be trusted to be all.
type runSummary struct {
	*Ending
	Failure      string `json:"failure,omitempty"` // a sentence, if the program crashed or failed
	UnknownTypes int64  `json:"unknownTypes"`
}

func (r *Run) summary() *runSummary {
	return &runSummary{Ending: r.Ended, Failure: r.failure(), UnknownTypes: r.UnknownTypes}
}

func (r *Run) crashed() bool { return r.Ended != nil && r.Ended.Signal != "" }

// failure returns "" if the program ended well, or if that is not known.
func (r *Run) failure() string {
	const consequence = "Only the code that ran until then was checked."
	switch {
	case r.Ended != nil && r.Ended.Text != "":
		return strings.TrimSuffix(r.Ended.Text, ".") + ". " + consequence
	case r.crashed():
		return fmt.Sprintf("The program crashed: it was ended by a signal (%s). %s", r.Ended.Signal, consequence)
	case r.Ended != nil && r.Ended.Status != 0:
		return fmt.Sprintf("The program failed with exit status %d. %s", r.Ended.Status, consequence)
	default:
		return ""
	}
}

// figures returns the counts that people are shown.
func (r *Run) figures() []Count {
	unknown := Count{Text: "Checks that passed because the memory's type was unknown", Value: r.UnknownTypes}
	return append(slices.Clone(r.Counts), unknown)
}

// distinct keeps one finding for each faulty place in the source and pair of types. Inlining and
// templates make many instructions of one place, and objects from many sites may arrive at it.
func (p *program) distinct(findings []*typesafety.Finding) []*typesafety.Finding {
	type key struct{ place, claimed, actual string }
	var kept []*typesafety.Finding
	seen := map[key]bool{}
	for _, f := range findings {
		k := key{place: p.names.Locate(f.A.At).Own().String(), claimed: f.A.Type, actual: f.B.Type}
		if !seen[k] {
			seen[k] = true
			kept = append(kept, f)
		}
	}
	return kept
}
