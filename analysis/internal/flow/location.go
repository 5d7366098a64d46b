package flow

import (
	"hash/maphash"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A place is an offset in a declared type. The zero place is memory whose type is not declared.
type place struct {
	in     *srctype.Type
	offset int64
}

// A location stands for all the memory that holds pointers in one role: one member of one struct,
// or the cells of one pointer type. A cell is a pointer that is no member, such as *out or argv[i].
type location struct {
	record  *srctype.Type // nil for a cell
	offset  int64
	held    *srctype.Type // the pointer type; nil in a union and for untyped memory
	stores  []*store
	copies  []*store    // the objects whose bytes are copied into the array that it points to
	cell    *location   // set if the address of the member is taken, so that it is used as a cell too
	members []*location // of a cell: the members that are used as it
	group   *group
}

// A group is locations that may be the same memory while all guards hold.
type group struct {
	parent    *group // in a union-find; nil once the program is indexed
	locations []*location
	hasCell   bool
	loose     bool // it may be read or written without its declared type
}

// A store is an instruction or an initialiser that writes a pointer, or an integer that may be a tag.
type store struct {
	fn      *function
	index   int // in fn.stores
	at      int32
	address ir.Value
	offset  int64 // from address
	value   ir.Value
	place   place
	pointer bool
	frees   bool // it puts a block on a free list
}

// memory is the locations of a program.
type memory struct {
	byPlace   map[place]*location
	members   map[place]*location
	cells     map[*srctype.Type]*location
	cellList  []*location
	byPrefix  map[prefix]*location
	untyped   *location              // all that is read or written without a declared type
	roaming   map[*srctype.Type]bool // the pointer types whose cells are reached by arithmetic or by a cast
	scattered map[*srctype.Type]bool // the function pointer types that are stored in memory of no declared type
	tagStores map[tagMember][]*store

	storesAnywhere bool // a pointer is stored at a computed offset, as with a table of offsetof
}

var anyPointer = srctype.Scalar{Kind: srctype.Pointer}

// placeOf returns the place of the scalar that a view points to.
func placeOf(view srctype.View, want srctype.Scalar) place {
	if view.Scalar(want) == nil {
		return place{}
	}
	return place{view.Inner, view.Within}
}

// innermost returns the same place, seen from the last struct on the way to it, if no union lies between.
func (pl place) innermost() place {
	inner := pl
	for _, part := range pl.in.At(pl.offset, srctype.Scalar{}).Parts {
		if part.Outer.Kind == srctype.Union {
			break
		}
		if part.Type.Kind == srctype.Struct {
			inner = place{part.Type, pl.offset - part.Start}
		}
	}
	return inner
}

// indexMemory makes the locations, from what the functions noted.
func (p *program) indexMemory() {
	p.memory = memory{
		roaming:   map[*srctype.Type]bool{},
		scattered: map[*srctype.Type]bool{},
		byPlace:   map[place]*location{},
		members:   map[place]*location{},
		cells:     map[*srctype.Type]*location{},
		byPrefix:  map[prefix]*location{},
		tagStores: map[tagMember][]*store{},
	}
	p.untyped = p.cell(nil)
	join(p.untyped, p.cell(p.types.PointerTo(nil)))
	p.untyped.group.find().loose = true
	for _, fn := range append([]*function{p.globals}, p.functions...) {
		p.addMemoryOf(fn)
	}
	for _, l := range p.members {
		l.group = l.group.find()
	}
	for _, l := range p.cells {
		l.group = l.group.find()
	}
	p.shareRoamingCells()
}

// shareRoamingCells lets a member hold what is stored in the cells of its type, and the reverse, if
// arithmetic can take a pointer to such a cell from one member to another.
func (p *program) shareRoamingCells() {
	share := func(from, to *location) {
		if !slices.Contains(to.group.locations, from) {
			to.group.locations = append(to.group.locations, from)
		}
		to.group.hasCell = true
	}
	for _, l := range p.members {
		l.record.Find(l.offset, func(t *srctype.Type) bool {
			l.group.loose = l.group.loose || p.scattered[t]
			if cell := p.cells[t]; p.roaming[t] && cell != nil {
				share(cell, l)
				share(l, cell)
				for _, member := range cell.members {
					share(member, l)
				}
			}
			return false
		})
	}
}

func (p *program) addMemoryOf(fn *function) {
	for _, s := range fn.stores {
		if s.pointer {
			l := p.locate(s.place)
			if !isNoAddress(s.value) {
				l.stores = append(l.stores, s)
			}
		} else if tag, ok := tagMemberAt(s.place); ok {
			p.tagStores[tag] = append(p.tagStores[tag], s)
		}
	}
	for _, where := range fn.loaded {
		p.locate(where)
	}
	for _, where := range fn.addressed {
		if l := p.locate(where); l.record != nil && l.cell == nil {
			l.cell = p.cell(l.held)
			l.cell.members = append(l.cell.members, l)
			join(l, l.cell)
		}
	}
	for _, held := range fn.scattered {
		p.scattered[held] = true
	}
	for _, held := range fn.roaming {
		p.roaming[held] = true
		p.cell(held)
	}
	for _, where := range fn.loosened {
		p.locate(where).group.find().loose = true
	}
	p.storesAnywhere = p.storesAnywhere || fn.anywhere
	fn.loaded = nil
	fn.addressed = nil
	fn.loosened = nil
}

// locate returns the location of the pointer at a place, and makes it if it is new.
func (p *program) locate(where place) *location {
	l := p.byPlace[where]
	if l != nil {
		return l
	}
	for path := range where.in.Paths(where.offset) {
		if !path.Scalar.Is(srctype.Pointer) {
			continue
		}
		next := p.locationOn(path)
		switch {
		case l == nil:
			l = next
		case l != next && l.held != nil:
			// The access may mean either pointer, so it gets a location of its own.
			either := p.member(where, nil)
			join(either, l)
			l = either
			fallthrough
		default:
			join(l, next)
		}
	}
	if l == nil {
		l = p.untyped
	}
	p.byPlace[where] = l
	return l
}

func (p *program) locationOn(path srctype.Path) *location {
	var last srctype.Part
	for _, part := range path.Parts {
		if part.Member != nil {
			last = part
		}
	}
	if last.Member == nil {
		return p.cell(path.Scalar)
	}
	key := place{last.Outer, last.Member.Offset}
	if l := p.members[key]; l != nil {
		return l
	}
	l := p.member(key, path.Scalar)
	switch {
	case last.Outer.Coarse:
		l.group.loose = true
	case last.Outer.Kind == srctype.Union:
		l.held = nil
	case l.offset == 0:
		// The address of a struct is that of its first member, so no instruction shows that it is taken.
		join(l, p.cell(l.held))
	default:
		p.joinPrefixes(l, last.Index)
	}
	return l
}

func (p *program) member(where place, held *srctype.Type) *location {
	if p.members[where] == nil {
		p.members[where] = newLocation(where.in, where.offset, held)
	}
	return p.members[where]
}

// A prefix is the layout of a struct up to and with one member.
type prefix struct {
	layout uint64 // a hash
	held   *srctype.Type
}

// joinPrefixes groups the members that C's inheritance by a common header may make one.
func (p *program) joinPrefixes(l *location, index int64) {
	if l.record.IsClass() {
		return
	}
	key := prefix{held: l.held}
	if l.held.Elem() == l.record {
		key.held = nil // the link of one list may stand for that of another
	}
	var hash maphash.Hash
	hash.SetSeed(spellingSeed)
	for offset, scalar := range l.record.Scalars() {
		if offset > l.record.Members()[index].Offset {
			break
		}
		kind := scalar.Kind
		if scalar.Elem().Is(srctype.Func) {
			kind = srctype.Func
		}
		maphash.WriteComparable(&hash, [3]int64{offset, int64(kind), scalar.Size})
	}
	key.layout = hash.Sum64()
	if other := p.byPrefix[key]; other != nil {
		join(l, other)
	} else {
		p.byPrefix[key] = l
	}
}

func (p *program) cell(held *srctype.Type) *location {
	if held != nil && held.Coarse {
		held = nil
	}
	l := p.cells[held]
	if l == nil {
		l = newLocation(nil, 0, held)
		l.group.hasCell = true
		p.cells[held] = l
		p.cellList = append(p.cellList, l)
	}
	return l
}

func newLocation(record *srctype.Type, offset int64, held *srctype.Type) *location {
	l := &location{record: record, offset: offset, held: held}
	l.group = &group{locations: []*location{l}}
	return l
}

func (g *group) find() *group {
	for g.parent != nil {
		g = g.parent
	}
	return g
}

func join(a, b *location) {
	large, small := a.group.find(), b.group.find()
	if large == small {
		return
	}
	if len(large.locations) < len(small.locations) {
		large, small = small, large
	}
	small.parent = large
	large.locations = append(large.locations, small.locations...)
	large.hasCell = large.hasCell || small.hasCell
	large.loose = large.loose || small.loose
	small.locations = nil
}

// locationOf returns where a load of fn reads its pointer.
func (fn *function) locationOf(load *ir.Instr) *location {
	if l := fn.p.byPlace[fn.accessedPlace(load)]; l != nil {
		return l
	}
	return fn.p.untyped
}
