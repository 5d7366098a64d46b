// Package hook inserts calls of the runtime, and the data that they need, into a module.
//
// Everything that crosses to the runtime is an i64, so that one form of code serves modules with
// typed and with opaque pointers.
package hook

import (
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
	"github.com/dsa-analysis/dsa/passes/rewrite"
)

// Prefix starts the name of each function of the runtime.
const Prefix = "__dsa_"

// An Editor collects the changes to a module.
type Editor struct {
	*rewrite.Editor
	Module *ir.Module

	added      *llir.Module // declarations of the runtime, helpers and tables
	functions  map[string]*llir.Func
	constants  map[string]constant.Constant
	alignments map[ir.ID]int64
	uses       map[*ir.Function]map[ir.Value]Operand
	swept      map[*survey.Frame]bool
}

// NewEditor returns an editor for a module of one file.
func NewEditor(m *ir.Module) (*Editor, error) {
	editor, err := rewrite.New(m)
	return &Editor{
		Editor:     editor,
		Module:     m,
		added:      llir.NewModule(),
		functions:  map[string]*llir.Func{},
		constants:  map[string]constant.Constant{},
		alignments: map[ir.ID]int64{},
		uses:       map[*ir.Function]map[ir.Value]Operand{},
		swept:      map[*survey.Frame]bool{},
	}, err
}

// Isolate aligns a variable, and keeps a global from being merged with an equal one, so that its
// place in a shadow is its own.
func (e *Editor) Isolate(id ir.ID, alignment int64) {
	e.alignments[id] = max(e.alignments[id], alignment)
}

// Write writes the module with the changes. With optimizable, the optimiser will work on functions that
// were compiled at -O0 too.
func (e *Editor) Write(w io.Writer, optimizable bool) error {
	for id, alignment := range e.alignments {
		e.Align(id, alignment)
		if _, in := e.Module.Instr(id); in == nil {
			e.KeepApart(id)
		}
	}
	e.Append("%s", e.added)
	if !optimizable {
		return e.Editor.Write(w)
	}
	var text strings.Builder
	if err := e.Editor.Write(&text); err != nil {
		return err
	}
	for line := range strings.Lines(text.String()) {
		if strings.HasPrefix(line, "attributes #") && strings.Contains(line, " optnone") {
			line = unoptimized.Replace(line)
		}
		if _, err := io.WriteString(w, line); err != nil {
			return err
		}
	}
	return nil
}

// unoptimized removes what clang puts on every function at -O0.
var unoptimized = strings.NewReplacer(" optnone", "", " noinline", "")

// I64 returns a constant.
func I64[N int | int64 | uint32 | uint64](n N) *constant.Int {
	return constant.NewInt(types.I64, int64(n))
}

// Function returns the new function of a name, which takes arity integers. It is completed by fill
// when it is first asked for.
func (e *Editor) Function(name string, result types.Type, arity int, fill func(*llir.Func)) *llir.Func {
	f := e.functions[name]
	if f == nil {
		params := make([]*llir.Param, arity)
		for i := range params {
			params[i] = llir.NewParam("", types.I64)
		}
		f = e.added.NewFunc(name, result, params...)
		f.FuncAttrs = []llir.FuncAttribute{enum.FuncAttrNoUnwind}
		e.functions[name] = f
		fill(f)
	}
	return f
}

// Hook returns a function of the runtime.
func (e *Editor) Hook(name string, result types.Type, arity int) *llir.Func {
	return e.Function(Prefix+name, result, arity, func(f *llir.Func) { f.Visibility = enum.VisibilityHidden })
}

// StartEarly makes the dynamic loader start the runtime before all constructors. The entry is weak so that
// the optimiser keeps it.
func (e *Editor) StartEarly() {
	entry := e.added.NewGlobalDef(Prefix+"early", e.Hook("start", types.Void, 3))
	entry.Linkage = enum.LinkageWeak
	entry.Visibility = enum.VisibilityHidden
	entry.Section = ".preinit_array"
}

