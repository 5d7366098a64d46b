package markers_test

import (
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

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/markers"
	"github.com/dsa-analysis/dsa/passes/source"
)

const testdata = "../../testdata"

// Each release and each level comes with debug types and without. All builds have lines.
var builds = [][]string{
	{"clang-14", "-O0", "-gline-tables-only"},
	{"clang-14", "-O2", "-g"},
	{"clang-22", "-O0", "-g"},
	{"clang-22", "-O2", "-gline-tables-only"},
	{"clang-22", "-O2", "-g"},
}

// The programs in testdata/targets are built for each of these.
var targets = []string{
	"x86_64-linux-gnu", "aarch64-linux-gnu", "i686-linux-gnu", "armv7-linux-gnueabihf",
	"powerpc-linux-gnu", "s390x-linux-gnu", "x86_64-windows-msvc", "wasm32",
}

// A mode is one way to analyse each program.
type mode struct {
	name    string
	options analysis.Options
	precise bool // NOALIAS and TYPESAFE must hold too
}

var modes = []mode{
	{"one unit", analysis.Options{}, false},
	{"linked", analysis.Options{Linked: true}, true},
	{"whole program", analysis.Options{WholeProgram: true}, true},
	{"no bounds", analysis.Options{Linked: true, NoBounds: true}, false},
	{"tiny limits", analysis.Options{Linked: true, Limits: &analysis.Limits{}}, false},
}

// suits reports whether the markers of a program with some "mode" directive hold in m.
func (m mode) suits(directive string) bool {
	switch directive {
	case "whole-program":
		return m.options.WholeProgram
	case "open":
		return !m.options.WholeProgram
	case "unit":
		return !m.options.WholeProgram && !m.options.Linked
	default:
		return true
	}
}

// A program is one file of testdata, whose README describes the directives.
type program struct {
	path, text string
}

// directive returns the rest of the comment line that starts with the name and a colon.
func (p program) directive(name string) string {
	if m := regexp.MustCompile(`(?m)^(?://|;) ` + name + `: (.*)`).FindStringSubmatch(p.text); m != nil {
		return m[1]
	}
	return ""
}

func (p program) flags(more ...string) []string {
	return slices.Concat(more, strings.Fields(p.directive("flags")))
}

func eachProgram(t *testing.T, test func(*testing.T, program)) {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs are written for Linux on x86-64")
	}
	dirs := []string{"alias", "arrays", "calls", "integers", "ir", "library", "precision", "targets", "types", "unseen"}
	for _, dir := range dirs {
		files, err := os.ReadDir(filepath.Join(testdata, dir))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			t.Run(dir+"/"+file.Name(), func(t *testing.T) {
				t.Parallel()
				path := filepath.Join(testdata, dir, file.Name())
				text, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				test(t, program{path, string(text)})
			})
		}
	}
}

// compilations returns the IR of each build of a program, by the build's name.
func (p program) compilations(t *testing.T) map[string]string {
	t.Helper()
	if filepath.Ext(p.path) == ".ll" {
		return map[string]string{"as written": p.text}
	}
	texts := map[string]string{}
	compile := func(name string, build []string, more ...string) {
		texts[name] = testenv.Compile(t, build[0], p.path, p.flags(slices.Concat(build[1:], more)...)...)
	}
	for _, build := range builds {
		name := strings.Join(build, " ")
		if filepath.Base(filepath.Dir(p.path)) != "targets" {
			compile(name, build)
			continue
		}
		for _, target := range targets {
			compile(name+" "+target, build, "--target="+target, "-ffreestanding")
		}
	}
	return texts
}

// A claim is a marker's line in the source.
type claim struct {
	line int
	kind string
}

// failures adds the claims that do not hold in one build of a program.
func (p program) failures(t *testing.T, build, text string, failed map[claim][]string) {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: p.path, Text: text})
	if err != nil {
		t.Fatalf("%s: %v", build, err)
	}
	names := source.New(m)
	for _, mode := range modes {
		if !mode.suits(p.directive("mode")) {
			continue
		}
		result, err := analysis.Analyze(t.Context(), m, mode.options)
		if err == nil {
			err = result.Check()
		}
		if err != nil {
			t.Fatalf("%s, %s: %v", build, mode.name, err)
		}
		assertions, err := markers.Check(result)
		if err != nil || len(assertions) == 0 {
			t.Fatalf("%s, %s: %d markers, error %v", build, mode.name, len(assertions), err)
		}
		for _, a := range assertions {
			if c := (claim{names.Locate(a.At).Line, a.Kind}); !a.Holds && (c.isSoundness() || mode.precise) {
				failed[c] = append(failed[c], fmt.Sprintf("%s (%s)", build, mode.name))
			}
		}
	}
}

func (c claim) isSoundness() bool { return c.kind != "NOALIAS" && c.kind != "TYPESAFE" }

var imprecise = regexp.MustCompile(`(//|;) imprecise: `)

func TestMarkersHold(t *testing.T) {
	eachProgram(t, func(t *testing.T, p program) {
		failed := map[claim][]string{}
		texts := p.compilations(t)
		for _, build := range slices.Sorted(maps.Keys(texts)) {
			p.failures(t, build, texts[build], failed)
		}
		excused := map[int]bool{} // by line: whether the excuse was needed
		for i, line := range strings.Split(p.text, "\n") {
			if imprecise.MatchString(line) {
				excused[i+1] = false
			}
		}
		for c, where := range failed {
			if _, ok := excused[c.line]; ok && !c.isSoundness() {
				excused[c.line] = true
				continue
			}
			t.Errorf("%s:%d: %s fails with %s", p.path, c.line, c.kind, strings.Join(where, ", "))
		}
		for line, needed := range excused {
			if !needed {
				t.Errorf("%s:%d: the marker now holds everywhere, so remove its comment", p.path, line)
			}
		}
	})
}

// TestAliasMarkersAreTrue runs the programs, so that a wrong claim is not blamed on the analysis.
func TestAliasMarkersAreTrue(t *testing.T) {
	const contradicted = 100 // the exit status in markers.c
	judge := filepath.Join(t.TempDir(), "markers.o")
	testenv.Run(t, "clang-22", "-c", "-o", judge, filepath.Join(testdata, "markers.c"))
	eachProgram(t, func(t *testing.T, p program) {
		if p.directive("native") == "no" || !strings.Contains(p.text, "ALIAS(") {
			return
		}
		executable := filepath.Join(t.TempDir(), "program")
		args := p.flags("-w", "-DUNSEEN", "-o", executable, p.path, judge)
		if filepath.Ext(p.path) == ".cpp" {
			args = append(args, "-lstdc++")
		}
		testenv.Run(t, "clang-22", args...)
		run := exec.CommandContext(t.Context(), executable)
		output, err := run.CombinedOutput()
		if status := run.ProcessState.ExitCode(); status < 0 || status == contradicted {
			t.Errorf("%v: %s", err, output)
		}
	})
}
