// Package lower turns LLVM IR and library models into a few kinds of operation on memory. It knows
// no graph: the solver and the flow of types both read what it makes.
//
// Each function is lowered by itself. Arithmetic on pointers needs no operations, because every
// value is first reduced to a few roots plus offsets. A root is a pointer whose target the function
// cannot work out alone, such as a parameter, a loaded pointer or the address of an alloca. So
//
//	void link(struct node *n, struct node *next, int i) { n->slots[i] = &next->value; }
//
// becomes one operation, in which n and next are roots:
//
//	store ptr at n + 16 + {0, 8, 16, 24}, value next + 8
//
// A function goes through four layers, each built on the one before:
//
//   - [survey] notes how each value is used, finds the local variables that need no memory, and
//     gives the ranges of integers.
//   - [tracker] decides which values may hold an address: all pointers, and some integers.
//   - [evaluator] reduces those values to refs, which are roots plus offsets.
//   - [lowerer] writes the operations of each instruction, through an [emitter].
//
// A new instruction gets a case in [lowerer.instruction], and a new intrinsic that no model can
// describe gets one in [lowerer.intrinsic].
package lower
