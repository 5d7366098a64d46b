package analysis_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/ir"
)

const guardsSource = "testdata/guards.c"

// commentsOf returns what follows a keyword in the comments of the source, by line.
func commentsOf(t *testing.T, keyword string) map[int]string {
	t.Helper()
	pattern := regexp.MustCompile(`//.* ` + keyword + ` ([\w ]+)`)
	comments := map[int]string{}
	for i, line := range strings.Split(testenv.Read(t, guardsSource), "\n") {
		if match := pattern.FindStringSubmatch(line); match != nil {
			comments[i+1] = match[1]
		}
	}
	return comments
}

func TestGuardsAndTypedCallees(t *testing.T) {
	for _, clang := range []string{"clang-14", "clang"} {
		t.Run(clang, func(t *testing.T) {
			text := testenv.Compile(t, clang, guardsSource, "-g")
			m, err := ir.Parse(t.Context(), ir.Source{Name: "guards.ll", Text: text})
			if err != nil {
				t.Fatal(err)
			}
			r, err := analysis.Analyze(t.Context(), m, analysis.Options{WholeProgram: true})
			if err != nil {
				t.Fatal(err)
			}
			lineOf := func(id ir.ID) int {
				position, _ := m.Position(id)
				return position.Line
			}
			names := func(ids []ir.ID) string {
				var all []string
				for _, id := range ids {
					all = append(all, m.Globals[id].Name)
				}
				return strings.Join(all, " ")
			}

			guards := map[int]string{}
			for _, guard := range r.Guards() {
				guards[lineOf(guard.At)] += guard.Kind.String() + " " + guard.Status.String()
			}
			if want := commentsOf(t, "guard:"); !maps.Equal(guards, want) {
				t.Errorf("guards: got  %v\nwant %v", guards, want)
			}

			callees := map[int]string{}
			for _, call := range r.Calls() {
				callees[lineOf(call.At)] = names(r.TypedCallees(call.At))
			}
			if want := commentsOf(t, "runs:"); !maps.Equal(callees, want) {
				t.Errorf("typed callees: got  %v\nwant %v", callees, want)
			}
			if got := names(r.Allocators()); got != "take" {
				t.Errorf("got the allocators %q, want take", got)
			}
		})
	}
}
