package flow

import (
	"github.com/dsa-analysis/dsa/ir"
)

// maxFactor keeps products from overflowing.
const maxFactor = 1 << 31

func product(a, b int64) int64 {
	if a < 0 || b < 0 || a > maxFactor || b > maxFactor {
		return maxFactor + 1
	}
	return a * b
}

// factorOf returns a constant that a size is a multiple of, and whether it is the size itself.
func (fn *function) factorOf(v ir.Value) (factor int64, isConstant bool) {
	return fn.factorWithin(v, 4)
}

func (fn *function) factorWithin(v ir.Value, depth int) (factor int64, isConstant bool) {
	v = fn.number(v)
	x, _ := fn.p.m.Expr(fn.Function, v)
	switch {
	case v.Kind == ir.IntValue:
		return v.N, true
	case depth == 0:
	case x.Op == ir.OpMul:
		return fn.factorOfProduct(x.Operands, depth-1)
	case x.Op == ir.OpShl && x.Operands[1].Kind == ir.IntValue && uint64(x.Operands[1].N) < 31:
		factor, isConstant = fn.factorWithin(x.Operands[0], depth-1)
		return product(factor, 1<<x.Operands[1].N), isConstant
	case x.Op == ir.OpSelect && x.Operands[1].Kind == ir.IntValue && x.Operands[1].N == -1:
		// new T[n] asks for all memory if the size overflows.
		return fn.factorWithin(x.Operands[2], depth-1)
	case x.Op == ir.OpExtractValue:
		if c := fn.callOf(x.Operands[0]); c != nil && isCheckedProduct(c.name()) {
			return fn.factorOfProduct(c.args, depth-1)
		}
	}
	return 1, false
}

func isCheckedProduct(name string) bool {
	return name == "llvm.umul.with.overflow.i64" || name == "llvm.umul.with.overflow.i32"
}

func (fn *function) factorOfProduct(operands []ir.Value, depth int) (factor int64, isConstant bool) {
	a, aIsConstant := fn.factorWithin(operands[0], depth)
	b, bIsConstant := fn.factorWithin(operands[1], depth)
	return product(a, b), aIsConstant && bIsConstant
}
