package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// An emitter collects the roots and operations of one function after another. It keeps its buffers
// between functions, and hands out copies with no room to spare.
type emitter struct {
	at    ir.ID    // what is being lowered
	draft Function // its slices are the buffers

	lastPointers []Pointer // by root: the last pointer that started with it, for reuse
	pointers     []Pointer // a chunk that the lists of calls and parameters are cut from
}

// begin forgets the last function.
func (e *emitter) begin(id ir.ID, body *ir.Function) {
	old := &e.draft
	e.draft = Function{
		ID:       id,
		Body:     body,
		Ops:      old.Ops[:0],
		Roots:    append(old.Roots[:0], Root{}),
		Calls:    old.Calls[:0],
		Sites:    old.Sites[:0],
		Accesses: old.Accesses[:0],
		refs:     old.refs[:0],
	}
	e.lastPointers = append(e.lastPointers[:0], Pointer{})
	e.at = id
}

// finish returns the function that was emitted.
func (e *emitter) finish() *Function {
	f := e.draft
	f.Ops = slices.Clone(f.Ops)
	f.Roots = slices.Clone(f.Roots)
	f.Calls = slices.Clone(f.Calls)
	f.Sites = slices.Clone(f.Sites)
	f.Accesses = slices.Clone(f.Accesses)
	f.refs = slices.Clone(f.refs)
	return &f
}

// newRoot adds a root, and returns the ref to it.
func (e *emitter) newRoot(kind RootKind, index int32) Ref {
	e.draft.Roots = append(e.draft.Roots, Root{Kind: kind, Index: index, At: e.at})
	e.lastPointers = append(e.lastPointers, Pointer{})
	return Ref{Root: RootID(len(e.draft.Roots) - 1)}
}

// internalRoot adds a root that no value has.
func (e *emitter) internalRoot() Ref { return e.newRoot(Internal, 0) }

// outsideRoot adds a root for memory that unseen code may touch.
func (e *emitter) outsideRoot(cause CauseKind) Ref {
	r := e.internalRoot()
	e.escape([]Ref{r}, cause)
	return r
}

// root returns the root of a ref. That of a computed integer is the zero Root.
func (e *emitter) root(r Ref) Root { return e.draft.Roots[max(r.Root, NoRoot)] }

// mark gives traits to the root of a ref.
func (e *emitter) mark(r Ref, traits RootTraits) {
	if r.Root != Computed {
		e.draft.Roots[r.Root].Traits |= traits
	}
}

// goBack notes that the function moves a pointer to some bytes before the root of a ref.
func (e *emitter) goBack(r Ref, bytes int64) {
	root := &e.draft.Roots[r.Root]
	root.Back = max(root.Back, memory.Size(bytes))
}

// goAhead notes that the function means to use some bytes behind the root of a ref.
func (e *emitter) goAhead(r Ref, bytes int64) {
	if !r.IsComputed() {
		root := &e.draft.Roots[r.Root]
		root.Ahead = max(root.Ahead, memory.Size(bytes))
	}
}

// pointer stores some refs. Most lists are stored many times in a row, and then share one entry.
func (e *emitter) pointer(refs []Ref) Pointer {
	if len(refs) == 0 {
		return Pointer{}
	}
	last := &e.lastPointers[max(refs[0].Root, NoRoot)]
	if !slices.Equal(e.draft.Refs(*last), refs) {
		start := len(e.draft.refs)
		e.draft.refs = append(e.draft.refs, refs...)
		*last = Pointer{int32(start), int32(len(e.draft.refs))}
	}
	return *last
}

// address is pointer for refs that are used to reach memory. A computed integer is then a forged
// pointer, so the solver meets [Computed] only in the values that are stored or passed.
func (e *emitter) address(refs []Ref) Pointer {
	if !slices.ContainsFunc(refs, Ref.IsComputed) {
		return e.pointer(refs)
	}
	refs = slices.DeleteFunc(slices.Clone(refs), Ref.IsComputed)
	return e.pointer(append(refs, e.outsideRoot(Forged)))
}

// pointerList returns a list of n null pointers that lasts.
func (e *emitter) pointerList(n int) []Pointer {
	const chunk = 1024
	if n > len(e.pointers) {
		e.pointers = make([]Pointer, max(n, chunk))
	}
	list := e.pointers[:n:n]
	e.pointers = e.pointers[n:]
	return list
}

