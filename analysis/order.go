package analysis

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/dsa-analysis/dsa/ir"
)

// directCalls is the graph of the calls that name their callee, for gonum.
type directCalls struct {
	graph.Directed // only what TarjanSCC calls is implemented
	nodes          []graph.Node
	callees        [][]graph.Node // by ID
}

func (g directCalls) Nodes() graph.Nodes { return iterator.NewOrderedNodes(g.nodes) }

func (g directCalls) From(id int64) graph.Nodes { return iterator.NewOrderedNodes(g.callees[id]) }

// ID makes a function a node of directCalls.
func (fn *function) ID() int64 { return int64(fn.id) }

// findComponents returns the components, callees first.
func (p *program) findComponents() []*component {
	calls := directCalls{callees: make([][]graph.Node, len(p.symbols))}
	calledBy := make([]*function, len(p.symbols))
	for i := range p.symbols {
		if fn := p.symbols[i].function; fn != nil {
			calls.nodes = append(calls.nodes, fn)
			p.eachCallee(fn, func(callee *function) {
				if calledBy[callee.id] != fn {
					calledBy[callee.id], calls.callees[i] = fn, append(calls.callees[i], callee)
				}
			})
		}
	}
	var components []*component
	for _, members := range topo.TarjanSCC(calls) {
		c := &component{}
		for _, member := range members {
			fn := member.(*function)
			fn.component, c.functions = c, append(c.functions, fn)
		}
		slices.SortFunc(c.functions, func(a, b *function) int { return int(a.id - b.id) })
		for _, fn := range c.functions {
			fn.entry = fn.entry || len(members) == 1 || isMain(&p.m.Globals[fn.id]) || p.exported(fn.id)
			for _, node := range calls.callees[fn.id] {
				callee := node.(*function)
				if d := callee.component; d != c && (len(d.callers) == 0 || d.callers[len(d.callers)-1] != c) {
					c.callees, d.callers = append(c.callees, d), append(d.callers, c)
				}
				callee.entry = callee.entry || callee.component != c
			}
		}
		components = append(components, c)
	}
	for i := range p.m.Globals {
		p.markTaken(p.m.Globals[i].Init)
	}
	return components
}

// eachCallee visits the functions that fn names in a call, or hands to a model. It also makes an
// entry of each whose address it takes.
func (p *program) eachCallee(fn *function, visit func(*function)) {
	for _, v := range fn.body.Attached {
		p.markTaken(v)
	}
	for i := range fn.body.Instrs {
		in := &fn.body.Instrs[i]
		operands := fn.body.Operands(in)
		if in.Op.IsCall() {
			for _, v := range fn.body.Bundles(in) {
				p.markTaken(v)
			}
			id := p.callee(operands[0])
			if id != ir.NoID {
				operands = operands[1:]
			}
			if callee := p.bodyOf(id); callee != nil {
				visit(callee)
			}
			for k := 0; id != ir.NoID && p.symbols[id].model != nil && k < len(operands); k++ {
				if callee := p.bodyOf(p.callee(operands[k])); callee != nil {
					visit(callee)
				}
			}
		}
		for _, v := range operands {
			p.markTaken(v)
		}
	}
}

func (p *program) markTaken(v ir.Value) {
	switch v.Kind {
	case ir.GlobalValue:
		if fn := p.symbols[v.N].function; fn != nil {
			fn.entry = true
		}
	case ir.ConstValue:
		for _, operand := range p.m.Const(v).Operands {
			p.markTaken(operand)
		}
	default:
	}
}

// inOrder runs a job for each component on all cores, after those of its callees or of its callers.
// Each goroutine gets its own job from start.
func (p *program) inOrder(ctx context.Context, phase string, components []*component, calleesFirst bool, start func() func(*component)) error {
	ready := make(chan *component, len(components))
	sides := func(c *component) (before, after []*component) {
		if calleesFirst {
			return c.callees, c.callers
		}
		return c.callers, c.callees
	}
	for _, c := range components {
		before, _ := sides(c)
		if c.waiting.Store(int32(len(before))); len(before) == 0 {
			ready <- c
		}
	}
	var (
		workers sync.WaitGroup
		lock    sync.Mutex
		done    int
	)
	for range min(runtime.GOMAXPROCS(0), len(components)) {
		workers.Go(func() {
			job := start()
			for c := range ready {
				if ctx.Err() == nil {
					job(c)
				}
				_, after := sides(c)
				for _, next := range after {
					if next.waiting.Add(-1) == 0 {
						ready <- next
					}
				}
				lock.Lock()
				if done++; p.options.Progress != nil {
					p.options.Progress(phase, done, len(components))
				}
				if done == len(components) {
					close(ready)
				}
				lock.Unlock()
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
