package layout

import (
	"fmt"
	"hash/fnv"
	"math"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// maxExtent keeps sizes from faulty debug info from overflowing.
const maxExtent = 1 << 48

// A table makes each type once.
type table struct {
	m           *ir.Module
	byID        map[int32]*Type
	bySignature map[string]*Type
	fromIR      map[ir.TypeID]*Type
	fromDebug   map[*ir.DebugType]*Type
	named       map[string][]*Type // the structs and unions of the debug info
}

func newTable(m *ir.Module) *table {
	return &table{
		m:           m,
		byID:        map[int32]*Type{},
		bySignature: map[string]*Type{},
		fromIR:      map[ir.TypeID]*Type{},
		fromDebug:   map[*ir.DebugType]*Type{},
		named:       map[string][]*Type{},
	}
}

// array returns the type of an array. A length of 0 is not fixed.
func (tb *table) array(elem *Type, length int64) *Type {
	if length < 0 || elem.Extent > 0 && length > maxExtent/elem.Extent {
		length = 0
	}
	dimension := "[]"
	if length > 0 {
		dimension = fmt.Sprintf("[%d]", length)
	}
	// Two of int[3] are int[2][3].
	innermost, _ := elem.Element()
	name := innermost.Name + dimension + strings.TrimPrefix(elem.Name, innermost.Name)
	return tb.intern(&Type{Kind: Array, Name: name, Extent: length * elem.Extent, Elem: elem, Length: length})
}

func (tb *table) vector(elem *Type, length, extent int64) *Type {
	if elem.Kind != Builtin || length <= 0 || length > extent/elem.Extent {
		return tb.bytes(extent) // its lanes are bits
	}
	name := fmt.Sprintf("<%d x %s>", length, elem.Name)
	return tb.intern(&Type{Kind: Vector, Name: name, Extent: extent, Elem: elem, Length: length})
}

// intern returns the one type that equals t. Its id is a hash of its names and layout, so it does not
// depend on what else the program holds. Of two types with one hash, the later takes the next id.
func (tb *table) intern(t *Type) *Type {
	signature := t.signature()
	if known := tb.bySignature[string(signature)]; known != nil {
		return known
	}
	hash := fnv.New32a()
	hash.Write(signature)
	for n := hash.Sum32(); t.ID == 0 || tb.byID[t.ID] != nil; n++ {
		t.ID = firstUserID + int32(n%(math.MaxInt32-firstUserID))
	}
	t.sortMembers()
	t.findPointers()
	tb.byID[t.ID] = t
	tb.bySignature[string(signature)] = t
	return t
}

// signature spells all that makes t what it is. Users keep the ids that come from it, so it must not change.
func (t *Type) signature() []byte {
	text := fmt.Appendf(nil, "%s %q %q %d %d %t", t.Kind, t.Name, t.Mangled, t.Extent, t.Length, t.Opaque)
	if t.Elem != nil {
		text = fmt.Appendf(text, " %d", t.Elem.ID)
	}
	for _, m := range t.Members {
		text = fmt.Appendf(text, " %q %d %d", m.Name, m.Offset, m.Type.ID)
	}
	return text
}
