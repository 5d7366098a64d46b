package hook

import (
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// Code is new instructions at one place.
type Code struct {
	*rewrite.Code
	e        *Editor
	function *ir.Function
	location Node
}

func (e *Editor) codeAt(id ir.ID) Code {
	f, _ := e.Module.Instr(id)
	return Code{Code: e.Code(), e: e, function: f, location: e.locationOf(id)}
}

// Before inserts the code that fill makes in front of an instruction.
func (e *Editor) Before(id ir.ID, fill func(Code)) {
	c := e.codeAt(id)
	fill(c)
	e.Editor.Before(id, c.Code)
}

// After inserts the code that fill makes behind an instruction.
func (e *Editor) After(id ir.ID, fill func(Code)) {
	c := e.codeAt(id)
	fill(c)
	e.Editor.After(id, c.Code)
}

// Procedure adds a function without parameters or result, and returns its name and its address.
func (e *Editor) Procedure(fill func(Code)) (string, constant.Constant) {
	c := Code{Code: e.Code(), e: e}
	fill(c)
	name := e.Name()
	e.Define(name, "", c.Code)
	return name, AddressOf(written{e.PointerTo(types.NewFunc(types.Void)), "@" + name})
}

// Invoke adds a call that has the source position of its place, so that a stack trace shows that.
func (c Code) Invoke(f *llir.Func, args ...value.Value) value.Value {
	call := c.NewCall(f, args...)
	if c.location != "" {
		call.Metadata = llir.Metadata{{Name: "dbg", Node: c.location}}
	}
	return call
}

// Hook adds a call of a function of the runtime that returns nothing.
func (c Code) Hook(name string, args ...value.Value) {
	c.Invoke(c.e.Hook(name, types.Void, len(args)), args...)
}

// Ask adds a call of a function of the runtime that returns an integer.
func (c Code) Ask(name string, args ...value.Value) value.Value {
	return c.Invoke(c.e.Hook(name, types.I64, len(args)), args...)
}

// Integer returns a pointer or an unsigned integer as an i64.
func (c Code) Integer(v value.Value) value.Value {
	if types.IsInt(v.Type()) {
		return c.Resize(v, types.I64)
	}
	return c.NewPtrToInt(v, types.I64)
}

// Object returns the address of a global or an alloca, or the result of a call.
func (c Code) Object(id ir.ID) value.Value { return c.Integer(c.e.ValueOf(id)) }

// Parameter returns the address of an argument that is passed by value.
func (c Code) Parameter(i int) value.Value {
	pointer := c.e.PointerTo(types.I8)
	if c.e.Module.Files[0].Typed {
		pointer = c.e.PointerTo(&types.StructType{TypeName: c.e.Module.Type(c.function.Params[i].ByVal).Name})
	}
	name := c.function.ValueName(ir.Value{Kind: ir.ParamValue, N: int64(i)})
	return c.Integer(written{pointer, name})
}

// Operand returns an operand of an instruction as an i64.
func (c Code) Operand(id ir.ID, i int) value.Value { return c.Integer(c.e.OperandValue(id, i)) }

// Pointer returns the address that p stands for.
func (c Code) Pointer(p survey.Pointer) value.Value {
	return c.plus(c.Operand(p.At, p.Operand), p.Offset)
}

// Address returns a value of the function plus an offset. [Editor.CanName] must hold for it.
func (c Code) Address(v ir.Value, offset int64) value.Value {
	if name := c.function.ValueName(v); name != "" && c.e.isOpaquePointer(v) {
		return c.plus(c.Integer(written{c.e.PointerTo(types.I8), name}), offset)
	}
	use := c.e.usesIn(c.function)[v]
	return c.plus(c.Operand(use.At, use.Index), offset)
}

func (c Code) plus(address value.Value, offset int64) value.Value {
	if offset == 0 {
		return address
	}
	return c.NewAdd(address, I64(offset))
}

// Size returns the number of bytes that the operands of an instruction give.
func (c Code) Size(id ir.ID, size survey.Size) value.Value {
	var bytes value.Value = I64(size.Factor)
	for _, i := range size.Operands {
		bytes = c.NewMul(bytes, c.Operand(id, i))
	}
	return bytes
}

// IfCalls returns a size if the call of a library function reaches it, and otherwise zero.
func (c Code) IfCalls(call survey.LibraryCall, size value.Value) value.Value {
	if !call.Indirect {
		return size
	}
	reached := c.Compare(enum.IPredEQ, c.Operand(call.At, 0), c.Object(call.Callee))
	return c.NewSelect(reached, size, I64(0))
}

// An Operand is one use of a value.
type Operand struct {
	At    ir.ID
	Index int
}

func (e *Editor) isOpaquePointer(v ir.Value) bool {
	return !e.Module.Files[0].Typed && survey.IsPlainPointer(e.Module, v.Type)
}

// CanName reports whether [Code.Address] works for a value of f.
func (e *Editor) CanName(f *ir.Function, v ir.Value) bool {
	if f.ValueName(v) != "" && e.isOpaquePointer(v) {
		return true
	}
	_, used := e.usesIn(f)[v]
	return used
}

// usesIn returns, for each pointer of f, a place where the text spells it with its type.
func (e *Editor) usesIn(f *ir.Function) map[ir.Value]Operand {
	if uses := e.uses[f]; uses != nil {
		return uses
	}
	uses := map[ir.Value]Operand{}
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if in.Op == ir.OpPhi || in.Op == ir.OpICmp { // these write one type for all operands
			continue
		}
		for index, v := range f.Operands(in) {
			_, known := uses[v]
			isCallee := in.Op.IsCall() && index == 0
			if survey.IsPlainPointer(e.Module, v.Type) && (!known || !isCallee) {
				uses[v] = Operand{f.First + ir.ID(i), index}
			}
		}
	}
	e.uses[f] = uses
	return uses
}