// Variable adds a private global, and returns its address as an integer.
func (e *Editor) Variable(name string, contents constant.Constant, immutable bool) constant.Constant {
	g := e.added.NewGlobalDef(name, contents)
	g.Linkage = enum.LinkagePrivate
	g.Immutable = immutable
	g.Align = 8
	return constant.NewPtrToInt(g, types.I64)
}

func (e *Editor) newName() string { return fmt.Sprintf("__dsa.data.%d", len(e.added.Globals)) }

// Data adds the bytes of a slice of numbers or structs as a constant, and returns their address.
func (e *Editor) Data(slice any) constant.Constant {
	bytes, err := binary.Append(nil, binary.LittleEndian, slice)
	if err != nil {
		panic(err) // the type of the slice has no fixed size
	}
	address := e.constants[string(bytes)]
	if address == nil {
		address = e.Variable(e.newName(), constant.NewCharArray(bytes), true)
		e.constants[string(bytes)] = address
	}
	return address
}

// Words returns an array of integers, which may be addresses.
func Words(words []constant.Constant) constant.Constant {
	return constant.NewArray(types.NewArray(uint64(len(words)), types.I64), words...)
}

// Table adds a constant array of integers, and returns its address.
func (e *Editor) Table(words []constant.Constant) constant.Constant {
	return e.Variable(e.newName(), Words(words), true)
}

// A Later is the address, as an integer, of a new variable whose contents are set afterwards.
type Later struct {
	constant.Constant
	e    *Editor
	name string
}

// Later returns a variable that code can use at once. It must be set before the module is written.
func (e *Editor) Later() *Later {
	name := e.Name()
	return &Later{AddressOf(written{e.PointerTo(types.I8), "@" + name}), e, name}
}

// Set gives the variable its contents.
func (l *Later) Set(contents constant.Constant) {
	g := l.e.added.NewGlobalDef(l.name, contents)
	g.Linkage = enum.LinkageInternal
	g.Align = 8
	if l.e.Module.Files[0].Typed { // the uses take it for bytes
		g.SetName(l.name + ".contents")
		alias := l.e.added.NewAlias(l.name, constant.NewBitCast(g, types.I8Ptr))
		alias.Linkage = enum.LinkageInternal
	}
}

// SetZeros makes the variable some bytes that start as zero.
func (l *Later) SetZeros(size int) {
	l.Set(constant.NewZeroInitializer(types.NewArray(uint64(max(size, 1)), types.I8)))
}

// Address returns the address of a global of the module as a constant integer.
func (e *Editor) Address(id ir.ID) constant.Constant { return AddressOf(e.ValueOf(id)) }

// AddressOf returns a constant pointer as an integer.
func AddressOf(pointer value.Value) constant.Constant {
	return written{types.I64, "ptrtoint (" + pointer.String() + " to i64)"}
}

// A written is a value that llir only prints.
type written struct {
	typ  types.Type
	text string
}

func (w written) String() string   { return w.typ.String() + " " + w.text }
func (w written) Type() types.Type { return w.typ }
func (w written) Ident() string    { return w.text }
func (written) IsConstant()        {}

// A Node is metadata that llir only prints, such as "!12".
type Node string

// Ident returns the text of the node.
func (n Node) Ident() string { return string(n) }

var debugLocation = regexp.MustCompile(`, !dbg (!\d+)`)

// locationOf returns the source position of an instruction, or "".
func (e *Editor) locationOf(id ir.ID) Node {
	matches := debugLocation.FindAllStringSubmatch(e.Module.Text(id), -1)
	if _, in := e.Module.Instr(id); in.Dbg == 0 || len(matches) == 0 {
		return ""
	}
	return Node(matches[len(matches)-1][1])
}

// LLString returns the text of the node.
func (n Node) LLString() string { return string(n) }
