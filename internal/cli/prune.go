package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/prune"
	"github.com/dsa-analysis/dsa/passes/source"
)

func (a *app) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune INPUT -o OUT",
		Short: "Remove the registrations that a run-time tracker does not need",
		Long: `Prune takes a module that is instrumented for a run-time tracker, and removes each
registration that no look-up can need. For SAFECode it also completes checks.

The summary goes to standard output, or to standard error if the module does (-o -).`,
		Example: `  dsa prune prog.ll -o pruned.ll
  dsa prune prog.ll --dry-run --list
  dsa prune prog.ll -o pruned.ll --sink 'shmem_*'
  dsa prune prog.ll -o pruned.ll --tracker my.tracker`,
		Annotations: map[string]string{writesIR: ""},
	}
	p, flags := a.programFlags(cmd), cmd.Flags()
	path := flags.StringP("output", "o", "", "write the pruned module to `FILE`; - is standard output")
	name := flags.String("tracker", "", "the tracker: "+strings.Join(prune.Builtins(), ", ")+" or a `FILE` that describes one (default: from its calls)")
	sinks := sinkFlag(cmd)
	dryRun := flags.Bool("dry-run", false, "write only the summary")
	list := flags.Bool("list", false, "in text, list each call with the reason that it stays or goes")
	format := choiceFlag(cmd, "format", "format of the summary", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *path == "" && !*dryRun {
			return usageError(cmd, errors.New("name the output with -o, or give --dry-run"))
		}
		tracker, err := readTracker(*name)
		if err != nil {
			return err
		}
		opts, err := p.options()
		if err != nil {
			return err
		}
		m, err := p.load(cmd.Context(), args)
		if err != nil {
			return err
		}
		if tracker == nil {
			if tracker, err = prune.Recognize(m); err != nil {
				return fmt.Errorf("%w: name its tracker with --tracker", err)
			}
		}
		if opts, err = tracker.Options(m, opts); err != nil {
			return err
		}
		r, err := p.solve(cmd.Context(), m, opts)
		if err != nil {
			return err
		}
		defer a.phase("prune")()
		plan, err := prune.New(r, tracker, *sinks)
		if err != nil {
			return err
		}
		summary := &output{path: "-"}
		if !*dryRun {
			if err := outfile.Write(*path, plan.Write); err != nil {
				return err
			}
			if *path == "-" {
				summary.path = os.Stderr.Name()
			}
		}
		result := newPruned(m, tracker, plan, *list || *format == "json")
		result.Closed = r.Closed()
		return summary.writeAs(*format, result, result.writeText)
	}
	return cmd
}

// sinkFlag adds --sink.
func sinkFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("sink", nil, "keep the objects that are passed to functions that match `GLOB`")
}

// readTracker returns the tracker that --tracker names, or nil if it is not given.
func readTracker(name string) (*prune.Tracker, error) {
	if t := prune.Builtin(strings.ToLower(name)); t != nil || name == "" {
		return t, nil
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("--tracker takes %s or a file: %w", strings.Join(prune.Builtins(), ", "), err)
	}
	return prune.Parse(name, string(text))
}

// pruned is the result of dsa prune.
type pruned struct {
	Tracker       string        `json:"tracker"`
	Closed        bool          `json:"closed"` // outside code touches only what it is handed
	Registrations int           `json:"registrations"`
	Removed       int           `json:"removed"`
	Summary       []ruleCount   `json:"summary"`
	Calls         []prunedCall  `json:"calls"`
	Outliving     []stackObject `json:"outliving"`

	listed bool // Calls is filled in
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

func newPruned(m *ir.Module, tracker *prune.Tracker, plan *prune.Plan, listed bool) *pruned {
	p := &pruned{Tracker: tracker.Name, Summary: []ruleCount{}, Calls: []prunedCall{}, Outliving: []stackObject{}, listed: listed}
	names, counts := source.New(m), map[verdictOnCall]int{}
	for _, d := range plan.Decisions {
		v := verdictOnCall{d.Kind, d.Rule.Action(), d.Rule}
		counts[v]++
		if d.Kind.Registers() {
			p.Registrations++
			if v.Action == prune.Removed {
				p.Removed++
			}
		}
		if listed {
			p.Calls = append(p.Calls, newPrunedCall(names, d, v))
		}
	}
	for v, n := range counts {
		p.Summary = append(p.Summary, ruleCount{v, n})
	}
	slices.SortFunc(p.Summary, func(a, b ruleCount) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Rule, b.Rule)) })
	for _, site := range plan.Outliving {
		p.Outliving = append(p.Outliving, stackObject{names.Object(site).Name, names.Locate(site)})
	}
	return p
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
	for _, c := range p.Calls {
		line := fmt.Sprintf("%s: %s %s: %s", c.Location, strings.TrimSpace(c.Kind.String()+" "+c.Object), c.Action, c.Rule.Meaning())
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
		fmt.Fprintf(w, "  %s\n", source.Printable(o.Location.String()+": "+cmp.Or(o.Object, "a variable")+" in "+o.Location.Function))
	}
}
