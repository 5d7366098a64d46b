package source_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

func parse(t *testing.T, text string) *source.Names {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "test.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return source.New(m)
}

// describeLines returns, by source line, each place and object in the notation of the test files.
func describeLines(names *source.Names) map[int][]string {
	lines := map[int][]string{}
	for id := range ir.ID(names.Module().NumIDs()) {
		line := names.Locate(id).Line
		if p := names.Access(id); p.Exact {
			lines[line] = append(lines[line], "access: "+p.Expr+" "+p.Type.String())
		} else if o := names.Object(id); o.Declared != nil {
			lines[line] = append(lines[line], "object: "+o.Name+" "+o.Declared.String())
		}
	}
	return lines
}

func TestNames(t *testing.T) {
	expectation := regexp.MustCompile(`// ((?:access|object): .*\S)`)
	for _, file := range []string{"testdata/names.c", "testdata/names.cpp"} {
		for _, build := range [][2]string{{"clang-14", "-O0"}, {"clang-14", "-O2"}, {"clang", "-O0"}, {"clang", "-O2"}} {
			t.Run(file+"/"+build[0]+build[1], func(t *testing.T) {
				t.Parallel()
				text, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				got := describeLines(parse(t, testenv.Compile(t, build[0], file, "-g", build[1])))
				for i, line := range strings.Split(string(text), "\n") {
					if want := expectation.FindStringSubmatch(line); want != nil && !slices.Contains(got[i+1], want[1]) {
						t.Errorf("line %d has %q, want %q", i+1, got[i+1], want[1])
					}
				}
			})
		}
	}
}

func TestWithoutDebugInfo(t *testing.T) {
	names := parse(t, `%struct.circle.3 = type { i32, double }
define double @_ZN3geo6radiusEP6circle(ptr %c) {
  %p = getelementptr %struct.circle.3, ptr %c, i64 0, i32 1
  %r = load double, ptr %p
  ret double %r
}`)
	load := names.Module().Globals[0].Body.First + 1
	want := source.Location{File: "test.ll", Line: 4, Function: "geo::radius", IR: true}
	if got := names.Locate(load); got != want {
		t.Errorf("Locate = %+v, want %+v", got, want)
	}
	if got := names.Access(load).Expr; got != "circle+8" {
		t.Errorf("Access = %q, want circle+8", got)
	}
}

func TestOwnSkipsSystemHeaders(t *testing.T) {
	own := source.Location{File: "main.cpp", Line: 7}
	header := source.Location{File: "/usr/include/c++/12/vector", Line: 9}
	if got := header.Own(); got != header {
		t.Errorf("Own of a header alone = %v", got)
	}
	header.InlinedAt = &own
	if header.Own() != own {
		t.Errorf("Own = %v, want %v", header.Own(), own)
	}
}

func TestPointers(t *testing.T) {
	const text = `struct text { char *bytes; long length; struct text *next; };
void keep(void *);
void f(struct text *t, void *context) {
  long count[2];
  int one;
  keep(context); keep(t->next); keep(&t->length); keep(&t->bytes); keep(count); keep(&one);
}`
	names := parse(t, testenv.Compile(t, "clang", testenv.Write(t, "pointers.c", text), "-g"))
	var got []string
	for id := range ir.ID(names.Module().NumIDs()) {
		if names.Callee(id) == "keep" {
			f, call := names.Module().Instr(id)
			got = append(got, names.Pointer(f, f.Args(call)[0]))
		}
	}
	if want := []string{"context", "t->next", "&t->length", "&t->bytes", "count", "&one"}; !slices.Equal(got, want) {
		t.Errorf("the pointers are spelt %q, want %q", got, want)
	}
}

func TestSpelling(t *testing.T) {
	for _, c := range []struct {
		spell    func(string) string
		in, want string
	}{
		{source.Demangle, "main", "main"},
		{source.Demangle, "_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back"},
		{source.Demangle, "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
		{source.Demangle, "_RNvCs1234_7mycrate3run", "mycrate::run"},
		{source.Printable, "größe", "größe"},
		{source.Printable, "a\x1b[2J\n\u202e\xff", `a\x1b[2J\n\u202e\xff`},
	} {
		if got := c.spell(c.in); got != c.want {
			t.Errorf("%q is spelt %q, want %q", c.in, got, c.want)
		}
	}
}

func TestPrintableLeavesOnlyGraphicRunes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := source.Printable(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text"))
		if strings.ToValidUTF8(got, "") != got || strings.ContainsFunc(got, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			t.Fatalf("Printable returned %q", got)
		}
	})
}

func TestInlinedLocalKeepsItsFile(t *testing.T) {
	names := parse(t, testenv.Compile(t, "clang", "testdata/inlined.c", "-g", "-O2"))
	for id := range ir.ID(names.Module().NumIDs()) {
		if names.Object(id).Name != "scratch" {
			continue
		}
		if l := names.Locate(id); filepath.Base(l.File) != "inlined.h" || l.Line != 4 {
			t.Errorf("the local is at %s, want inlined.h:4", l)
		}
		return
	}
	t.Error("the local is not found")
}
