package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Opaque pointers have no cast instruction. So a cast is found where the declared type of a value is
// not that of its use: the struct of a GEP, the scalar of an access, the variable or the member that it
// is stored in, the parameter or the result that it becomes.
//
// A cast counts only where the pointer is used or leaves the function, since correct code often casts
// first and tests afterwards:
//
//	struct circle *c = p;             // the cast
//	if (kind == CIRCLE) draw(c->r);   // the guard

// A claim is a guard with what the flow needs to decide it.
type claim struct {
	Guard
	fn *function
	at int32

	declared srctype.View // what the pointer was declared as before the cast
	repeats  []ir.ID      // the later casts of the same pointer to the same type
	reads    bool         // some use of it reads the object
	handedOn bool         // some use hands the pointer on
	probes   bool         // it only reads a tag, to find out what the object is
	frees    bool         // it links the storage into a free list
	retypes  bool         // it puts a new object in old storage
	union    *unionAccess
	call     *call
	stack    *frame // the calls under which the claim is made, if it depends on them

	variadicsOnce sync.Once
	owners        []*variadic // of a fetch

	searchOnce sync.Once
	found      *search
}

// A cast is a claim that has not met a use yet.
type cast struct {
	pointer  ir.Value
	offset   int64
	t        *srctype.Type
	at       int32
	declared srctype.View
}

// A claimFinder goes through one function.
type claimFinder struct {
	*function
	pending map[int64]*cast // by instruction: the cast that its result rests on, or nil
	earlier map[claimKey][]*claim
}

// A claimKey is the same for the claims that one check answers.
type claimKey struct {
	kind   ir.ValueKind
	n      int64
	offset int64
	t      *srctype.Type
}

func (fn *function) findClaims() {
	// A thunk only adjusts "this" for a virtual function.
	if fn.p.bodyOf(fn.ID) == nil || strings.HasPrefix(fn.p.m.Globals[fn.ID].Name, "_ZT") {
		return
	}
	f := &claimFinder{function: fn, pending: map[int64]*cast{}, earlier: map[claimKey][]*claim{}}
	order := []int32{0}
	if len(fn.Blocks) > 1 {
		order = fn.cfg().Order()
	}
	for _, block := range order {
		for at := fn.Blocks[block].Start; at < fn.Blocks[block].End; at++ {
			f.visit(at)
		}
	}
}

func (f *claimFinder) visit(at int32) {
	in := &f.Instrs[at]
	operands := f.Operands(in)
	switch in.Op {
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		if f.variableOf(in) != none {
			if in.Op == ir.OpStore && f.p.isPointer(operands[0]) {
				f.assign(at, operands[0], f.view(operands[1]).Outer.Elem())
			}
			return
		}
		f.access(at)
		if in.Op == ir.OpStore && f.p.isPointer(operands[0]) {
			f.handOn(at, operands[0], f.storedAs(in))
		}
	case ir.OpRet:
		if len(operands) > 0 && f.p.isPointer(operands[0]) {
			f.handOn(at, operands[0], f.signature().Result.Elem())
		}
	case ir.OpCall, ir.OpInvoke:
		if c := f.callAt(at); c != nil {
			f.visitCall(c)
		}
	case ir.OpVAArg:
		f.addFetch(at, operands[0])
	default:
	}
}

// assign looks at a pointer that goes into a variable. That needs no guard yet, but it may be the only
// hint at the type of an allocation.
func (f *claimFinder) assign(at int32, v ir.Value, declared *srctype.Type) {
	f.noteUnionAddress(at, v, declared)
	if c := f.callOf(f.p.m.StripCasts(f.Function, v)); c != nil && c.assigned == nil && converts(f.view(v), declared) {
		c.assigned = &claim{Guard: Guard{At: f.id(at), Cast: f.id(at), Type: declared}, fn: f.function, at: at}
	}
}

// storedAs returns what the member or cell that a store writes is declared to point to.
func (f *claimFinder) storedAs(store *ir.Instr) *srctype.Type {
	return f.locationOf(store).held.Elem()
}

