package prune

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A Tracker says what each function of a run-time tracker does. docs/pruning.md gives the format.
type Tracker struct {
	Name  string
	exact map[string]*role
	globs []glob // the first that matches applies
}

type glob struct {
	pattern string
	role    *role
}

// An arg is the position of an argument, or none.
type arg int

const none arg = -1

// A role is what one function does for its tracker.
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

	complete      string // the check that fails on a miss, where this one passes
	flags         arg    // bit i says that look-up i is complete
	target, table arg    // it checks that a function is in a table that ends in null
}

func newRole() *role {
	return &role{
		register: none, size: none, pop: none, unregister: none, returns: none,
		slots: none, allocates: none, flags: none, target: none, table: none,
	}
}

// foreign reports whether the function is one that the tracker only watches.
func (r *role) foreign() bool { return r.buffers || r.displaces }

// pointers returns the arguments that must be pointers.
func (r *role) pointers() []arg {
	all := slices.Concat([]arg{r.register, r.unregister, r.returns, r.target, r.table}, r.lookups, r.pools)
	return slices.DeleteFunc(all, func(a arg) bool { return a == none })
}

// integers returns the arguments that must be integers.
func (r *role) integers() []arg {
	return slices.DeleteFunc([]arg{r.size, r.pop, r.slots, r.allocates, r.flags}, func(a arg) bool { return a == none })
}

// roleOf returns the role of a global, or nil.
func (t *Tracker) roleOf(g *ir.Global) *role {
	if g.Kind != ir.Func {
		return nil
	}
	if r, ok := t.exact[g.Name]; ok {
		return r
	}
	for _, glob := range t.globs {
		if ok, _ := path.Match(glob.pattern, g.Name); ok { // Parse checked the pattern
			return glob.role
		}
	}
	return nil
}

// own returns the role of a function that is part of the tracker's runtime, or nil.
func (t *Tracker) own(g *ir.Global) *role {
	if r := t.roleOf(g); r != nil && !r.foreign() {
		return r
	}
	return nil
}

//go:embed trackers/*.tracker
var descriptions embed.FS

// Builtins returns the names of the built-in trackers.
func Builtins() []string { return []string{"typeart", "safecode"} }

// Builtin returns the built-in tracker of that name, or nil.
func Builtin(name string) *Tracker {
	text, err := descriptions.ReadFile("trackers/" + name + ".tracker")
	if err != nil {
		return nil
	}
	t, _ := Parse(name, string(text)) // a test checks the embedded files
	return t
}

// Recognize returns the one built-in tracker whose functions m declares.
func Recognize(m *ir.Module) (*Tracker, error) {
	var found *Tracker
	for _, name := range Builtins() {
		t := Builtin(name)
		if !slices.ContainsFunc(m.Globals, func(g ir.Global) bool { return t.own(&g) != nil }) {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("the module calls both %s and %s", found.Name, name)
		}
		found = t
	}
	if found == nil {
		return nil, errors.New("the module calls neither " + strings.Join(Builtins(), " nor "))
	}
	return found, nil
}

// displaces reports whether the tracker follows displacements from one object to another.
func (t *Tracker) displaces() bool {
	return slices.ContainsFunc(t.globs, func(g glob) bool { return g.role.displaces }) ||
		slices.ContainsFunc(slices.Collect(maps.Values(t.exact)), func(r *role) bool { return r.displaces })
}