// A Variable is an alloca, or an argument that is passed by value, that the runtime knows of.
type Variable struct {
	Enter func(c Code, address, size value.Value)
	Leave func(c Code, address, size value.Value)
}

// Local tells the runtime of an alloca for as long as that has its memory to itself.
func (e *Editor) Local(frame *survey.Frame, id ir.ID, size survey.Size, v Variable) {
	enter := func(c Code) { v.Enter(c, c.Object(id), c.Size(id, size)) }
	leave := func(c Code) { v.Leave(c, c.Object(id), c.Size(id, size)) }

	life := frame.Lifetimes[id]
	if len(life.Starts) == 0 {
		e.After(id, enter)
	}
	for _, start := range life.Starts {
		e.After(start, enter)
	}
	for _, end := range life.Ends {
		e.Before(end, leave)
	}
	switch {
	case frame.IsDynamic(id):
		e.sweep(frame)
	case len(life.Ends) == 0 || !frame.Unoptimized: // the optimiser may drop an end on some path
		for _, exit := range frame.Exits {
			e.Before(exit, leave)
		}
	}
}

// Argument is like Local, for the copy that a call makes of a struct.
func (e *Editor) Argument(frame *survey.Frame, param int, v Variable) {
	size := I64(e.Module.Type(frame.Function.Params[param].ByVal).Size)
	e.Before(frame.Function.First, func(c Code) { v.Enter(c, c.Parameter(param), size) })
	for _, exit := range frame.Exits {
		e.Before(exit, func(c Code) { v.Leave(c, c.Parameter(param), size) })
	}
}

// sweep ends, at the exits of a frame, all that it has allocated since its entry.
func (e *Editor) sweep(frame *survey.Frame) {
	if e.swept[frame] {
		return
	}
	e.swept[frame] = true
	var top value.Value
	e.Before(frame.Function.First, func(c Code) { top = c.Ask("here") })
	for _, exit := range frame.Exits {
		e.Before(exit, func(c Code) { c.Hook("unwind", top) })
	}
}

// Scratch adds a variable of some bytes to a function, and returns its address as an integer.
func (e *Editor) Scratch(f *ir.Function, size int64) value.Value {
	var address value.Value
	e.Before(f.First, func(c Code) {
		words := uint64(size+7) / 8
		address = c.Integer(c.Alloca(types.NewArray(words, types.I64)))
	})
	return address
}
