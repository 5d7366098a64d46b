package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/input"
	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/tracker"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument"
	"github.com/dsa-analysis/dsa/passes/typeart"
)

// An instrumented is a rewritten module, the file that goes with it, and its summary.
type instrumented struct {
	writeIR, writeSupport func(io.Writer) error
	counts                []report.Count
}

func (a *app) instrumentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "instrument INPUT... -o OUT",
		Short: "Add run-time tracking of what was not proved safe, for your own build",
		Long: `Instrument writes the program as one LLVM module that tracks the types of what was not
proved safe, and the runtime's source, ` + tracker.RuntimeFile + `, beside it. Compile both with clang.
The program appends what it finds to $DSA_TRACE, or dsa.trace; dsa run --trace reports that.

With --tracker typeart it writes TypeART's calls, already pruned, and ` + typeart.TypesFile + `.
The summary goes to standard error.`,
		Example: `  dsa instrument prog.c -o prog.ll
  clang prog.ll dsa-runtime.c -o prog && ./prog
  dsa run prog.c --trace dsa.trace

  dsa instrument mpi.ll --tracker typeart -o tracked.ll`,
		Annotations: map[string]string{writesIR: ""},
	}
	p, opts, sinks := a.programFlags(cmd), trackingFlags(cmd), sinkFlag(cmd)
	path := cmd.Flags().StringP("output", "o", "", "write the instrumented module to `FILE`; - is standard output")
	support := cmd.Flags().String("support", "", "write the runtime, or TypeART's type file, to `FILE` (default: beside -o)")
	name := choiceFlag(cmd, "tracker", "whose runtime to call", "dsa", "typeart")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		forTypeART, supportName := *name == "typeart", tracker.RuntimeFile
		switch {
		case *path == "":
			return usageError(cmd, errors.New("name the output with -o"))
		case forTypeART && opts.Verify:
			return usageError(cmd, errors.New("--verify needs dsa's own tracker"))
		case !forTypeART && len(*sinks) > 0:
			return usageError(cmd, errors.New("--sink needs --tracker typeart"))
		case forTypeART:
			supportName = typeart.TypesFile
		}
		supportPath := cmp.Or(*support, filepath.Join(filepath.Dir(*path), supportName))
		if filepath.Clean(supportPath) == filepath.Clean(*path) {
			return usageError(cmd, errors.New("-o and --support name one file"))
		}
		for _, arg := range args {
			if input.Spare(arg, supportPath) != nil {
				return fmt.Errorf("%s would overwrite an input: name another file with --support", supportPath)
			}
		}

		r, err := p.analyzeLinked(cmd.Context(), args, forTypeART)
		if err != nil {
			return err
		}
		defer a.phase("instrument")()
		var result *instrumented
		if forTypeART {
			result, err = instrumentForTypeART(r, typeart.Options{NoPrune: opts.NoPrune, Sinks: *sinks})
		} else {
			result, err = instrumentForDSA(r, *opts)
		}
		if err != nil {
			return err
		}
		return result.write(*path, supportPath)
	}
	return cmd
}

func (i *instrumented) write(path, supportPath string) error {
	if err := outfile.Write(supportPath, i.writeSupport); err != nil {
		return err
	}
	if err := outfile.Write(path, i.writeIR); err != nil {
		return err
	}
	for _, count := range i.counts {
		fmt.Fprintln(os.Stderr, count)
	}
	return nil
}

func instrumentForDSA(r *analysis.Result, opts instrument.Options) (*instrumented, error) {
	plan, err := instrument.New(r, opts)
	if err != nil {
		return nil, err
	}
	return &instrumented{plan.WriteIR, tracker.WriteRuntime, savingCounts(plan.Savings())}, nil
}

func instrumentForTypeART(r *analysis.Result, opts typeart.Options) (*instrumented, error) {
	plan, err := typeart.Instrument(r, opts)
	if err != nil {
		return nil, err
	}
	return &instrumented{plan.WriteIR, plan.WriteTypes, []report.Count{
		saved("registrations", "Registrations", instrument.Saving{Removed: plan.Sites - plan.Registered, Of: plan.Sites}),
		saved("unregistrations", "Unregistrations", instrument.Saving{Removed: plan.Frees - plan.Unregistered, Of: plan.Frees}),
	}}, nil
}

func savingCounts(s instrument.Savings) []report.Count {
	return []report.Count{
		saved("registrations", "Registrations", s.Registrations),
		saved("checks", "Checks", s.Checks),
		saved("updates", "Type updates", s.Updates),
	}
}

func saved(key, text string, s instrument.Saving) report.Count {
	return report.Count{Key: key + "Saved", Text: text + " that pruning saved", Value: int64(s.Removed), Of: int64(s.Of)}
}

// trackingFlags adds --no-prune and --verify.
func trackingFlags(cmd *cobra.Command) *instrument.Options {
	opts := new(instrument.Options)
	cmd.Flags().BoolVar(&opts.NoPrune, "no-prune", false, "track what was proved safe, too")
	cmd.Flags().BoolVar(&opts.Verify, "verify", false, "track everything, and hold the claims of the analysis against the run")
	return opts
}

// analyzeLinked is like analyze, but joins the inputs into one text, which can be rewritten.
func (p *program) analyzeLinked(ctx context.Context, inputs []string, noBounds bool) (*analysis.Result, error) {
	opts, err := p.options()
	if err != nil {
		return nil, err
	}
	opts.NoBounds = noBounds
	m, err := p.load(ctx, inputs) // it words a failure to link better than llvm-link does
	if err != nil {
		return nil, err
	}
	if len(m.Files) > 1 {
		var linked ir.Source
		err := p.withWorkshop(ctx, func(ctx context.Context, w *tracker.Workshop) (err error) {
			defer p.app.phase("link")()
			linked, err = w.Link(ctx, m.Files)
			return err
		})
		if err != nil {
			return nil, err
		}
		if m, err = p.parse(ctx, linked); err != nil {
			return nil, err
		}
	}
	return p.solve(ctx, m, opts)
}

func (p *program) withWorkshop(ctx context.Context, work func(context.Context, *tracker.Workshop) error) error {
	clang, err := p.input.FindClang(ctx)
	if err != nil {
		return err
	}
	if err = tracker.With(ctx, clang, work); errors.Is(err, tracker.ErrInterrupted) {
		return 128 + exitStatus(syscall.SIGINT)
	}
	return err
}
