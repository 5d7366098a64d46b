package report

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// An entry is a finding with its names, places and wording. It is also a finding's form in JSON.
type entry struct {
	Rule        string               `json:"rule"`
	Message     string               `json:"message"`
	Label       string               `json:"label,omitempty"`
	Evidence    string               `json:"evidence"`
	Claimed     string               `json:"claimed,omitempty"` // the type that a guard claims
	Actual      string               `json:"actual,omitempty"`  // the one that is there
	Fingerprint string               `json:"fingerprint"`
	Statement   *statement           `json:"statement,omitempty"`
	Repeats     []statement          `json:"repeats,omitempty"` // the later statements that make the same cast
	Suppression *suppression         `json:"suppression,omitempty"`
	Uses        []use                `json:"uses"` // the faulty one first
	Site        *object              `json:"site,omitempty"`
	Join        *remark              `json:"join,omitempty"`
	Affected    *typesafety.Affected `json:"affected,omitempty"`
	Stack       []string             `json:"stack,omitempty"`

	finding  *typesafety.Finding
	story    []use   // the places that lead to the faulty use, in the order in which things happen there
	sequel   []use   // those that follow from it
	repeatAt []ir.ID // the cast in each of Repeats
	reliant  []use   // all accesses that rely on it, if the finding is to be held against a baseline
}

// headline returns the message of e at the place where e is reported.
func (e *entry) headline() remark {
	r := e.Uses[0].remark
	r.Message = e.Message
	return r
}

// isOfScalars reports whether e is about accesses alone, and not about a guard.
func (e *entry) isOfScalars() bool { return e.Rule == ruleConflict || e.Rule == ruleBeyond }

// sides returns the uses that make e what it is. For a guard that is the faulty one alone: which
// way of getting there is shown may change with any edit.
func (e *entry) sides() []use {
	if e.isOfScalars() {
		return e.Uses
	}
	return e.Uses[:1]
}

// ownPlace returns the first use that lies in the user's own code, or else the faulty one. That
// is where a comment can suppress e.
func (e *entry) ownPlace() remark {
	own := slices.IndexFunc(e.Uses, func(u use) bool { return !u.Location.Own().System() })
	return e.Uses[max(own, 0)].remark
}

// steps returns all the places of e in order, or nil if it has only the faulty use.
func (e *entry) steps() []step {
	if len(e.story) == 0 && len(e.sequel) == 0 {
		return nil
	}
	var steps []step
	for _, u := range slices.Concat(e.story, e.Uses[:1], e.sequel) {
		steps = append(steps, step{Kind: u.Action, remark: u.remark})
	}
	return steps
}

// inSystemHeaders reports whether no use of e lies in the user's own code.
func (e *entry) inSystemHeaders() bool { return e.ownPlace().Location.Own().System() }

func (r *Report) resolve(f *typesafety.Finding) *entry {
	e := &entry{Rule: string(f.Rule), Label: f.Label.String(), finding: f}
	if f.Guard != nil {
		r.resolveFault(e)
	} else {
		r.resolveConflict(e)
	}
	if r.run != nil {
		e.Evidence = "observed"
		e.Stack = nearbyFrames(r.run.Stacks[f])
	} else {
		e.Affected = &f.Affected
	}
	if r.options.Baseline != nil && f.Guard != nil {
		e.reliant = r.reliantAccesses(f.Guard)
	}
	if e.Label == "" && e.inSystemHeaders() {
		e.Label = labelSystem
	}
	if r.options.Baseline != nil || r.options.Format == "json" {
		r.addStatements(e)
	}
	return e
}

// resolveConflict fills in the entry of a finding about two scalar accesses, or about one beyond its object.
func (p *program) resolveConflict(e *entry) {
	f := e.finding
	a := p.use(f.A)
	e.Uses = []use{a}
	e.Evidence = meetings[f.Via].name
	if f.Site != ir.NoID {
		e.Site = p.object(f.Site)
		e.story = append(e.story, use{remark: e.Site.remark, Action: "allocated"})
	}
	if f.Beyond {
		e.Rule = ruleBeyond
		e.Message = beyond(a)
	} else {
		b := p.use(f.B)
		e.Rule = ruleConflict
		e.Message = contrast(a, b)
		e.Uses = append(e.Uses, b)
		e.story = append(e.story, use{remark: b.remark, Action: actionOrigin})
	}
	if f.Via != analysis.ViaPointer && f.Join != ir.NoID && f.Join != f.A.At && f.Join != f.B.At {
		e.Join = new(p.remark(f.Join, meetings[f.Via].sentence))
		e.story = append(e.story, use{remark: *e.Join, Action: "joined"})
	}
}

func beyond(a use) string {
	return fmt.Sprintf("%s at offset %d, which may lie outside an object that gets there", a.Message, a.Offset)
}

func contrast(a, b use) string {
	if a.Type == b.Type {
		return fmt.Sprintf("%s, and overlaps another %s at a different offset", a.Message, b.spelled)
	}
	return fmt.Sprintf("%s, but also %s as %s", a.Message, b.Action, b.spelled)
}

// formerly describes a finding of the baseline. It gives no line, since lines have moved since.
func (e *entry) formerly() string {
	l := e.Uses[0].Location.Own()
	if l.Function == "" {
		return fmt.Sprintf("%s (%s)", e.Message, filepath.Base(l.File))
	}
	return fmt.Sprintf("in %s: %s (%s)", l.Function, e.Message, filepath.Base(l.File))
}
