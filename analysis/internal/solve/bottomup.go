package solve

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
)

// summarize builds and closes the graph of a component, whose callees are done.
func (b *builder) summarize(c *Component) {
	b.calls = b.calls[:0]
	for _, fn := range c.Functions {
		b.addFunction(fn)
	}
	b.applyCalls(c)
	b.close(c)
}

// applyCalls binds the calls within a component, and clones the callees of the others.
func (b *builder) applyCalls(c *Component) {
	outgoing := 0
	for _, call := range b.calls {
		if call.callee.Component != c {
			outgoing++
			continue
		}
		b.setOrigin(call.at)
		b.graph.Recurse(call.callee.signature, call.Signature)
	}

	c.Clones = make([]Clone, 0, outgoing)
	b.pairs = b.pairs[:0]
	for _, call := range b.calls {
		if call.callee.Component == c {
			continue
		}
		b.setOrigin(call.at)
		start := len(b.pairs)
		b.pairs = b.graph.Apply(call.callee.summary, call.Signature, b.pairs)
		c.Clones = append(c.Clones, Clone{At: call.at, Caller: c, Callee: call.callee.Component, Pairs: b.pairs[start:]})
	}

	// The pairs move from the buffer to one block that lasts.
	block := slices.Clone(b.pairs)
	for i := range c.Clones {
		count := len(c.Clones[i].Pairs)
		c.Clones[i].Pairs = block[:count:count]
		block = block[count:]
	}
}

// close finishes the graph of a component, and gives each entry its summary.
func (b *builder) close(c *Component) {
	var entries []dsgraph.Signature
	for _, fn := range c.Functions {
		if fn.isEntry {
			entries = append(entries, fn.signature)
		}
	}
	closed, summaries, renumbered := b.graph.Close(entries)
	c.closed = closed
	c.renumber(renumbered)
	for _, fn := range c.Functions {
		if fn.isEntry {
			fn.summary = &summaries[0]
			summaries = summaries[1:]
		}
	}
}

// renumber makes all cells of a component refer to its closed graph in place of the builder.
func (c *Component) renumber(renumbered dsgraph.Renumbering) {
	for _, clone := range c.Clones {
		for i := range clone.Pairs {
			clone.Pairs[i].Caller = renumbered.Of(clone.Pairs[i].Caller)
		}
	}
	for _, fn := range c.Functions {
		for _, cells := range [...][]dsgraph.Cell{fn.cells, fn.signature.Results} {
			for i := range cells {
				cells[i] = renumbered.Of(cells[i])
			}
		}
	}
}

// Alone returns a copy of a function with a graph of its own, as that is before any caller is
// known. With withCallees, the graph has the effects of the function's callees too.
func (s *Solution) Alone(fn *Function, withCallees bool) *Function {
	members := []*Function{fn}
	if withCallees {
		members = fn.Component.Functions
	}
	b := s.newBuilder()
	c := new(Component)
	copies := map[*Function]*Function{}
	for _, member := range members {
		copies[member] = &Function{Function: member.Function, Component: c, isEntry: member == fn}
		c.Functions = append(c.Functions, copies[member])
		b.addFunction(copies[member])
	}
	if withCallees {
		for i, call := range b.calls {
			if within, ok := copies[call.callee]; ok {
				b.calls[i].callee = within
			}
		}
		b.applyCalls(c)
	}
	b.close(c)
	c.settle()
	return copies[fn]
}
