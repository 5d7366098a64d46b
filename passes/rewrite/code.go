package rewrite

import (
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
)

const indent = "\n  "

// Code is a run of new instructions. They are added with the methods of llir's block, such as
// NewCall and NewAdd, and their results get names when the code is placed.
type Code struct {
	*llir.Block
	e *Editor
}

// Code starts a run of instructions.
func (e *Editor) Code() *Code { return &Code{Block: llir.NewBlock(""), e: e} }

// text names the results of the instructions, and returns them one to a line.
func (c *Code) text() string {
	lines := make([]string, len(c.Insts))
	for i, in := range c.Insts {
		if result, ok := in.(value.Named); ok && !types.IsVoid(result.Type()) {
			result.SetName(c.e.Name())
		}
		lines[i] = in.LLString()
	}
	return strings.Join(lines, indent)
}

// AddressOf returns a global, an alloca or the result of a call as a pointer to bytes.
// It must be in address space 0.
func (c *Code) AddressOf(id ir.ID) value.Value { return c.Cast(c.e.ValueOf(id), types.I8) }

// Cast returns a pointer in address space 0 as a pointer to elem.
func (c *Code) Cast(pointer value.Value, elem types.Type) value.Value {
	wanted := c.e.PointerTo(elem)
	if pointer.Type().String() == wanted.String() {
		return pointer
	}
	return c.NewBitCast(pointer, wanted)
}

// Resize returns an unsigned integer as one of another width.
func (c *Code) Resize(integer value.Value, to *types.IntType) value.Value {
	switch from, _ := integer.Type().(*types.IntType); {
	case from.BitSize < to.BitSize:
		return c.NewZExt(integer, to)
	case from.BitSize > to.BitSize:
		return c.NewTrunc(integer, to)
	default:
		return integer
	}
}

// llir knows only typed pointers. The next methods take the place of those that insist on them.

// Alloca adds a stack variable and returns its address.
func (c *Code) Alloca(t types.Type) value.Value {
	return retyped{c.NewAlloca(t), c.e.PointerTo(t)}
}

// Store adds a store, and returns it so that it can be made volatile.
func (c *Code) Store(v, address value.Value) *llir.InstStore {
	store := &llir.InstStore{Src: v, Dst: address}
	c.Insts = append(c.Insts, store)
	return store
}

// Compare adds a comparison of two integers or pointers.
func (c *Code) Compare(predicate enum.IPred, x, y value.Value) value.Value {
	comparison := &llir.InstICmp{Pred: predicate, X: x, Y: y, Typ: types.I1}
	c.Insts = append(c.Insts, comparison)
	return comparison
}

// Advance returns a pointer to bytes plus an integer.
func (c *Code) Advance(pointer, offset value.Value) value.Value {
	gep := &llir.InstGetElementPtr{ElemType: types.I8, Src: pointer, Indices: []value.Value{offset}, Typ: pointer.Type()}
	c.Insts = append(c.Insts, gep)
	return gep
}

// Call adds a call of a function that does not throw. It declares the function with the types of
// the arguments, unless the module has that name already.
func (c *Code) Call(result types.Type, name string, args ...value.Value) value.Value {
	params := make([]*llir.Param, len(args))
	for i, arg := range args {
		params[i] = llir.NewParam("", arg.Type())
	}
	function := llir.NewFunc(name, result, params...)
	id, exists := c.e.m.Lookup(name)
	if !exists {
		c.e.declare(function)
	}
	if exists && c.e.file.Typed { // the module's own declaration may have other pointers
		return c.NewCall(c.NewBitCast(c.e.ValueOf(id), function.Type()), args...)
	}
	return c.NewCall(function, args...)
}
