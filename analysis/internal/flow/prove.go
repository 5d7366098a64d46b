package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A cast is proved if everything that can flow to it fits. The walk backward ends at an object, or at
// a parameter, member or result that is declared with a type that fits: a guard stood before each
// pointer that went there.

// A goal is that every pointer in a carrier, moved by a shift, points to a t.
type goal struct {
	carrier
	shift
	t *srctype.Type
}

// A prover remembers the goals that it has settled.
type prover struct {
	p       *program
	settled map[goal]bool
	assumed map[goal]bool // the goals of the proof under way; a cycle brings no new pointer
	memory  bool          // the proof under way rests on what is stored somewhere
	stored  map[goal]bool // the proved goals that do
}

// maxGoals bounds one proof. A pointer that moves in a cycle would make endless goals.
const maxGoals = 256

func (p *program) prove() {
	pr := &prover{p: p, settled: map[goal]bool{}, stored: map[goal]bool{}, assumed: map[goal]bool{}}
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			if c.Status == Open && c.Fault == nil && pr.proves(c) {
				c.Status = Proved
			}
		}
	}
}

func (pr *prover) proves(c *claim) bool {
	switch {
	case c.Kind == Call:
		return c.call.holds(c.Type)
	case c.Kind == Member:
		return c.union.followsWrite()
	case c.Pointer.Kind == ir.NoValue || c.Type == nil || c.stack != nil:
		return false
	case c.Fresh:
		made := c.callUnder()
		return made != nil && made.allocation != nil && made.allocation.size >= c.Type.Size
	}
	clear(pr.assumed)
	pr.memory = false
	if !pr.value(c.fn, c.Pointer, shift{offset: c.Offset}, c.Type) {
		return false
	}
	for g := range pr.assumed {
		pr.settled[g] = true
		pr.stored[g] = pr.memory
	}
	if !pr.memory {
		return true
	}
	// Code that the flow does not see may have stored a pointer too.
	_, external := pr.p.graph.Objects(c.fn.ID, c.Pointer)
	return !external
}

// holds reports whether every function that can reach a call has its signature.
func (c *call) holds(called *srctype.Type) bool {
	p := c.fn.p
	if c.direct == ir.NoID && (c.vague || c.foreign || len(c.suspects) > 0) {
		return false
	}
	if called.Coarse && slices.ContainsFunc(c.targets, p.takesPointers) {
		return false
	}
	return !c.hasMisfit()
}

func (p *program) takesPointers(id ir.ID) bool {
	isPointer := func(t ir.TypeID) bool { return p.m.Type(t).Kind == ir.TypePointer }
	return slices.ContainsFunc(p.m.Type(p.m.Globals[id].Type).Fields, isPointer)
}

// fitOf compares a function with a call, in source types where both have them.
func (c *call) fitOf(id ir.ID) srctype.Fit {
	p := c.fn.p
	fit := srctype.Callable(p.types.OfIR(p.m.Globals[id].Type), p.types.OfIR(c.instr().Elem))
	called := c.called
	if fit.Holds() && called != nil && !srctype.Callable(p.types.OfGlobal(id), called).Holds() {
		return srctype.Aliasing
	}
	return fit
}

// value reports whether v, moved by a shift, surely points to a t.
func (pr *prover) value(fn *function, v ir.Value, by shift, t *srctype.Type) bool {
	for _, r := range fn.roots(v) {
		if !pr.root(fn, r.value, by.plus(r.shift), t) {
			return false
		}
	}
	return true
}

func (pr *prover) root(fn *function, v ir.Value, by shift, t *srctype.Type) bool {
	p := pr.p
	if v.Kind == ir.NoValue {
		return false
	}
	if v.Kind == ir.GlobalValue || fn.instr(v, ir.OpAlloca) != nil {
		return holdsAt(fn.view(v).Outer, by, t)
	}
	c := fn.callOf(v)
	if c != nil && c.allocation != nil {
		a := c.allocation
		return a.Exact && holdsAt(a.Type, by, t)
	}
	if !p.declared || !fn.values.Unoptimized {
		return false
	}
	if fn.vouchesFor(v) && !p.handles[fn.view(v).Outer] && holdsAt(fn.view(v).Outer, by, t) {
		return true
	}
	load := fn.instr(v, ir.OpLoad)
	switch {
	case v.Kind == ir.ParamValue:
		return pr.reach(goal{carrier{fn: fn, param: int(v.N)}, by, t})
	case load != nil:
		return pr.reach(goal{carrier{group: fn.locationOf(load).group}, by, t})
	case c != nil && c.name() == "__dynamic_cast":
		return false
	case c != nil:
		return pr.result(c, by, t)
	default:
		return false
	}
}

