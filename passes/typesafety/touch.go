package typesafety

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// What a flow gives up on, so that its cost stays linear.
const (
	maxOffset  = 1 << 24
	maxLanes   = 4
	maxSummary = 256 // touches of one parameter
	maxDoubt   = 3   // of a touch in a summary
	maxRivals  = 8   // accesses of one type that are tried for the likeliest pair
)

// A root is a pointer that a flow cannot derive from another.
type root struct {
	site          ir.ID // where it is allocated, or NoID
	local, global bool  // it is the address of an alloca, or of a global
	via           analysis.Via
	visits        []visit
	touches       []touch // the visits merged, once the root has been compared
}

// A visit is an access through a root, or a call that is handed it.
type visit struct {
	at      ir.ID
	block   int32
	shift   int64 // from the root to where the offsets of touches count from
	stride  int32
	doubt   doubt // that it runs when its function does
	call    bool
	touches []touch // in the order of their slots
}

// A touch stands for the accesses that give one slot, an offset from a pointer, one type.
type touch struct {
	offset int32
	scalar dsgraph.Scalar
	at     ir.ID // the likeliest of them
	stride int32
	count  uint16 // of them
	size   uint8
	doubt  doubt
	store  bool
	member bool // it goes through a struct
}

func compareSlots(a, b touch) int {
	return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.scalar, b.scalar))
}

func (t touch) use() Use {
	return Use{At: t.at, Type: t.scalar.String(), Offset: int64(t.offset), Size: int64(t.size)}
}

func scalarOf(t *ir.Type) dsgraph.Scalar {
	switch t.Kind {
	case ir.TypeInt:
		return dsgraph.Int(int(t.Bits))
	case ir.TypeFloat:
		return dsgraph.Half + dsgraph.Scalar(t.Float)
	default:
		return dsgraph.Pointer
	}
}

// shifted returns a touch of v as the root sees it.
func (v *visit) shifted(t touch) touch {
	t.offset += int32(v.shift)
	t.stride = cmp.Or(t.stride, v.stride)
	return t
}

// likely returns the touches that are worth passing to callers.
func likely(touches []touch) []touch {
	kept := slices.DeleteFunc(slices.Clone(touches), func(t touch) bool { return t.doubt > maxDoubt })
	return kept[:min(len(kept), maxSummary)]
}

// A merger joins the touches of many visits by slot. It keeps its memory from one root to the next.
type merger struct {
	touches []touch
	index   map[[2]int32]int32
	recent  [1 << 10]int32 // by a hash of the slot: a guess at its index, which saves most look-ups
}

func (m *merger) merge(visits []visit) []touch {
	m.touches, m.index = m.touches[:0], map[[2]int32]int32{}
	for i := range visits {
		v := &visits[i]
		for _, t := range v.touches {
			if offset := v.shift + int64(t.offset); -maxOffset < offset && offset < maxOffset {
				t = v.shifted(t)
				t.doubt += v.doubt
				m.add(t)
			}
		}
	}
	slices.SortFunc(m.touches, compareSlots)
	return slices.Clone(m.touches)
}

func (m *merger) add(t touch) {
	guess := &m.recent[uint32(t.offset)%uint32(len(m.recent))]
	if int(*guess) >= len(m.touches) || compareSlots(m.touches[*guess], t) != 0 {
		slot := [2]int32{t.offset, int32(t.scalar)}
		var known bool
		if *guess, known = m.index[slot]; !known {
			*guess = int32(len(m.touches))
			m.index[slot], m.touches = *guess, append(m.touches, t)
			return
		}
	}
	old := &m.touches[*guess]
	count := uint16(min(int(old.count)+int(t.count), 1<<16-1))
	if t.doubt < old.doubt {
		*old = t
	}
	old.count = count
}

// compare merges the visits of a root and records its conflicts. A root that functions share has no blocks.
func (w *flow) compare(r *root, b *blocks) {
	if len(r.visits) == 0 {
		return
	}
	r.touches = w.merger.merge(r.visits)
	for i, x := range r.touches {
		for _, y := range r.touches[i+1:] {
			if y.offset >= x.offset+int32(x.size) {
				break
			}
			w.clash(r, b, x, y)
		}
	}
	if b != nil && r.site != ir.NoID {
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
	w.found = append(w.found, candidate{Finding: f, doubt: doubt(best / 2), root: r})
}

// doubt weighs a pair of touches. One visit brings a pair only if it was found where the visit came from.
func (r *root) doubt(blocks *blocks, p, q rival) (d doubt, ok bool) {
	switch {
	case p.visit == q.visit:
		return 0, false
	case blocks != nil:
		d = p.doubt + q.doubt + blocks.apart(p.visit.block, q.visit.block)
	case r.via == analysis.ViaMerge:
		d = doubtHome
	default:
		d = doubtBranch
	}
	if p.stride != q.stride {
		d += doubtIndex
	}
	return d, true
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
		w.found = append(w.found, candidate{Finding: f, doubt: p.doubt, root: r})
		return
	}
}
