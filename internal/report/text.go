package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// What the text report shows by default, so that it fits a screen.
const (
	textFindings = 10
	textDetailed = 3 // of those, the ones with notes and source lines
	textGaps     = 5
	textOutlives = 2
)

// A style is the parameter of an escape sequence.
type style string

const (
	plain   style = ""
	bold    style = "1"
	dim     style = "2"
	green   style = "1;32"
	magenta style = "1;35"
	cyan    style = "1;36"
)

// A printer builds the text report.
type printer struct {
	*Document
	Options
	strings.Builder
}

// put appends text, which may come from the input and so is escaped.
func (p *printer) put(s style, format string, args ...any) {
	text := source.Printable(fmt.Sprintf(format, args...))
	if p.Color && s != plain {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	p.WriteString(text)
}

func (p *printer) line(s style, format string, args ...any) {
	p.put(s, format, args...)
	p.WriteByte('\n')
}

func (p *printer) heading(text string) {
	p.WriteByte('\n')
	p.line(bold, "%s", text)
}

// most returns how many items of a list to show.
func (o Options) most(usual int) int {
	if o.All {
		return math.MaxInt
	}
	return usual
}

// selection returns the findings for a format that leaves out the labelled ones by default.
func (d *Document) selection(opts Options, usual int) selection {
	limit := cmp.Or(opts.Limit, opts.most(usual))
	return d.choose(limit, min(limit, opts.most(0)))
}

func (d *Document) writeText(w io.Writer, opts Options) error {
	p := &printer{Document: d, Options: opts}
	p.printSummary()
	p.printFindings()
	p.printGaps()
	p.printOutliving()
	if opts.Objects && d.static != nil {
		p.printObjects()
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *printer) printSummary() {
	for _, c := range p.counts {
		p.line(plain, "%s", c)
	}
	s := p.summary()
	if s == nil {
		return
	}
	p.line(bold, "%-20s%9s%9s%9s%9s%12s", "", "total", "safe", "unsafe", "unknown", "share safe")
	p.printTally("objects", s.Objects)
	p.printTally("loads and stores", s.Accesses)
	p.printTally("  through pointers", s.ThroughPointers)
	if s.Closed {
		p.line(plain, "Closed program: outside code touches only what it is handed.")
	} else {
		p.line(plain, "Open module: outside code may use all that is exported (see --whole-program).")
	}
	p.line(plain, "Removable registrations: %d. Indirect calls: %d, with %.1f targets on average.", s.Removable, s.IndirectCalls, s.MeanTargets)
	p.line(plain, "Merged contexts: %d. Unknown instructions: %d. Stack objects that can outlive their frame: %d.",
		s.MergedContexts, s.UnknownInstructions, s.Outliving)
}

func (p *printer) printTally(name string, t tally) {
	percent := math.Floor(1000*t.Share+1e-9) / 10 // so that only all is 100%
	p.line(plain, "%-20s%9d%9d%9d%9d%11.1f%%", name, t.Total, t.Safe, t.Unsafe, t.Unknown, percent)
}

func (p *printer) printFindings() {
	usual, detailed := textFindings, p.most(max(textDetailed, p.Limit))
	if p.static == nil {
		usual, detailed = math.MaxInt, math.MaxInt // what really happened is all worth reading
	}
	s := p.selection(p.Options, usual)
	for i, e := range s.entries {
		if i <= detailed {
			p.WriteByte('\n')
		}
		p.printEntry(e, i < detailed)
	}
	p.WriteByte('\n')
	switch {
	case s.more:
		p.put(plain, "These are the strongest %d findings. --limit N shows N in full, and --all every one.", len(s.entries))
	case len(s.entries) == 0:
		p.put(green, "No findings.")
	case len(s.entries) > detailed:
		p.put(plain, "%d findings. --limit N shows N in full.", len(s.entries))
	default:
		p.put(plain, "%s.", plural(len(s.entries), "finding", "findings"))
	}
	if s.folded > 0 && !s.more {
		p.put(plain, " --all adds %d that the language allows or the compiler made.", s.folded)
	}
	p.WriteByte('\n')
}

func (p *printer) printEntry(e *entry, detailed bool) {
	remarks := e.remarks()
	tags := []string{e.Evidence}
	if e.Label != "" {
		tags = append(tags, e.Label)
	}
	if e.Affected != nil && e.Affected.Accesses > 0 {
		tags = append(tags, plural(e.Affected.Accesses, "access", "accesses"))
	}
	p.printRemark(remarks[0], magenta, "warning")
	p.line(dim, " [%s]", strings.Join(tags, ", "))
	if !detailed {
		return
	}
	p.printExcerpt(remarks[0])
	for i, r := range remarks[1:] {
		p.printRemark(r, cyan, "note")
		p.WriteByte('\n')
		if i+1 < len(e.Uses) {
			p.printExcerpt(r)
		}
	}
}

// printRemark leaves the line open.
func (p *printer) printRemark(r remark, s style, severity string) {
	l := p.position(r)
	p.put(bold, "%s: ", l)
	p.put(s, "%s: ", severity)
	if l.Function != "" {
		p.put(plain, "in %s: ", l.Function)
	}
	p.put(plain, "%s", r.Message)
}

func (p *printer) printExcerpt(r remark) {
	x := p.excerpt(r, 0)
	if len(x.Lines) == 0 {
		return
	}
	number := fmt.Sprintf("%5d", x.First)
	p.put(dim, "%s | ", number)
	p.line(plain, "%s", visible(x.Lines[0]))
	if x.Caret >= 0 {
		p.put(dim, "%*s | ", len(number), "")
		p.line(green, "%*s^", utf8.RuneCountInString(visible(x.Lines[0][:x.Caret])), "")
	}
}

func (p *printer) printGaps() {
	gaps := p.gaps(p.most(textGaps))
	if len(gaps) == 0 {
		return
	}
	p.heading("Costliest causes of unknown verdicts (--models FILE describes a function):")
	p.line(dim, "%9s%9s", "accesses", "objects")
	for _, g := range gaps {
		p.put(plain, "%9d%9d  %s", g.Affected.Accesses, g.Affected.Objects, g.Message)
		p.line(dim, " (%s)", p.position(g.remark))
	}
}

func (p *printer) printOutliving() {
	for i, r := range p.outliving(p.most(textOutlives)) {
		if i == 0 {
			p.WriteByte('\n')
		}
		p.printRemark(r, cyan, "note")
		p.WriteByte('\n')
	}
}

func (p *printer) printObjects() {
	p.heading("Objects:")
	sites := p.static.Result.Sites()
	for i := range sites {
		o := p.object(sites[i].At)
		p.printRemark(o.remark, cyan, typesafety.VerdictOf(sites[i].Status).String())
		if typesafety.Removable(&sites[i]) {
			p.put(green, " [removable]")
		}
		p.WriteByte('\n')
	}
}
