package rewrite

import (
	"fmt"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
)

// Append adds a top-level entity, given as text, at the end of the file.
func (e *Editor) Append(format string, args ...any) { fmt.Fprintf(&e.tail, format+"\n", args...) }

// isNew reports whether a name is asked for for the first time.
func (e *Editor) isNew(name string) bool {
	known := e.added[name]
	e.added[name] = true
	return !known
}

// declare adds the declaration of a function that does not throw, once.
func (e *Editor) declare(function *llir.Func) {
	if e.isNew(function.GlobalName) {
		function.FuncAttrs = []llir.FuncAttribute{enum.FuncAttrNoUnwind}
		_ = function.AssignIDs() // its parameters have no numbers that could clash
		e.Append("%s", function.LLString())
	}
}

// DeclareLike declares a function just as the module declares another one, once.
func (e *Editor) DeclareLike(name string, other ir.ID) {
	if _, exists := e.m.Lookup(name); !exists && e.isNew(name) {
		e.Append("%s", strings.Replace(e.m.Text(other), e.nameOf(other), "@"+ir.Quote(name), 1))
	}
}

// Variable adds a global variable, once, and returns its address.
func (e *Editor) Variable(variable *llir.Global) value.Value {
	if e.isNew(variable.GlobalName) {
		e.Append("%s", variable.LLString())
	}
	return retyped{variable, e.PointerTo(variable.ContentType)}
}

// SetTable replaces operand i of an instruction, a pointer, with the address of a new array. That
// holds the addresses of some globals, and then null.
func (e *Editor) SetTable(id ir.ID, i int, globals []ir.ID) {
	var entries []constant.Constant
	for _, global := range globals {
		entries = append(entries, e.constantCast(e.ValueOf(global), e.PointerTo(types.I8)))
	}
	entries = append(entries, e.null())
	table := llir.NewGlobalDef(e.Name(), constant.NewArray(nil, entries...))
	table.Linkage = enum.LinkagePrivate
	table.Immutable = true
	e.SetOperand(id, i, e.constantCast(e.Variable(table), e.operandType(id, i)).Ident())
}

// constantCast returns the address of a global as a pointer of another type.
func (e *Editor) constantCast(address value.Value, to types.Type) constant.Constant {
	written := writtenValue{address.Type(), address.Ident()}
	if !e.file.Typed {
		return written
	}
	return constant.NewBitCast(written, to)
}

// Define appends an internal function that runs the code and returns nothing. The parameters are text.
func (e *Editor) Define(name, params string, body *Code) {
	e.added[name] = true
	e.Append("define internal void @%s(%s) nounwind {%s%s%[3]sret void\n}", ir.Quote(name), params, indent, body.text())
}

// Constructor makes a new function without parameters run at start-up, before those of a higher
// priority. It may be called once.
func (e *Editor) Constructor(name string, priority int) {
	function := writtenValue{e.PointerTo(types.NewFunc(types.Void)), "@" + ir.Quote(name)}
	entry := constant.NewStruct(nil, constant.NewInt(types.I32, int64(priority)), function, e.null())
	const list = "llvm.global_ctors"
	id, exists := e.m.Lookup(list)

	entries := entry.String()
	count := int64(1)
	if exists && e.m.Globals[id].Init.Kind == ir.ConstValue {
		_, old, _ := strings.Cut(e.m.Text(id), e.m.TypeText(id))
		entries += ", " + old[strings.IndexByte(old, '[')+1:strings.LastIndexByte(old, ']')]
		count += e.m.Type(e.m.Globals[id].Type).Len
	}
	definition := llir.NewGlobalDef(list, writtenValue{types.NewArray(uint64(count), entry.Type()), "[" + entries + "]"})
	definition.Linkage = enum.LinkageAppending
	if exists {
		e.replace(e.m.Globals[id].Span, definition.LLString())
	} else {
		e.Append("%s", definition.LLString())
	}
}
