package refine

import (
	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// An addressID names an address, or something else that a word can hold.
type addressID int32

const (
	// outside is any address in an object that escaped.
	outside addressID = iota
	// forged is a computed number. If it is used as an address, it is outside.
	forged
	// number is an integer other than zero that is no address. It is followed only for [lower.Displace].
	number
)

// An address is a ref whose root is an object.
type address struct {
	lower.Ref

	// It was first made from another address, by some piece of arithmetic.
	from addressID
	by   *lower.Ref
}

// intern returns the ID of an address.
func (s *solver) intern(a address) addressID {
	if id, ok := s.addressIDs[a.Ref]; ok {
		return id
	}
	id := addressID(len(s.addresses))
	s.addresses = append(s.addresses, a)
	s.addressIDs[a.Ref] = id
	s.objects[a.Root].addresses++
	return id
}

// startOf returns the address of the start of an object.
func (s *solver) startOf(o objectID) addressID {
	return s.intern(address{Ref: lower.Ref{Root: o}})
}

// stand returns outside for an address whose object has escaped, and any other address as it is.
func (s *solver) stand(a addressID) addressID {
	if a != number && a != forged && s.object(s.addresses[a].Root).escaped {
		return outside
	}
	return a
}

// follow returns where a ref of a function points, if its root holds an address. It reports false if
// that is nowhere.
func (s *solver) follow(a addressID, f *lower.Function, step lower.Ref) (lower.Ref, bool) {
	if a == number {
		return lower.Ref{}, false
	}
	from := s.addresses[a].Ref
	if s.object(from.Root).escaped {
		return s.addresses[outside].Ref, true
	}
	return from.Follow(step, &f.Roots[step.Root])
}

// derive returns the address that a piece of arithmetic makes of another, to be stored or passed.
func (s *solver) derive(a addressID, f *lower.Function, step *lower.Ref) (addressID, bool) {
	if a == number || a == forged {
		return a, true
	}
	passed := *step
	if !f.StaysInArray(passed) && passed.Bounded() {
		passed = passed.Loose()
	}
	to, ok := s.follow(a, f, passed)
	switch {
	case !ok:
		return 0, false
	case to.Characters:
		s.escapeArray(to)
		return outside, true
	}
	to = s.simplify(to)
	if id, known := s.addressIDs[to]; known {
		return id, true
	}
	return s.intern(address{s.simplify(s.widen(to, a, step)), a, step}), true
}

// simplify gives all pointers that walk through one array the same form, wherever they have got to.
func (s *solver) simplify(r lower.Ref) lower.Ref {
	if r.Bounded() {
		if !r.Inner.Bounded() {
			r.Inner = r.Inner.Repeat(r.Inner.Stride)
		}
		return r
	}
	if r.Inner.Exact() || r.Inner.Stride == r.Base.Stride {
		r = r.Loose()
	}
	if period := s.object(r.Root).period; period != 0 {
		r.Base = r.Base.Repeat(period)
	} else if !r.Base.Bounded() && s.objects[r.Root].size < 0 {
		r.Base = r.Base.Repeat(r.Base.Stride)
	}
	return r
}

// widen returns a ref that covers a new address. If the arithmetic that made it also made one of the
// addresses that it comes from, the pointer walks in a loop, and the result covers the whole walk.
func (s *solver) widen(to lower.Ref, from addressID, by *lower.Ref) lower.Ref {
	if s.objects[to.Root].addresses >= s.limits.Addresses {
		return lower.Ref{Root: to.Root, Base: memory.Anywhere}
	}
	for ; from != outside; from = s.addresses[from].from {
		s.steps++
		if s.addresses[from].by == by {
			return s.addresses[from].Widen(to)
		}
	}
	return to
}

// eachAddress calls visit for each place that a pointer of an instance may point to, now and later.
func (s *solver) eachAddress(in *instance, p lower.Pointer, visit func(lower.Ref)) {
	refs := in.Refs(p)
	for i := range refs {
		step := &refs[i]
		if step.IsComputed() {
			visit(s.addresses[outside].Ref)
			continue
		}
		s.listen(in.setOf(step.Root), func(a addressID) {
			if to, ok := s.follow(a, in.Function, *step); ok {
				visit(to)
			}
		})
	}
}

// flow has all that a pointer of an instance may be flow into a set.
func (s *solver) flow(in *instance, p lower.Pointer, to setID) {
	refs := in.Refs(p)
	for i := range refs {
		step := &refs[i]
		switch {
		case step.IsComputed():
			s.insert(to, forged)
		case *step == lower.Ref{Root: step.Root}:
			s.connect(in.setOf(step.Root), to)
		default:
			s.listen(in.setOf(step.Root), func(a addressID) {
				if derived, ok := s.derive(a, in.Function, step); ok {
					s.insert(to, derived)
				}
			})
		}
	}
}

// setFor returns a set with all that a pointer of an instance may be. Nothing else may flow into it.
func (s *solver) setFor(in *instance, p lower.Pointer) setID {
	refs := in.Refs(p)
	switch {
	case len(refs) == 0:
		return s.nothing
	case len(refs) == 1 && refs[0] == lower.Ref{Root: refs[0].Root} && !refs[0].IsComputed():
		return in.setOf(refs[0].Root)
	}
	own := s.newSet()
	s.flow(in, p, own)
	return own
}
