package instrument

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// The kinds of event, and the options that the first one carries, as in the runtime's 2_trace.c.
const (
	eventStarted  = iota // a process began
	eventConflict        // a load found the tag of another type
	eventTouched         // an access reached an object, or a call a function
	eventClash           // two accesses used one byte as two types

	optionVerify = 1
)

// An event is one record of a trace. Instructions and sites are numbered from 1.
type event struct {
	Program       uint32
	Kind, Tag     uint8
	_             uint16
	At, Within    uint32
	Other         uint32
	Site, Wrapper uint32
	_             uint32
	Offset        int64
}

// An Outcome is what the runs in a trace showed.
type Outcome struct {
	Findings       []*typesafety.Finding // labelled, in the order in which they happened
	Verified       bool                  // a run was built with Options.Verify, and the rest applies
	Observations   int                   // how many were held against the analysis
	Contradictions []Contradiction
}

// ReadTrace interprets what the runtime wrote. The program must have been planned from the same
// module, with any options.
func (p *Program) ReadTrace(trace []byte, names *source.Names) (*Outcome, error) {
	all := make([]event, len(trace)/binary.Size(event{})) // a full disk may have cut the last one short
	if _, err := binary.Decode(trace, binary.LittleEndian, all); err != nil {
		return nil, err
	}
	fingerprint := p.fingerprint()
	events := slices.DeleteFunc(all, func(e event) bool { return e.Program != fingerprint })
	if len(events) == 0 {
		return nil, errors.New("the trace holds no run of this program")
	}

	var out Outcome
	labeller, verifier := typesafety.NewLabeller(names), newVerifier(p.r)
	for _, e := range events {
		if !p.valid(e) {
			return nil, errors.New("the trace is damaged")
		}
		if e.Kind == eventStarted {
			out.Verified = out.Verified || e.Other&optionVerify != 0
			continue
		}
		if e.Kind == eventConflict {
			f := p.finding(e)
			if f == nil {
				continue
			}
			f.Label = labeller.Label(f)
			out.Findings = append(out.Findings, f)
		}
		if out.Verified {
			out.Observations++
			verifier.hold(e)
		}
	}
	out.Contradictions = verifier.found
	return &out, nil
}

// idOf is the inverse of number.
func idOf(n uint32) ir.ID {
	if n == noSite {
		return ir.NoID
	}
	return ir.ID(n) - 1
}

// valid reports whether the numbers in an event name what they should.
func (p *Program) valid(e event) bool {
	inModule := func(n uint32) bool { return n == noSite || int64(n) <= int64(p.m.NumIDs()) }
	instruction := func(n uint32) bool { return n != noSite && inModule(n) && int(n) > len(p.m.Globals) }
	return e.Kind == eventStarted || e.Kind <= eventClash && instruction(e.At) && inModule(e.Site) && inModule(e.Wrapper) &&
		(e.Kind != eventClash || instruction(e.Other))
}

// finding returns nil for a conflict that makes no sense, as a data race on the bytes may give.
func (p *Program) finding(e event) *typesafety.Finding {
	f := &typesafety.Finding{A: typesafety.Use{At: idOf(e.At)}, Site: idOf(e.Site), Join: ir.NoID}
	written := scalarWithTag(e.Tag)
	_, t, ok := source.Accessed(p.m.Instr(f.A.At))
	if written == nil || !ok || p.m.Type(t).StoreSize > longestPattern {
		return nil
	}
	walk(p.m, ir.Value{Type: t}, 0, func(offset int64, s *scalar) {
		if within := int64(e.Within) - offset; within >= 0 {
			f.A.Type, f.A.Offset, f.A.Size = s.String(), e.Offset-within, s.size
		}
	})
	f.B = typesafety.Use{At: p.writer(e), Type: written.String(), Offset: e.Offset, Size: written.size}
	if e.Tag == written.rest {
		f.B.Offset -= max(e.Offset%written.size, 1) // exact, unless the scalar is misaligned
	}
	if e.Wrapper != 0 {
		f.Site = idOf(e.Wrapper)
	}
	if f.B.At == ir.NoID {
		return nil
	}
	return f
}

// writer returns the instruction or global that wrote the byte of a conflict, or NoID. Of those that
// share a number, it is the first that can write the tag to the object, or else the tag at all.
func (p *Program) writer(e event) ir.ID {
	found := ir.NoID
	for rank := int(e.Other) - 1; rank >= 0 && rank < len(p.writers); rank += writerNumbers {
		s := p.writers[rank]
		if s.kind == write && !slices.Contains(s.tags, e.Tag) {
			continue
		}
		if s.at == idOf(e.Site) || s.to != nil && slices.Contains(objectsAt(p.r, s.to).Sites, idOf(e.Site)) {
			return s.at
		}
		if found == ir.NoID {
			found = s.at
		}
	}
	return found
}
