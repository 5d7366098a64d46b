package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// A history goes backward from the read of a union member to the last writes of that union: through the
// function, into the calls that get the union, out to the callers, and along copies of the struct.
type history struct {
	read   *unionAccess
	writes []lastWrite
	lost   bool // on some path the last write was not found
	budget int

	guardedAbove bool           // some caller tests the tag, or is one of several that a table picks from
	managed      bool           // the tag is read on the way, so the code may know more than the flow
	tagOffsets   map[int64]bool // from the union
	walksAll     bool           // the object is whichever one a loop or a variable index comes to
}

// A lastWrite is a write that the read may see.
type lastWrite struct {
	*unionAccess
	trail  *trail
	tested relation
}

// A target is the union that a history looks for, as one function knows it.
type target struct {
	fn      *function
	pointer ir.Value
	start   spelling
	base    ir.Value
	stack   *frame
	trail   *trail
	tested  relation
}

func (t target) at(fn *function, pointer ir.Value, offset int64) target {
	t.fn = fn
	t.pointer = pointer
	t.start, t.base = fn.spell(pointer)
	t.start.offset += offset
	return t
}

// judgeHistory applies rules 2 and 3 to a read.
func (u *unionUses) judgeHistory(read *unionAccess) *Fault {
	q := testQuery{fn: read.fn, at: read.at, pointer: read.address}
	tested := q.run()
	if tested == direct || q.checkedByCall() {
		return nil
	}
	const budget = 4000 // instructions
	h := &history{read: read, budget: budget, tagOffsets: map[int64]bool{}}
	for tag := range u.tags {
		h.tagOffsets[tag.offset] = true
	}
	h.before(target{tested: tested}.at(read.fn, read.address, -read.within), read.at)
	if h.lost && len(h.writes) == 0 && tested == unrelated {
		h.askGraph(u)
	}
	certain := !h.lost && !slices.ContainsFunc(h.writes, func(w lastWrite) bool { return read.agrees(w.unionAccess) })
	for _, w := range h.writes {
		if !read.agrees(w.unionAccess) && (certain || w.tested == unrelated && !h.managed) {
			return read.fault(w.unionAccess, w.trail.steps(), certain)
		}
	}
	return nil
}

// askGraph takes all writes to the objects that the read may touch, if those are few, and neither a
// constant nor a caller's test picks one.
func (h *history) askGraph(uses *unionUses) {
	const few = 8
	read := h.read
	p := read.fn.p
	objects, _ := p.graph.Objects(read.fn.ID, read.address)
	if len(objects) > few || h.guardedAbove {
		return
	}
	objects = slices.DeleteFunc(slices.Clone(objects), p.servesManyTypes)
	for _, write := range uses.writes {
		if write.members != allMembers && write.members&read.members == 0 && read.keepsThrough(write) {
			continue
		}
		written, _ := p.graph.Objects(write.fn.ID, write.address)
		if len(intersect(objects, written)) > 0 && (write.members != allMembers || write.lent) {
			h.writes = append(h.writes, lastWrite{unionAccess: write})
		}
	}
	someAgree := slices.ContainsFunc(h.writes, func(w lastWrite) bool { return read.agrees(w.unionAccess) })
	if someAgree && !h.walksAll {
		h.writes = nil
	}
}

// before looks for the last writes before an instruction. It reports whether some path to the start of
// the function has none.
func (h *history) before(t target, at int32) (passes bool) {
	fn := t.fn
	if t.start.stride != 0 {
		h.walksAll = h.walksAll || fn.indexesByCounter(t.pointer)
		h.lost = true
		return false
	}
	seen := map[int32]bool{}
	type stretch struct{ block, end int32 }
	pending := []stretch{{fn.BlockOf(at), at}}
	for len(pending) > 0 {
		block, end := pending[len(pending)-1].block, pending[len(pending)-1].end
		pending = pending[:len(pending)-1]
		if !h.scan(t, fn.Blocks[block].Start, end) {
			continue
		}
		passes = passes || block == 0
		if len(fn.Blocks) == 1 {
			break
		}
		for _, from := range fn.cfg().Predecessors(block) {
			if !seen[from] {
				seen[from] = true
				pending = append(pending, stretch{from, fn.Blocks[from].End})
			}
		}
	}
	if passes && t.stack == nil {
		h.inCallers(t)
	}
	return passes
}

// scan goes backward through some instructions, and reports whether it got through them all.
func (h *history) scan(t target, start, end int32) bool {
	fn := t.fn
	if !fn.feasible(start, t.stack) {
		return false
	}
	for at := end - 1; at >= start; at-- {
		h.budget--
		if h.budget < 0 {
			h.lost = true
			return false
		}
		if !h.passes(t, at) {
			return false
		}
	}
	return true
}

