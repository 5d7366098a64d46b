package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/report"
	"github.com/dsa-analysis/dsa/internal/tracker"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A runner is the flags of dsa run.
type runner struct {
	*program
	tracking *instrument.Options
	findings *findingFlags
	out      *output
	ldflags  []string
	trace    string
}

// A checkedRun is what running a program, or reading its trace, has shown.
type checkedRun struct {
	*instrument.Outcome
	result  *analysis.Result
	savings instrument.Savings
	ending  *report.Ending
	calls   map[uint64][]tracker.Frame // by the offsets in the frames of the failures
	status  int                        // for dsa's own exit
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run INPUT... [-- ARGS]",
		Short: "Run a program, and report the type errors that really happen",
		Long: `Run analyses a program, adds checks for the guards that were not proved, optimises it with clang
and runs it. It then reports each cast, union member, call and argument that was wrong.

The standard streams and the exit status are the program's own. The report follows on
standard error, unless -o names a file. The status is 1 instead for a finding under
--fail-on, and for a contradiction under --verify.`,
		Example: `  dsa run prog.c -- input.txt
  dsa run -p build --ldflags -lz -o report.html -- input.txt
  dsa run prog.c --fail-on unsafe
  dsa run prog.c --verify`,
	}
	r := &runner{program: a.programFlags(cmd), tracking: trackingFlags(cmd), out: outputFlag(cmd)}
	r.findings = a.addFindingFlags(cmd, r.out, "exit with status 1 on a finding that is shown")
	cmd.Flags().Lookup("output").DefValue = "standard error"
	cmd.Flags().StringArrayVar(&r.ldflags, "ldflags", nil, "pass `FLAGS` to clang when it links, such as -lz")
	cmd.Flags().StringVar(&r.trace, "trace", "", "run nothing, but report the `FILE` that a build from dsa instrument wrote")
	cmd.RunE = r.main
	return cmd
}

func (r *runner) main(cmd *cobra.Command, args []string) error {
	inputs := args
	var arguments []string
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		inputs, arguments = args[:dash], args[dash:]
	}
	if r.trace != "" && len(arguments) > 0 {
		return usageError(cmd, errors.New("--trace runs nothing, so it takes no arguments for the program"))
	}
	if r.trace == "" && !cmd.Flags().Changed("output") {
		r.out.path = os.Stderr.Name()
	}
	options, err := r.findings.options()
	if err != nil {
		return err
	}

	var run *checkedRun
	if r.trace != "" {
		run, err = r.replay(cmd.Context(), inputs)
	} else {
		run, err = r.execute(cmd.Context(), inputs, arguments)
	}
	if err != nil {
		return err
	}

	names := source.New(run.result.Module())
	failed, err := r.findings.write(report.OfRun(names, run.report(names), options))
	if err != nil {
		return err
	}
	printContradictions(names, run.Contradictions)
	if failed || len(run.Contradictions) > 0 {
		return statusFindings
	}
	return exitStatus(run.status)
}

