package prune

import (
	"slices"
	"strconv"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A completer makes checks complete where a miss can only mean an error of the program.
type completer struct {
	*planner
	registrations map[ir.ID][]*call // by site, those that can name no other allocation
	hasIFunc      bool
}

func (p *planner) decideChecks() {
	k := completer{
		planner:       p,
		registrations: map[ir.ID][]*call{},
		hasIFunc:      slices.ContainsFunc(p.m.Globals, func(g ir.Global) bool { return g.Kind == ir.IFunc }),
	}
	for _, c := range p.calls {
		objects := p.named(c, c.register)
		if _, certain := p.origin(objects); certain && c.direct {
			for _, site := range objects.Sites {
				k.registrations[site] = append(k.registrations[site], c)
			}
		}
	}
	for _, c := range p.calls {
		switch {
		case !c.direct:
		case c.flags != none:
			k.setFlags(c)
		case c.complete != "":
			k.replaceCheck(c)
		}
	}
}

// setFlags sets the bit of each look-up of c that is complete.
func (k completer) setFlags(c *call) {
	before, isConstant := constant(c.arg(c.flags))
	all := int64(1)<<len(c.lookups) - 1
	if isConstant && before&all == all {
		return
	}
	after := before
	for i := range c.lookups {
		if k.isComplete(c, i) {
			after |= 1 << i
		}
	}
	if !isConstant || after == before {
		k.decide(c, Incomplete)
		return
	}
	k.editor.SetOperand(c.at, c.flags.operand(), strconv.FormatInt(after, 10))
	k.decide(c, Complete)
}

// replaceCheck calls the complete form of a check, if it can take its place.
func (k completer) replaceCheck(c *call) {
	complete := k.canCallCompleteForm(c)
	for i := range c.lookups {
		complete = complete && k.isComplete(c, i)
	}
	if !complete || c.target != none && !k.knowsTargets(c) {
		k.decide(c, Incomplete)
		return
	}
	if c.target != none {
		k.editor.SetTable(c.at, c.table.operand(), k.functionsAmong(k.named(c, c.target).Sites))
	}
	k.editor.DeclareLike(c.complete, c.id)
	k.editor.SetOperand(c.at, 0, "@"+ir.Quote(c.complete))
	k.decide(c, Complete)
}

// isComplete reports whether look-up i of c finds an object whenever the program is correct.
func (k completer) isComplete(c *call, i int) bool {
	const unknown = analysis.Incomplete | analysis.External | analysis.Unknown | analysis.IntToPtr
	address := c.arg(c.lookups[i])
	pointer := k.r.Pointer(c.f.ID, address)
	objects := pointer.Objects()
	if len(objects.Sites) == 0 || k.isOpen(objects) || pointer.Flags()&unknown != 0 {
		return false
	}

	// A copy of no bytes may be given the end of an object, where a look-up misses.
	touches := c.touches || isPositive(c.arg(c.length))
	if c.length != none && !touches && !k.isStart(c.f, address) {
		return false
	}
	pools := k.objects(c.f, c.pool(i)).Sites
	isFound := func(registration *call) bool {
		// A runtime may ignore an empty object, which a correct program can still free or compute with.
		mayBeEmpty := registration.size != none && !isPositive(registration.arg(registration.size))
		inIndex := c.index == "" || c.index == registration.index
		return inIndex && (touches || !mayBeEmpty) && k.isInPools(registration, pools)
	}
	for _, site := range objects.Sites {
		if !slices.ContainsFunc(k.registrations[site], isFound) {
			return false
		}
	}
	return true
}

func isPositive(v ir.Value) bool {
	n, ok := constant(v)
	return ok && n > 0
}

// isStart reports whether a pointer is plainly the first byte of its object.
func (k completer) isStart(f *ir.Function, pointer ir.Value) bool {
	site := k.siteAt(f, pointer)
	return site != ir.NoID && !k.r.Site(site).Wrapper // a wrapper may return what is behind its header
}

// isInPools reports whether a look-up in some pools sees a registration.
func (k completer) isInPools(registration *call, pools []ir.ID) bool {
	pool := registration.pool(0)
	if pool.Kind == ir.NoValue || pool.Kind == ir.ZeroValue {
		return true // every look-up falls back on the objects of no pool
	}
	return len(pools) > 0 && slices.Equal(pools, k.objects(registration.f, pool).Sites)
}

// canCallCompleteForm reports whether the complete form of a check has, or can get, the same declaration.
func (k completer) canCallCompleteForm(c *call) bool {
	if c.f.Callee(c.instr()).Kind != ir.GlobalValue {
		return false
	}
	if id, ok := k.m.Lookup(c.complete); ok {
		return k.m.Globals[id].Kind == ir.Func && k.m.TypeText(id) == k.m.TypeText(c.id)
	}
	return !k.m.Globals[c.id].Defined && plainSymbol(k.m.Globals[c.id].Name)
}

// knowsTargets reports whether all that a checked function pointer may hold is known.
func (k completer) knowsTargets(c *call) bool {
	targets := k.named(c, c.target)
	// The address of an ifunc is not that of the function that it resolves to.
	return !targets.External && len(targets.Sites) > 0 && !k.hasIFunc
}

func (k completer) functionsAmong(sites []ir.ID) []ir.ID {
	return slices.DeleteFunc(slices.Clone(sites), func(id ir.ID) bool {
		return int(id) >= len(k.m.Globals) || k.m.Globals[id].Kind != ir.Func
	})
}
