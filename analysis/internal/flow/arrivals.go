package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A search ends at a variable, at an allocation, or at a pointer whose declared type settles the matter.
// This file compares each of those with the claim.

// An arrival is something that reaches the guard.
type arrival struct {
	route
	fit    srctype.Fit
	fn     *function
	value  ir.Value
	t      *srctype.Type
	origin ir.ID
	site   ir.ID // NoID if only a declaration tells the type
	size   int64 // of an allocation that is too small
}

// isTypedObject reports whether a root is an object whose type is known.
func (fn *function) isTypedObject(v ir.Value) bool {
	if c := fn.callOf(v); c != nil {
		return c.allocation != nil && c.allocation.Type != nil
	}
	return v.Kind == ir.GlobalValue || fn.instr(v, ir.OpAlloca) != nil
}

func (s *search) arrive(a *arrival) {
	// A variable number of bytes may lead to any member.
	if a.fit.Wrong() && (a.stride == 1 || endsArrayOf(a.t, a.offset, s.t)) {
		a.fit = srctype.Unsure
	}
	s.arrivals = append(s.arrivals, a)
}

// endsArrayOf reports whether an offset is just past a member array of some type. Such a pointer is used
// with a negative index.
func endsArrayOf(object *srctype.Type, offset int64, elem *srctype.Type) bool {
	return offset > 0 && slices.ContainsFunc(object.At(offset-1, srctype.Scalar{}).Parts, func(part srctype.Part) bool {
		return part.Member == nil && part.Start+part.Type.Size == offset && srctype.Fits(part.Type, 0, elem).Holds()
	})
}

func (s *search) unknown(r route) {
	r.closeHop()
	s.arrive(&arrival{route: r, fit: srctype.Unsure, origin: ir.NoID, site: ir.NoID})
}

// declaredFit compares the declared type of a value with the claim. That decides if the type fits, or if
// no object can have both types. It does not for a cast down to a larger type.
func (s *search) declaredFit(fn *function, v ir.Value, by shift, r *route) (fit srctype.Fit, decides bool) {
	atGuard := r.trail == nil
	if v.Kind != ir.InstrValue && v.Kind != ir.ParamValue || fn.isTypedObject(v) || s.t.Kind == srctype.Func {
		return fit, false
	}
	view := fn.view(v)
	if view.Outer.SaysNothing() || view.Outer.Kind == srctype.Func {
		return fit, false
	}
	// A variable or a GEP has its type by a cast, which may be the very one that the guard is about.
	local := v.Kind == ir.InstrValue && (fn.isVariableLoad(v) || !fn.hasOwnType(v))
	if local && !fn.isVariableLoad(v) && fn.values.Cast(int32(v.N)) == nil && fn.values.Unoptimized {
		return fit, false
	}
	local = local || v.Kind == ir.ParamValue && !fn.vouchesFor(v)
	if s.p.handles[view.Outer] && view.Outer != s.t {
		return fit, false
	}
	if s.p.isFreeStorage(view.Outer) {
		return srctype.Storage, !local || !atGuard
	}
	by.offset += view.Offset
	fit = fitOfPart(view.Outer, by, s.t, atGuard || r.carved)
	switch {
	case fit == srctype.Unsure, local && (atGuard && !fit.Wrong() || !fn.values.Unoptimized):
		return fit, false
	default:
		return fit, true
	}
}

// fitOfPart compares a claim with a type that may be only a part of the object. It is Unsure if some
// larger object could make both right.
func fitOfPart(part *srctype.Type, by shift, claimed *srctype.Type, sameFunction bool) srctype.Fit {
	fit := srctype.Fits(part, by.offset, claimed)
	size := part.Innermost().Size
	if fit == srctype.Outside && size > 0 && srctype.Fits(part.Innermost(), (by.offset%size+size)%size, claimed).Holds() {
		return srctype.Exact // it is another element
	}
	switch {
	case !fit.Wrong() && fit != srctype.Aliasing:
		return fit
	case claimed.Opaque && part.Size <= claimed.Size:
		return srctype.Unsure // its bases are not known
	case by.stride != 0 && (sameFunction || !stepsOverElements(part, by)):
		return srctype.Unsure // "(int *)(doubles + n)" may be where the next array starts
	case by.offset > 0 && fit == srctype.Outside:
		return srctype.Unsure // "(T *)(header + 1)"
	case by.offset < 0 && by.offset+claimed.Size <= 0:
		return srctype.Unsure // "(struct header *)p - 1"
	case by.offset <= 0 && claimed.Size > size && !srctype.Fits(claimed, -by.offset, part).Wrong():
		return srctype.Unsure
	case by.offset <= 0 && claimed.Contains(-by.offset, part), part.Kind == srctype.Union && fit.Wrong():
		return srctype.Unsure
	case claimed.IsClass() && len(claimed.VirtualBases()) > 0 && claimed.DerivesFrom(part):
		return srctype.Unsure
	default:
		return fit
	}
}

func (s *search) declared(fn *function, v ir.Value, r route) {
	fit, _ := s.declaredFit(fn, v, r.shift, &r)
	view := fn.view(v)
	r.offset += view.Offset
	s.arrive(&arrival{route: r, fit: fit, fn: fn, value: v, t: view.Outer, origin: fn.declarationOf(v), site: ir.NoID})
}

// declarationOf returns the instruction at which a value has its declared type first.
func (fn *function) declarationOf(v ir.Value) ir.ID {
	if fn.isVariableLoad(v) && fn.definitions[v.N] > 0 {
		store := int32(fn.definitions[v.N])
		if fn.operand(store, 0).Kind != ir.ParamValue {
			return fn.id(store)
		}
		return fn.ID
	}
	if v.Kind == ir.ParamValue {
		return fn.ID
	}
	return fn.id(int32(v.N))
}

