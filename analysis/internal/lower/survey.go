package lower

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A survey knows how each value of one function is used. It is the first layer of lowering.
type survey struct {
	*Program
	shapes shapes
	body   *ir.Function // nil while constants and models are lowered by themselves

	uses       []use                    // by valueIndex
	groups     map[int32]*variableGroup // by the index of their leader
	hasAddress bool                     // some integer is made from a pointer

	testedForOdd map[ir.Value]bool    // the integers of a pointer's size whose lowest bit is taken
	memberSteps  map[int64]memberStep // by the index of the GEP
}

// A use is what the function does with a parameter or with the result of an instruction.
type use struct {
	flags useFlags

	// lastStore is, for a variable, the last store to it. For such a store it is the one before.
	// The chain ends in -1.
	lastStore int32
	// leader is, for a variable, another one of its group, or itself.
	leader int32
}

type useFlags uint8

const (
	computedWith  useFlags = 1 << iota // it is an operand, other than the value of a store
	stored                             // it is the value of a store
	addressTaken                       // it is used other than as the address of a whole load or store
	handedOn                           // it is used other than as the address of a load or store
	variable                           // it is an alloca that needs no memory; see variables.go
	typesVariable                      // it is a raw load into a variable that is computed with
	startsRun                          // it is where a vectorised loop loads or stores several elements
)

// begin forgets the last function and surveys another. The body may be nil.
func (s *survey) begin(body *ir.Function) {
	s.body = body
	s.groups = emptied(s.groups)
	s.hasAddress = body == nil
	s.uses = s.uses[:0]
	s.testedForOdd = emptied(s.testedForOdd)
	s.memberSteps = nil
	if body == nil {
		return
	}
	count := len(body.Instrs) + len(body.Params)
	s.uses = slices.Grow(s.uses, count)[:count]
	for i := range s.uses {
		s.uses[i] = use{lastStore: -1, leader: int32(i)}
	}
	for i := range body.Instrs {
		s.noteUses(&body.Instrs[i])
	}
	s.findVariables()
	s.findMemberSteps()
}

func (s *survey) noteUses(in *ir.Instr) {
	for k, v := range s.body.Operands(in) {
		if i := s.index(v); i >= 0 {
			s.uses[i].flags |= s.useAsOperand(in, k, v)
		} else if v.Kind == ir.ConstValue && s.width(v) != 0 {
			s.hasAddress = true // a constant integer expression has a ptrtoint in it
		}
	}
	if in.Op == ir.OpLoad || in.Op == ir.OpStore {
		s.noteRun(in)
	}
	if in.Op.IsCall() {
		for _, v := range s.body.Bundles(in) {
			if i := s.index(v); i >= 0 {
				s.uses[i].flags |= computedWith | addressTaken
			}
		}
	}
	if in.Op == ir.OpPtrToInt || in.Op == ir.OpPtrToAddr {
		s.hasAddress = true
	}
	if in.Op == ir.OpAnd && s.shapes.of(in.Type).lanes == 1 {
		if operands := s.body.Operands(in); operands[1].Kind == ir.IntValue && operands[1].N == 1 {
			s.testedForOdd[operands[0]] = true
		}
	}
}

// noteRun marks the address of a load or a store of a long vector. A short one may be two members.
func (s *survey) noteRun(in *ir.Instr) {
	const leastLanes = 4
	operands := s.body.Operands(in)
	accessed := in.Type
	if in.Op == ir.OpStore {
		accessed = operands[0].Type
	}
	if t := s.Module.Type(accessed); t.Kind != ir.TypeVector || t.Len < leastLanes {
		return
	}
	address := operands[len(operands)-1]
	if x, _ := s.expr(address); x.Op == ir.OpBitCast {
		address = x.Operands[0]
	}
	if i := s.index(address); i >= 0 {
		s.uses[i].flags |= startsRun
	}
}

// useAsOperand returns what follows from v being operand k of an instruction.
func (s *survey) useAsOperand(in *ir.Instr, k int, v ir.Value) useFlags {
	accessed := in.Type
	switch {
	case in.Op == ir.OpStore && k == 0:
		return stored | addressTaken | handedOn
	case in.Op == ir.OpStore:
		accessed = s.body.Operands(in)[0].Type
	case in.Op != ir.OpLoad:
		return computedWith | addressTaken | handedOn
	}
	if v.Kind == ir.InstrValue && accessed == s.body.Instrs[v.N].Elem {
		return computedWith
	}
	return computedWith | addressTaken
}

// is reports whether v is a parameter or an instruction with any of some flags.
func (s *survey) is(v ir.Value, flags useFlags) bool {
	i := s.index(v)
	return i >= 0 && s.uses[i].flags&flags != 0
}

func (s *survey) index(v ir.Value) int32 { return valueIndex(s.body, v) }

