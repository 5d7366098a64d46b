package typesafety

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A doubt is how much has to be assumed for a conflict to happen. Findings are ranked by it.
type doubt uint8

// The doubts, which add up.
const (
	doubtBranch    doubt = 1  // a branch has to be taken, in each function on the way
	doubtIndex     doubt = 2  // a variable index has to have a certain value
	doubtHome      doubt = 2  // a global or a field has to hold the same pointer in two functions
	doubtExclusive doubt = 4  // the accesses lie on two arms of a branch, as after the test of a tag
	doubtWitness   doubt = 16 // only the analysis found it; one more for each weaker kind of evidence
)

// A candidate is one pair of uses that conflict.
type candidate struct {
	Finding
	doubt doubt
	root  *root // nil for a witness of the analysis
}

// A group is the candidates that have one cause, the strongest first.
type group struct {
	members []*candidate
	Affected
}

// A spot is a place in the source, which inlining and unrolling may copy, or else an ID.
type spot struct {
	file         string
	line, column int
}

// A causeKey is something that the candidates of one group share.
type causeKey struct {
	at     spot
	join   bool  // at brought the uses together, rather than being one of them
	root   *root // with record: a pointer that is cast to a struct
	record string
}

// A ranker sorts conflicts into groups.
type ranker struct {
	m      *ir.Module
	groups []*group
	byKey  map[causeKey]*group
	spots  map[ir.ID]spot
}

// rank returns the groups of all conflicts, the strongest first.
func (r *Report) rank() []*group {
	all := ownFlow(r.Result)
	for _, c := range r.Result.Conflicts() {
		all = append(all, r.witness(c))
	}
	order := make([]*candidate, len(all))
	for i := range all {
		order[i] = &all[i]
	}
	slices.SortStableFunc(order, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), cmp.Compare(a.Via, b.Via), b.Accesses-a.Accesses, cmp.Compare(a.A.At, b.A.At))
	})
	k := ranker{m: r.Result.Module(), byKey: map[causeKey]*group{}, spots: map[ir.ID]spot{}}
	for _, c := range order {
		k.add(c)
	}
	slices.SortStableFunc(k.groups, func(a, b *group) int {
		if x, y := a.members[0].doubt, b.members[0].doubt; x != y || x < doubtWitness {
			return cmp.Compare(x, y)
		}
		return b.Accesses - a.Accesses
	})
	return k.groups
}

// witness returns a conflict of the analysis, with a read before a write.
func (r *Report) witness(c *analysis.Conflict) candidate {
	use := func(u analysis.Use) Use { return Use{At: u.At, Type: u.Type.String(), Offset: u.Offset, Size: u.Size} }
	reads := func(u analysis.Use) bool {
		_, in := r.Result.Module().Instr(u.At)
		return in != nil && in.Op == ir.OpLoad
	}
	f := Finding{A: use(c.A), B: use(c.B), Site: c.Site, Beyond: c.Beyond, Via: c.Via, Join: c.Join}
	if !c.Beyond && reads(c.B) && !reads(c.A) {
		f.A, f.B = f.B, f.A
	}
	if affected := r.affected[c]; affected != nil {
		f.Affected = *affected
	}
	return candidate{Finding: f, doubt: doubtWitness + doubt(c.Via)}
}

// add puts c in the first group that has one of its keys, or in a new one that takes its own keys.
func (k *ranker) add(c *candidate) {
	own := []causeKey{{at: k.spot(c.A.At)}}
	if c.root == nil && c.Via >= analysis.ViaMerge && c.Join != ir.NoID {
		own[0] = causeKey{at: k.spot(c.Join), join: true}
	} else if record := k.record(c); record != "" {
		own = append(own, causeKey{root: c.root, record: record})
	}
	keys := append(slices.Clone(own), causeKey{at: k.spot(c.A.At)})
	if !c.Beyond {
		keys = append(keys, causeKey{at: k.spot(c.B.At)})
	}
	var g *group
	for _, key := range keys {
		g = cmp.Or(g, k.byKey[key])
	}
	if g == nil {
		g = new(group)
		k.groups = append(k.groups, g)
		for _, key := range own {
			k.byKey[key] = g
		}
	}
	g.members = append(g.members, c)
	g.add(c.Affected)
}

func (k *ranker) spot(id ir.ID) spot {
	s, ok := k.spots[id]
	if !ok {
		s = spot{line: int(id)}
		if p, ok := k.m.Position(id); ok && p.Line > 0 {
			s = spot{p.File, p.Line, p.Column}
		}
		k.spots[id] = s
	}
	return s
}

// record returns the struct through which the first use of a flow's candidate goes, or "".
func (k *ranker) record(c *candidate) string {
	if c.root == nil {
		return ""
	}
	f, in := k.m.Instr(c.A.At)
	return source.Through(k.m, f, in)
}