func (f *claimFinder) visitCall(c *call) {
	f.addCallGuard(c)
	f.addArgumentGuards(c)
	if c.virtual {
		f.claimReceiver(c)
	}
	constructs := f.p.isConstructor(c.direct)
	for k, arg := range c.args {
		if !f.p.isPointer(arg) {
			continue
		}
		declared := c.declaredParam(k).Outer
		if declared == nil {
			declared = cmp.Or(f.modelledScalar(c, k), f.classOfMethod(c, k))
		}
		added := f.handOn(c.at, arg, declared)
		if added != nil && constructs && k == 0 && added.at == c.at {
			added.retypes = true
		}
	}
}

// isConstructor reports whether a function is one of C++, which gives its storage a type.
func (p *program) isConstructor(id ir.ID) bool {
	if id == ir.NoID || !strings.HasPrefix(p.m.Globals[id].Name, "_Z") {
		return false
	}
	name := p.m.Globals[id].Name
	marks := []string{"C1E", "C2E", "C1I", "C2I", "C1B", "C2B", "CI1", "CI2"}
	if !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(name, mark) }) {
		return false
	}
	callee := p.bodyOf(id)
	if callee == nil {
		return true
	}
	class, _, _ := strings.Cut(callee.param(0).Outer.Name(), "<")
	own, _, _ := strings.Cut(p.m.FunctionName(id), "<")
	return own == class || strings.Contains(name, "CI")
}

// modelledScalar returns the one number that a library function reads or writes through an argument,
// as frexp does. A model describes a struct by its scalars too, so this is only for pointers to scalars.
func (f *claimFinder) modelledScalar(c *call, k int) *srctype.Type {
	m := c.model()
	pointee := f.view(c.args[k]).Pointee()
	if m == nil || !pointee.IsScalar() || pointee.IsByte() || pointee.Kind == srctype.Pointer {
		return nil
	}
	for _, e := range m.Effects {
		if e.Kind != model.Write || e.P.Kind != model.Arg || e.P.Index != k {
			continue
		}
		switch e.Type {
		case "i32":
			return f.p.types.Named(srctype.Int, "int", 4)
		case "word":
			return f.p.types.Named(srctype.Int, "long", f.p.m.Layout.PointerSize)
		case "double":
			return f.p.types.Named(srctype.Float, "double", 8)
		}
	}
	return nil
}

// classOfMethod returns the class that a void * is cast to for a method without a body, as in
// "static_cast<std::string *>(p)->c_str()". The mangled name of the method starts with that of the class.
func (f *claimFinder) classOfMethod(c *call, k int) *srctype.Type {
	method, isNested := strings.CutPrefix(c.name(), "_ZN")
	if !isNested || k > 0 || !f.view(c.args[k]).Void {
		return nil
	}
	for _, t := range f.p.types.CastTypes(f.Function) {
		class := strings.TrimPrefix(t.Debug.Identifier, "_ZTS")
		if nested, ok := strings.CutPrefix(class, "N"); ok {
			class = strings.TrimSuffix(nested, "E")
		}
		if class != "" && strings.HasPrefix(strings.TrimPrefix(method, "K"), class) && f.dereferenceable(c, k) > 0 {
			return t
		}
	}
	return nil
}

// claimReceiver finds the cast in "static_cast<Shape *>(p)->draw()". No instruction names the class,
// but the call says how many bytes "this" has, and debug info lists the classes that are cast to.
func (f *claimFinder) claimReceiver(c *call) {
	slot, receiver, _ := c.virtualSlot()
	object := c.args[receiver]
	view := f.view(object)
	if !f.values.Unoptimized || !view.Known() || f.castUnder(object) != nil {
		return
	}
	size := f.dereferenceable(c, receiver)
	spans := func(t *srctype.Type) bool {
		const maxPadding = 8
		return t.IsPolymorphic() && size <= t.Size && t.Size-size < maxPadding && t.At(size-1, srctype.Scalar{}).Scalar != nil
	}
	if size == 0 || !view.Void && (view.Outer.Opaque || view.Offset >= 0 && view.Offset+size <= view.Outer.Size) {
		return
	}
	candidates := slices.DeleteFunc(slices.Clone(f.p.types.CastTypes(f.Function)), func(t *srctype.Type) bool {
		return !spans(t) || !view.Void && !t.DerivesFrom(view.Outer) || !f.p.hasSlot(t, slot, receiver)
	})
	// Of a class and its bases of the same size, the call may need no more than the base.
	for _, t := range candidates {
		if !slices.ContainsFunc(candidates, func(other *srctype.Type) bool { return !other.DerivesFrom(t) }) {
			f.add(c.at, &cast{pointer: object, t: t, at: c.at, declared: view}, true)
		}
	}
}

