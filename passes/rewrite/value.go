package rewrite

import (
	"strings"

	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
)

// This file lets llir's instructions use the types and values of the module, which it has not parsed.

// A writtenType is a type that llir only prints.
type writtenType string

const opaquePointer writtenType = "ptr"

func (t writtenType) String() string              { return string(t) }
func (t writtenType) LLString() string            { return string(t) }
func (t writtenType) Name() string                { return "" }
func (t writtenType) SetName(string)              {}
func (t writtenType) Equal(other types.Type) bool { return other.String() == string(t) }

// A writtenValue is a value that llir only prints.
type writtenValue struct {
	typ  types.Type
	text string
}

func (v writtenValue) String() string   { return v.typ.String() + " " + v.text }
func (v writtenValue) Type() types.Type { return v.typ }
func (v writtenValue) Ident() string    { return v.text }

// IsConstant lets a global or null stand in an initialiser.
func (v writtenValue) IsConstant() {}

// A retyped is a pointer that llir made, with the type that the file has for it.
type retyped struct {
	value.Value
	typ types.Type
}

func (v retyped) String() string   { return v.typ.String() + " " + v.Ident() }
func (v retyped) Type() types.Type { return v.typ }

// PointerTo returns the type of a pointer to elem: "ptr", or elem* in a file with typed pointers.
func (e *Editor) PointerTo(elem types.Type) types.Type {
	if e.file.Typed {
		return types.NewPointer(elem)
	}
	return opaquePointer
}

// Null returns the null pointer to bytes.
func (e *Editor) Null() value.Value { return e.null() }

func (e *Editor) null() writtenValue { return writtenValue{e.PointerTo(types.I8), "null"} }

// ValueOf returns a global or the result of an instruction: an integer, or a pointer in address space 0.
func (e *Editor) ValueOf(id ir.ID) value.Value {
	_, in := e.m.Instr(id)
	switch {
	case in != nil && e.m.Type(in.Type).Kind == ir.TypeInt:
		return writtenValue{types.NewInt(uint64(e.m.Type(in.Type).Bits)), e.nameOf(id)}
	case !e.file.Typed:
		return writtenValue{opaquePointer, e.nameOf(id)}
	case in == nil || in.Op == ir.OpAlloca: // the text has the type of what is pointed to
		return writtenValue{writtenType(e.m.TypeText(id) + "*"), e.nameOf(id)}
	default:
		return writtenValue{writtenType(e.m.TypeText(id)), e.nameOf(id)}
	}
}

// OperandValue returns operand i of an instruction: an integer, or a pointer in address space 0.
// The first operand of a call is its callee.
func (e *Editor) OperandValue(id ir.ID, i int) value.Value {
	f, in := e.m.Instr(id)
	if in.Op.IsCall() && i == 0 {
		return writtenValue{e.calleeType(id), e.Operand(id, i)}
	}
	if t := e.m.Type(f.Operands(in)[i].Type); t.Kind == ir.TypeInt {
		return writtenValue{types.NewInt(uint64(t.Bits)), e.Operand(id, i)}
	}
	return writtenValue{e.operandType(id, i), e.Operand(id, i)}
}

// operandType returns the type of an operand as the file has it, without the attributes of an argument.
func (e *Editor) operandType(id ir.ID, i int) types.Type {
	f, in := e.m.Instr(id)
	t := f.Operands(in)[i].Type
	if e.file.Typed && e.m.Type(t).Kind == ir.TypePointer {
		return writtenType(e.m.OperandTypeText(id, i))
	}
	return writtenType(e.m.TypeString(t))
}

// calleeType returns the type of the pointer that a call without variadic arguments goes through.
func (e *Editor) calleeType(id ir.ID) types.Type {
	f, call := e.m.Instr(id)
	signature := types.NewFunc(writtenType(e.m.TypeText(id)))
	for i := range f.Args(call) {
		signature.Params = append(signature.Params, e.operandType(id, i+1))
	}
	return e.PointerTo(signature)
}

// Operand returns the text of operand i of an instruction, without its type.
func (e *Editor) Operand(id ir.ID, i int) string {
	_, bare := e.m.OperandText(id, i)
	return e.file.Text[bare.Start:bare.End]
}

// nameOf returns the name of a global or of an instruction's result, with its sigil.
func (e *Editor) nameOf(id ir.ID) string {
	if f, _ := e.m.Instr(id); f != nil {
		return f.ValueName(ir.Value{Kind: ir.InstrValue, N: int64(id - f.First)})
	}
	return "@" + ir.Quote(e.m.Globals[id].Name)
}

// InDefaultAddressSpace reports whether a global variable lies in address space 0.
func (e *Editor) InDefaultAddressSpace(id ir.ID) bool {
	_, definition, _ := strings.Cut(e.m.Text(id), "=")
	for word := range strings.FieldsSeq(definition) {
		if word == "global" || word == "constant" {
			break
		}
		if strings.HasPrefix(word, "addrspace") {
			return false
		}
	}
	return true
}
