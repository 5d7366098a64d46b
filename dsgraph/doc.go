// Package dsgraph is the graph of Data Structure Analysis (Lattner, Lenharth and Adve, PLDI 2007).
// It knows nothing of LLVM. Package memory has its offsets, spans and scalar types.
//
// A [Node] stands for a set of objects, and a [Cell] is a node and an offset. A node has slots, each
// of which says that some bytes have a type, hold a pointer, or both. The cell that the pointer leads
// to is the slot's link. After
//
//	struct item { int key; struct item *next; } *p;
//	p->key = 1;
//	p->next = q;
//
// the node of p has an i32 slot at offset 0, and a ptr slot at offset 8 that links to the cell of q.
//
// A node with a period P tells offsets apart only modulo P. That is how one cell can stand for
// &array[i]. P = 1 is the folded node of classic DSA.
//
// # Rules
//
// The code and the tests cite these by number.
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
//     the globals graph. Bytes that pass through dead nodes get a direct copy, a bridge.
//  7. Context. A live node inherits the conflicts, escapes and sites of each node that it was cloned
//     into. Nothing is unified on the way down.
//
// # Stages
//
// Each stage of a graph's life has a type of its own, which offers only what is right at that stage.
//
//	Builder ──Close──▶ Closed ──Settle──▶ Graph
//	                     │
//	                  Publish
//	                     ▼
//	                  Globals ───Close──▶ Graph
//
// A [Builder] takes the facts of some functions and the summaries of their callees, by rules 1 to 5.
// Closing it yields a [Closed] graph and a [Summary] of each function, by rule 6. [Globals] is the one
// builder that takes in the shared nodes of all others. Settling a closed graph, after those of its
// callers, yields a [Graph] by rule 7. Only that answers questions, and it may do so concurrently.
package dsgraph