// hasSlot reports whether a class, one of its bases or a class derived from it has a virtual function.
func (p *program) hasSlot(class *srctype.Type, slot int64, receiver int) bool {
	return slices.ContainsFunc(p.vtables.bySlot[slot], func(id ir.ID) bool {
		callee := p.bodyOf(id)
		if callee == nil {
			return false
		}
		owner := callee.param(receiver).Outer
		return class.DerivesFrom(owner) || owner.DerivesFrom(class)
	})
}

// dereferenceable returns the number in that attribute of an argument, or 0.
func (f *claimFinder) dereferenceable(c *call, k int) int64 {
	id := f.id(c.at)
	file, _ := f.p.m.Span(id)
	span, _ := f.p.m.OperandText(id, k+1)
	_, rest, _ := strings.Cut(file.Text[span.Start:span.End], "dereferenceable(")
	digits, _, _ := strings.Cut(rest, ")")
	size, _ := strconv.ParseInt(digits, 10, 64)
	return size
}

// converts reports whether using a pointer with some view as a pointer to t is a cast.
func converts(view srctype.View, t *srctype.Type) bool {
	if t.SaysNothing() || t.Kind == srctype.Func || view.Inner == t && view.Within == 0 {
		return false
	}
	if view.Outer == nil || view.Outer.Innermost().IsByte() {
		return true
	}
	fit := srctype.Fits(view.Outer, view.Offset, t)
	return !fit.Holds() && (fit != srctype.Unsure || view.Outer.Opaque && view.Outer.Size == 0)
}

// castUnder returns the cast that the declared type of a pointer rests on, or nil if it needs none.
func (f *claimFinder) castUnder(v ir.Value) *cast {
	if v.Kind == ir.ParamValue {
		return f.castOnEntry(v)
	}
	if v.Kind != ir.InstrValue {
		return nil
	}
	in := &f.Instrs[v.N]
	if in.Op == ir.OpAlloca || in.Op == ir.OpLoad && !f.isVariableLoad(v) || in.Op.IsCall() {
		return nil
	}
	found, known := f.pending[v.N]
	if !known {
		f.pending[v.N] = nil // for a loop that leads back to v
		found = f.findCast(v)
		f.pending[v.N] = found
	}
	return found
}

// castOnEntry returns the cast that a parameter has undergone if the function itself was cast:
//
//	qsort(items, n, sizeof *items, (int (*)(const void *, const void *))compare_items);
func (f *claimFinder) castOnEntry(param ir.Value) *cast {
	t := f.view(param).Outer
	if f.converted == nil || !f.converted[param.N] || t.SaysNothing() || t.Kind == srctype.Func {
		return nil
	}
	return &cast{pointer: param, t: t, at: none, declared: srctype.ViewOf(nil)}
}

func (f *claimFinder) findCast(v ir.Value) *cast {
	index := int32(v.N)
	in := &f.Instrs[index]
	operands := f.Operands(in)
	view := f.view(v)
	switch in.Op {
	case ir.OpGEP:
		t := f.values.Cast(index)
		if t == nil {
			return f.movedCast(v, f.castUnder(operands[0]))
		}
		if t.SaysNothing() {
			return nil
		}
		c := &cast{pointer: operands[0], t: t, at: index, declared: f.view(operands[0])}
		if !operands[1].IsZero() {
			// In "((struct header *)p - 1)->size" the struct is where the arithmetic leads.
			c.pointer = v
			c.offset = -view.Within
		}
		return c
	case ir.OpBitCast, ir.OpAddrSpaceCast:
		return f.castUnder(operands[0])
	case ir.OpLoad:
		return f.castOfVariable(v)
	case ir.OpPhi, ir.OpSelect:
		inputs, _ := f.inputs(nil, v)
		for _, input := range inputs {
			if under := f.castUnder(input.value); under != nil && view.Outer != nil {
				return &cast{pointer: v, offset: -view.Offset, t: view.Outer, at: under.at, declared: under.declared}
			}
		}
	default:
	}
	return nil
}

