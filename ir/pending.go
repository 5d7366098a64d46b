package ir

type debugCache struct{}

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
