package dsgraph

import (
	"testing"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

var (
	i32 = memory.Int(32)
	f32 = memory.Float

	unseenCall = Cause{At: 7, Kind: FirstCause}
)

// A function is a graph that a test builds, closes and settles. Its cells are always the builder's.
type function struct {
	*Builder
	t *testing.T

	closed     *Closed
	summary    *Summary
	renumbered Renumbering
	callers    []testCall
	graph      *Graph
}

type testCall struct {
	caller *function
	pairs  []Pair
}

func newFunction(t *testing.T) *function { return newLimitedFunction(t, DefaultLimits()) }

func newLimitedFunction(t *testing.T, limits Limits) *function {
	return &function{Builder: NewBuilder(limits), t: t}
}

func (c Cell) plus(n int32) Cell { return Cell{c.Node, c.Offset + n} }

func (c Cell) exactly() Place { return c.Place(memory.Offsets{}) }

// use accesses four bytes as a type.
func (f *function) use(at Cell, t memory.Scalar) {
	f.Add(at.Node, Slot{Span: at.exactly().Bytes(4), Type: t, Width: 4, Role: Touches})
}

func (f *function) store(at, pointer Cell) {
	f.Add(at.Node, Slot{Span: at.exactly().Bytes(8), Type: memory.Pointer, Width: 8, Role: Holds, Link: pointer})
}

func (f *function) load(at Cell) Cell {
	return f.Add(at.Node, Slot{Span: at.exactly().Bytes(8), Type: memory.Pointer, Width: 8, Role: Wants})
}

func (f *function) copy(to, from Cell, size int32) { f.Copy(to.exactly(), from.exactly(), size) }

// element returns array + i, for elements of some size.
func (f *function) element(array Cell, size int64) Cell {
	return f.Cell(array.Place(memory.Range(0, memory.Infinity, 0, size)))
}

func (f *function) call(callee *function, arguments ...Cell) {
	pairs := f.Apply(callee.summary, Signature{Params: arguments}, nil)
	callee.callers = append(callee.callers, testCall{f, pairs})
}

// end closes the graph of a function with some formals.
func (f *function) end(formals ...Cell) *function {
	var summaries []Summary
	f.closed, summaries, f.renumbered = f.Close([]Signature{{Params: formals}})
	f.summary = &summaries[0]
	return f
}

// settled returns the final graph, and closes and settles what that needs.
func (f *function) settled() *Graph {
	f.t.Helper()
	if f.graph != nil {
		return f.graph
	}
	if f.closed == nil {
		f.end()
	}
	f.graph = f.closed.Settle(func(yield func(*Graph, []Pair) bool) {
		for _, c := range f.callers {
			caller := c.caller.settled()
			for i := range c.pairs {
				c.pairs[i].Caller = c.caller.renumbered.Of(c.pairs[i].Caller)
			}
			yield(caller, c.pairs)
		}
	})
	if err := f.graph.Check(); err != nil {
		f.t.Fatal(err)
	}
	return f.graph
}

// home returns where the facts of a cell are.
func (f *function) home(c Cell) (*Graph, Place) {
	g := f.settled()
	return g.Home(f.renumbered.Of(c).exactly())
}

func (f *function) node(c Cell) *Node {
	g, p := f.home(c)
	return g.Node(p.Node)
}

func (f *function) context(c Cell) *Context {
	g, p := f.home(c)
	return g.Context(p.Node)
}

// conflict returns that of four bytes, or nil.
func (f *function) conflict(c Cell) *Conflict {
	g, p := f.home(c)
	conflict, _ := g.Status(p.Node, p.Bytes(4))
	return conflict
}

func (f *function) cause(c Cell) Cause {
	g, p := f.home(c)
	_, cause := g.Status(p.Node, p.Bytes(4))
	return cause
}

func (f *function) sameNode(x, y Cell) bool { return f.node(x) == f.node(y) }

func (f *function) check(claim string, holds bool) {
	f.t.Helper()
	if !holds {
		f.t.Errorf("not true: %s", claim)
	}
}

// publish makes a globals graph of some closed functions, callees first.
func publish(functions ...*function) *Graph {
	globals := NewGlobals(DefaultLimits())
	for _, f := range functions {
		globals.Publish(f.closed)
	}
	g, _ := globals.Close()
	return g
}