// execute builds an instrumented program and runs it.
func (r *runner) execute(ctx context.Context, inputs, arguments []string) (*checkedRun, error) {
	linkFlags, err := splitFlags("ldflags", r.ldflags)
	if err != nil {
		return nil, err
	}
	result, err := r.analyzeToCheck(ctx, inputs, r.tracking.Verify, func(opts *analysis.Options) {
		// Code that is linked in afterwards may use any symbol of the program.
		opts.Linked = !slices.ContainsFunc(linkFlags, func(flag string) bool { return !strings.HasPrefix(flag, "-") })
	})
	if err != nil {
		return nil, err
	}
	m := result.Module()
	if id, ok := m.Lookup("main"); !ok || !m.Globals[id].Defined {
		return nil, errors.New("the program has no main function: to check a library, use dsa cc or dsa instrument")
	}
	clang, err := r.input.FindClang(ctx)
	if err != nil {
		return nil, err
	}

	name, _, _ := strings.Cut(filepath.Base(m.Files[0].Name), ".")
	// --verify is about the analysis and not about speed, so it takes the quickest build.
	recipe := tracker.Recipe{Name: name, Optimize: !r.tracking.Verify, LinkFlags: linkFlags}
	if strings.Contains(m.Files[0].Text, ", inrange i") { // how LLVM wrote the address of a vtable until release 19
		recipe.Assemble = r.input.WriteModule
	}
	run := &checkedRun{result: result}
	err = tracker.With(ctx, clang, func(ctx context.Context, w *tracker.Workshop) error {
		r.tracking.TracePath = w.TracePath()
		r.tracking.Executable = true
		end := r.app.phase("instrument")
		checked, err := instrument.New(result, *r.tracking)
		end()
		if err != nil {
			return err
		}
		recipe.WriteIR = checked.WriteIR
		end = r.app.phase("build")
		executable, err := w.Build(ctx, recipe)
		end()
		if err != nil {
			return err
		}
		if err := run.start(ctx, w, executable, arguments); err != nil {
			return err
		}
		return r.collect(context.WithoutCancel(ctx), run, w, checked, executable)
	})
	return run, err
}

// start runs a program, with all the processes that it leaves behind.
func (run *checkedRun) start(ctx context.Context, w *tracker.Workshop, executable string, arguments []string) error {
	ending, err := w.Run(executable, arguments)
	if err != nil {
		return err
	}
	run.status = ending.Status
	run.ending = &report.Ending{Status: ending.Status}
	if ending.Signal != nil {
		run.ending.Signal = ending.Signal.String()
	}
	ended, err := w.Await(ctx, executable, func() {
		fmt.Fprintln(os.Stderr, "dsa: waiting for the processes that the program has left running; interrupt to report now")
	})
	if !ended && ending.Status == 0 {
		run.ending.Text = "Some processes of the program were still running, and may find more."
	}
	return err
}

// collect reads what a program has recorded.
func (r *runner) collect(
	ctx context.Context, run *checkedRun, w *tracker.Workshop, checked *instrument.Program, executable string,
) error {
	if w.Unchecked() {
		return errors.New("the run was not checked: the tracker could not start in some process of the program")
	}
	trace, err := readTrace(w.TracePath())
	if err == nil {
		run.Outcome, err = checked.Outcome(trace)
	}
	if err != nil {
		return fmt.Errorf("the run was not checked: %w", err)
	}
	run.savings = checked.Savings()

	var offsets []uint64
	for _, failure := range run.Failures {
		offsets = append(offsets, failure.Frames...)
	}
	if len(offsets) == 0 {
		return nil
	}
	run.calls, err = w.Symbolize(ctx, executable, offsets)
	if err != nil {
		r.app.log.Warn().Err(err).Msg("the findings have no stack traces")
	}
	return nil
}

func readTrace(path string) (*instrument.Trace, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return instrument.ReadTrace(file)
}

// replay reads the trace of the user's own build. It instruments the program again, as dsa instrument
// did, to learn what the numbers in the trace stand for.
func (r *runner) replay(ctx context.Context, inputs []string) (*checkedRun, error) {
	trace, err := readTrace(r.trace)
	if _, isPathError := errors.AsType[*os.PathError](err); err != nil && !isPathError {
		err = fmt.Errorf("%s: %w", r.trace, err)
	}
	if err != nil {
		return nil, err
	}
	for _, build := range trace.Builds() {
		result, err := r.analyzeToCheck(ctx, inputs, build.Verify, func(*analysis.Options) {})
		if err != nil {
			return nil, err
		}
		checked, err := instrument.New(result, build)
		if err != nil {
			return nil, err
		}
		outcome, err := checked.Outcome(trace)
		if errors.Is(err, instrument.ErrOtherProgram) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.trace, err)
		}
		return &checkedRun{Outcome: outcome, result: result, savings: checked.Savings(), ending: endingOf(outcome)}, nil
	}
	return nil, fmt.Errorf("%s: %w: give the inputs and flags that dsa instrument had", r.trace, instrument.ErrOtherProgram)
}

