package report_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/testenv"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// compile analyses a source file under the name that the command line gives its IR.
func compile(t *testing.T, file string, flags ...string) *typesafety.Report {
	t.Helper()
	return analyze(t, file+".ll", testenv.Compile(t, "clang", file, append(flags, "-g", "-fstandalone-debug")...))
}

// locationsIn returns every location in some decoded JSON.
func locationsIn(value any) []source.Location {
	var found []source.Location
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, locationsIn(item)...)
		}
	case map[string]any:
		for key, item := range value {
			if fields, ok := item.(map[string]any); ok && (key == "location" || key == "inlinedAt") {
				dir, _ := fields["directory"].(string)
				line := int(fields["line"].(float64))
				found = append(found, source.Location{File: fields["file"].(string), Dir: dir, Line: line})
			}
			found = append(found, locationsIn(item)...)
		}
	}
	return found
}

func TestEveryCitedPlaceExists(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			verdicts := compile(t, "testdata/containers.cpp", level)
			out := write(t, verdicts, report.Options{Format: "json", All: true})
			locations := locationsIn(decode[any](t, out))
			text := write(t, verdicts, report.Options{Format: "text", All: true, Objects: true})
			for _, match := range regexp.MustCompile(`(?m)(?:^|\()([^\s():']+):(\d+)`).FindAllStringSubmatch(text, -1) {
				line, _ := strconv.Atoi(match[2])
				locations = append(locations, source.Location{File: match[1], Line: line})
			}
			lengths := map[string]int{}
			for _, l := range locations {
				path := l.Path()
				if lengths[path] == 0 {
					lengths[path] = strings.Count(testenv.Read(t, path), "\n")
				}
				if l.Line < 1 || l.Line > lengths[path] {
					t.Errorf("%s is cited, but the file has %d lines", l, lengths[path])
				}
			}
			if len(lengths) < 3 || strings.Contains(out+text, ".cpp.ll") {
				t.Errorf("the report cites %d files, or names IR that is in no file", len(lengths))
			}
		})
	}
}

func TestOnlyReturnedLocalsGetANoteByDefault(t *testing.T) {
	const file = "testdata/returned.c"
	verdicts := compile(t, file)
	usual := write(t, verdicts, report.Options{Format: "text"})
	all := write(t, verdicts, report.Options{Format: "text", All: true})
	for i, line := range strings.Split(testenv.Read(t, file), "\n") {
		note := regexp.MustCompile(`returned.c:` + strconv.Itoa(i+1) + `: note: .* its frame`)
		isReturned := strings.HasSuffix(line, "// returned")
		outlives := isReturned || strings.HasSuffix(line, "// outlives")
		if note.MatchString(usual) != isReturned || note.MatchString(all) != outlives {
			t.Errorf("line %d: noted by default: %v, with --all: %v", i+1, note.MatchString(usual), note.MatchString(all))
		}
	}
}

func TestNothingIsNotAllSafe(t *testing.T) {
	verdicts := analyze(t, "empty.ll", "define i32 @main() {\n  ret i32 0\n}\n")
	if out := write(t, verdicts, report.Options{Format: "text"}); strings.Contains(out, "%") {
		t.Errorf("a share of nothing is given:\n%s", out)
	}
	if out := write(t, verdicts, report.Options{Format: "json"}); strings.Count(out, `"shareSafe": null`) != 3 {
		t.Errorf("a share of nothing is given:\n%s", out)
	}
}