// vouchesFor reports whether a guard stood before each pointer that became the root v.
func (fn *function) vouchesFor(v ir.Value) bool {
	if v.Kind == ir.ParamValue {
		return fn.converted == nil || !fn.converted[v.N]
	}
	if load := fn.instr(v, ir.OpLoad); load != nil {
		l := fn.locationOf(load)
		return l.held != nil && !l.group.loose
	}
	c := fn.callOf(v)
	return c != nil && c.direct != ir.NoID
}

// holdsAt reports whether a t lies at a shift in an object, whatever multiple of the stride is added.
func holdsAt(object *srctype.Type, by shift, t *srctype.Type) bool {
	if object.SaysNothing() || object.Coarse && !t.Coarse {
		return false
	}
	path := object.At(by.offset, srctype.Scalar{})
	if path.InUnion() || !srctype.Fits(object, by.offset, t).Holds() {
		return false
	}
	return by.stride == 0 || stepsOverElements(object, by)
}

// stepsOverElements reports whether a stride leads from one element of an array to another.
func stepsOverElements(object *srctype.Type, by shift) bool {
	if size := object.Innermost().Size; size > 0 && by.stride%size == 0 {
		return true
	}
	return slices.ContainsFunc(object.At(by.offset, srctype.Scalar{}).Parts, func(part srctype.Part) bool {
		return part.Member == nil && by.stride%part.Type.Size == 0
	})
}

func (pr *prover) result(c *call, by shift, t *srctype.Type) bool {
	if c.direct == ir.NoID {
		if _, external := pr.p.graph.Callees(c.fn.id(c.at)); external || c.virtual {
			return false
		}
	}
	for _, id := range c.targets {
		callee := pr.p.bodyOf(id)
		if callee == nil || !pr.reach(goal{carrier{fn: callee, param: -1}, by, t}) {
			return false
		}
	}
	return len(c.targets) > 0
}

func (pr *prover) reach(g goal) bool {
	if holds, ok := pr.settled[g]; ok {
		pr.memory = pr.memory || pr.stored[g]
		return holds
	}
	if pr.assumed[g] {
		return true
	}
	pr.assumed[g] = true
	if len(pr.assumed) > maxGoals || !pr.sources(g) {
		pr.settled[g] = false
		return false
	}
	return true
}

// sources reports whether all that flows into a carrier meets the goal.
func (pr *prover) sources(g goal) bool {
	switch {
	case g.group != nil:
		return pr.stores(g)
	case g.param < 0:
		fails := func(at int32) bool { return !pr.value(g.fn, g.fn.operand(at, 0), g.shift, g.t) }
		return !slices.ContainsFunc(g.fn.returns, fails)
	case pr.p.calledFromOutside(g.fn):
		return false
	default:
		return !slices.ContainsFunc(g.fn.callers, func(c *call) bool {
			// A virtual call adjusts "this" in a thunk, and the library picks the elements for a callback.
			moved := c.virtual || g.param < len(c.indexed) && c.indexed[g.param]
			return moved || !pr.p.isPointer(c.arg(g.param)) || !pr.value(c.fn, c.arg(g.param), g.shift, g.t)
		})
	}
}

func (pr *prover) stores(g goal) bool {
	if g.group.hasCell || g.group.loose || pr.p.storesAnywhere {
		return false
	}
	pr.memory = true
	for _, l := range g.group.locations {
		if l.held == nil {
			return false // another member of the union may have been written
		}
		for _, s := range l.stores {
			if !pr.value(s.fn, s.value, g.shift, g.t) {
				return false
			}
		}
	}
	return true
}
