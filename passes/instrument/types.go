package instrument

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A typeTable writes down what [srctype.Fits] says about each type that an object can have and each
// type that a check claims. It asks at the start of each member. The runtime finds any other offset
// by going into the member that holds it.
type typeTable struct {
	tables  *abi.Tables
	source  *srctype.Table
	types   []*srctype.Type // by index; the first is none
	claims  []*srctype.Type
	typeOf  map[*srctype.Type]uint32
	claimOf map[claimKey]uint32
	rows    uint32 // of answers that are given out

	// carriesStructs says that some copy may make an array of any struct that has an origin.
	carriesStructs bool

	// missing is the type of the slot behind the last variadic argument. Nothing fits it.
	missing *srctype.Type
	// stranger is a type that nothing is, which shows where anything would pass.
	stranger *srctype.Type
}

// A claimKey keeps the checks that place an object apart from those that test one. Memory of unknown
// type passes the second kind inline, but must bring the first to the runtime.
type claimKey struct {
	t      *srctype.Type
	places bool
}

// mostRows bounds the zeroed memory that a module asks for, to half a gigabyte of address space.
// Further claims are always checked out of line.
const mostRows = 1 << 13

func newTypeTable(tables *abi.Tables, source *srctype.Table) *typeTable {
	tables.Intern("")
	tables.Types = []abi.Type{{}}
	tables.Claims = []abi.Claim{{}}
	tt := &typeTable{
		tables: tables, source: source, rows: 1,
		types: []*srctype.Type{nil}, claims: []*srctype.Type{nil},
		typeOf: map[*srctype.Type]uint32{nil: 0}, claimOf: map[claimKey]uint32{},
		missing:  source.Named(srctype.Float, "missing", 7),
		stranger: source.Named(srctype.Float, "stranger", 3),
	}
	// Another module may ask about any scalar.
	for _, size := range []int64{2, 4, 8} {
		tt.scalarClaim(srctype.Int, size)
		tt.scalarClaim(srctype.Float, size)
	}
	tt.scalarClaim(srctype.Pointer, 8)
	return tt
}

func (tt *typeTable) coarseScalar(kind srctype.Kind, size int64) *srctype.Type {
	return tt.source.Named(kind, fmt.Sprint("scalar ", kind), size)
}

func (tt *typeTable) scalarClaim(kind srctype.Kind, size int64) {
	tt.claim(tt.coarseScalar(kind, size))
}

// keyOf returns a number that is the same for one type in every module.
func keyOf(t *srctype.Type) uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, t.String(), t.Kind, t.Size, t.Coarse)
	for _, m := range t.Members() {
		fmt.Fprint(hash, m.Name, m.Offset, m.Type.Kind)
	}
	return hash.Sum64()
}

// index returns that of a type in the table, and adds it with all that it holds if it is new.
func (tt *typeTable) index(t *srctype.Type) uint32 {
	if i, ok := tt.typeOf[t]; ok {
		return i
	}
	entry := abi.Type{Key: keyOf(t), Size: uint64(max(t.Size, 0))}
	if t != tt.missing {
		entry.Name = tt.tables.Intern(source.Printable(t.String()))
	}
	switch {
	case t.Kind == srctype.Func:
		entry.Size = 1
	case t.Kind == srctype.Array:
		entry.Stride = uint64(max(t.Elem().Size, 1))
	case t.Opaque || t.Kind == srctype.Other:
		entry.Stride = 1 // it looks the same at each offset
	}
	if t.Kind == srctype.Union {
		entry.Flags |= abi.Overlaps
	}
	if t.Flexible() {
		entry.Flags |= abi.Flexible
	}
	if t.Kind == srctype.Array && t.Innermost().Is(srctype.Int) {
		entry.Flags |= abi.Integers
	}
	if len(t.VirtualBases()) > 0 {
		entry.BetweenParts = abi.Untyped // debug info does not tell where those lie
	}

	i := uint32(len(tt.types))
	tt.typeOf[t] = i
	tt.types = append(tt.types, t)
	tt.tables.Types = append(tt.tables.Types, entry)
	parts := tt.partsOf(t)
	tt.tables.Types[i].FirstPart = uint32(len(tt.tables.Parts))
	tt.tables.Types[i].PartCount = uint32(len(parts))
	tt.tables.Parts = append(tt.tables.Parts, parts...)
	return i
}

