package typesafety

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A Label says why a finding is probably no fault. It never changes a verdict.
type Label uint8

// The labels.
const (
	NoLabel     Label = iota
	Character         // the bytes of an object are used as characters
	UnionMember       // a member of a union is used
	Reuse             // storage is given a new type, and then used as that type
	Coercion          // the compiler passes, returns or atomically exchanges a value as another type
	Widened           // one access stands for several fields, for part of one, or for a memcpy
	Aliasing          // the layout is right, and only the rules of strict aliasing are broken
	Unconfirmed       // the graph merged the two uses, and no guard between them is known to fail
)

var labelNames = map[Label]string{
	Character:   "character-access",
	UnionMember: "union-member",
	Reuse:       "storage-reuse",
	Coercion:    "abi-coercion",
	Widened:     "merged-access",
	Aliasing:    "strict-aliasing",
	Unconfirmed: "unconfirmed",
}

// String returns the label's name in reports, which is empty for NoLabel.
func (l Label) String() string { return labelNames[l] }

// A Labeller labels the conflicts of one module. It may be used from many goroutines.
type Labeller struct{ names *source.Names }

// NewLabeller returns a labeller for the module of names.
func NewLabeller(names *source.Names) *Labeller { return &Labeller{names: names} }

// Label returns the idiom that a conflict between two scalars looks like, or NoLabel.
func (l *Labeller) Label(f *Finding) Label {
	if f.Beyond {
		return NoLabel
	}
	a, b := newAccess(l.names, f.A), newAccess(l.names, f.B)
	ofSite := l.labelSite(f.Site)
	fragment := memory.Fragment.String()
	switch {
	case ofSite != UnionMember && (a.coerced(b) || b.coerced(a)):
		return Coercion
	case a.inUnion() || b.inUnion():
		return UnionMember
	case a.isCharacter() || b.isCharacter():
		return Character
	case b.reuses(a) || a.reuses(b):
		return Reuse
	case a.widened(b) || b.widened(a) || a.Type == fragment || b.Type == fragment:
		return Widened
	default:
		return ofSite
	}
}

// labelSite labels by the declared type of a variable: a union, or bytes that provide storage.
func (l *Labeller) labelSite(site ir.ID) Label {
	if site == ir.NoID {
		return NoLabel
	}
	var t *srctype.Type
	f, in := l.names.Module().Instr(site)
	if f == nil {
		t = l.names.Types().OfGlobal(site)
	} else if in.Op == ir.OpAlloca {
		t = l.names.Types().Values(f).View(ir.Value{Kind: ir.InstrValue, N: int64(site - f.First)}).Outer
	}
	switch {
	case t.Is(srctype.Union):
		return UnionMember
	case t.Is(srctype.Array) && t.Innermost().IsByte():
		return Reuse
	default:
		return NoLabel
	}
}

func (a *access) view() srctype.View { return a.names.Types().Values(a.f).View(a.pointer) }

func (a *access) inUnion() bool {
	if a.in == nil {
		return false
	}
	view := a.view()
	return view.Outer.Is(srctype.Union) || view.Outer.At(view.Offset, srctype.Scalar{}).InUnion()
}

// isCharacter reports whether the use is of bytes, rather than of a one-byte member or a bool.
func (a *access) isCharacter() bool {
	if a.Type != "i8" || a.in == nil {
		return a.Type == "i8"
	}
	place := a.names.Access(a.At)
	isMember := place.Exact && place.Path != "" && !strings.HasSuffix(place.Path, "]")
	return a.tagged() == nil && !isMember
}

// coerced reports whether the calling convention or an atomic operation chose the type of the access.
// A member that is merely passed to a call has its own type, and is not coerced.
func (a *access) coerced(other *access) bool {
	if a.in == nil || a.tagged() != nil {
		return false
	}
	neighbour, hasNeighbour := a.neighbour()
	if a.value.Kind == ir.TypeInt && a.Size == other.Size && (isAtomic(a.in) || isAtomic(neighbour)) {
		return true
	}
	for t := range a.structs {
		if t.Name == "" {
			return true
		}
	}
	if a.value.Kind == ir.TypeStruct || a.value.Kind == ir.TypeArray {
		return true
	}
	crossesCall := hasNeighbour && neighbour == nil || a.neighbourIs(ir.OpCall, ir.OpInvoke, ir.OpRet)
	pointee := a.view().Pointee()
	return crossesCall && (pointee.Is(srctype.Struct) || pointee == nil && a.Size > other.Size)
}

func isAtomic(in *ir.Instr) bool {
	return in != nil && (in.Flags&ir.Atomic != 0 || in.Op == ir.OpCmpXchg || in.Op == ir.OpAtomicRMW)
}

// widened reports whether the compiler chose the width or the kind of the access.
func (a *access) widened(other *access) bool {
	if a.in == nil {
		return false
	}
	place := a.names.Access(a.At)
	lane := a.value
	if lane.Kind == ir.TypeVector {
		lane = a.names.Module().Type(lane.Elem)
	}
	tagged := a.tagged()
	// Where a program reads one word as an integer and as a float, the optimiser leaves an untagged access.
	converts := a.value.Kind == ir.TypeFloat || a.neighbourIs(ir.OpBitCast)
	switch {
	case place.BitField || tagged != nil && tagged.Kind != srctype.ScalarOf(lane).Kind:
		return true
	case tagged != nil || a.names.Types().Values(a.f).Unoptimized:
		return false
	case converts && a.Size == other.Size || place.Exact && a.value.Kind != ir.TypeVector:
		return false
	case other.tagged() != nil || a.in.TBAA != 0:
		return true // the module has TBAA, and this access lost its tag
	default:
		return a.Size != other.Size && a.neighbourIs(ir.OpTrunc, ir.OpLShr, ir.OpOr, ir.OpInsertElement, ir.OpExtractElement)
	}
}

// reuses reports whether, soon after an earlier access, a store gives its bytes the type of a, and the
// function then reads them as that type and not as the old one.
func (a *access) reuses(earlier *access) bool {
	if earlier.in == nil || earlier.f != a.f || earlier.At > a.At {
		return false
	}
	if earlier.view().Member && !a.view().Member {
		return false // one member of a struct that lives on is overwritten
	}
	m := a.names.Module()
	written, read := false, false
	following := earlier.following()
	for i := range following {
		in := &following[i]
		pointer, id, ok := a.f.Accessed(in)
		if !ok {
			continue
		}
		address := m.Decompose(a.f, pointer)
		switch {
		case m.Type(id) == earlier.value && in.Op == ir.OpLoad && written && earlier.sameAddress(address):
			return false
		case m.Type(id) != a.value || !a.sameAddress(address):
		case in.Op == ir.OpStore:
			written = true
		case !written:
			return false
		default:
			read = true
		}
	}
	return read
}
