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

	doc    *Document
	result *analysis.Result
}

// A chain is the steps that lead to one outcome, and what can be done about it.
type chain struct {
	Outcome string `json:"outcome"` // unsafe, unknown, folded or alias
	Steps   []step `json:"steps"`
	Advice  string `json:"advice"`
}

type step struct {
	Kind string `json:"kind"`
	remark
}

// stepWords has the name of each kind of step, and its sentence where nothing more is known.
var stepWords = [...]struct{ name, sentence string }{
	analysis.Allocated: {"allocated", "the object is allocated here"},
	analysis.Passed:    {"passed", "a pointer to it passes through this call"},
	analysis.Merged:    {"merged", "two pointers meet here, and are taken to be equal from then on"},
	analysis.Indexed:   {"indexed", "offsets in the object become uncertain here"},
	analysis.Used:      {"used", "the memory is used here"},
	analysis.Escaped:   {"escaped", "it goes out of sight here"},
}

// A Subject is some memory whose verdict is to be explained.
type Subject struct {
	Name    string
	Status  analysis.Status
	Objects analysis.Objects
	Folded  bool
}

func newExplanation(r *analysis.Result, names *source.Names) *Explanation {
	return &Explanation{Chains: []chain{}, doc: &Document{names: names}, result: r}
}

// Explain says what made the subject unsafe, unknown or folded.
func Explain(r *analysis.Result, names *source.Names, s Subject) *Explanation {
	e := newExplanation(r, names)
	e.Summary = fmt.Sprintf("%s is %s", s.Name, typesafety.VerdictOf(s.Status))
	if c := s.Status.Conflict; c != nil {
		e.addConflict(c, s.Objects.Sites)
	}
	if c := s.Status.Cause; c != nil {
		e.addCause(c, s.Objects.Sites)
	}
	if s.Folded {
		e.Summary += " and folded"
		e.addFold(s.Objects.Sites)
	}
	switch {
	case s.Status != analysis.Status{} || s.Folded:
	case len(s.Objects.Sites) == 0 && !s.Objects.External:
		e.Summary = s.Name + " points to no object"
	default:
		e.Summary += ": no byte is used as two types, and no unseen code can touch it"
	}
	return e
}

// siteWith returns the first of some sites whose status passes a test, or NoID.
func (e *Explanation) siteWith(sites []ir.ID, test func(*analysis.Site) bool) ir.ID {
	for _, id := range sites {
		if site := e.result.Site(id); site != nil && test(site) {
			return id
		}
	}
	return ir.NoID
}

func (e *Explanation) addConflict(c *analysis.Conflict, sites []ir.ID) {
	var steps []analysis.Step
	if site := e.siteWith(sites, func(s *analysis.Site) bool { return s.Conflict == c }); site != ir.NoID {
		steps = e.result.Explain(site)
	} else { // the objects have other witnesses, in other bytes or contexts
		site = e.siteWith(sites, func(s *analysis.Site) bool {
			return s.At == c.Site || !slices.Contains(sites, c.Site) && s.Conflict != nil
		})
		steps = []analysis.Step{{Kind: analysis.Allocated, At: site}, {Kind: analysis.Used, At: c.A.At}}
		if !c.Beyond {
			steps = append(steps, analysis.Step{Kind: evidenceAdvice[c.Via].join, At: c.Join}, analysis.Step{Kind: analysis.Used, At: c.B.At})
		}
	}
	f := &typesafety.Finding{A: useOf(c.A), B: useOf(c.B), Site: c.Site, Beyond: c.Beyond, Via: c.Via, Join: c.Join}
	advice := evidenceAdvice[c.Via].advice
	if c.Beyond {
		advice = "The access lies outside the object. Check the cast or the size that is allocated."
	} else if label := typesafety.NewLabeller(e.doc.names).Label(f); label != typesafety.NoLabel {
		advice = labelAdvice[label]
	}
	e.add("unsafe", steps, analysis.Status{Conflict: c}, advice)
}

