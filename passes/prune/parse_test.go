package prune

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

const sample = "add add_*: register heap $1; size $0\ndrop: unregister $0\n\n# a comment\nfind: lookup $0 $2\ninit:\n"

func TestSpellings(t *testing.T) {
	want, err := Parse("t", sample)
	if err != nil {
		t.Fatal(err)
	}
	if r := want.roleOf(&ir.Global{Name: "add_big", Kind: ir.Func}); r.register != 1 || r.size != 0 || r.kind != Heap {
		t.Errorf("add_big has the role %+v", r)
	}
	for _, text := range []string{
		"\ufeff" + sample,
		strings.ReplaceAll(sample, "\n", "\r\n"),
		strings.ReplaceAll(sample, "\n", " \n\n\t"),
		strings.NewReplacer("register heap", "Register HEAP", "$0 $2", "$0, $2;", ": ", " :").Replace(sample),
		strings.TrimSpace(sample),
	} {
		if got, err := Parse("t", text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads differently: %v", text, err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	var globs strings.Builder
	for i := range maxGlobs + 1 {
		fmt.Fprintf(&globs, "f%d*:\n", i)
	}
	for text, want := range map[string]string{
		"":                           "1:1: no function has the role register",
		"f: push $0":                 "1:1: no function has the role lookup",
		"f g":                        "1:4: expected the names of functions and a colon",
		": lookup $0":                `1:1: expected the names of functions and a colon, found ":"`,
		"f, g: lookup $0":            `1:2: expected the names of functions and a colon, found ","`,
		"f:\n\nf:":                   "3:1: f is already described on line 1",
		"f: find $0":                 `1:4: expected a role such as register, unregister or lookup, found "find"`,
		"f: register $0":             `1:13: expected heap, stack or global, found "$0"`,
		"f: register pop $0":         `1:13: expected heap, stack or global, found "pop"`,
		"f: lookup 0":                "1:11: expected an argument from $0 to $255",
		"f: lookup $256":             "1:11: expected an argument",
		"f: pop $0 $1":               "1:11: expected a semicolon",
		"f: pop $0; POP $1":          "1:12: the role pop is given twice",
		"f: push $0; register heap":  "1:13: a function either registers or pushes",
		"f: lookup $0; complete a*":  "1:24: expected the name of a function",
		"f: lookup $0; push $1":      "1:22: a function that changes the registrations cannot look up",
		"f: complete g":              "1:14: complete needs either a lookup or targets",
		"f: slots $0":                "1:12: slots and allocates need a pool",
		"f: pool $0 $1; lookup $2\n": "1:25: give one pool, or one for each look-up",
		globs.String():               "257:1: more than 256 names with *",
	} {
		if _, err := Parse("t", text); err == nil || !strings.HasPrefix(err.Error(), "t:"+want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

// A function of a built-in tracker that had no model would get one that leaves out its real work.
func TestBuiltinsAreModelled(t *testing.T) {
	for _, name := range Builtins() {
		text, _ := descriptions.ReadFile("trackers/" + name + ".tracker")
		tracker, err := Parse(name, string(text))
		if err != nil {
			t.Fatal(err)
		}
		for function, r := range tracker.exact {
			if _, ok := model.Builtin().Lookup(function); !ok {
				t.Errorf("%s has no model", function)
			}
			if r.complete != "" && r.target == none && tracker.exact[r.complete].fallback != r.fallback {
				t.Errorf("%s and its complete form differ in their fallback", function)
			}
		}
	}
}

// FuzzParse also prunes a module with each description that reads.
func FuzzParse(f *testing.F) {
	for _, name := range Builtins() {
		text, _ := descriptions.ReadFile("trackers/" + name + ".tracker")
		f.Add(string(text))
	}
	f.Add(sample)
	f.Add("add: push $1\ninit: pop $0\nfind: pool $0; lookup $2; fallback; complete g\n" +
		"drop: targets $0 $0; complete h\n*: buffers; displaces")
	m, err := ir.Parse(f.Context(), ir.Source{Name: "m.ll", Text: `
declare void @add(i64, ptr)
declare i32 @drop(ptr)
declare ptr @find(ptr, i8, ptr, ptr)
declare void @init(i32)
define i32 @main() {
  %a = alloca i64
  %b = alloca i64
  call void @add(i64 8, ptr %a)
  call void @add(i64 8, ptr %b)
  call ptr @find(ptr %a, i8 0, ptr %a, ptr @main)
  call i32 @drop(ptr %b)
  call void @init(i32 2)
  ret i32 0
}`})
	if err != nil {
		f.Fatal(err)
	}
	positioned := regexp.MustCompile(`^(t|m\.ll):\d+:\d+: [^\n]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		output, err := apply(t, m, text)
		if err != nil && !positioned.MatchString(err.Error()) {
			t.Fatalf("the error has no position: %v", err)
		}
		if _, err := ir.Parse(t.Context(), ir.Source{Name: "out.ll", Text: output}); err != nil {
			t.Fatal(err)
		}
	})
}

func apply(t *testing.T, m *ir.Module, description string) (string, error) {
	tracker, err := Parse("t", description)
	if err != nil {
		return "", err
	}
	opts, err := tracker.Options(m, analysis.Options{})
	if err != nil {
		return "", err
	}
	r, err := analysis.Analyze(t.Context(), m, opts)
	if err != nil {
		return "", err
	}
	plan, err := New(r, tracker, nil)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = plan.Write(&out)
	return out.String(), err
}
