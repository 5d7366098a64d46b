package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/tracker"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run INPUT... [-- ARGS]",
		Short: "Run a program, and report the type conflicts that really happen",
		Long: `Run analyses a program, adds tracking of what was not proved safe, builds it with clang and
runs it. It then reports the memory that was read as another type than it was written with.

The standard streams and the exit status are the program's own. The report follows on
standard error, unless -o names a file. The status is 1 instead for a finding under
--fail-on, and for a contradiction under --verify.`,
		Example: `  dsa run prog.c -- input.txt
  dsa run -p build --ldflags -lz -o report.html -- input.txt
  dsa run prog.c --cflags -O2 --fail-on unsafe
  dsa run prog.c --verify`,
	}
	p, opts, out := a.programFlags(cmd), trackingFlags(cmd), outputFlag(cmd)
	style := reportFlags(cmd, out)
	cmd.Flags().Lookup("output").DefValue = "standard error"
	ldflags := cmd.Flags().StringArray("ldflags", nil, "pass `FLAGS` to clang when it links, such as -lz")
	trace := cmd.Flags().String("trace", "", "run nothing, but report the `FILE` that a build from dsa instrument wrote")
	failOn := choiceFlag(cmd, "fail-on", "exit with status 1 on a finding without a label", "", "unsafe")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var arguments []string
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, arguments = args[:dash], args[dash:]
		}
		if *trace != "" && len(arguments) > 0 {
			return usageError(cmd, errors.New("--trace runs nothing, so it takes no arguments for the program"))
		}
		if *trace == "" && !cmd.Flags().Changed("output") {
			out.path = os.Stderr.Name()
		}
		linkFlags, err := splitFlags("ldflags", *ldflags)
		if err != nil {
			return err
		}
		r, err := p.analyzeLinked(cmd.Context(), args, false)
		if err != nil {
			return err
		}
		plan, err := instrument.New(r, *opts)
		if err != nil {
			return err
		}
		var run tracker.Run
		if *trace != "" {
			run.Trace, err = os.ReadFile(*trace)
		} else {
			run, err = p.execute(cmd.Context(), r.Module(), plan, linkFlags, arguments)
		}
		if err != nil {
			return err
		}

		names := source.New(r.Module())
		outcome, err := plan.ReadTrace(run.Trace, names)
		if err != nil && *trace != "" {
			return fmt.Errorf("%s: %w: give the inputs and flags that dsa instrument had", *trace, err)
		} else if err != nil {
			return err
		}
		if err := writeOutcome(outcome, plan, names, style); err != nil {
			return err
		}
		counts := func(f *typesafety.Finding) bool { return style.all || f.Label == typesafety.NoLabel }
		if len(outcome.Contradictions) > 0 || *failOn != "" && slices.ContainsFunc(outcome.Findings, counts) {
			return statusFindings
		}
		return exitStatus(run.Status)
	}
	return cmd
}

// execute builds an instrumented program and runs it.
func (p *program) execute(ctx context.Context, m *ir.Module, plan *instrument.Program, linkFlags, args []string) (run tracker.Run, err error) {
	if id, ok := m.Lookup("main"); !ok || !m.Globals[id].Defined {
		return run, errors.New("the program has no main function: to track a library, use dsa instrument")
	}
	name, _, _ := strings.Cut(filepath.Base(m.Files[0].Name), ".")
	err = p.withWorkshop(ctx, func(ctx context.Context, w *tracker.Workshop) error {
		end := p.app.phase("build")
		program, err := w.Build(ctx, name, plan.WriteIR, linkFlags)
		if end(); err == nil {
			run, err = w.Run(program, args)
		}
		return err
	})
	if run.Signal != nil {
		fmt.Fprintf(os.Stderr, "dsa: the program was ended by a signal: %s\n", run.Signal)
	}
	return run, err
}

// writeOutcome writes the report of a run, and its contradictions on standard error.
func writeOutcome(outcome *instrument.Outcome, plan *instrument.Program, names *source.Names, style *reportStyle) error {
	counts := savingCounts(plan.Savings())
	if outcome.Verified {
		counts = []report.Count{
			{Key: "observations", Text: "Observations held against the analysis", Value: int64(outcome.Observations)},
			{Key: "contradictions", Text: "Contradictions", Value: int64(len(outcome.Contradictions))},
		}
	}
	document := report.Observed(names, outcome.Findings, counts)
	if err := style.out.write(func(w io.Writer) error { return document.Write(w, style.options()) }); err != nil {
		return err
	}
	for _, c := range outcome.Contradictions {
		fmt.Fprintln(os.Stderr, source.Printable(describeContradiction(names, c)))
	}
	if len(outcome.Contradictions) > 0 {
		fmt.Fprintln(os.Stderr, "dsa: this is a fault in dsa or in a model, unless the program left its objects or used freed memory")
	}
	return nil
}

var claimWords = [...]string{
	instrument.PointsTo:   "this access touched an object outside its points-to set, the one at",
	instrument.Callees:    "this call reached a function that is not among its callees, the one at",
	instrument.Unreached:  "this function was called unreachable, but it ran at",
	instrument.Unescaped:  "this access was called safe, but it touched the escaped object at",
	instrument.SafeAccess: "this access was called safe, but a byte of it had two types at",
	instrument.SafeObject: "this object was called safe, but a byte of it had two types at",
}

func describeContradiction(names *source.Names, c instrument.Contradiction) string {
	return fmt.Sprintf("%s: contradiction: %s %s [IR lines %d and %d]", names.Locate(c.At), claimWords[c.Claim],
		names.Locate(c.Witness), names.LocateIR(c.At).Line, names.LocateIR(c.Witness).Line)
}
