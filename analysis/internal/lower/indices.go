package lower

import "github.com/dsa-analysis/dsa/ir"

// The range of an index says what it may be. This file finds what the code means it to be, which
// can show that a pointer is meant to leave its member array. A wrong guess here costs only precision.

// maxLength is the largest constant that is taken for a number of elements or bytes.
const maxLength = 1 << 16

// isNegated reports whether an index is the negative of some number, as in "end - n".
func (s *survey) isNegated(index ir.Value) bool { return s.isNegatedWithin(index, maxDepth) }

func (s *survey) isNegatedWithin(v ir.Value, depth int) bool {
	x, ok := s.expr(s.definition(v))
	if !ok || depth == 0 {
		return false
	}
	operandIsNegated := func(i int) bool { return s.isNegatedWithin(x.Operands[i], depth-1) }
	isNegativeConstant := func(i int) bool { return x.Operands[i].Kind == ir.IntValue && x.Operands[i].N < 0 }
	switch x.Op {
	case ir.OpSub: // but 7 - i counts down to the start of an array
		return x.Operands[0].IsZero() || isNegativeConstant(0) || operandIsNegated(0)
	case ir.OpXor, ir.OpMul:
		return isNegativeConstant(0) || isNegativeConstant(1) || operandIsNegated(0) || operandIsNegated(1)
	case ir.OpAdd:
		return operandIsNegated(0) || operandIsNegated(1)
	case ir.OpSExt, ir.OpTrunc, ir.OpShl, ir.OpAShr, ir.OpFreeze:
		return operandIsNegated(0)
	default:
		return false
	}
}

// countedUpTo returns n if an index is the counter of a loop like "for (i = 0; i < n; i++)" with a
// constant n, and otherwise 0.
func (s *survey) countedUpTo(index ir.Value) int64 {
	x, _ := s.expr(index)
	if x.Op == ir.OpSExt || x.Op == ir.OpZExt {
		index = x.Operands[0]
		x, _ = s.expr(index)
	}
	n := int64(0)
	switch {
	case x.Op == ir.OpPhi && s.width(index) >= 32 && s.isCounter(index, x):
		n = s.rangeOf(index).hi + 1
	case x.Op == ir.OpLoad && s.is(x.Operands[0], variable):
		n = s.lastLimitOf(x.Operands[0], int32(index.N))
	}
	if n < 0 || n > maxLength {
		return 0
	}
	return n
}

// isCounter reports whether a loop adds to a phi.
func (s *survey) isCounter(phi ir.Value, x ir.Expr) bool {
	for i := 0; i < len(x.Operands); i += 2 {
		if sum, _ := s.expr(x.Operands[i]); sum.Op == ir.OpAdd && sum.Operands[0] == phi {
			return true
		}
	}
	return false
}

// lastLimitOf returns n if the last comparison of a variable before an instruction is "variable < n"
// with a constant n, and otherwise 0. Unoptimised code has the test of a loop just before its body.
func (s *survey) lastLimitOf(counter ir.Value, before int32) int64 {
	const maxDistance = 64
	for i := before - 1; i >= 0 && i > before-maxDistance; i-- {
		test := &s.body.Instrs[i]
		if test.Op != ir.OpICmp {
			continue
		}
		sides := s.body.Operands(test)
		tested, _ := s.expr(sides[0])
		if tested.Op == ir.OpSExt || tested.Op == ir.OpZExt {
			tested, _ = s.expr(tested.Operands[0])
		}
		if tested.Op != ir.OpLoad || tested.Operands[0] != counter {
			continue
		}
		if n, ok := s.constant(sides[1]); ok && (test.Sub == ir.SLT || test.Sub == ir.ULT) {
			return n
		}
		break
	}
	return 0
}

// longestLength returns the greatest constant among the arguments of a call that may be a length.
func (s *survey) longestLength(args []ir.Value) (longest int64) {
	for _, arg := range args {
		if s.Module.Type(arg.Type).Kind != ir.TypeInt {
			continue
		}
		if n, ok := s.constant(arg); ok && n <= maxLength {
			longest = max(longest, n)
		}
	}
	return longest
}
