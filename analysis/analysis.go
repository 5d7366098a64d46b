// Package analysis runs Data Structure Analysis on a module, and answers questions about the result.
//
// The algorithm is that of Lattner, Lenharth and Adve (PLDI 2007): unification-based, field-sensitive,
// and context-sensitive by cloning the heap. The phases have the same names here and in the log:
//
//  1. lower. Each function, and each library model at a call, becomes a list of a few operations.
//  2. order. The components of the direct call graph are found.
//  3. bottom-up. Each component gets a graph of its operations, and clones the summaries of its callees.
//  4. globals. One graph takes in what each reached function shares, and resolves calls through pointers.
//  5. top-down. Conflicts, escapes and sites go from callers to callees, without unifying anything.
//  6. refine. A directional solver, which ran beside phases 2 to 5, keeps apart what they merged.
//  7. verdicts. Each site and each access gets its [Status].
//
// A status is sound if the program stays inside its objects and declared arrays, and does not use
// freed memory. docs/verdicts.md has all assumptions, and docs/architecture.md a worked example.
package analysis

import (
	"cmp"
	"context"
	"time"

	"github.com/rs/zerolog"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/refine"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// Options adjust an analysis. The zero value is sound for any module.
type Options struct {
	// WholeProgram says that code outside the module touches only what it is handed.
	WholeProgram bool
	// Linked says that the module is all that is linked into a program, apart from libraries. It is then
	// closed if it has main and needs only symbols of known libraries. A module of several files, and
	// the output of llvm-link or of link-time optimisation, count as linked without this.
	Linked bool
	// Open says that outside code may use every exported symbol, whatever the other options say.
	Open bool

	NoBounds bool            // do not assume that accesses stay inside declared arrays
	Models   *model.Table    // nil for model.Builtin()
	Limits   *Limits         // nil for DefaultLimits()
	Logger   *zerolog.Logger // gets {"phase": NAME, "ms": TIME} at debug level; nil for silence

	// PrepareGuards says that guards or typed callees will be asked for. Their work then starts on the
	// cores that the analysis leaves idle. It changes no answer.
	PrepareGuards bool

	// Progress, if set, is called as a phase goes on, by one goroutine at a time.
	Progress func(phase string, done, total int)
}

// Limits keep the cost of an analysis near linear. Past each one the analysis tells less apart,
// which is sound, so any values that are not negative give true results. The fields change with the
// engine: start from [DefaultLimits] or from the zero value.
type Limits = solve.Limits

// DefaultLimits returns the limits that suit real programs.
func DefaultLimits() Limits { return solve.DefaultLimits() }

// Analyze analyses m. It fails only if ctx is cancelled.
func Analyze(ctx context.Context, m *ir.Module, options Options) (*Result, error) {
	finished := phaseTimer(options.Logger)
	limits := *cmp.Or(options.Limits, new(DefaultLimits()))

	program, err := lower.Module(ctx, m, lower.Options{
		Models:       cmp.Or(options.Models, model.Builtin()),
		WholeProgram: options.WholeProgram,
		Linked:       options.Linked,
		Open:         options.Open,
		NoBounds:     options.NoBounds,
		Limits:       limits.Lower,
	})
	if err != nil {
		return nil, err
	}
	finished("lower")

	// The two solvers share nothing but the operations, so they run side by side.
	refinement := make(chan *refine.Refinement, 1)
	go func() { refinement <- refine.Solve(ctx, program, limits) }()

	result := newResult(program)
	solving := solve.Options{Limits: limits, Progress: options.Progress, Finished: finished}
	if options.PrepareGuards {
		solving.CoresIdle = func() { go result.flow().Index() }
	}
	solution, err := solve.Solve(ctx, program, solving)
	if err != nil {
		return nil, err
	}

	refined := <-refinement
	if refined != nil {
		refined.Judge(solution)
	}
	finished("refine")

	result.fill(solution, refined)
	finished("verdicts")
	return result, ctx.Err()
}

// phaseTimer returns a function that logs the time since it was last called. The logger may be nil.
func phaseTimer(logger *zerolog.Logger) func(phase string) {
	start := time.Now()
	return func(phase string) {
		if logger != nil {
			logger.Debug().Str("phase", phase).Float64("ms", time.Since(start).Seconds()*1000).Send()
			start = time.Now()
		}
	}
}

// Marker returns the marker that a symbol names, mangled or not, such as "NOALIAS". The analysis
// ignores calls of markers: see package markers.
func Marker(symbol string) (string, bool) { return lower.Marker(symbol) }
