package prune_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/prune"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A run is one module and what pruning made of it.
type run struct {
	m      *ir.Module
	plan   *prune.Plan
	output string
}

func pruneText(t testing.TB, text string, tracker *prune.Tracker, opts analysis.Options, sinks ...string) (run, error) {
	m, err := ir.Parse(t.Context(), ir.Source{Name: "test.ll", Text: text})
	if err != nil {
		return run{}, err
	}
	opts, err = tracker.Options(m, opts)
	if err != nil {
		return run{}, err
	}
	r, err := analysis.Analyze(t.Context(), m, opts)
	if err != nil {
		return run{}, err
	}
	plan, err := prune.New(r, tracker, sinks)
	if err != nil {
		return run{}, err
	}
	var out strings.Builder
	err = plan.Write(&out)
	return run{m, plan, out.String()}, err
}

// mustPrune also checks that pruning again changes nothing.
func mustPrune(t testing.TB, text string, tracker *prune.Tracker, opts analysis.Options, sinks ...string) run {
	t.Helper()
	once, err := pruneText(t, text, tracker, opts, sinks...)
	if err != nil {
		t.Fatal(err)
	}
	twice, err := pruneText(t, once.output, tracker, opts, sinks...)
	if err != nil {
		t.Fatal(err)
	}
	if twice.output != once.output {
		t.Error("pruning twice differs from pruning once")
	}
	return once
}

// standIn compiles the stand-in for a tracker's runtime.
func standIn(t *testing.T, name string) string {
	t.Helper()
	object := filepath.Join(t.TempDir(), name+".o")
	testenv.Run(t, "clang", "-w", "-c", "-o", object, "testdata/runtime/"+name+".c")
	return object
}

// execute verifies a module, links it with a runtime, and returns what it prints.
func execute(t *testing.T, clang, text, runtime string) string {
	t.Helper()
	file := testenv.Write(t, "program.ll", text)
	program := filepath.Join(t.TempDir(), "program")
	testenv.Run(t, strings.Replace(clang, "clang", "llvm-as", 1), "-o", os.DevNull, file)
	testenv.Run(t, clang, "-w", "-o", program, file, runtime, "-lstdc++")
	return testenv.Run(t, "env", program)
}

// sameAnswers checks that each look-up answers as it did before pruning.
func sameAnswers(t *testing.T, clang, before, after, runtime string) {
	t.Helper()
	want, got := execute(t, clang, before, runtime), execute(t, clang, after, runtime)
	if got != want || strings.Count(want, "\n") == 0 {
		t.Errorf("before pruning:\n%s\nafter:\n%s", want, got)
	}
}

// TestPrograms prunes each program under testdata/TRACKER. A call that pruning decides on is marked
// "// want RULE" or "// want ACTION", and a variable that outlives its frame "// outlives".
func TestPrograms(t *testing.T) {
	custom, err := prune.Parse("custom", testenv.Read(t, "testdata/custom/custom.tracker"))
	if err != nil {
		t.Fatal(err)
	}
	for _, tracker := range []*prune.Tracker{prune.Builtin("typeart"), prune.Builtin("safecode"), custom} {
		runtime := standIn(t, tracker.Name)
		files, _ := filepath.Glob("testdata/" + tracker.Name + "/*.c")
		for _, file := range files {
			for _, build := range [][2]string{{"clang-14", "-O0"}, {"clang", "-O0"}, {"clang", "-O1"}} {
				t.Run(filepath.Base(file)+"/"+build[0]+build[1], func(t *testing.T) {
					t.Parallel()
					text := testenv.Compile(t, build[0], file, build[1], "-g", "-Itestdata/runtime")
					r := mustPrune(t, text, tracker, analysis.Options{WholeProgram: true})
					checkMarks(t, r, strings.Split(testenv.Read(t, file), "\n"))
					sameAnswers(t, build[0], text, r.output, runtime)
				})
			}
		}
	}
}

func checkMarks(t *testing.T, r run, lines []string) {
	t.Helper()
	names := source.New(r.m)
	met := map[int]bool{}
	for _, d := range r.plan.Decisions {
		line := names.Locate(d.At).Line
		met[line] = true
		if _, want, _ := strings.Cut(lines[line-1], "// want "); want != d.Rule.String() && want != string(d.Rule.Action()) {
			t.Errorf("line %d: got %s, want %q", line, d.Rule, want)
		}
	}
	for _, site := range r.plan.Outliving {
		met[names.Locate(site).Line] = true
	}
	for i, line := range lines {
		if (strings.Contains(line, "// want ") || strings.HasSuffix(line, "// outlives")) && !met[i+1] {
			t.Errorf("line %d: nothing was decided", i+1)
		}
	}
}

// TestHalo prunes what TypeART's own pass made of halo.cpp.
func TestHalo(t *testing.T) {
	registration := regexp.MustCompile(`call void @__typeart_alloc\w*\(.*, i64 ([12]\d\d)\)`)
	counts := func(text string) (needed, idle int) {
		for _, match := range registration.FindAllStringSubmatch(text, -1) {
			if n, _ := strconv.Atoi(match[1]); n < 200 {
				needed++
			} else {
				idle++
			}
		}
		return needed, idle
	}
	for _, file := range []string{"halo-O0.ll", "halo-O2.ll"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			text := testenv.Read(t, "testdata/typeart/"+file)
			r := mustPrune(t, text, prune.Builtin("typeart"), analysis.Options{Linked: true})
			if needed, idle := counts(r.output); needed != 4 || idle != 0 {
				t.Errorf("%d needed and %d idle arrays stay registered, want 4 and 0", needed, idle)
			}
			sameAnswers(t, "clang", text, r.output, standIn(t, "typeart"))
		})
	}
}
