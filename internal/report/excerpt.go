package report

import (
	"strings"
	"unicode/utf8"

	"github.com/dsa-analysis/dsa/passes/source"
)

// An excerpt is some lines around a remark.
type excerpt struct {
	first int // the number of lines[0]
	lines []string
	caret int // the byte of the remark's line that it points at, or noCaret
}

const noCaret = -1

// excerpt quotes the line of a remark and context lines on each side. Without debug info it
// quotes the instruction. It has no lines if the file is missing.
func (p *program) excerpt(r remark, context int) excerpt {
	l := r.Location.Own()
	if !r.hasLine {
		instruction, _, _ := strings.Cut(p.names.Module().Text(r.id), "\n")
		instruction, _ = clip(instruction, 0)
		return excerpt{first: int(r.Line), lines: []string{instruction}, caret: noCaret}
	}
	text := p.file(r).text()
	if !text.has(l.Line) {
		return excerpt{caret: noCaret}
	}
	x := excerpt{first: max(l.Line-context, 1), caret: noCaret}
	for n := x.first; n <= l.Line+context && text.has(n); n++ {
		line := text.line(n)
		if n == l.Line && 0 < l.Column && l.Column <= len(line) {
			line, x.caret = clip(line, l.Column-1)
		} else {
			line, _ = clip(line, 0)
		}
		x.lines = append(x.lines, line)
	}
	return x
}

// clip cuts a long line down to the part around the byte at, and returns where that byte went.
func clip(line string, at int) (string, int) {
	const (
		width    = 140
		lead     = 60 // bytes that are kept before at
		ellipsis = "..."
	)
	if len(line) > width && at > lead+len(ellipsis) {
		start := runeStart(line, at-lead)
		line = ellipsis + line[start:]
		at += len(ellipsis) - start
	}
	if len(line) > width {
		line = line[:runeStart(line, width)] + ellipsis
	}
	return line, at
}

// runeStart returns where the character begins that has the byte at i.
func runeStart(text string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}

// visible returns source text as it is shown.
func visible(text string) string { return source.Printable(strings.ReplaceAll(text, "\t", "    ")) }
