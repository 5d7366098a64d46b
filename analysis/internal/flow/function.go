package flow

import (
	"cmp"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// none stands for no instruction of a function.
const none int32 = -1

// A function is a body with its indexes. An instruction is named by its index in Instrs.
type function struct {
	*ir.Function
	p      *program
	values *srctype.Values

	cfgOnce   sync.Once
	graph     *ir.CFG
	avoidable []atomic.Pointer[bool] // by block, made on demand: see isAvoidable
	variables
	derivations []atomic.Pointer[derivation] // by instruction, made on demand
	spellings   []atomic.Pointer[spelled]    // likewise
	firstUser   []int32                      // by instruction: the first one that uses its result, or 0

	calls      []*call  // in order; the callbacks of a library call follow it
	stores     []*store // of pointers and of possible tags, but not to variables
	listCopies []*call  // of va_copy
	returns    []int32
	loaded     []place         // where it loads pointers from
	addressed  []place         // the pointers in memory whose address it keeps or hands on
	loosened   []place         // those that it may read or write without their declared type
	roaming    []*srctype.Type // the pointer types whose cells it reaches by arithmetic or by a cast
	scattered  []*srctype.Type // the function pointer types that it stores in memory of no declared type
	anywhere   bool            // it uses a pointer at a computed byte offset of some object

	callers   []*call
	converted []bool // by parameter: some caller does not declare the argument as the parameter is

	claims      []*claim
	unionWrites []*unionAccess
	allocator   *allocator
}

func (fn *function) cfg() *ir.CFG {
	fn.cfgOnce.Do(func() {
		fn.graph = ir.NewCFG(fn.Function)
		fn.avoidable = make([]atomic.Pointer[bool], len(fn.Blocks))
	})
	return fn.graph
}

// id returns the ID of an instruction. The stores of the globals are numbered by their global.
func (fn *function) id(index int32) ir.ID { return fn.First + ir.ID(index) }

func (fn *function) result(index int32) ir.Value {
	return ir.Value{Kind: ir.InstrValue, Type: fn.Instrs[index].Type, N: int64(index)}
}

// instr returns the instruction that computes v if it has some opcode, or else nil.
func (fn *function) instr(v ir.Value, op ir.Opcode) *ir.Instr {
	if v.Kind != ir.InstrValue || fn.Instrs[v.N].Op != op {
		return nil
	}
	return &fn.Instrs[v.N]
}

func (fn *function) operand(index int32, k int) ir.Value { return fn.Operands(&fn.Instrs[index])[k] }

func (fn *function) view(v ir.Value) srctype.View { return fn.values.View(v) }

// signature returns the declared signature of the function. It is coarse without debug info.
func (fn *function) signature() *srctype.Signature { return fn.p.types.OfGlobal(fn.ID).Signature() }

// param returns the view of a parameter.
func (fn *function) param(k int) srctype.View {
	if k >= len(fn.Params) {
		return srctype.View{}
	}
	return fn.view(ir.Value{Kind: ir.ParamValue, N: int64(k)})
}

// dominates reports whether every path to instruction b runs a before it.
func (fn *function) dominates(a, b int32) bool {
	first, second := fn.BlockOf(a), fn.BlockOf(b)
	if first == second {
		return a <= b
	}
	return fn.cfg().Dominates(first, second)
}

// callAt returns the call that an instruction is, or nil.
func (fn *function) callAt(index int32) *call {
	i, found := slices.BinarySearchFunc(fn.calls, index, func(c *call, index int32) int { return cmp.Compare(c.at, index) })
	if !found {
		return nil
	}
	return fn.calls[i]
}

// callsAt returns the call that an instruction is, and the callbacks that it makes.
func (fn *function) callsAt(index int32) []*call {
	start := sort.Search(len(fn.calls), func(i int) bool { return fn.calls[i].at >= index })
	end := sort.Search(len(fn.calls), func(i int) bool { return fn.calls[i].at > index })
	return fn.calls[start:end]
}

// callOf returns the call whose result v is, or nil.
func (fn *function) callOf(v ir.Value) *call {
	if v.Kind != ir.InstrValue || !fn.Instrs[v.N].Op.IsCall() {
		return nil
	}
	return fn.callAt(int32(v.N))
}

// user returns the first instruction that uses the result of another, or nil.
func (fn *function) user(index int32) *ir.Instr {
	if fn.firstUser[index] == 0 {
		return nil
	}
	return &fn.Instrs[fn.firstUser[index]]
}

// index looks at the function alone, so all functions can be indexed at once.
func (fn *function) index() {
	fn.values = fn.p.types.Values(fn.Function)
	fn.firstUser = make([]int32, len(fn.Instrs))
	for i := len(fn.Instrs) - 1; i >= 0; i-- {
		in := &fn.Instrs[i]
		for _, v := range fn.Operands(in) {
			if v.Kind == ir.InstrValue {
				fn.firstUser[v.N] = int32(i)
			}
		}
	}
	fn.derivations = make([]atomic.Pointer[derivation], len(fn.Instrs))
	fn.spellings = make([]atomic.Pointer[spelled], len(fn.Instrs))
	fn.findDefinitions()
	for i := range int32(len(fn.Instrs)) {
		if fn.Instrs[i].Op.IsCall() {
			fn.indexCall(i)
		}
	}
	for i := range int32(len(fn.Instrs)) {
		in := &fn.Instrs[i]
		if in.Op == ir.OpRet && len(fn.Operands(in)) > 0 {
			fn.returns = append(fn.returns, i)
		}
		fn.indexMemory(i)
	}
}

// remember returns what a slot points to, and fills it first if it is empty. Goroutines that fill it
// at once compute equal values, so it does not matter whose is kept.
func remember[T any](slot *atomic.Pointer[T], compute func() *T) *T {
	value := slot.Load()
	if value == nil {
		value = compute()
		slot.Store(value)
	}
	return value
}
