package analysis

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// Class is where an object lives. Its String method gives "global", "stack" or "heap".
type Class = lower.Class

// The classes.
const (
	Global = lower.InGlobal
	Stack  = lower.OnStack
	Heap   = lower.OnHeap
)

// A Site is a global variable, an alloca, or a call of an allocator or of an allocation wrapper.
// Its facts cover all calling contexts.
type Site struct {
	At    ir.ID
	Class Class
	Size  int64 // in bytes, or -1 if it is not a constant
	Status
	Escapes  bool // unseen code or a forged address may reach it
	Array    bool // it is indexed by a variable, or a pointer walks through it
	Outlives bool // it is on the stack, and a pointer to it may remain when its function returns
	Wrapper  bool // At calls an allocation wrapper; the allocator's call inside is a site too
	Variable bool // it is an alloca that is only loaded and stored, and no pointer leads to it

	isRefined bool // only the refinement proves it safe
}

// An Access is a load, store, cmpxchg or atomicrmw, with the status of the bytes that it may touch.
type Access struct {
	At ir.ID
	Status
	Direct bool // its address is a local or a global, plus offsets
}

// Sites are in ID order.
func (r *Result) Sites() []Site { return r.sites }

// Site returns the site at an ID, or nil.
func (r *Result) Site(at ir.ID) *Site {
	i, ok := slices.BinarySearchFunc(r.sites, at, func(s Site, at ir.ID) int { return cmp.Compare(s.At, at) })
	if !ok {
		return nil
	}
	return &r.sites[i]
}

// Accesses are in ID order.
func (r *Result) Accesses() []Access { return r.accesses }

// judge gives each site and each access its status.
func (r *Result) judge() {
	accesses := 0
	sites := len(r.module.Globals)
	for fn := range r.solution.Functions {
		accesses += len(fn.Accesses)
		sites += len(fn.Sites)
	}
	r.accesses = make([]Access, 0, accesses)
	r.sites = make([]Site, 0, sites)

	for id := range r.module.Globals {
		if g := &r.module.Globals[id]; g.Kind == ir.Variable && g.Defined && !g.IsIntrinsic() {
			r.sites = append(r.sites, r.judgeGlobal(ir.ID(id)))
		}
	}
	wrappers := wrapperCheck{r, map[ir.ID]freshness{}}
	for fn := range r.solution.Functions {
		r.judgeFunction(fn, wrappers)
	}
	slices.SortStableFunc(r.sites, func(a, b Site) int { return cmp.Compare(a.At, b.At) })
	slices.SortStableFunc(r.accesses, func(a, b Access) int { return cmp.Compare(a.At, b.At) })
}

func (r *Result) judgeGlobal(id ir.ID) Site {
	site := Site{At: id, Class: Global, Size: r.module.Type(r.module.Globals[id].Type).Size}
	if h, ok := r.solution.SymbolHome(id, memory.Offsets{}); ok {
		r.judgeObject(&site, h)
		return site
	}
	site.Status = r.statuses.literals[id]
	site.Escapes = site.Cause != nil
	site.Array = true
	return site
}

func (r *Result) judgeObject(site *Site, h solve.Home) {
	flags := h.Context().Flags
	site.Status = r.statuses.ofNode(h)
	site.Escapes = h.Escaped() || flags&dsgraph.Handed != 0 && site.Cause != nil
	site.Array = flags&dsgraph.Array != 0
}

func (r *Result) judgeFunction(fn *solve.Function, wrappers wrapperCheck) {
	first := len(r.accesses)
	for _, a := range fn.Accesses {
		r.accesses = append(r.accesses, Access{At: a.At, Direct: a.Direct, Status: r.accessStatus(fn, a)})
	}
	accesses := r.accesses[first:]

	variables := variableStatuses(fn, accesses)
	for i, a := range fn.Accesses {
		if a.Variable >= 0 && variables != nil {
			accesses[i].Status = variables[a.Variable]
		}
	}
	for i, s := range fn.Sites {
		site := r.judgeSite(fn, s)
		if site.Variable && variables != nil {
			site.Status = variables[i]
		}
		r.addSite(site)
	}
	for _, s := range fn.Proposed {
		if fresh := wrappers.freshnessOf(s.At); fresh != borrowed {
			site := r.judgeSite(fn, s)
			site.Wrapper = fresh == wrapped
			r.addSite(site)
		}
	}
}

