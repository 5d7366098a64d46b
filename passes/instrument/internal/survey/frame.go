// Package survey finds what any tracker has to follow in a module: the frames of its functions, and
// what its calls of libraries do to memory.
package survey

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A Frame is what the variables of one function share.
type Frame struct {
	Function    *ir.Function
	Unoptimized bool
	Coroutine   bool // its variables will move to the heap, and outlive its returns

	Exits     []ir.ID            // the frame ends just before each of these
	Landings  []ir.ID            // after each of these, deeper frames may be gone without having returned
	VAStarts  []ir.ID            // the calls of va_start
	Lifetimes map[ir.ID]Lifetime // by alloca
	Library   []LibraryCall

	cfg  *ir.CFG
	uses map[ir.ID][]ir.ID // by alloca
}

// A Lifetime is the calls of llvm.lifetime.start and llvm.lifetime.end for one alloca.
type Lifetime struct{ Starts, Ends []ir.ID }

// Frames returns those of the functions that the module brings to the program.
func Frames(r *analysis.Result) []*Frame {
	var frames []*Frame
	m := r.Module()
	for id := range ir.ID(len(m.Globals)) {
		g := &m.Globals[id]
		// The body of an inline function may be used even if the symbol is defined elsewhere.
		if g.Body != nil && !r.Models().Overrides(g.Name) {
			frames = append(frames, newFrame(r, g.Body))
		}
	}
	return frames
}

func newFrame(r *analysis.Result, f *ir.Function) *Frame {
	frame := &Frame{
		Function:    f,
		Unoptimized: srctype.For(r.Module()).Values(f).Unoptimized,
		Lifetimes:   map[ir.ID]Lifetime{},
	}
	for i := range f.Instrs {
		id := f.First + ir.ID(i)
		switch f.Instrs[i].Op {
		case ir.OpCall, ir.OpInvoke:
			frame.addCall(r, id, &f.Instrs[i])
		case ir.OpLandingPad:
			frame.Landings = append(frame.Landings, id)
		case ir.OpRet, ir.OpResume:
			frame.Exits = append(frame.Exits, f.First+ir.ID(BeforeTailCall(f, i)))
		default:
		}
	}
	return frame
}

// BeforeTailCall returns the index in front of which code may go that is meant to precede another
// instruction. Nothing may come between a musttail call and its ret.
func BeforeTailCall(f *ir.Function, index int) int {
	for i := index - 1; i >= max(index-2, 0) && !f.Instrs[i].Op.IsTerminator(); i-- {
		if f.Instrs[i].Flags&ir.MustTail != 0 {
			return i
		}
	}
	return index
}

var returnsTwice = []string{"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "llvm.eh.sjlj.setjmp"}

func (frame *Frame) addCall(r *analysis.Result, id ir.ID, in *ir.Instr) {
	m := r.Module()
	f := frame.Function
	callee := m.StripCasts(f, f.Callee(in))
	if callee.Kind == ir.AsmValue {
		return
	}
	if callee.Kind != ir.GlobalValue {
		for _, target := range r.Callees(id).Callees {
			frame.addLibraryCall(r, LibraryCall{At: id, Callee: target, Indirect: true})
		}
		return
	}

	args := f.Args(in)
	name := m.Globals[callee.N].Name
	switch {
	case strings.HasPrefix(name, "llvm.lifetime.") && len(args) > 0:
		frame.addMarker(m.Decompose(f, args[len(args)-1]).Base, id, strings.HasPrefix(name, "llvm.lifetime.start"))
	case strings.HasPrefix(name, "llvm.va_start") && len(args) > 0:
		frame.VAStarts = append(frame.VAStarts, id)
	case strings.HasPrefix(name, "llvm.stackrestore"), slices.Contains(returnsTwice, name):
		frame.Landings = append(frame.Landings, id)
	case strings.HasPrefix(name, "llvm.coro.id"):
		frame.Coroutine = true
	default:
		frame.addLibraryCall(r, LibraryCall{At: id, Callee: ir.ID(callee.N)})
	}
}

func (frame *Frame) addMarker(variable ir.Value, marker ir.ID, starts bool) {
	if variable.Kind != ir.InstrValue {
		return
	}
	alloca := frame.Function.First + ir.ID(variable.N)
	life := frame.Lifetimes[alloca]
	if starts {
		life.Starts = append(life.Starts, marker)
	} else {
		life.Ends = append(life.Ends, marker)
	}
	frame.Lifetimes[alloca] = life
}

// IsDynamic reports whether an alloca takes its memory while the function runs, as one for an array
// of variable length does.
func (frame *Frame) IsDynamic(alloca ir.ID) bool {
	f := frame.Function
	index := int32(alloca - f.First)
	count := f.Operands(&f.Instrs[index])
	return index >= f.Blocks[0].End || len(count) > 0 && count[0].Kind != ir.IntValue
}

// SizeOfAlloca reports false for an alloca that no tracker can follow.
func SizeOfAlloca(m *ir.Module, f *ir.Function, in *ir.Instr) (Size, bool) {
	t := m.Type(in.Elem)
	size := Size{Factor: t.Size}
	if count := f.Operands(in); len(count) > 0 {
		size = size.Times(0, count[0])
	}
	return size, t.Size > 0 && !t.Scalable && IsPlainPointer(m, in.Type)
}

// IsPlainPointer reports whether a type is a pointer into the address space that has shadows.
func IsPlainPointer(m *ir.Module, id ir.TypeID) bool {
	t := m.Type(id)
	return t.Kind == ir.TypePointer && t.AddrSpace == 0
}

// HasAddress reports whether the module gives a global an ordinary address in the running program.
func HasAddress(m *ir.Module, id ir.ID) bool {
	g := &m.Globals[id]
	switch {
	case !g.Defined, g.Linkage == ir.AvailableExternally, strings.HasPrefix(g.Name, "llvm."), g.Section == "llvm.metadata":
		return false
	case g.Kind == ir.Variable:
		return !inAddressSpace.MatchString(m.Text(id))
	default:
		// A function without code may have the address of the next.
		return g.Body != nil && g.Body.Instrs[0].Op != ir.OpUnreachable
	}
}

var inAddressSpace = regexp.MustCompile(
	`^@(?:"[^"]*"|[^\s=]+)\s*=[\w\s()]*\baddrspace\(\d+\)\s*(?:externally_initialized|global|constant)\b`)

// A Pointer is an operand of an instruction, plus an offset.
type Pointer struct {
	At      ir.ID
	Operand int
	Offset  int64
}

// Value returns the operand and its function.
func (p Pointer) Value(m *ir.Module) (*ir.Function, ir.Value) {
	f, in := m.Instr(p.At)
	return f, f.Operands(in)[p.Operand]
}

// A Size is a number of bytes: a constant times some operands of an instruction.
type Size struct {
	Factor   int64
	Operands []int
}

// Constant reports false if the size is known only at run time.
func (s Size) Constant() (int64, bool) { return s.Factor, len(s.Operands) == 0 }

// Times multiplies s by an integer, which is the given operand.
func (s Size) Times(operand int, v ir.Value) Size {
	if v.Kind == ir.IntValue && v.N > 0 && s.Factor < math.MaxInt64/v.N {
		return Size{s.Factor * v.N, s.Operands}
	}
	return Size{s.Factor, append(slices.Clip(s.Operands), operand)}
}