// movedCast returns the cast behind a GEP. After "header = p; header--;" it is about where that leads.
func (f *claimFinder) movedCast(gep ir.Value, under *cast) *cast {
	in := &f.Instrs[gep.N]
	operands := f.Operands(in)
	if under == nil || len(operands) != 2 || operands[1].Kind != ir.IntValue || operands[1].N >= 0 || f.p.m.Type(in.Elem).Size != under.t.Size {
		return under
	}
	moved := *under
	moved.pointer = gep
	moved.offset = 0
	return &moved
}

func (f *claimFinder) castOfVariable(load ir.Value) *cast {
	t := f.view(load).Outer
	if t.SaysNothing() || t.Kind == srctype.Func {
		return nil
	}
	stores := f.reachingStores(nil, load)
	for _, store := range stores {
		value := f.operand(store, 0)
		if isNoAddress(value) {
			continue
		}
		if converts(f.view(value), t) {
			return &cast{pointer: load, t: t, at: store, declared: f.view(value)}
		}
		under := f.castUnder(value)
		switch {
		case under == nil:
		case len(stores) == 1 && f.dominates(store, int32(load.N)):
			return under
		default:
			return &cast{pointer: load, t: t, at: under.at, declared: under.declared}
		}
	}
	return nil
}

// handOn adds the guard for a pointer that leaves the function as a pointer to some type.
func (f *claimFinder) handOn(at int32, v ir.Value, declared *srctype.Type) *claim {
	if isNoAddress(v) || f.isSmallNumber(v) {
		return nil
	}
	view := f.view(v)
	if !view.Known() && f.isVariableLoad(v) && f.Instrs[at].Op == ir.OpRet {
		// Each return statement stores its result in a slot that has no declared type.
		for _, store := range f.reachingStores(nil, v) {
			f.handOn(store, f.operand(store, 0), declared)
		}
		return nil
	}
	f.noteUnionAddress(at, v, declared)
	under := f.castUnder(v)
	if converts(view, declared) && (view.Known() || !f.isUndeclared(v, declared)) {
		if under != nil && view.Member {
			f.add(at, under, false)
		}
		return f.add(at, &cast{pointer: v, t: declared, at: at, declared: view}, false)
	}
	// "list_add(&entry->link)" is right even if entry is made from the head of the list.
	if under == nil || view.Member && under.declared.Offset < 0 || !view.Member && declared.SaysNothing() && !f.callsLibrary(at) {
		return nil
	}
	return f.add(at, under, false)
}

// isUndeclared reports whether a pointer only lacks a declared type, and is not cast: it is part of a struct
// that a call returns in registers, or a library's own object such as a FILE.
func (f *claimFinder) isUndeclared(v ir.Value, declared *srctype.Type) bool {
	source := f.producer(v)
	if !f.p.declared || source == nil {
		return false
	}
	if source.Op.IsCall() {
		if called := f.calledSignature(source); called.Is(srctype.Func) && !called.Coarse {
			return isAggregate(called.Signature().Result)
		}
		if c := f.callOf(v); c != nil && (c.model().IsAllocator() || c.returned.value.Kind != ir.NoValue) {
			return false
		}
	}
	return declared.IsRecord() && !isUsersType(declared) && declared.Kind == srctype.Struct
}

func (f *claimFinder) callsLibrary(at int32) bool {
	c := f.callAt(at)
	return c != nil && c.direct != ir.NoID && f.p.bodyOf(c.direct) == nil && !c.model().Has(model.Free)
}

// access adds the guards of a load, a store or an atomic update.
func (f *claimFinder) access(at int32) {
	in := &f.Instrs[at]
	address, id, _ := f.Accessed(in)
	if list, ok := f.fetchedFrom(address); ok {
		if in.Op == ir.OpLoad {
			f.addFetch(at, list)
		}
		return
	}
	f.noteUnionAccess(at)
	if !f.values.Unoptimized {
		f.taggedAccess(at)
		return
	}
	view := f.view(address)
	scalar := f.p.types.OfIR(id)
	under := f.castUnder(address)
	// The declared type has something else here, or there is no declared type.
	punned := scalar.IsScalar() && converts(view, scalar) && !f.chosenByCompiler(at) && !f.movesWord(at)
	switch {
	case under != nil && f.readsHeader(at):
		tag := &cast{pointer: address, t: view.Scalar(srctype.ScalarOf(f.p.m.Type(id))), at: under.at, declared: under.declared}
		if added := f.add(at, tag, true); added != nil {
			added.probes = true
		}
	case under != nil && (view.Member || !punned):
		f.add(at, under, true)
	}
	if punned {
		f.add(at, &cast{pointer: address, t: scalar, at: at, declared: view}, true)
	}
}

