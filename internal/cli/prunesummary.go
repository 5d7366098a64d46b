package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/prune"
	"github.com/dsa-analysis/dsa/passes/source"
)

// pruned is the result of dsa prune.
type pruned struct {
	Tracker       string        `json:"tracker"`
	Closed        bool          `json:"closed"` // outside code touches only what it is handed
	Registrations int           `json:"registrations"`
	Removed       int           `json:"removed"`
	Summary       []ruleCount   `json:"summary"`
	Calls         []prunedCall  `json:"calls"`
	Outliving     []stackObject `json:"outliving"`

	listed    bool // Calls is filled in
	untracked bool // the module calls no tracker, so it was not analysed
}

type verdictOnCall struct {
	Kind   prune.Kind   `json:"kind"`
	Action prune.Action `json:"action"`
	Rule   prune.Rule   `json:"rule"`
}

type ruleCount struct {
	verdictOnCall
	Count int `json:"count"`
}

type prunedCall struct {
	Line int `json:"line"` // of the IR
	verdictOnCall
	Object   string           `json:"object,omitempty"`
	Location source.Location  `json:"location"`
	Because  *source.Location `json:"because,omitempty"`
}

type stackObject struct {
	Object   string          `json:"object,omitempty"`
	Location source.Location `json:"location"`
}

func newPruned() *pruned {
	return &pruned{Summary: []ruleCount{}, Calls: []prunedCall{}, Outliving: []stackObject{}}
}

func (p *pruned) addPlan(names *source.Names, plan *prune.Plan) {
	counts := map[verdictOnCall]int{}
	for _, d := range plan.Decisions {
		v := verdictOnCall{d.Kind, d.Rule.Action(), d.Rule}
		counts[v]++
		if d.Kind.Registers() {
			p.Registrations++
			if v.Action == prune.Removed {
				p.Removed++
			}
		}
		if p.listed {
			p.Calls = append(p.Calls, newPrunedCall(names, d, v))
		}
	}
	for v, n := range counts {
		p.Summary = append(p.Summary, ruleCount{v, n})
	}
	slices.SortFunc(p.Summary, func(a, b ruleCount) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Rule, b.Rule))
	})
	for _, site := range plan.Outliving {
		p.Outliving = append(p.Outliving, stackObject{names.Object(site).Name, names.Locate(site)})
	}
}

func newPrunedCall(names *source.Names, d prune.Decision, v verdictOnCall) prunedCall {
	c := prunedCall{Line: names.LocateIR(d.At).Line, verdictOnCall: v, Location: names.Locate(d.At)}
	if d.Site != ir.NoID {
		c.Object = names.Object(d.Site).Name
		// The calls that register variables have no line of their own.
		if d.Kind == prune.Stack || d.Kind == prune.Global {
			if declared := names.Locate(d.Site); !declared.IR {
				c.Location = declared
			}
		}
	}
	if d.Because != ir.NoID {
		c.Because = new(names.Locate(d.Because))
	}
	return c
}

func (p *pruned) writeText(w io.Writer) error {
	if p.untracked {
		_, err := fmt.Fprintln(w, "No tracker calls: the module is unchanged. For a tracker of your own, give --tracker FILE.")
		return err
	}
	for _, c := range p.Calls {
		subject := strings.TrimSpace(c.Kind.String() + " " + c.Object)
		line := fmt.Sprintf("%s: %s %s: %s", c.Location, subject, c.Action, c.Rule.Meaning())
		if c.Because != nil {
			line += fmt.Sprintf(" (%s)", c.Because)
		}
		fmt.Fprintln(w, source.Printable(line))
	}
	if len(p.Calls) > 0 {
		fmt.Fprintln(w)
	}
	fmt.Fprintf(w, "%s: removed %d of %d registrations\n", source.Printable(p.Tracker), p.Removed, p.Registrations)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, s := range p.Summary {
		fmt.Fprintf(table, "  %s\t%s\t%5d\t%s\t%s\n", s.Kind, s.Action, s.Count, s.Rule, s.Rule.Meaning())
	}
	err := table.Flush()
	p.writeOutliving(w)
	if !p.Closed && slices.ContainsFunc(p.Summary, func(s ruleCount) bool { return s.Rule == prune.Escapes }) {
		fmt.Fprintln(w, "Outside code may use this module's symbols. If it is the whole program, --whole-program removes more.")
	}
	return err
}

func (p *pruned) writeOutliving(w io.Writer) {
	const few = 5
	if len(p.Outliving) > 0 {
		fmt.Fprintf(w, "Stack objects that can outlive their frame: %d\n", len(p.Outliving))
	}
	for i, o := range p.Outliving {
		if i == few && !p.listed {
			fmt.Fprintf(w, "  and %d more, which --list shows\n", len(p.Outliving)-few)
			return
		}
		line := fmt.Sprintf("  %s: %s in %s", o.Location, cmp.Or(o.Object, "a variable"), o.Location.Function)
		fmt.Fprintln(w, source.Printable(line))
	}
}
