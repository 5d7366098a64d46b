package ir_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/ir"
)

func sources(texts ...string) []ir.Source {
	list := make([]ir.Source, len(texts))
	for i, text := range texts {
		list[i] = ir.Source{Name: fmt.Sprintf("%c.ll", 'a'+i), Text: text}
	}
	return list
}

// parse links texts, which it calls a.ll, b.ll and so on.
func parse(tb testing.TB, texts ...string) *ir.Module {
	tb.Helper()
	m, err := ir.Parse(tb.Context(), sources(texts...)...)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func lookup(tb testing.TB, m *ir.Module, name string) ir.ID {
	tb.Helper()
	id, ok := m.Lookup(name)
	if !ok {
		tb.Fatalf("no global @%s", name)
	}
	return id
}

// named returns the instruction of a function that has a name.
func named(tb testing.TB, m *ir.Module, function, name string) ir.ID {
	tb.Helper()
	f := m.Globals[lookup(tb, m, function)].Body
	v, ok := f.ValueNamed(name)
	if !ok || v.Kind != ir.InstrValue {
		tb.Fatalf("no instruction %%%s in @%s", name, function)
	}
	return f.First + ir.ID(v.N)
}

func expect[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// words is a line that is being put together.
type words []string

func (w *words) add(when bool, format string, args ...any) {
	if when {
		*w = append(*w, fmt.Sprintf(format, args...))
	}
}

func (w *words) addFlags(flags ir.Flags) {
	for i, name := range strings.Fields("inbounds nuw nsw exact disjoint nneg volatile atomic musttail") {
		w.add(flags&(1<<i) != 0, "%s", name)
	}
}

// describe spells all that was read of a global or an instruction, apart from its place and metadata.
func describe(m *ir.Module, id ir.ID) string {
	f, in := m.Instr(id)
	if f == nil {
		return describeGlobal(m, &m.Globals[id])
	}
	w := words{in.Op.String()}
	w.add(in.Sub != 0, "#%d", in.Sub)
	w.addFlags(in.Flags)
	w.add(in.Elem != ir.NoType, "of %s", m.TypeString(in.Elem))
	w.add(true, "(%s)", describeValues(m, f, f.Operands(in)))
	if in.Op.IsCall() {
		for i := range f.Args(in) {
			w.add(f.ByVal(in, i) != ir.NoType, "byval %d %s", i, m.TypeString(f.ByVal(in, i)))
		}
		w.add(len(f.Bundles(in)) > 0, "[%s]", describeValues(m, f, f.Bundles(in)))
	}
	w.add(m.Type(in.Type).Kind != ir.TypeVoid, "-> %s", m.TypeString(in.Type))
	return strings.Join(w, " ")
}

func describeGlobal(m *ir.Module, g *ir.Global) string {
	linkages := strings.Fields(`external private internal available_externally linkonce linkonce_odr
		weak weak_odr common appending extern_weak`)
	w := words{linkages[g.Linkage], [...]string{"variable", "function", "alias", "ifunc"}[g.Kind], m.TypeString(g.Type)}
	w.add(!g.Defined, "declared")
	w.add(g.Constant, "constant")
	w.add(g.Thread, "thread")
	w.add(g.ExtInit, "extinit")
	w.add(g.Section != "", "in %s", g.Section)
	w.add(g.Init.Kind != ir.NoValue, "= %s", describeValue(m, nil, g.Init))
	if f := g.Body; f != nil {
		w.add(true, "%v", f.Blocks)
		w.add(f.OptNone, "optnone")
		w.add(len(f.Attached) > 0, "with %s", describeValues(m, f, f.Attached))
	}
	return strings.Join(w, " ")
}

func describeValues(m *ir.Module, f *ir.Function, values []ir.Value) string {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = describeValue(m, f, v)
	}
	return strings.Join(parts, ", ")
}

func describeValue(m *ir.Module, f *ir.Function, v ir.Value) string {
	switch v.Kind {
	case ir.ParamValue, ir.InstrValue, ir.BlockValue:
		return f.ValueName(v)
	case ir.GlobalValue:
		return "@" + m.Globals[v.N].Name
	case ir.IntValue:
		return fmt.Sprint(v.N)
	case ir.AsmValue:
		return fmt.Sprint("asm", v.N)
	case ir.ConstValue:
		c := m.Const(v)
		if c.Op == ir.OpString {
			return fmt.Sprintf("%q", c.Bytes())
		}
		w := words{c.Op.String()}
		w.addFlags(c.Flags)
		w.add(c.Elem != ir.NoType, "of %s", m.TypeString(c.Elem))
		return strings.Join(w, " ") + "(" + describeValues(m, f, c.Operands) + ")"
	default:
		return [...]string{
			ir.NoValue: "nothing", ir.FloatValue: "float", ir.ZeroValue: "zero",
			ir.UndefValue: "undef", ir.MetadataValue: "metadata",
		}[v.Kind]
	}
}

// dump describes a whole module with its debug info, one line for each thing.
func dump(m *ir.Module) []string {
	var lines []string
	for id := range ir.ID(m.NumIDs()) {
		line := describe(m, id)
		if p, ok := m.Position(id); ok {
			line += " at " + describePosition(&p)
		}
		if f, in := m.Instr(id); f != nil {
			tag, _ := m.TBAA(in.TBAA)
			tag.Struct = 0 // a position in the text
			line += fmt.Sprint(tag)
		} else if v, ok := m.GlobalVariable(id); ok {
			line += describeVariable(m, nil, v)
		} else if f := m.Globals[id].Body; f != nil {
			for _, v := range m.Variables(f) {
				lines = append(lines, describeVariable(m, f, v))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func describePosition(p *ir.Position) string {
	var places []string
	for ; p != nil; p = p.InlinedAt {
		places = append(places, fmt.Sprintf("%s/%s:%d:%d %s", p.Dir, p.File, p.Line, p.Column, p.Function))
	}
	return strings.Join(places, " < ")
}

func describeVariable(m *ir.Module, f *ir.Function, v ir.DebugVar) string {
	w := words{fmt.Sprintf("%s:%s:%d", v.Function(), v.Name, v.Line), describeType(v.Type, 0)}
	w.add(v.Arg > 0, "arg %d", v.Arg)
	w.add(!v.Plain, "part")
	w.add(v.Address, "at")
	w.add(true, "%s before %d", describeValue(m, f, v.Value), v.At)
	return strings.Join(w, " ")
}

// describeType spells a source type with its size, and its members down to some depth.
func describeType(t *ir.DebugType, depth int) string {
	if t == nil {
		return "void"
	}
	w := words{[...]string{"other", "basic", "pointer", "struct", "union", "array", "enum"}[t.Kind]}
	w.add(t.Name != "", "%s", t.Name)
	w.add(t.Counts != nil, "%v", t.Counts)
	w.add(t.Vector, "vector")
	w.add(t.Declaration, "declared")
	s := fmt.Sprintf("%s/%d", strings.Join(w, " "), t.Size)
	if depth == 0 {
		return s
	}
	var parts words
	parts.add(t.Elem() != nil, "%s", describeType(t.Elem(), depth-1))
	for _, member := range t.Members() {
		w := words{fmt.Sprintf("%s@%d", member.Name, member.Offset)}
		w.add(member.Base, "base")
		w.add(member.BitField, "bits")
		parts.add(true, "%s %s", strings.Join(w, " "), describeType(member.Type, depth-1))
	}
	if len(parts) == 0 {
		return s
	}
	return s + "{" + strings.Join(parts, "; ") + "}"
}
