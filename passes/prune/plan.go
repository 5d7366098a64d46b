// Package prune removes the registrations that a run-time tracker does not need.
//
// A [Tracker] describes the calls that register, unregister and look up objects. Decisions are made
// on sets of allocation sites, which cover all calling contexts:
//
//  1. The [Demand] is the sites that a look-up, a derived datatype or unseen code may reach.
//  2. A registration goes if it can name none of them, or if a pool answers in its place.
//  3. An unregistration goes if it can name no site whose registration stays.
//  4. A check that passes on a miss becomes one that fails, if all that it can name is registered.
//
// A look-up of an address that lies in no live object may get another answer after pruning.
package prune

import (
	"io"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// A Decision says what becomes of one call.
type Decision struct {
	At      ir.ID
	Kind    Kind
	Rule    Rule
	Site    ir.ID // the site that the call names, or the first that it may name, or NoID
	Because ir.ID // the look-up, escape or registration that makes it stay, or NoID
}

// A Plan is the changes to a module.
type Plan struct {
	Decisions []Decision // in the order of the module
	Outliving []ir.ID    // the stack objects that can outlive their frame

	editor *rewrite.Editor
}

// Write writes the pruned module.
func (p *Plan) Write(w io.Writer) error { return p.editor.Write(w) }

// A planner decides on the calls of one module.
type planner struct {
	*Demand
	editor  *rewrite.Editor
	decided map[*call]reason
	used    map[*ir.Function][]bool // whether the result of each instruction is used
}

// New decides what to prune from a module of one file. The arguments are those of [NewDemand].
func New(r *analysis.Result, t *Tracker, sinks []string) (*Plan, error) {
	editor, err := rewrite.New(r.Module())
	if err != nil {
		return nil, err
	}
	demand, err := NewDemand(r, t, sinks)
	if err != nil {
		return nil, err
	}
	p := &planner{Demand: demand, editor: editor, decided: map[*call]reason{}, used: map[*ir.Function][]bool{}}
	p.decideRegistrations()
	p.decideScopes()
	p.decideUnregistrations()
	p.decideChecks()

	plan := &Plan{editor: editor}
	for _, c := range p.calls {
		if why, ok := p.decided[c]; ok {
			plan.Decisions = append(plan.Decisions, p.decision(c, why))
		}
		if p.removed(c) {
			editor.Delete(c.at)
		}
	}
	for _, site := range r.Sites() {
		if site.Outlives {
			plan.Outliving = append(plan.Outliving, site.At)
		}
	}
	return plan, nil
}

func (p *planner) decision(c *call, why reason) Decision {
	d := Decision{At: c.at, Kind: Check, Rule: why.rule, Site: ir.NoID, Because: why.at}
	subject := none
	switch {
	case c.register != none:
		d.Kind = c.kind
		subject = c.register
	case c.unregister != none:
		d.Kind = Unregister
		subject = c.unregister
	case c.pop != none:
		d.Kind = Pop
	case c.lookups != nil:
		subject = c.lookups[0]
	}
	d.Site = p.siteAt(c.f, c.arg(subject))
	if sites := p.named(c, subject).Sites; d.Site == ir.NoID && len(sites) > 0 {
		d.Site = sites[0]
	}
	return d
}

// siteAt returns the global, alloca or allocating call that a pointer plainly is, or NoID.
func (p *planner) siteAt(f *ir.Function, pointer ir.Value) ir.ID {
	var id ir.ID
	switch v := p.m.StripCasts(f, pointer); v.Kind {
	case ir.GlobalValue:
		id = ir.ID(v.N)
	case ir.InstrValue:
		id = f.First + ir.ID(v.N)
	default:
		return ir.NoID
	}
	if p.r.Site(id) == nil {
		return ir.NoID
	}
	return id
}

// decide records a rule for c that no other instruction is the cause of.
func (p *planner) decide(c *call, rule Rule) { p.decided[c] = reason{rule, ir.NoID} }

func (p *planner) removed(c *call) bool {
	why, ok := p.decided[c]
	return ok && why.rule.Action() == Removed
}

// remove decides that c goes by a rule, if it can be deleted.
func (p *planner) remove(c *call, rule Rule) {
	op := c.instr().Op
	hasResult := p.m.Type(c.instr().Type).Kind != ir.TypeVoid
	if !c.direct || op == ir.OpCallBr || hasResult && (op != ir.OpCall || p.isUsed(c)) {
		rule = Fixed
	}
	p.decide(c, rule)
}

// isUsed reports whether some instruction uses the result of c.
func (p *planner) isUsed(c *call) bool {
	if p.used[c.f] == nil {
		used := make([]bool, len(c.f.Instrs))
		for i := range c.f.Instrs {
			for _, v := range slices.Concat(c.f.Operands(&c.f.Instrs[i]), c.f.Bundles(&c.f.Instrs[i])) {
				if v.Kind == ir.InstrValue {
					used[v.N] = true
				}
			}
		}
		p.used[c.f] = used
	}
	return p.used[c.f][c.at-c.f.First]
}

func (p *planner) decideRegistrations() {
	pools := newPools(p.Demand)
	for _, c := range p.calls {
		if c.register == none {
			continue
		}
		why, needed := p.reasonFor(p.named(c, c.register))
		if !needed {
			p.remove(c, NoLookup)
		} else if rule, ok := pools.answersFor(c); ok {
			p.remove(c, rule)
		} else {
			p.decided[c] = why
		}
	}
}
