package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// All the lists of a program keep their items in one location, the member "data" of struct node. In a
// large program the graph has merged them as well. What still tells them apart is their owner: the
// variable, allocation or member by which the code around the generic functions knows each list.
//
//	list_push(server->users, user);    // the owner is the member users of struct server
//	list_get(&pending, 0);             // the owner is the variable pending

// An owner is an object with an offset, or a member of a struct.
type owner struct {
	object  ir.ID
	record  *srctype.Type
	offset  int64
	indexed bool // the offset is not known
}

// owners is those that an address may belong to.
type owners struct {
	list    []owner
	partial bool // there may be others
}

// meets reports whether a store with these owners may be read by a load with others. That is only possible,
// and not sure, if the load picks one slot and the store any.
func (o owners) meets(loaded owners) (surely, possibly bool) {
	for _, a := range o.list {
		for _, b := range loaded.list {
			switch {
			case a.object != b.object || a.record != b.record:
			case b.indexed || a.offset == b.offset && !a.indexed:
				return true, false
			case a.indexed:
				possibly = true
			}
		}
	}
	return false, possibly
}

func (o owners) differsOnlyInOffset(other owners) bool {
	return slices.ContainsFunc(o.list, func(a owner) bool {
		return slices.ContainsFunc(other.list, func(b owner) bool { return a.object == b.object && a.record == b.record })
	})
}

// An ownerWalk goes from an address inside a container out to its owners.
type ownerWalk struct {
	owners
	node   *srctype.Type // the struct that holds the item; nil if that is a cell
	stores bool          // the address is that of a store
	budget int
	seen   []ownerKey
}

type ownerKey struct {
	fn    *function
	value ir.Value
	stack *frame
}

// ownersOf returns the owners of the pointer at an offset from an address, which is in a location.
func (fn *function) ownersOf(address ir.Value, offset int64, stack *frame, l *location, stores bool) owners {
	const budget = 48
	w := &ownerWalk{node: l.record, budget: budget, stores: stores}
	if l.record != nil {
		offset -= l.offset
	}
	w.walk(fn, address, shift{offset: offset}, stack)
	return w.owners
}

func (w *ownerWalk) add(o owner) {
	if !slices.Contains(w.list, o) {
		w.list = append(w.list, o)
	}
}

// walk looks for the owners of the struct that starts at v plus a shift.
func (w *ownerWalk) walk(fn *function, v ir.Value, by shift, stack *frame) {
	for _, r := range fn.roots(v) {
		key := ownerKey{fn, r.value, stack}
		if slices.Contains(w.seen, key) {
			continue
		}
		w.budget--
		if w.budget < 0 {
			w.partial = true
			return
		}
		w.seen = append(w.seen, key)
		w.root(fn, r.value, by.plus(r.shift), stack)
	}
}

func (w *ownerWalk) root(fn *function, v ir.Value, by shift, stack *frame) {
	if by.stride == 1 && fn.view(v).Outer.IsRecord() {
		w.partial = true // it may be any member, as with a table of offsetof
		return
	}
	// A container may be a member of some larger struct, whose instances are not told apart.
	outer := fn.view(v).Outer
	isMember := outer.Is(srctype.Struct) && by.offset > 0 && !w.isInternal(outer)
	if isMember && stack == nil && !fn.isTypedObject(v) {
		w.add(owner{object: ir.NoID, record: outer, offset: by.offset})
		return
	}
	switch {
	case v.Kind == ir.GlobalValue:
		w.addObject(fn, v, ir.ID(v.N), by)
	case fn.instr(v, ir.OpAlloca) != nil:
		w.addObject(fn, v, fn.id(int32(v.N)), by)
		w.follow(fn, v, by, stack)
		w.iterated(fn, v, stack)
	case v.Kind == ir.ParamValue && stack != nil:
		// The caller may bring the node, and this function link it into a list that it is given too.
		if outer != nil && outer == w.node && w.stores {
			w.follow(fn, v, by, stack)
		}
		w.walk(stack.call.fn, stack.call.arg(int(v.N)), by, stack.caller)
	case v.Kind == ir.ParamValue:
		w.partial = w.partial || len(fn.callers) == 0
		for _, c := range fn.callers {
			if w.budget <= 0 {
				w.partial = true
				break
			}
			w.walk(c.fn, c.arg(int(v.N)), by, nil)
		}
	case fn.instr(v, ir.OpLoad) != nil:
		in := &fn.Instrs[v.N]
		w.holder(fn, fn.Operands(in)[0], fn.locationOf(in), fn.view(v).Outer, stack)
	case fn.callOf(v) != nil:
		w.result(fn.callOf(v), by, stack)
	default:
		w.partial = true
	}
}

func (w *ownerWalk) addObject(fn *function, v ir.Value, id ir.ID, by shift) {
	w.add(owner{object: id, offset: by.offset, indexed: by.stride != 0})
	outer := fn.view(v).Outer
	if c := fn.callOf(v); c != nil && c.allocation != nil {
		outer = c.allocation.Type
	}
	if outer.Is(srctype.Struct) && by.offset > 0 && !w.isInternal(outer) {
		w.add(owner{object: ir.NoID, record: outer, offset: by.offset})
	}
}

