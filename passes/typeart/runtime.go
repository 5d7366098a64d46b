package typeart

import (
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// The functions of TypeART's runtime that take an address, a type id and a count.
const (
	allocHeap   = "__typeart_alloc"
	allocStack  = "__typeart_alloc_stack"
	allocGlobal = "__typeart_alloc_global"
)

func i32(n int64) value.Value { return constant.NewInt(types.I32, n) }

func i64(n int64) value.Value { return constant.NewInt(types.I64, n) }

func typeID(t *layout.Type) value.Value { return i32(int64(t.ID)) }

// register adds a call of one of the three functions above.
func (x *instrumenter) register(code *rewrite.Code, function string, address, id, count value.Value) {
	code.Call(types.Void, function, address, id, code.Resize(count, x.word))
}

func unregister(code *rewrite.Code, address value.Value) {
	code.Call(types.Void, "__typeart_free", address)
}

// onlyIf returns the address if the condition holds, and else null, which the runtime ignores.
func (x *instrumenter) onlyIf(code *rewrite.Code, condition, address value.Value) value.Value {
	return code.NewSelect(condition, address, x.editor.Null())
}

// elementsIn returns how many of a type fit in a size, which is an i64.
func elementsIn(code *rewrite.Code, size value.Value, element *layout.Type) value.Value {
	return code.NewUDiv(size, i64(max(element.Extent, 1)))
}

// threadLocal returns the address of a variable of each thread, which all instrumented modules share.
func (x *instrumenter) threadLocal(name string, t types.Type) value.Value {
	variable := llir.NewGlobalDef("__dsa_typeart_"+name, constant.NewZeroInitializer(t))
	variable.Linkage = enum.LinkageLinkOnceODR
	variable.TLSModel = enum.TLSModelGeneric
	return x.editor.Variable(variable)
}