// taggedAccess finds the claim of an optimised access. Only its TBAA tag says what the source wrote.
func (f *claimFinder) taggedAccess(at int32) {
	in := &f.Instrs[at]
	address, _, _ := f.Accessed(in)
	t, offset := f.p.types.Tagged(in.TBAA)
	tag, _ := f.p.m.TBAA(in.TBAA)
	view := f.view(address).Shifted(-offset)
	if t == nil || tag.Access == "vtable pointer" || t.Kind == srctype.Struct && f.readsHeader(at) {
		return
	}
	base := f.p.m.Decompose(f.Function, address)
	declared := base.Base.Kind == ir.ParamValue && f.castOnEntry(base.Base) == nil || f.hasOwnType(base.Base)
	if !converts(view, t) && declared {
		return
	}
	c := &cast{pointer: address, offset: -offset, t: t, at: at, declared: view}
	if base.Stride == 0 {
		c.pointer = base.Base
		c.offset += base.Offset
	}
	f.add(at, c, true)
}

// hasOwnType reports whether the view of a root comes from its declaration, and not merely from a
// variable that it is later assigned to.
func (fn *function) hasOwnType(v ir.Value) bool {
	if load := fn.instr(v, ir.OpLoad); load != nil {
		return fn.locationOf(load).held != nil
	}
	if c := fn.callOf(v); c != nil {
		return fn.view(c.callee).Outer.Signature() != nil && !fn.view(c.callee).Outer.Coarse
	}
	return v.Kind != ir.InstrValue || fn.Instrs[v.N].Op == ir.OpAlloca
}

// readsHeader reports whether an access reads a tag at the start of a struct only to branch on it.
// That is how code finds out whether its cast was right.
func (f *claimFinder) readsHeader(at int32) bool {
	in := &f.Instrs[at]
	if in.Op != ir.OpLoad || !f.p.isInteger(f.result(at)) {
		return false
	}
	view := f.view(f.operand(at, 0))
	if t, offset := f.p.types.Tagged(in.TBAA); t != nil && !f.values.Unoptimized {
		view = srctype.ViewOf(t).Shifted(offset)
	}
	scalar := view.Scalar(srctype.ScalarOf(f.p.m.Type(in.Type)))
	if scalar == nil || !view.Outer.IsRecord() {
		return false
	}
	first := view.Outer.At(view.Offset, srctype.Scalar{}).Parts
	const maxHeader = 16
	if !scalar.IsEnum() && (len(first) == 0 || first[0].Start != 0 || view.Offset > maxHeader) {
		return false
	}
	for range maxChain {
		user := f.user(at)
		switch {
		case user == nil:
			return false
		case user.Op == ir.OpSwitch:
			return true
		case user.Op == ir.OpICmp:
			return f.Operands(user)[1].Kind == ir.IntValue && (user.Sub == ir.EQ || user.Sub == ir.NE || scalar.IsEnum())
		case user.Op != ir.OpZExt && user.Op != ir.OpSExt && user.Op != ir.OpAnd:
			return false
		}
		at = f.firstUser[at]
	}
	return false
}

