package typesafety

import (
	"cmp"
	"math"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// compare merges the visits of a root and records its conflicts. A root that functions share has no blocks.
func (w *flow) compare(r *root, b *blocks) {
	if len(r.visits) == 0 {
		return
	}
	r.touches = w.merger.merge(r.visits)
	disputed, end := 0, int32(math.MinInt32) // the runs of bytes that are in conflict, and where the last ends
	for i, x := range r.touches {
		for _, y := range r.touches[i+1:] {
			if y.offset >= x.offset+int32(x.size) {
				break
			}
			if x.offset >= end {
				disputed++
			}
			end = max(end, x.offset+int32(x.size), y.offset+int32(y.size))
			w.clash(r, b, x, y)
		}
	}
	if b == nil {
		r.generic = disputed > maxDisputed
		return
	}
	for i := 0; r.generic && i < len(r.touches); i++ {
		if r.touches[i].doubt > 0 {
			r.touches[i].doubt += doubtExclusive // it depends on a test that callers pass or fail by design
		}
	}
	if r.site != ir.NoID {
		w.checkBounds(r)
	}
}

// A rival is a touch in a conflict, and the visit that brought it.
type rival struct {
	touch
	visit *visit
}

// rivals returns the likeliest touches of one slot.
func (r *root) rivals(slot touch) []rival {
	var all []rival
	for i := range r.visits {
		v, wanted := &r.visits[i], slot
		wanted.offset -= int32(v.shift)
		if k, ok := slices.BinarySearchFunc(v.touches, wanted, compareSlots); ok {
			all = append(all, rival{v.shifted(v.touches[k]), v})
		}
	}
	slices.SortStableFunc(all, func(a, b rival) int { return cmp.Compare(a.doubt, b.doubt) })
	return all[:min(len(all), maxRivals)]
}

// clash records the likeliest pair of accesses to two slots that overlap.
func (w *flow) clash(r *root, blocks *blocks, x, y touch) {
	var a, b rival
	best, ys := -1, r.rivals(y)
	for _, p := range r.rivals(x) {
		for _, q := range ys {
			d, ok := r.doubt(blocks, p, q)
			score := 2 * int(d)
			if p.store == q.store {
				score++ // a write and a read explain it better
			}
			if ok && (best < 0 || score < best) {
				a, b, best = p, q, score
			}
		}
	}
	if best < 0 {
		return
	}
	r.generic = r.generic || blocks != nil && blocks.apart(a.visit.block, b.visit.block) == doubtExclusive
	if a.count, b.count = x.count, y.count; suspect(b.touch, a.touch) {
		a, b = b, a
	}
	f := Finding{A: a.use(), B: b.use(), Site: r.site, Via: r.via, Join: ir.NoID}
	for _, v := range []*visit{b.visit, a.visit} {
		if v.call {
			f.Via, f.Join = analysis.ViaCall, v.at
		} else if r.via == analysis.ViaMerge {
			f.Join = v.at
		}
	}
	c := candidate{Finding: f, doubt: doubt(best / 2), root: r, last: ir.NoID}
	if blocks != nil && a.precedes(b) {
		c.last = b.at
	} else if blocks != nil {
		c.last = a.at
	}
	w.found = append(w.found, c)
}

// doubt weighs a pair of touches. One visit brings a pair only if it was found where the visit came from.
func (r *root) doubt(blocks *blocks, p, q rival) (d doubt, ok bool) {
	switch {
	case p.visit == q.visit:
		return 0, false
	case blocks != nil:
		d = p.doubt + q.doubt + blocks.apart(p.visit.block, q.visit.block)
		if p.precedes(q) && q.store || q.precedes(p) && p.store {
			d += doubtOrder
		}
	case r.global:
		d = doubtBranch
	default:
		d = doubtField
	}
	if p.stride != q.stride {
		d += doubtIndex
	}
	return d, true
}

func (p rival) precedes(q rival) bool {
	return cmp.Or(cmp.Compare(p.visit.block, q.visit.block), cmp.Compare(p.visit.at, q.visit.at)) < 0
}

// suspect reports whether a rather than b is likely to be the mistake: it is much rarer, or it
// does not go through a struct, or it reads.
func suspect(a, b touch) bool {
	const rarer = 4
	switch {
	case rarer*int(min(a.count, b.count)) <= int(max(a.count, b.count)):
		return a.count < b.count
	case a.member != b.member:
		return b.member
	case a.store != b.store:
		return b.store
	default:
		return a.at > b.at
	}
}

// checkBounds records the first access past the end of a root's object.
func (w *flow) checkBounds(r *root) {
	site := w.r.Site(r.site)
	if site == nil || site.Size <= 0 || site.Wrapper || site.Conflict == nil {
		return
	}
	for _, t := range r.touches {
		if t.stride != 0 || int64(t.offset)+int64(t.size) <= site.Size {
			continue
		}
		p := r.rivals(t)[0]
		f := Finding{A: p.use(), Site: r.site, Beyond: true, Join: ir.NoID}
		if p.visit.call {
			f.Via, f.Join = analysis.ViaCall, p.visit.at
		}
		w.found = append(w.found, candidate{Finding: f, doubt: p.doubt, root: r, last: ir.NoID})
		return
	}
}
