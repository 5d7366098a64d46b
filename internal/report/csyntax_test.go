package report

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var words = vocabulary{
	locals:   map[string]bool{"hook": true, "callback": true},
	isGlobal: func(name string) bool { return name == "shared" },
}

func TestBlank(t *testing.T) {
	for _, c := range [][2]string{
		{`a; // b;`, `a;      `},
		{"a /* ;\n; */ b", "a     \n     b"},
		{`f("a\";//", ';') // b`, `f("""""""", """)     `},
		{`n = 1'000; // it's`, `n = 1'000;        `},
		{`s = R"x(a")//)x"; // b`, `s = """"""""""""; ` + `    `},
		{"#error don't\n// b", "#error don\"\"\n    "},
		{`a /* open`, `a        `},
	} {
		if got := blank(c[0]); got != c[1] {
			t.Errorf("blank(%q) = %q, want %q", c[0], got, c[1])
		}
	}
}

func TestBlankKeepsEveryPosition(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"/", "*", `"`, "'", `\`, "\n", "R", "(", ")", "1", "a", " ", ";", "é"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		code := blank(text)
		if !slices.Equal(newSourceText(code).starts, newSourceText(text).starts) || len(code) != len(text) {
			t.Fatalf("%q became %q", text, code)
		}
		words.shape(statementAt(code, rapid.IntRange(0, len(code)).Draw(t, "at")))
	})
}

func TestShapeOfAStatement(t *testing.T) {
	shape := func(text string) string {
		tokens := statementAt(blank(text), strings.Index(text, "id"))
		return strings.Join(words.shape(tokens), " ")
	}
	if shape("hook(p->id);") != shape("callback(q->id);") {
		t.Error("the name of a local that is called is part of the shape")
	}
	want := shape("x; sum += f(p->id) * 2; y;")
	for text, same := range map[string]bool{
		"{ total+=f( r -> id )*2; }":                 true,
		"#if A\n  sum += /* ; */ f(p->id)\n  * 2;\n": true,
		"sum +=\u00a0f(p->id) * 2;":                  true,
		"sum += f(p->id) * 3;":                       false,
		"sum += f(shared->id) * 2;":                  false,
		"sum += g(p->id) * 2;":                       false,
		"sum += f(p->idle) * 2;":                     false,
	} {
		if got := shape(text); (got == want) != same {
			t.Errorf("%q has the shape %q, beside %q", text, got, want)
		}
	}
}

// The expected values follow from the definition in linehash.go.
func TestLineHashes(t *testing.T) {
	const text = "int größe;\n\n  return 0; // 😀\n"
	want := []string{"c3f3e5bf578737c:1", "1f22cc30c85b156d:1", "87e75d06f6098657:1"}
	for _, variant := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, " ", "\t ")} {
		if got := lineHashes(variant); !slices.Equal(got[:len(want)], want) {
			t.Errorf("%q has the hashes %q, want %q", variant, got, want)
		}
	}
	repeated := lineHashes(strings.Repeat("total = total + one_more_of_them;\n", 10))
	if !strings.HasSuffix(repeated[0], ":1") || repeated[1] != strings.TrimSuffix(repeated[0], "1")+"2" {
		t.Errorf("equal lines are not numbered: %q", repeated)
	}
}
