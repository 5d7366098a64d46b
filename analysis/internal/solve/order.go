package solve

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
)

// directCalls is the graph of the calls that name their callee, for gonum.
type directCalls struct {
	graph.Directed // only what TarjanSCC calls is implemented

	nodes   []graph.Node
	callees [][]graph.Node // by ID
}

func (g directCalls) Nodes() graph.Nodes { return iterator.NewOrderedNodes(g.nodes) }

func (g directCalls) From(id int64) graph.Nodes { return iterator.NewOrderedNodes(g.callees[id]) }

func (s *Solution) directCalls() directCalls {
	calls := directCalls{callees: make([][]graph.Node, len(s.functions))}
	lastCaller := make([]*Function, len(s.functions))
	for fn := range s.Functions {
		calls.nodes = append(calls.nodes, simple.Node(fn.ID))
		for i := range fn.Calls {
			callee := fn.Calls[i].Callee
			if callee != ir.NoID && lastCaller[callee] != fn {
				lastCaller[callee] = fn
				calls.callees[fn.ID] = append(calls.callees[fn.ID], simple.Node(callee))
			}
		}
	}
	return calls
}

// findComponents lists the components, callees first, and finds their entries.
func (s *Solution) findComponents() {
	calls := s.directCalls()
	for _, members := range topo.TarjanSCC(calls) {
		c := new(Component)
		for _, member := range members {
			fn := s.functions[member.ID()]
			fn.Component = c
			fn.isEntry = len(members) == 1 || fn.ID == s.Program.Main || s.Program.Symbols[fn.ID].AddressTaken
			c.Functions = append(c.Functions, fn)
		}
		slices.SortFunc(c.Functions, func(a, b *Function) int { return cmp.Compare(a.ID, b.ID) })
		for _, fn := range c.Functions {
			for _, callee := range calls.callees[fn.ID] {
				c.addCallee(s.functions[callee.ID()])
			}
		}
		s.Components = append(s.Components, c)
	}
}

// addCallee notes that c calls a function. All callees of one component are added in a row.
func (c *Component) addCallee(callee *Function) {
	other := callee.Component
	if other == c {
		return
	}
	callee.isEntry = true
	if len(other.callers) == 0 || other.callers[len(other.callers)-1] != c {
		c.callees = append(c.callees, other)
		other.callers = append(other.callers, c)
	}
}

// A direction gives the components that must go before one, and those that wait for it.
type direction func(*Component) (before, after []*Component)

func calleesFirst(c *Component) (before, after []*Component) { return c.callees, c.callers }
func callersFirst(c *Component) (before, after []*Component) { return c.callers, c.callees }

// inOrder runs a job for each component, on all cores. Each goroutine gets a job of its own from newJob.
func (s *Solution) inOrder(ctx context.Context, phase string, order direction, newJob func() func(*Component)) error {
	total := len(s.Components)
	ready := make(chan *Component, total)
	for _, c := range s.Components {
		before, _ := order(c)
		c.waiting.Store(int32(len(before)))
		if len(before) == 0 {
			ready <- c
		}
	}

	var lock sync.Mutex
	done := 0
	finish := func(c *Component) {
		_, after := order(c)
		for _, next := range after {
			if next.waiting.Add(-1) == 0 {
				ready <- next
			}
		}
		lock.Lock()
		defer lock.Unlock()
		done++
		if s.options.Progress != nil {
			s.options.Progress(phase, done, total)
		}
		if done == total {
			close(ready)
		}
	}
	parallel.Workers(total, func() {
		job := newJob()
		for c := range ready {
			if ctx.Err() == nil {
				job(c)
			}
			finish(c)
		}
	})
	return ctx.Err()
}
