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
	"strconv"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// A Decision says what becomes of one call.
type Decision struct {
	At      ir.ID
	Kind    Kind
	Rule    Rule
	Site    ir.ID // the first site that the call may name, or NoID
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
	editor   *rewrite.Editor
	decided  map[*call]reason
	used     map[*ir.Function][]bool
	declared map[string]bool
	hasIFunc bool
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
	p := &planner{
		Demand: demand, editor: editor, decided: map[*call]reason{},
		used: map[*ir.Function][]bool{}, declared: map[string]bool{},
		hasIFunc: slices.ContainsFunc(demand.m.Globals, func(g ir.Global) bool { return g.Kind == ir.IFunc }),
	}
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
		d.Kind, subject = c.kind, c.register
	case c.unregister != none:
		d.Kind, subject = Unregister, c.unregister
	case c.pop != none:
		d.Kind = Pop
	case c.lookups != nil:
		subject = c.lookups[0]
	}
	if sites := p.named(c, subject).Sites; len(sites) > 0 {
		d.Site = sites[0]
	}
	return d
}

// named returns the objects that an argument of c may point into.
func (d *Demand) named(c *call, a arg) *analysis.Objects { return d.objects(c.f, c.arg(a)) }

func (p *planner) removed(c *call) bool {
	why, ok := p.decided[c]
	return ok && why.rule.Action() == Removed
}

// remove decides that c goes by a rule, if it can be deleted.
func (p *planner) remove(c *call, rule Rule) {
	in := &c.f.Instrs[c.at-c.f.First]
	result := p.m.Type(in.Type).Kind
	if !c.direct || in.Op == ir.OpCallBr || result != ir.TypeVoid && (in.Op != ir.OpCall || p.isUsed(c)) {
		rule = Fixed
	}
	p.decided[c] = reason{rule, ir.NoID}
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
		if why, needed := p.reasonFor(p.named(c, c.register)); !needed {
			p.remove(c, NoLookup)
		} else if rule, ok := pools.answersFor(c); ok {
			p.remove(c, rule)
		} else {
			p.decided[c] = why
		}
	}
}

func (p *planner) decideScopes() {
	var calls []*call
	for _, c := range p.calls {
		if !c.push && c.pop == none {
			continue
		}
		if len(calls) > 0 && calls[0].f != c.f {
			p.decideScope(calls)
			calls = nil
		}
		calls = append(calls, c)
	}
	if len(calls) > 0 {
		p.decideScope(calls)
	}
}

// decideScope keeps the pops of one function in step with its pushes.
func (p *planner) decideScope(calls []*call) {
	s, counted := newScope(p.m, calls)
	stays := slices.IndexFunc(calls, func(c *call) bool { return c.push && !p.removed(c) })
	for _, c := range calls {
		switch {
		case !counted && (!c.push || p.removed(c)):
			p.decided[c] = reason{Uncounted, ir.NoID}
		case c.push:
		case stays >= 0:
			p.decided[c] = reason{Releases, calls[stays].at}
		default:
			p.remove(c, NotRegistered)
		}
	}
	for _, t := range s.tallies {
		left, pop := len(slices.DeleteFunc(slices.Clone(t.pushes), p.removed)), s.calls[int32(t.at-s.f.First)]
		if pop != nil && left == 0 {
			p.remove(pop, NotRegistered)
		}
		if left < len(t.pushes) && !p.removed(pop) {
			p.editor.SetOperand(t.at, t.operand, strconv.Itoa(left))
		}
	}
}

// decideUnregistrations also keeps each call that registers one object and must release another,
// which may in turn make other unregistrations stay.
func (p *planner) decideUnregistrations() {
	var kept []*call
	// Many calls name one large set, so each set is looked at once.
	releasing, holders := map[*analysis.Objects][]*call{}, map[ir.ID][]*analysis.Objects{}
	open, registered := map[*analysis.Objects]bool{}, map[*analysis.Objects]bool{}
	keep := func(c *call, why reason) {
		if p.removed(c) {
			p.decided[c], kept = why, append(kept, c)
		}
	}
	for _, c := range p.calls {
		switch {
		case c.register != none && !p.removed(c):
			kept = append(kept, c)
		case c.unregister != none:
			if c.register == none {
				p.remove(c, NotRegistered)
			}
			o := p.named(c, c.unregister)
			if releasing[o] = append(releasing[o], c); len(releasing[o]) == 1 {
				open[o] = p.isOpen(o)
				for _, site := range o.Sites {
					holders[site] = append(holders[site], o)
				}
			}
			if p.all != nil || open[o] || len(o.Sites) == 0 && c.arg(c.unregister).Kind != ir.ZeroValue {
				keep(c, reason{Releases, ir.NoID})
			}
		}
	}
	for i := 0; i < len(kept); i++ {
		named := p.named(kept[i], kept[i].register)
		for k := 0; k < len(named.Sites) && !registered[named]; k++ {
			for _, o := range holders[named.Sites[k]] {
				for _, c := range releasing[o] {
					keep(c, reason{Releases, kept[i].at})
				}
				delete(releasing, o)
			}
			delete(holders, named.Sites[k])
		}
		registered[named] = true
	}
}

// isOpen reports whether unseen code may know one of the objects, and so may register it or look it up.
func (d *Demand) isOpen(o *analysis.Objects) bool {
	return o.External || slices.ContainsFunc(o.Sites, func(id ir.ID) bool {
		site := d.r.Site(id)
		return site != nil && site.Escapes
	})
}
