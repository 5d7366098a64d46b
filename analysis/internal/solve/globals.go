package solve

import (
	"context"
	"iter"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A linker builds the globals graph. It publishes each component that is reached, and resolves the
// calls through pointers, which may reach more.
type linker struct {
	*Solution
	graph *dsgraph.Globals

	standIns       map[ir.ID]*Function
	standInBuilder *builder

	pending  []*pendingCall
	cloned   map[dsgraph.Origin][]*pendingCall // by instruction: those that clones in this graph brought in
	escapees []escapee                         // those that are still to be called
	searched SeenSites                         // the escaped sets that were searched for functions
}

// An escapee is a function whose address unseen code has.
type escapee struct {
	id    ir.ID
	cause dsgraph.Cause
}

func (s *Solution) link(ctx context.Context) error {
	s.Globals = &Component{Reached: true}
	l := &linker{
		Solution:       s,
		graph:          dsgraph.NewGlobals(s.options.Limits.Graph),
		standIns:       map[ir.ID]*Function{},
		standInBuilder: s.newBuilder(),
		cloned:         map[dsgraph.Origin][]*pendingCall{},
		searched:       SeenSites{},
	}
	l.start()
	for l.round() {
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	graph, renumbered := l.graph.Close()
	s.Globals.Graph = graph
	s.Globals.renumber(renumbered)
	return nil
}

// start adds the initialisers, and calls main.
func (l *linker) start() {
	fn := &Function{Function: l.Program.Start, Component: l.Globals}
	l.Globals.Functions = []*Function{fn}
	b := &builder{Solution: l.Solution, graph: &l.graph.Builder}
	b.addFunction(fn)
	l.takeCalls()
	for _, call := range b.calls {
		l.escaped[call.callee.ID] = true
		l.apply(call.callee.ID, ir.NoID, call.Signature)
	}
}

// apply clones the summary of a function into the globals graph.
func (l *linker) apply(id, at ir.ID, call dsgraph.Signature) {
	fn := l.Called(id)
	if fn == nil {
		fn = l.standIn(id)
	}
	l.reach(fn.Component)
	l.graph.SetOrigin(dsgraph.Origin(at))
	pairs := l.graph.Apply(fn.summary, call, nil)
	l.Globals.Clones = append(l.Globals.Clones, Clone{At: at, Caller: l.Globals, Callee: fn.Component, Pairs: pairs})
	l.takeClonedCalls()
}

// standIn returns what runs when a pointer leads to a function that has a model, or has no body.
func (l *linker) standIn(id ir.ID) *Function {
	if fn, ok := l.standIns[id]; ok {
		return fn
	}
	c := new(Component)
	fn := &Function{Function: l.Program.Symbols[id].StandIn, Component: c, isEntry: true}
	c.Functions = []*Function{fn}
	l.standIns[id] = fn
	l.Components = append(l.Components, c)
	l.standInBuilder.summarize(c)
	return fn
}

// reach publishes a component, after all that it calls. It keeps a stack of its own, since a chain
// of calls can be very long.
func (l *linker) reach(start *Component) {
	type visit struct {
		component *Component
		nextClone int
	}
	var stack []visit
	enter := func(c *Component) {
		if !c.Reached {
			c.Reached = true
			stack = append(stack, visit{component: c})
		}
	}
	enter(start)
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		c := top.component
		if top.nextClone < len(c.Clones) {
			top.nextClone++
			enter(c.Clones[top.nextClone-1].Callee)
			continue
		}
		stack = stack[:len(stack)-1]
		l.graph.SetOrigin(dsgraph.Origin(c.Functions[0].ID))
		l.graph.Publish(c.closed)
		l.takeCalls()
		l.findEscapees(c.closed.EscapedSites())
	}
}

func (l *linker) findEscapees(escaped iter.Seq2[*dsgraph.Sites, dsgraph.Cause]) {
	for sites, cause := range escaped {
		if !sites.Has(CodeSite) {
			continue
		}
		for id := range l.searched.Unseen(sites, CodeSite) {
			l.escapees = append(l.escapees, escapee{id, cause})
		}
	}
}

// callEscapees has unseen code call each function whose address it has, with anything that escaped.
func (l *linker) callEscapees() {
	for len(l.escapees) > 0 {
		next := l.escapees[0]
		l.escapees = l.escapees[1:]
		// The call that starts the program gives main only its own arguments.
		if l.escaped[next.id] && next.id != l.Program.Main {
			continue
		}
		l.escaped[next.id] = true
		fn := l.Called(next.id)
		if fn == nil {
			continue
		}
		call := dsgraph.Signature{
			Results: make([]dsgraph.Cell, len(fn.summary.Results)),
			Params:  make([]dsgraph.Cell, len(fn.summary.Params)+1), // one more for the variadic arguments
		}
		l.escapeAll(call, next.cause)
		l.apply(next.id, ir.NoID, call)
	}
}

// escapeAll hands each cell of a call to unseen code, and makes those that are null.
func (l *linker) escapeAll(call dsgraph.Signature, cause dsgraph.Cause) {
	for _, cells := range [...][]dsgraph.Cell{call.Results, call.Params} {
		for i := range cells {
			if cells[i].Node == 0 {
				cells[i] = l.graph.NewNode()
			}
			l.graph.Escape(cells[i].Node, cause)
		}
	}
}
