package typesafety

import (
	"cmp"
	"iter"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A Use is one side of a finding: an instruction or a global that gives some bytes a type.
type Use struct {
	At ir.ID
	// Type is a source type such as "struct user" for a guard, and an LLVM scalar type such as "i32"
	// for a conflict between two scalars.
	Type         string
	Offset, Size int64
}

// A Finding is a guard that fails, or a conflict between two scalars that makes some memory unsafe.
// One without a label is a default finding.
type Finding struct {
	A, B   Use   // A is the one to look at first; B is where the memory got its type
	Site   ir.ID // an allocation whose memory both may touch, or NoID
	Rule   Rule
	Label  Label
	Beyond bool // A lies past the end of Site, and B has no meaning

	// Guard is the claim that fails, with its Fault. It is nil for a conflict between two scalars.
	Guard *analysis.Guard

	// The rest is known only for a finding of the static analysis.
	Via  analysis.Via
	Join ir.ID // the instruction that brought A and B together, or NoID
	Affected
}

// Findings returns the failing guards, the surest first, and then the conflicts between scalars that
// none of them explains. Those are labelled when they are reached, so that the first few cost little.
func (r *Report) Findings() iter.Seq[*Finding] {
	return func(yield func(*Finding) bool) {
		labeller := NewLabeller(r.Names)
		for _, ranked := range r.ranked() {
			f := *ranked
			if f.Guard == nil {
				r.complete(&f, labeller)
			}
			if !yield(&f) {
				return
			}
		}
	}
}

// A line is a place in the source, which inlining and templates may copy. Without debug info each
// instruction has its own.
type line struct {
	file   string
	number int
}

func lineOf(m *ir.Module, id ir.ID) line {
	if p, ok := m.Position(id); ok && p.Line > 0 {
		return line{p.File, p.Line}
	}
	return line{number: int(id)}
}

// rank returns all findings in order.
func (r *Report) rank() []*Finding {
	findings := r.guardFindings()
	return append(findings, r.conflictFindings(findings)...)
}

// guardFindings returns one finding for each mistake in the source.
func (r *Report) guardFindings() []*Finding {
	var findings []*Finding
	guards := r.Result.Guards()
	for i := range guards {
		if guards[i].Fault != nil {
			findings = append(findings, OfGuard(&guards[i]))
		}
	}
	slices.SortStableFunc(findings, func(a, b *Finding) int { return cmp.Compare(doubt(a), doubt(b)) })

	type mistake struct {
		line
		rule     Rule
		claimed  string
		argument int
	}
	seen := map[mistake]bool{}
	findings = slices.DeleteFunc(findings, func(f *Finding) bool {
		key := mistake{lineOf(r.Result.Module(), f.A.At), f.Rule, f.A.Type, f.Guard.Argument}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	return joinByCause(findings)
}

// joinByCause makes one finding of many that blame the same hand-over. If a dozen handlers all get the
// wrong context, the mistake is where that is registered. The other casts become its repeats.
func joinByCause(findings []*Finding) []*Finding {
	const many = 3
	type cause struct {
		handOver, origin ir.ID
		claimed          string
		label            Label
	}
	groups := map[cause][]*Finding{}
	for _, f := range findings {
		if steps := f.Guard.Fault.Steps; len(steps) > 1 {
			key := cause{steps[0].At, f.B.At, f.A.Type, f.Label}
			groups[key] = append(groups[key], f)
		}
	}
	joined := map[*Finding]bool{}
	for _, group := range groups {
		if len(group) < many {
			continue
		}
		guard, fault := *group[0].Guard, *group[0].Guard.Fault
		fault.Repeats = slices.Clone(fault.Repeats)
		for _, f := range group[1:] {
			fault.Repeats = append(fault.Repeats, f.A.At)
			joined[f] = true
		}
		guard.Fault = &fault
		group[0].Guard = &guard
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool { return joined[f] })
}

// doubt ranks the finding of a guard. One that is wrong for every object comes before one that may be,
// and a short story before a long one.
func doubt(f *Finding) int {
	const uncertain, labelled = 1 << 10, 1 << 20
	doubt := len(f.Guard.Fault.Steps)
	if !f.Guard.Fault.Certain {
		doubt += uncertain
	}
	if f.Label != NoLabel {
		doubt += labelled
	}
	return doubt
}
