package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// maxRefs is the most refs of a lane. With more, it gets a node of its own that they are unified with.
const maxRefs = 8

// A mark is something that is known of a parameter or instruction.
type mark uint32

const (
	used         mark = 1 << iota // other than by being stored
	stored                        // it is the value of a store
	taken                         // an alloca that is used other than by plain loads and stores
	promoted                      // an alloca that is not taken: a variable
	tracked                       // its refs are worked out
	demanded                      // an integer that becomes a pointer
	spilled                       // its scalars that carry no address leave the function
	leaked                        // so do numbers made from those that do
	signing                       // its sign is being worked out
	hasSign                       // its sign is known
	evaluated                     // it has had refs
	queued                        // it is to be evaluated again
	unstable                      // its refs may still grow
	handed                        // a pointer that is used other than as the address of a load or store
	addend                        // an integer that may be added to an address
	computedWith                  // a raw load into a variable that is computed with
)

// A value is what the builder knows of a parameter or instruction.
type value struct {
	marks   mark
	sign    sign
	changes uint8
	lane    int32 // its first in builder.lanes
	users   int32 // the head of a list in builder.users
	chain   int32 // of a variable: its last store; of such a store: the one before
	class   int32 // of a variable: another that raw moves connect it to, or itself
}

// A lane is the refs of one address in a value.
type lane struct {
	refs   []ref
	root   dsgraph.NodeID // its own node, if it has one
	merged bool           // it had too many refs
}

type user struct{ value, next int32 }

// An expr is an instruction or a constant expression.
type expr struct {
	op       ir.Opcode
	flags    ir.Flags
	elem     ir.TypeID
	operands []ir.Value
}

func (b *builder) expr(v ir.Value) (expr, bool) {
	switch v.Kind {
	case ir.InstrValue:
		in := &b.body.Instrs[v.N]
		return expr{in.Op, in.Flags, in.Elem, b.body.Operands(in)}, true
	case ir.ConstValue:
		c := b.m.Const(v)
		return expr{c.Op, c.Flags, c.Elem, c.Operands}, true
	default:
		return expr{}, false
	}
}

// index returns the place of v in builder.values, or -1. The instructions come first.
func index(body *ir.Function, v ir.Value) int32 {
	switch v.Kind {
	case ir.InstrValue:
		return int32(v.N)
	case ir.ParamValue:
		return int32(len(body.Instrs)) + int32(v.N)
	default:
		return -1
	}
}

// operand is the reverse of index. For a variable, it has the type of the contents.
func (b *builder) operand(i int32) ir.Value {
	if param := int(i) - len(b.body.Instrs); param >= 0 {
		return ir.Value{Kind: ir.ParamValue, Type: b.body.Params[param].Type, N: int64(param)}
	}
	in := &b.body.Instrs[i]
	if b.values[i].marks&promoted != 0 {
		return ir.Value{Kind: ir.InstrValue, Type: in.Elem, N: int64(i)}
	}
	return ir.Value{Kind: ir.InstrValue, Type: in.Type, N: int64(i)}
}

func (b *builder) is(v ir.Value, m mark) bool {
	i := index(b.body, v)
	return i >= 0 && b.values[i].marks&m != 0
}

// sources yields the operands whose scalars x only passes on. It reports false if x is no such copy.
func (b *builder) sources(v ir.Value, x expr, yield func(ir.Value)) bool {
	operands := x.operands
	switch x.op {
	case ir.OpPhi:
		for i := 0; i < len(operands); i += 2 {
			yield(operands[i])
		}
		return true
	case ir.OpAlloca:
		for store := b.values[v.N].chain; store >= 0; store = b.values[store].chain {
			yield(b.body.Operands(&b.body.Instrs[store])[0])
		}
		return b.is(v, promoted)
	case ir.OpLoad:
		if !b.is(operands[0], promoted) {
			return false
		}
		yield(b.operand(int32(operands[0].N)))
		return true
	case ir.OpSelect:
		operands = operands[1:]
	case ir.OpFreeze, ir.OpExtractValue, ir.OpExtractElement, ir.OpAddrSpaceCast, ir.OpSplat:
		operands = operands[:1]
	case ir.OpInsertValue, ir.OpInsertElement, ir.OpShuffleVector:
		operands = operands[:2]
	case ir.OpBitCast, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		if from, to := b.shapes.of(operands[0].Type), b.shapes.of(v.Type); from.numbers || to.numbers || from.lanes != to.lanes {
			return false
		}
	case ir.OpAggregate:
	default:
		return false
	}
	for _, operand := range operands {
		yield(operand)
	}
	return true
}

