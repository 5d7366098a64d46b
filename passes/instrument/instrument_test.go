package instrument_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/internal/tracker"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

var generated = flag.Int("csmith", 4, "how many programs Csmith generates")

// A run is what a tracked program did.
type run struct {
	*instrument.Outcome
	savings instrument.Savings
	lines   []int // of the reads in the findings without a label
	output  string
	status  int
}

// execute runs a program for a few seconds at most, and returns its output and its exit status.
func execute(t *testing.T, limit time.Duration, program string, env ...string) (string, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), env...)
	output, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

func track(t *testing.T, text string, analysed analysis.Options, tracked instrument.Options, linkFlags ...string) run {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs are written for Linux on x86-64")
	}
	m, err := ir.Parse(t.Context(), ir.Source{Name: "program.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Analyze(t.Context(), m, analysed)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := instrument.New(result, tracked)
	if err != nil {
		t.Fatal(err)
	}
	r, path := run{savings: plan.Savings()}, testenv.Write(t, "trace", "")
	err = tracker.With(t.Context(), testenv.Tool(t, "clang-22"), func(ctx context.Context, w *tracker.Workshop) error {
		program, err := w.Build(ctx, "program", plan.WriteIR, linkFlags)
		if err == nil {
			r.output, r.status = execute(t, time.Minute, program, "DSA_TRACE="+path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	trace, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	names := source.New(m)
	if r.Outcome, err = plan.ReadTrace(trace, names); err != nil {
		t.Fatal(err)
	}
	for _, f := range r.Findings {
		if f.Label == typesafety.NoLabel {
			r.lines = append(r.lines, names.Locate(f.A.At).Line)
		}
	}
	slices.Sort(r.lines)
	return r
}

func native(t *testing.T, limit time.Duration, text string) (string, int) {
	t.Helper()
	program := filepath.Join(t.TempDir(), "native")
	testenv.Run(t, "clang-22", "-w", "-o", program, testenv.Write(t, "native.ll", text), "-lstdc++")
	return execute(t, limit, program)
}

func TestConflictsAreTheSameWithAndWithoutPruning(t *testing.T) {
	for _, name := range []string{"routes.c", "thrown.cpp", "crash.c"} {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(name+level, func(t *testing.T) {
				t.Parallel()
				path := filepath.Join("testdata", name)
				var want []int
				for i, line := range strings.Split(testenv.Read(t, path), "\n") {
					if strings.HasSuffix(line, "// conflict") {
						want = append(want, i+1)
					}
				}
				text := testenv.Compile(t, "clang-22", path, "-g", level)
				output, status := native(t, time.Minute, text)
				for _, options := range []instrument.Options{{}, {NoPrune: true}, {Verify: true}} {
					r := track(t, text, analysis.Options{}, options)
					if !slices.Equal(r.lines, want) || r.output != output || r.status != status || len(r.Contradictions) > 0 {
						t.Errorf("%+v: conflicts at %v, output %q, status %d, contradictions %v; want %v, %q, %d and none",
							options, r.lines, r.output, r.status, r.Contradictions, want, output, status)
					}
					if name == "routes.c" && level == "-O0" && (r.savings.Checks.Removed > 0) != (options == instrument.Options{}) {
						t.Errorf("%+v: pruning saved %+v", options, r.savings)
					}
				}
			})
		}
	}
}

func TestVerifyCatchesAWrongClaim(t *testing.T) {
	text := testenv.Compile(t, "clang-22", testenv.Write(t, "lie.c", `
char *strchr(const char *, int);
int main(void) { char text[] = "ab"; return *strchr(text, 'b') != 'b'; }`), "-fno-builtin")
	lie, err := model.Builtin().Extend("lie.models", "strchr: return temp")
	if err != nil {
		t.Fatal(err)
	}
	if r := track(t, text, analysis.Options{}, instrument.Options{Verify: true}); len(r.Contradictions) > 0 || r.Observations == 0 {
		t.Errorf("the true model meets %v in %d observations", r.Contradictions, r.Observations)
	}
	r := track(t, text, analysis.Options{Models: lie}, instrument.Options{Verify: true})
	if len(r.Contradictions) != 1 || r.Contradictions[0].Claim != instrument.PointsTo {
		t.Errorf("the wrong model meets %v, want one contradiction of a points-to set", r.Contradictions)
	}
}

// TestVerifyTestPrograms runs each program that needs no unseen code, with its markers defined as nothing.
func TestVerifyTestPrograms(t *testing.T) {
	markers := filepath.Join(t.TempDir(), "markers.o")
	testenv.Run(t, "clang-22", "-c", "-o", markers, testenv.Write(t, "markers.c", `
void MAYALIAS(void) {} void NOALIAS(void) {} void TYPESAFE(void) {} void TYPEUNSAFE(void) {}`))
	paths, err := filepath.Glob("../../testdata/[aclit]*/*.c*")
	if err != nil {
		t.Fatal(err)
	}
	for i, path := range paths {
		text := testenv.Read(t, path)
		if strings.Contains(text, "// native: no") || strings.Contains(text, "// flags:") || strings.Contains(text, "UNSEEN") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			level := [...]string{"-O0", "-O2"}[i%2]
			r := track(t, testenv.Compile(t, "clang-22", path, level), analysis.Options{WholeProgram: true}, instrument.Options{Verify: true}, markers)
			if len(r.Contradictions) > 0 || !r.Verified {
				t.Errorf("%s: verified %t, with the contradictions %v", level, r.Verified, r.Contradictions)
			}
		})
	}
}

func TestVerifyGeneratedPrograms(t *testing.T) {
	csmith := testenv.Tool(t, "csmith")
	for seed := 1; seed <= *generated; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "generated.c")
			cmd := exec.CommandContext(t.Context(), csmith, "--seed", fmt.Sprint(seed), "--max-funcs", "5", "--max-pointer-depth", "3", "-o", path)
			cmd.Dir = filepath.Dir(path) // it leaves a file behind
			if err := cmd.Run(); err != nil {
				t.Fatal(err)
			}
			for _, level := range []string{"-O0", "-O2"} {
				text := testenv.Compile(t, "clang-22", path, level, "-I/usr/include/csmith")
				output, status := native(t, 5*time.Second, text)
				if status != 0 {
					t.Skip("the program does not end")
				}
				if r := track(t, text, analysis.Options{}, instrument.Options{Verify: true}); len(r.Contradictions) > 0 || r.output != output {
					t.Errorf("%s: output %q, want %q; contradictions %v", level, r.output, output, r.Contradictions)
				}
			}
		})
	}
}