// passes reports whether the union is the same before an instruction as after it.
func (h *history) passes(t target, at int32) bool {
	fn := t.fn
	in := &fn.Instrs[at]
	if t.base.Kind == ir.InstrValue && t.base.N == int64(at) && in.Op != ir.OpLoad {
		h.madeBy(t, at)
		return false
	}
	if in.Op == ir.OpLoad && fn.p.isInteger(fn.result(at)) && fn.variableOf(in) == none {
		address, _ := fn.spell(fn.operand(at, 0))
		h.managed = h.managed || address.base == t.start.base && h.tagOffsets[address.offset-t.start.offset]
	}
	if c := fn.callOf(fn.result(at)); c != nil {
		return h.passesCall(t, c)
	}
	if write := fn.unionWriteAt(at); write != nil && write.union == h.read.union {
		switch start := write.start(); {
		case start.base != t.start.base || start.stride == 0 && start != t.start:
			return true
		case write.members == allMembers && !write.lent:
			h.movedFrom(t, fn.operand(at, 0), -write.within)
		case write.members != allMembers && write.members&h.read.members == 0 && h.read.keepsThrough(write):
			return true
		case start.stride != 0 || write.lent:
			h.lost = true
		default:
			h.writes = append(h.writes, lastWrite{write, t.trail, t.tested})
			// The caller may know from the arguments which member a callee writes.
			h.managed = h.managed || t.stack != nil && fn.choosesByArgument(at, t.stack.call)
		}
		return false
	}
	if in.Op == ir.OpStore && fn.variableOf(in) == none {
		address, _ := fn.spell(fn.operand(at, 1))
		size := fn.p.m.Type(fn.operand(at, 0).Type).StoreSize
		if address.base == t.start.base && address.offset <= t.start.offset && t.start.offset < address.offset+size {
			h.movedFrom(t, fn.operand(at, 0), t.start.offset-address.offset)
			return false
		}
	}
	return true
}

func (h *history) passesCall(t target, c *call) bool {
	fn := t.fn
	if to, from, ok := c.copied(); ok {
		address, _ := fn.spell(to)
		size, _ := fn.constant(c.arg(2))
		if address.base != t.start.base || address.offset > t.start.offset || size > 0 && t.start.offset >= address.offset+size {
			return true
		}
		if address.stride != 0 || fn.p.global(from) != ir.NoID {
			h.lost = true
			return false
		}
		h.restart(t.at(fn, from, t.start.offset-address.offset), c.at)
		return false
	}
	k := slices.IndexFunc(c.args, func(arg ir.Value) bool {
		s, _ := fn.spell(arg)
		return fn.p.isPointer(arg) && s.base == t.start.base && s.offset <= t.start.offset+h.read.within
	})
	callee := fn.p.bodyOf(c.direct)
	isShared := fn.instr(t.base, ir.OpAlloca) == nil && fn.callOf(t.base) == nil
	switch {
	case k < 0 && isShared && t.base.Kind != ir.ParamValue && c.model() == nil:
		h.lost = true // the callee may reach the union in another way
		return false
	case k < 0 || fn.ByVal(c.instr(), k) != ir.NoType:
		return true
	case callee == nil || k >= len(callee.Params) || t.stack.depth() >= maxFrames:
		h.lost = true
		return false
	}
	arg, _ := fn.spell(c.args[k])
	inside := t.at(callee, ir.Value{Kind: ir.ParamValue, Type: c.args[k].Type, N: int64(k)}, t.start.offset-arg.offset)
	inside.stack = &frame{call: c, caller: t.stack}
	passes := false
	for block := range int32(len(callee.Blocks)) {
		if callee.Terminator(block).Op == ir.OpRet {
			passes = h.before(inside, callee.Blocks[block].End-1) || passes
		}
	}
	return passes
}

// restart looks for another union than before, so reaching the start of a callee leads to its caller.
func (h *history) restart(t target, at int32) {
	if h.before(t, at) && t.stack != nil {
		h.inCaller(t, t.stack.call, t.stack.caller)
	}
}

func (h *history) inCallers(t target) {
	h.lost = h.lost || t.base.Kind != ir.ParamValue || len(t.fn.callers) == 0
	if t.base.Kind != ir.ParamValue {
		h.noteSource(t)
		return
	}
	for _, c := range t.fn.callers {
		if len(c.targets) > 1 {
			h.lost = true
			h.guardedAbove = true
		} else {
			h.inCaller(t, c, nil)
		}
	}
}

// noteSource looks at how a pointer from memory was picked.
func (h *history) noteSource(t target) {
	for _, r := range t.fn.roots(t.base) {
		if load := t.fn.instr(r.value, ir.OpLoad); load != nil {
			h.walksAll = h.walksAll || t.fn.indexesByCounter(t.fn.Operands(load)[0]) || t.fn.isVariableLoad(t.base)
		}
	}
}

func (h *history) inCaller(t target, c *call, stack *frame) {
	if t.base.Kind != ir.ParamValue || !t.fn.p.isPointer(c.arg(int(t.base.N))) {
		h.lost = true
		return
	}
	arg := c.arg(int(t.base.N))
	h.leave(t.at(c.fn, arg, t.start.offset), c, arg, stack)
}

