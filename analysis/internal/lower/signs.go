package lower

import "github.com/dsa-analysis/dsa/ir"

// A sign says how many addresses an integer is certain to be the sum of. With pointers p and q,
//
//	(uintptr_t)p + 8             has the sign 1
//	-(uintptr_t)p                has the sign -1
//	(uintptr_t)p - (uintptr_t)q  has the sign 0, and is a difference
//	n, a parameter               has the sign 0, although it may hold an address
type sign int8

// garbled is the sign of a sum of several addresses.
const garbled sign = 2

// maxAlignment is the largest mask or modulus that only tests the alignment of an address.
const maxAlignment = 1 << 12

// signOf returns the sign of an integer. It also lists each difference that it meets.
func (t *tracker) signOf(v ir.Value) sign {
	if !t.hasAddress {
		return 0
	}
	x, ok := t.expr(v)
	if !ok {
		return 0
	}
	if v.Kind == ir.ConstValue {
		return t.findSign(v, x)
	}
	state := &t.tracking[v.N]
	if state.needs&signed == 0 {
		state.needs |= signed // first, so that a cycle of phis ends here with the sign 0
		state.sign = t.findSign(v, x)
	}
	return state.sign
}

func (t *tracker) findSign(v ir.Value, x ir.Expr) sign {
	switch x.Op {
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		if _, isOffset := t.offsetFromNull(x.Operands[0]); isOffset {
			return 0
		}
		return 1
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return t.signOf(x.Operands[0])
	case ir.OpAdd, ir.OpSub, ir.OpOr:
		return t.signOfSum(v, x)
	case ir.OpXor: // an optimiser writes -x - 1 as x ^ -1
		own := t.signOf(x.Operands[0])
		if mask, ok := t.constant(x.Operands[1]); ok && mask == -1 && own != garbled {
			return -own
		}
		return 0
	case ir.OpAnd: // rounds an address down, or takes its tag off
		if t.signOf(x.Operands[0]) == 1 && t.signOf(x.Operands[1]) == 0 && !t.hidesAddresses(x) {
			return 1
		}
		return 0
	default:
		return t.commonSign(v, x)
	}
}

func (t *tracker) signOfSum(v ir.Value, x ir.Expr) sign {
	left := t.signOf(x.Operands[0])
	right := t.signOf(x.Operands[1])
	if x.Op == ir.OpSub && right != garbled {
		right = -right
	}
	switch {
	case left == 0 || right == 0:
		return left + right
	case left+right == 0 && x.Op != ir.OpOr:
		t.differences = append(t.differences, v)
		return 0
	default:
		return garbled
	}
}

// commonSign returns the sign that all sources of a copy have, or 0 if they disagree.
func (t *tracker) commonSign(v ir.Value, x ir.Expr) sign {
	var common sign
	first := true
	t.eachSource(v, x, func(source ir.Value) {
		if source.Kind == ir.UndefValue || source == v {
			return
		}
		if first {
			common = t.signOf(source)
			first = false
		} else if common != 0 && t.signOf(source) != common {
			common = 0
		}
	})
	return common
}

// hidesAddresses reports whether x makes a number from addresses that tells nothing of where they
// point: a difference of two, or the alignment of one.
func (t *tracker) hidesAddresses(x ir.Expr) bool {
	if !t.hasAddress {
		return false
	}
	switch x.Op {
	case ir.OpAdd:
		return t.signOf(x.Operands[0])*t.signOf(x.Operands[1]) == -1
	case ir.OpSub:
		return t.signOf(x.Operands[0])*t.signOf(x.Operands[1]) == 1
	case ir.OpAnd, ir.OpURem, ir.OpSRem:
		n, ok := t.constant(x.Operands[1])
		return ok && n >= 0 && n <= maxAlignment && t.signOf(x.Operands[0]) != 0
	default:
		return false
	}
}

// movedAddresses returns the operands of some arithmetic that may be the address that it moves.
// It reports false if the arithmetic is not followed, so that its result is a computed number.
func (t *tracker) movedAddresses(v ir.Value, x ir.Expr) (addresses []ir.Value, ok bool) {
	moves := x.Op == ir.OpAdd || x.Op == ir.OpSub || x.Op == ir.OpAnd || x.Op == ir.OpOr
	if !moves || t.shapeOf(v).hasNumbers || t.hidesAddresses(x) {
		return nil, false
	}
	left, right := x.Operands[:1], x.Operands[1:]
	switch own := t.signOf(v); {
	case own == 1 && x.Op != ir.OpSub && x.Op != ir.OpAnd && t.mayBeAddress(left[0]) && t.mayBeAddress(right[0]):
		// The operand that was a pointer may be only an offset, as in "p - oldBase + newBase".
		return x.Operands, true
	case own == 1 && t.signOf(left[0]) == 1:
		return left, true
	case own == 1 && x.Op != ir.OpSub:
		return right, true
	case own != 0 || !t.has(v, becomesPointer):
		return nil, false
	case t.isSmall(right[0]):
		return left, true
	case x.Op == ir.OpSub:
		return nil, false
	case t.isSmall(left[0]):
		return right, true
	default:
		return x.Operands, true
	}
}

// mayBeAddress reports whether an operand of a sum may be the address in it. A number that was
// scaled, or widened from a smaller type, is taken for an offset.
func (t *tracker) mayBeAddress(v ir.Value) bool {
	if t.isSmall(v) {
		return false
	}
	switch x, _ := t.expr(t.definition(v)); x.Op {
	case ir.OpMul, ir.OpShl, ir.OpSExt, ir.OpZExt:
		return t.signOf(v) == 1
	default:
		return !t.hidesAddresses(x)
	}
}

// An integer outside this range is taken for null, an offset or an error code, and not for an address.
const (
	minAddress = 1 << 16
	maxAddress = 1 << 56
)

// isSmall reports whether an integer is a constant, or too small to be an address.
func (t *tracker) isSmall(v ir.Value) bool {
	if v.Kind == ir.IntValue {
		return true
	}
	values := t.rangeOf(v)
	return values.lo > -minAddress && values.hi < minAddress
}
