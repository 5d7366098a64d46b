package report

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/glob"
)

// A suppression says why a finding is neither shown by default nor counted by --fail-on.
type suppression struct {
	By     suppressor `json:"by"`
	Reason string     `json:"reason,omitempty"` // the pattern, or the rest of the comment
}

type suppressor string

const (
	byComment  suppressor = "comment"
	byPattern  suppressor = "ignore"
	byBaseline suppressor = "baseline"
)

// String returns the suppression as the end of the sentence "The finding is ...".
func (s *suppression) String() string {
	switch {
	case s.By == byBaseline:
		return "in the baseline"
	case s.By == byPattern:
		return "ignored by the pattern " + s.Reason
	case s.Reason != "":
		return "ignored by a comment: " + s.Reason
	default:
		return "ignored by a comment"
	}
}

// A sourceLine is a line of one file.
type sourceLine struct {
	file   *sourceFile
	number int
}

func (p *program) lineOf(r remark) sourceLine {
	return sourceLine{file: p.file(r), number: r.Location.Own().Line}
}

// ignored returns the comment or the pattern that suppresses what is reported at a place, or nil.
func (r *Report) ignored(at remark) *suppression {
	line := r.lineOf(at)
	if s := line.ignoreComment(); s != nil {
		return s
	}
	// A comment beside one finding is about that one, and must not hide another just below it.
	if above := (sourceLine{line.file, line.number - 1}); !r.findingLines[above] {
		if s := above.ignoreComment(); s != nil {
			return s
		}
	}
	for _, pattern := range r.options.Ignore {
		if r.matches(pattern, line.file.path) {
			return &suppression{By: byPattern, Reason: pattern}
		}
	}
	return nil
}

// matches tests a pattern of --ignore. One that is not absolute sees only the part of the path
// within the project, or else "test*" would hide everything under /home/tester.
func (r *Report) matches(pattern, path string) bool {
	if filepath.IsAbs(pattern) {
		absolute, _ := filepath.Abs(path)
		return glob.Match(pattern, absolute)
	}
	return slices.ContainsFunc([]string{".", r.options.ProjectDir}, func(dir string) bool {
		return glob.Match(pattern, relativeTo(dir, path))
	})
}

var ignoreWords = regexp.MustCompile(`(?i)\bdsa[\s\pZ]*:[\s\pZ]*ignore\b`)

// ignoreComment returns the suppression that a comment on the line asks for, or nil.
func (l sourceLine) ignoreComment() *suppression {
	text := l.file.text()
	line := text.line(l.number)
	for _, match := range ignoreWords.FindAllStringIndex(line, -1) {
		inComment := l.file.code()[text.starts[l.number-1]+match[0]] == ' '
		if inComment {
			reason, _, _ := strings.Cut(line[match[1]:], "*/")
			return &suppression{By: byComment, Reason: strings.TrimSpace(strings.TrimLeft(reason, " \t:,.-"))}
		}
	}
	return nil
}
