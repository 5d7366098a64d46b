package prune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// Options returns opts as pruning m needs them: no bounds are assumed, and each function of the
// tracker has a model, so that calling it lets nothing escape.
func (t *Tracker) Options(m *ir.Module, opts analysis.Options) (analysis.Options, error) {
	opts.NoBounds = true
	if opts.Models == nil {
		opts.Models = model.Builtin()
	}
	var text strings.Builder
	for i := range m.Globals {
		g := &m.Globals[i]
		r := t.runtimeRole(g)
		if r == nil {
			continue
		}
		if g.Body != nil && !g.Body.OptNone {
			const advice = "prune before the tracker's runtime is linked in"
			return opts, errorAt(m, ir.ID(i), "%s is defined here, so its calls may have been inlined: %s", g.Name, advice)
		}
		if _, modelled := opts.Models.Lookup(g.Name); !modelled && plainSymbol(g.Name) {
			fmt.Fprintf(&text, "%s: %s\n", g.Name, strings.Join(r.effects(m, m.Type(g.Type)), "; "))
		}
	}
	var err error
	opts.Models, err = opts.Models.Extend(t.Name, text.String())
	return opts, err
}

// effects returns the model of a function of the tracker. What a look-up gives back, as its result
// or through its other pointers, may hold any address in the objects that it found.
func (r *role) effects(m *ir.Module, signature *ir.Type) (effects []string) {
	add := func(format string, args ...any) { effects = append(effects, fmt.Sprintf(format, args...)) }
	result := m.Type(signature.Elem)
	switch {
	case r.returns != none:
		add("return $%d", r.returns)
	case r.allocates != none:
		add("return new($%d)", r.allocates)
	case result.Kind == ir.TypePointer || result.Kind == ir.TypeStruct || result.Size >= m.Layout.PointerSize:
		add("return outside")
		for _, a := range given(append([]arg{r.register}, r.lookups...)) {
			add("return $%d + ?; return $%[1]d - ?", a)
		}
	}
	if r.lookups == nil {
		return effects
	}
	described := r.pointers()
	answers := false // whether it has a pointer to write an answer through
	for i, param := range signature.Fields[:min(len(signature.Fields), maxArgument)] {
		if m.Type(param).Kind == ir.TypePointer && !slices.Contains(described, arg(i)) {
			add("input $%d", i)
			answers = true
		}
	}
	if answers {
		for _, a := range r.lookups {
			add("use %%expose($%d)", a)
		}
	}
	return effects
}

// errorAt returns an error that starts with the position of a global or an instruction.
func errorAt(m *ir.Module, id ir.ID, format string, args ...any) error {
	file, span := m.Span(id)
	column := int(span.Start) - strings.LastIndexByte(file.Text[:span.Start], '\n')
	return fmt.Errorf("%s:%d:%d: %s", file.Name, span.Line, column, fmt.Sprintf(format, args...))
}
