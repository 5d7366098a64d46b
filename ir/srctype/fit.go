package srctype

import "strings"

// A Fit says how well an object suits a type that it is used as.
type Fit uint8

// The fits. Use the methods of Fit, not the order of these.
const (
	Mismatch Fit = iota // something else lies there
	Outside             // the offset is not in the object
	Aliasing            // the layout is right but the type is not: long for long long, a twin struct
	Storage             // bytes lie there, which may be given any type
	Unsure              // what lies there is not described: an opaque class, a virtual base
	Prefix              // the members of the type are the first ones of what lies there
	Exact               // the type lies there, or it claims nothing
)

var fitNames = map[Fit]string{
	Mismatch: "mismatch", Outside: "outside", Aliasing: "aliasing", Storage: "storage",
	Unsure: "unsure", Prefix: "prefix", Exact: "exact",
}

func (f Fit) String() string { return fitNames[f] }

// Holds reports whether the use is known to be right.
func (f Fit) Holds() bool { return f == Exact || f == Prefix }

// Wrong reports whether the use is known to misread the object.
func (f Fit) Wrong() bool { return f == Mismatch || f == Outside }

// merit ranks the fits, for a choice between the members of a union.
var merit = [...]int{Mismatch: 0, Outside: 0, Aliasing: 1, Storage: 2, Unsure: 3, Prefix: 4, Exact: 5}

// Better returns the fit that speaks more for the use.
func (f Fit) Better(other Fit) Fit {
	if merit[other] > merit[f] {
		return other
	}
	return f
}

func (f Fit) worse(other Fit) Fit {
	if merit[other] < merit[f] {
		return other
	}
	return f
}

// Fits decides whether a pointer to an offset of an object may be used as a pointer to claimed.
//
// It may if a claimed lies there, as the object itself, a base, a member or an element. It also may if
// the members of claimed are the first ones of what lies there, which is how C inherits. A class with
// bases or virtual functions matches by name only. Signedness never matters, and void * may stand for
// any pointer. A pointer to a union claims only that one of its members lies there.
//
// For an array of objects, pass the offset within one element, or an array type.
func Fits(object *Type, offset int64, claimed *Type) Fit {
	if claimed.SaysNothing() {
		return Exact
	}
	if object == nil {
		return Storage
	}
	c := comparison{budget: 1 << 14}
	return c.fits(object, offset, claimed.Innermost())
}

// A comparison gives up after some steps, since unions of unions multiply.
type comparison struct{ budget int }

func (c *comparison) fits(object *Type, offset int64, claimed *Type) Fit {
	switch {
	case object.Contains(offset, claimed), claimed.Coarse && object.Find(offset, claimed.isNamesake) != nil:
		return Exact
	case object.Opaque:
		return Unsure
	case offset < 0 || offset >= object.Size && !object.Flexible():
		return Outside
	case claimed.Opaque && (object.Coarse || claimed.Kind == Union):
		return Unsure
	case claimed.Kind == Union:
		return c.fitsUnion(object, offset, claimed)
	}
	fit := c.search(object, offset, claimed)
	if fit == Mismatch && claimed.Kind == Struct && !claimed.Opaque {
		return c.flattened(object, offset, claimed)
	}
	return fit
}

// isNamesake reports whether a coarse struct is another description of t. TBAA and the IR lay bit-fields
// out in different ways.
func (t *Type) isNamesake(other *Type) bool {
	return t.Kind == Struct && other.Kind == Struct && t.name != "" && t.name == other.name
}

func (c *comparison) fitsUnion(object *Type, offset int64, union *Type) Fit {
	best := Mismatch
	for _, m := range union.Members() {
		c.budget--
		if m.Type.SaysNothing() || c.budget < 0 {
			best = best.Better(Unsure)
		} else {
			best = best.Better(c.fits(object, offset, m.Type.Innermost()))
		}
	}
	return best
}

// search looks for claimed in each part of t that holds the offset.
func (c *comparison) search(t *Type, offset int64, claimed *Type) Fit {
	c.budget--
	switch {
	case t == claimed && offset == 0:
		return Exact
	case t.Opaque, t.Kind == Other, c.budget < 0:
		return Unsure
	case t.IsScalar():
		if offset != 0 {
			return Mismatch
		}
		return scalarFit(t, claimed)
	case t.Kind == Array && t.elem.IsByte():
		if offset+claimed.Size <= t.Size || t.Len <= 1 {
			return Storage
		}
		return Mismatch
	}
	best := Mismatch
	for part := range t.Parts(offset) {
		if part.Member != nil && part.Member.BitField && claimed.Kind == Int {
			return Unsure // the compiler chooses how wide an access to a bit-field is
		}
		best = best.Better(c.search(part.Type, offset-part.Start, claimed))
	}
	if best == Mismatch && inVirtualBase(t, offset, claimed) {
		return Unsure
	}
	return best
}

