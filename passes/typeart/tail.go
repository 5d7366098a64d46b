package typeart

import (
	"maps"
	"slices"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// The runtime knows only arrays of one type, and answers with the nearest one that starts at or below
// an address. So a block with a [layout.Tail] is registered as two objects, its header and its tail.
//
// Both must go when the block is freed, but one call of free may get blocks of many kinds. There the
// program asks the runtime for the type at the block's start, which tells whether it has a tail, and where.

// registerWithTail registers a block of a size, an i64, or nothing if its address is null.
func (x *instrumenter) registerWithTail(code *rewrite.Code, tail *layout.Tail, address, size value.Value) {
	// An empty tail would lie at the block's end, where another block may start.
	hasRoom := code.Compare(enum.IPredUGE, size, i64(tail.Offset+max(tail.Element.Extent, 1)))
	header := code.NewSelect(hasRoom, typeID(tail.Header), typeID(tail.Bare))
	x.register(code, allocHeap, address, header, i64(1))

	exists := code.NewAnd(hasRoom, code.Compare(enum.IPredNE, address, x.editor.Null()))
	start := x.onlyIf(code, exists, code.Advance(address, i64(tail.Offset)))
	count := elementsIn(code, code.NewSub(size, i64(tail.Offset)), tail.Element)
	x.register(code, allocHeap, start, typeID(tail.Element), count)
}

// unregisterBlock unregisters the block at an address, which is one of the objects, with its tail.
func (x *instrumenter) unregisterBlock(code *rewrite.Code, address value.Value, objects *analysis.Objects) {
	hasTail := func(site ir.ID) bool { return x.tails[site] != nil }
	if objects.External && len(x.tails) > 0 || slices.ContainsFunc(objects.Sites, hasTail) {
		code.Call(types.Void, x.releaseFunction(), address)
	}
	unregister(code, address)
}

// releaseFunction returns the name of a function that unregisters the tail of a block, if it has one.
func (x *instrumenter) releaseFunction() string {
	if x.tailRelease != "" {
		return x.tailRelease
	}
	offsets := map[int32]int64{} // by the id of the header
	for _, tail := range x.tails {
		offsets[tail.Header.ID] = tail.Offset
	}

	code := x.editor.Code()
	block := llir.NewParam("block", x.bytePointer)
	id := x.typeAt(code, block)
	tail := x.editor.Null()
	for _, header := range slices.Sorted(maps.Keys(offsets)) {
		matches := code.Compare(enum.IPredEQ, id, i32(int64(header)))
		tail = code.NewSelect(matches, code.Advance(block, i64(offsets[header])), tail)
	}
	unregister(code, tail)

	x.tailRelease = x.editor.Name()
	x.editor.Define(x.tailRelease, block.String(), code)
	return x.tailRelease
}

// typeAt asks the runtime for the id of the type at an address. It is 0 if there is none.
func (x *instrumenter) typeAt(code *rewrite.Code, address value.Value) value.Value {
	// A typeart_type_info has six words, and the id is the second.
	info := code.Cast(code.Alloca(types.NewArray(6, x.word)), types.I8)
	status := code.Call(types.I32, "typeart_get_type", address, info)
	field := code.Advance(info, i64(x.m.Layout.PointerSize))
	id := code.NewLoad(types.I32, code.Cast(field, types.I32))
	return code.NewSelect(code.Compare(enum.IPredEQ, status, i32(0)), id, i32(0))
}
