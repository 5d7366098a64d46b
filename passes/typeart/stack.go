package typeart

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// The runtime keeps a list of stack objects for each thread, and can only drop its last n. The program
// keeps the length of that list, its depth. A function notes the depth on entry and goes back to it on
// exit. Where an exception or a longjmp lands, it also drops the objects of the frames that were skipped.

// A frame is the stack objects of one function that are registered, by the index of their alloca.
type frame map[int]*layout.Allocation

func (x *instrumenter) trackStack(allocations []*layout.Allocation) {
	frames := map[*ir.Function]frame{}
	for _, a := range allocations {
		f, alloca := x.m.Instr(a.Site.At)
		if t := x.m.Type(alloca.Elem); t.Scalable || t.Size == 0 || !x.isPointer(alloca.Type) {
			continue
		}
		x.count(a)
		if !x.needs(a) {
			continue
		}
		if frames[f] == nil {
			frames[f] = frame{}
		}
		frames[f][int(a.Site.At-f.First)] = a
	}
	if len(frames) == 0 {
		return
	}
	for f := range x.m.Bodies() {
		x.trackFrame(f, frames[f])
	}
}

func (x *instrumenter) depth() value.Value { return x.threadLocal("depth", types.I32) }

func (x *instrumenter) trackFrame(f *ir.Function, objects frame) {
	hasLanding := slices.ContainsFunc(f.Instrs, func(in ir.Instr) bool { return x.isLanding(f, &in) })
	if objects == nil && !hasLanding {
		return
	}
	prologue := x.editor.Code()
	entryDepth := prologue.NewLoad(types.I32, x.depth())

	// A landing goes back to the depth after the function's last registration. The variable that
	// holds it is volatile, so that it survives a longjmp.
	var ownDepth value.Value
	if hasLanding && objects != nil {
		ownDepth = prologue.Alloca(types.I32)
		prologue.Store(entryDepth, ownDepth).Volatile = true
	}
	x.editor.Before(f.First, prologue)

	for i := range f.Instrs {
		in := &f.Instrs[i]
		at := f.First + ir.ID(i)
		switch {
		case objects[i] != nil:
			x.editor.After(at, x.push(objects[i], in, ownDepth))
		case x.isLanding(f, in):
			x.editor.After(at, x.land(entryDepth, ownDepth))
		case objects != nil && isExit(f, i):
			code := x.editor.Code()
			x.dropTo(code, entryDepth)
			x.editor.Before(at, code)
		case x.marksLifetime(f, in, objects):
			// Objects that share a stack slot would hide each other in the runtime's map.
			x.editor.Delete(at)
		}
	}
}

// push returns the code that registers a stack object. OwnDepth is nil in a function without a landing.
func (x *instrumenter) push(a *layout.Allocation, alloca *ir.Instr, ownDepth value.Value) *rewrite.Code {
	code := x.editor.Code()
	count := i64(a.Count)
	if a.Count < 0 {
		length := code.Resize(x.editor.OperandValue(a.Site.At, 0), types.I64)
		count = elementsIn(code, code.NewMul(length, i64(x.m.Type(alloca.Elem).Size)), a.Type)
	}
	x.register(code, allocStack, code.AddressOf(a.Site.At), typeID(a.Type), count)

	deeper := code.NewAdd(code.NewLoad(types.I32, x.depth()), i32(1))
	code.Store(deeper, x.depth())
	if ownDepth != nil {
		code.Store(deeper, ownDepth).Volatile = true
	}
	return code
}

// land returns the code that drops the objects of skipped frames. OwnDepth is nil in a function
// that registers nothing itself.
func (x *instrumenter) land(entryDepth, ownDepth value.Value) *rewrite.Code {
	code := x.editor.Code()
	if ownDepth == nil {
		x.dropTo(code, entryDepth)
		return code
	}
	depth := code.NewLoad(types.I32, ownDepth)
	depth.Volatile = true
	x.dropTo(code, depth)
	return code
}

// dropTo unregisters the stack objects above a depth.
func (x *instrumenter) dropTo(code *rewrite.Code, depth value.Value) {
	excess := code.NewSub(code.NewLoad(types.I32, x.depth()), depth)
	code.Call(types.Void, "__typeart_leave_scope", excess)
	code.Store(depth, x.depth())
}

// isExit reports whether instruction i is the last place for code before the function ends.
// Nothing but a cast may come between a musttail call and its return.
func isExit(f *ir.Function, i int) bool {
	if f.Instrs[i].Op != ir.OpRet {
		return f.Instrs[i].Op == ir.OpResume || f.Instrs[i].Flags&ir.MustTail != 0
	}
	before := i - 1
	if before > 0 && f.Instrs[before].Op == ir.OpBitCast {
		before--
	}
	return before < 0 || f.Instrs[before].Flags&ir.MustTail == 0
}

// isLanding reports whether control may come to an instruction from a deeper frame that did not return.
func (x *instrumenter) isLanding(f *ir.Function, in *ir.Instr) bool {
	name := strings.TrimLeft(x.m.CalleeName(f, in), "_")
	return in.Op == ir.OpLandingPad || name == "setjmp" || name == "sigsetjmp"
}

// marksLifetime reports whether an instruction starts or ends the lifetime of one of the objects.
func (x *instrumenter) marksLifetime(f *ir.Function, in *ir.Instr, objects frame) bool {
	if !strings.HasPrefix(x.m.CalleeName(f, in), "llvm.lifetime.") {
		return false
	}
	return slices.ContainsFunc(f.Args(in), func(v ir.Value) bool {
		base := x.m.Decompose(f, v).Base
		return base.Kind == ir.InstrValue && objects[int(base.N)] != nil
	})
}
