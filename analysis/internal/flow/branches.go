package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Correct code tests before it casts. A test is a branch on a member of the object, on the pointer
// itself, or on a value that travels with it. This file finds the tests before an instruction.

// An exactTest is a comparison with constants whose outcome is known at some instruction.
type exactTest struct {
	at      int32 // the branch
	subject ir.Value
	bits    int32
	values  []int64
	negated bool // the subject is none of the values
}

func (t exactTest) admits(n int64) bool {
	equal := func(value int64) bool {
		return t.bits >= 64 && value == n || t.bits < 64 && (value-n)<<(64-t.bits) == 0
	}
	return slices.ContainsFunc(t.values, equal) != t.negated
}

// maxDominators bounds how far back tests are looked for.
const maxDominators = 200

// exactTests returns the exact tests before an instruction, the nearest first.
func (fn *function) exactTests(at int32) []exactTest {
	if len(fn.Blocks) <= 1 {
		return nil
	}
	var tests []exactTest
	cfg := fn.cfg()
	block := fn.BlockOf(at)
	for range maxDominators {
		above := cfg.Dominator(block)
		if above == ir.NoBlock {
			break
		}
		if len(cfg.Predecessors(block)) == 1 {
			if t, ok := fn.testOnEdge(above, block); ok {
				tests = append(tests, t)
			}
		}
		block = above
	}
	return tests
}

func (fn *function) testOnEdge(from, to int32) (exactTest, bool) {
	branch := fn.Terminator(from)
	operands := fn.Operands(branch)
	t := exactTest{at: fn.Blocks[from].End - 1}
	switch {
	case branch.Op == ir.OpSwitch:
		t.subject = operands[0]
		t.negated = operands[1].N == int64(to)
		for k := 2; k+1 < len(operands); k += 2 {
			if (operands[k+1].N == int64(to)) != t.negated {
				t.values = append(t.values, operands[k].N)
			}
		}
	case branch.Op == ir.OpBr && len(operands) == 3 && operands[1].N != operands[2].N:
		t.subject = operands[0]
		t.values = []int64{0}
		t.negated = operands[1].N == int64(to)
		compare := fn.instr(operands[0], ir.OpICmp)
		if compare == nil {
			break
		}
		constant := fn.Operands(compare)[1]
		if constant.Kind != ir.IntValue || compare.Sub != ir.EQ && compare.Sub != ir.NE {
			return t, false
		}
		t.subject = fn.Operands(compare)[0]
		t.values[0] = constant.N
		t.negated = t.negated == (compare.Sub == ir.NE)
	default:
		return t, false
	}
	t.subject = fn.number(t.subject)
	t.bits = fn.p.m.Type(t.subject.Type).Bits
	return t, true
}

// feasible reports false if the constants that some calls pass keep an instruction from running.
func (fn *function) feasible(at int32, stack *frame) bool {
	if stack == nil || stack.caller == nil && !slices.ContainsFunc(stack.call.args, stack.call.fn.isKey) {
		return true
	}
	return !slices.ContainsFunc(fn.exactTests(at), func(t exactTest) bool {
		n, known := fn.constantIn(t.subject, stack)
		return known && !t.admits(n)
	})
}

// A relation says how close the condition of a branch is to a pointer.
type relation uint8

const (
	unrelated relation = iota
	loose              // both come from one object, or from the arguments of the function
	direct             // it looks at the object, at the pointer, or at a tag beside it
)

// A testQuery asks whether a pointer is tested before an instruction.
type testQuery struct {
	fn      *function
	at      int32
	pointer ir.Value
	stack   *frame
	settled ir.ID                    // a branch that is known to let the pointer pass
	tells   func(load ir.Value) bool // reports whether a load from the object may tell its type; nil if all do
	chain   []uint64                 // the spelling of the pointer, of the object that it is loaded from, and so on
	budget  int                      // of values behind one condition
	base    ir.Value                 // the last of those

	objectOnly bool // only a test of the object itself is direct, and none of a value beside it

	ignoresIdentity bool // comparing the pointer itself with another is no test

	identity bool // the last branch that was looked at does that
	bypassed bool // the pointer is compared with another, but the instruction runs whatever the outcome
}

