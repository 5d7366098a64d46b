package analysis

import (
	"hash/maphash"
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// objectSets lists sets of sites on demand, and keeps one copy of each.
type objectSets struct {
	listed map[*dsgraph.Sites]*Objects
	unions map[[2]*Objects]*Objects
	equal  map[uint64][]*Objects
	seed   maphash.Seed

	none, outside *Objects
}

func (s *objectSets) init() {
	if s.listed == nil {
		s.listed, s.unions, s.equal, s.seed = map[*dsgraph.Sites]*Objects{}, map[[2]*Objects]*Objects{}, map[uint64][]*Objects{}, maphash.MakeSeed()
		s.none, s.outside = s.intern(nil, false), s.intern(nil, true)
	}
}

func (s *objectSets) intern(ids []ir.ID, external bool) *Objects {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	hash := maphash.Comparable(s.seed, external)
	for _, id := range ids {
		hash = (hash ^ uint64(id)) * 0x100000001b3
	}
	for _, o := range s.equal[hash] {
		if o.External == external && slices.Equal(o.Sites, ids) {
			return o
		}
	}
	o := &Objects{slices.Clone(ids), external}
	s.equal[hash] = append(s.equal[hash], o)
	return o
}

func (s *objectSets) union(a, b *Objects) *Objects {
	if a == b || b == s.none {
		return a
	}
	if a == s.none {
		return b
	}
	o, ok := s.unions[[2]*Objects{a, b}]
	if !ok {
		o = s.intern(slices.Concat(a.Sites, b.Sites), a.External || b.External)
		s.unions[[2]*Objects{a, b}] = o
	}
	return o
}

// list returns the members of a set that are sites or functions. The lock must be held.
func (r *Result) list(sites *dsgraph.Sites) *Objects {
	r.sets.init()
	o, ok := r.sets.listed[sites]
	if ok {
		return o
	}
	var ids []ir.ID
	external, seen, taken := false, map[*dsgraph.Sites]bool{}, map[*Objects]bool{}
	sites.Walk(func(part *dsgraph.Sites) bool {
		if left, _, _ := part.Parts(); left == nil {
			return true
		}
		if known := r.sets.listed[part]; known != nil {
			if !taken[known] {
				taken[known], ids, external = true, append(ids, known.Sites...), external || known.External
			}
			return false
		}
		isNew := !seen[part]
		seen[part] = true
		return isNew
	}, func(at dsgraph.Origin) {
		switch id := ir.ID(at); {
		case id != ir.NoID && int(id) < len(r.symbols) && (r.m.Globals[id].Defined || r.m.Globals[id].Kind == ir.Func), r.Site(id) != nil:
			ids = append(ids, id)
		case int(id) < len(r.symbols):
			external = true
		}
	})
	o = r.sets.intern(ids, external)
	r.sets.listed[sites] = o
	return o
}

// objectsOf returns the objects of a node. The lock must be held.
func (r *Result) objectsOf(h home) *Objects {
	ctx := h.context()
	o := r.list(ctx.Sites)
	if !o.External && (ctx.Cause.Kind != dsgraph.NoCause || ctx.Flags&Unknown != 0) {
		return r.sets.union(o, r.sets.outside)
	}
	return o
}

// AccessObjects returns what an access may touch. Equal sets are one pointer.
func (r *Result) AccessObjects(at ir.ID) *Objects {
	r.lock.Lock()
	defer r.lock.Unlock()
	o := r.list(nil)
	body, _ := r.m.Instr(at)
	if body == nil {
		return o
	}
	fn := r.symbols[body.ID].function
	i, ok := fn.accessIndex(at)
	if !ok {
		return o
	}
	if variable := fn.accesses[i].variable; variable >= 0 {
		return r.sets.intern([]ir.ID{fn.sites[variable].at}, false)
	}
	for _, t := range fn.touches(i) {
		o = r.sets.union(o, r.objectsOf(homeOf(fn.component.graph, dsgraph.Place{Node: t.node})))
	}
	return o
}

// touches returns the bytes of access i.
func (fn *function) touches(i int) []touch {
	if i == 0 {
		return fn.spans[:fn.accesses[0].end]
	}
	return fn.spans[fn.accesses[i-1].end:fn.accesses[i].end]
}

// intersect reports whether two sets may share an object.
func (r *Result) intersect(a, b *Objects) bool {
	escapes := func(id ir.ID) bool { s := r.Site(id); return s != nil && s.Escapes }
	return a.External && (b.External || slices.ContainsFunc(b.Sites, escapes)) || b.External && slices.ContainsFunc(a.Sites, escapes) ||
		slices.ContainsFunc(a.Sites, func(id ir.ID) bool {
			_, found := slices.BinarySearch(b.Sites, id)
			return found
		})
}