func useOf(u analysis.Use) typesafety.Use {
	return typesafety.Use{At: u.At, Type: u.Type.String(), Offset: u.Offset, Size: u.Size}
}

var evidenceAdvice = [...]struct {
	join   analysis.StepKind
	advice string
}{
	analysis.ViaPointer: {analysis.Merged, "Both uses go through one pointer, so check the cast between them. If both types are meant, convert the value or use a union."},
	analysis.ViaCall:    {analysis.Passed, "Check that the call is given the type that the callee expects. If a tag rules the mismatch out, 'dsa run' shows whether it happens."},
	analysis.ViaCopy:    {analysis.Merged, "Check that the source and the destination of the copy have one layout."},
	analysis.ViaMerge:   {analysis.Merged, "The uses may never touch one object: 'dsa run' shows whether they do. To get a proof, give the two kinds of pointer a variable or field each."},
	analysis.ViaFold:    {analysis.Indexed, "The uses may never overlap: 'dsa run' shows whether they do. " + foldAdvice},
}

const foldAdvice = "To keep the fields apart, index a declared array instead of storing a pointer into it, or allocate the array on its own."

var labelAdvice = map[typesafety.Label]string{
	typesafety.Character:   "The language allows an object to be used as characters, so this is no fault. Use memcpy or memcmp to keep the object safe.",
	typesafety.UnionMember: "The memory is a union, so this is a fault only if the wrong member is read: 'dsa run' shows whether it is.",
	typesafety.Reuse:       "The storage is used again with a new type, which the language allows. Separate objects would each be safe.",
	typesafety.Coercion:    "The compiler chose this type to pass the value, so this is no fault. Passing a pointer instead keeps the object safe.",
	typesafety.Widened:     "The compiler merged or narrowed the access, so this is no fault. Analyse the source, or IR made with -O0.",
}

func (e *Explanation) addCause(c *analysis.Cause, sites []ir.ID) {
	site := e.siteWith(sites, func(s *analysis.Site) bool { return s.Status == analysis.Status{Cause: c} })
	var steps []analysis.Step
	if site != ir.NoID {
		steps = e.result.Explain(site)
	} else {
		site = e.siteWith(sites, func(s *analysis.Site) bool { return s.Cause != nil })
		steps = []analysis.Step{{Kind: analysis.Allocated, At: site}, {Kind: analysis.Escaped, At: c.At}}
	}
	advice := causeAdvice[c.Kind]
	if c.Kind == analysis.UnseenCall && c.Callee != ir.NoID {
		advice = fmt.Sprintf("Add the file that defines %s to the inputs, or describe it in a file for --models.", e.doc.names.Module().Globals[c.Callee].Name)
	}
	e.add("unknown", steps, analysis.Status{Cause: c}, advice)
}

var causeAdvice = [...]string{
	analysis.UnseenCall:   "Add the code that may be called here to the inputs, or give --whole-program if it is all there.",
	analysis.Assembly:     "Build without the assembly, or move it into a function that a file for --models describes.",
	analysis.Forged:       "Keep the address in a pointer, or derive it from the pointer that it belongs to.",
	analysis.Exposed:      "Keep the address in a pointer, or remove the conversions that make pointers from integers of unknown origin.",
	analysis.Exported:     "Make the symbol static, or give --whole-program if no outside code uses it.",
	analysis.Library:      "Hand the library a copy, or replace the function's model in a file for --models.",
	analysis.Variadic:     "Pass the pointer as a named parameter.",
	analysis.UnknownInstr: "Use a newer dsa, or IR from an older LLVM.",
}

// addFold adds the chain of the first site that has one, unless an earlier chain has shown the fold.
func (e *Explanation) addFold(sites []ir.ID) {
	for _, c := range e.Chains {
		if slices.ContainsFunc(c.Steps, func(s step) bool { return s.Kind == stepWords[analysis.Indexed].name }) {
			return
		}
	}
	for _, site := range head(sites, 16) {
		if steps := e.result.Explain(site); slices.ContainsFunc(steps, func(s analysis.Step) bool { return s.Kind == analysis.Indexed }) {
			e.add("folded", steps, analysis.Status{}, foldAdvice)
			return
		}
	}
}

