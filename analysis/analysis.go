// Package analysis runs Data Structure Analysis on a module, and answers questions about the result.
//
// The algorithm is that of Lattner, Lenharth and Adve (PLDI 2007): unification-based, field-sensitive
// and context-sensitive by heap cloning. Package dsgraph has the rules of the graph. The phases are:
//
//  1. Local. Each value is reduced to a few nodes and sets of offsets. Loads, stores and library
//     models become slots and copies.
//  2. Bottom-up. Each component of the direct call graph clones the summaries of its callees. A call
//     through a pointer goes up with the summary for as long as it depends on the caller.
//  3. Globals. One graph takes in what each reached function shares, and resolves those calls.
//  4. Top-down. Conflicts, escapes and sites go from callers to callees, without unifying.
//
// A status is sound if the program stays inside its objects and declared arrays, and does not use
// freed memory. docs/verdicts.md has all assumptions.
package analysis

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// Options adjust an analysis. The zero value is sound for any module.
type Options struct {
	WholeProgram bool            // code outside the module touches only what it is handed
	NoBounds     bool            // do not assume that accesses stay inside declared arrays
	Models       *model.Table    // nil for model.Builtin()
	Logger       *zerolog.Logger // gets {"phase": NAME, "ms": TIME} at debug level; nil for silence

	// Progress, if set, is called as a phase goes on, by one goroutine at a time.
	Progress func(phase string, done, total int)
}

// Analyze analyses m. It fails only if ctx is cancelled.
func Analyze(ctx context.Context, m *ir.Module, options Options) (*Result, error) {
	last := time.Now()
	done := func(phase string) {
		if now := time.Now(); options.Logger != nil {
			options.Logger.Debug().Str("phase", phase).Float64("ms", now.Sub(last).Seconds()*1000).Send()
			last = now
		}
	}
	if options.Models == nil {
		options.Models = model.Builtin()
	}
	p := newProgram(m, options)
	components := p.findComponents()
	done("order")

	err := p.inOrder(ctx, "bottom-up", components, true, func() func(*component) { return newBuilder(p).summarize })
	if err != nil {
		return nil, err
	}
	done("bottom-up")

	l, err := p.link(ctx, components)
	if err != nil {
		return nil, err
	}
	done("globals")

	if err := p.topDown(ctx, l.top, l.components); err != nil {
		return nil, err
	}
	done("top-down")

	r := newResult(p, l)
	done("verdicts")
	return r, ctx.Err()
}

// topDown settles each graph after those of its callers. Code that is never reached is judged by
// itself, and adds nothing to the contexts of code that is.
func (p *program) topDown(ctx context.Context, top *component, components []*component) error {
	for _, c := range append([]*component{top}, components...) {
		for i := range c.made {
			if made := &c.made[i]; c.reached == made.callee.reached {
				made.callee.contexts = append(made.callee.contexts, made)
			}
		}
	}
	settle := func(c *component) {
		c.graph.Begin()
		for _, call := range c.contexts {
			c.graph.Inherit(call.caller.graph, call.pairs)
		}
		c.graph.Settle()
	}
	settle(top)
	return p.inOrder(ctx, "top-down", components, false, func() func(*component) { return settle })
}
