package report

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// maxSourceSize is the size of the largest source file that is read.
const maxSourceSize = 64 << 20

// A sourceFile is a file that debug info names. Its parts are computed when they are first needed.
type sourceFile struct {
	path  string // where it was found, relative if that is under the working directory; else as recorded
	found bool

	text       func() *sourceText
	code       func() string   // the text without its comments and literals: see blank
	lineHashes func() []string // as GitHub computes them
}

// openSource returns the first of some paths that is a readable file. If none is, it returns an
// empty file with the recorded name, and a report quotes nothing from that.
func openSource(recorded string, candidates ...string) *sourceFile {
	f := &sourceFile{path: recorded}
	for _, path := range candidates {
		if isQuotable(path) {
			f.path = nearby(path)
			f.found = true
			break
		}
	}
	raw := sync.OnceValue(func() string {
		if !f.found {
			return ""
		}
		text, _ := os.ReadFile(f.path)
		return string(text)
	})
	f.text = sync.OnceValue(func() *sourceText { return newSourceText(raw()) })
	f.code = sync.OnceValue(func() string { return blank(f.text().all) })
	f.lineHashes = sync.OnceValue(func() []string { return lineHashes(raw()) })
	return f
}

// isQuotable keeps out devices and pipes, which debug info could name and which may never end.
func isQuotable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && 0 < info.Size() && info.Size() <= maxSourceSize
}

// nearby returns path relative to the working directory, if it lies under it.
func nearby(path string) string {
	if relative := relativeTo(".", path); filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// relativeTo returns the way from dir to path, or path itself if there is none.
func relativeTo(dir, path string) string {
	from, _ := filepath.Abs(dir)
	to, _ := filepath.Abs(path)
	relative, err := filepath.Rel(from, to)
	if err != nil {
		return path
	}
	return relative
}

// A sourceText is the contents of a file, with "\n" at the end of each line.
type sourceText struct {
	all    string
	starts []int // where each line begins
}

func newSourceText(raw string) *sourceText {
	t := &sourceText{all: unixLineEnds(strings.TrimPrefix(raw, "\ufeff"))}
	start := 0
	for line := range strings.Lines(t.all) {
		t.starts = append(t.starts, start)
		start += len(line)
	}
	return t
}

// unixLineEnds follows compilers, for which "\r\n", "\r" and "\n" each end a line.
func unixLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// has reports whether there is a line of that number. Lines count from 1.
func (t *sourceText) has(number int) bool { return 1 <= number && number <= len(t.starts) }

// line returns a line without its end, or "" if there is none of that number.
func (t *sourceText) line(number int) string {
	if !t.has(number) {
		return ""
	}
	line, _, _ := strings.Cut(t.all[t.starts[number-1]:], "\n")
	return line
}
