package report

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dsa-analysis/dsa/passes/source"
)

// maxSourceSize is the size of the largest source file that is quoted.
const maxSourceSize = 64 << 20

// files holds the source files that have been looked for.
type files struct {
	byPath sync.Map // the path that the compiler used, to a func() *file
}

// A file is a source file that debug info names.
type file struct {
	path  string // where it was found, relative if that is under the working directory; else as recorded
	lines func() []string
}

// file finds the source file of a remark. A relative path is tried beside the IR first.
func (d *Document) file(r remark) *file {
	l := r.Location.Own()
	if l.IR {
		return &file{path: l.File}
	}
	find, _ := d.files.byPath.LoadOrStore(l.Path(), sync.OnceValue(func() *file {
		candidates := []string{l.Path()}
		if input, _ := d.names.Module().Span(r.id); !filepath.IsAbs(l.Path()) {
			candidates = []string{filepath.Join(filepath.Dir(input.Name), l.Path()), l.Path()}
		}
		return findFile(l, candidates)
	}))
	return find.(func() *file)()
}

func findFile(l source.Location, candidates []string) *file {
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && 0 < info.Size() && info.Size() <= maxSourceSize {
			return &file{path: nearby(path), lines: sync.OnceValue(func() []string {
				text, _ := os.ReadFile(path) // a file that cannot be read is not quoted
				return strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
			})}
		}
	}
	return &file{path: l.File, lines: func() []string { return nil }}
}

// nearby returns path relative to the working directory, if it lies under it.
func nearby(path string) string {
	dir, _ := os.Getwd()
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// position returns where a remark is, with the path to show for its file.
func (d *Document) position(r remark) source.Location {
	l := r.Location.Own()
	l.File = d.file(r).path
	return l
}

// An excerpt is some lines around a remark.
type excerpt struct {
	First int // the number of Lines[0]
	Lines []string
	Caret int // the byte of the remark's line that it points at, or -1
}

// excerpt quotes the line of a remark and context lines on each side. Without debug info it
// quotes the instruction. It has no lines if the file is missing.
func (d *Document) excerpt(r remark, context int) excerpt {
	l := r.Location.Own()
	if l.IR {
		text, _, _ := strings.Cut(d.names.Module().Text(r.id), "\n")
		text, _ = clip(text, 0)
		return excerpt{First: l.Line, Lines: []string{text}, Caret: -1}
	}
	lines := d.file(r).lines()
	if l.Line < 1 || l.Line > len(lines) {
		return excerpt{}
	}
	x := excerpt{First: max(l.Line-context, 1), Caret: -1}
	for n := x.First; n <= min(l.Line+context, len(lines)); n++ {
		text := lines[n-1]
		if n == l.Line && 0 < l.Column && l.Column <= len(text) {
			text, x.Caret = clip(text, l.Column-1)
		} else {
			text, _ = clip(text, 0)
		}
		x.Lines = append(x.Lines, text)
	}
	return x
}

// clip cuts a long line down to the part around the byte at, and returns where that byte went.
func clip(line string, at int) (string, int) {
	const width, lead, ellipsis = 140, 60, "..."
	boundary := func(i int) int {
		for back := 1; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(line[i]); back++ {
			i--
		}
		return i
	}
	if len(line) > width && at > lead+len(ellipsis) {
		start := boundary(at - lead)
		line, at = ellipsis+line[start:], at-start+len(ellipsis)
	}
	if len(line) > width {
		line = line[:boundary(width)] + ellipsis
	}
	line = strings.TrimRight(line, "\r")
	return line, min(at, len(line))
}

// visible returns source text as it is shown.
func visible(text string) string { return source.Printable(strings.ReplaceAll(text, "\t", "    ")) }