// partsOf returns the parts of a type, without their verdicts. The first is at offset 0.
func (tt *typeTable) partsOf(t *srctype.Type) []abi.Part {
	if t.Kind == srctype.Array {
		return []abi.Part{{Size: uint64(max(t.Elem().Size, 1)), Type: tt.index(t.Elem())}}
	}
	var parts []abi.Part
	members := t.Members()
	for i, m := range members {
		part := abi.Part{Offset: uint64(m.Offset), Size: uint64(max(m.Type.Size, 0))}
		isLast := i == len(members)-1 || t.Kind == srctype.Union
		switch {
		case m.BitField: // the compiler chooses which of its bytes an access covers
			part.Type = tt.index(tt.source.ArrayOf(tt.source.Named(srctype.Int, "char", 1), m.Type.Size))
		case m.Type.IsEmpty():
		default:
			part.Type = tt.index(m.Type)
		}
		if isLast && m.Type.Flexible() || m.Type.Opaque && m.Type.Size == 0 {
			part.Size = math.MaxInt32
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 || parts[0].Offset != 0 {
		parts = slices.Insert(parts, 0, abi.Part{})
	}
	return parts
}

// arrayIndex returns the index of an array of t, of any length.
func (tt *typeTable) arrayIndex(t *srctype.Type) uint32 { return tt.index(tt.source.ArrayOf(t, -1)) }

// claim returns the index of a claimed type.
func (tt *typeTable) claim(t *srctype.Type) uint32 { return tt.claimFor(claimKey{t: t}) }

func (tt *typeTable) claimFor(key claimKey) uint32 {
	t := key.t
	if i, ok := tt.claimOf[key]; ok {
		return i
	}
	entry := abi.Claim{
		Key:  keyOf(t),
		Size: uint64(max(t.Size, 1)),
		Name: tt.tables.Intern(source.Printable(t.String())),
		Step: uint16(alignmentOf(t)),
	}
	if path := t.At(0, srctype.Scalar{}); path.Scalar.IsScalar() && !path.InUnion() && !path.BitField() {
		entry.FirstScalarKey = keyOf(tt.coarseScalar(path.Scalar.Kind, path.Scalar.Size))
	}
	if t.IsRecord() {
		entry.Flags |= abi.Record
	}
	if t.IsClass() {
		entry.Flags |= abi.ByName
	}
	if isLink(t) {
		entry.Flags |= abi.Link
	}
	i := uint32(len(tt.claims))
	tt.claimOf[key] = i
	tt.claims = append(tt.claims, t)
	tt.tables.Claims = append(tt.tables.Claims, entry)
	return i
}

// checkedClaim is like claim, for a type that inline code tests, and that fresh memory may get.
func (tt *typeTable) checkedClaim(t *srctype.Type, use abi.Use) uint32 {
	i := tt.claimFor(claimKey{t, use == abi.Construct})
	if t.Kind != srctype.Func && t.Size > 0 {
		tt.tables.Claims[i].Type = tt.index(t)
	}
	entry := &tt.tables.Claims[i]
	rows := abi.Granule / uint32(entry.Step)
	if entry.Row == 0 && tt.rows+rows <= mostRows {
		entry.Row = tt.rows
		tt.rows += rows
	}
	return i
}

// alignmentOf returns the alignment that a type has unless it is packed, up to a granule.
func alignmentOf(t *srctype.Type) int64 {
	if t.Is(srctype.Func) {
		return 4
	}
	return alignmentWithin(t, maxDepth)
}

// maxDepth bounds walks over types, which faulty debug info can make endless.
const maxDepth = 32

func alignmentWithin(t *srctype.Type, depth int) int64 {
	t = t.Innermost()
	alignment := int64(1)
	if t.IsScalar() && t.Size > 0 {
		return min(t.Size&-t.Size, abi.Granule)
	}
	for _, m := range t.Members() {
		if depth > 0 && alignment < abi.Granule {
			alignment = max(alignment, alignmentWithin(m.Type, depth-1))
		}
	}
	return alignment
}

// isLink reports whether t looks like what a free list writes into a block: a bare pointer, or a
// small struct that points to its like.
func isLink(t *srctype.Type) bool {
	const largest = 16
	if t.Is(srctype.Pointer) {
		return true
	}
	pointsBack := func(m srctype.Member) bool { return m.Type.Is(srctype.Pointer) && m.Type.Elem() == t }
	return t.IsRecord() && t.Size <= largest && slices.ContainsFunc(t.Members(), pointsBack)
}
