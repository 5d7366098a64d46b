package analysis_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/bench/worst"
	"github.com/dsa-analysis/dsa/ir"
)

func analyze(t *testing.T, text string) *analysis.Result {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "input.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	r, err := analysis.Analyze(t.Context(), m, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Check(); err != nil {
		t.Fatal(err)
	}
	return r
}

func generate(t *testing.T, c worst.Case, size int) string {
	t.Helper()
	var text strings.Builder
	if err := c.Write(&text, size); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestThreadsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	texts := map[string]string{}
	for _, c := range worst.Cases() {
		texts[c.Name] = generate(t, c, 300)
	}
	halo, err := os.ReadFile("../passes/prune/testdata/typeart/halo-O0.ll")
	if err != nil {
		t.Fatal(err)
	}
	texts["halo"] = string(halo)
	for name, text := range texts {
		var first []any
		for _, threads := range []int{1, 2, 16} {
			runtime.GOMAXPROCS(threads)
			r := analyze(t, text)
			facts := []any{r.Sites(), r.Accesses(), r.Calls(), r.Conflicts(), r.Merged()}
			for _, a := range r.Accesses() {
				facts = append(facts, r.AccessObjects(a.At))
			}
			if first == nil {
				first = facts
			} else if !reflect.DeepEqual(facts, first) {
				t.Errorf("%s: %d threads give another result than one", name, threads)
			}
		}
	}
}

func TestCloningThatWouldExplodeIsMerged(t *testing.T) {
	for _, c := range worst.Cases() {
		if c.Name == "doubling" {
			if small, large := analyze(t, generate(t, c, 3)), analyze(t, generate(t, c, 60)); len(small.Merged()) != 0 || len(large.Merged()) == 0 {
				t.Errorf("%d and %d functions are merged, want none and some", len(small.Merged()), len(large.Merged()))
			}
		}
	}
}

// TestLongChainsOfCopies passes a type through more copies than the analysis follows one by one.
func TestLongChainsOfCopies(t *testing.T) {
	const copies = 200
	for _, storage := range []string{"%%b%d = alloca [16 x i8]\n", "%%b%d = call ptr @malloc(i64 16)\n"} {
		var text strings.Builder
		text.WriteString("declare ptr @malloc(i64)\ndeclare ptr @memcpy(ptr, ptr, i64)\ndefine internal void @relay(ptr %b0, ptr %last) {\n")
		for i := 1; i <= copies; i++ {
			fmt.Fprintf(&text, storage+"call ptr @memcpy(ptr %%b%[1]d, ptr %%b%d, i64 16)\n", i, i-1)
		}
		fmt.Fprintf(&text, `call ptr @memcpy(ptr %%last, ptr %%b%d, i64 16)
ret void
}
define i32 @main() {
  %%from = alloca [16 x i8]
  %%to = alloca [16 x i8]
  store float 1.0, ptr %%from
  call void @relay(ptr %%from, ptr %%to)
  %%n = load i32, ptr %%to
  ret i32 %%n
}`, copies)
		accesses := analyze(t, text.String()).Accesses()
		if load := accesses[len(accesses)-1]; load.Conflict == nil {
			t.Errorf("the load is not unsafe: %+v", load.Status)
		}
	}
}

// FuzzAnalyze holds the analysis and its queries to their invariants on whatever the reader accepts.
func FuzzAnalyze(f *testing.F) {
	seeds, err := filepath.Glob("../testdata/ir/*.ll")
	if err != nil {
		f.Fatal(err)
	}
	for _, path := range seeds {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ir.Parse(t.Context(), ir.Source{Name: "input.ll", Text: text})
		if err != nil {
			return
		}
		r := analyze(t, text)
		for _, site := range r.Sites() {
			if site.Escapes && site.Status == (analysis.Status{}) {
				t.Errorf("%s escapes, and is safe", m.Text(site.At))
			}
			r.Fields(site.At)
			r.Explain(site.At)
		}
		for _, a := range r.Accesses() {
			r.AccessObjects(a.At)
		}
		for id := range m.Globals {
			for _, phase := range []analysis.Phase{analysis.Local, analysis.BottomUp, analysis.TopDown} {
				r.Graph(ir.ID(id), phase)
			}
		}
	})
}
