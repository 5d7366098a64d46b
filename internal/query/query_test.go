package query

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

func session(tb testing.TB, text string) *Session {
	tb.Helper()
	m, err := ir.Parse(tb.Context(), ir.Source{Name: "input.ll", Text: text})
	if err != nil {
		tb.Fatal(err)
	}
	r, err := analysis.Analyze(tb.Context(), m, analysis.Options{WholeProgram: true})
	if err != nil {
		tb.Fatal(err)
	}
	return NewSession(describe.New(r))
}

// reply returns the text of an answer, or its error.
func reply(tb testing.TB, s *Session, query string) string {
	tb.Helper()
	a := s.Ask(query)
	if a.Error != "" {
		return a.Error
	}
	var text strings.Builder
	if err := a.WriteText(&text); err != nil {
		tb.Fatal(err)
	}
	return text.String()
}

// A question is a query in a test program, with the patterns for its answer.
type question struct {
	query        string
	want, refuse []string
}

func questions(tb testing.TB, path string) (all []question) {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	var tags []string
	for i, line := range strings.Split(string(text), "\n") {
		mark, rest, _ := strings.Cut(line, " ")
		switch _, tag, tagged := strings.Cut(line, "; // @"); {
		case tagged:
			tags = append(tags, "FILE:@"+tag, filepath.Base(path)+":"+strconv.Itoa(i+1))
		case mark == "//?":
			all = append(all, question{query: strings.NewReplacer(append(tags, "FILE", filepath.Base(path))...).Replace(rest)})
		case mark == "//=":
			all[len(all)-1].want = append(all[len(all)-1].want, rest)
		case mark == "//!":
			all[len(all)-1].refuse = append(all[len(all)-1].refuse, rest)
		}
	}
	return all
}

func TestQuestions(t *testing.T) {
	for file, level := range map[string]string{"names.c": "-O0", "names.cpp": "-O0", "optimised.c": "-O2"} {
		for _, clang := range []string{"clang-14", "clang"} {
			t.Run(file+"/"+clang, func(t *testing.T) {
				path := filepath.Join("testdata", file)
				s := session(t, testenv.Compile(t, clang, path, "-g", level))
				for _, q := range questions(t, path) {
					got := reply(t, s, q.query)
					for i, pattern := range append(q.want, q.refuse...) {
						if want := i < len(q.want); regexp.MustCompile(pattern).MatchString(got) != want {
							t.Errorf("%s: match of %s is not %t in:\n%s", q.query, pattern, want, got)
						}
					}
				}
			})
		}
	}
}

func TestNamesOfIR(t *testing.T) {
	s := session(t, `@"a b:c" = global i32 0
@slot = global ptr @"a b:c"
define ptr @f.1() {
  %p.addr = load ptr, ptr @slot
  ret ptr %p.addr
}`)
	for query, want := range map[string]string{
		`alias f.1:%p.addr @"a b:c"`: "may alias",
		`alias f:%p.addr slot`:       "may alias",
		`alias input.ll:4 @slot`:     "may alias",
		`alias input.ll:2:0 @slot`:   "no alias",
		`modref f:%p.addr @slot`:     "may read\n",
		`flags f:%p.adr`:             "did you mean %p.addr?",
		`flags f:p`:                  "f.1 has no debug info",
		`flags slot->x`:              "needs debug info",
		`flags a.c:3`:                "no debug info: compile it with -g, or name a line of input.ll",
		`flags %p.addr`:              "needs its function",
		`flags "a`:                   "not closed",
	} {
		if got := reply(t, s, query); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}

func TestOverlapsAgreesWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(low, high int64) int64 { return rapid.Int64Range(low, high).Draw(t, "") }
		f := analysis.Field{Offset: draw(-20, 20), Size: draw(1, 8), Stride: draw(0, 12), Count: draw(1, 4)}
		offset, size := draw(-20, 40), draw(1, 8)
		first := int64(0)
		end := f.Count
		if draw(0, 1) == 0 {
			f.Count = -1
			first = -100
			end = 100
		}
		want := false
		for i := first; i < end; i++ {
			start := f.Offset + i*f.Stride
			want = want || start < offset+size && offset < start+f.Size
		}
		if got := overlaps(f, offset, size); got != want {
			t.Fatalf("got %t for %+v and %d bytes at %d", got, f, size, offset)
		}
	})
}

func FuzzAsk(f *testing.F) {
	const path = "testdata/names.c"
	s := session(f, testenv.Compile(f, "clang", path, "-g"))
	for _, q := range questions(f, path) {
		f.Add(q.query)
	}
	f.Add("modref input.ll:40 @table:0:-8")
	f.Fuzz(func(t *testing.T, query string) {
		a := s.Ask(query)
		if (a.Error == "") == (a.Result == nil) {
			t.Fatalf("want a result or an error, got %+v", a)
		}
		if a.Error == "" && strings.ContainsAny(reply(t, s, query), "\x1b\r\x00") {
			t.Fatal("the answer has a control character")
		}
	})
}