// inVirtualBase reports whether claimed may lie in a virtual base of t. Those follow its members, or
// share its first bytes if they hold nothing but virtual functions.
func inVirtualBase(t *Type, offset int64, claimed *Type) bool {
	if !t.IsClass() || len(t.VirtualBases()) == 0 {
		return false
	}
	return t.DerivesFrom(claimed) || t.At(offset, Scalar{}).Scalar == nil
}

// scalarFit compares a scalar with a type that is not the same one.
func scalarFit(actual, claimed *Type) Fit {
	switch {
	case actual.Kind == Int && claimed.Kind == Pointer && actual.Size == claimed.Size && claimed.elem == nil && !claimed.Coarse:
		return Aliasing // a helper that takes void ** may be given any word
	case actual.Kind == Pointer && claimed.Kind == Int && actual.Size == claimed.Size && !actual.Coarse:
		return Aliasing // and one that takes uintptr_t * any pointer
	case actual.Kind != claimed.Kind || actual.Size != claimed.Size:
		return Mismatch
	case actual == claimed || actual.Coarse || claimed.Coarse:
		return Exact
	case actual.Kind == Pointer:
		if samePointee(actual.elem, claimed.elem) {
			return Exact
		}
		return Aliasing
	case actual.IsEnum() || claimed.IsEnum() || actual.Size == 1 || signless(actual.name) == signless(claimed.name):
		return Exact
	default:
		return Aliasing
	}
}

// samePointee reports whether pointers to a and b may stand for each other.
func samePointee(a, b *Type) bool {
	for a.Is(Pointer) && b.Is(Pointer) {
		a, b = a.elem, b.elem
	}
	switch {
	case a == b || a == nil || b == nil || a.Opaque || b.Opaque:
		return true
	case a.Kind == Int && b.Kind == Int:
		return scalarFit(a, b) == Exact
	default:
		return false
	}
}

// signless turns "unsigned long" and "long int" into "long".
func signless(name string) string {
	name = strings.Replace(name, "unsigned", "", 1)
	name = strings.Replace(name, "signed", "", 1)
	return strings.TrimSpace(strings.TrimSuffix(name, "int"))
}

// flattened compares a struct with the object member by member.
func (c *comparison) flattened(object *Type, offset int64, claimed *Type) Fit {
	coarse := object.Coarse || claimed.Coarse
	if claimed.IsClass() && !object.Coarse {
		return Mismatch
	}
	if isSocketAddress(claimed) && object.Find(offset, isSocketAddress) == nil ||
		object.Find(offset, isSocketAddress) != nil {
		return c.sameFamily(object, offset, claimed)
	}
	fit := c.members(object, offset, claimed, coarse)
	if fit.Wrong() {
		return Mismatch
	}
	if coarse {
		return fit.worse(Prefix)
	}
	// A twin has all the members of what lies there. Plain scalars that are used as a struct count as one too.
	host := object.Find(offset, func(t *Type) bool { return t.Kind == Struct && t.Size >= claimed.Size })
	if host == nil || host.Size == claimed.Size && len(host.Members()) <= len(claimed.Members()) {
		return fit.worse(Aliasing)
	}
	if host.IsPolymorphic() {
		return Mismatch
	}
	return fit.worse(Prefix)
}

// members returns the worst fit among the members of claimed.
func (c *comparison) members(object *Type, offset int64, claimed *Type, coarse bool) Fit {
	worst := Exact
	for _, m := range claimed.Members() {
		worst = worst.worse(c.member(object, offset+m.Offset, m, coarse))
		if worst.Wrong() {
			break
		}
	}
	return worst
}

func (c *comparison) member(object *Type, offset int64, m Member, coarse bool) Fit {
	t := m.Type
	elem := t.Innermost()
	c.budget--
	switch {
	case t.IsEmpty(), t.Kind == Array && t.Len <= 0, coarse && t.Kind == Array && elem.IsByte():
		// The IR writes padding, and TBAA every array, as bytes.
		return Exact
	case elem.Opaque, elem.Kind == Other, c.budget < 0:
		return Unsure
	case m.BitField:
		if object.At(offset, Scalar{}).Scalar.Is(Int) {
			return Exact
		}
		return Mismatch
	case t.Kind == Array:
		first := c.member(object, offset, Member{Type: elem}, coarse)
		return first.worse(c.member(object, offset+t.Size-elem.Size, Member{Type: elem}, coarse))
	case object.Contains(offset, t):
		return Exact
	case t.Kind == Union:
		return c.fitsUnion(object, offset, t)
	case t.Kind == Struct:
		if t.IsClass() && !coarse {
			return Mismatch
		}
		return c.members(object, offset, t, coarse)
	default:
		return c.scalarMember(object, offset, t, coarse)
	}
}

