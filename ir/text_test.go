package ir_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

func TestOperandText(t *testing.T) {
	m := parse(t, testenv.Read(t, "testdata/opaque.ll"))
	text := func(s ir.Span) string { return m.Files[0].Text[s.Start:s.End] }
	for _, test := range []struct {
		function, name string
		operand        int
		typed, bare    string
	}{
		{"calls", "a", 0, "ptr (ptr, ...) @leaf", "@leaf"},
		{"calls", "a", 1, "ptr noundef %f", "%f"},
		{"calls", "e", 3, "label %failed", "%failed"},
		{"jumps", "i", 2, "%more", "%more"},
		{"memory", "g", 2, "<2 x i32> splat (i32 2)", "splat (i32 2)"},
	} {
		typed, bare := m.OperandText(named(t, m, test.function, test.name), test.operand)
		expect(t, "with its type", text(typed), test.typed)
		expect(t, "alone", text(bare), test.bare)
	}
}

func TestTypeText(t *testing.T) {
	m := parse(t, testenv.Read(t, "testdata/typed.ll"))
	for id, want := range map[ir.ID]string{
		lookup(t, m, "entry"):          "i8**",
		lookup(t, m, "count"):          "%word",
		lookup(t, m, "walk"):           "i8* (i8**, i1)",
		lookup(t, m, "handler"):        "void (i32)* (i32, void (i32)*)",
		named(t, m, "walk", "slot"):    "[2 x %list*]",
		named(t, m, "walk", "old"):     "void (i32)*",
		named(t, m, "walk", "old") - 1: "void",
		named(t, m, "walk", "next"):    "",
	} {
		expect(t, m.Text(id), m.TypeText(id), want)
	}
}

func TestAnyNameSurvivesQuoting(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		name := string(rapid.SliceOfN(rapid.ByteMin(1), 1, 8).Draw(rt, "name"))
		quoted := ir.QuoteString(name)
		m := parse(t, "define void @"+quoted+"(i8 %"+quoted+") { ret void }")
		g := m.Globals[lookup(t, m, name)]
		param := ir.Value{Kind: ir.ParamValue, Type: g.Body.Params[0].Type}
		if v, _ := g.Body.ValueNamed(g.Body.ValueName(param)); g.Name != name || v != param {
			rt.Errorf("%s became %q and %s", quoted, g.Name, g.Body.ValueName(param))
		}
	})
}

func TestRewrite(t *testing.T) {
	file := &ir.File{Name: "a.ll", Text: "one two three"}
	var out strings.Builder
	edits := []ir.Edit{
		{Start: 4, End: 7, Text: "2"},
		{Start: 4, End: 4, Text: "a"},
		{Start: 4, End: 4, Text: "b"},
		{Start: 0, End: 3},
	}
	if err := file.Rewrite(&out, edits); err != nil {
		t.Fatal(err)
	}
	expect(t, "text", out.String(), " ab2 three")

	out.Reset()
	if err := file.Rewrite(&out, append(edits, ir.Edit{Start: 6, End: 8})); err == nil || out.Len() > 0 {
		t.Errorf("overlapping edits gave %v and wrote %q", err, out.String())
	}
}
