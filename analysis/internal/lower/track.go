package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// A tracker decides which values of a function may hold an address. It is the second layer of lowering.
//
// All pointers may. An integer of a pointer's size is followed like a pointer for as long as it is
// only copied. Its arithmetic is followed too if the function makes it from a pointer, or makes a
// pointer from it. Any other number that leaves the function is computed, and the addresses that
// went into it are exposed: a forged pointer may come to equal them.
//
// The tracker works backwards, from the places that need a value to the values that it is made from.
type tracker struct {
	survey

	tracking    []tracking // by valueIndex
	differences []ir.Value // the subtractions of one address from another
	exposures   []exposure

	user  ir.ID // the instruction or global whose operands are being looked at
	stack []requirement
}

// A tracking is what the tracker knows of one value.
type tracking struct {
	needs need
	sign  sign
}

// A need is something that the function's later steps must know of a value.
type need uint8

const (
	// followed: its refs are worked out.
	followed need = 1 << iota
	// becomesPointer: it is an integer that a pointer is made from.
	becomesPointer
	// numbersLeave: its scalars that cannot hold an address leave the function. If they come from
	// memory, they may be pieces of an address there.
	numbersLeave
	// addressesLeave: a sum or a difference with its addresses in it leaves the function. Adding that
	// to a pointer may lead to one of them.
	addressesLeave
	// digitsLeave: some other number that is computed from its addresses leaves the function. Only a
	// forged pointer can come to equal one of them.
	digitsLeave
	// remainderLeaves: likewise, but the number is only a remainder.
	remainderLeaves
	// signed: its sign is known.
	signed
	// addend: it is an integer that may be added to an address.
	addend
)

type requirement struct {
	value ir.Value
	need  need
}

// An exposure is a value whose addresses an instruction makes a number of.
type exposure struct {
	value  ir.Value
	at     ir.ID
	traits Traits
}

// begin forgets the last function, and finds the needs of another. The body may be nil.
func (t *tracker) begin(body *ir.Function) {
	t.survey.begin(body)
	t.tracking = slices.Grow(t.tracking[:0], len(t.uses))[:len(t.uses)]
	clear(t.tracking)
	t.differences = t.differences[:0]
	t.exposures = t.exposures[:0]
	if body == nil {
		return
	}

	// Which integers become pointers must be known first, since that decides what their arithmetic does.
	for i := range body.Instrs {
		switch v := t.value(int32(i)); body.Instrs[i].Op {
		case ir.OpIntToPtr:
			t.require(v, becomesPointer)
		case ir.OpAdd, ir.OpSub:
			t.signOf(v) // finds the differences
		default:
		}
	}
	t.user = body.ID
	for i := range t.uses {
		if v := t.value(int32(i)); t.shapeOf(v).hasPointers {
			t.require(v, followed)
		}
	}
	for i := range body.Instrs {
		t.user = t.idOf(int32(i))
		t.requireOperands(t.value(int32(i)), &body.Instrs[i])
	}
}

// has reports whether v is a parameter or an instruction with some need.
func (t *tracker) has(v ir.Value, n need) bool {
	i := t.index(v)
	return i >= 0 && t.tracking[i].needs&n != 0
}

func (t *tracker) requireOperands(v ir.Value, in *ir.Instr) {
	for _, output := range t.outputs(v, in) {
		t.requireOutput(output)
	}
	operands := t.body.Operands(in)
	if in.Op == ir.OpAtomicRMW && in.Sub != ir.RMWXchg {
		t.require(operands[1], addressesLeave)
	}
	for _, operand := range operands {
		if operand.Kind == ir.ConstValue && t.shapeOf(operand).hasPointers {
			t.require(operand, followed)
		}
	}
	for _, operand := range t.takenApart(v, in) {
		t.require(operand, needAfter(in.Op))
	}
	if step, ok := t.memberStepOf(v); ok {
		t.require(step.word, followed)
	} else if _, bytes, ok := t.byteStep(v); ok {
		// The bytes may be the distance between two addresses that were kept as integers.
		t.require(bytes, addressesLeave)
	}
}

// takenApart returns the operands whose addresses an instruction can turn into digits. Those can
// leave the function in ways that no data flow shows: as an index into "0123456789abcdef", or by
// the outcome of a comparison.
func (t *tracker) takenApart(v ir.Value, in *ir.Instr) []ir.Value {
	x, _ := t.expr(v)
	switch in.Op {
	case ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv, ir.OpUIToFP, ir.OpSIToFP:
		return x.Operands[:1]
	case ir.OpURem, ir.OpSRem, ir.OpAnd:
		if _, hasFixedMask := t.constant(x.Operands[1]); !hasFixedMask && t.signOf(v) == 0 && !t.has(v, becomesPointer) {
			return x.Operands
		}
		return nil
	default:
		return nil
	}
}

// requireOutput notes that v goes to memory or to another function.
func (t *tracker) requireOutput(v ir.Value) {
	t.require(v, followed)
	t.require(v, numbersLeave)
}

