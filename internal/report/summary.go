package report

import (
	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A summary is the figures of an analysis.
type summary struct {
	Closed              bool    `json:"closed"`
	Objects             tally   `json:"objects"`
	Accesses            tally   `json:"accesses"`
	ThroughPointers     tally   `json:"accessesThroughPointers"`
	Removable           int     `json:"removable"`
	IndirectCalls       int     `json:"indirectCalls"`
	MeanTargets         float64 `json:"meanTargets"`
	MergedContexts      int     `json:"mergedContexts"`
	UnknownInstructions int     `json:"unknownInstructions"`
	Outliving           int     `json:"outliving"`
}

type tally struct {
	Total int `json:"total"`
	typesafety.Tally
	Share float64 `json:"shareSafe"`
}

func tallyOf(t typesafety.Tally) tally { return tally{Total: t.Total(), Tally: t, Share: t.Share()} }

// summary returns nil for a run.
func (d *Document) summary() *summary {
	r := d.static
	if r == nil {
		return nil
	}
	return &summary{
		Closed:              r.Result.Closed(),
		Objects:             tallyOf(r.Objects),
		Accesses:            tallyOf(r.Accesses),
		ThroughPointers:     tallyOf(r.ThroughPointers),
		Removable:           r.Removable,
		IndirectCalls:       len(r.Result.Calls()),
		MeanTargets:         r.MeanTargets,
		MergedContexts:      len(r.Result.Merged()),
		UnknownInstructions: len(r.UnknownInstrs),
		Outliving:           len(r.Outliving),
	}
}

func (d *Document) inputs() []string {
	var names []string
	for _, file := range d.names.Module().Files {
		names = append(names, file.Name)
	}
	return names
}

// A cause is a reason for unknown verdicts.
type cause struct {
	Kind   string `json:"kind"`
	Symbol string `json:"symbol,omitempty"` // as a model would name it
	remark
}

// A gap is all the causes that have one kind and symbol.
type gap struct {
	cause
	Affected typesafety.Affected `json:"affected"`
}

// causeWords has the name of each kind of cause, and its sentence about a subject.
var causeWords = [...]struct{ name, subject, predicate string }{
	analysis.UnseenCall:   {"unseen-call", "a called function", "has neither a body nor a model"},
	analysis.Assembly:     {"assembly", "inline assembly", "may touch what it is given"},
	analysis.Forged:       {"forged", "an address", "is made from an integer of unknown origin"},
	analysis.Exposed:      {"exposed", "an address", "becomes an integer, which a forged address may equal"},
	analysis.Exported:     {"exported", "a symbol", "is exported, so code outside the module may use it"},
	analysis.Library:      {"library", "a library", "owns memory that no model gives a type"},
	analysis.Variadic:     {"variadic", "a variadic call", "passes arguments that cannot be followed"},
	analysis.UnknownInstr: {"unknown-instruction", "an instruction", "is not known to this version of dsa"},
}

func (d *Document) cause(c *analysis.Cause) cause {
	words := causeWords[c.Kind]
	r, name := cause{Kind: words.name}, ""
	if c.Callee != ir.NoID {
		r.Symbol, name = d.names.Module().Globals[c.Callee].Name, d.names.Symbol(c.Callee)
	}
	r.remark = d.remark(c.At, quoted(name, words.subject)+" "+words.predicate)
	return r
}

// gaps returns the first limit gaps of an analysis.
func (d *Document) gaps(limit int) []gap {
	if d.static == nil {
		return nil
	}
	return parallelMap(head(d.static.Gaps, limit), func(g typesafety.Gap) gap { return gap{d.cause(&g.Cause), g.Affected} })
}

// outliving returns the first limit stack objects that can outlive their frame.
func (d *Document) outliving(limit int) []remark {
	if d.static == nil {
		return nil
	}
	return parallelMap(head(d.static.Outliving, limit), func(site ir.ID) remark {
		return d.remark(site, "the address of "+quoted(d.names.Object(site).Name, "a stack object")+" can outlive its frame")
	})
}

func head[T any](all []T, limit int) []T { return all[:min(len(all), limit)] }
