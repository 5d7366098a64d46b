package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// Objects is a set of sites. Memory from a wrapper is named by both of its sites.
type Objects struct {
	Sites    []ir.ID // in order; functions too
	External bool    // add memory from outside the module, and every site that escapes
}

// Objects returns the objects that p may point into. Equal sets are one pointer.
func (p Pointer) Objects() *Objects {
	r := p.result
	if r == nil {
		return &Objects{}
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	objects := r.sets.none
	for _, object := range p.nodeless {
		objects = r.sets.union(objects, r.sets.intern([]ir.ID{object.id}, false))
	}
	for _, h := range p.homes {
		objects = r.sets.union(objects, r.objectsIn(h))
		if projected, ok := r.solution.Projected(h); ok {
			objects = r.sets.union(objects, r.objectsIn(projected))
		}
	}
	if p.forged {
		objects = r.sets.union(objects, r.sets.outside)
	}
	return r.narrow(objects, p.targets())
}

// AccessObjects returns what an access may touch. Equal sets are one pointer.
func (r *Result) AccessObjects(at ir.ID) *Objects {
	r.lock.Lock()
	defer r.lock.Unlock()
	objects := r.sets.none
	fn := r.functionAt(at)
	if fn == nil {
		return objects
	}
	i, ok := fn.AccessAt(at)
	if !ok {
		return objects
	}
	access := fn.Accesses[i]
	if access.Variable >= 0 {
		return r.sets.intern([]ir.ID{fn.Sites[access.Variable].At}, false)
	}
	for _, ref := range fn.Refs(access.Address) {
		objects = r.sets.union(objects, r.objectsIn(fn.Home(ref)))
	}
	return r.narrow(objects, r.refinedTargets(fn.Function, access.Address))
}

// objectsIn returns the objects of a node. The lock must be held.
func (r *Result) objectsIn(h solve.Home) *Objects {
	context := h.Context()
	objects := r.list(context.Sites)
	if h.Escaped() || context.Flags&Unknown != 0 {
		return r.sets.union(objects, r.sets.outside)
	}
	return objects
}

// list returns the members of a set that are sites or functions. The lock must be held.
func (r *Result) list(sites *dsgraph.Sites) *Objects {
	if objects, ok := r.sets.listed[sites]; ok {
		return objects
	}
	var all Objects
	walked := map[*dsgraph.Sites]bool{}
	taken := map[*Objects]bool{}
	enter := func(subset *dsgraph.Sites) bool {
		if left, _, _ := subset.Parts(); left == nil {
			return true
		}
		known, isListed := r.sets.listed[subset]
		if isListed && !taken[known] {
			taken[known] = true
			all.Sites = append(all.Sites, known.Sites...)
			all.External = all.External || known.External
		}
		if isListed || walked[subset] {
			return false
		}
		walked[subset] = true
		return true
	}
	sites.Walk(enter, func(at dsgraph.Origin) { r.addMember(&all, ir.ID(at)) })
	objects := r.sets.intern(all.Sites, all.External)
	r.sets.listed[sites] = objects
	return objects
}

// addMember adds a member of one of the graph's sets of sites.
func (r *Result) addMember(objects *Objects, id ir.ID) {
	switch {
	case id == ir.NoID: // a string of the library's
		objects.External = true
	case !r.isSymbol(id):
		if r.Site(id) != nil { // or else it is a call that turned out not to allocate
			objects.Sites = append(objects.Sites, id)
		}
	case r.module.Globals[id].Defined || r.module.Globals[id].Kind == ir.Func:
		objects.Sites = append(objects.Sites, id)
	default:
		objects.External = true
	}
}

// mayShare reports whether two sets may have an object in common.
func (r *Result) mayShare(a, b *Objects) bool {
	escapes := func(id ir.ID) bool {
		site := r.Site(id)
		return site != nil && site.Escapes
	}
	return a.External && (b.External || slices.ContainsFunc(b.Sites, escapes)) ||
		b.External && slices.ContainsFunc(a.Sites, escapes) ||
		len(commonIDs(a.Sites, b.Sites)) > 0
}

// objectSets keeps one copy of each set of objects that was asked for.
type objectSets struct {
	listed map[*dsgraph.Sites]*Objects
	unions map[[2]*Objects]*Objects
	byHash map[uint64][]*Objects

	none, outside *Objects
}

func newObjectSets() objectSets {
	s := objectSets{
		listed: map[*dsgraph.Sites]*Objects{},
		unions: map[[2]*Objects]*Objects{},
		byHash: map[uint64][]*Objects{},
	}
	s.none = s.intern(nil, false)
	s.outside = s.intern(nil, true)
	return s
}

// intern returns the one set with some members. It reorders ids.
func (s *objectSets) intern(ids []ir.ID, external bool) *Objects {
	const fnvOffset, fnvPrime = 0xcbf29ce484222325, 0x100000001b3
	slices.Sort(ids)
	ids = slices.Compact(ids)
	hash := uint64(fnvOffset)
	for _, id := range ids {
		hash = (hash ^ uint64(id)) * fnvPrime
	}
	for _, known := range s.byHash[hash] {
		if known.External == external && slices.Equal(known.Sites, ids) {
			return known
		}
	}
	objects := &Objects{slices.Clone(ids), external}
	s.byHash[hash] = append(s.byHash[hash], objects)
	return objects
}

func (s *objectSets) union(a, b *Objects) *Objects {
	if a == b || b == s.none || b == s.outside && a.External {
		return a
	}
	if a == s.none {
		return b
	}
	pair := [2]*Objects{a, b}
	if _, ok := s.unions[pair]; !ok {
		s.unions[pair] = s.intern(slices.Concat(a.Sites, b.Sites), a.External || b.External)
	}
	return s.unions[pair]
}
