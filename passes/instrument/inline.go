package instrument

import (
	"fmt"
	"math/bits"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
)

// This file has the code that runs too often for a call of the runtime. It comes as small functions
// that are always inlined.

// longestInline is the size of the largest copy or variable that is tracked without a call.
const longestInline = 16 * abi.Granule

// helper returns an inline function that takes arity integers.
func (d *descriptor) helper(name string, arity int, body func(b *llir.Block, params []*llir.Param)) *llir.Func {
	return d.editor.Function("__dsa."+name, types.Void, arity, func(f *llir.Func) {
		f.Linkage = enum.LinkageInternal
		f.FuncAttrs = append(f.FuncAttrs, enum.FuncAttrAlwaysInline)
		body(f.NewBlock(""), f.Params)
	})
}

func granuleOf(b *llir.Block, address value.Value) value.Value {
	return b.NewAnd(b.NewLShr(address, hook.I64(bits.TrailingZeros(abi.Granule))), hook.I64(abi.Granules-1))
}

func cellAt(b *llir.Block, address value.Value) value.Value {
	return b.NewAdd(b.NewMul(granuleOf(b, address), hook.I64(2)), hook.I64(abi.CellsAt))
}

// tagAt returns the address of a union's tag, as the runtime's tag_at does.
func tagAt(b *llir.Block, address value.Value, alignment int64) value.Value {
	tag := b.NewAdd(granuleOf(b, address), hook.I64(abi.TagsAt))
	if alignment >= abi.Granule {
		return tag
	}
	return b.NewAdd(tag, b.NewMul(b.NewAnd(address, hook.I64(4)), hook.I64(abi.Granules/4)))
}

func (d *descriptor) load(b *llir.Block, t *types.IntType, address value.Value) value.Value {
	load := b.NewLoad(t, b.NewIntToPtr(address, types.NewPointer(t)))
	load.Align = 1
	load.Metadata = d.aliasing
	return load
}

// store is volatile, since the attributes of the program's functions know nothing of the shadows.
func (d *descriptor) store(b *llir.Block, v, address value.Value) {
	store := b.NewStore(v, b.NewIntToPtr(address, types.NewPointer(v.Type())))
	store.Align = 1
	store.Volatile = true
	store.Metadata = d.aliasing
}

// rarely ends a helper with a branch to code that seldom runs.
func rarely(b *llir.Block, condition value.Value, fill func(*llir.Block)) {
	rare := b.Parent.NewBlock("")
	done := b.Parent.NewBlock("")
	branch := b.NewCondBr(condition, rare, done)
	branch.Metadata = llir.Metadata{{Name: "prof", Node: hook.Node(`!{!"branch_weights", i32 1, i32 1048576}`)}}
	fill(rare)
	rare.NewBr(done)
	done.NewRet(nil)
}

// askUnlessPasses calls the slow path of a check unless the answer at an address is to go on.
func (d *descriptor) askUnlessPasses(b *llir.Block, answer value.Value, slowPath string, address, check value.Value) {
	fails := b.NewICmp(enum.IPredNE, d.load(b, types.I8, answer), constant.NewInt(types.I8, abi.Passes))
	rarely(b, fails, func(rare *llir.Block) {
		slow := d.editor.Hook(slowPath, types.Void, 3)
		slow.CallingConv = enum.CallingConvPreserveMost
		call := rare.NewCall(slow, address, d.address, check)
		call.CallingConv = slow.CallingConv
		// Merged calls would lose their lines. What the runtime writes, a check may read late or
		// early: a stale answer only leads to the slow path again.
		call.FuncAttrs = []llir.FuncAttribute{enum.FuncAttrNoMerge, enum.FuncAttrCold, enum.FuncAttrInaccessibleMemOnly}
	})
}

