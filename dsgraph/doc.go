// Package dsgraph is the graph of Data Structure Analysis (Lattner, Lenharth and Adve, PLDI 2007).
// It knows nothing of LLVM.
//
// A node stands for a set of objects, and a [Cell] is a node and an offset. A node has slots, each
// of which says that some bytes have a type, hold a pointer, or both. A node with a period P tells
// offsets apart only modulo P, and P = 1 is the folded node of classic DSA.
//
// The rules, which the code cites by number:
//
//  1. Access. A slot is added, and never widened. If it overlaps another, their links are unified,
//     and two types that differ or are out of step are a [Conflict].
//  2. Unify. Two nodes become one, with the gcd of their periods. Two cells of one node give it the
//     gcd of its period and their distance.
//  3. Escape. What an escaped node links to escapes too. So does the target of a pointer that is
//     read as a number, or read where a number was written. Escaped nodes stay apart, but any two
//     may be one object.
//  4. Copy. A copy is a standing edge between two ranges. Types and stored pointers go forwards,
//     and reads of pointers go backwards. The two objects stay apart.
//  5. Window. A pointer into a member array gets a node of its own, which mirrors that range of its
//     parent. So its period does not fold the parent. A constant offset that leaves the array, as in
//     container_of, unifies the two after all.
//  6. Summary. When a graph is closed, what its anchors reach is shared, what its formals reach is
//     live, and the rest is dead. A call clones the live nodes. The shared ones are merged once into
//     the globals graph.
//  7. Context. A live node inherits the conflicts, escapes and sites of each node that it was cloned
//     into. Nothing is unified on the way down.
package dsgraph
