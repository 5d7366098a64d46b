package analysis

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// An integer of a pointer's size is followed like a pointer for as long as it is only copied. Its
// arithmetic is followed if the function makes it from a pointer, or makes a pointer from it.
// Any other number that leaves the function is computed, and the addresses that it is made from
// are exposed. Comparisons, indices, alignment tests and differences of addresses expose nothing.

// A sign is how many addresses an integer is certain to be the sum of.
type sign int8

// garbled is the sign of a sum of several addresses.
const garbled sign = 2

// maxAlignment is the largest modulus that only tests an address's alignment.
const maxAlignment = 1 << 12

func (b *builder) signOf(v ir.Value) sign {
	x, ok := b.expr(v)
	if !ok || !b.hasAddresses {
		return 0
	}
	if v.Kind == ir.ConstValue {
		return b.findSign(v, x)
	}
	val := &b.values[v.N]
	if val.marks&(signing|hasSign) == 0 {
		val.marks |= signing
		val.sign = b.findSign(v, x)
		val.marks |= hasSign
	}
	return val.sign
}

func (b *builder) findSign(v ir.Value, x expr) sign {
	switch x.op {
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		return 1
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return b.signOf(x.operands[0])
	case ir.OpAdd, ir.OpSub, ir.OpOr:
		left, right := b.signOf(x.operands[0]), b.signOf(x.operands[1])
		if x.op == ir.OpSub && right != garbled {
			right = -right
		}
		switch {
		case left == 0 || right == 0:
			return left + right
		case left+right == 0 && x.op != ir.OpOr:
			b.differences = append(b.differences, v)
			return 0
		}
		return garbled
	case ir.OpXor:
		if n, ok := b.constant(x.operands[1]); ok && n == -1 && b.signOf(x.operands[0]) != garbled {
			return -b.signOf(x.operands[0])
		}
		return 0
	case ir.OpAnd:
		if b.signOf(x.operands[0]) == 1 && b.signOf(x.operands[1]) == 0 && !b.isClean(x) {
			return 1
		}
		return 0
	default:
	}
	all, first := sign(0), true
	b.sources(v, x, func(source ir.Value) {
		if source.Kind == ir.UndefValue || source == v || !first && all == 0 {
			return
		}
		if s := b.signOf(source); first || s == all {
			all, first = s, false
		} else {
			all = 0
		}
	})
	return all
}

// isClean reports whether x makes a number from addresses that tells nothing of where they point.
func (b *builder) isClean(x expr) bool {
	if !b.hasAddresses {
		return false
	}
	switch x.op {
	case ir.OpAdd:
		return b.signOf(x.operands[0])*b.signOf(x.operands[1]) == -1
	case ir.OpSub:
		return b.signOf(x.operands[0])*b.signOf(x.operands[1]) == 1
	case ir.OpAnd, ir.OpURem, ir.OpSRem:
		n, ok := b.constant(x.operands[1])
		return ok && n >= 0 && n <= maxAlignment && b.signOf(x.operands[0]) != 0
	default:
		return false
	}
}

// bases returns which operands of some arithmetic are the addresses that it moves. It reports
// false if the arithmetic is not followed.
func (b *builder) bases(v ir.Value, x expr) (bases []ir.Value, ok bool) {
	if x.op != ir.OpAdd && x.op != ir.OpSub && x.op != ir.OpAnd && x.op != ir.OpOr || b.shapes.of(v.Type).numbers || b.isClean(x) {
		return nil, false
	}
	left, right := x.operands[0], x.operands[1]
	switch s := b.signOf(v); {
	case s == 1 && b.signOf(left) == 1:
		return x.operands[:1], true
	case s == 1 && x.op != ir.OpSub:
		return x.operands[1:], true
	case s != 0 || !b.is(v, demanded):
		return nil, false
	case b.isNumber(right):
		return x.operands[:1], true
	case x.op == ir.OpSub:
		return nil, false
	case b.isNumber(left):
		return x.operands[1:], true
	default:
		return x.operands, true
	}
}

// isNumber reports whether an integer is a constant, or too small to be an address.
func (b *builder) isNumber(v ir.Value) bool {
	a := b.interval(v, maxDepth)
	return v.Kind == ir.IntValue || a.lo > -minAddress && a.hi < minAddress
}

