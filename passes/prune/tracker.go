package prune

import (
	"embed"
	"errors"
	"fmt"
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

// runtimeRole returns the role of a function that is part of the tracker's runtime, or nil.
func (t *Tracker) runtimeRole(g *ir.Global) *role {
	if r := t.roleOf(g); r != nil && !r.onlyWatched() {
		return r
	}
	return nil
}

// hasRole reports whether the role of some function passes a test.
func (t *Tracker) hasRole(test func(*role) bool) bool {
	for _, r := range t.exact {
		if test(r) {
			return true
		}
	}
	return slices.ContainsFunc(t.globs, func(g glob) bool { return test(g.role) })
}

// UsedBy reports whether a module has any function of the tracker's runtime.
func (t *Tracker) UsedBy(m *ir.Module) bool {
	return slices.ContainsFunc(m.Globals, func(g ir.Global) bool { return t.runtimeRole(&g) != nil })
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

// ErrNoTracker is the error of [Recognize] for a module that uses no built-in tracker.
var ErrNoTracker = errors.New("the module calls neither " + strings.Join(Builtins(), " nor "))

// Recognize returns the one built-in tracker whose functions m declares.
func Recognize(m *ir.Module) (*Tracker, error) {
	var found *Tracker
	for _, name := range Builtins() {
		t := Builtin(name)
		if !t.UsedBy(m) {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("the module calls both %s and %s", found.Name, name)
		}
		found = t
	}
	if found == nil {
		return nil, ErrNoTracker
	}
	return found, nil
}