// leave goes on before a call that passes the union, unless a test stands before that.
func (h *history) leave(t target, c *call, pointer ir.Value, stack *frame) {
	q := testQuery{fn: c.fn, at: c.at, pointer: pointer}
	t.tested = closer(t.tested, q.run())
	if t.tested == direct || q.checkedByCall() || slices.ContainsFunc(c.args, c.fn.isKey) && t.tested == loose {
		h.guardedAbove = true
		h.lost = true
		return
	}
	t.stack = stack
	t.trail = &trail{kind: Passed, fn: c.fn, at: c.at, next: t.trail}
	h.restart(t, c.at)
}

// madeBy goes into the call that returns a pointer to the object.
func (h *history) madeBy(t target, at int32) {
	c := t.fn.callAt(at)
	if c == nil || c.allocation != nil {
		h.lost = h.lost || t.fn.Instrs[at].Op == ir.OpPhi
		return
	}
	callee := t.fn.p.bodyOf(c.direct)
	if callee == nil || t.stack.depth() >= maxFrames {
		h.lost = true
		return
	}
	for _, ret := range callee.returns {
		callee.eachSource(callee.operand(ret, 0), ret, func(result ir.Value, at int32) {
			inside := t.at(callee, result, t.start.offset)
			inside.stack = &frame{call: c, caller: t.stack}
			inside.trail = &trail{kind: Returned, fn: callee, at: ret, next: t.trail}
			h.restart(inside, at)
		})
	}
}

// eachSource visits a value, or each value that is assigned to the variable that it is read from.
func (fn *function) eachSource(v ir.Value, at int32, visit func(ir.Value, int32)) {
	if !fn.isVariableLoad(v) || fn.definitions[v.N] > 0 {
		visit(v, at)
		return
	}
	for _, store := range fn.reachingStores(nil, v) {
		if value := fn.operand(store, 0); !isNoAddress(value) {
			visit(value, store)
		}
	}
}

// movedFrom follows a struct that travels in registers. The union starts at an offset in the value.
func (h *history) movedFrom(t target, value ir.Value, offset int64) {
	fn := t.fn
	if part := fn.instr(value, ir.OpExtractValue); part != nil {
		whole := fn.Operands(part)[0]
		if offsets := fn.p.m.Type(whole.Type).Offsets; len(offsets) > 0 {
			offset += offsets[fn.Operands(part)[1].N]
		}
		value = whole
	}
	c := fn.callOf(value)
	switch {
	case value.Kind == ir.ParamValue && t.stack != nil:
		h.passedIn(t, t.stack.call, int(value.N), offset, t.stack.caller)
	case value.Kind == ir.ParamValue && len(fn.callers) > 0:
		for _, caller := range fn.callers {
			h.passedIn(t, caller, int(value.N), offset, nil)
		}
	case c != nil && fn.p.bodyOf(c.direct) != nil && t.stack.depth() < maxFrames:
		callee := fn.p.bodyOf(c.direct)
		t.stack = &frame{call: c, caller: t.stack}
		t.fn = callee
		for _, ret := range callee.returns {
			returned := t
			returned.trail = &trail{kind: Returned, fn: callee, at: ret, next: t.trail}
			h.movedFrom(returned, callee.operand(ret, 0), offset)
		}
	case fn.instr(value, ir.OpLoad) != nil:
		h.restart(t.at(fn, fn.operand(int32(value.N), 0), offset), int32(value.N))
	default:
		h.lost = true
	}
}

func (h *history) passedIn(t target, c *call, k int, offset int64, stack *frame) {
	load := c.fn.instr(c.arg(k), ir.OpLoad)
	if load == nil || len(c.targets) > 1 {
		h.lost = true
		h.guardedAbove = true
		return
	}
	address := c.fn.Operands(load)[0]
	h.leave(t.at(c.fn, address, offset), c, address, stack)
}

// choosesByArgument reports whether a branch before an instruction compares a parameter with constants,
// as one does with a type code, and the call does not pass a constant for it.
func (fn *function) choosesByArgument(at int32, c *call) bool {
	return slices.ContainsFunc(fn.exactTests(at), func(t exactTest) bool {
		_, known := fn.constantIn(t.subject, &frame{call: c})
		return t.subject.Kind == ir.ParamValue && !known && fn.Instrs[t.at].Op == ir.OpSwitch
	})
}

// indexesByCounter reports whether an address has an index that a loop counts up or down.
func (fn *function) indexesByCounter(address ir.Value) bool {
	m := fn.p.m
	isStep := func(store int32) bool {
		sum := fn.instr(fn.operand(store, 0), ir.OpAdd)
		return sum != nil && fn.Operands(sum)[1].Kind == ir.IntValue
	}
	for range maxHops {
		for _, x := range m.Derivation(fn.Function, address) {
			for _, index := range x.Operands[1:] {
				counter := fn.number(index)
				if fn.isVariableLoad(counter) && slices.ContainsFunc(fn.reachingStores(nil, counter), isStep) {
					return true
				}
			}
		}
		address = fn.defined(m.Decompose(fn.Function, address).Base)
	}
	return false
}
