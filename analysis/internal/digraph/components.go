package digraph

import (
	"iter"
	"math"
)

// Components yields the strongly connected components of a graph, each after all that it leads to.
// The nodes are the indices of successors. The slice that it yields is valid only until the next.
//
// This is Tarjan's algorithm. Unlike gonum's it needs neither maps nor recursion, which matters
// for graphs of a million nodes.
func Components[N ~int32](successors [][]N) iter.Seq[[]N] {
	return func(yield func([]N) bool) {
		const unvisited, finished = 0, math.MaxInt32
		type visit struct {
			node  N
			depth int32 // one more than its index in open
			next  int32 // its next successor
		}
		var path []visit // from the start of the search to where it is
		var open []N     // the visited nodes that are in no component yet

		// Of each open node, the least depth that it is known to lead to.
		lowest := make([]int32, len(successors))
		enter := func(node N) {
			open = append(open, node)
			lowest[node] = int32(len(open))
			path = append(path, visit{node: node, depth: lowest[node]})
		}
		for start := range N(len(successors)) {
			if lowest[start] == unvisited {
				enter(start)
			}
			for len(path) > 0 {
				v := &path[len(path)-1]
				if int(v.next) < len(successors[v.node]) {
					successor := successors[v.node][v.next]
					if lowest[successor] == unvisited {
						enter(successor) // and look at this edge again afterwards
						continue
					}
					lowest[v.node] = min(lowest[v.node], lowest[successor])
					v.next++
					continue
				}
				path = path[:len(path)-1]
				if lowest[v.node] < v.depth {
					continue // it is in a cycle with a node earlier on the path
				}
				component := open[v.depth-1:]
				open = open[:v.depth-1]
				for _, member := range component {
					lowest[member] = finished
				}
				if !yield(component) {
					return
				}
			}
		}
	}
}