// run returns the closest relation among the branches that decide whether the instruction runs.
func (q *testQuery) run() relation {
	fn := q.fn
	if len(fn.Blocks) <= 1 {
		return unrelated
	}
	q.chain, q.base = fn.chainOf(q.pointer)
	closest := unrelated
	cfg := fn.cfg()
	above := fn.BlockOf(q.at)
	for range maxDominators {
		block := above
		above = cfg.Dominator(above)
		if above == ir.NoBlock {
			break
		}
		q.identity = false
		found := q.branch(above)
		switch {
		case found == unrelated:
		case !fn.isAvoidable(block):
			q.bypassed = q.bypassed || q.identity
		case found == direct:
			return direct
		case !fn.isLoopHead(above):
			closest = loose
		}
	}
	return closest
}

// isAvoidable is canAvoid for a block and the branch that dominates it.
func (fn *function) isAvoidable(block int32) bool {
	branch := fn.cfg().Dominator(block)
	return *remember(&fn.avoidable[block], func() *bool { return new(fn.canAvoid(branch, block)) })
}

// canAvoid reports whether a path from a branch leaves the function, or comes round again, without
// running a block.
func (fn *function) canAvoid(branch, block int32) bool {
	cfg := fn.cfg()
	seen := map[int32]bool{block: true}
	pending := slices.Clone(cfg.Successors(branch))
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[next] {
			continue
		}
		seen[next] = true
		successors := cfg.Successors(next)
		if len(successors) == 0 || next == branch && cfg.Reaches(block, branch, ir.NoBlock) {
			return true
		}
		if fn.Terminator(next).Op == ir.OpInvoke {
			successors = successors[:1] // an exception decides nothing
		}
		pending = append(pending, successors...)
	}
	return false
}

func (fn *function) isLoopHead(block int32) bool {
	cfg := fn.cfg()
	return slices.ContainsFunc(cfg.Predecessors(block), func(from int32) bool { return cfg.Dominates(block, from) })
}

// chainOf returns the spelling of a pointer, then that of the object that it is loaded from or of the
// first argument of the call that returns it, and so on. It also returns the last value of these.
func (fn *function) chainOf(v ir.Value) (chain []uint64, base ir.Value) {
	for range maxHops {
		var s spelling
		s, base = fn.spell(v)
		chain = append(chain, s.base)
		c := fn.callOf(base)
		switch load := fn.instr(base, ir.OpLoad); {
		case load != nil && !fn.isVariableLoad(base):
			v = fn.Operands(load)[0]
		case c != nil && fn.p.isPointer(c.arg(0)):
			v = c.arg(0)
		case fn.isVariableLoad(base) || fn.instr(base, ir.OpPhi) != nil:
			// A cast between classes keeps null apart with a phi.
			r, ok := fn.onlyRoot(base)
			if !ok {
				return chain, base
			}
			s, base = fn.spell(r.value)
			chain[len(chain)-1] = s.base
			return chain, base
		default:
			return chain, base
		}
	}
	return chain, base
}

func (q *testQuery) branch(block int32) relation {
	fn := q.fn
	branch := fn.Terminator(block)
	operands := fn.Operands(branch)
	if branch.Op != ir.OpSwitch && (branch.Op != ir.OpBr || len(operands) != 3) || fn.id(fn.Blocks[block].End-1) == q.settled {
		return unrelated
	}
	q.budget = 48
	return q.condition(operands[0], branch.Op == ir.OpSwitch, 8)
}