// outputs returns the operands that an instruction sends to memory or to another function.
func (t *tracker) outputs(v ir.Value, in *ir.Instr) []ir.Value {
	operands := t.body.Operands(in)
	switch in.Op {
	case ir.OpStore:
		value, target := operands[0], operands[1]
		isCopy := t.isRawLoad(value) && !t.is(t.loadedFrom(value), variable)
		if isCopy || t.is(target, variable) {
			return nil
		}
		return operands[:1]
	case ir.OpCmpXchg:
		return operands[2:]
	case ir.OpAtomicRMW:
		return operands[1:]
	case ir.OpRet, ir.OpResume, ir.OpUnknown:
		return operands
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		callee := t.Callee(operands[0])
		if callee != ir.NoID && (t.Symbols[callee].keepsNumbers || t.isArithmeticCall(v)) {
			return nil
		}
		return t.body.Args(in)
	default:
		return nil
	}
}

// require gives a value a need, and the values that it is made from the needs that follow.
func (t *tracker) require(v ir.Value, n need) {
	t.push(v, n)
	for len(t.stack) > 0 {
		top := t.stack[len(t.stack)-1]
		t.stack = t.stack[:len(t.stack)-1]
		t.passOn(top.value, top.need)
	}
}

// push queues a need, if it is new and means anything for the value's type.
func (t *tracker) push(v ir.Value, n need) {
	i := t.index(v)
	if i < 0 && v.Kind != ir.ConstValue && v.Kind != ir.GlobalValue {
		return
	}
	if shape := t.shapeOf(v); n == numbersLeave && !shape.hasNumbers || n != numbersLeave && shape.lanes == 0 {
		return
	}
	if i >= 0 {
		if t.tracking[i].needs&n != 0 {
			return
		}
		t.tracking[i].needs |= n
	}
	t.stack = append(t.stack, requirement{v, n})
}

// pushComputed notes that a number that some operation computes from v leaves the function.
func (t *tracker) pushComputed(v ir.Value, op ir.Opcode) {
	t.push(v, needAfter(op))
	t.push(v, numbersLeave)
}

// needAfter returns the need of an operand of some operation, if the result leaves the function.
func needAfter(op ir.Opcode) need {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpGEP:
		return addressesLeave
	case ir.OpURem, ir.OpSRem:
		return remainderLeaves
	default:
		return digitsLeave
	}
}

// exposureTraits returns the traits of exposing a value with some needs. It reports false if those
// expose nothing.
func exposureTraits(needs need) (Traits, bool) {
	switch {
	case needs&addressesLeave != 0:
		return 0, true
	case needs&digitsLeave != 0:
		return Digits, true
	default:
		return Digits | CastOnly, needs&remainderLeaves != 0
	}
}

// passOn hands a need of v on to its operands.
func (t *tracker) passOn(v ir.Value, n need) {
	x, isExpr := t.expr(v)
	isPointer := t.shapeOf(v).hasPointers
	isCallResult := x.Op.IsCall() && !t.isArithmeticCall(v)
	if traits, exposes := exposureTraits(n); exposes && (isPointer || isCallResult || v.Kind == ir.ParamValue) {
		t.exposures = append(t.exposures, exposure{v, t.user, traits})
		t.push(v, followed)
		return
	}
	if !isExpr || n == becomesPointer && isPointer && x.Op != ir.OpIntToPtr {
		return
	}
	if x.Op == ir.OpGEP {
		t.passToBase(x, n)
		return
	}
	isCopy := t.eachSource(v, x, func(source ir.Value) { t.push(source, n) })
	isTest := x.Op == ir.OpICmp || x.Op == ir.OpFCmp
	if !isCopy && !isTest && !t.isOpaque(v, x.Op) && x.Op != ir.OpBlockAddress {
		t.passThroughArithmetic(v, x, n)
	}
}

func (t *tracker) passToBase(gep ir.Expr, n need) {
	base := gep.Operands[0]
	t.push(base, n)
	for _, index := range gep.Operands[1:] {
		t.signOf(index) // finds the differences
		if t.forgesFromNull(gep) {
			t.pushComputed(index, ir.OpGEP)
		}
	}
}

// forgesFromNull reports whether a GEP makes a pointer from a number, as (char *)0 + address does.
func (t *tracker) forgesFromNull(gep ir.Expr) bool {
	if !isBlank(gep.Operands[0]) {
		return false
	}
	return slices.ContainsFunc(gep.Operands[1:], func(index ir.Value) bool {
		// The end of an empty vector is null plus its length, where the optimiser did not see that both are zero.
		x, _ := t.expr(index)
		isLength := t.Module.Type(gep.Elem).Size > 1 || t.hidesAddresses(x)
		return !t.isSmall(index) && (!isLength || gep.Flags&ir.InBounds == 0)
	})
}

func (t *tracker) passThroughArithmetic(v ir.Value, x ir.Expr, n need) {
	if n == followed || n == becomesPointer {
		if addresses, ok := t.movedAddresses(v, x); ok {
			for _, address := range addresses {
				t.push(address, n)
			}
			return
		}
	}
	t.signOf(v) // finds the differences
	// A difference that becomes a pointer is none: one of its operands was only an offset.
	if n == becomesPointer || t.hidesAddresses(x) && !t.has(v, becomesPointer) {
		return
	}
	if v.Kind == ir.InstrValue {
		t.user = t.idOf(int32(v.N))
	}
	operands := x.Operands
	if x.Op.IsCall() {
		operands = operands[1:]
	}
	for _, operand := range operands {
		t.pushComputed(operand, x.Op)
	}
}
