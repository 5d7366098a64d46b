package report

import (
	"fmt"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A chain is the steps that lead to one outcome, and what can be done about it.
type chain struct {
	Outcome string `json:"outcome"` // unsafe, unknown, folded or alias
	Steps   []step `json:"steps"`
	Advice  string `json:"advice"`
}

// A step is one place in a chain.
type step struct {
	Kind string `json:"kind"`
	remark
}

// A stepText has the name of a kind of step, and its sentence where nothing more is known.
type stepText struct{ name, sentence string }

var stepTexts = map[analysis.StepKind]stepText{
	analysis.Allocated: {"allocated", "the object is allocated here"},
	analysis.Passed:    {"passed", "a pointer to it passes through this call"},
	analysis.Merged:    {"merged", "two pointers meet here, and are taken to be equal from then on"},
	analysis.Indexed:   {"indexed", "offsets in the object become uncertain here"},
	analysis.Used:      {"used", "the memory is used here"},
	analysis.Escaped:   {"escaped", "it goes out of sight here"},
}

// conflictChain leads from one of some sites to the conflict that makes them unsafe.
func (p *program) conflictChain(c *analysis.Conflict, sites []ir.ID) chain {
	var steps []analysis.Step
	if site := p.siteWith(sites, func(s *analysis.Site) bool { return s.Conflict == c }); site != ir.NoID {
		steps = p.result.Explain(site)
	} else {
		steps = p.bareSteps(c, sites)
	}
	return p.chain("unsafe", steps, analysis.Status{Conflict: c}, p.conflictAdvice(c))
}

// bareSteps lists the places of a conflict that is the witness of none of the sites. They have
// other witnesses, in other bytes or contexts, and the analysis would explain those.
func (p *program) bareSteps(c *analysis.Conflict, sites []ir.ID) []analysis.Step {
	site := c.Site
	if !slices.Contains(sites, site) {
		site = p.siteWith(sites, func(s *analysis.Site) bool { return s.Conflict != nil })
	}
	steps := []analysis.Step{{Kind: analysis.Allocated, At: site}, {Kind: analysis.Used, At: c.A.At}}
	if c.Beyond {
		return steps
	}
	return append(steps, analysis.Step{Kind: meetings[c.Via].step, At: c.Join}, analysis.Step{Kind: analysis.Used, At: c.B.At})
}

// causeChain leads from one of some sites to the cause that makes them unknown.
func (p *program) causeChain(c *analysis.Cause, sites []ir.ID) chain {
	status := analysis.Status{Cause: c}
	var steps []analysis.Step
	if site := p.siteWith(sites, func(s *analysis.Site) bool { return s.Status == status }); site != ir.NoID {
		steps = p.result.Explain(site)
	} else {
		site = p.siteWith(sites, func(s *analysis.Site) bool { return s.Cause != nil })
		steps = []analysis.Step{{Kind: analysis.Allocated, At: site}, {Kind: analysis.Escaped, At: c.At}}
	}
	return p.chain("unknown", steps, status, p.causeAdvice(c))
}

// siteWith returns the first of some sites that passes a test, or NoID. It prefers one that the
// reader knows from their own code.
func (p *program) siteWith(sites []ir.ID, test func(*analysis.Site) bool) ir.ID {
	first := ir.NoID
	for _, id := range sites {
		site := p.result.Site(id)
		switch {
		case site == nil || !test(site):
		case !p.isForeign(id):
			return id
		case first == ir.NoID:
			first = id
		}
	}
	return first
}

// chain puts steps into words. It skips those that have no place, and those that repeat the one before.
func (p *program) chain(outcome string, steps []analysis.Step, status analysis.Status, advice string) chain {
	c := chain{Outcome: outcome, Steps: []step{}, Advice: advice}
	var pending []analysis.Use // the uses that are still to be shown; one instruction can be both
	if conflict := status.Conflict; conflict != nil {
		pending = []analysis.Use{conflict.A, conflict.B}
	}
	for i, s := range steps {
		repeats := s.Kind != analysis.Used && i > 0 && steps[i-1] == s
		if s.At == ir.NoID || repeats {
			continue
		}
		r := p.remark(s.At, stepTexts[s.Kind].sentence)
		used := slices.IndexFunc(pending, func(u analysis.Use) bool { return u.At == s.At })
		switch {
		case s.Kind == analysis.Allocated:
			r = p.object(s.At).remark
		case s.Kind == analysis.Passed && p.callee(s.At) != "":
			r.Message += " of " + p.callee(s.At)
		case s.Kind == analysis.Used && used >= 0:
			r.Message = fmt.Sprintf("%s, at offset %d", p.use(useOf(pending[used])).Message, pending[used].Offset)
			pending = slices.Delete(pending, used, used+1)
		case s.Kind == analysis.Escaped && status.Cause != nil && status.Cause.At == s.At:
			r = p.cause(status.Cause).remark
		}
		c.Steps = append(c.Steps, step{stepTexts[s.Kind].name, r})
	}
	return c
}
