package flow

import (
	"cmp"
	"slices"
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
	// An optimiser spells an offset in any type at hand, so there only the receiver's type is a claim.
	if declared.SaysNothing() && !f.values.Unoptimized {
		return nil
	}
	// "list_add(&entry->link)" is right even if entry is made from the head of the list.
	if under == nil || view.Member && under.declared.Offset < 0 || !view.Member && declared.SaysNothing() && !f.callsLibrary(at) {
		return nil
	}
	return f.add(at, under, false)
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

// add adds a guard for a cast, unless one before it checks the same.
func (f *claimFinder) add(at int32, c *cast, used bool) *claim {
	if c.t.SaysNothing() || f.readsWords(c.pointer, c.declared, c.t) {
		return nil
	}
	pointer := f.defined(c.pointer)
	key := claimKey{kind: pointer.Kind, n: pointer.N, offset: c.offset, t: c.t}
	if f.isVariableLoad(pointer) {
		key.kind = ir.NoValue
		key.n = int64(f.definitions[pointer.N])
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
			later := Use{At: f.id(at), Pointer: c.pointer, Offset: c.offset, Used: used, Extent: extent}
			before.Later = append(before.Later, later)
			before.Extent = max(before.Extent, extent)
			if castAt != before.Cast && !slices.Contains(before.repeats, castAt) && len(before.repeats) < maxRepeats {
				before.repeats = append(before.repeats, castAt)
			}
			return before
		}
	}
	guard := Guard{Kind: Cast, Pointer: c.pointer, Offset: c.offset, Type: c.t, Cast: castAt, Used: used, Extent: extent}
	added := f.addGuard(at, guard)
	added.declared = c.declared
	added.reads = reads
	// Only the latest are searched for one that dominates, so that a huge switch costs no more than others.
	const kept = 8
	known := f.earlier[key]
	f.earlier[key] = append(known[max(0, len(known)-kept):], added)
	return added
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