// object notes that a variable arrives.
func (s *search) object(fn *function, v ir.Value, site ir.ID, r route) {
	t := fn.view(v).Outer
	a := &arrival{route: r, fit: srctype.Unsure, fn: fn, value: v, t: t, origin: site, site: site}
	if s.trustsType(fn, v, t) {
		a.fit = fitOfObject(t, r.shift, s.t)
	}
	if a.fit == srctype.Outside && s.t.IsScalar() && !fn.values.Unoptimized {
		a.fit = srctype.Unsure // it is a late round of an unrolled loop
	}
	s.arrive(a)
}

// trustsType reports whether the type of a variable is the one that the source gave it.
func (s *search) trustsType(fn *function, v ir.Value, t *srctype.Type) bool {
	switch {
	case t == nil || t.Kind == srctype.Func || v.Kind == ir.GlobalValue && !s.p.m.Globals[v.N].Defined:
		return false
	case !t.Coarse:
		return true
	case s.p.declared:
		// The compiler's own temporaries and constants have whatever type suits it, but for "&(int){1}".
		return t.Innermost().IsScalar() && v.Kind == ir.InstrValue && fn.values.Unoptimized
	case t.IsScalar():
		return !s.t.IsRecord() // the optimiser splits a struct into one variable for each member
	default:
		return !t.Innermost().IsRecord() || t.Innermost().Name() != "" // a constant gets the type of its initialiser
	}
}

// fitOfObject compares a claim with the whole of an object.
func fitOfObject(object *srctype.Type, by shift, claimed *srctype.Type) srctype.Fit {
	fit := srctype.Fits(object, by.offset, claimed)
	switch {
	case object.Innermost().IsByte() && object.Kind == srctype.Array:
		return srctype.Storage
	case fit == srctype.Storage && by == (shift{}) && startsWithText(object) && claimed.IsRecord():
		return srctype.Mismatch
	case !fit.Wrong():
		return fit
	case by.stride != 0 && (!stepsOverElements(object, by) || fit == srctype.Outside):
		return srctype.Unsure
	case by.offset == object.Size && by.offset > 0:
		return srctype.Unsure // it marks the end
	default:
		return fit
	}
}

// startsWithText reports whether the first member of a struct is a short string, and so no storage.
func startsWithText(t *srctype.Type) bool {
	const longest = 128
	members := t.Members()
	if !t.Is(srctype.Struct) || t.Coarse || len(members) < 2 || members[0].Type.Kind != srctype.Array {
		return false
	}
	first := members[0].Type
	return first.Elem().Name() == "char" && first.Size <= longest && first.Size > 1
}

// allocated notes that heap memory arrives.
func (s *search) allocated(c *call, r route) {
	leavesAt := r.at // in the function of c
	// An allocator that fills in a header knows less of the type than its caller does.
	for stack := r.stack; !c.allocation.Exact && stack != nil && stack.call.allocation != nil; stack = stack.caller {
		c = stack.call
		leavesAt = c.at
	}
	made := c.allocation
	a := &arrival{route: r, fit: srctype.Unsure, fn: c.fn, value: c.fn.result(c.at), t: made.Type, origin: made.At, site: made.At}
	if a.t == nil {
		a.t, a.origin = c.typeFromCallee(leavesAt)
	}
	switch {
	case a.t != nil && made.Exact:
		if made.size < 0 || r.offset < made.size {
			a.offset = r.offset % a.t.Size
		}
		if r.offset < 0 {
			a.offset = r.offset
		}
		a.fit = fitOfObject(a.t, a.shift, s.t)
		if a.fit.Wrong() && (r.offset+s.t.Size <= 0 || r.carved) {
			a.fit = srctype.Unsure // a header lies before it, or another array behind it
		}
	case a.t != nil:
		a.fit = fitOfPart(a.t, r.shift, s.t, r.trail == nil || r.carved)
	case made.size > 0 && r.shift == (shift{}) && made.size < s.t.Size && needsAllItsBytes(s.t):
		a.fit = srctype.Mismatch
		a.size = made.size
	}
	if a.t != nil && s.p.isFreeStorage(a.t) {
		a.fit = srctype.Storage
	}
	s.arrive(a)
}

func needsAllItsBytes(t *srctype.Type) bool {
	return t.IsScalar() || !t.Coarse && !endsLoosely(t, t.Size-1)
}

// typeFromCallee returns the type that fresh memory gets from the first function that it is passed to
// before some instruction, as in "p = malloc(n); init_shape(p);". It also returns where.
func (c *call) typeFromCallee(before int32) (*srctype.Type, ir.ID) {
	fn := c.fn
	for _, next := range fn.calls {
		callee := fn.p.bodyOf(next.direct)
		if next.at <= c.at || next.at >= before || callee == nil || !fn.dominates(next.at, before) {
			continue
		}
		for _, use := range callee.claims {
			if use.Kind != Cast || !use.Used || !use.Type.IsRecord() || callee.BlockOf(use.at) != 0 {
				continue
			}
			param, ok := callee.onlyRoot(use.Pointer)
			if !ok || param.value.Kind != ir.ParamValue || param.offset+use.Offset != 0 {
				continue
			}
			if arg, ok := fn.onlyRoot(next.arg(int(param.value.N))); ok && fn.callOf(arg.value) == c && arg.shift == (shift{}) {
				return use.Type, use.Cast
			}
		}
	}
	return nil, c.allocation.At
}
