package report_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A finding is what these tests read of one in JSON.
type finding struct {
	Rule, Message, Label string
	Uses                 []struct{ Location struct{ Line int } }
}

func findingsOf(t *testing.T, verdicts *typesafety.Report, options report.Options) []finding {
	t.Helper()
	options.Format = "json"
	return decode[struct{ Findings []finding }](t, write(t, verdicts, options)).Findings
}

func isLabelled(f finding) bool { return f.Label != "" }

func TestWording(t *testing.T) {
	for _, file := range []string{"testdata/wording.c", "testdata/wording.cpp"} {
		verdicts := compile(t, file)
		got := map[int]string{}
		for _, f := range slices.DeleteFunc(findingsOf(t, verdicts, report.Options{}), isLabelled) {
			got[f.Uses[0].Location.Line] += f.Rule + ": " + f.Message
		}
		for i, line := range strings.Split(testenv.Read(t, file), "\n") {
			_, want, _ := strings.Cut(line, "// ")
			// Whether a finding is certain is the analysis's to test.
			if strings.Replace(got[i+2], "may hold", "holds", 1) != want {
				t.Errorf("%s:%d has %q, want %q", file, i+2, got[i+2], want)
			}
		}
		internals := regexp.MustCompile(`vtable|_vptr|reg_save_area|llvm\.|__isoc|\.ll\b`)
		for _, format := range []string{"text", "sarif", "html"} {
			if word := internals.FindString(write(t, verdicts, report.Options{Format: format, All: true})); word != "" {
				t.Errorf("the %s report of %s speaks of %s", format, file, word)
			}
		}
	}
}

func TestFindingsInSystemHeadersGetALabel(t *testing.T) {
	run := report.Run{Findings: slices.Collect(static(t).Findings())}
	moved := static(t, `filename: "mixed.c"`, `filename: "/usr/include/mixed.c"`).Names
	if report.OfRun(moved, run, report.Options{}).HasFindings() {
		t.Error("a finding in a system header counts by default")
	}
	all := text(t, report.OfRun(moved, run, report.Options{Format: "text", All: true}))
	if !strings.Contains(all, "[bad-cast, system-header]") {
		t.Errorf("--all does not show it:\n%s", all)
	}
}

func TestWhatABaselineCovers(t *testing.T) {
	verdicts := static(t)
	stored := write(t, verdicts, report.Options{Format: "json"})
	for _, c := range []struct {
		name, old, replacement string
		new                    int
	}{
		{"itself", "", "", 0},
		{"Windows line ends", "\n", "\r\n", 0},
		{"no source at the time", `"statement"`, `"other"`, 0},
		{"another directory", `"directory":"."`, `"directory":"/else/where"`, 0},
		{"another function", `"function":"pun"`, `"function":"other"`, 1},
		{"another claimed type", `"claimed":"float"`, `"claimed":"double"`, 1},
		{"labelled at the time", `"rule":"bad-cast"`, `"rule":"bad-cast","label":"unconfirmed"`, 2},
	} {
		if !strings.Contains(stored, c.old) {
			t.Fatalf("the report has no %s", c.old)
		}
		changed := "\ufeff" + strings.ReplaceAll(stored, c.old, c.replacement)
		baseline, err := report.ReadBaseline(testenv.Write(t, "known.json", changed))
		if err != nil {
			t.Fatal(err)
		}
		left := slices.DeleteFunc(findingsOf(t, verdicts, report.Options{Baseline: baseline}), isLabelled)
		if len(left) != c.new {
			t.Errorf("%s: the new findings are %v, want %d", c.name, left, c.new)
		}
	}
}

func TestBadBaselines(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                          "it is empty",
		"{\n<<<<<<< ours\n}":           "line 2",
		`[]`:                           "not a JSON report",
		`{"findings": [null]}`:         `no "uses"`,
		`{"findings": [{"uses": []}]}`: `no "uses"`,
	} {
		path := testenv.Write(t, "known.json", text)
		_, err := report.ReadBaseline(path)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), filepath.Base(path)) {
			t.Errorf("%q gives the error %v, want one with %q", text, err, want)
		}
	}
}
