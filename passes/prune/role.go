package prune

import "slices"

// An arg is the position of an argument, or none.
type arg int

const none arg = -1

// A role is what one function does for its tracker. docs/pruning.md explains each part.
type role struct {
	kind       Kind // of what it registers
	register   arg
	size       arg  // the bytes that it registers
	push       bool // the registration goes on a list, for a pop to undo
	pop        arg  // how many registrations it takes off that list
	unregister arg

	lookups   []arg
	buffers   bool // it looks up the buffers and addresses that its model names
	displaces bool // its arguments may say where one object lies from another
	returns   arg

	pools     []arg // one for each look-up, or for the registration
	slots     arg   // it sets up the pool with slots of this size
	allocates arg   // it takes this many bytes from the pool
	fallback  bool  // a look-up that misses takes the pool's slot that starts at the address

	complete string // the check that fails on a miss, where this one passes
	flags    arg    // bit i says that look-up i is complete
	target   arg    // it checks that this function is in the table
	table    arg    // which ends in null
	index    string // a second registry: a registration also goes there, and a look-up searches only there
	touches  bool   // a correct program has a byte at each address that is looked up
	length   arg    // the same, unless this is zero
}

func newRole() *role {
	return &role{
		register: none, size: none, pop: none, unregister: none, returns: none,
		slots: none, allocates: none, flags: none, target: none, table: none, length: none,
	}
}

// onlyWatched reports whether the function is no part of the tracker, as those of MPI are not.
func (r *role) onlyWatched() bool { return r.buffers || r.displaces }

// pointers returns the arguments that must be pointers.
func (r *role) pointers() []arg {
	return given(slices.Concat([]arg{r.register, r.unregister, r.returns, r.target, r.table}, r.lookups, r.pools))
}

// integers returns the arguments that must be integers.
func (r *role) integers() []arg {
	return given([]arg{r.size, r.pop, r.slots, r.allocates, r.flags, r.length})
}

func given(args []arg) []arg {
	return slices.DeleteFunc(args, func(a arg) bool { return a == none })
}

// fault says what is wrong with a combination of roles, if anything.
func (r *role) fault() string {
	changes := r.register != none || r.unregister != none
	looksUp := r.lookups != nil
	switch {
	case r.pop != none && changes, r.push && r.unregister != none:
		return "push and pop go with no other change of the registrations"
	case (changes || r.pop != none) && (looksUp || r.onlyWatched()):
		return "a function that changes the registrations cannot look up as well"
	case (r.slots != none || r.allocates != none) && r.pools == nil:
		return "slots and allocates need a pool"
	case len(r.pools) > 1 && len(r.pools) != len(r.lookups):
		return "give one pool, or one for each look-up"
	case (r.flags != none || r.fallback) && !looksUp:
		return "flags and fallback need a lookup"
	case (r.touches || r.length != none) && !looksUp:
		return "touches and length need a lookup"
	case r.index != "" && !looksUp && r.register == none:
		return "index needs a lookup or a registration"
	case r.complete != "" && looksUp == (r.target != none):
		return "complete needs either a lookup or targets"
	case r.complete != "" && r.flags != none:
		return "a check has either flags or a complete form"
	}
	return ""
}