// scalarMember is stricter than a lone scalar's fit: two structs whose pointers lead to different
// types are different structs, and one struct's string is no storage for another's numbers.
func (c *comparison) scalarMember(object *Type, offset int64, t *Type, coarse bool) Fit {
	if t.IsByte() && object.At(offset, Scalar{Int, 1}).Scalar.IsByte() {
		return Exact
	}
	fit := c.search(object, offset, t)
	switch {
	case fit == Aliasing && !object.At(offset, Scalar{Kind: t.Kind}).Scalar.Is(t.Kind):
		return Mismatch
	case fit == Aliasing && t.Kind == Pointer:
		return relatedPointee(object.At(offset, Scalar{Kind: Pointer}).Scalar.Elem(), t.elem)
	case fit == Storage && !coarse:
		return Mismatch
	default:
		return fit
	}
}

// relatedPointee lets the links of two lists match, as in "struct link { struct link *next; }" for
// "struct job { struct job *next; ... }", and a pointer to a header match one to the whole.
func relatedPointee(a, b *Type) Fit {
	if !a.Is(Struct) || !b.Is(Struct) {
		return Mismatch
	}
	if a.Contains(0, b) || b.Contains(0, a) || a.pointsToItself() && b.pointsToItself() {
		return Exact
	}
	return Mismatch
}

func (t *Type) pointsToItself() bool {
	for _, m := range t.Members() {
		if m.Type.Kind == Pointer && m.Type.elem == t {
			return true
		}
	}
	return false
}

// isSocketAddress recognises the idiom of struct sockaddr: two bytes that name a family, and then
// bytes that each family divides in its own way.
func isSocketAddress(t *Type) bool {
	members := t.Members()
	if !t.Is(Struct) || len(members) < 2 || !members[0].Type.Is(Int) {
		return false
	}
	for _, m := range members[1:min(3, len(members))] {
		if m.Offset == 2 && m.Type.Kind == Array && m.Type.elem.IsByte() {
			return true
		}
	}
	return false
}

// sameFamily accepts two structs that start with the same kind of family field.
func (c *comparison) sameFamily(object *Type, offset int64, claimed *Type) Fit {
	first := claimed.At(0, Scalar{}).Scalar
	if first.Is(Int) && first.Size <= 2 && c.search(object, offset, first).Holds() {
		return Storage
	}
	return Mismatch
}

// Callable decides whether a function of type actual may be called through a pointer to called. It
// is Aliasing if the values travel alike but their types differ, as with a void * for a
// pointer to a struct, or a result or last arguments that the other side ignores.
func Callable(actual, called *Type) Fit {
	a, b := actual.Signature(), called.Signature()
	if a == nil || b == nil {
		return Unsure
	}
	if a == b || a.Variadic && len(a.Params) == 0 || b.Variadic && len(b.Params) == 0 {
		return Exact // one of them has no prototype
	}
	if len(a.Params) > len(b.Params) && !b.Variadic {
		return Mismatch
	}
	fit := Exact
	if len(a.Params) != len(b.Params) || a.Variadic != b.Variadic || b.Result == nil && a.Result != nil {
		fit = Aliasing
	}
	if b.Result != nil {
		fit = fit.worse(passable(a.Result, b.Result))
	}
	for i := range min(len(a.Params), len(b.Params)) {
		fit = fit.worse(passable(a.Params[i], b.Params[i]))
	}
	return fit
}

// passable compares the types that the two sides of a call give one value.
func passable(a, b *Type) Fit {
	switch {
	case a == b:
		return Exact
	case a == nil || b == nil:
		return Mismatch
	case a.Is(Pointer) && b.Is(Pointer) && !a.Coarse && !b.Coarse && (a.elem == nil || b.elem == nil):
		return Aliasing
	case a.IsScalar() && b.IsScalar() && a.Kind != b.Kind:
		if a.Size == b.Size && a.Kind != Float && b.Kind != Float {
			return Aliasing // an address and a number of its size travel alike
		}
		return Mismatch
	case a.IsScalar() && b.IsScalar():
		return scalarFit(a, b)
	case a.Size == b.Size && !Fits(a, 0, b).Wrong():
		return Aliasing
	default:
		return Mismatch
	}
}
