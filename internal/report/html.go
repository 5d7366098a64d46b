package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

var (
	//go:embed page/style.css
	pageStyle string
	//go:embed page/script.js
	pageScript string
)

// pageFrame takes the hashes of the style and the script, the style, the data and the script.
// The policy lets nothing else run or load.
const pageFrame = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'">
<title>dsa</title>
<style>%s</style>
<body>
<noscript>This report needs JavaScript. dsa writes the same findings as text, JSON and SARIF.</noscript>
<script id="data" type="application/json">%s</script>
<script>%s</script>
</html>
`

// What the page holds by default.
const (
	pageFindings = 200
	pageLabelled = 100
	pageRows     = 25 // of each table
)

// A page is the data that the script draws.
type page struct {
	header
	Findings  []pageFinding `json:"findings"`
	Gaps      []pageRow     `json:"gaps"`
	Outliving []pageRow     `json:"outliving"`
}

type pageRow struct {
	Message string `json:"message"`
	Where   string `json:"where"`
	typesafety.Affected
}

type pageFinding struct {
	Message  string      `json:"message"`
	Label    string      `json:"label,omitempty"`
	Evidence string      `json:"evidence"`
	Accesses int         `json:"accesses"`
	Remarks  []quotation `json:"remarks"`
	Layout   *layout     `json:"layout,omitempty"`
	Graph    []node      `json:"graph,omitempty"`
}

// A quotation is a remark with the source around it.
type quotation struct {
	Message string   `json:"message"`
	Where   string   `json:"where"`
	Inlined []string `json:"inlined,omitempty"`
	Line    int      `json:"line"`
	First   int      `json:"first"`
	Lines   []string `json:"lines,omitempty"`
	Marked  []string `json:"marked,omitempty"` // the remark's line: before, at and after its token
}

func (d *Document) writeHTML(w io.Writer, opts Options) error {
	limit := cmp.Or(opts.Limit, opts.most(pageFindings))
	s := d.choose(limit, min(limit, opts.most(pageLabelled)))
	data, err := json.Marshal(page{ // which escapes <, so no text can end the script element
		header:    d.header(opts, s),
		Findings:  parallelMap(s.entries, d.pageFinding),
		Gaps:      parallelMap(d.gaps(opts.most(pageRows)), func(g gap) pageRow { return d.pageRow(g.remark, g.Affected) }),
		Outliving: parallelMap(d.outliving(opts.most(pageRows)), func(r remark) pageRow { return d.pageRow(r, typesafety.Affected{}) }),
	})
	if err != nil {
		return err
	}
	// Browsers turn CRLF into LF before they hash, and git may have done the reverse.
	style, script := strings.ReplaceAll(pageStyle, "\r\n", "\n"), strings.ReplaceAll(pageScript, "\r\n", "\n")
	_, err = fmt.Fprintf(w, pageFrame, policyHash(style), policyHash(script), style, data, script)
	return err
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

func (d *Document) pageRow(r remark, affected typesafety.Affected) pageRow {
	return pageRow{Message: source.Printable(r.Message), Where: where(d.position(r)), Affected: affected}
}

func (d *Document) pageFinding(e *entry) pageFinding {
	f := pageFinding{Message: source.Printable(e.Message), Label: e.Label, Evidence: e.Evidence, Accesses: e.finding.Accesses}
	for _, r := range e.remarks() {
		f.Remarks = append(f.Remarks, d.quote(r))
	}
	f.Layout, f.Graph = d.layout(e), d.graph(e)
	return f
}

func (d *Document) quote(r remark) quotation {
	const context = 2
	l, x := d.position(r), d.excerpt(r, context)
	q := quotation{Message: source.Printable(r.Message), Where: where(l), Line: l.Line, First: x.First}
	for caller := l.InlinedAt; caller != nil; caller = caller.InlinedAt {
		q.Inlined = append(q.Inlined, where(*caller))
	}
	for _, line := range x.Lines {
		q.Lines = append(q.Lines, visible(line))
	}
	if x.Caret >= 0 && len(x.Lines) > 0 {
		line := x.Lines[l.Line-x.First]
		rest := strings.TrimLeftFunc(line[x.Caret:], func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		end := min(max(len(line)-len(rest), x.Caret+1), len(line))
		q.Marked = []string{visible(line[:x.Caret]), visible(line[x.Caret:end]), visible(line[end:])}
	}
	return q
}

func where(l source.Location) string {
	if l.Function == "" {
		return source.Printable(l.String())
	}
	return source.Printable(l.String() + " in " + l.Function)
}