// condition relates a value that a branch depends on. It is selective if the branch picks out
// particular values of it, as one does with a tag.
func (q *testQuery) condition(v ir.Value, selective bool, depth int) relation {
	fn := q.fn
	v = fn.defined(v)
	if v.Kind == ir.ParamValue {
		return q.parameter(v, selective)
	}
	q.budget--
	if v.Kind != ir.InstrValue || depth == 0 || q.budget < 0 {
		return unrelated
	}
	in := &fn.Instrs[v.N]
	operands := fn.Operands(in)
	switch {
	case in.Op == ir.OpICmp && fn.p.isPointer(operands[0]):
		return q.pointers(operands)
	case in.Op == ir.OpICmp:
		isEquality := in.Sub == ir.EQ || in.Sub == ir.NE
		if !isEquality && operands[0].Kind != ir.IntValue && operands[1].Kind != ir.IntValue {
			return unrelated // a loop counts
		}
		selective = isEquality && !operands[1].IsZero()
	case fn.isVariableLoad(v):
		operands = nil
		for _, store := range fn.reachingStores(nil, v) {
			operands = append(operands, fn.operand(store, 0))
		}
		depth = min(depth, 3)
	case in.Op == ir.OpLoad:
		return q.load(v, selective)
	case in.Op.IsCall():
		return q.call(fn.Args(in), fn.isPredicate(fn.callOf(v)))
	case in.Op == ir.OpPtrToInt:
		return q.address(operands[0], true)
	case in.Op == ir.OpAnd:
		selective = true
	}
	closest := unrelated
	for _, operand := range operands[:min(len(operands), 8)] {
		closest = closer(closest, q.condition(operand, selective, depth-1))
	}
	return closest
}

func closer(a, b relation) relation {
	if a == direct || b == unrelated {
		return a
	}
	return b
}

func (q *testQuery) parameter(v ir.Value, selective bool) relation {
	if _, known := q.fn.constantIn(v, q.stack); known || q.base.Kind != ir.ParamValue {
		return unrelated
	}
	if selective && len(q.chain) == 1 && !q.objectOnly {
		return direct
	}
	return loose
}

// pointers relates the comparison of two pointers. One with null tells nothing, unless a call such as
// dynamic_cast gave the pointer.
func (q *testQuery) pointers(operands []ir.Value) relation {
	fn := q.fn
	if !isNoAddress(operands[1]) {
		for _, v := range operands {
			chain, _ := fn.chainOf(v)
			q.identity = q.identity || chain[0] == q.chain[0]
		}
		if q.identity && q.ignoresIdentity {
			return unrelated
		}
		// A pointer beside the object is a tag if it is compared with a global, such as a class descriptor.
		selective := operands[0].Kind == ir.GlobalValue || operands[1].Kind == ir.GlobalValue
		return closer(q.address(operands[0], selective), q.address(operands[1], selective))
	}
	closest := unrelated
	for _, r := range fn.roots(operands[0]) {
		s, _ := fn.spell(r.value)
		if c := fn.callOf(r.value); c != nil && s.base != q.chain[0] {
			closest = closer(closest, q.call(c.args, fn.isPredicate(c)))
		} else if fn.instr(r.value, ir.OpLoad) != nil && s.base != q.chain[0] && q.address(r.value, false) != unrelated {
			closest = closer(closest, loose)
		}
	}
	return closest
}

func (q *testQuery) load(v ir.Value, selective bool) relation {
	fn := q.fn
	address := fn.operand(int32(v.N), 0)
	if s, _ := fn.spell(address); s.base == q.chain[0] && q.tells != nil && !q.tells(v) {
		return unrelated
	}
	scalar := fn.view(address).Scalar(srctype.ScalarOf(fn.p.m.Type(v.Type)))
	return q.address(address, selective || scalar.IsEnum() || scalar != nil && scalar.Size == 1)
}

// isPredicate reports whether a call may only be asking for a tag. A long function does real work, and a
// branch on its result is about that.
func (fn *function) isPredicate(c *call) bool {
	const short = 80 // instructions
	if c == nil || fn.p.bodyOf(c.direct) == nil {
		return true
	}
	return len(fn.p.bodyOf(c.direct).Instrs) <= short
}

func (q *testQuery) call(args []ir.Value, selective bool) relation {
	closest := unrelated
	for _, arg := range args {
		if q.fn.p.isPointer(arg) {
			// "if (find(key, &found))" asks whether there is an object, and not what it is.
			if same(q.fn.defined(arg), q.base) && len(q.chain) > 1 && q.fn.view(arg).Outer.Is(srctype.Pointer) {
				continue
			}
			closest = closer(closest, q.address(arg, selective))
		} else {
			closest = closer(closest, q.condition(arg, false, 2))
		}
	}
	return closest
}

