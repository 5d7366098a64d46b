package prune

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// decideChecks makes checks complete where a miss can only mean an error of the program.
func (p *planner) decideChecks() {
	registrations := map[ir.ID][]*call{}
	for _, c := range p.calls {
		o := p.named(c, c.register)
		if _, certain := p.origin(o); certain && c.direct {
			for _, site := range o.Sites {
				registrations[site] = append(registrations[site], c)
			}
		}
	}
	for _, c := range p.calls {
		if !c.direct || c.complete == "" && c.flags == none {
			continue
		}
		complete := int64(0)
		for i := range c.lookups {
			if p.isComplete(c, i, registrations) {
				complete |= 1 << i
			}
		}
		all := int64(1)<<len(c.lookups) - 1
		changed := false
		switch {
		case c.flags != none:
			before, ok := constant(c.arg(c.flags))
			if ok && before&all == all {
				continue
			}
			if changed = ok && complete&^before != 0; changed {
				p.editor.SetOperand(c.at, int(c.flags)+1, strconv.FormatInt(before|complete, 10))
			}
		case complete == all && p.canRename(c) && (c.target == none || p.setTargets(c)):
			p.rename(c)
			changed = true
		}
		if p.decided[c] = (reason{Incomplete, ir.NoID}); changed {
			p.decided[c] = reason{Complete, ir.NoID}
		}
	}
}

// origin returns the one allocation that all the objects come from, through any wrappers.
func (d *Demand) origin(o *analysis.Objects) (site ir.ID, ok bool) {
	for _, id := range o.Sites {
		if s := d.r.Site(id); s != nil && s.Wrapper {
			continue
		}
		if ok {
			return ir.NoID, false
		}
		site, ok = id, true
	}
	return site, ok && !o.External
}

// isComplete reports whether each object that look-up i of c may name is registered where c looks.
func (p *planner) isComplete(c *call, i int, registrations map[ir.ID][]*call) bool {
	const unknown = analysis.Incomplete | analysis.External | analysis.Unknown | analysis.IntToPtr
	pointer := p.r.Pointer(c.f.ID, c.arg(c.lookups[i]))
	o := pointer.Objects()
	if len(o.Sites) == 0 || p.isOpen(o) || pointer.Flags()&unknown != 0 {
		return false
	}
	pools := p.objects(c.f, c.pool(i)).Sites
	finds := func(registration *call) bool {
		pool := registration.pool(0)
		if pool.Kind == ir.NoValue || pool.Kind == ir.ZeroValue {
			return true // every look-up falls back on the objects of no pool
		}
		return len(pools) > 0 && slices.Equal(pools, p.objects(registration.f, pool).Sites)
	}
	return !slices.ContainsFunc(o.Sites, func(site ir.ID) bool { return !slices.ContainsFunc(registrations[site], finds) })
}

// canRename reports whether the complete form of a check can take its place.
func (p *planner) canRename(c *call) bool {
	if c.f.Callee(&c.f.Instrs[c.at-c.f.First]).Kind != ir.GlobalValue {
		return false
	}
	if id, ok := p.m.Lookup(c.complete); ok {
		return p.m.Globals[id].Kind == ir.Func && p.m.TypeText(id) == p.m.TypeText(c.id)
	}
	g := &p.m.Globals[c.id]
	return !g.Defined && strings.Contains(p.m.Text(c.id), "@"+g.Name)
}

// rename calls the complete form, which it declares just as the incomplete one is.
func (p *planner) rename(c *call) {
	name := "@" + ir.Quote(c.complete)
	if _, ok := p.m.Lookup(c.complete); !ok && !p.declared[name] {
		p.declared[name] = true
		p.editor.Append("%s", strings.Replace(p.m.Text(c.id), "@"+p.m.Globals[c.id].Name, name, 1))
	}
	p.editor.SetOperand(c.at, 0, name)
}

// setTargets gives a check of a function pointer the table of what it may point to, if that is known.
func (p *planner) setTargets(c *call) bool {
	o, e := p.named(c, c.target), p.editor
	written, _ := p.m.OperandText(c.at, int(c.table)+1)
	parameter := strings.Fields(p.m.Files[0].Text[written.Start:written.End])[0]
	// The address of an ifunc is not that of the function that it resolves to.
	if o.External || len(o.Sites) == 0 || p.hasIFunc || p.m.Files[0].Typed && !strings.HasSuffix(parameter, "*") {
		return false
	}
	pointer := e.Pointer("i8")
	cast := func(global, from, to string) string {
		if !p.m.Files[0].Typed {
			return global
		}
		return fmt.Sprintf("bitcast (%s* %s to %s)", from, global, to)
	}
	var entries []string
	for _, id := range o.Sites {
		if int(id) < len(p.m.Globals) && p.m.Globals[id].Kind == ir.Func {
			entries = append(entries, pointer+" "+cast("@"+ir.Quote(p.m.Globals[id].Name), p.m.TypeText(id), pointer))
		}
	}
	entries = append(entries, pointer+" null")
	table, array := "@"+e.Name(), fmt.Sprintf("[%d x %s]", len(entries), pointer)
	e.Append("%s = private constant %s [%s]", table, array, strings.Join(entries, ", "))
	e.SetOperand(c.at, int(c.table)+1, cast(table, array, parameter))
	return true
}
