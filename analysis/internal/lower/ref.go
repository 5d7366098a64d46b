package lower

import "github.com/dsa-analysis/dsa/dsgraph/memory"

// A Ref is one way in which a value may be an address: Root + Base + Inner.
//
// If Bound is not 0, the ref points into a member array. The array starts at Root + Base and has
// Bound bytes, Inner is the offset in it, and a variable index stays inside it. With
//
//	struct user { int id; char name[16]; double score; } *u;
//
// &u->name[i] has the root u, the base 4, the bound 16, and any inner offset.
type Ref struct {
	Root        RootID
	Base, Inner memory.Offsets
	Bound       int32 // memory.Far for an array without an end
	Sealed      bool  // not even a constant offset leaves the array; see model.Container
	Characters  bool  // it is sealed, and the array holds text

	// Between says that the bound is two arrays in a row, and that Inner is where they meet. In
	// optimised code the end of the first cannot be told from the start of the second.
	Between bool
}

// IsComputed reports whether r stands for a computed integer, and has no root.
func (r Ref) IsComputed() bool { return r.Root == Computed }

// Exact reports whether r has one offset from its root.
func (r Ref) Exact() bool { return r.Base.Exact() && r.Inner.Exact() }

// Bounded reports whether r points into a member array.
func (r Ref) Bounded() bool { return r.Bound != 0 }

// Length returns the bytes of r's array, which may be memory.Infinity.
func (r Ref) Length() int64 {
	if r.Bound == memory.Far {
		return memory.Infinity
	}
	return int64(r.Bound)
}

// LeastLength returns the bytes that r's array certainly has. One without an end has its first.
func (r Ref) LeastLength() int32 {
	if r.Bound == memory.Far {
		return 1
	}
	return r.Bound
}

// Inside returns the offsets that r may have in its array, the one just behind its end too.
func (r Ref) Inside() memory.Offsets {
	if !r.Bounded() {
		return r.Inner
	}
	if inside, ok := r.Inner.Within(0, r.Length()); ok {
		return inside
	}
	return r.Inner
}

// Offsets returns all offsets that r may have from its root.
func (r Ref) Offsets() memory.Offsets { return r.Base.Add(r.Inside()) }

// unbounded returns r as it would be if nothing kept it in an array.
func (r Ref) unbounded() Ref { return Ref{Root: r.Root, Base: r.Base.Add(r.Inner)} }

// enter returns r as the start of an array of some bytes.
func (r Ref) enter(size int32) Ref {
	start := r.Inner
	if inside, ok := start.Within(0, r.Length()-1); ok && r.Bounded() {
		start = inside
	}
	return Ref{Root: r.Root, Base: r.Base.Add(start), Bound: size}
}

// secondArray returns a ref that lies between two arrays as the start of the second.
func (r Ref) secondArray() Ref { return r.enter(memory.Size(r.Length() - r.Inner.Low())) }

// seal returns r as the start of a part of a container.
func (r Ref) seal(size int32, characters bool) Ref {
	r = r.enter(size)
	r.Sealed = true
	r.Characters = characters
	return r
}

// add returns r plus some offsets. If all of them lead out of its array, r loses its bound.
func (r Ref) add(o memory.Offsets) Ref {
	if r.Root == Computed {
		return r
	}
	// Two variable indices are kept apart, in Base and Inner, since one stride cannot describe both.
	if !r.Bounded() && (r.Base.Exact() || o.Exact() && r.Inner.Exact()) {
		r.Base = r.Base.Add(o)
		return r
	}
	r.Inner = r.Inner.Add(o)
	r.Between = r.Between && o == memory.Offsets{}
	leaves := r.Inner.High() < 0 || r.Inner.Low() > r.Length()
	if leaves && r.Bounded() && !r.Sealed {
		return r.unbounded()
	}
	return r
}

// boundedAlike reports whether two refs lie in arrays of one size and kind, or both in none.
func (r Ref) boundedAlike(other Ref) bool { return r.Bound == other.Bound && r.Sealed == other.Sealed }

// covers reports whether r stands for every address that another ref of the same root stands for.
func (r Ref) covers(other Ref) bool {
	if r.boundedAlike(other) && r.Base.Join(other.Base) == r.Base && r.Inner.Join(other.Inner) == r.Inner {
		return true
	}
	isPlain := !r.Bounded() && r.Inner == memory.Offsets{}
	return isPlain && r.Base.Join(other.unbounded().Base) == r.Base
}

// addRef adds r to a set, unless the set covers it. With widen, r is folded into the first ref of
// the same root, if there is one.
func addRef(set []Ref, r Ref, widen bool) []Ref {
	first := -1
	for i, old := range set {
		if old.Root != r.Root {
			continue
		}
		if old == r || old.covers(r) {
			return set
		}
		if first < 0 {
			first = i
		}
	}
	if !widen || first < 0 {
		return append(set, r)
	}
	wide := set[first].Widen(r)
	set[first] = wide
	kept := set[:first+1]
	for _, old := range set[first+1:] {
		if old.Root != r.Root || !wide.covers(old) {
			kept = append(kept, old)
		}
	}
	return kept
}

// Loose returns r without its bound, at the offsets that the bound allowed.
func (r Ref) Loose() Ref { return Ref{Root: r.Root, Base: r.Offsets()} }

// Follow returns where another ref points, if its root points where r does. It reports false if that
// is outside a sealed array: such an offset is meant for the other objects that the root may point to.
func (r Ref) Follow(step Ref, root *Root) (Ref, bool) {
	if r.Bounded() && !r.Sealed && r.isLeftBy(step, root) {
		r = r.Loose()
	}
	r = r.add(step.Base)
	movedToEnd := r.Inner.Low() == r.Length() && step != Ref{Root: step.Root}
	if r.Sealed && (r.Inner.High() < 0 || r.Inner.Low() > r.Length() || movedToEnd) {
		return r, false
	}
	if step.Bounded() && !r.Sealed {
		r = r.enter(step.Bound)
		r.Sealed = step.Sealed
		r.Characters = step.Characters
		r.Between = step.Between
		r.Inner = step.Inner
		return r, true
	}
	return r.add(step.Inner), true
}

// isLeftBy reports whether code that has r as a root goes out of r's array on purpose.
func (r Ref) isLeftBy(step Ref, root *Root) bool {
	back := int64(root.Back)
	ahead := int64(root.Ahead)
	if step.Base.Exact() {
		ahead = max(ahead, step.Base.Low()+int64(step.LeastLength()))
	}
	if step.Exact() {
		ahead = max(ahead, step.Offsets().Low())
	}
	if !r.Inner.Exact() { // r may be at any element
		return back > 0 || ahead >= min(r.Length(), memory.Far)
	}
	return back > r.Inner.Low() || ahead == memory.Far || r.Inner.Low()+ahead > r.Length()
}

// Widen returns a ref that covers r and another of the same root. Where r had to grow, the result
// has no end, so that a pointer that walks in a loop stops changing.
func (r Ref) Widen(other Ref) Ref {
	if r.Bounded() && r.boundedAlike(other) {
		r.Base = r.Base.Widen(other.Base)
		r.Inner = r.Inner.Widen(other.Inner)
		r.Between = false
		return r
	}
	return Ref{Root: r.Root, Base: r.unbounded().Base.Widen(other.unbounded().Base)}
}