// emit adds an operation, unless it repeats the last one, as the elements of a long initialiser do.
func (e *emitter) emit(op Op) {
	op.At = e.at
	if n := len(e.draft.Ops); n == 0 || e.draft.Ops[n-1] != op {
		e.draft.Ops = append(e.draft.Ops, op)
	}
}

// emitLoad adds a Load. The result may be NoRoot.
func (e *emitter) emitLoad(address []Ref, bytes Bytes, traits Traits, result RootID) {
	if len(address) > 0 && bytes.Size > 0 {
		e.emit(Op{Kind: Load, Traits: traits, Address: e.address(address), Bytes: bytes, Result: result})
	}
}

// emitStore adds a Store. The value may be empty.
func (e *emitter) emitStore(address []Ref, bytes Bytes, traits Traits, value []Ref) {
	if len(address) > 0 && bytes.Size > 0 {
		e.emit(Op{Kind: Store, Traits: traits, Address: e.address(address), Bytes: bytes, Value: e.pointer(value)})
	}
}

// loadAddresses adds a Load into a root of its own, and returns the refs of what was loaded.
func (e *emitter) loadAddresses(address []Ref, bytes Bytes) []Ref {
	if len(address) == 0 {
		return nil
	}
	loaded := e.internalRoot()
	e.emitLoad(address, bytes, 0, loaded.Root)
	return []Ref{loaded}
}

// copyBytes adds a Copy of size bytes, or of any number if size is negative.
func (e *emitter) copyBytes(to, from []Ref, size int64) {
	if len(to) > 0 && len(from) > 0 {
		e.emit(Op{Kind: Copy, Address: e.address(to), Value: e.address(from), Bytes: untyped(size)})
	}
}

// emitAt adds an operation that has only an address.
func (e *emitter) emitAt(kind OpKind, address []Ref) {
	if len(address) > 0 {
		e.emit(Op{Kind: kind, Address: e.address(address)})
	}
}

// assign says that a root may be any of some refs.
func (e *emitter) assign(root RootID, value []Ref) {
	if len(value) > 0 {
		e.emit(Op{Kind: Assign, Result: root, Value: e.pointer(value)})
	}
}

// relate says that the distance between some ends is computed, and added to base, which may be empty.
func (e *emitter) relate(base, ends []Ref) {
	e.emit(Op{Kind: Relate, Address: e.pointer(base), Value: e.pointer(ends)})
}

// returnLane gives some refs to the caller, in one lane of the result.
func (e *emitter) returnLane(lane int, value []Ref) {
	if len(value) > 0 {
		e.emit(Op{Kind: Return, Index: int32(lane), Value: e.pointer(value)})
	}
}

// escape hands the objects of some refs to unseen code.
func (e *emitter) escape(refs []Ref, cause CauseKind) { e.emitEscape(refs, cause, 0) }

// expose says that the addresses of some refs become numbers.
func (e *emitter) expose(refs []Ref, traits Traits) { e.emitEscape(refs, Exposed, traits) }

func (e *emitter) emitEscape(refs []Ref, cause CauseKind, traits Traits) {
	if slices.ContainsFunc(refs, func(r Ref) bool { return !r.IsComputed() }) {
		e.emit(Op{Kind: Escape, Traits: traits, Cause: cause, Value: e.pointer(refs)})
	}
}

// allocate adds a site. Unless it is a variable, its object is allocated.
func (e *emitter) allocate(site Site) {
	site.At = e.at
	if site.Root != NoRoot {
		e.emit(Op{Kind: Allocate, Index: int32(len(e.draft.Sites))})
	}
	e.draft.Sites = append(e.draft.Sites, site)
}

// emitCall adds a call site and its Call.
func (e *emitter) emitCall(call CallSite) {
	call.At = e.at
	e.emit(Op{Kind: Call, Index: int32(len(e.draft.Calls))})
	e.draft.Calls = append(e.draft.Calls, call)
}

// untyped returns size bytes without a type, or any number of them if size is negative.
func untyped(size int64) Bytes {
	if size < 0 {
		size = memory.Far
	}
	return Bytes{Span: memory.Span{Size: memory.Size(size)}}
}

// scalarBytes returns the bytes of one scalar.
func scalarBytes(t memory.Scalar, width int64) Bytes {
	bytes := untyped(width)
	bytes.Type = t
	bytes.Width = bytes.Size
	return bytes
}