// isInternal reports whether a pointer to t leads to the nodes or the slots of the container.
func (w *ownerWalk) isInternal(t *srctype.Type) bool {
	if w.node == nil {
		return t.Is(srctype.Pointer) || t == nil
	}
	for t.Is(srctype.Pointer) {
		t = t.Elem()
	}
	isLink := func(m srctype.Member) bool { return m.Type == t }
	return t == w.node || t.Is(srctype.Struct) && slices.ContainsFunc(w.node.Members(), isLink)
}

// holder goes on from a pointer in memory, which is declared to point to some type.
func (w *ownerWalk) holder(fn *function, address ir.Value, l *location, pointee *srctype.Type, stack *frame) {
	if l.record != nil && stack == nil && !w.isInternal(pointee) {
		w.add(owner{object: ir.NoID, record: l.record, offset: l.offset})
		return
	}
	w.walk(fn, address, shift{offset: -l.offset}, stack)
}

// result goes on from the result of a call. A function that returns a node finds it in the container
// that it is given. Any other result is a new container, or one that a getter knows.
func (w *ownerWalk) result(c *call, by shift, stack *frame) {
	fn := c.fn
	v := fn.result(c.at)
	if stack == nil {
		w.addObject(fn, v, fn.id(c.at), by)
	}
	w.follow(fn, v, by, stack)
	callee := fn.p.bodyOf(c.direct)
	if c.allocation != nil {
		return
	}
	if callee == nil || stack.depth() >= maxStack {
		w.partial = true
		return
	}
	if w.isInternal(fn.view(v).Outer) && fn.view(c.arg(0)).Outer.IsRecord() {
		w.walk(fn, c.arg(0), shift{}, stack)
	}
	inside := &frame{call: c, caller: stack}
	for _, at := range callee.returns {
		for _, r := range callee.roots(callee.operand(at, 0)) {
			load := callee.instr(r.value, ir.OpLoad)
			if load != nil && stack == nil && callee.locationOf(load).record != nil && !w.isInternal(callee.view(r.value).Outer) {
				w.holder(callee, callee.Operands(load)[0], callee.locationOf(load), callee.view(r.value).Outer, nil)
			} else if made := callee.callOf(r.value); made == nil || made.allocation == nil {
				w.walk(callee, r.value, by.plus(r.shift), inside)
			}
		}
	}
}

// iterated goes on from an iterator to the container whose method returned it.
func (w *ownerWalk) iterated(fn *function, local ir.Value, stack *frame) {
	const maxIterator = 32
	if t := fn.view(local).Outer; !t.Is(srctype.Struct) || t.Size > maxIterator {
		return
	}
	isLocal := func(v ir.Value) bool { return same(fn.p.m.Decompose(fn.Function, v).Base, local) }
	for _, st := range fn.stores[:min(len(fn.stores), maxFollowed)] {
		if c := fn.callOf(st.value); c != nil && c.allocation == nil && isLocal(st.address) && fn.p.isPointer(c.arg(0)) {
			w.walk(fn, c.arg(0), shift{}, stack)
		}
	}
	for _, c := range fn.calls[:min(len(fn.calls), maxFollowed)] {
		if !isLocal(c.arg(0)) {
			continue
		}
		if _, from, ok := c.copied(); ok {
			w.walk(fn, from, shift{}, stack)
		}
	}
}

// maxFollowed is how many stores or calls of one function are searched.
const maxFollowed = 200

// follow goes forward from a new object to where its function stores or returns it.
func (w *ownerWalk) follow(fn *function, object ir.Value, by shift, stack *frame) {
	isObject := func(v ir.Value) bool {
		return slices.ContainsFunc(fn.roots(v), func(r root) bool { return same(r.value, object) })
	}
	for _, st := range fn.stores[:min(len(fn.stores), maxFollowed)] {
		if st.pointer && isObject(st.value) && !isObject(st.address) {
			l := fn.p.byPlace[st.place]
			w.holder(fn, st.address, l, l.held.Elem(), stack)
		}
	}
	// A generic function may have another one link its new node into the container.
	for _, c := range fn.calls[:min(len(fn.calls), maxFollowed)] {
		if to, from, ok := c.copied(); ok && isObject(from) {
			w.walk(fn, to, by, stack) // it is a compound literal or a temporary
		}
		callee := fn.p.bodyOf(c.direct)
		if stack == nil || callee == nil || w.budget <= 0 || stack.depth() >= maxStack {
			continue
		}
		for k, arg := range c.args[:min(len(c.args), len(callee.Params))] {
			if fn.p.isPointer(arg) && w.isInternal(callee.param(k).Outer) && isObject(arg) {
				w.budget--
				w.follow(callee, ir.Value{Kind: ir.ParamValue, Type: arg.Type, N: int64(k)}, by, &frame{call: c, caller: stack})
			}
		}
	}
	if stack != nil && slices.ContainsFunc(fn.returns, func(at int32) bool { return isObject(fn.operand(at, 0)) }) {
		w.walk(stack.call.fn, stack.call.fn.result(stack.call.at), by, stack.caller)
	}
}
