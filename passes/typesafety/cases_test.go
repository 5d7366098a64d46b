package typesafety_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// The programs in testdata/bugs mark each faulty line with "// BUG", or several lines of which one must
// be cited with "// BUG?". With -DFIXED they are correct, as those in testdata/clean always are.

func casesIn(t *testing.T, folder string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join("..", "..", "testdata", folder, "*.c*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no programs in %s: %v", folder, err)
	}
	return files
}

// defaultFindings returns the lines that each finding without a label cites, its own place first.
func defaultFindings(t *testing.T, file string, flags ...string) [][]int {
	t.Helper()
	if strings.HasSuffix(file, ".cpp") {
		flags = append(flags, "-std=c++17")
	}
	report := analyze(t, testenv.Compile(t, "clang", file, append(flags, "-g")...))
	var all [][]int
	for f := range report.Findings() {
		if f.Label != typesafety.NoLabel {
			continue
		}
		cited := []ir.ID{f.A.At}
		if f.Guard != nil {
			cited = append(append(cited, f.Guard.At, f.Guard.Fault.Origin), f.Guard.Fault.Repeats...)
			for _, step := range f.Guard.Fault.Steps {
				cited = append(cited, step.At)
			}
		}
		var lines []int
		for _, id := range slices.DeleteFunc(cited, func(id ir.ID) bool { return id == ir.NoID }) {
			lines = append(lines, report.Names.Locate(id).Line)
		}
		all = append(all, lines)
	}
	return all
}

var bugMark = regexp.MustCompile(`// BUG(\??)`)

func TestBugsAreFound(t *testing.T) {
	for _, file := range casesIn(t, "bugs") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			findings := defaultFindings(t, file)
			cited := slices.Concat(findings...)
			var marked, alternatives []int
			for i, line := range strings.Split(testenv.Read(t, file), "\n") {
				mark := bugMark.FindStringSubmatch(line)
				if mark == nil {
					continue
				}
				marked = append(marked, i+1)
				if mark[1] == "?" {
					alternatives = append(alternatives, i+1)
				} else if !slices.Contains(cited, i+1) {
					t.Errorf("no finding cites line %d", i+1)
				}
			}
			if len(alternatives) > 0 && !sharesLine(cited, alternatives) {
				t.Errorf("no finding cites one of the lines %v", alternatives)
			}
			for _, lines := range findings {
				if !sharesLine(lines, marked) {
					t.Errorf("a finding cites only the correct lines %v", lines)
				}
			}
			expectQuiet(t, file, "-DFIXED")
		})
	}
}

func sharesLine(a, b []int) bool {
	return slices.ContainsFunc(a, func(line int) bool { return slices.Contains(b, line) })
}

func TestCorrectProgramsAreQuiet(t *testing.T) {
	for _, file := range casesIn(t, "clean") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			expectQuiet(t, file)
		})
	}
}

func expectQuiet(t *testing.T, file string, flags ...string) {
	t.Helper()
	for _, level := range []int{0, 2} {
		option := "-O" + strconv.Itoa(level)
		if findings := defaultFindings(t, file, append(flags, option)...); len(findings) > 0 {
			t.Errorf("%s %v: findings on correct code, at the lines %v", option, flags, findings)
		}
	}
}

// With typed pointers, an optimiser reaches a field by counting in whatever struct is at hand.
func TestOffsetsOfTheOptimiserClaimNothing(t *testing.T) {
	file := filepath.Join("..", "..", "testdata", "clean", "header_then_fields.c")
	report := analyze(t, testenv.Compile(t, "clang-14", file, "-O2"))
	for f := range report.Findings() {
		if f.Label == typesafety.NoLabel {
			t.Errorf("a default finding at %v", report.Names.Locate(f.A.At))
		}
	}
}
