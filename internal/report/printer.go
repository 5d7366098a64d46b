package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dsa-analysis/dsa/passes/source"
)

// A style is the parameter of an escape sequence.
type style string

const (
	plain   style = ""
	bold    style = "1"
	dim     style = "2"
	red     style = "1;31"
	green   style = "1;32"
	magenta style = "1;35"
	cyan    style = "1;36"
)

// A printer builds text in the manner of a compiler's messages.
type printer struct {
	*program
	color bool
	text  strings.Builder
}

// put appends text, which may come from the input and so is escaped.
func (p *printer) put(s style, format string, args ...any) {
	text := source.Printable(fmt.Sprintf(format, args...))
	if p.color && s != plain {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	p.text.WriteString(text)
}

func (p *printer) endLine() { p.text.WriteByte('\n') }

func (p *printer) line(s style, format string, args ...any) {
	p.put(s, format, args...)
	p.endLine()
}

// putRemark leaves the line open.
func (p *printer) putRemark(r remark, s style, severity string) {
	l := p.position(r)
	p.put(bold, "%s: ", l)
	p.put(s, "%s: ", severity)
	if l.Function != "" {
		p.put(plain, "in %s: ", l.Function)
	}
	p.put(plain, "%s", r.Message)
}

func (p *printer) printNote(r remark) {
	p.putRemark(r, cyan, "note")
	p.endLine()
}

// printExcerpt quotes the line of a remark, if it can be found, with a caret under its column.
func (p *printer) printExcerpt(r remark) {
	x := p.excerpt(r, 0)
	if len(x.lines) == 0 {
		return
	}
	number := fmt.Sprintf("%5d", x.first)
	p.put(dim, "%s | ", number)
	p.line(plain, "%s", visible(x.lines[0]))
	if x.caret != noCaret {
		p.put(dim, "%*s | ", len(number), "")
		p.line(green, "%*s^", utf8.RuneCountInString(visible(x.lines[0][:x.caret])), "")
	}
}

func (p *printer) flush(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}
