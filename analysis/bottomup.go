package analysis

import (
	"slices"
	"sync/atomic"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A component is functions that call each other directly. They share one graph.
type component struct {
	functions        []*function
	callees, callers []*component
	graph            *dsgraph.Graph

	made     []instance  // by its calls
	contexts []*instance // of its functions
	reached  bool
	waiting  atomic.Int32
}

// An instance is one clone of a callee's summary.
type instance struct {
	at             ir.ID
	caller, callee *component
	pairs          []dsgraph.Pair
}

// summarize builds the graph of a component, whose callees are done.
func (b *builder) summarize(c *component) {
	b.g.Reset()
	b.calls = b.calls[:0]
	for _, fn := range c.functions {
		if fn.body == nil {
			b.standIn(fn)
		} else {
			b.build(fn)
		}
	}
	pairs := b.applyCalls(c)
	b.close(c)
	for i := range pairs {
		pairs[i].Caller = pairs[i].Caller.Moved(b.moved)
	}
}

// applyCalls binds the calls within a component, and clones the callees of the others. It returns
// the pairs of all the instances that it adds to c.made.
func (b *builder) applyCalls(c *component) []dsgraph.Pair {
	count := 0
	for _, call := range b.calls {
		if b.setAt(call.at); call.callee.component == c {
			b.g.Recurse(call.callee.signature, call.Signature)
		} else {
			count++
		}
	}
	c.made, b.pairs = make([]instance, 0, count), b.pairs[:0]
	for _, call := range b.calls {
		if b.setAt(call.at); call.callee.component != c {
			start := len(b.pairs)
			b.pairs = b.g.Apply(call.callee.summary, call.Signature, b.pairs)
			c.made = append(c.made, instance{call.at, c, call.callee.component, b.pairs[start:]})
		}
	}
	pairs := slices.Clone(b.pairs)
	for i, rest := 0, pairs; i < len(c.made); i++ {
		n := len(c.made[i].pairs)
		c.made[i].pairs, rest = rest[:n:n], rest[n:]
	}
	return pairs
}

func (b *builder) close(c *component) {
	var entries []dsgraph.Signature
	for _, fn := range c.functions {
		if s := fn.signature; fn.entry {
			entries = append(entries, dsgraph.Signature{Results: slices.Clone(s.Results), Params: s.Params, Rest: s.Rest})
		}
	}
	var summaries []dsgraph.Summary
	c.graph, summaries, b.moved = b.g.Close(entries)
	for _, fn := range c.functions {
		if fn.move(b.moved); fn.entry {
			fn.summary, summaries = &summaries[0], summaries[1:]
		}
	}
}
