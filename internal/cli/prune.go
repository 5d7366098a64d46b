package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/input"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/prune"
	"github.com/dsa-analysis/dsa/passes/source"
)

func (a *app) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune INPUT... -o OUT",
		Short: "Remove the registrations that a run-time tracker does not need",
		Long: `Prune takes a module that is instrumented for a run-time tracker, and removes each
registration that no look-up can need. For SAFECode it also completes checks.
Several inputs are linked into one module. One that calls no tracker is written as it is.

The summary goes to standard output, or to standard error if the module does (-o -).`,
		Example: `  dsa prune prog.ll -o pruned.ll
  dsa prune main.bc halo.bc -o pruned.bc
  dsa prune prog.ll --dry-run --list
  dsa prune prog.ll -o pruned.ll --sink 'shmem_*'
  dsa prune prog.ll -o pruned.ll --tracker my.tracker`,
		Annotations: map[string]string{writesIR: ""},
	}
	p := &pruner{program: a.programFlags(cmd), sinks: sinkFlag(cmd)}
	flags := cmd.Flags()
	flags.StringVarP(&p.path, "output", "o", "", "write the pruned module to `FILE`; - is standard output")
	flags.StringVar(&p.tracker, "tracker", "",
		"the tracker: "+strings.Join(prune.Builtins(), ", ")+" or a `FILE` that describes one (default: from its calls)")
	flags.BoolVar(&p.dryRun, "dry-run", false, "write only the summary")
	flags.BoolVar(&p.list, "list", false, "in text, list each call with the reason that it stays or goes")
	p.format = choiceFlag(cmd, "format", "format of the summary", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return p.run(cmd.Context(), args) }
	return cmd
}

// A pruner is the flags of dsa prune.
type pruner struct {
	*program
	path    string
	tracker string
	sinks   *[]string
	dryRun  bool
	list    bool
	format  *string
}

func (p *pruner) run(ctx context.Context, inputs []string) error {
	if p.path == "" && !p.dryRun {
		return usageError(p.cmd, errors.New("name the output with -o, or give --dry-run"))
	}
	for _, name := range inputs {
		if len(inputs) > 1 && !p.dryRun && input.Spare(name, p.path) != nil {
			return fmt.Errorf("%s would be replaced by all inputs, linked: name another file with -o", name)
		}
	}
	tracker, err := readTracker(p.tracker)
	if err != nil {
		return err
	}
	m, err := p.loadAsOneFile(ctx, inputs)
	if err != nil {
		return err
	}
	if tracker == nil {
		tracker, err = prune.Recognize(m)
		if err != nil && !errors.Is(err, prune.ErrNoTracker) {
			return fmt.Errorf("%w: name its tracker with --tracker", err)
		}
	}
	if tracker == nil || !tracker.UsedBy(m) {
		return p.passThrough(ctx, m, tracker)
	}
	return p.prune(ctx, m, tracker)
}

// loadAsOneFile loads the inputs as a module that can be rewritten.
func (p *program) loadAsOneFile(ctx context.Context, inputs []string) (*ir.Module, error) {
	m, err := p.load(ctx, inputs)
	if err != nil || len(m.Files) == 1 {
		return m, err
	}
	linked, err := p.input.Link(ctx, m.Files)
	if err != nil {
		return nil, err
	}
	return p.parse(ctx, linked)
}

// passThrough writes a module as it is. A build may prune each of its files, and some call no tracker.
func (p *pruner) passThrough(ctx context.Context, m *ir.Module, tracker *prune.Tracker) error {
	summary := newPruned()
	summary.untracked = true
	if tracker != nil {
		summary.Tracker = tracker.Name
	}
	return p.write(ctx, summary, func(w io.Writer) error { return m.Files[0].Rewrite(w, nil) })
}

func (p *pruner) prune(ctx context.Context, m *ir.Module, tracker *prune.Tracker) error {
	opts, err := p.options()
	if err != nil {
		return err
	}
	opts, err = tracker.Options(m, opts)
	if err != nil {
		return err
	}
	r, err := p.solve(ctx, m, opts)
	if err != nil {
		return err
	}

	defer p.app.phase("prune")()
	plan, err := prune.New(r, tracker, *p.sinks)
	if err != nil {
		return err
	}
	summary := newPruned()
	summary.Tracker = tracker.Name
	summary.Closed = r.Closed()
	summary.listed = p.list || *p.format == "json"
	summary.addPlan(source.New(m), plan)
	return p.write(ctx, summary, plan.Write)
}

func (p *pruner) write(ctx context.Context, summary *pruned, writeIR func(io.Writer) error) error {
	out := &output{path: "-"}
	if !p.dryRun {
		if err := p.input.WriteModule(ctx, p.path, writeIR); err != nil {
			return err
		}
		if p.path == "-" {
			out.path = os.Stderr.Name()
		}
	}
	return out.writeAs(*p.format, summary, summary.writeText)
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
