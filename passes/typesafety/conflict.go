package typesafety

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// Each unsafe verdict rests on a conflict between two scalars. Most such conflicts exist only because
// the graph merged objects that correct code keeps apart, so they get a label and stay out of sight.

// conflictFindings returns a finding for each line that a conflict blames. A conflict on a line that a
// guard's finding cites adds to what that finding affects.
func (r *Report) conflictFindings(ofGuards []*Finding) []*Finding {
	m := r.Result.Module()
	byLine := map[line]*Finding{}
	for _, f := range slices.Backward(ofGuards) {
		for _, id := range append([]ir.ID{f.A.At, f.Guard.At}, f.Guard.Fault.Repeats...) {
			byLine[lineOf(m, id)] = f
		}
		for _, use := range f.Guard.Later {
			byLine[lineOf(m, use.At)] = f
		}
	}
	var findings []*Finding
	for _, f := range r.witnesses() {
		blamed := lineOf(m, f.A.At)
		known := byLine[blamed]
		if known == nil && !f.Beyond {
			known = byLine[lineOf(m, f.B.At)]
		}
		if known != nil && (known.Guard != nil || !r.isPlain(f) || byLine[blamed] != nil) {
			known.add(f.Affected)
			continue
		}
		byLine[blamed] = f
		findings = append(findings, f)
	}
	return findings
}

// witnesses returns the conflicts of the analysis, those with the most direct evidence first.
func (r *Report) witnesses() []*Finding {
	var all []*Finding
	for _, c := range r.Result.Conflicts() {
		if affected := r.affected[c]; affected != nil {
			f := r.witness(c)
			f.Affected = *affected
			all = append(all, f)
		} else if c.Via == analysis.ViaPointer {
			all = append(all, r.witness(c))
		}
	}
	slices.SortStableFunc(all, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.Via, b.Via), cmp.Compare(b.Accesses, a.Accesses), cmp.Compare(a.A.At, b.A.At))
	})
	return all
}

// witness returns the finding of a conflict, with a read before a write.
func (r *Report) witness(c *analysis.Conflict) *Finding {
	use := func(u analysis.Use) Use { return Use{At: u.At, Type: u.Type.String(), Offset: u.Offset, Size: u.Size} }
	reads := func(u analysis.Use) bool {
		_, in := r.Result.Module().Instr(u.At)
		return in != nil && in.Op == ir.OpLoad
	}
	f := &Finding{A: use(c.A), B: use(c.B), Site: c.Site, Rule: TypeConflict, Beyond: c.Beyond, Via: c.Via, Join: c.Join}
	if c.Beyond {
		f.Rule = BeyondObject
	} else if reads(c.B) && !reads(c.A) {
		f.A, f.B = f.B, f.A
	}
	return f
}

// complete gives the finding of a conflict its site and its label.
func (r *Report) complete(f *Finding, labeller *Labeller) {
	f.Label = labeller.Label(f)
	if f.Label == NoLabel && !r.isPlain(f) {
		f.Label = Unconfirmed
	}
	if f.Site == ir.NoID && !f.Beyond {
		f.Site = r.commonSite(f.A.At, f.B.At)
	}
}

// isPlain reports whether a conflict shows in one function with no merge at all, in a way that no guard
// covers: an access past the end of a variable, or two accesses of one address in optimised code that
// has no TBAA tags.
func (r *Report) isPlain(f *Finding) bool {
	a := newAccess(r.Names, f.A)
	if a.in == nil || a.address.Stride != 0 {
		return false
	}
	if f.Beyond {
		site := r.Result.Site(a.site())
		return site != nil && site.Size >= 0 && a.address.Offset+a.value.StoreSize > site.Size && a.f.BlockOf(a.index()) == 0
	}
	b := newAccess(r.Names, f.B)
	if f.Via != analysis.ViaPointer || a.f != b.f || a.in.TBAA != 0 || b.in.TBAA != 0 || r.Names.Types().Values(a.f).Unoptimized {
		return false
	}
	return a.in.Op == ir.OpLoad && a.sameAddress(b.address) && a.f.BlockOf(a.index()) == a.f.BlockOf(b.index()) && !a.usesTBAA()
}

// commonSite returns an allocation that two accesses may both touch, a wrapper's call for choice.
// Where there are many, naming one would mislead, and it returns NoID.
func (r *Report) commonSite(a, b ir.ID) ir.ID {
	const few = 4
	first, second := r.Result.AccessObjects(a), r.Result.AccessObjects(b)
	if min(len(first.Sites), len(second.Sites)) > few {
		return ir.NoID
	}
	best := ir.NoID
	for _, at := range first.Sites {
		site := r.Result.Site(at)
		if site != nil && slices.Contains(second.Sites, at) && (best == ir.NoID || site.Wrapper) {
			best = at
		}
	}
	return best
}
