package report_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

var update = flag.Bool("update", false, "rewrite the snapshots")

func analyze(t *testing.T, name, text string) *typesafety.Report {
	t.Helper()
	m, err := ir.Parse(t.Context(), ir.Source{Name: name, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	r, err := analysis.Analyze(t.Context(), m, analysis.Options{WholeProgram: true})
	if err != nil {
		t.Fatal(err)
	}
	return typesafety.NewReport(r)
}

const mixed = "testdata/mixed.ll"

// static analyses mixed.ll, in which each of some strings is replaced by the next.
func static(t *testing.T, replacements ...string) *typesafety.Report {
	t.Helper()
	return analyze(t, mixed, strings.NewReplacer(replacements...).Replace(testenv.Read(t, mixed)))
}

func write(t *testing.T, verdicts *typesafety.Report, options report.Options) string {
	t.Helper()
	return text(t, report.Static(verdicts, options))
}

func text(t *testing.T, r *report.Report) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func indent(t *testing.T, text string) string {
	t.Helper()
	out, err := json.MarshalIndent(json.RawMessage(text), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(out) + "\n"
}

func pageData(page string) string {
	return regexp.MustCompile(`type="application/json">(.*?)</script>`).FindStringSubmatch(page)[1]
}

func TestSnapshots(t *testing.T) {
	d := static(t)
	first := slices.Collect(d.Findings())[0]
	run := report.Run{
		Findings:     []*typesafety.Finding{first, first},
		Stacks:       map[*typesafety.Finding][]string{first: {"pun mixed.c:12", "main mixed.c:25"}},
		Counts:       []report.Count{{Key: "checks", Text: "Checks", Value: 1, Of: 4}},
		Ended:        &report.Ending{Status: 3},
		UnknownTypes: 2,
	}
	for name, got := range map[string]string{
		"default.txt":  write(t, d, report.Options{Format: "text"}),
		"all.txt":      write(t, d, report.Options{Format: "text", All: true, Objects: true}),
		"limit.txt":    write(t, d, report.Options{Format: "text", Limit: 1}),
		"no-debug.txt": write(t, static(t, "!dbg ", "!other "), report.Options{Format: "text"}),
		"observed.txt": text(t, report.OfRun(d.Names, run, report.Options{Format: "text"})),
		"report.json":  write(t, d, report.Options{Format: "json"}),
		"report.sarif": indent(t, write(t, d, report.Options{Format: "sarif"})),
	} {
		path := filepath.Join("testdata", "snapshots", name)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want := testenv.Read(t, path); got != want {
			t.Errorf("%s differs (go test -update accepts it):\n%s", path, got)
		}
	}
}

func TestColourAddsOnlyEscapes(t *testing.T) {
	d := static(t)
	plain := write(t, d, report.Options{Format: "text"})
	coloured := write(t, d, report.Options{Format: "text", Color: true})
	if plain == coloured || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "") != plain {
		t.Errorf("got %q", coloured)
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `name: "</script><img src=x>\1B[2J\0A[a](b){0}\FF"`
	d := static(t, `name: "count"`, name, `name: "pun"`, name, `name: "length"`, name, `filename: "mixed.c"`, "file"+name)
	for _, format := range report.Formats() {
		out := write(t, d, report.Options{Format: format, All: true})
		hasControl := strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && unicode.IsControl(r) })
		if hasControl || !strings.Contains(out, "img src") {
			t.Errorf("%s loses the name or has a control character:\n%q", format, out)
		}
		switch format {
		case "html":
			if strings.Contains(out, "<img") || !json.Valid([]byte(pageData(out))) {
				t.Error("a name became markup")
			}
		case "sarif":
			for _, r := range decode[sarif](t, out).Runs[0].Results {
				text := r.Message.Text
				if strings.Contains(text, "](") || strings.Contains(strings.ReplaceAll(text, "{{", ""), "{") {
					t.Errorf("a name became a link or a placeholder: %s", text)
				}
			}
		}
	}
}

type sarif struct {
	Runs []struct {
		Results []struct {
			Message             struct{ Text string }
			PartialFingerprints map[string]string
		}
	}
}

func TestFingerprintsSurviveMovedLines(t *testing.T) {
	fingerprints := func(d *typesafety.Report) (all []string) {
		for _, r := range decode[sarif](t, write(t, d, report.Options{Format: "sarif"})).Runs[0].Results {
			all = append(all, r.PartialFingerprints["dsa/v1"])
		}
		slices.Sort(all)
		return all
	}
	before := fingerprints(static(t))
	after := fingerprints(static(t, "line: ", "line: 10", "\ndefine ", "\n\n\ndefine "))
	if len(before) == 0 || !slices.Equal(before, after) || len(slices.Compact(after)) != len(before) {
		t.Errorf("fingerprints %q became %q", before, after)
	}
}

func TestEveryFormatTellsOfACrash(t *testing.T) {
	names := static(t).Names
	for _, format := range report.Formats() {
		for want, ended := range map[string]report.Ending{
			"ended by a signal (aborted)": {Status: 134, Signal: "aborted"},
			"failed with exit status 3":   {Status: 3},
			"2 of 5 runs were cut short":  {Text: "2 of 5 runs were cut short"},
		} {
			out := text(t, report.OfRun(names, report.Run{Ended: &ended}, report.Options{Format: format}))
			if !strings.Contains(out, want) {
				t.Errorf("%s does not say %q", format, want)
			}
		}
		clean := text(t, report.OfRun(names, report.Run{Ended: new(report.Ending)}, report.Options{Format: format}))
		if strings.Contains(clean, "until then") {
			t.Errorf("%s tells of a failure after a clean run", format)
		}
	}
}
