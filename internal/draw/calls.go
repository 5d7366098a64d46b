package draw

import (
	"slices"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
)

// A CallView says how much of the call graph to show.
type CallView struct {
	Cut         Cut
	OnlyDefined bool // leave out the functions without a body
	OnlyTyped   bool // follow a call through a pointer only to its typed callees
}

// Calls is a call graph, or a part of it.
type Calls struct {
	program   *describe.Program
	view      CallView
	callers   map[ir.ID]*describe.Caller
	functions []ir.ID // those that are shown, in order; unseen code is the first
	shown     map[ir.ID]bool

	shownOfSet map[*describe.FunctionSet][]ir.ID
}

// CallGraph returns a part of the call graph. Of the functions without a body it has those that are called.
func CallGraph(p *describe.Program, view CallView) *Calls {
	c := &Calls{
		program:    p,
		view:       view,
		callers:    map[ir.ID]*describe.Caller{},
		shown:      map[ir.ID]bool{},
		shownOfSet: map[*describe.FunctionSet][]ir.ID{},
	}
	callers := p.Callers()
	for i := range callers {
		c.callers[callers[i].ID] = &callers[i]
	}
	incoming := c.indexIncoming(callers)
	near := everything
	if len(view.Cut.Centre) > 0 {
		near = view.Cut.within(c.stepToCallees(), incoming.stepToCallers())
	}
	for id := describe.Unseen; int(id) < len(p.Module().Globals); id++ {
		used := incoming.isCalled(id) || id == describe.Unseen && len(c.callers[id].Possible) > 0
		wanted := c.isDefined(id) || used && !view.OnlyDefined || c.isCentre(id)
		if wanted && near(int64(id)) {
			c.functions = append(c.functions, id)
			c.shown[id] = true
		}
	}
	return c
}

func (c *Calls) isDefined(id ir.ID) bool { return id != describe.Unseen && c.callers[id] != nil }

func (c *Calls) isCentre(id ir.ID) bool { return slices.Contains(c.view.Cut.Centre, int64(id)) }

func (c *Calls) isReached(id ir.ID) bool { return !c.isDefined(id) || c.program.Reached(id) }

func (c *Calls) name(id ir.ID) string {
	if id == describe.Unseen {
		return "(unseen code)"
	}
	return c.program.Names.Symbol(id)
}

// followed returns the sets of a caller that the view follows.
func (c *Calls) followed(caller *describe.Caller) []*describe.FunctionSet {
	if c.view.OnlyTyped {
		return caller.Typed
	}
	return slices.Concat(caller.Possible, caller.Typed)
}

// onlyShown returns those of some functions that are shown.
func (c *Calls) onlyShown(functions []ir.ID) []ir.ID {
	return slices.DeleteFunc(slices.Clone(functions), func(id ir.ID) bool { return !c.shown[id] })
}

// members returns the functions of a set that are shown.
func (c *Calls) members(set *describe.FunctionSet) []ir.ID {
	members, ok := c.shownOfSet[set]
	if !ok {
		members = c.onlyShown(set.Functions)
		c.shownOfSet[set] = members
	}
	return members
}

// indirect returns the functions that are shown, and that a caller reaches only through some sets.
func (c *Calls) indirect(caller *describe.Caller, sets []*describe.FunctionSet) []ir.ID {
	var callees []ir.ID
	if caller.External && c.shown[describe.Unseen] {
		callees = append(callees, describe.Unseen)
	}
	for _, id := range describe.Union(sets) {
		if c.shown[id] && !describe.Contains(caller.Direct, id) {
			callees = append(callees, id)
		}
	}
	return callees
}

// stepToCallees returns a step that goes through each set only once.
func (c *Calls) stepToCallees() step {
	seen := map[*describe.FunctionSet]bool{}
	return func(callees []int64, id int64) []int64 {
		caller := c.callers[ir.ID(id)]
		if caller == nil {
			return callees
		}
		callees = appendIDs(callees, caller.Direct...)
		if caller.External {
			callees = appendIDs(callees, describe.Unseen)
		}
		for _, set := range c.followed(caller) {
			if !seen[set] {
				seen[set] = true
				callees = appendIDs(callees, set.Functions...)
			}
		}
		return callees
	}
}

// incoming is the call graph backwards.
type incoming struct {
	callers      map[ir.ID][]ir.ID                 // those that call a function without a set
	sets         map[ir.ID][]*describe.FunctionSet // those that a function is in
	callersOfSet map[*describe.FunctionSet][]ir.ID
}

func (c *Calls) indexIncoming(callers []describe.Caller) incoming {
	in := incoming{map[ir.ID][]ir.ID{}, map[ir.ID][]*describe.FunctionSet{}, map[*describe.FunctionSet][]ir.ID{}}
	for i := range callers {
		caller := &callers[i]
		for _, callee := range caller.Direct {
			in.callers[callee] = append(in.callers[callee], caller.ID)
		}
		if caller.External {
			in.callers[describe.Unseen] = append(in.callers[describe.Unseen], caller.ID)
		}
		for _, set := range c.followed(caller) {
			if in.callersOfSet[set] == nil {
				for _, callee := range set.Functions {
					in.sets[callee] = append(in.sets[callee], set)
				}
			}
			in.callersOfSet[set] = append(in.callersOfSet[set], caller.ID)
		}
	}
	return in
}

func (in incoming) isCalled(id ir.ID) bool { return len(in.callers[id]) > 0 || len(in.sets[id]) > 0 }

// stepToCallers returns a step that goes through each set only once.
func (in incoming) stepToCallers() step {
	seen := map[*describe.FunctionSet]bool{}
	return func(callers []int64, id int64) []int64 {
		callers = appendIDs(callers, in.callers[ir.ID(id)]...)
		for _, set := range in.sets[ir.ID(id)] {
			if !seen[set] {
				seen[set] = true
				callers = appendIDs(callers, in.callersOfSet[set]...)
			}
		}
		return callers
	}
}

func appendIDs(list []int64, ids ...ir.ID) []int64 {
	for _, id := range ids {
		list = append(list, int64(id))
	}
	return list
}
