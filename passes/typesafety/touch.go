package typesafety

import (
	"cmp"
	"math"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// What a flow gives up on, so that its cost stays linear.
const (
	maxOffset   = 1 << 24
	maxLanes    = 4
	maxSummary  = 256 // touches of one parameter
	maxDoubt    = 3   // of a touch in a summary
	maxDisputed = 2   // runs of bytes in conflict, in a home that is not generic
	maxRivals   = 8   // accesses of one type that are tried for the likeliest pair
)

// A root is a pointer that a flow cannot derive from another.
type root struct {
	site          ir.ID // where it is allocated, or NoID
	local, global bool  // it is the address of an alloca, or of a global
	generic       bool  // it points to objects of several types by design
	via           analysis.Via
	calls         int32 // that it has been handed to so far
	home          *root // the last one that it was seen in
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
	scalar memory.Scalar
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

func scalarOf(t *ir.Type) memory.Scalar {
	switch t.Kind {
	case ir.TypeInt:
		return memory.Int(int(t.Bits))
	case ir.TypeFloat:
		return memory.Half + memory.Scalar(t.Float)
	default:
		return memory.Pointer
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
	if unlikely := func(t touch) bool { return t.doubt > maxDoubt }; slices.ContainsFunc(touches, unlikely) {
		touches = slices.DeleteFunc(slices.Clone(touches), unlikely)
	}
	return touches[:min(len(touches), maxSummary)]
}

// A merger joins the touches of many visits by slot. It keeps its memory from one root to the next.
type merger struct {
	touches []touch
	recent  [1 << 10]int32 // by a hash of the offset: a guess at its index, so that little is left to sort
}

func (m *merger) merge(visits []visit) []touch {
	if v := &visits[0]; len(visits) == 1 && v.shift == 0 && v.stride == 0 && v.doubt == 0 {
		return v.touches
	}
	m.touches = m.touches[:0]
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
	slices.SortStableFunc(m.touches, compareSlots)
	merged := make([]touch, 0, len(m.touches))
	for _, t := range m.touches {
		if n := len(merged); n == 0 || !merged[n-1].absorb(t) {
			merged = append(merged, t)
		}
	}
	return merged
}

func (m *merger) add(t touch) {
	guess := &m.recent[uint32(t.offset)%uint32(len(m.recent))]
	if int(*guess) >= len(m.touches) || !m.touches[*guess].absorb(t) {
		*guess, m.touches = int32(len(m.touches)), append(m.touches, t)
	}
}

// absorb lets t stand for other as well, if they have one slot.
func (t *touch) absorb(other touch) bool {
	if t.offset != other.offset || t.scalar != other.scalar {
		return false
	}
	count := uint16(min(int(t.count)+int(other.count), math.MaxUint16))
	if other.doubt < t.doubt {
		*t = other
	}
	t.count = count
	return true
}
