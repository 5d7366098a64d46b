package input

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// withoutRepeats links once a file that the build compiles twice to the same code, as for a static
// and a shared library. If the code differs and both define one symbol, the user must choose:
// either one would hide the faults of the other.
func (l *linker) withoutRepeats(chosen []*unit, roots []*target) ([]*unit, error) {
	var kept []*unit
	byPath := map[string][]*unit{}
	for _, u := range chosen {
		isRepeat := slices.ContainsFunc(byPath[u.path], func(earlier *unit) bool { return haveSameCode(earlier, u) })
		if isRepeat {
			continue
		}
		if err := l.checkVariants(byPath[u.path], u); err != nil {
			return nil, err
		}
		byPath[u.path] = append(byPath[u.path], u)
		kept = append(kept, u)
	}

	// A database does not say which of two libraries a program takes a symbol from.
	for _, t := range roots {
		for _, u := range t.units {
			delete(byPath, u.path)
		}
	}
	for _, library := range l.filter((*target).isLibrary) {
		for _, u := range library.units {
			if err := l.checkVariants(byPath[u.path], u); err != nil {
				return nil, err
			}
		}
	}
	return kept, nil
}

// checkVariants returns an error if u and another build of its file cannot be in one program.
func (l *linker) checkVariants(others []*unit, u *unit) error {
	for _, other := range others {
		if other == u || u.member || !l.shareDefinition(other, u) || haveSameCode(other, u) {
			continue
		}
		return fmt.Errorf("the database builds %s twice, with flags that give different code; leave one out:%s%s",
			u.path, describeVariant(other, u), describeVariant(u, other))
	}
	return nil
}

func (l *linker) shareDefinition(a, b *unit) bool {
	names := map[string]bool{}
	for _, name := range l.symbols[a].strong {
		names[name] = true
	}
	return slices.ContainsFunc(l.symbols[b].strong, func(name string) bool { return names[name] })
}

// describeVariant returns a line of a menu: the flag that leaves u out, and how it differs from other.
func describeVariant(u, other *unit) string {
	own := slices.DeleteFunc(slices.Clone(u.flags), func(flag string) bool { return slices.Contains(other.flags, flag) })
	var name string
	switch {
	case u.target != other.target && u.target != "":
		name = u.target
	case u.target == "" && u.output != other.output && !other.matches(u.output) && u.matches(u.output):
		name = u.output
	case len(own) > 0 && strings.HasPrefix(own[0], "-"):
		name = own[0]
	default:
		return fmt.Sprintf("\n  or remove from the database the entry with %s", cmp.Or(strings.Join(own, " "), "no other flags"))
	}
	return fmt.Sprintf("\n  --exclude=%s  (it has %s)", name, cmp.Or(strings.Join(own, " "), "no other flags"))
}

// haveSameCode reports whether two units of a database differ at most in how they are linked.
func haveSameCode(a, b *unit) bool {
	if a.language == precompiled || b.language == precompiled || a.err != nil || b.err != nil {
		return false
	}
	x, y := a.sources[0].Text, b.sources[0].Text
	return x == y || slices.Equal(codeLines(x), codeLines(y))
}

// incidental matches visibility, and the numbers of metadata and attributes. -fPIC and a macro that
// exports symbols change these and nothing else.
var incidental = regexp.MustCompile(` (dso_local|hidden|protected|dllexport|dllimport)\b|[!#]\d+`)

func codeLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		isCode := !strings.ContainsAny(line[:1], "\n!;") && !strings.HasPrefix(line, "attributes ")
		if isCode {
			lines = append(lines, incidental.ReplaceAllString(line, ""))
		}
	}
	return lines
}
