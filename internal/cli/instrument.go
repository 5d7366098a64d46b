package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/input"
	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/tracker"
	"github.com/dsa-analysis/dsa/passes/instrument"
	"github.com/dsa-analysis/dsa/passes/typeart"
)

// An instrumenter is the flags of dsa instrument.
type instrumenter struct {
	*program
	tracking *instrument.Options
	sinks    *[]string
	tracker  *string
	path     string
	support  string
}

// An instrumented is a rewritten module, the file that goes with it, and its summary.
type instrumented struct {
	writeIR, writeSupport func(io.Writer) error
	counts                []report.Count
}

func (a *app) instrumentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "instrument INPUT... -o OUT",
		Short: "Add run-time checks of what was not proved, for your own build",
		Long: `Instrument writes the program as one LLVM module that checks the guards that were not proved, and
the runtime's source, ` + tracker.RuntimeFile + `, beside it. Compile both with clang -O2. The program prints
each finding on standard error, and adds it to $DSA_TRACE or dsa.trace, which dsa run --trace reports.

With --tracker typeart it writes TypeART's calls, already pruned, and ` + typeart.TypesFile + `.
The summary goes to standard error.`,
		Example: `  dsa instrument prog.c -o prog.ll
  clang -O2 prog.ll dsa-runtime.c -o prog && ./prog
  dsa run prog.c --trace dsa.trace -o report.html

  dsa instrument mpi.ll --tracker typeart -o tracked.ll`,
		Annotations: map[string]string{writesIR: ""},
	}
	i := &instrumenter{program: a.programFlags(cmd), tracking: trackingFlags(cmd), sinks: sinkFlag(cmd)}
	i.tracker = choiceFlag(cmd, "tracker", "whose runtime to call", "dsa", "typeart")
	cmd.Flags().StringVarP(&i.path, "output", "o", "", "write the instrumented module to `FILE`; - is standard output")
	cmd.Flags().StringVar(&i.support, "support", "", "write the runtime, or TypeART's type file, to `FILE` (default: beside -o)")
	cmd.RunE = i.main
	return cmd
}

func (i *instrumenter) main(cmd *cobra.Command, inputs []string) error {
	forTypeART := *i.tracker == "typeart"
	switch {
	case i.path == "":
		return usageError(cmd, errors.New("name the output with -o"))
	case forTypeART && i.tracking.Verify:
		return usageError(cmd, errors.New("--verify needs dsa's own tracker"))
	case !forTypeART && len(*i.sinks) > 0:
		return usageError(cmd, errors.New("--sink needs --tracker typeart"))
	}

	name, heading, rewrite := tracker.RuntimeFile, tracker.RuntimeHeading, i.forDSA
	if forTypeART {
		name, heading, rewrite = typeart.TypesFile, typeart.TypesHeading, i.forTypeART
	}
	support := cmp.Or(i.support, filepath.Join(filepath.Dir(i.path), name))
	if err := i.checkSupport(support, heading, inputs); err != nil {
		return err
	}
	result, err := rewrite(cmd.Context(), inputs)
	if err != nil {
		return err
	}
	if err := outfile.Write(support, result.writeSupport); err != nil {
		return err
	}
	if err := i.input.WriteModule(cmd.Context(), i.path, result.writeIR); err != nil {
		return err
	}
	for _, count := range result.counts {
		fmt.Fprintln(os.Stderr, count)
	}
	return nil
}

// checkSupport refuses to put the runtime or the type file in the place of anything but an earlier
// one, which starts with the heading.
func (i *instrumenter) checkSupport(path, heading string, inputs []string) error {
	if filepath.Clean(path) == filepath.Clean(i.path) {
		return usageError(i.cmd, errors.New("-o and --support name one file"))
	}
	if slices.ContainsFunc(inputs, func(name string) bool { return input.Spare(name, path) != nil }) {
		return fmt.Errorf("%s would overwrite an input: name another file with --support", path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil // there is nothing to lose
	}
	old, err := os.ReadFile(path)
	if err == nil && !strings.HasPrefix(string(old), heading) {
		err = fmt.Errorf("%s exists, and dsa did not write it: remove it, or name another file with --support", path)
	}
	return err
}

func (i *instrumenter) forDSA(ctx context.Context, inputs []string) (*instrumented, error) {
	r, err := i.analyzeToCheck(ctx, inputs, i.tracking.Verify, func(*analysis.Options) {})
	if err != nil {
		return nil, err
	}
	defer i.app.phase("instrument")()
	i.tracking.AlwaysTrace = true
	checked, err := instrument.New(r, *i.tracking)
	if err != nil {
		return nil, err
	}
	return &instrumented{checked.WriteIR, tracker.WriteRuntime, savingCounts(checked.Savings())}, nil
}

func (i *instrumenter) forTypeART(ctx context.Context, inputs []string) (*instrumented, error) {
	r, err := i.analyzeJoined(ctx, inputs, func(opts *analysis.Options) { opts.NoBounds = true })
	if err != nil {
		return nil, err
	}
	defer i.app.phase("instrument")()
	plan, err := typeart.Instrument(r, typeart.Options{NoPrune: i.tracking.NoPrune, Sinks: *i.sinks})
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
		saved("updates", "Updates of unions", s.Updates),
	}
}

func saved(key, text string, s instrument.Saving) report.Count {
	return report.Count{Key: key + "Saved", Text: text + " that pruning saved", Value: int64(s.Removed), Of: int64(s.Of)}
}

// trackingFlags adds --no-prune and --verify.
func trackingFlags(cmd *cobra.Command) *instrument.Options {
	opts := new(instrument.Options)
	cmd.Flags().BoolVar(&opts.NoPrune, "no-prune", false, "check the guards that were proved too, and register every object")
	cmd.Flags().BoolVar(&opts.Verify, "verify", false, "track everything, and hold the claims of the analysis against the run")
	return opts
}

// optimizeLater makes clang prepare a source for optimisation, with the inline functions of its
// headers and the lifetimes of its variables, but leave every cast and access as it is written.
// A program that is searched for type errors must not be compiled as if it had none.
const optimizeLater = "-O2 -Xclang -disable-llvm-passes -fno-strict-aliasing"

// analyzeToCheck is like analyzeJoined, for dsa's own tracker. To be verified, sources are compiled
// just as they are for dsa analyze.
func (p *program) analyzeToCheck(
	ctx context.Context, inputs []string, verify bool, adjust func(*analysis.Options),
) (*analysis.Result, error) {
	prepared := *p
	if !verify {
		prepared.cflags = append([]string{optimizeLater}, p.cflags...)
	}
	return prepared.analyzeJoined(ctx, inputs, adjust)
}

// analyzeJoined is like analyze, but joins the inputs into one text, which can be rewritten.
func (p *program) analyzeJoined(ctx context.Context, inputs []string, adjust func(*analysis.Options)) (*analysis.Result, error) {
	opts, err := p.options()
	if err != nil {
		return nil, err
	}
	adjust(&opts)
	m, err := p.load(ctx, inputs) // it words a failure to link better than llvm-link does
	if err != nil {
		return nil, err
	}
	if len(m.Files) > 1 {
		opts.Linked = true
		end := p.app.phase("link")
		linked, err := p.input.Link(ctx, m.Files)
		end()
		if err != nil {
			return nil, err
		}
		m, err = p.parse(ctx, linked)
		if err != nil {
			return nil, err
		}
	}
	return p.solve(ctx, m, opts)
}
