package ir

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
)

// The types that every table starts with.
const (
	voidType TypeID = iota + 1
	labelType
	metadataType
	tokenType
	amxType
	mmxType
	firstFloatType   // one for each FloatKind
	firstDerivedType = firstFloatType + TypeID(len(floatNames))
)

var floatBits = [len(floatNames)]int32{16, 16, 32, 64, 80, 128, 128}

func primitiveName(id TypeID) string {
	if id >= firstFloatType {
		return floatNames[id-firstFloatType]
	}
	return [...]string{"", "void", "label", "metadata", "token", "x86_amx", "x86_mmx"}[id]
}

// A typeTable gives equal types one id. The workers share it, each through its own typeCache.
type typeTable struct {
	layout *Layout

	mu  sync.Mutex
	all typeList // only grows, so an earlier copy of the slice stays valid
	ids map[string]TypeID
}

func newTypeTable(layout *Layout) *typeTable {
	t := &typeTable{layout: layout, ids: map[string]TypeID{}}
	for id := range firstDerivedType {
		typ := &Type{Kind: TypeOther, Name: primitiveName(id)}
		switch {
		case id == NoType, id == voidType:
			typ = &Type{}
		case id >= firstFloatType:
			typ = &Type{Kind: TypeFloat, Float: FloatKind(id - firstFloatType), Bits: floatBits[id-firstFloatType]}
		}
		layout.place(typ, nil)
		t.all = append(t.all, typ)
	}
	t.all[mmxType] = &Type{Kind: TypeOther, Name: primitiveName(mmxType), Size: 8, StoreSize: 8, Align: 8}
	t.all[amxType] = &Type{Kind: TypeOther, Name: primitiveName(amxType), Size: 1024, StoreSize: 1024, Align: 64}
	return t
}

// intern returns the id of the type that key stands for, and a list that holds it.
func (t *typeTable) intern(key string, shape Type) (TypeID, typeList, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if id, ok := t.ids[key]; ok {
		return id, t.all, nil
	}
	shape.depth = t.all[shape.Elem].depth + 1
	shape.unsized = shape.Opaque || t.all[shape.Elem].unsized
	for _, field := range shape.Fields {
		shape.depth = max(shape.depth, t.all[field].depth+1)
		shape.unsized = shape.unsized || t.all[field].unsized
	}
	if shape.depth > maxNesting {
		return NoType, nil, fmt.Errorf("type nested more than %d deep", maxNesting)
	}
	if !t.layout.place(&shape, t.all) {
		return NoType, nil, fmt.Errorf("type larger than %d bytes", int64(maxTypeSize))
	}
	id := TypeID(len(t.all))
	t.ids[key] = id
	t.all = append(t.all, &shape)
	return id, t.all, nil
}

// A typeCache is one worker's view of a typeTable. Types that it has met cost no lock.
type typeCache struct {
	table *typeTable
	types typeList
	ids   map[string]TypeID
	key   []byte
	ints  [129]TypeID // by width
	ptr   TypeID      // in address space 0
}

func newTypeCache(table *typeTable) typeCache {
	table.mu.Lock()
	defer table.mu.Unlock()
	return typeCache{table: table, types: table.all, ids: map[string]TypeID{}}
}

// intern returns the id of a type, given without its layout and with its fields apart.
func (p *parser) intern(shape *Type, fields []TypeID) TypeID {
	key := p.key[:0]
	key = append(key, byte(shape.Kind), bit(shape.Packed), bit(shape.Variadic), bit(shape.Scalable), bit(shape.Opaque))
	key = binary.AppendUvarint(key, uint64(shape.Len)|uint64(shape.Bits)|uint64(shape.AddrSpace)) // no kind has two
	key = binary.AppendUvarint(key, uint64(shape.Elem))
	for _, field := range fields {
		key = binary.AppendUvarint(key, uint64(field))
	}
	p.key = append(append(key, 0), shape.Name...)
	if id, ok := p.ids[string(p.key)]; ok {
		return id
	}

	kept := string(p.key)
	whole := *shape
	whole.Fields = slices.Clone(fields)
	id, types, err := p.table.intern(kept, whole)
	if err != nil {
		p.file.failf(p.prevEnd-1, "%v", err)
	}
	p.ids[kept] = id
	p.types = types
	return id
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

func (p *parser) intType(width int64) TypeID {
	if width >= int64(len(p.ints)) {
		return p.intern(&Type{Kind: TypeInt, Bits: int32(width)}, nil)
	}
	if p.ints[width] == NoType {
		p.ints[width] = p.intern(&Type{Kind: TypeInt, Bits: int32(width)}, nil)
	}
	return p.ints[width]
}

func (p *parser) pointerType(space int32) TypeID {
	if space == 0 && p.ptr != NoType {
		return p.ptr
	}
	id := p.intern(&Type{Kind: TypePointer, AddrSpace: space}, nil)
	if space == 0 {
		p.ptr = id
	}
	return id
}

// scalarOf returns the element type of a vector, and any other type as it is.
func (p *parser) scalarOf(id TypeID) TypeID {
	if t := p.types[id]; t.Kind == TypeVector {
		return t.Elem
	}
	return id
}

// shapedLike returns a vector of elem as long as like, or elem if like is no vector.
func (p *parser) shapedLike(like, elem TypeID) TypeID {
	if t := p.types[like]; t.Kind == TypeVector {
		return p.intern(&Type{Kind: TypeVector, Len: t.Len, Scalable: t.Scalable, Elem: elem}, nil)
	}
	return elem
}

// describe spells a type for a message.
func (p *parser) describe(id TypeID) string { return excerpt(p.types.format(id)) }