// isRoot reports whether an instruction that is no copy gets its addresses from memory or a callee.
func isRoot(op ir.Opcode) bool {
	return op.IsCall() || op >= ir.OpCatchPad && op <= ir.OpVAArg && op != ir.OpGEP || op == ir.OpUnknown
}

// evaluateAll works out the refs of each tracked value. Those on a cycle are widened until they hold.
func (b *builder) evaluateAll() {
	b.evaluating = true
	first := len(b.body.Instrs)
	for k := range b.values {
		if i := (first + k) % len(b.values); b.values[i].marks&tracked != 0 {
			b.evaluate(int32(i))
		}
	}
	for k := 0; k < len(b.queue); k++ {
		i := b.queue[k]
		b.values[i].marks &^= queued
		b.evaluate(i)
	}
	b.evaluating, b.queue = false, b.queue[:0]
}

func (b *builder) evaluate(i int32) {
	val, v := &b.values[i], b.operand(i)
	x, _ := b.expr(v)
	b.current, b.listening = i, val.marks&evaluated == 0
	b.setOrigin(v)
	patience := uint8(16)
	if x.op == ir.OpPhi || x.op == ir.OpAlloca {
		patience = 2
	}
	changed := false
	for k := range b.shapes.of(v.Type).lanes {
		l := &b.lanes[int(val.lane)+k]
		if l.merged {
			continue
		}
		b.found = b.gather(b.found[:0], v, k)
		set := b.joined[:0]
		if val.changes >= patience {
			set = append(set, l.refs...)
		}
		for _, r := range b.found {
			if set = joinRef(set, r, val.changes >= patience); len(set) > maxRefs {
				l.merged, l.root = true, b.g.NewNode().Node
				set = append(set[:0], ref{node: l.root})
				break
			}
		}
		if b.joined = set; !slices.Equal(set, l.refs) {
			l.refs, changed = b.keep(set), true
		}
	}
	val.marks |= evaluated
	if !changed {
		return
	}
	val.changes = min(val.changes+1, patience)
	for u := val.users; u != 0; u = b.users[u].next {
		if waiting := &b.values[b.users[u].value]; waiting.marks&queued == 0 {
			waiting.marks |= queued
			b.queue = append(b.queue, b.users[u].value)
		}
	}
}

// keep copies refs to memory that lasts until the next function.
func (b *builder) keep(refs []ref) []ref {
	if len(b.arena)+len(refs) > cap(b.arena) {
		b.arena = make([]ref, 0, 2*cap(b.arena)+len(refs)+64)
	}
	b.arena = append(b.arena, refs...)
	return b.arena[len(b.arena)-len(refs) : len(b.arena) : len(b.arena)]
}

// refs returns those of one lane of a constant or a tracked value. The caller must not change them.
func (b *builder) refs(v ir.Value, k int) []ref {
	switch v.Kind {
	case ir.GlobalValue:
		return b.globalRefs(ir.ID(v.N))
	case ir.ConstValue:
		return b.gather(nil, v, k)
	case ir.IntValue:
		if v.N >= minAddress && v.N < maxAddress {
			return []ref{{node: computed}}
		}
		return nil
	case ir.InstrValue, ir.ParamValue:
		val := &b.values[index(b.body, v)]
		if b.evaluating && b.listening && val.marks&(evaluated|unstable) != evaluated {
			b.users, val.users = append(b.users, user{b.current, val.users}), int32(len(b.users))
			b.values[b.current].marks |= unstable
		}
		if val.marks&tracked == 0 {
			return nil
		}
		return b.lanes[int(val.lane)+k].refs
	default:
		return nil
	}
}

// An integer constant outside this range is taken for null or an error code, and not for an address.
const (
	minAddress = 1 << 16
	maxAddress = 1 << 56
)
