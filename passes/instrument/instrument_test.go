package instrument_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// asForRun is how dsa run compiles a source.
var asForRun = []string{"-g", "-fstandalone-debug", "-O2", "-Xclang", "-disable-llvm-passes", "-fno-strict-aliasing"}

func TestMain(m *testing.M) {
	// The runtime is compiled once, and the user's cache stays as it is.
	dir, err := os.MkdirTemp("", "dsa-cache")
	if err == nil {
		err = os.Setenv("DSA_CACHE", dir)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

// A run is what a checked program did.
type run struct {
	*instrument.Outcome
	savings  instrument.Savings
	findings map[int]string // the rules of those without a label, by line
	output   string
	status   int
}

// execute runs a program for a limited time, and returns its output and its exit status.
func execute(t *testing.T, limit time.Duration, program string) (string, int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	cmd.Dir = t.TempDir()
	output, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

func analyze(t *testing.T, text string, options analysis.Options) *analysis.Result {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs are written for Linux on x86-64")
	}
	m, err := ir.Parse(t.Context(), ir.Source{Name: "program.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	options.Linked = true
	result, err := analysis.Analyze(t.Context(), m, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func check(t *testing.T, result *analysis.Result, options instrument.Options, linkFlags ...string) run {
	t.Helper()
	r := run{findings: map[int]string{}}
	err := tracker.With(t.Context(), testenv.Tool(t, "clang-22"), func(ctx context.Context, w *tracker.Workshop) error {
		options.TracePath = w.TracePath()
		options.Executable = true
		checked, err := instrument.New(result, options)
		if err != nil {
			return err
		}
		r.savings = checked.Savings()
		optimize := !options.NoPrune && !options.Verify
		program, err := w.Build(ctx, tracker.Recipe{WriteIR: checked.WriteIR, Optimize: optimize, LinkFlags: linkFlags})
		if err != nil {
			return err
		}
		r.output, r.status = execute(t, time.Minute, program)
		file, err := os.Open(w.TracePath())
		if err != nil {
			return err
		}
		defer file.Close()
		trace, err := instrument.ReadTrace(file)
		if err != nil {
			return err
		}
		r.Outcome, err = checked.Outcome(trace)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	names := source.New(result.Module())
	for _, failure := range r.Failures {
		if finding := typesafety.OfGuard(&failure.Guard); finding.Label == typesafety.NoLabel {
			r.findings[names.Locate(failure.At).Line] = string(finding.Rule)
		}
	}
	return r
}

func native(t *testing.T, limit time.Duration, text string) (string, int) {
	t.Helper()
	program := filepath.Join(t.TempDir(), "native")
	testenv.Run(t, "clang-22", "-w", "-o", program, testenv.Write(t, "native.ll", text), "-lstdc++")
	return execute(t, limit, program)
}

// marked returns what the comments that match a pattern say, by line.
func marked(t *testing.T, path string, marker *regexp.Regexp) map[int]string {
	t.Helper()
	marks := map[int]string{}
	for i, line := range strings.Split(testenv.Read(t, path), "\n") {
		if match := marker.FindStringSubmatch(line); match != nil {
			marks[i+1] = match[1]
		}
	}
	return marks
}

var ruleMarker = regexp.MustCompile(`// (bad-\w+|inactive-member|short-allocation)$`)

func TestFindingsAreTheMarkedOnesWithAndWithoutPruning(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.c*")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			want := marked(t, path, ruleMarker)
			text := testenv.Compile(t, "clang-22", path, asForRun...)
			output, status := native(t, time.Minute, text)
			result := analyze(t, text, analysis.Options{})
			for _, options := range []instrument.Options{{}, {NoPrune: true}} {
				r := check(t, result, options)
				for line, rule := range want {
					if r.findings[line] != rule {
						t.Errorf("%+v: line %d has the finding %q, want %s", options, line, r.findings[line], rule)
					}
				}
				for line, rule := range r.findings {
					if want[line] == "" {
						t.Errorf("%+v: line %d is correct, but has the finding %s", options, line, rule)
					}
				}
				if r.output != output || r.status != status {
					t.Errorf("%+v: output %q and status %d, want %q and %d", options, r.output, r.status, output, status)
				}
			}
		})
	}
}

var bugMarker = regexp.MustCompile(`// (BUG\??)`)

// TestKnownBugs runs the programs that the analysis is tested on, with their bugs and without.
func TestKnownBugs(t *testing.T) {
	for _, name := range []string{
		"boxed_argument_width.c", "callback_wrong_signature.c", "list_head_as_entry.c", "narrow_length_pointer.c",
		"second_base_from_void.cpp", "sizeof_other_struct.c", "two_on_one_member.c", "union_wrong_tag.c",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("../../testdata/bugs", name)
			findings := func(flags ...string) map[int]string {
				text := testenv.Compile(t, "clang-22", path, slices.Concat(asForRun, flags)...)
				return check(t, analyze(t, text, analysis.Options{}), instrument.Options{}).findings
			}
			bugs := marked(t, path, bugMarker)
			found := findings()
			for line := range found {
				if bugs[line] == "" && bugs[line+1] == "" { // a short block is reported at its first use
					t.Errorf("line %d has a finding, but no bug", line)
				}
			}
			if fixed := findings("-DFIXED"); len(found) == 0 || len(fixed) > 0 {
				t.Errorf("the findings are %v with the bug and %v without", found, fixed)
			}
		})
	}
}

func TestOtherKindsOfInput(t *testing.T) {
	path := testenv.Write(t, "pun.c", `
struct pair { double x, y; };
struct name { long length; char *text; };
void *volatile slot;
int main(void) { struct pair p = {1, 2}; slot = &p; return ((struct name *)slot)->text == 0; }`)
	builds := [][]string{{"clang-22", "-O0"}, {"clang-22", "-O2"}, {"clang-22", "-O2", "-g"}, {"clang-14", "-O0", "-g"}}
	for _, build := range builds {
		t.Run(strings.Join(build, " "), func(t *testing.T) {
			t.Parallel()
			r := check(t, analyze(t, testenv.Compile(t, build[0], path, build[1:]...), analysis.Options{}), instrument.Options{})
			if rules := slices.Collect(maps.Values(r.findings)); !slices.Equal(rules, []string{"bad-cast"}) {
				t.Errorf("the findings are %v, want one bad-cast", r.findings)
			}
		})
	}
}

func TestPruningLeavesOutWhatIsProved(t *testing.T) {
	text := testenv.Compile(t, "clang-22", testenv.Write(t, "proved.c", `
struct pair { double x, y; };
static double first(void *p) { return ((struct pair *)p)->x; }
int main(void) { struct pair p = {0, 2}; return first(&p); }`), asForRun...)
	savings := check(t, analyze(t, text, analysis.Options{}), instrument.Options{}).savings
	for _, saving := range []instrument.Saving{savings.Checks, savings.Registrations} {
		if saving.Of == 0 || saving.Removed != saving.Of {
			t.Errorf("pruning saved %+v, want all of it", savings)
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
	r := check(t, analyze(t, text, analysis.Options{}), instrument.Options{Verify: true})
	if len(r.Contradictions) > 0 || r.Observations == 0 {
		t.Errorf("the true model meets %v in %d observations", r.Contradictions, r.Observations)
	}
	r = check(t, analyze(t, text, analysis.Options{Models: lie}), instrument.Options{Verify: true})
	if len(r.Contradictions) != 1 || r.Contradictions[0].Claim != instrument.PointsTo {
		t.Errorf("the wrong model meets %v, want one contradiction of a points-to set", r.Contradictions)
	}
}

func TestVerifyCatchesAWrongProof(t *testing.T) {
	text := testenv.Compile(t, "clang-22", testenv.Write(t, "lie.c", `
struct pair { double x, y; };
struct name { long length; char *text; };
void *second(void *, void *);
int main(int argc, char **argv) {
  struct pair p = {0};
  struct name n = {0};
  return ((struct pair *)second(&p, &n))->x;
}`), "-g")
	library := filepath.Join(t.TempDir(), "second.o")
	testenv.Run(t, "clang-22", "-c", "-o", library, testenv.Write(t, "second.c", "void *second(void *a, void *b) { return b; }"))
	lie, err := model.Builtin().Extend("lie.models", "second: return $0")
	if err != nil {
		t.Fatal(err)
	}
	r := check(t, analyze(t, text, analysis.Options{Models: lie}), instrument.Options{Verify: true}, library)
	ofProof := func(c instrument.Contradiction) bool { return c.Claim == instrument.ProvedGuard }
	if !slices.ContainsFunc(r.Contradictions, ofProof) {
		t.Errorf("the wrong model meets %v, want the contradiction of a proved guard", r.Contradictions)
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
			flags := [][]string{{"-O0", "-g"}, {"-O2"}}[i%2]
			result := analyze(t, testenv.Compile(t, "clang-22", path, flags...), analysis.Options{WholeProgram: true})
			if r := check(t, result, instrument.Options{Verify: true}, markers); len(r.Contradictions) > 0 || !r.Verified {
				t.Errorf("%s: verified %t, with the contradictions %v", flags, r.Verified, r.Contradictions)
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
			cmd := exec.CommandContext(t.Context(), csmith,
				"--seed", fmt.Sprint(seed), "--max-funcs", "5", "--max-pointer-depth", "3", "-o", path)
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
				r := check(t, analyze(t, text, analysis.Options{}), instrument.Options{Verify: true})
				if len(r.Contradictions) > 0 || r.output != output {
					t.Errorf("%s: output %q, want %q; contradictions %v", level, r.output, output, r.Contradictions)
				}
			}
		})
	}
}
