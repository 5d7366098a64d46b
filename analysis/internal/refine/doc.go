// Package refine proves memory safe that unification could not, by following pointers in one direction.
//
// Unification makes two objects one as soon as a pointer may be either. So
//
//	long width = std::max(box.width, least);
//
// merges least with all of box, and a list of shapes merges circles with squares. This solver instead
// keeps a set of addresses for each root and each stored pointer, and lets the sets flow along the
// operations until nothing changes (Andersen, 1994). An address is an object and offsets in it.
//
// It has no calling contexts, other than for allocation wrappers, so it often knows less than the
// graphs do. Both are sound, and memory is safe if either proves it so.
//
// Three things keep the sets small:
//
//   - One address, outside, stands for every object that escaped. It also stands for string literals
//     and for the inline characters of strings, which this solver could not prove safe anyway.
//   - A virtual call passes each function only the objects whose table has it.
//   - A pointer that walks in a loop is widened to a stride.
//
// The cost can still grow with the cube of the program. So the solver has a budget that is linear in
// the number of operations, and gives no answer at all if it runs out.
package refine
