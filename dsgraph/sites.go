package dsgraph

import "math"

// Sites is an immutable set of allocation sites and functions. Nil is the empty set.
//
// A union takes constant time, as it only points to its two parts. Few sets are ever listed.
type Sites struct {
	left, right *Sites
	at          Origin // of a set of one
	weight      uint16 // no less than the number of members, up to its maximum
	kinds       SiteKind
}

// A SiteKind is a bit that the client gives some sites, to find them without visiting the others.
type SiteKind uint8

// Site returns the set of one site.
func Site(at Origin, kind SiteKind) *Sites { return &Sites{at: at, weight: 1, kinds: kind} }

// Union returns the members of s and then those of t.
func (s *Sites) Union(t *Sites) *Sites {
	if s.plainlyHolds(t) {
		return s
	}
	if t.plainlyHolds(s) {
		return t
	}
	weight := min(int(s.weight)+int(t.weight), math.MaxUint16)
	return &Sites{left: s, right: t, weight: uint16(weight), kinds: s.kinds | t.kinds}
}

// plainlyHolds reports whether t can be seen to be a subset of s without a search.
func (s *Sites) plainlyHolds(t *Sites) bool {
	if t == nil || t == s {
		return true
	}
	return s != nil && (s.left == t || s.right == t)
}

// Has reports whether a member is of some kind.
func (s *Sites) Has(kind SiteKind) bool { return s != nil && s.kinds&kind != 0 }

// Parts returns the two sets that s is the union of, or else nil, nil and its one member.
func (s *Sites) Parts() (left, right *Sites, member Origin) { return s.left, s.right, s.at }

// Walk visits the members in order, some perhaps twice. It leaves out each subset that enter
// refuses, so enter must refuse those that it has seen: subsets are shared many times over.
func (s *Sites) Walk(enter func(*Sites) bool, visit func(Origin)) {
	stack := []*Sites{s}
	for len(stack) > 0 {
		part := pop(&stack)
		if part == nil || !enter(part) {
			continue
		}
		if part.left == nil {
			visit(part.at)
		} else {
			stack = append(stack, part.right, part.left)
		}
	}
}
