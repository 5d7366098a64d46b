package input

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// choose returns the units that are linked: those of the program that --program names, or else all
// but the members of archives that nothing needs.
func (o *Options) choose(ctx context.Context, units []*unit) ([]*unit, error) {
	isProject := o.Database != "" || o.Program != ""
	hasMembers := slices.ContainsFunc(units, func(u *unit) bool { return u.member })
	hasOthers := slices.ContainsFunc(units, func(u *unit) bool { return !u.member && !u.unseen })
	takesMembersOnDemand := hasMembers && hasOthers
	if !isProject && !takesMembersOnDemand {
		return units, nil
	}

	l, err := newLinker(ctx, units)
	if err != nil {
		return nil, err
	}
	roots := l.filter(func(t *target) bool { return !t.units[0].member })
	if o.Program != "" {
		roots, err = l.named(o.Program)
	} else if isProject {
		err = l.checkOneProgram()
	}
	if err != nil {
		return nil, err
	}

	linked := l.pull(roots)
	var chosen []*unit
	for _, t := range linked {
		for _, u := range t.units {
			if u.err != nil && !u.unseen {
				return nil, u.err
			}
			chosen = append(chosen, u)
		}
	}
	for _, t := range l.filter(func(t *target) bool { return t.main == nil && !slices.Contains(linked, t) }) {
		for _, u := range t.units {
			if u.err != nil {
				o.warnOfUnseen(u, "if the program needs it, what it defines is unseen code")
			}
		}
	}
	chosen, err = l.withoutRepeats(chosen, roots)
	o.Logger.Info().Int("files", len(chosen)).Int("of", len(units)).Msg("chose the program")
	return chosen, err
}

func (l *linker) programs() []*target { return l.filter(func(t *target) bool { return t.main != nil }) }

// checkOneProgram returns an error that asks the user to choose, if main is in several files.
func (l *linker) checkOneProgram() error {
	programs := l.programs()
	if slices.ContainsFunc(programs, func(t *target) bool { return t.main.path != programs[0].main.path }) {
		return fmt.Errorf("there are %d programs; choose one:%s", len(programs), l.fullMenu())
	}
	return nil
}

// named returns the one target that the user means by a name.
func (l *linker) named(name string) ([]*target, error) {
	named := l.filter(func(t *target) bool { return t.name == name })
	if len(named) == 0 {
		named = l.filter(func(t *target) bool { return t.main != nil && (t.main.matches(name) || t.main.matches(name+".*")) })
	}
	if len(named) == 0 { // a file that did not compile has no main, and its error is the answer
		named = l.filter(func(t *target) bool {
			return slices.ContainsFunc(t.units, func(u *unit) bool { return u.err != nil && u.matches(name) })
		})
	}
	switch {
	case len(named) == 0 && l.fullMenu() == "":
		return nil, fmt.Errorf("--program %s names no target, and no file defines main", name)
	case len(named) == 0:
		return nil, fmt.Errorf("--program %s names no target and no file with main; choose one:%s", name, l.fullMenu())
	case len(named) > 1 && named[0].main != nil:
		return nil, fmt.Errorf("--program %s names %d programs; choose one:%s", name, len(named), menu(named))
	}
	return named[:1], nil
}

// fullMenu offers each program, and then each library that the build names.
func (l *linker) fullMenu() string {
	return menu(l.programs()) + menu(l.filter(func(t *target) bool { return t.main == nil && t.name != "" }))
}

// menu lists the flag that chooses each target.
func menu(targets []*target) string {
	var b strings.Builder
	for _, t := range targets {
		if t.main == nil {
			b.WriteString("\n  --program " + t.name + "  (a library)")
			continue
		}
		name := t.main.path
		isBuiltTwice := slices.ContainsFunc(targets, func(other *target) bool {
			return other != t && other.main != nil && other.main.path == name
		})
		if isBuiltTwice {
			name = cmp.Or(t.main.output, name)
		}
		b.WriteString("\n  --program " + cmp.Or(t.name, name))
	}
	return b.String()
}
