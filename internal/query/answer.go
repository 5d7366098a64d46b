package query

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// An Answer is the result of a query, or the reason that it has none.
type Answer struct {
	Query   string `json:"query"`
	Result  result `json:"answer,omitempty"`
	Partial bool   `json:"partial,omitempty"` // as in [Value]
	Error   string `json:"error,omitempty"`
}

// A result is what one verb returns. As text it is a summary and a table.
type result interface {
	text() (summary string, rows [][]string)
}

// PartialNote is the warning for a [Value] that is Partial.
const PartialNote = "the optimiser left a variable out of some code; only the rest is covered"

// WriteText writes an answer that has no error: the query and a summary, then indented rows.
func (a *Answer) WriteText(w io.Writer) error {
	summary, rows := a.Result.text()
	if a.Partial {
		summary += " (" + PartialNote + ")"
	}
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = source.Printable(row[i])
		}
		fmt.Fprintln(columns, "  "+strings.Join(row, "\t"))
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%s: %s\n", source.Printable(a.Query), summary)
	for row := range strings.Lines(table.String()) {
		_, err = fmt.Fprintln(w, strings.TrimRight(row, " \n"))
	}
	return err
}

// count spells a number of things, and adds those outside the module if external is set.
func count(n int, noun string, external bool, outside string) string {
	text := fmt.Sprintf("%d %ss", n, noun)
	if n == 1 {
		text = "1 " + noun
	}
	if external {
		text += ", and " + outside
	}
	return text
}

type objectsResult struct {
	Objects  []describe.Object `json:"objects"`
	External bool              `json:"external"`
}

func (r objectsResult) text() (summary string, rows [][]string) {
	for _, o := range r.Objects {
		rows = append(rows, []string{o.Location.Own().String(), o.Class, o.Verdict, o.Title()})
	}
	return count(len(rows), "object", r.External, "all that unseen code can reach"), rows
}

type functionsResult struct {
	Functions []describe.Object `json:"functions"`
	External  bool              `json:"external"`
	Typed     []describe.Object `json:"typed"` // while all guards hold; it may have functions that External stands for
}

// text lists the typed functions first. It marks the others, if there are any.
func (r functionsResult) text() (summary string, rows [][]string) {
	type identity struct{ symbol, location string }
	typed := map[identity]bool{}
	for _, f := range r.Typed {
		typed[identity{f.Symbol, f.Location.String()}] = true
		rows = append(rows, []string{f.Location.String(), f.Name})
	}
	for _, f := range r.Functions {
		if !typed[identity{f.Symbol, f.Location.String()}] {
			rows = append(rows, []string{f.Location.String(), f.Name, "only if a guard fails"})
		}
	}
	summary = count(len(rows), "function", r.External, "unseen code")
	if len(r.Typed) < len(rows) {
		summary += fmt.Sprintf("; %d typed", len(r.Typed))
	}
	return summary, rows
}

type mayResult struct {
	May     bool `json:"may"`
	yes, no string
}

func (r mayResult) text() (string, [][]string) {
	if r.May {
		return r.yes, nil
	}
	return r.no, nil
}

type modRefResult struct {
	Mod bool `json:"mod"`
	Ref bool `json:"ref"`
}

func (r modRefResult) text() (string, [][]string) {
	switch {
	case r.Mod && r.Ref:
		return "may read and write", nil
	case r.Mod:
		return "may write", nil
	case r.Ref:
		return "may read", nil
	default:
		return "neither reads nor writes", nil
	}
}

type flagsResult struct {
	Flags []string `json:"flags"`
}

func (r flagsResult) text() (string, [][]string) { return list(r.Flags), nil }

type typesResult struct {
	Types []string `json:"types"`
}

func (r typesResult) text() (string, [][]string) { return list(r.Types), nil }

func list(words []string) string { return cmp.Or(strings.Join(words, ", "), "none") }

type verdictResult struct {
	Verdict typesafety.Verdict `json:"verdict"`
}

func (r verdictResult) text() (string, [][]string) { return r.Verdict.String(), nil }

type fieldsResult struct {
	Fields []describe.Field `json:"fields"`
}

func (r fieldsResult) text() (summary string, rows [][]string) {
	for _, f := range r.Fields {
		rows = append(rows, []string{f.Offsets(), f.Type, f.Verdict.String(), f.Name})
	}
	return count(len(rows), "field", false, ""), rows
}
