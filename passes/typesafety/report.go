package typesafety

import (
	"cmp"
	"slices"
	"sync"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A Tally counts by verdict.
type Tally struct {
	Safe    int `json:"safe"`
	Unsafe  int `json:"unsafe"`
	Unknown int `json:"unknown"`
}

// Total returns the sum of the counts.
func (t Tally) Total() int { return t.Safe + t.Unsafe + t.Unknown }

// Share returns the fraction that is safe, which is 1 if there is nothing.
func (t Tally) Share() float64 {
	if t.Total() == 0 {
		return 1
	}
	return float64(t.Safe) / float64(t.Total())
}

func (t *Tally) add(v Verdict) {
	switch v {
	case Safe:
		t.Safe++
	case Unsafe:
		t.Unsafe++
	case Unknown:
		t.Unknown++
	}
}

// Affected counts what has its verdict for one reason.
type Affected struct {
	Accesses int `json:"accesses"`
	Objects  int `json:"objects"`
}

func (a *Affected) add(b Affected) {
	a.Accesses += b.Accesses
	a.Objects += b.Objects
}

// A Gap is one reason for unknown verdicts, such as a function without a model.
type Gap struct {
	analysis.Cause // the first of those that have this kind and callee
	Affected
}

// A Report sums up the verdicts of an analysis. It may be used from many goroutines.
type Report struct {
	Result *analysis.Result
	Names  *source.Names

	Objects         Tally
	Accesses        Tally   // loads, stores and atomic updates
	ThroughPointers Tally   // the accesses that are not directly to a local or a global
	Removable       int     // registrations, by the rule of [Removable]
	MeanTargets     float64 // of an indirect call, among the functions of the module
	Outliving       []ir.ID // stack objects that can outlive their frame
	UnknownInstrs   []ir.ID // instructions that the reader does not know
	Gaps            []Gap   // the costliest first

	affected map[*analysis.Conflict]*Affected
	ranked   func() []*Finding // ranks once
}

// NewReport counts the verdicts of r. It reads no debug info.
func NewReport(r *analysis.Result) *Report {
	rep := &Report{Result: r, Names: source.New(r.Module()), affected: map[*analysis.Conflict]*Affected{}}
	rep.ranked = sync.OnceValue(rep.rank)
	causes := map[*analysis.Cause]*Affected{}
	count := func(s analysis.Status, one Affected) {
		if s.Conflict != nil {
			counter(rep.affected, s.Conflict).add(one)
		} else if s.Cause != nil {
			counter(causes, s.Cause).add(one)
		}
	}
	sites := r.Sites()
	for i := range sites {
		rep.addSite(&sites[i])
		count(sites[i].Status, Affected{Objects: 1})
	}
	for _, access := range r.Accesses() {
		rep.Accesses.add(VerdictOf(access.Status))
		if !access.Direct {
			rep.ThroughPointers.add(VerdictOf(access.Status))
		}
		count(access.Status, Affected{Accesses: 1})
	}
	rep.MeanTargets = meanTargets(r.Calls())
	rep.UnknownInstrs = unknownInstrs(r.Module())
	rep.Gaps = gaps(causes)
	return rep
}

func counter[K comparable](counts map[K]*Affected, key K) *Affected {
	a := counts[key]
	if a == nil {
		a = new(Affected)
		counts[key] = a
	}
	return a
}

func (r *Report) addSite(site *analysis.Site) {
	r.Objects.add(VerdictOf(site.Status))
	if Removable(site) {
		r.Removable++
	}
	if site.Outlives {
		r.Outliving = append(r.Outliving, site.At)
	}
}

func meanTargets(calls []analysis.Call) float64 {
	targets := 0
	for _, call := range calls {
		targets += len(call.Callees)
	}
	return float64(targets) / float64(max(len(calls), 1))
}

func unknownInstrs(m *ir.Module) []ir.ID {
	var ids []ir.ID
	for g := range m.Globals {
		f := m.Globals[g].Body
		for i := 0; f != nil && i < len(f.Instrs); i++ {
			if f.Instrs[i].Op == ir.OpUnknown {
				ids = append(ids, f.First+ir.ID(i))
			}
		}
	}
	return ids
}

// gaps joins the causes that have one kind and callee.
func gaps(causes map[*analysis.Cause]*Affected) []Gap {
	var all []Gap
	index := map[analysis.Cause]int{}
	for cause, affected := range causes {
		key := analysis.Cause{Kind: cause.Kind, Callee: cause.Callee}
		i, ok := index[key]
		if !ok {
			i = len(all)
			index[key] = i
			all = append(all, Gap{Cause: *cause})
		}
		all[i].At = min(all[i].At, cause.At)
		all[i].add(*affected)
	}
	slices.SortFunc(all, func(a, b Gap) int {
		return cmp.Or(b.Accesses-a.Accesses, b.Objects-a.Objects, cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Callee, b.Callee))
	})
	return all
}
