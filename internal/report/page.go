package report

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dsa-analysis/dsa/internal/parallel"
	"github.com/dsa-analysis/dsa/passes/source"
)

// What the page holds by default.
const (
	pageFindings = 200
	pageOthers   = 100 // labelled findings, and suppressed ones
	pageGroups   = 50
	pageItems    = 25 // of any other list
)

// A page is the data that the scripts in page/ draw. All its text is printable.
type page struct {
	header
	Facts      []string          `json:"facts"`
	Conclusion []string          `json:"conclusion"`
	Rules      []rule            `json:"rules"`
	Labels     map[string]string `json:"labels"`

	Findings   list[pageFinding] `json:"findings"`
	Labelled   list[pageFinding] `json:"labelled"`
	Suppressed list[pageFinding] `json:"suppressed"`
	Fixed      list[string]      `json:"fixed"`

	Causes    list[pageCause] `json:"causes"`
	Types     list[pageType]  `json:"types"`
	Outliving list[pageNote]  `json:"outliving"`
}

// A list knows how long it was before it was cut, so that the page can say so.
type list[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
}

// cutList converts the first limit items.
func cutList[T, U any](all []T, limit int, convert func(T) U) list[U] {
	return list[U]{Items: parallel.Map(head(all, limit), convert), Total: len(all)}
}

// A pageNote is a sentence about a place.
type pageNote struct {
	Message string `json:"message"`
	Where   string `json:"where"`
}

// A quotation is a note with the source around it.
type quotation struct {
	pageNote
	Inlined []string `json:"inlined,omitempty"`
	Line    int      `json:"line"`
	First   int      `json:"first"`
	Lines   []string `json:"lines,omitempty"`
	Marked  []string `json:"marked,omitempty"` // the note's line: before, at and after its token
}

type pageFinding struct {
	ID         string      `json:"id"`
	Rule       string      `json:"rule"`
	File       string      `json:"file"`
	Label      string      `json:"label,omitempty"`
	Suppressed string      `json:"suppressed,omitempty"`
	Headline   quotation   `json:"headline"`
	Story      []quotation `json:"story"`
	Stack      []string    `json:"stack,omitempty"`
	Layout     *layout     `json:"layout,omitempty"`
}

func (r *Report) page() page {
	limit := r.options.findingLimit(pageFindings)
	others := r.options.findingLimit(pageOthers)
	p := page{
		Rules:      rules,
		Labels:     map[string]string{},
		Findings:   cutList(r.findings, limit, r.pageFinding),
		Labelled:   cutList(r.labelled, others, r.pageFinding),
		Suppressed: cutList(r.suppressed, others, r.pageFinding),
		Fixed:      cutList(r.fixed, r.options.most(pageItems), func(e *entry) string { return source.Printable(e.formerly()) }),
		Outliving:  cutList(r.shownOutliving(), r.options.most(pageItems), r.pageNote),
	}
	p.header = r.header(len(p.Findings.Items) + len(p.Labelled.Items))
	p.Inputs = printable(p.Inputs)
	p.Causes, p.Types = r.pageMemory()
	p.Conclusion = slices.DeleteFunc(
		[]string{r.findingsSentence(), r.suppressedSentence(), r.fixedSentence()},
		func(sentence string) bool { return sentence == "" })
	for _, e := range slices.Concat(r.labelled, r.suppressed) {
		if e.Label != "" {
			p.Labels[e.Label] = labelTexts[e.Label].meaning
		}
	}
	if r.run != nil {
		p.Facts = r.run.facts()
	} else {
		p.Facts = printable(r.facts(p.Summary))
	}
	return p
}

func (r *Report) pageFinding(e *entry) pageFinding {
	const headlineContext = 2
	f := pageFinding{
		ID:       "finding-" + strings.ReplaceAll(e.Fingerprint, ":", "-"),
		Rule:     e.Rule,
		File:     source.Printable(r.file(e.Uses[0].remark).path),
		Label:    e.Label,
		Headline: r.quote(e.headline(), headlineContext),
		Story:    r.quoteSteps(e.steps()),
		Stack:    printable(e.Stack),
		Layout:   r.layout(e),
	}
	if e.Suppression != nil {
		f.Suppressed = source.Printable(e.Suppression.String())
	}
	return f
}

func (p *program) pageNote(r remark) pageNote {
	return pageNote{Message: source.Printable(r.Message), Where: where(p.position(r))}
}

func (p *program) quoteSteps(steps []step) []quotation {
	quotations := make([]quotation, len(steps))
	for i, s := range steps {
		quotations[i] = p.quote(s.remark, 0)
	}
	return quotations
}

func (p *program) quote(r remark, context int) quotation {
	l := p.position(r)
	x := p.excerpt(r, context)
	q := quotation{pageNote: p.pageNote(r), Line: l.Line, First: x.first}
	for caller := l.InlinedAt; caller != nil; caller = caller.InlinedAt {
		shown := *caller
		shown.File = p.fileAt(r.id, shown).path
		q.Inlined = append(q.Inlined, where(shown))
	}
	for _, line := range x.lines {
		q.Lines = append(q.Lines, visible(line))
	}
	if x.caret != noCaret {
		q.Marked = splitAtToken(x.lines[l.Line-x.first], x.caret)
	}
	return q
}

// splitAtToken returns a line before, at and after the word or the one character that starts at a byte.
func splitAtToken(line string, at int) []string {
	rest := strings.TrimLeftFunc(line[at:], func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	end := min(max(len(line)-len(rest), at+1), len(line))
	return []string{visible(line[:at]), visible(line[at:end]), visible(line[end:])}
}

func where(l source.Location) string {
	if l.Function == "" {
		return source.Printable(l.String())
	}
	return source.Printable(l.String() + " in " + l.Function)
}

func printable(texts []string) []string {
	var shown []string
	for _, text := range texts {
		shown = append(shown, source.Printable(text))
	}
	return shown
}
