package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// An Explanation is the chains of source lines behind a verdict or an alias.
type Explanation struct {
	Summary string  `json:"summary"`
	Chains  []chain `json:"chains"`

	program *program
}

// A Subject is some memory whose verdict is to be explained.
type Subject struct {
	Name    string
	Status  analysis.Status
	Objects analysis.Objects
	Folded  bool
}

// Explain says what made the subject unsafe, unknown or folded.
func Explain(r *analysis.Result, names *source.Names, s Subject) *Explanation {
	p := newProgram(names, r)
	e := &Explanation{Chains: []chain{}, program: p}
	e.Summary = fmt.Sprintf("%s is %s", s.Name, typesafety.VerdictOf(s.Status))
	if c := s.Status.Conflict; c != nil {
		e.Chains = append(e.Chains, p.conflictChain(c, s.Objects.Sites))
	}
	if c := s.Status.Cause; c != nil {
		e.Chains = append(e.Chains, p.causeChain(c, s.Objects.Sites))
	}
	isSafe := s.Status == analysis.Status{}
	switch {
	case s.Folded:
		e.Summary += " and folded"
		e.addFold(s.Objects.Sites)
	case isSafe && len(s.Objects.Sites) == 0 && !s.Objects.External:
		e.Summary = s.Name + " points to no object"
	case isSafe:
		e.Summary += ": no byte is used as two types, and no unseen code can touch it"
	}
	return e
}

// addFold adds the chain of the first site that has one, unless an earlier chain has shown the fold.
func (e *Explanation) addFold(sites []ir.ID) {
	const maxTries = 16
	for _, c := range e.Chains {
		if slices.ContainsFunc(c.Steps, func(s step) bool { return s.Kind == stepTexts[analysis.Indexed].name }) {
			return
		}
	}
	for _, site := range head(sites, maxTries) {
		if steps := e.program.result.Explain(site); hasStep(steps, analysis.Indexed) {
			e.Chains = append(e.Chains, e.program.chain("folded", steps, analysis.Status{}, foldAdvice))
			return
		}
	}
}

func hasStep(steps []analysis.Step, kind analysis.StepKind) bool {
	return slices.ContainsFunc(steps, func(s analysis.Step) bool { return s.Kind == kind })
}

// An Overlap is how two values relate, with a pointer of each that shows it.
type Overlap struct {
	Names           [2]string
	P, Q            analysis.Pointer
	Alias, SameNode bool
}

// ExplainAlias says what may make two values point into one object.
func ExplainAlias(r *analysis.Result, names *source.Names, o Overlap) *Explanation {
	p := newProgram(names, r)
	e := &Explanation{Summary: o.Names[0] + " and " + o.Names[1], Chains: []chain{}, program: p}
	switch {
	case o.Alias:
		e.Summary += " may alias"
	case o.SameNode:
		e.Summary += " do not alias, but may point to different offsets of one object"
	default:
		e.Summary += " do not alias: in no context do they point into one object"
		return e
	}
	steps := r.ExplainAlias(o.P, o.Q)
	cause := cmp.Or(o.P.Status().Cause, o.Q.Status().Cause)
	e.Chains = append(e.Chains, p.chain("alias", steps, analysis.Status{Cause: cause}, aliasAdvice(steps, cause)))
	return e
}

func aliasAdvice(steps []analysis.Step, cause *analysis.Cause) string {
	switch {
	case hasStep(steps, analysis.Escaped) && cause != nil:
		return "Unseen code may make them equal. " + causeTexts[cause.Kind].advice
	case hasStep(steps, analysis.Indexed):
		return foldAdvice
	case hasStep(steps, analysis.Merged):
		return "If they are never equal, give them a variable or field each where they meet."
	case hasStep(steps, analysis.Passed):
		return "If they are never equal, check the arguments of these calls."
	default:
		return "Both come from one object. Allocate two if they should differ."
	}
}

// WriteText writes the explanation as a compiler would, with the source lines that can be found.
func (e *Explanation) WriteText(w io.Writer, color bool) error {
	p := &printer{program: e.program, color: color}
	p.line(bold, "%s.", e.Summary)
	for _, c := range e.Chains {
		p.endLine()
		for _, s := range c.Steps {
			p.putRemark(s.remark, cyan, s.Kind)
			p.endLine()
			p.printExcerpt(s.remark)
		}
		p.put(green, "advice: ")
		p.line(plain, "%s", c.Advice)
	}
	return p.flush(w)
}
