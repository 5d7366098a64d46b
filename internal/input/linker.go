package input

import (
	"cmp"
	"context"
	"slices"

	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/ir"
)

// A target is units that are linked together or not at all: an executable's or a library's, or a
// single file where the build does not say.
type target struct {
	name  string // empty for a single file
	units []*unit
	main  *unit // the one that defines main, if any
	symbols
}

// symbols are the names by which code links to other code.
type symbols struct {
	strong, weak, undefined []string
	optional                []string // those of undefined that may stay so
}

// A linker decides which units make up one program.
type linker struct {
	targets []*target
	symbols map[*unit]symbols
}

func newLinker(ctx context.Context, units []*unit) (*linker, error) {
	parsed, err := parseSymbols(ctx, units)
	if err != nil {
		return nil, err
	}
	l := &linker{symbols: map[*unit]symbols{}}
	byName := map[string]*target{}
	for i, u := range units {
		t := byName[u.target]
		if t == nil || u.target == "" {
			t = &target{name: u.target}
			byName[u.target] = t
			l.targets = append(l.targets, t)
		}
		t.units = append(t.units, u)
		s := parsed[i]
		l.symbols[u] = s
		t.strong = append(t.strong, s.strong...)
		t.weak = append(t.weak, s.weak...)
		t.undefined = append(t.undefined, s.undefined...)
		t.optional = append(t.optional, s.optional...)
		if slices.Contains(s.strong, "main") {
			t.main = u
		}
	}
	return l, nil
}

// parseSymbols returns the symbols of each unit, or the error of the first that does not parse.
func parseSymbols(ctx context.Context, units []*unit) ([]symbols, error) {
	parsed := make([]symbols, len(units))
	errs := make([]error, len(units))
	parallel.For(len(units), func() func(int) {
		return func(i int) {
			m, err := ir.Parse(ctx, units[i].sources...)
			if err == nil {
				parsed[i] = symbolsOf(m)
			}
			errs[i] = err
		}
	})
	return parsed, cmp.Or(errs...)
}

func symbolsOf(m *ir.Module) symbols {
	var s symbols
	for i := range m.Globals {
		g := &m.Globals[i]
		switch {
		case g.IsLocal(), g.Linkage == ir.Appending:
		case g.Linkage == ir.ExternWeak:
			s.undefined = append(s.undefined, g.Name)
			s.optional = append(s.optional, g.Name)
		case !g.Defined, g.Linkage == ir.AvailableExternally:
			s.undefined = append(s.undefined, g.Name)
		case g.Linkage == ir.External:
			s.strong = append(s.strong, g.Name)
		default:
			s.weak = append(s.weak, g.Name)
		}
	}
	return s
}

func (l *linker) filter(keep func(*target) bool) []*target {
	return slices.DeleteFunc(slices.Clone(l.targets), func(t *target) bool { return !keep(t) })
}

// isLibrary reports whether other targets can take symbols from t. An archive may supply main, as
// that of a test framework does.
func (t *target) isLibrary() bool { return t.main == nil || t.main.member }

// pull returns roots and the libraries that they need, as a linker takes members from archives:
// for each undefined symbol, the first library that defines it, strongly if one does.
func (l *linker) pull(roots []*target) []*target {
	providers := l.providers()
	var linked []*target
	taken := map[*target]bool{}
	defined := map[string]bool{}
	weaklyDefined := map[string]bool{}
	take := func(t *target) {
		if t == nil || taken[t] {
			return
		}
		taken[t] = true
		linked = append(linked, t)
		for _, name := range t.strong {
			defined[name] = true
		}
		for _, name := range t.weak {
			weaklyDefined[name] = true
		}
	}
	for _, root := range roots {
		take(root)
	}
	if !defined["main"] {
		take(providers["main"]) // the C library's start-up code needs it
	}
	for i := 0; i < len(linked); i++ { // linked grows meanwhile
		for _, name := range linked[i].undefined {
			provider := providers[name]
			if defined[name] || provider == nil {
				continue
			}
			// A linker takes a member of an archive only for a symbol that it cannot do without.
			// A database's target may be linked whole, and its definition then counts.
			isNeeded := !weaklyDefined[name] && !slices.Contains(linked[i].optional, name)
			if isNeeded || !provider.units[0].member {
				take(provider)
			}
		}
	}
	return linked
}

func (l *linker) providers() map[string]*target {
	providers := map[string]*target{}
	libraries := l.filter((*target).isLibrary)
	for _, t := range slices.Backward(libraries) {
		for _, name := range t.weak {
			providers[name] = t
		}
	}
	for _, t := range slices.Backward(libraries) {
		for _, name := range t.strong {
			providers[name] = t
		}
	}
	return providers
}
