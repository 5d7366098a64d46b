package generate

import (
	"slices"
	"strings"
)

// A snippet is one way to write a step, as text with placeholders. Each table of snippets says which
// placeholders it has. Two more are always there: a name that starts with "@" is new at each use,
// and one that starts with "shared_" is the same throughout a scenario, so that a helper of that
// name gets several callers.
type snippet struct {
	idiom   Idiom
	headers string   // that it needs, with spaces between
	top     []string // declarations
	code    []string // statements
	result  string   // an expression
}

// choose picks one of the snippets that the scenario is allowed. It prefers those with an idiom.
func (w *writer) choose(table []snippet) snippet {
	allowed := slices.DeleteFunc(slices.Clone(table), func(s snippet) bool { return !w.allowed[s.idiom] })
	chosen := pick(w, allowed...)
	if chosen.idiom == ordinary {
		chosen = pick(w, allowed...)
	}
	return chosen
}

// expand writes a snippet into f and returns its result. The bindings are pairs of a placeholder
// and its text.
func (w *writer) expand(f *function, s snippet, bindings ...string) string {
	w.used[s.idiom] = true
	for header := range strings.FieldsSeq(s.headers) {
		w.headers[header] = true
	}
	names := []string{"@", w.name("") + "_", "shared_", w.prefix + "_"}
	fill := strings.NewReplacer(slices.Concat(bindings, names)...)
	for _, declaration := range s.top {
		w.declare("%s", fill.Replace(declaration))
	}
	for _, statement := range s.code {
		f.add("%s", fill.Replace(statement))
	}
	return fill.Replace(s.result)
}
