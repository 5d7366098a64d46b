package typesafety_test

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

func analyze(t *testing.T, text string) *typesafety.Report {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: "test.ll", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	r, err := analysis.Analyze(t.Context(), m, analysis.Options{WholeProgram: true})
	if err != nil {
		t.Fatal(err)
	}
	return typesafety.NewReport(r)
}

// forBuilds runs test on the report of each build of a C file, with the file's comments that
// match pattern by their line.
func forBuilds(t *testing.T, file, pattern string, test func(*testing.T, *typesafety.Report, map[int]string)) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	want := map[int]string{}
	comment := regexp.MustCompile(`// (` + pattern + `)`)
	for i, line := range strings.Split(string(text), "\n") {
		if match := comment.FindStringSubmatch(line); match != nil {
			want[i+1] = match[1]
		}
	}
	for _, build := range [][2]string{{"clang-14", "-O0"}, {"clang-14", "-O2"}, {"clang", "-O0"}, {"clang", "-O2"}} {
		t.Run(build[0]+build[1], func(t *testing.T) {
			t.Parallel()
			test(t, analyze(t, testenv.Compile(t, build[0], file, "-g", build[1])), want)
		})
	}
}

func TestLabels(t *testing.T) {
	forBuilds(t, "testdata/labels.c", `label: [\w-]+`, func(t *testing.T, r *typesafety.Report, want map[int]string) {
		got := map[int]string{}
		for f := range r.Findings() {
			line := max(r.Names.Locate(f.A.At).Line, r.Names.Locate(f.B.At).Line)
			got[line] = "label: " + f.Label.String()
			if f.Label == typesafety.NoLabel {
				t.Errorf("line %d has a finding without a label", line)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	})
}

func TestHarmlessAliasingIsLabelled(t *testing.T) {
	const file = "testdata/aliasing.c"
	want := map[int]typesafety.Label{}
	for i, line := range strings.Split(testenv.Read(t, file), "\n") {
		if strings.Contains(line, "// label: strict-aliasing") {
			want[i+1] = typesafety.Aliasing
		}
	}
	report := analyze(t, testenv.Compile(t, "clang", file, "-g"))
	got := map[int]typesafety.Label{}
	for f := range report.Findings() {
		got[report.Names.Locate(f.A.At).Line] = f.Label
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
