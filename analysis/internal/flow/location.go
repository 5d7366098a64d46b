package flow

import (
	"hash/maphash"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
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

// accessedPlace returns the place that a load or a store touches.
func (fn *function) accessedPlace(in *ir.Instr) place {
	address, t, _ := fn.Accessed(in)
	want := srctype.ScalarOf(fn.p.m.Type(t))
	if tagged, offset := fn.p.types.Tagged(in.TBAA); tagged.Is(srctype.Struct) && !fn.values.Unoptimized {
		return placeOf(srctype.ViewOf(tagged).Shifted(offset), want)
	}
	return placeOf(fn.view(address), want)
}

// indexMemory notes what an instruction does to pointers in memory.
func (fn *function) indexMemory(at int32) {
	in := &fn.Instrs[at]
	operands := fn.Operands(in)
	switch in.Op {
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		if fn.variableOf(in) == none {
			fn.indexAccess(at)
		}
		if in.Op == ir.OpStore {
			fn.noteAddress(operands[0], fn.view(operands[1]).Scalar(anyPointer).Elem())
		}
	case ir.OpCall, ir.OpInvoke:
		if c := fn.callAt(at); c != nil {
			fn.indexArguments(c)
		}
	case ir.OpRet:
		if len(operands) > 0 {
			fn.noteAddress(operands[0], fn.signature().Result.Elem())
		}
	case ir.OpPhi, ir.OpSelect, ir.OpPtrToInt:
		for _, v := range operands {
			fn.noteAddress(v, fn.view(fn.result(at)).Pointee())
		}
	default:
	}
}

func (fn *function) indexAccess(at int32) {
	in := &fn.Instrs[at]
	address, id, _ := fn.Accessed(in)
	t := fn.p.m.Type(id)
	if t.Kind != ir.TypePointer {
		fn.indexNumber(at, address, t)
		return
	}
	where := fn.accessedPlace(in)
	fn.noteRoaming(address)
	switch in.Op {
	case ir.OpLoad:
		fn.loaded = append(fn.loaded, where)
	case ir.OpStore:
		fn.addStore(&store{at: at, address: address, value: fn.operand(at, 0), place: where, pointer: true})
		fn.anywhere = fn.anywhere || where == place{} && fn.isComputed(address)
		if stored := fn.view(fn.operand(at, 0)).Outer; where == (place{}) && stored.Is(srctype.Func) {
			fn.scattered = append(fn.scattered, fn.p.types.PointerTo(stored))
		}
	default:
		fn.loosened = append(fn.loosened, where)
	}
}

// noteRoaming notes an access to a function pointer past an array that is declared with one element.
func (fn *function) noteRoaming(address ir.Value) {
	view := fn.view(address)
	array := view.Pointee()
	if array.Is(srctype.Array) && array.Len <= 1 && mayHoldFunction(array.Innermost()) && fn.p.m.Decompose(fn.Function, address).Stride != 0 {
		fn.addressed = append(fn.addressed, placeOf(view, anyPointer))
		fn.roaming = append(fn.roaming, array.Innermost())
	}
}

func mayHoldFunction(t *srctype.Type) bool {
	return t.Is(srctype.Pointer) && (t.Elem() == nil || t.Elem().Is(srctype.Func))
}

// isArrayFromCall reports whether v is the result of a call that is given a size like "n * sizeof(void *)".
func (fn *function) isArrayFromCall(v ir.Value) bool {
	c := fn.callOf(fn.defined(v))
	return c != nil && slices.ContainsFunc(c.args, func(arg ir.Value) bool {
		factor, isConstant := fn.factorOf(arg)
		return !isConstant && factor == fn.p.m.Layout.PointerSize
	})
}

// indexNumber notes an access of something other than a pointer.
func (fn *function) indexNumber(at int32, address ir.Value, t *ir.Type) {
	in := &fn.Instrs[at]
	view := fn.view(address)
	if t.Kind != ir.TypeInt {
		return
	}
	if view.Inner == nil {
		// An address may be stored as an integer, and then be read as the pointer that is declared there.
		isAddress := in.Op == ir.OpStore && fn.instr(fn.defined(fn.operand(at, 0)), ir.OpPtrToInt) != nil
		fn.anywhere = fn.anywhere || isAddress
		return
	}
	where := placeOf(view, srctype.ScalarOf(t))
	if where == (place{}) {
		// Atomic operations move a pointer as an integer.
		if pointer := placeOf(view, anyPointer); pointer != where && !view.Pointee().IsRecord() {
			fn.loosened = append(fn.loosened, pointer)
		}
		return
	}
	if in.Op == ir.OpStore && view.Outer.Innermost().IsRecord() {
		v := fn.number(fn.operand(at, 0))
		if x, _ := fn.p.m.Expr(fn.Function, v); v.Kind == ir.IntValue || v.Kind == ir.ParamValue || x.Op == ir.OpPtrToInt {
			fn.addStore(&store{at: at, address: address, value: v, place: where})
		}
	}
}

func (fn *function) addStore(s *store) {
	s.fn = fn
	s.index = len(fn.stores)
	fn.stores = append(fn.stores, s)
}

// isComputed reports whether a pointer may lead to any member of some object: it comes from arithmetic
// on bytes or on an integer, as with a table of offsetof.
func (fn *function) isComputed(v ir.Value) bool {
	if view := fn.view(v); view.Outer != nil && view.Scalar(anyPointer) != nil {
		return false
	}
	return slices.ContainsFunc(fn.roots(v), func(r root) bool {
		return r.shift != (shift{}) || r.value.Kind == ir.NoValue || fn.instr(r.value, ir.OpIntToPtr) != nil
	})
}

// noteAddress notes that v goes where a pointer to some type is declared. If it is the address of a
// pointer, that pointer can then be read and written as a cell, or even without its type.
func (fn *function) noteAddress(v ir.Value, declared *srctype.Type) {
	if !fn.p.isPointer(v) || isNoAddress(v) {
		return
	}
	view := fn.view(v)
	held := view.Pointee().Innermost()
	declared = declared.Innermost()
	if held.Is(srctype.Union) && view.Scalar(anyPointer) != nil && declared.Is(srctype.Pointer) {
		held = declared
	}
	if held.Is(srctype.Pointer) {
		where := placeOf(view, anyPointer)
		fn.addressed = append(fn.addressed, where)
		if held.Elem().Is(srctype.Func) && view.Outer.Innermost().IsRecord() {
			fn.roaming = append(fn.roaming, held)
		}
		if held != declared {
			fn.loosened = append(fn.loosened, where)
		}
	}
	if declared.Is(srctype.Pointer) && held != declared {
		fn.loosened = append(fn.loosened, place{in: declared})
		if declared.Elem().Is(srctype.Func) && !fn.isArrayFromCall(v) {
			fn.roaming = append(fn.roaming, declared)
		}
		fn.anywhere = fn.anywhere || fn.isComputed(v)
	}
}

func (fn *function) indexArguments(c *call) {
	if to, from, ok := c.copied(); ok {
		fn.indexCopy(c, to, from)
		return
	}
	m := c.model()
	if m != nil && !m.Has(model.Store) && !m.Has(model.Escape) && !m.Has(model.Input) && !m.Has(model.Copy) {
		return
	}
	library := c.direct != ir.NoID && fn.p.bodyOf(c.direct) == nil
	for k, arg := range c.args {
		if !fn.p.isPointer(arg) {
			continue
		}
		fn.noteAddress(arg, c.declaredParam(k).Pointee())
		if library {
			fn.loosen(fn.view(arg).Pointee())
		}
	}
}

// declaredParam returns the view that the callee is declared to have of an argument.
func (c *call) declaredParam(k int) srctype.View {
	p := c.fn.p
	if callee := p.bodyOf(c.direct); callee != nil {
		if k >= len(callee.Params) {
			return srctype.View{}
		}
		return p.types.Values(callee.Function).View(ir.Value{Kind: ir.ParamValue, N: int64(k)})
	}
	called := c.called.Signature()
	if called == nil || hasAggregateParam(called) || isAggregate(called.Result) {
		return srctype.View{} // the arguments are not the parameters one for one
	}
	if k >= len(called.Params) || !called.Params[k].Is(srctype.Pointer) {
		return srctype.View{}
	}
	return srctype.ViewOf(called.Params[k].Elem())
}

// declaredType returns the source type of what an indirect call calls, or nil if that is not known or the
// call casts it to another.
func (c *call) declaredType() *srctype.Type {
	if c.callback || c.direct != ir.NoID {
		return nil
	}
	view := c.fn.view(c.callee)
	var found *srctype.Type
	for _, t := range append(view.Choices(), view.Outer) {
		if !t.Is(srctype.Func) || t.Coarse || t == found || !c.lowers(t.Signature()) {
			continue
		}
		if found != nil {
			return nil
		}
		found = t
	}
	return found
}

// lowers reports whether the call is what the compiler makes of a signature. How it passes a struct
// depends on the target, so any signature with one may be.
func (c *call) lowers(declared *srctype.Signature) bool {
	if hasAggregateParam(declared) || isAggregate(declared.Result) {
		return true
	}
	lowered := c.fn.p.types.OfIR(c.instr().Elem).Signature()
	travelsAs := func(a, b *srctype.Type) bool { return a == b || a != nil && b.Is(a.Kind) && b.Size == a.Size }
	return slices.EqualFunc(declared.Params, lowered.Params, travelsAs) && travelsAs(declared.Result, lowered.Result)
}

// indexCopy notes a memcpy. Between objects of one type it moves each member to itself, which a
// field-based flow need not know.
func (fn *function) indexCopy(c *call, to, from ir.Value) {
	if id := fn.p.global(from); id != ir.NoID {
		if g := &fn.p.m.Globals[id]; g.Constant && g.Linkage == ir.Private && g.Init.Kind == ir.ConstValue {
			fn.initialize(c.at, to, 0, g.Init)
			return
		}
	}
	target := fn.view(to).Pointee().Innermost()
	source := fn.view(from).Pointee().Innermost()
	if target == source {
		fn.noteAddress(to, target)
		fn.noteAddress(from, target)
		return
	}
	mayHoldPointer := source == nil || source.Is(srctype.Pointer)
	fn.anywhere = fn.anywhere || mayHoldPointer && target.SaysNothing() && fn.isComputed(to)
	fn.noteAddress(to, nil)
	fn.noteAddress(from, nil)
	if target.IsRecord() && source.IsRecord() && !target.Contains(0, source) && !source.Contains(0, target) {
		fn.loosen(target)
		fn.loosen(source)
	}
}

// loosen notes that the pointers in a type may be read and written without their declared types.
func (fn *function) loosen(t *srctype.Type) {
	for offset, scalar := range t.Scalars() {
		if scalar.Kind == srctype.Pointer {
			fn.loosened = append(fn.loosened, place{t, offset})
		}
	}
}

// initialize adds a store for each scalar of a constant that is written at an offset from address.
func (fn *function) initialize(at int32, address ir.Value, offset int64, v ir.Value) {
	m := fn.p.m
	t := m.Type(v.Type)
	switch {
	case v.Kind == ir.ConstValue && m.Const(v).Op == ir.OpAggregate:
		for i, element := range m.Const(v).Operands {
			if t.Kind == ir.TypeStruct {
				fn.initialize(at, address, offset+t.Offsets[i], element)
			} else if m.Type(t.Elem).Kind != ir.TypeInt {
				fn.initialize(at, address, offset+int64(i)*m.Type(t.Elem).Size, element)
			}
		}
	case t.Kind == ir.TypePointer && !isNoAddress(v), t.Kind == ir.TypeInt && v.Kind == ir.IntValue:
		where := placeOf(fn.view(address).Shifted(offset), srctype.ScalarOf(t))
		fn.addStore(&store{at: at, address: address, offset: offset, value: v, place: where.innermost(), pointer: t.Kind == ir.TypePointer})
	}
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
	fn.loaded, fn.addressed, fn.loosened = nil, nil, nil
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
