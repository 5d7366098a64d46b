package ir

import (
	"context"
	"errors"
	"fmt"
	"io"
)

var _ io.Writer

type typeTable struct{ all []*Type }

// Layout is the data layout.
type Layout struct {
	PointerSize int64
	BigEndian   bool
}

// A Source is the text of one input.
type Source struct{ Name, Text string }

// An Error is a fault in the input.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Parse reads and links the sources.
func Parse(ctx context.Context, sources ...Source) (*Module, error) {
	return nil, errors.ErrUnsupported
}

// Lookup finds a global by name.
func (m *Module) Lookup(name string) (ID, bool) { return NoID, false }

// ValueName returns a parameter, instruction or block as IR spells it, with its sigil: %5, %"a b".
func (f *Function) ValueName(v Value) string { return "" }

// ValueNamed finds a local value by name, with or without the %.
func (f *Function) ValueNamed(name string) (Value, bool) { return Value{}, false }

// OperandText returns where operand i is written, with its type and attributes and without.
func (m *Module) OperandText(id ID, i int) (typed, bare Span) { return }

// MD is a metadata node; 0 is none.
type MD int32

// Position is a place in the source.
type Position struct {
	File, Dir    string
	Line, Column int
	Function     string
	InlinedAt    *Position
}

// DebugVar is a source variable.
type DebugVar struct {
	Name           string
	Type           *DebugType
	Value          Value
	Address, Plain bool
	Line           int
	At             int32
}

// DebugKind tells debug types apart.
type DebugKind uint8

// The kinds.
const (
	DebugOther DebugKind = iota
	DebugBasic
	DebugPointer
	DebugStruct
	DebugUnion
	DebugArray
	DebugEnum
)

// DebugType is a source type. Encoding is as in the IR: DW_ATE_signed.
type DebugType struct {
	Kind                DebugKind
	Name, Identifier    string
	Size                int64
	Encoding            string
	Counts              []int64
	Vector, Declaration bool
}

// DebugMember is a member.
type DebugMember struct {
	Name           string
	Offset         int64
	Type           *DebugType
	BitField, Base bool
}

// TBAATag is an access tag.
type TBAATag struct {
	Base, Access string
	Offset       int64
	Path         []string
}

func (t *DebugType) Elem() *DebugType                   { return nil }
func (t *DebugType) Members() []DebugMember             { return nil }
func (m *Module) Position(id ID) (Position, bool)       { return Position{}, false }
func (m *Module) Variables(f *Function) []DebugVar      { return nil }
func (m *Module) GlobalVariable(id ID) (DebugVar, bool) { return DebugVar{}, false }
func (m *Module) TBAA(md MD) (TBAATag, bool)            { return TBAATag{}, false }
