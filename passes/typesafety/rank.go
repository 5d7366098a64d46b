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
	doubtOrder     doubt = 1  // the later access writes, which may be a reuse of the storage
	doubtIndex     doubt = 2  // a variable index has to have a certain value
	doubtField     doubt = 2  // a field has to hold the same pointer in two functions
	doubtSystem    doubt = 2  // both lie in system headers, whose templates many types share
	doubtExclusive doubt = 4  // the accesses lie on two arms of a branch, as after the test of a tag
	doubtWitness   doubt = 16 // only the analysis found it; one more for each weaker kind of evidence
)

// A candidate is one pair of uses that conflict.
type candidate struct {
	Finding
	doubt doubt
	root  *root // nil for a witness of the analysis
	last  ir.ID // of a root's pair in one function, the use that runs later, or else NoID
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

// A causeKey is something that the candidates of one group share. One of its lines is set.
type causeKey struct {
	use     spot      // is to blame
	join    spot      // brought the uses together
	root    *root     // is generic, or with records[0], is cast to that struct
	records [2]string // alone: without debug info, the structs that are confused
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
	k := ranker{m: r.Result.Module(), byKey: map[causeKey]*group{}, spots: map[ir.ID]spot{}}
	all := ownFlow(r.Result)
	k.blame(all)
	for _, c := range r.Result.Conflicts() {
		if c.Via < analysis.ViaCopy || r.affected[c] != nil { // weak evidence counts only as some verdict's witness
			all = append(all, r.witness(c))
		}
	}
	order := make([]*candidate, len(all))
	for i := range all {
		order[i] = &all[i]
	}
	slices.SortStableFunc(order, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.doubt, b.doubt), cmp.Compare(a.Via, b.Via), b.Accesses-a.Accesses, cmp.Compare(a.A.At, b.A.At))
	})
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

// blame puts first in each pair a use that is at odds with many others, as the link of a free list
// is, so that those pairs become one finding.
func (k *ranker) blame(all []candidate) {
	const many = 3
	pairs, opponents := map[[2]spot]bool{}, map[spot]int{}
	for i := range all {
		if c := &all[i]; !c.Beyond {
			a, b := k.spot(c.A.At), k.spot(c.B.At)
			if !pairs[[2]spot{a, b}] && !pairs[[2]spot{b, a}] {
				pairs[[2]spot{a, b}] = true
				opponents[a]++
				opponents[b]++
			}
		}
	}
	for i := range all {
		c := &all[i]
		if !c.Beyond {
			a, b := k.spot(c.A.At), k.spot(c.B.At)
			swap := !pairs[[2]spot{a, b}] // as the pair was first found
			if x, y := opponents[a], opponents[b]; max(x, y) >= many && x != y {
				swap = y > x
			}
			if swap {
				c.A, c.B = c.B, c.A
			}
		}
		if k.system(c.A.At) && (c.Beyond || k.system(c.B.At)) {
			c.doubt += doubtSystem
		}
		if c.root.generic && c.root.via == analysis.ViaMerge {
			c.doubt += doubtExclusive
		}
	}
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
	return candidate{Finding: f, doubt: doubtWitness + doubt(c.Via), last: ir.NoID}
}

// keys returns the keys of c's own cause.
func (k *ranker) keys(c *candidate) []causeKey {
	blamed := k.spot(c.A.At)
	if c.root == nil && c.Via >= analysis.ViaMerge && c.Join != ir.NoID {
		return []causeKey{{join: k.spot(c.Join)}}
	}
	keys := []causeKey{{use: blamed}}
	if c.root == nil || c.Beyond {
		return keys
	}
	a, b := k.record(c.A.At), k.record(c.B.At)
	if c.root.generic {
		keys = append(keys, causeKey{root: c.root})
	} else if a != "" {
		keys = append(keys, causeKey{root: c.root, records: [2]string{a}})
	}
	if blamed.file == "" && a != "" && b != "" && a != b {
		keys = append(keys, causeKey{records: [2]string{min(a, b), max(a, b)}})
	}
	return keys
}

// add puts c in the first group that has one of its keys, or else in a new one. A witness of the
// analysis also joins a group that blames either of its uses.
func (k *ranker) add(c *candidate) {
	own := k.keys(c)
	keys := append(slices.Clone(own), causeKey{use: k.spot(c.A.At)})
	if c.root == nil && !c.Beyond {
		keys = append(keys, causeKey{use: k.spot(c.B.At)})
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
	if c.root != nil && k.byKey[own[0]] == nil {
		k.byKey[own[0]] = g
	}
	g.members = append(g.members, c)
	g.add(c.Affected)
}

func (k *ranker) spot(id ir.ID) spot {
	s, ok := k.spots[id]
	if !ok {
		s = spot{line: 1 + int(id)}
		if p, ok := k.m.Position(id); ok && p.Line > 0 {
			s = spot{p.File, p.Line, p.Column}
		}
		k.spots[id] = s
	}
	return s
}

func (k *ranker) system(id ir.ID) bool { return source.Location{File: k.spot(id).file}.System() }

// record returns the struct through which an access goes, or "".
func (k *ranker) record(access ir.ID) string {
	f, in := k.m.Instr(access)
	return source.Through(k.m, f, in)
}
