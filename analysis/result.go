package analysis

import (
	"sync"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/refine"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A Result is what an analysis found. It may be used from many goroutines. Callers must not change
// the slices and structures that it returns.
type Result struct {
	module   *ir.Module
	program  *lower.Program
	solution *solve.Solution

	sites     []Site
	accesses  []Access
	calls     []Call
	callbacks map[ir.ID]Call // by the call of the library function that makes them
	conflicts []*Conflict
	guards    lazyGuards

	lock     sync.Mutex // guards what follows, which grows as questions are asked
	statuses statusTable
	sets     objectSets
	refined  refined
}

// newResult returns a result that is still to be filled.
func newResult(program *lower.Program) *Result {
	return &Result{module: program.Module, program: program, sets: newObjectSets()}
}

func (r *Result) fill(solution *solve.Solution, refinement *refine.Refinement) {
	r.solution = solution
	r.statuses = newStatusTable(solution)
	r.refined = newRefined(refinement)
	r.findCalls()
	r.judge()
	r.refineSites()
	r.listConflicts()
}

// Module returns what was analysed.
func (r *Result) Module() *ir.Module { return r.module }

// Models returns the table that was used.
func (r *Result) Models() *model.Table { return r.program.Models }

// Closed reports whether outside code is taken to touch only what it is handed.
func (r *Result) Closed() bool { return r.program.Closed }

// Merged lists the functions whose calling contexts were merged, because they reach too much to clone.
func (r *Result) Merged() (ids []ir.ID) {
	for fn := range r.solution.Functions {
		if fn.Merged() {
			ids = append(ids, fn.ID)
		}
	}
	return ids
}

// Reached reports whether an entry point or unseen code may call a function.
func (r *Result) Reached(fn ir.ID) bool {
	f := r.solution.Function(fn)
	return f == nil || f.Component.Reached
}

// Escaped reports whether unseen code may call a function.
func (r *Result) Escaped(fn ir.ID) bool { return r.solution.Escaped(fn) }

// Check returns an error if a graph breaks its invariants, which is a fault in dsa. It is slow.
func (r *Result) Check() error { return r.solution.Check() }

// functionAt returns the function that an instruction is in, or nil for a global.
func (r *Result) functionAt(at ir.ID) *solve.Function {
	body, _ := r.module.Instr(at)
	if body == nil {
		return nil
	}
	return r.solution.Function(body.ID)
}

// isSymbol reports whether an ID names a global, and not an instruction.
func (r *Result) isSymbol(id ir.ID) bool { return id != ir.NoID && int(id) < len(r.module.Globals) }
