package ir_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

// checkModule checks what users of a module rely on, and calls every accessor.
func checkModule(t *testing.T, m *ir.Module) {
	t.Helper()
	for id := range ir.ID(m.NumIDs()) {
		if !strings.Contains(m.Text(id), m.TypeText(id)) && int(id) >= len(m.Globals) {
			t.Errorf("%s does not hold its type %s", m.Text(id), m.TypeText(id))
		}
	}
	for i := range m.Globals {
		g := &m.Globals[i]
		expect(t, "@"+g.Name+" has a body or a value", g.Body != nil || g.Init.Kind != ir.NoValue, g.Defined)
		result, _, _ := m.Signature(ir.ID(i))
		describeType(result, 2)
		if g.Body != nil {
			checkFunction(t, m, g.Body)
		}
	}
}

func checkFunction(t *testing.T, m *ir.Module, f *ir.Function) {
	t.Helper()
	var next int32
	for _, block := range f.Blocks {
		last := f.Instrs[block.End-1].Op
		if block.Start != next || block.End <= block.Start || !last.IsTerminator() && last != ir.OpUnknown {
			t.Errorf("block %v after instruction %d ends in %s", block, next, last)
		}
		next = block.End
	}
	expect(t, "instructions in blocks", int(next), len(f.Instrs))
	for i := range f.Instrs {
		id := f.First + ir.ID(i)
		operands := f.Operands(&f.Instrs[i])
		for _, v := range operands {
			if v.Kind == ir.NoValue || m.Type(v.Type).Kind == ir.TypeVoid {
				t.Errorf("%s has the operand %v", m.Text(id), v)
			}
			if v.Kind == ir.InstrValue {
				expect(t, "type of an operand of "+m.Text(id), v.Type, f.Instrs[v.N].Type)
			}
		}
		if len(operands) > 0 {
			_, whole := m.Span(id)
			typed, bare := m.OperandText(id, len(operands)-1)
			if typed.Start < whole.Start || bare.Start < typed.Start || bare.End > whole.End {
				t.Errorf("%s at %v has an operand at %v and %v", m.Text(id), whole, typed, bare)
			}
		}
	}
	for _, v := range m.Variables(f) {
		describeType(v.Type, 2)
	}
	m.CastTypes(f)
}

// FuzzParse reads files, which form feeds separate. They must give a sound module or an error with a place.
func FuzzParse(f *testing.F) {
	for path := range samples {
		f.Add(relay(testenv.Read(f, path), " "))
	}
	for _, fault := range faults {
		f.Add(fault.text)
	}
	f.Add("@g = appending global [1 x ptr] [ptr @c] @c = common global i8 0" +
		"\f@g = appending global [1 x ptr] undef @c = common global i16 0")
	f.Add(body("%x = novel ptr %p, [i32 %n, ptr @f]\n" +
		"call void @llvm.dbg.value(metadata ptr %x, metadata !{}, metadata !DIExpression())"))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ir.Parse(t.Context(), sources(strings.SplitN(text, "\f", 3)...)...)
		if err == nil {
			checkModule(t, m)
			dump(m)
		} else if fault, ok := errors.AsType[*ir.Error](err); !ok || fault.Line < 1 ||
			fault.Line > strings.Count(text, "\n")+1 || fault.Column < 1 {
			t.Errorf("the error has no place in the input: %v", err)
		}
	})
}
