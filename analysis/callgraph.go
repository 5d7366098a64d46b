package analysis

import (
	"gonum.org/v1/gonum/graph"

	"github.com/dsa-analysis/dsa/analysis/internal/digraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A FuncNode is a node of [Result.CallGraph]: the ID of a function, or [Outside].
type FuncNode ir.ID

// Outside stands for all unseen code. It calls the entry points and the functions that escape.
const Outside = FuncNode(ir.NoID)

// ID returns the function's [ir.ID].
func (n FuncNode) ID() int64 { return int64(n) }

// A CallEdge is an edge of [Result.CallGraph].
type CallEdge struct {
	Caller, Callee FuncNode
	Calls          []ir.ID // the instructions, in order; none if the caller is Outside
	Direct         bool    // one of them names the callee
}

// From returns the caller.
func (e *CallEdge) From() graph.Node { return e.Caller }

// To returns the callee.
func (e *CallEdge) To() graph.Node { return e.Callee }

// ReversedEdge returns a copy of e with its ends swapped.
func (e *CallEdge) ReversedEdge() graph.Edge { return &CallEdge{e.Callee, e.Caller, e.Calls, e.Direct} }

// CallGraph returns the resolved call graph for gonum's algorithms. Its nodes are [FuncNode]: every
// function but LLVM's intrinsics, and [Outside]. Its edges are [*CallEdge]. A callback, such as
// that of qsort, hangs from the function that calls the library.
func (r *Result) CallGraph() graph.Directed {
	m := r.Module()
	nodes := []graph.Node{Outside}
	var edges []graph.Edge
	for i := range m.Globals {
		g := &m.Globals[i]
		fn := FuncNode(i)
		if !inCallGraph(g) {
			continue
		}
		nodes = append(nodes, fn)
		if g.Body == nil {
			continue
		}
		if r.Escaped(ir.ID(fn)) {
			edges = append(edges, &CallEdge{Caller: Outside, Callee: fn})
		}
		edges = r.appendCallEdges(edges, g.Body)
	}
	return digraph.New(nodes, edges)
}

func inCallGraph(g *ir.Global) bool { return g.Kind == ir.Func && !g.IsIntrinsic() }

func (r *Result) appendCallEdges(edges []graph.Edge, f *ir.Function) []graph.Edge {
	byCallee := map[FuncNode]*CallEdge{}
	add := func(at ir.ID, callee FuncNode, direct bool) {
		e := byCallee[callee]
		if e == nil {
			e = &CallEdge{Caller: FuncNode(f.ID), Callee: callee}
			byCallee[callee] = e
			edges = append(edges, e)
		}
		e.Calls = append(e.Calls, at)
		e.Direct = e.Direct || direct
	}
	for i := range f.Instrs {
		in := &f.Instrs[i]
		at := f.First + ir.ID(i)
		if !in.Op.IsCall() {
			continue
		}
		named := f.Callee(in)
		call := r.Callees(at)
		for _, callee := range call.Callees {
			if inCallGraph(&r.Module().Globals[callee]) {
				add(at, FuncNode(callee), named.Kind == ir.GlobalValue && named.N == int64(callee))
			}
		}
		if call.External {
			add(at, Outside, false)
		}
	}
	return edges
}
