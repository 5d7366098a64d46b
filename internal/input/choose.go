package input

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A target is units that are linked together or not at all: an executable's or a library's, or a
// single file where the build does not say.
type target struct {
	units []*unit
	main  *unit // the one that defines main, if any
}

// symbols are the names by which a unit links to others.
type symbols struct {
	strong, weak, undefined []string
}

// A linker decides which units make up one program.
type linker struct {
	targets []*target
	symbols map[*unit]symbols
}

// choose returns the units of one program: all there are, unless --program names one.
func (o *Options) choose(ctx context.Context, units []*unit) ([]*unit, error) {
	l, err := newLinker(ctx, units)
	if err != nil {
		return nil, err
	}
	root, err := l.root(o.Program)
	if err != nil {
		return nil, err
	}
	linked := l.targets
	if root != nil {
		linked = l.pull(root)
	}
	var chosen []*unit
	for _, t := range linked {
		for _, u := range t.units {
			if u.err != nil {
				return nil, u.err
			}
			chosen = append(chosen, u)
		}
	}
	for _, t := range l.targets {
		for _, u := range t.units {
			if u.err != nil && t.main == nil {
				o.Logger.Warn().Str("file", u.path).Msg("does not compile: if the program needs it, what it defines is unseen code")
				o.Logger.Info().Err(u.err).Send()
			}
		}
	}
	chosen = l.withoutRepeats(chosen)
	o.Logger.Info().Int("files", len(chosen)).Int("of", len(units)).Msg("chose the program")
	return chosen, nil
}

func newLinker(ctx context.Context, units []*unit) (*linker, error) {
	l := &linker{symbols: map[*unit]symbols{}}
	byName := map[string]*target{}
	for _, u := range units {
		t := byName[u.target]
		if t == nil || u.target == "" {
			t = new(target)
			byName[u.target] = t
			l.targets = append(l.targets, t)
		}
		t.units = append(t.units, u)
		if u.err != nil {
			continue
		}
		m, err := ir.Parse(ctx, u.llvm())
		if err != nil {
			return nil, err
		}
		l.symbols[u] = symbolsOf(m)
		if slices.Contains(l.symbols[u].strong, "main") {
			t.main = u
		}
	}
	return l, nil
}

func symbolsOf(m *ir.Module) (s symbols) {
	for i := range m.Globals {
		switch g := &m.Globals[i]; {
		case !g.Defined || g.Linkage == ir.AvailableExternally:
			s.undefined = append(s.undefined, g.Name)
		case g.Linkage == ir.External:
			s.strong = append(s.strong, g.Name)
		case g.Linkage != ir.Private && g.Linkage != ir.Internal && g.Linkage != ir.Appending:
			s.weak = append(s.weak, g.Name)
		}
	}
	return s
}

// root returns the target that the user named, or nil if none was named and none need be.
func (l *linker) root(name string) (*target, error) {
	programs := l.filter(func(t *target) bool { return t.main != nil })
	if name == "" {
		if slices.ContainsFunc(programs, func(t *target) bool { return t.main.path != programs[0].main.path }) {
			return nil, fmt.Errorf("there are %d programs; choose one:%s", len(programs), menu(programs))
		}
		return nil, nil
	}
	named := l.filter(func(t *target) bool { return t.units[0].target == name })
	if len(named) == 0 {
		named = l.filter(func(t *target) bool { return t.main != nil && (t.main.matches(name) || t.main.matches(name+".*")) })
	}
	if len(named) == 0 { // a file that did not compile has no main, and its error is the answer
		named = l.filter(func(t *target) bool {
			return slices.ContainsFunc(t.units, func(u *unit) bool { return u.err != nil && u.matches(name) })
		})
	}
	switch {
	case len(named) == 0 && len(programs) == 0:
		return nil, fmt.Errorf("--program %s names no target, and no file defines main", name)
	case len(named) == 0:
		return nil, fmt.Errorf("--program %s names no target and no file with main; choose one:%s", name, menu(programs))
	case len(named) > 1 && named[0].main != nil:
		return nil, fmt.Errorf("--program %s names %d programs; choose one:%s", name, len(named), menu(named))
	}
	return named[0], nil
}

func (l *linker) filter(keep func(*target) bool) []*target {
	return slices.DeleteFunc(slices.Clone(l.targets), func(t *target) bool { return !keep(t) })
}

// menu lists the flag that chooses each program.
func menu(programs []*target) string {
	var b strings.Builder
	for _, t := range programs {
		b.WriteString("\n  --program " + cmp.Or(t.main.target, t.main.path))
	}
	return b.String()
}

// pull returns root and the libraries that it needs, as a linker takes members from archives:
// for each undefined symbol, the first library that defines it, strongly if one does.
func (l *linker) pull(root *target) []*target {
	providers := map[string]*target{}
	libraries := l.filter(func(t *target) bool { return t.main == nil })
	for _, names := range []func(symbols) []string{weakNames, strongNames} {
		for _, t := range slices.Backward(libraries) {
			for _, name := range l.collect(t, names) {
				providers[name] = t
			}
		}
	}
	var linked []*target
	taken, defined := map[*target]bool{nil: true}, map[string]bool{}
	take := func(t *target) {
		if !taken[t] {
			taken[t], linked = true, append(linked, t)
			for _, name := range l.collect(t, strongNames) {
				defined[name] = true
			}
		}
	}
	take(root)
	for i := 0; i < len(linked); i++ {
		for _, name := range l.collect(linked[i], func(s symbols) []string { return s.undefined }) {
			if !defined[name] {
				take(providers[name])
			}
		}
	}
	return linked
}

func strongNames(s symbols) []string { return s.strong }

func weakNames(s symbols) []string { return s.weak }

func (l *linker) collect(t *target, names func(symbols) []string) (all []string) {
	for _, u := range t.units {
		all = append(all, names(l.symbols[u])...)
	}
	return all
}

// withoutRepeats drops a file that is built again with the same symbols, as for both a static and
// a shared library.
func (l *linker) withoutRepeats(units []*unit) []*unit {
	type definition struct{ path, symbol string }
	seen := map[definition]bool{}
	return slices.DeleteFunc(units, func(u *unit) bool {
		names := l.symbols[u].strong
		if len(names) == 0 {
			names = []string{""}
		}
		if slices.ContainsFunc(names, func(name string) bool { return seen[definition{u.path, name}] }) {
			return true
		}
		for _, name := range names {
			seen[definition{u.path, name}] = true
		}
		return false
	})
}