// An Overlap is how two values relate, with a pointer of each that shows it.
type Overlap struct {
	Names           [2]string
	P, Q            analysis.Pointer
	Alias, SameNode bool
}

// ExplainAlias says what may make two values point into one object.
func ExplainAlias(r *analysis.Result, names *source.Names, o Overlap) *Explanation {
	e := newExplanation(r, names)
	e.Summary = o.Names[0] + " and " + o.Names[1]
	switch {
	case o.Alias:
		e.Summary += " may alias"
	case o.SameNode:
		e.Summary += " do not alias, but may point to different offsets of one object"
	default:
		e.Summary += " do not alias: in no context do they point into one object"
		return e
	}
	steps, status := r.ExplainAlias(o.P, o.Q), analysis.Status{Cause: cmp.Or(o.P.Status().Cause, o.Q.Status().Cause)}
	has := func(kind analysis.StepKind) bool {
		return slices.ContainsFunc(steps, func(s analysis.Step) bool { return s.Kind == kind })
	}
	advice := "Both come from one object. Allocate two if they should differ."
	switch {
	case has(analysis.Escaped) && status.Cause != nil:
		advice = "Unseen code may make them equal. " + causeAdvice[status.Cause.Kind]
	case has(analysis.Indexed):
		advice = foldAdvice
	case has(analysis.Merged):
		advice = "If they are never equal, give them a variable or field each where they meet."
	case has(analysis.Passed):
		advice = "If they are never equal, check the arguments of these calls."
	}
	e.add("alias", steps, status, advice)
	return e
}

// add words a chain. It skips the steps that have no place, and a place that it has shown.
func (e *Explanation) add(outcome string, steps []analysis.Step, status analysis.Status, advice string) {
	c := chain{Outcome: outcome, Steps: []step{}, Advice: advice}
	var uses []analysis.Use // those still to be shown; one instruction can be both
	if conflict := status.Conflict; conflict != nil {
		uses = []analysis.Use{conflict.A, conflict.B}
	}
	for i, s := range steps {
		if s.At == ir.NoID || s.Kind != analysis.Used && i > 0 && steps[i-1] == s {
			continue
		}
		r := e.doc.remark(s.At, stepWords[s.Kind].sentence)
		switch use := slices.IndexFunc(uses, func(u analysis.Use) bool { return u.At == s.At }); {
		case s.Kind == analysis.Allocated:
			r = e.doc.object(s.At).remark
		case s.Kind == analysis.Passed && e.doc.names.Callee(s.At) != "":
			r.Message += " of " + e.doc.names.Callee(s.At)
		case s.Kind == analysis.Used && use >= 0:
			r.Message = fmt.Sprintf("%s, at offset %d", e.doc.use(useOf(uses[use])).Message, uses[use].Offset)
			uses = slices.Delete(uses, use, use+1)
		case s.Kind == analysis.Escaped && status.Cause != nil && status.Cause.At == s.At:
			r = e.doc.cause(status.Cause).remark
		}
		c.Steps = append(c.Steps, step{stepWords[s.Kind].name, r})
	}
	e.Chains = append(e.Chains, c)
}

// WriteText writes the explanation as a compiler would, with the source lines that can be found.
func (e *Explanation) WriteText(w io.Writer, color bool) error {
	p := &printer{Document: e.doc, Options: Options{Color: color}}
	p.line(bold, "%s.", e.Summary)
	for _, c := range e.Chains {
		p.WriteByte('\n')
		for _, s := range c.Steps {
			p.printRemark(s.remark, cyan, s.Kind)
			p.WriteByte('\n')
			p.printExcerpt(s.remark)
		}
		p.put(green, "advice: ")
		p.line(plain, "%s", c.Advice)
	}
	_, err := io.WriteString(w, p.String())
	return err
}
