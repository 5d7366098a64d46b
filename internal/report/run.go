package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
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
	// StoppedCounting says that there may have been more of those.
	StoppedCounting bool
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
	Failure         string `json:"failure,omitempty"` // a sentence, if the program crashed or failed
	UnknownTypes    int64  `json:"unknownTypes"`
	StoppedCounting bool   `json:"unknownTypesAtLeast,omitempty"`
}

func (r *Run) summary() *runSummary {
	return &runSummary{Ending: r.Ended, Failure: r.failure(), UnknownTypes: r.UnknownTypes, StoppedCounting: r.StoppedCounting}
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

// facts returns the counts as sentences, for the text report and the page.
func (r *Run) facts() []string {
	var facts []string
	for _, count := range r.Counts {
		facts = append(facts, count.String())
	}
	unknown := strconv.FormatInt(r.UnknownTypes, 10)
	if r.StoppedCounting {
		unknown = "at least " + unknown
	}
	return append(facts, "Checks that passed because the memory's type was unknown: "+unknown)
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

// nearbyFrames writes the paths in a stack as all others in a report: relative, under the working directory.
func nearbyFrames(frames []string) []string {
	dir, err := os.Getwd()
	if err != nil {
		return frames
	}
	var shown []string
	for _, frame := range frames {
		shown = append(shown, strings.ReplaceAll(frame, " "+dir+string(filepath.Separator), " "))
	}
	return shown
}
