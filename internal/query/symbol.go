package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// indexSymbols returns the globals by the names that the source may give them.
func (s *Session) indexSymbols() map[string][]ir.ID {
	index := make(map[string][]ir.ID, len(s.m.Globals))
	for i := range s.m.Globals {
		id := ir.ID(i)
		symbol := s.m.Globals[i].Name
		names := []string{symbol, s.Names.Symbol(id)}
		if stem, suffix, ok := strings.Cut(symbol, "."); ok && stem != "" {
			if _, renamed := number(suffix); renamed { // as llvm-link does with static names
				names = append(names, stem)
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			index[name] = append(index[name], id)
		}
	}
	return index
}

// A symbolKind is a kind of global that a name may be looked for among.
type symbolKind struct {
	noun   string
	admits func(*ir.Global) bool
}

var (
	anyGlobal   = symbolKind{"global", func(*ir.Global) bool { return true }}
	anyFunction = symbolKind{"function", func(g *ir.Global) bool { return g.Kind == ir.Func }}
)

// findSymbols returns the globals of a name: @symbol, a source name, or the end of a C++ name.
// If file is not empty, they must be defined there.
func (s *Session) findSymbols(kind symbolKind, file, name string) ([]ir.ID, error) {
	symbol, exact := strings.CutPrefix(unquote(name), "@")
	matching := func(ids []ir.ID) []ir.ID {
		return slices.DeleteFunc(slices.Clone(ids), func(id ir.ID) bool {
			g := &s.m.Globals[id]
			return !kind.admits(g) || exact && g.Name != symbol || file != "" && !s.definedIn(id, file)
		})
	}
	if ids := matching(s.symbols()[symbol]); len(ids) > 0 {
		return ids, nil
	}
	var (
		found      []ir.ID
		candidates []string
	)
	for known, ids := range s.symbols() {
		first := &s.m.Globals[ids[0]]
		ids = matching(ids)
		if strings.HasSuffix(known, "::"+symbol) {
			found = append(found, ids...)
		}
		if exact && kind.admits(first) {
			candidates = append(candidates, "@"+first.Name)
		} else if len(ids) > 0 && !isGenerated(known) {
			candidates = append(candidates, known)
		}
	}
	if len(found) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(found))), nil
	}
	problem := fmt.Sprintf("there is no %s %s", kind.noun, name)
	if file != "" {
		problem += " in " + file
	}
	return nil, misspelt(problem, unquote(name), candidates)
}

// isGenerated reports whether a name is the compiler's and no user's: a mangled name, or that of a literal.
func isGenerated(name string) bool {
	return strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, ".")
}

func (s *Session) definedIn(id ir.ID, file string) bool {
	return namesPath(file, s.Names.Locate(id).Path()) || namesPath(file, s.Names.LocateIR(id).File)
}

// findBodies returns the functions of a name that the module defines.
func (s *Session) findBodies(file, name string) ([]*ir.Function, error) {
	ids, err := s.findSymbols(anyFunction, file, name)
	if err != nil {
		return nil, err
	}
	var bodies []*ir.Function
	for _, id := range ids {
		if f := s.m.Globals[id].Body; f != nil {
			bodies = append(bodies, f)
		}
	}
	if len(bodies) == 0 {
		return nil, fmt.Errorf("%s has no body in this program", name)
	}
	return bodies, nil
}

// Functions returns the functions that [FILE:]NAME names: several, if it is overloaded or static.
func (s *Session) Functions(name string) ([]ir.ID, error) {
	switch p := parts(name); len(p) {
	case 1:
		return s.findSymbols(anyFunction, "", p[0])
	case 2:
		return s.findSymbols(anyFunction, unquote(p[0]), p[1])
	default:
		return nil, fmt.Errorf("cannot read %q: expected FUNCTION or FILE:FUNCTION", name)
	}
}

// OneBody returns the one function with a body among ids, or says how to choose.
func (s *Session) OneBody(name string, ids []ir.ID) (ir.ID, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id ir.ID) bool { return s.m.Globals[id].Body == nil })
	switch len(ids) {
	case 0:
		return ir.NoID, fmt.Errorf("%s has no body in this program", name)
	case 1:
		return ids[0], nil
	}
	var menu strings.Builder
	for _, id := range ids {
		l := s.Names.Locate(id)
		fmt.Fprintf(&menu, "\n  %s:@%s  (line %d)", l.File, s.m.Globals[id].Name, l.Line)
	}
	return ir.NoID, fmt.Errorf("%s names %d functions; choose one:%s", name, len(ids), &menu)
}
