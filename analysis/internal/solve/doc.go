// Package solve builds the points-to graphs of a lowered program. It reads only operations, and
// never an instruction.
//
// The algorithm is Data Structure Analysis (Lattner, Lenharth and Adve, PLDI 2007), and package
// dsgraph has the rules of the graph. The phases are:
//
//   - order: find the components of the direct call graph.
//   - bottom-up: give each component a graph of its own operations, and clone the summaries of its
//     callees into it. A call through a pointer goes up with the summary for as long as it depends
//     on the caller.
//   - globals: one graph takes in what each reached component shares, and resolves those calls.
//   - top-down: conflicts, escapes and sites go from callers to callees, without unifying anything.
//
// Every limit past which contexts or objects are merged is in [Limits].
package solve
