package instrument

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/verify"
)

// A Contradiction is a claim of the analysis that a run has disproved.
type Contradiction = verify.Contradiction

// A Claim is something that the analysis asserts.
type Claim = verify.Claim

// The claims that a run can contradict.
const (
	PointsTo     = verify.PointsTo
	Callees      = verify.Callees
	Unreached    = verify.Unreached
	Unescaped    = verify.Unescaped
	SafeAccess   = verify.SafeAccess
	SafeObject   = verify.SafeObject
	ProvedGuard  = verify.ProvedGuard
	TypedCallees = verify.TypedCallees
)

// A Failure is a guard that failed on a run. Its Fault says on what.
type Failure struct {
	analysis.Guard
	Frames []uint64 // the calls that led to it, innermost first, as offsets in the program's file
}

// An Outcome is what the runs in a trace showed.
type Outcome struct {
	Failures     []Failure // in the order in which they happened
	UnknownTypes int64     // how many checks passed because the memory had no known type

	Starts, Exits int // how many processes started the program, and how many of them reached exit
	Status        int // the last exit status that was not zero

	Verified       bool // a run was built with Options.Verify, and the rest applies
	Observations   int  // how many were held against the analysis
	Contradictions []Contradiction
}

// StoppedCounting reports whether more checks passed on unknown types than UnknownTypes says.
func (o *Outcome) StoppedCounting() bool { return o.UnknownTypes >= abi.MostCounted }

// A Trace is what the runtime wrote, for any number of runs and programs.
type Trace struct{ events []abi.Event }

// ErrOtherProgram is the error for a trace that a program did not write.
var ErrOtherProgram = errors.New("the trace holds no run of this program")

var errDamaged = errors.New("the trace is damaged")

// ReadTrace reads a trace. It refuses one that another version of dsa wrote, and one that may have
// lost a finding.
func ReadTrace(r io.Reader) (*Trace, error) {
	events, err := abi.ReadTrace(bufio.NewReader(r))
	return &Trace{events}, err
}

// Builds returns the options that the programs in the trace were built with, the latest first.
func (t *Trace) Builds() []Options {
	var all []Options
	for _, e := range slices.Backward(t.events) {
		opts := Options{NoPrune: e.Flags&abi.NoPrune != 0, Verify: e.Flags&abi.Verify != 0}
		if e.Kind == abi.CountersEvent && !slices.Contains(all, opts) {
			all = append(all, opts)
		}
	}
	return all
}

// Outcome interprets the events of this program.
func (p *Program) Outcome(t *Trace) (*Outcome, error) {
	events := slices.DeleteFunc(slices.Clone(t.events), func(e abi.Event) bool {
		return e.Kind == abi.Unfinished || e.Fingerprint != p.fingerprint
	})
	if len(events) == 0 {
		return nil, ErrOtherProgram
	}
	out := &Outcome{Verified: p.opts.Verify}
	for i := range events {
		if err := p.add(out, &events[i]); err != nil {
			return nil, err
		}
	}
	if out.Verified {
		return out, p.verify(out, events)
	}
	return out, nil
}

func (p *Program) add(out *Outcome, e *abi.Event) error {
	switch e.Kind {
	case abi.CountersEvent:
		counters := abi.PayloadOf[abi.Counters](e)
		if counters.Failed != 0 {
			return errors.New("the tracker ran out of address space, or of room for types, so findings may be lost")
		}
		out.UnknownTypes += int64(counters.Untyped)
		out.Starts += int(counters.Starts)
		out.Exits += int(counters.Exits)
		out.Status = max(out.Status, int(counters.Status))
	case abi.FindingEvent:
		failure, ok := p.failure(abi.PayloadOf[abi.Finding](e))
		if !ok {
			return errDamaged
		}
		for _, frame := range e.Frames {
			if frame != 0 {
				failure.Frames = append(failure.Frames, uint64(frame))
			}
		}
		out.Failures = append(out.Failures, failure)
	default:
	}
	return nil
}

// failure reports false if a number in the finding is not in its table.
func (p *Program) failure(f abi.Finding) (Failure, bool) {
	sizes := map[abi.Source]int{
		abi.NoSource: 1, abi.FromOrigin: len(p.origins), abi.FromCheck: len(p.guards), abi.FromWriter: len(p.writers),
	}
	if int(f.Check) >= len(p.guards) || int(f.Type) >= len(p.typeTable.types) || int(f.Origin) >= sizes[f.Source] {
		return Failure{}, false
	}
	g := *p.guards[f.Check]
	if p.tables.Checks[f.Check].Message != 0 && f.Source == abi.NoSource {
		return Failure{Guard: g}, true
	}

	g.Fault = &analysis.Fault{
		Place: g.Cast, Origin: ir.NoID, Site: ir.NoID, Use: g.At,
		Offset: f.Offset, Size: f.Size, Certain: true, Harmless: f.Aliases != 0,
	}
	if t := p.typeTable.types[f.Type]; t != p.typeTable.missing {
		g.Fault.Type = t
	}
	switch f.Source {
	case abi.FromOrigin:
		g.Fault.Origin = p.origins[f.Origin]
		if p.r.Site(g.Fault.Origin) != nil || p.tables.Origins[f.Origin].Kind == abi.Carved {
			g.Fault.Site = g.Fault.Origin
		}
	case abi.FromCheck:
		g.Fault.Origin = p.guards[f.Origin].At
	case abi.FromWriter:
		w := p.writers[f.Origin]
		g.Fault.Origin = w.first
		g.Fault.Member = w.name()
		g.Fault.Type = w.union.Members()[w.index].Type
	case abi.NoSource:
	}
	return Failure{Guard: g}, true
}

// verify holds the analysis against a run.
func (p *Program) verify(out *Outcome, events []abi.Event) error {
	judge := verify.NewJudge(p.r)
	// A proof holds only for as long as the guards before it do, so only the first failure counts.
	first := slices.IndexFunc(out.Failures, func(f Failure) bool { return !f.Fault.Harmless })
	judge.GuardsHeld = first < 0
	if first >= 0 {
		f := out.Failures[first]
		if f.Status == analysis.Proved && f.Fault.Size == 0 {
			judge.Contradict(ProvedGuard, f.At, originOf(f))
		}
	}
	for i := range events {
		e := &events[i]
		isObservation := e.Kind == abi.TouchedEvent || e.Kind == abi.ClashEvent
		if isObservation && !judge.Hold(e.Kind, abi.PayloadOf[abi.Observation](e)) {
			return errDamaged
		}
	}
	out.Observations = judge.Observations
	out.Contradictions = judge.Contradictions
	return nil
}

// originOf returns where the object of a failure got its type, or else the guard itself.
func originOf(f Failure) ir.ID {
	if f.Fault.Origin == ir.NoID {
		return f.At
	}
	return f.Fault.Origin
}
