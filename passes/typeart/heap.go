package typeart

import (
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// trackHeap registers blocks behind the calls that allocate them, and unregisters them before they are freed.
func (x *instrumenter) trackHeap(allocations []*layout.Allocation) {
	bySite := map[ir.ID]*layout.Allocation{}
	for _, a := range allocations {
		bySite[a.Site.At] = a
		if a.Tail != nil && x.needs(a) {
			x.tails[a.Site.At] = a.Tail
		}
	}

	anyRetyped := false
	for _, a := range allocations {
		if !x.canRetype(a) {
			continue
		}
		x.count(a)
		if x.needs(a) {
			x.retype(a)
			anyRetyped = true
		}
	}

	for f := range x.m.Bodies() {
		for i := range f.Instrs {
			for _, c := range x.modelledCalls(f, i) {
				x.release(c)
				if a := bySite[c.at]; a != nil && !a.Site.Wrapper {
					x.allocate(c, a, anyRetyped)
				}
			}
		}
	}
}

// release unregisters what a call frees. That comes first, since another thread may reuse the address.
func (x *instrumenter) release(c call) {
	for _, e := range c.model.Effects {
		if e.Kind != model.Free || !x.hasPointer(c, e.P) {
			continue
		}
		x.Frees++
		freed := c.f.Args(c.in)[e.P.Index]
		if x.demand != nil && !x.demand.NeedsPointer(c.f, freed) {
			continue
		}
		x.Unregistered++
		code := x.editor.Code()
		address := x.ifCalled(code, c, code.Cast(x.argument(c, e.P.Index), types.I8))
		x.unregisterBlock(code, address, x.r.Pointer(c.f.ID, freed).Objects())
		x.editor.Before(c.at, code)
	}
}

// allocate registers the new block of a call. If asked to, it remembers the block for [instrumenter.retype].
func (x *instrumenter) allocate(c call, a *layout.Allocation, remember bool) {
	b, ok := x.newBlock(c)
	if !ok || !canFollow(c.in) {
		return
	}
	x.count(a)
	if !x.needs(a) {
		return
	}
	code := x.editor.Code()
	address := x.ifCalled(code, c, x.addressOf(code, c, b))
	size := x.sizeOf(code, c, b)
	x.registerBlock(code, a, address, size)
	if remember {
		code.Store(address, x.lastAddress())
		code.Store(size, x.lastSize())
	}
	x.editor.After(c.at, code)
}

func (x *instrumenter) registerBlock(code *rewrite.Code, a *layout.Allocation, address, size value.Value) {
	switch {
	case a.Tail != nil && a.Tail.Offset > 0:
		x.registerWithTail(code, a.Tail, address, size)
	case a.Tail != nil: // the struct is nothing but its flexible member
		x.register(code, allocHeap, address, typeID(a.Tail.Element), elementsIn(code, size, a.Tail.Element))
	case a.Count >= 0:
		x.register(code, allocHeap, address, typeID(a.Type), i64(a.Count))
	default:
		x.register(code, allocHeap, address, typeID(a.Type), elementsIn(code, size, a.Type))
	}
}

// addressOf returns the address of a call's new block, or null if the call failed.
func (x *instrumenter) addressOf(code *rewrite.Code, c call, b block) value.Value {
	if b.holder == nil {
		return code.AddressOf(c.at)
	}
	address := code.NewLoad(x.bytePointer, code.Cast(x.argument(c, b.holder.Index), x.bytePointer))
	if x.m.Type(c.in.Type).Kind != ir.TypeInt {
		return address
	}
	status := x.editor.ValueOf(c.at)
	succeeded := code.Compare(enum.IPredEQ, status, constant.NewZeroInitializer(status.Type()))
	return x.onlyIf(code, succeeded, address)
}

// sizeOf returns the bytes of a call's new block, as an i64.
func (x *instrumenter) sizeOf(code *rewrite.Code, c call, b block) value.Value {
	factor := b.size.Factor
	if b.size.Words {
		factor *= x.m.Layout.PointerSize
	}
	size := i64(factor)
	for _, i := range b.size.Args {
		size = code.NewMul(size, code.Resize(x.argument(c, i), types.I64))
	}
	return size
}

func (x *instrumenter) argument(c call, i int) value.Value { return x.editor.OperandValue(c.at, i+1) }

// ifCalled returns the address, or null when a call through a pointer runs another function than c's.
func (x *instrumenter) ifCalled(code *rewrite.Code, c call, address value.Value) value.Value {
	if c.direct {
		return address
	}
	called := code.Cast(x.editor.OperandValue(c.at, 0), types.I8)
	return x.onlyIf(code, code.Compare(enum.IPredEQ, called, code.AddressOf(c.callee)), address)
}

// canRetype reports whether a site calls a wrapper, and has a type of its own for the result.
func (x *instrumenter) canRetype(a *layout.Allocation) bool {
	_, in := x.m.Instr(a.Site.At)
	typed := a.Evidence != layout.None || a.Tail != nil
	return a.Site.Wrapper && typed && canFollow(in) && x.isPointer(in.Type)
}

// retype registers the result of a wrapper again, with the type that it has for this caller. Only the
// allocator's call knows the size, so the result must be the block that the thread registered last.
func (x *instrumenter) retype(a *layout.Allocation) {
	f, in := x.m.Instr(a.Site.At)
	returned := x.r.Pointer(f.ID, ir.Value{Kind: ir.InstrValue, N: int64(a.Site.At - f.First), Type: in.Type})

	code := x.editor.Code()
	address := code.AddressOf(a.Site.At)
	isLast := code.Compare(enum.IPredEQ, address, code.NewLoad(x.bytePointer, x.lastAddress()))
	address = x.onlyIf(code, isLast, address)
	x.unregisterBlock(code, address, returned.Objects())
	x.registerBlock(code, a, address, code.NewLoad(types.I64, x.lastSize()))
	x.editor.After(a.Site.At, code)
}

func (x *instrumenter) lastAddress() value.Value { return x.threadLocal("last", x.bytePointer) }

func (x *instrumenter) lastSize() value.Value { return x.threadLocal("bytes", types.I64) }