func (r *Result) accessStatus(fn *solve.Function, a lower.Access) (status Status) {
	if a.Size == 0 {
		return status
	}
	for _, ref := range fn.Refs(a.Address) {
		status = status.or(r.statuses.ofAccess(fn.Touched(ref, a.Size)))
	}
	if !status.isSafe() && r.refined.Refinement != nil && r.refined.ProvesAccess(fn.Function, a) {
		return Status{}
	}
	return status
}

// variableStatuses returns, by the index of its site, the status of each variable: that of the memory
// whose bytes are moved into it. It returns nil if all are safe.
func variableStatuses(fn *solve.Function, accesses []Access) (statuses []Status) {
	var byGroup map[ir.ID]Status // by the first load of each group of variables
	for _, site := range fn.Sites {
		if len(site.Filled) == 0 {
			continue
		}
		if _, done := byGroup[site.Filled[0]]; done {
			continue
		}
		var status Status
		for _, load := range site.Filled {
			i, _ := fn.AccessAt(load)
			status = status.or(accesses[i].Status)
		}
		if byGroup == nil {
			byGroup = map[ir.ID]Status{}
		}
		byGroup[site.Filled[0]] = status
	}
	for i, site := range fn.Sites {
		if len(site.Filled) == 0 || byGroup[site.Filled[0]].isSafe() {
			continue
		}
		if statuses == nil {
			statuses = make([]Status, len(fn.Sites))
		}
		statuses[i] = byGroup[site.Filled[0]]
	}
	return statuses
}

func (r *Result) judgeSite(fn *solve.Function, s lower.Site) Site {
	site := Site{At: s.At, Class: s.Class, Size: s.Size, Variable: s.Root == lower.NoRoot}
	if site.Variable {
		return site
	}
	h := fn.Home(lower.Ref{Root: s.Root})
	r.judgeObject(&site, h)
	if s.Class == Stack {
		site.Outlives = site.Escapes || fn.Retained(s.Root) || h.Context().Flags&dsgraph.Stored != 0
	}
	return site
}

// addSite appends a site. One call of a library function can allocate several objects, which come
// in a row and become one site.
func (r *Result) addSite(site Site) {
	if len(r.sites) == 0 || r.sites[len(r.sites)-1].At != site.At {
		r.sites = append(r.sites, site)
		return
	}
	last := &r.sites[len(r.sites)-1]
	last.Status = last.or(site.Status)
	last.Escapes = last.Escapes || site.Escapes
	last.Array = last.Array || site.Array
	if last.Size != site.Size {
		last.Size = -1
	}
}

// freshness says where the result of a call comes from.
type freshness uint8

const (
	borrowed  freshness = iota // it may be memory that was there before
	wrapped                    // each callee is an allocation wrapper
	allocated                  // a callee is an allocator of the library
)

// A wrapperCheck decides which of the calls that the solver proposed are sites, now that the callees
// of calls through pointers are known.
type wrapperCheck struct {
	*Result
	decided map[ir.ID]freshness
}

func (w wrapperCheck) freshnessOf(at ir.ID) freshness {
	if known, ok := w.decided[at]; ok {
		return known
	}
	w.decided[at] = borrowed // a cycle of calls allocates nothing
	call := w.Callees(at)
	isAllocator := func(id ir.ID) bool { return w.program.Symbols[id].Model.IsAllocator() }
	switch {
	case slices.ContainsFunc(call.Callees, isAllocator):
		w.decided[at] = allocated
	case !call.External && len(call.Callees) > 0 && !slices.ContainsFunc(call.Callees, w.mayBorrow):
		w.decided[at] = wrapped
	}
	return w.decided[at]
}

// mayBorrow reports whether a function may return memory that it did not allocate.
func (w wrapperCheck) mayBorrow(id ir.ID) bool {
	fn := w.solution.Called(id)
	if fn == nil || !fn.MayWrap {
		return true
	}
	return slices.ContainsFunc(fn.Sources, func(source lower.Source) bool { return w.freshnessOf(source.At) == borrowed })
}