// checkType tests what lies at an address: it loads the cell, and looks that up in the claim's row.
// A type that may start within a granule has a row for each place.
func (d *descriptor) checkType(c hook.Code, address value.Value, claim abi.Claim, check int) {
	step := int64(claim.Step)
	if claim.Row == 0 {
		step = abi.Granule
	}
	helper := d.helper(fmt.Sprint("check.", step), 3, func(b *llir.Block, params []*llir.Param) {
		address, row, check := params[0], params[1], params[2]
		cell := d.load(b, types.I16, cellAt(b, address))
		var index value.Value = b.NewZExt(cell, types.I64)
		if step < abi.Granule {
			within := b.NewAnd(address, hook.I64(abi.Granule-step))
			index = b.NewAdd(index, b.NewMul(within, hook.I64(abi.Cells/step)))
		}
		d.askUnlessPasses(b, b.NewAdd(b.NewAdd(d.answers, row), index), "check", address, check)
	})
	c.Invoke(helper, address, hook.I64(int64(claim.Row)*abi.Cells), hook.I64(check))
}

// forgetTypes empties the cells of a small variable.
func (d *descriptor) forgetTypes(c hook.Code, address value.Value, size int64) {
	granules := (size + abi.Granule - 1) / abi.Granule
	helper := d.helper(fmt.Sprint("leave.", granules), 1, func(b *llir.Block, params []*llir.Param) {
		d.store(b, constant.NewInt(types.NewInt(uint64(16*granules)), 0), cellAt(b, params[0]))
		b.NewRet(nil)
	})
	c.Invoke(helper, address)
}

// forgetMembers clears the tags of a small variable.
func (d *descriptor) forgetMembers(c hook.Code, address value.Value, size int64) {
	granules := (size + abi.Granule - 1) / abi.Granule
	helper := d.helper(fmt.Sprint("clear.", granules), 1, func(b *llir.Block, params []*llir.Param) {
		d.store(b, constant.NewInt(types.NewInt(uint64(8*granules)), 0), tagAt(b, params[0], abi.Granule))
		b.NewRet(nil)
	})
	c.Invoke(helper, address)
}

// checkMember tests the tag of a union against the member that is read.
func (d *descriptor) checkMember(c hook.Code, address value.Value, alignment int64, reader uint32, check int) {
	helper := d.helper(fmt.Sprint("member.", alignment), 3, func(b *llir.Block, params []*llir.Param) {
		address, row, check := params[0], params[1], params[2]
		tag := b.NewZExt(d.load(b, types.I8, tagAt(b, address, alignment)), types.I64)
		d.askUnlessPasses(b, b.NewAdd(b.NewAdd(d.memberAnswers, row), tag), "check_member", address, check)
	})
	c.Invoke(helper, address, hook.I64(reader*abi.Tags), hook.I64(check))
}

// setMember gives a union the tag of a writer. The byte in front of the module's tags is always zero,
// and is that of noWriter.
func (d *descriptor) setMember(c hook.Code, address value.Value, alignment int64, writer int) {
	helper := d.helper(fmt.Sprint("set.", alignment), 2, func(b *llir.Block, params []*llir.Param) {
		tag := d.load(b, types.I8, b.NewAdd(d.tags, params[1]))
		d.store(b, tag, tagAt(b, params[0], alignment))
		b.NewRet(nil)
	})
	c.Invoke(helper, address, hook.I64(writer-noWriter))
}

// forgetMember clears the tag of one granule. It leaves a page of the shadow untouched if it can.
func (d *descriptor) forgetMember(c hook.Code, address value.Value) {
	helper := d.helper("forget", 1, func(b *llir.Block, params []*llir.Param) {
		none := constant.NewInt(types.I8, 0)
		tag := tagAt(b, params[0], abi.Granule)
		rarely(b, b.NewICmp(enum.IPredNE, d.load(b, types.I8, tag), none), func(rare *llir.Block) { d.store(rare, none, tag) })
	})
	c.Invoke(helper, address)
}

// copyMembers copies the tags of some whole granules.
func (d *descriptor) copyMembers(c hook.Code, to, from value.Value, size int64) {
	helper := d.helper(fmt.Sprint("copy.", size), 2, func(b *llir.Block, params []*llir.Param) {
		tags := d.load(b, types.NewInt(uint64(8*size/abi.Granule)), tagAt(b, params[1], abi.Granule))
		d.store(b, tags, tagAt(b, params[0], abi.Granule))
		b.NewRet(nil)
	})
	c.Invoke(helper, to, from)
}
