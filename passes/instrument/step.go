package instrument

import (
	"math"

	"github.com/dsa-analysis/dsa/ir"
)

// A kind says what a step does, and so which of its fields apply.
type kind uint8

const (
	check    kind = iota // the bytes at from are read as tags
	fetch                // the bytes at from are loaded, only to be stored again
	write                // the bytes at to get tags, repeated to fill size
	move                 // the bytes at to get the tags of those at from
	fill                 // a library may overwrite up to size bytes at to
	global               // the variable at is an object; it starts with the types of runs
	local                // the alloca at is an object
	argument             // the parameter number param, passed by value, is an object
	allocate             // the call at returns a new object, or stores its address at to
	resize               // the call at moves the object at from to a new one, and returns it
	wrap                 // the call at returns an object that an allocation wrapper made
	release              // the object at to ends
	dispatch             // the call at is indirect
	varargs              // the call at starts the va_list at to
	land                 // control may reach at from deeper frames, which are gone
)

// A step is one thing that the tracker does at a place in the program.
type step struct {
	kind     kind
	pruned   bool
	writer   uint16 // what the shadow records of a step that gives a type
	at       ir.ID
	to, from *pointer
	size     extent
	tags     pattern
	runs     []run
	param    int
	callee   ir.ID  // 0, or one more than the function that an indirect call must reach for the step to apply
	frame    *frame // of a local or an argument
}

// A pointer is an operand of an instruction, plus an offset.
type pointer struct {
	at      ir.ID
	operand int
	offset  int64
}

// An extent is a number of bytes: a constant times some operands of the step's instruction.
type extent struct {
	factor   int64
	operands []int
}

// A frame is what the objects on the stack of one function share.
type frame struct {
	f         *ir.Function
	exits     []ir.ID
	lifetimes map[ir.ID][]lifetime // by alloca
}

// A lifetime is a call of llvm.lifetime.start or llvm.lifetime.end.
type lifetime struct {
	at    ir.ID
	start bool
}

// value returns the operand and its function.
func (p *pointer) value(m *ir.Module) (*ir.Function, ir.Value) {
	f, in := m.Instr(p.at)
	return f, f.Operands(in)[p.operand]
}

// constant returns the number of bytes, or -1 if it is known only at run time.
func (e extent) constant() int64 {
	if len(e.operands) > 0 {
		return -1
	}
	return e.factor
}

// times multiplies e by an integer operand.
func (e extent) times(operand int, v ir.Value) extent {
	if v.Kind == ir.IntValue && v.N > 0 && e.factor < math.MaxInt64/v.N {
		return extent{e.factor * v.N, e.operands}
	}
	return extent{e.factor, append(e.operands, operand)}
}

func (s *step) registers() bool {
	return s.kind == global || s.kind == local || s.kind == allocate || s.kind == resize
}

func (s *step) writes() bool { return s.kind == write || s.kind == move || s.kind == fill }

func (s *step) givesType() bool {
	return s.kind == move || s.kind == write && s.tags.typed() || len(s.runs) > 0
}

// The shadow has 16 bits for a writer, so in a very large module several share a number.
const writerNumbers = math.MaxUint16

func writerNumber(rank int) uint16 { return uint16(rank%writerNumbers) + 1 }