// add adds a guard for a cast, unless one before it checks the same.
func (f *claimFinder) add(at int32, c *cast, used bool) *claim {
	if c.t.SaysNothing() || f.readsWords(c.pointer, c.declared, c.t) {
		return nil
	}
	key := claimKey{kind: c.pointer.Kind, n: c.pointer.N, offset: c.offset, t: c.t}
	if v := f.defined(c.pointer); f.isVariableLoad(v) {
		key.kind = ir.NoValue
		key.n = int64(f.definitions[v.N])
	} else {
		key.kind, key.n = v.Kind, v.N
	}
	castAt := f.id(at)
	if c.at != none {
		castAt = f.id(c.at)
	}
	reads := f.Instrs[at].Op != ir.OpStore && used
	extent := int64(0)
	if used {
		extent = f.extent(at, c)
	}
	for _, before := range f.earlier[key] {
		if f.dominates(before.at, at) {
			before.reads = before.reads || reads
			before.handedOn = before.handedOn || !used
			before.Later = append(before.Later, Use{At: f.id(at), Pointer: c.pointer, Offset: c.offset, Used: used, Extent: extent})
			before.Extent = max(before.Extent, extent)
			if castAt != before.Cast && !slices.Contains(before.repeats, castAt) && len(before.repeats) < maxRepeats {
				before.repeats = append(before.repeats, castAt)
			}
			return before
		}
	}
	added := f.addGuard(at, Guard{Kind: Cast, Pointer: c.pointer, Offset: c.offset, Type: c.t, Cast: castAt, Used: used, Extent: extent})
	added.declared = c.declared
	added.reads = reads
	// Only the latest are searched for one that dominates, so that a huge switch costs no more than others.
	const kept = 8
	known := f.earlier[key]
	f.earlier[key] = append(known[max(0, len(known)-kept):], added)
	return added
}

// movesWord recognises both halves of "*(long *)to = *(long *)from", which copies bytes as memcpy does.
func (fn *function) movesWord(at int32) bool {
	isUntyped := func(access *ir.Instr) bool {
		address, t, _ := fn.Accessed(access)
		view := fn.view(address)
		return fn.p.m.Type(t).Kind == ir.TypeInt && (view.Outer.SaysNothing() || view.Pointee().IsRecord()) && fn.variableOf(access) == none
	}
	in := &fn.Instrs[at]
	if in.Op == ir.OpStore {
		load := fn.instr(fn.defined(fn.operand(at, 0)), ir.OpLoad)
		return load != nil && isUntyped(in) && isUntyped(load)
	}
	store := fn.user(at)
	if store != nil && store.Op == ir.OpStore && fn.variableOf(store) != none {
		// A swap keeps one word in a variable.
		for i := at + 1; i < fn.Blocks[fn.BlockOf(at)].End; i++ {
			if next := &fn.Instrs[i]; next.Op == ir.OpStore && fn.variableOf(next) == none && same(fn.defined(fn.operand(i, 0)), fn.result(at)) {
				store = next
			}
		}
	}
	return in.Op == ir.OpLoad && store != nil && store.Op == ir.OpStore && isUntyped(in) && isUntyped(store)
}

// readsWords recognises a loop that goes through bytes a word at a time, as a checksum or memcpy does.
func (fn *function) readsWords(pointer ir.Value, declared srctype.View, t *srctype.Type) bool {
	if !t.Is(srctype.Int) || !declared.Outer.IsByte() {
		return false
	}
	return slices.ContainsFunc(fn.roots(pointer), func(r root) bool { return r.stride != 0 && fn.callOf(r.value) == nil })
}

// maxRepeats is how many later casts a guard remembers, for a finding to cite.
const maxRepeats = 8

// extent returns the end of the bytes that an access touches, from the start of the claimed type.
func (f *claimFinder) extent(at int32, c *cast) int64 {
	address, t, ok := f.Accessed(&f.Instrs[at])
	if !ok {
		return 0
	}
	touched, _ := f.spell(address)
	start, _ := f.spell(c.pointer)
	if touched.base != start.base {
		return 0
	}
	return touched.offset - start.offset - c.offset + f.p.m.Type(t).StoreSize
}

func (fn *function) addGuard(at int32, guard Guard) *claim {
	guard.At = fn.id(at)
	if guard.Kind != Cast {
		guard.Cast = guard.At
	}
	added := &claim{Guard: guard, fn: fn, at: at}
	fn.claims = append(fn.claims, added)
	return added
}

// addCallGuard adds the guard of a call through a pointer, or of one that disagrees with the
// definition of the function that it names. A virtual call is right if its receiver is.
func (f *claimFinder) addCallGuard(c *call) {
	p := f.p
	called := c.called
	if called == nil {
		called = p.types.OfIR(c.instr().Elem)
	}
	if c.virtual || c.direct != ir.NoID && (p.bodyOf(c.direct) == nil || p.m.Globals[c.direct].Type == c.instr().Elem) {
		return
	}
	f.addGuard(c.at, Guard{Kind: Call, Pointer: c.callee, Type: called}).call = c
}