// value is the reverse of index. A variable gets the type of its contents, since it stands for them.
func (s *survey) value(i int32) ir.Value {
	if param := int(i) - len(s.body.Instrs); param >= 0 {
		return ir.Value{Kind: ir.ParamValue, Type: s.body.Params[param].Type, N: int64(param)}
	}
	in := &s.body.Instrs[i]
	if s.uses[i].flags&variable != 0 {
		return ir.Value{Kind: ir.InstrValue, Type: in.Elem, N: int64(i)}
	}
	return ir.Value{Kind: ir.InstrValue, Type: in.Type, N: int64(i)}
}

// idOf returns the ID of instruction i.
func (s *survey) idOf(i int32) ir.ID { return s.body.First + ir.ID(i) }

func (s *survey) expr(v ir.Value) (ir.Expr, bool) { return s.Module.Expr(s.body, v) }

func (s *survey) shapeOf(v ir.Value) *shape { return s.shapes.of(v.Type) }

// width returns the bits of an integer, or of each element of a vector of integers. It returns 0
// for any other value.
func (s *survey) width(v ir.Value) int32 {
	t := s.Module.Type(v.Type)
	if t.Kind == ir.TypeVector {
		t = s.Module.Type(t.Elem)
	}
	if t.Kind != ir.TypeInt {
		return 0
	}
	return t.Bits
}

// eachSource calls visit for the operands whose scalars v only passes on, as a phi or a cast does.
// It reports false if v is not such a copy. x is the expression of v.
func (s *survey) eachSource(v ir.Value, x ir.Expr, visit func(ir.Value)) bool {
	sources := x.Operands
	switch x.Op {
	case ir.OpPhi:
		for i := 0; i < len(x.Operands); i += 2 {
			visit(x.Operands[i])
		}
		return true
	case ir.OpAlloca:
		for store := s.uses[v.N].lastStore; store >= 0; store = s.uses[store].lastStore {
			visit(s.storedBy(store))
		}
		return s.is(v, variable)
	case ir.OpLoad:
		if !s.is(x.Operands[0], variable) {
			return false
		}
		visit(s.value(int32(x.Operands[0].N)))
		return true
	case ir.OpSelect:
		sources = x.Operands[1:]
	case ir.OpFreeze, ir.OpExtractValue, ir.OpExtractElement, ir.OpAddrSpaceCast, ir.OpSplat:
		sources = x.Operands[:1]
	case ir.OpInsertValue, ir.OpInsertElement, ir.OpShuffleVector:
		sources = x.Operands[:2]
	case ir.OpBitCast, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		from := s.shapeOf(x.Operands[0])
		to := s.shapeOf(v)
		if from.hasNumbers || to.hasNumbers || from.lanes != to.lanes {
			return false
		}
	case ir.OpAggregate:
	default:
		return false
	}
	for _, source := range sources {
		visit(source)
	}
	return true
}

// isOpaque reports whether an instruction gets its result from memory, from a callee or from the
// runtime, and does not compute it from its operands. Each address in such a result is a root.
func (s *survey) isOpaque(v ir.Value, op ir.Opcode) bool {
	switch op {
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		return !s.isArithmeticCall(v)
	case ir.OpAlloca, ir.OpLoad, ir.OpCmpXchg, ir.OpAtomicRMW, ir.OpVAArg,
		ir.OpCatchPad, ir.OpCleanupPad, ir.OpLandingPad, ir.OpUnknown:
		return true
	default:
		return false
	}
}

// isArithmeticCall reports whether v calls an intrinsic that takes and gives only numbers, such as
// llvm.umax.
func (s *survey) isArithmeticCall(v ir.Value) bool {
	if v.Kind != ir.InstrValue {
		return false
	}
	in := &s.body.Instrs[v.N]
	if !in.Op.IsCall() {
		return false
	}
	callee := s.body.Callee(in)
	if callee.Kind != ir.GlobalValue || !s.Symbols[callee.N].computes || s.shapes.of(in.Type).hasPointers {
		return false
	}
	return !slices.ContainsFunc(s.body.Args(in), func(arg ir.Value) bool { return s.shapeOf(arg).hasPointers })
}

// callsIntrinsic reports whether an instruction calls one whose name starts with a stem.
func (s *survey) callsIntrinsic(in *ir.Instr, stem string) bool {
	if !in.Op.IsCall() || len(s.body.Args(in)) == 0 {
		return false
	}
	callee := s.body.Callee(in)
	return callee.Kind == ir.GlobalValue && strings.HasPrefix(s.Module.Globals[callee.N].Name, stem)
}

// origin looks through casts, and through variables that are assigned only once.
func (s *survey) origin(v ir.Value) ir.Value {
	for range maxDepth {
		v = s.definition(s.Module.StripCasts(s.body, v))
	}
	return v
}

// sameValue reports whether two operands name one value. Typed pointers give it several types.
func sameValue(a, b ir.Value) bool { return a.Kind == b.Kind && a.N == b.N }

// isBlank reports whether v is a constant that has no type: zero or undefined.
func isBlank(v ir.Value) bool { return v.IsZero() || v.Kind == ir.UndefValue }

// emptied returns an empty map. Clearing a map costs as much as it ever held, so a large one is dropped.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	const small = 64
	if m == nil || len(m) > small {
		return map[K]V{}
	}
	if len(m) > 0 {
		clear(m)
	}
	return m
}
