// Package instrument makes a program keep, as it runs, the type of each byte that was not proved
// safe, and reads the trace of such a run.
//
// Each byte of memory has a tag in a shadow. A typed store sets tags, a raw move carries them,
// and a typed load compares them with its own. The work is done in four phases:
//
//   - survey lists the steps that tracking all of the module would take;
//   - prune drops those that the analysis makes needless, without changing what a run reports;
//   - emit inserts the rest, as inline helpers and calls of the runtime in internal/tracker;
//   - trace and verify turn the runtime's events into findings, and hold the analysis against them.
package instrument

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// Options say how much to track.
type Options struct {
	NoPrune bool // track what was proved safe, too
	Verify  bool // track everything, and record what each access and indirect call reaches
}

// A Saving is how many of something pruning removed.
type Saving struct{ Removed, Of int }

// Savings count places in the program, not executions.
type Savings struct {
	Registrations Saving // of objects
	Checks        Saving // of the type that a load finds
	Updates       Saving // of types, by a store, a copy or a library function
}

// A Program is the plan for tracking one module.
type Program struct {
	r       *analysis.Result
	m       *ir.Module
	opts    Options
	steps   []*step
	writers []*step // those that give bytes a type, whether or not they were pruned
}

var supportedTarget = regexp.MustCompile(`^$|^(x86_64|aarch64)-.*linux(-gnu|-musl)?$`)

// New plans the tracking of an analysed module, which must come from one file.
func New(r *analysis.Result, opts Options) (*Program, error) {
	m := r.Module()
	if !supportedTarget.MatchString(m.Triple) {
		return nil, fmt.Errorf("the run-time tracker needs Linux on x86-64 or AArch64, but the target is %s", m.Triple)
	}
	if _, done := m.Lookup(startFunction); done {
		return nil, errors.New("the module is already instrumented")
	}
	p := &Program{r: r, m: m, opts: opts, steps: survey(r, opts.Verify)}
	for _, s := range p.steps {
		if s.givesType() {
			s.writer = writerNumber(len(p.writers))
			p.writers = append(p.writers, s)
		}
	}
	if !opts.NoPrune && !opts.Verify {
		prune(r, p.steps)
	}
	return p, nil
}

// Savings returns what pruning saved.
func (p *Program) Savings() Savings {
	var all Savings
	for _, s := range p.steps {
		var saving *Saving
		switch {
		case s.registers():
			saving = &all.Registrations
		case s.kind == check:
			saving = &all.Checks
		case s.writes():
			saving = &all.Updates
		default:
			continue
		}
		saving.Of++
		if s.pruned {
			saving.Removed++
		}
	}
	return all
}

// WriteIR writes the instrumented module.
func (p *Program) WriteIR(w io.Writer) error {
	editor, err := rewrite.New(p.m)
	if err != nil {
		return err
	}
	emit(p, editor)
	return editor.Write(w)
}

// fingerprint tells this module's events from those of other programs in the same trace.
func (p *Program) fingerprint() uint32 {
	sum := crc32.NewIEEE()
	_, _ = io.WriteString(sum, p.m.Files[0].Text) // a hash takes all that it is given
	return sum.Sum32()
}