// appendArithmetic is gather for a binary operation.
func (b *builder) appendArithmetic(out []ref, v ir.Value, x expr, k int) []ref {
	bases, ok := b.bases(v, x)
	if !ok {
		return append(out, ref{node: computed})
	}
	for _, base := range bases {
		other := x.operands[0]
		if other == base {
			other = x.operands[1]
		}
		n, shift := b.interval(other, maxDepth), anyInteger
		switch {
		case x.op == ir.OpAdd:
			shift = n
		case x.op == ir.OpSub:
			shift = n.times(-1)
		case x.op == ir.OpOr && n.lo >= 0:
			shift = between(0, n.hi)
		case x.op == ir.OpAnd && n.hi < 0:
			shift = between(n.lo+1, 0)
		}
		start := len(out)
		out = b.appendLane(out, base, b.shapes.of(v.Type), k)
		for i := start; i < len(out); i++ {
			if out[i].node != computed {
				out[i] = b.offset(out[i].plain(), shift.offsets(), shift.lo < 0)
			}
		}
	}
	return out
}

// A need is a mark that a value is to get, along with the values that it is made from.
type need struct {
	ir.Value
	mark mark
}

// An exposure is an address that an instruction makes a number of.
type exposure struct {
	ir.Value
	at ir.ID
}

// need marks a value and, by the rules above, those that it is made from.
func (b *builder) need(v ir.Value, m mark) {
	if v.Kind != ir.InstrValue && v.Kind != ir.ParamValue && v.Kind != ir.ConstValue && v.Kind != ir.GlobalValue {
		return
	}
	for b.needs = append(b.needs[:0], need{v, m}); len(b.needs) > 0; {
		n := b.needs[len(b.needs)-1]
		b.needs = b.needs[:len(b.needs)-1]
		b.satisfy(n.Value, n.mark)
	}
}

func (b *builder) satisfy(v ir.Value, m mark) {
	sh := b.shapes.of(v.Type)
	if m == spilled && !sh.numbers || m != spilled && sh.lanes == 0 {
		return
	}
	if i := index(b.body, v); i >= 0 {
		val := &b.values[i]
		if val.marks&m != 0 {
			return
		}
		if val.marks |= m; m == tracked {
			val.lane = int32(len(b.lanes))
			b.lanes = append(b.lanes, make([]lane, sh.lanes)...)
		}
	}
	pass := func(m mark) func(ir.Value) {
		return func(v ir.Value) { b.needs = append(b.needs, need{v, m}) }
	}
	x, isExpr := b.expr(v)
	switch {
	case m == leaked && (sh.pointers || v.Kind == ir.ParamValue || isExpr && x.op.IsCall() && !b.isArithmetic(v)):
		pass(tracked)(v)
		b.exposed = append(b.exposed, exposure{v, b.at})
		return
	case !isExpr || m == demanded && sh.pointers && x.op != ir.OpIntToPtr:
		return
	case x.op == ir.OpGEP:
		pass(m)(x.operands[0])
		for _, i := range x.operands[1:] {
			if b.signOf(i); isBlank(x.operands[0]) {
				pass(leaked)(i)
				pass(spilled)(i)
			}
		}
		return
	case b.sources(v, x, pass(m)), isRoot(x.op) && !b.isArithmetic(v), x.op == ir.OpICmp, x.op == ir.OpFCmp, x.op == ir.OpBlockAddress:
		return
	}
	if m == tracked || m == demanded {
		if bases, ok := b.bases(v, x); ok {
			for _, base := range bases {
				pass(m)(base)
			}
			return
		}
	}
	if b.signOf(v); v.Kind == ir.InstrValue {
		b.at = b.body.First + ir.ID(v.N)
	}
	for i := 0; i < len(x.operands) && m != demanded && !b.isClean(x); i++ {
		if i > 0 || !x.op.IsCall() {
			pass(leaked)(x.operands[i])
			pass(spilled)(x.operands[i])
		}
	}
}

// isArithmetic reports whether v is a call of an intrinsic that takes and gives only numbers.
func (b *builder) isArithmetic(v ir.Value) bool {
	if v.Kind != ir.InstrValue || !b.body.Instrs[v.N].Op.IsCall() {
		return false
	}
	in := &b.body.Instrs[v.N]
	callee := b.body.Callee(in)
	if callee.Kind != ir.GlobalValue || !isIntrinsic(&b.m.Globals[callee.N]) || b.shapes.of(in.Type).pointers ||
		strings.HasPrefix(b.m.Globals[callee.N].Name, "llvm.read_") {
		return false
	}
	for _, arg := range b.body.Args(in) {
		if b.shapes.of(arg.Type).pointers {
			return false
		}
	}
	return true
}

// expose lets the targets of some refs escape, because they become numbers.
func (b *builder) expose(refs []ref) {
	b.escape(refs, dsgraph.Cause{At: b.g.At, Kind: dsgraph.Exposed})
}