// address relates a pointer that the condition reads through.
func (q *testQuery) address(v ir.Value, selective bool) relation {
	chain, base := q.fn.chainOf(v)
	isLocal := func(v ir.Value) bool { return q.fn.instr(v, ir.OpAlloca) != nil }
	switch {
	case slices.Contains(chain, q.chain[0]):
		return direct
	case selective && !q.objectOnly && len(q.chain) > 1 && slices.Contains(chain, q.chain[1]):
		return direct
	case slices.ContainsFunc(chain, func(s uint64) bool { return slices.Contains(q.chain, s) }):
		return loose
	case base.Kind == ir.ParamValue && q.base.Kind == ir.ParamValue:
		return loose
	case isLocal(base) && isLocal(q.base) && len(q.chain) > 1:
		return loose // one call may have filled in both
	default:
		return unrelated
	}
}

// checkedByCall reports whether the pointer is first handed to a function that tests it and may not
// return, as check_type(value, NUMBER) does.
func (q *testQuery) checkedByCall() bool {
	fn := q.fn
	chain, _ := fn.chainOf(q.pointer)
	for _, c := range fn.calls {
		callee := fn.p.bodyOf(c.direct)
		if c.at >= q.at || callee == nil {
			continue
		}
		for k, arg := range c.args {
			s, _ := fn.spell(arg)
			isObject := fn.p.isPointer(arg) && slices.Contains(chain, s.base)
			if isObject && fn.dominates(c.at, q.at) && callee.rejects(k) {
				return true
			}
		}
	}
	return false
}

// rejects reports whether a function may not return, depending on what a parameter points to.
func (fn *function) rejects(k int) bool {
	for block := range int32(len(fn.Blocks)) {
		if fn.Terminator(block).Op != ir.OpUnreachable || k >= len(fn.Params) {
			continue
		}
		param := ir.Value{Kind: ir.ParamValue, Type: fn.Params[k].Type, N: int64(k)}
		q := testQuery{fn: fn, at: fn.Blocks[block].Start, pointer: param}
		if q.run() == direct {
			return true
		}
	}
	return false
}

func (fn *function) inLoop(at int32) bool {
	if len(fn.Blocks) == 1 {
		return false
	}
	block := fn.BlockOf(at)
	leadsBack := func(next int32) bool { return fn.cfg().Reaches(next, block, ir.NoBlock) }
	return slices.ContainsFunc(fn.cfg().Successors(block), leadsBack)
}

// testsEnum reports whether an enum in the object behind a pointer is tested before an instruction.
func (fn *function) testsEnum(at int32, pointer ir.Value) bool {
	object, _ := fn.spell(pointer)
	return slices.ContainsFunc(fn.exactTests(at), func(t exactTest) bool {
		address, _, ok := fn.testedMember(t)
		if !ok || address.base != object.base {
			return false
		}
		where := fn.testedPlace(t)
		return where.in.At(where.offset, srctype.Scalar{}).Scalar.IsEnum()
	})
}

// switchesOnMode reports whether an instruction is in a case of a switch on a local value, which may say
// how some untyped memory is laid out.
func (fn *function) switchesOnMode(at int32) bool {
	return slices.ContainsFunc(fn.exactTests(at), func(t exactTest) bool {
		isLocal := t.subject.Kind == ir.IntValue || fn.isVariableLoad(t.subject) || fn.instr(t.subject, ir.OpSelect) != nil
		return fn.Instrs[t.at].Op == ir.OpSwitch && isLocal
	})
}

// comparesEnumBeside recognises a checked getter: "if (box->kind != wanted) return NULL; return box->item;".
func (fn *function) comparesEnumBeside(load int32) bool {
	beside, _ := fn.spell(fn.operand(load, 0))
	const reach = 40 // instructions
	for at := max(0, load-reach); at < load; at++ {
		in := &fn.Instrs[at]
		if in.Op != ir.OpLoad || fn.variableOf(in) != none || !fn.p.isInteger(fn.result(at)) {
			continue
		}
		address := fn.Operands(in)[0]
		if s, _ := fn.spell(address); s.base == beside.base && fn.view(address).Scalar(srctype.Scalar{}).IsEnum() {
			return true
		}
	}
	return false
}