// endingOf says how the runs in a trace ended, as far as the trace can tell.
func endingOf(outcome *instrument.Outcome) *report.Ending {
	if outcome.Starts == 0 {
		return nil
	}
	ending := &report.Ending{Status: outcome.Status}
	if unfinished := outcome.Starts - outcome.Exits; unfinished > 0 {
		ending.Text = fmt.Sprintf("In %d of %d runs the program did not reach exit: "+
			"it crashed, was killed, or called _exit or exec.", unfinished, outcome.Starts)
	}
	return ending
}

func (run *checkedRun) report(names *source.Names) report.Run {
	r := report.Run{
		Stacks:          map[*typesafety.Finding][]string{},
		Counts:          savingCounts(run.savings),
		Ended:           run.ending,
		UnknownTypes:    run.UnknownTypes,
		StoppedCounting: run.StoppedCounting(),
	}
	if run.Verified {
		r.Counts = []report.Count{
			{Key: "observations", Text: "Observations held against the analysis", Value: int64(run.Observations)},
			{Key: "contradictions", Text: "Contradictions", Value: int64(len(run.Contradictions))},
		}
	}
	for _, failure := range run.Failures {
		var stack []tracker.Frame
		for _, offset := range failure.Frames {
			stack = append(stack, run.calls[offset]...)
		}
		// A wrong std::static_pointer_cast is the fault of the line that calls it.
		if names.Locate(failure.Cast).Own().System() {
			if call, ok := usersCall(names.Module(), stack); ok {
				failure.Fault.Place = call
			}
		}
		finding := typesafety.OfGuard(&failure.Guard)
		r.Findings = append(r.Findings, finding)
		for _, frame := range stack {
			r.Stacks[finding] = append(r.Stacks[finding], frame.String())
		}
	}
	return r
}

// usersCall returns a call on the innermost line of a stack that is not in a system header.
func usersCall(m *ir.Module, stack []tracker.Frame) (ir.ID, bool) {
	i := slices.IndexFunc(stack, func(frame tracker.Frame) bool { return !ir.IsSystemFile(frame.File) })
	if i < 0 {
		return ir.NoID, false
	}
	for id := range ir.ID(m.NumIDs()) {
		if _, in := m.Instr(id); in == nil || !in.Op.IsCall() {
			continue
		}
		position, _ := m.Position(id)
		if position.Line == stack[i].Line && filepath.Base(position.File) == filepath.Base(stack[i].File) {
			return id, true
		}
	}
	return ir.NoID, false
}

var claimWords = map[instrument.Claim]string{
	instrument.PointsTo:     "this access touched an object outside its points-to set, the one at",
	instrument.Callees:      "this call reached a function that is not among its callees, the one at",
	instrument.Unreached:    "this function was called unreachable, but it ran at",
	instrument.Unescaped:    "this access was called safe, but it touched the escaped object at",
	instrument.SafeAccess:   "this access was called safe, but a byte of it had two types at",
	instrument.SafeObject:   "this object was called safe, but a byte of it had two types at",
	instrument.ProvedGuard:  "this guard was called proved, but it failed on what got its type at",
	instrument.TypedCallees: "this call reached a function that is not among its typed callees, the one at",
}

func printContradictions(names *source.Names, contradictions []instrument.Contradiction) {
	for _, c := range contradictions {
		line := fmt.Sprintf("%s: contradiction: %s %s [IR lines %d and %d]", names.Locate(c.At), claimWords[c.Claim],
			names.Locate(c.Witness), names.LocateIR(c.At).Line, names.LocateIR(c.Witness).Line)
		fmt.Fprintln(os.Stderr, source.Printable(line))
	}
	if len(contradictions) > 0 {
		fmt.Fprintln(os.Stderr, "dsa: this is a fault in dsa or in a model, "+
			"unless the program left its objects or used freed memory")
	}
}
