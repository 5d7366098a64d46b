package typesafety

import (
	"iter"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A Use is one side of a finding: an instruction or initialiser that gives some bytes a type.
type Use struct {
	At           ir.ID
	Type         string // an LLVM scalar type, such as "i32", "double" or "ptr"
	Offset, Size int64
}

// A Finding is one cause of unsafe verdicts, shown by its strongest pair of uses.
type Finding struct {
	A, B   Use   // A is the one to look at first; at run time, A read what B wrote
	Site   ir.ID // an allocation whose memory both may touch, or NoID
	Label  Label
	Beyond bool // A lies past the end of Site, and B has no meaning

	// Guard is the claim that fails, with its Fault. It is nil for a conflict between two scalars.
	Guard *analysis.Guard
	Rule  Rule

	// The rest is known only for a finding of the static analysis.
	Via  analysis.Via
	Join ir.ID // the instruction that brought A and B together, or NoID
	Affected
}

// Findings returns the causes of the unsafe verdicts, the strongest first. Each is labelled when
// it is reached, so that the first few cost little.
func (r *Report) Findings() iter.Seq[*Finding] {
	return func(yield func(*Finding) bool) {
		labeller := NewLabeller(r.Names)
		for _, g := range r.groups() {
			if !yield(r.present(g, labeller)) {
				return
			}
		}
	}
}

// present chooses the pair that stands for a group. A pair with a label must not hide one without
// that is as strong.
func (r *Report) present(g *group, labeller *Labeller) *Finding {
	const tries = 4
	var f Finding
	for i, c := range g.members[:min(len(g.members), tries)] {
		if c.doubt > g.members[0].doubt {
			break
		}
		if label := labeller.labelCandidate(c); i == 0 || label == NoLabel {
			f = c.Finding
			if f.Label = label; label == NoLabel || label == Reuse {
				break
			}
		}
	}
	if f.Affected = g.Affected; f.Site == ir.NoID && !f.Beyond {
		f.Site = r.commonSite(f.A.At, f.B.At)
	}
	return &f
}

// commonSite returns an allocation that two accesses may both touch, a wrapper's call for choice.
// Where there are many, naming one would mislead, and it returns NoID.
func (r *Report) commonSite(a, b ir.ID) ir.ID {
	const few = 4
	x, y := r.Result.AccessObjects(a), r.Result.AccessObjects(b)
	if x == nil || y == nil || min(len(x.Sites), len(y.Sites)) > few {
		return ir.NoID
	}
	best := ir.NoID
	for _, at := range x.Sites {
		if site := r.Result.Site(at); site != nil && slices.Contains(y.Sites, at) && (best == ir.NoID || site.Wrapper) {
			best = at
		}
	}
	return best
}
