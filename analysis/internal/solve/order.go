package solve

import (
	"context"
	"slices"
	"sync"

	"github.com/dsa-analysis/dsa/analysis/internal/digraph"
	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
)

// directCallees returns, by symbol, the functions with a body that it calls by name.
func (s *Solution) directCallees() [][]ir.ID {
	callees := make([][]ir.ID, len(s.functions))
	lastCaller := make([]*Function, len(s.functions))
	for fn := range s.Functions {
		own := make([]ir.ID, 0, len(fn.Calls))
		for i := range fn.Calls {
			callee := fn.Calls[i].Callee
			if callee != ir.NoID && lastCaller[callee] != fn {
				lastCaller[callee] = fn
				own = append(own, callee)
			}
		}
		callees[fn.ID] = own
	}
	return callees
}

// findComponents lists the components, callees first, and finds their entries.
func (s *Solution) findComponents() {
	callees := s.directCallees()
	for members := range digraph.Components(callees) {
		if s.functions[members[0]] == nil {
			continue // a symbol without a body
		}
		slices.Sort(members)
		c := new(Component)
		for _, id := range members {
			fn := s.functions[id]
			fn.Component = c
			fn.isEntry = len(members) == 1 || id == s.Program.Main || s.Program.Symbols[id].AddressTaken
			c.Functions = append(c.Functions, fn)
		}
		for _, id := range members {
			for _, callee := range callees[id] {
				c.addCallee(s.functions[callee])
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
