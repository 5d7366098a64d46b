package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A variable is an alloca that is only loaded and stored, always as its own type. It needs no node:
// its loads are all the values that are stored in it, in any order.

// A class is the variables that raw moves connect, and the raw moves between them and memory.
type class struct {
	loads, stores []int32
	typed         bool // it is computed with, so the bytes that pass through it have its type
}

// survey notes how each value is used, and finds the variables.
func (b *builder) survey() {
	for i := range b.values {
		b.values[i] = value{chain: -1, class: int32(i)}
	}
	instrs := b.body.Instrs
	for i := range instrs {
		in := &instrs[i]
		operands := b.body.Operands(in)
		for k, v := range operands {
			j := index(b.body, v)
			switch {
			case j < 0:
				b.hasAddresses = b.hasAddresses || v.Kind == ir.ConstValue && b.width(v) != 0
			case in.Op == ir.OpStore && k == 0:
				b.values[j].marks |= stored | taken | handed
			case v.Kind == ir.InstrValue && (in.Op == ir.OpLoad && in.Type == instrs[j].Elem || in.Op == ir.OpStore && operands[0].Type == instrs[j].Elem):
				b.values[j].marks |= used
			case in.Op == ir.OpLoad || in.Op == ir.OpStore:
				b.values[j].marks |= used | taken
			default:
				b.values[j].marks |= used | taken | handed
			}
		}
		if in.Op.IsCall() {
			for _, v := range b.body.Bundles(in) {
				if j := index(b.body, v); j >= 0 {
					b.values[j].marks |= used | taken
				}
			}
		}
		b.hasAddresses = b.hasAddresses || in.Op == ir.OpPtrToInt || in.Op == ir.OpPtrToAddr
	}
	found := false
	for i := range instrs {
		if in := &instrs[i]; in.Op == ir.OpAlloca && b.values[i].marks&taken == 0 && len(b.body.Operands(in)) == 0 && len(b.shapes.of(in.Elem).leaves) == 1 {
			b.values[i].marks |= promoted
			found = true
		}
	}
	if found {
		b.classify()
	}
}

// isRaw reports whether v is a load that is only stored again.
func (b *builder) isRaw(v ir.Value) bool {
	return v.Kind == ir.InstrValue && b.body.Instrs[v.N].Op == ir.OpLoad && !b.is(v, used)
}

// addressOf returns the pointer that a load reads through.
func (b *builder) addressOf(load ir.Value) ir.Value {
	return b.body.Operands(&b.body.Instrs[load.N])[0]
}

func (b *builder) classOf(variable ir.Value) *class {
	i := b.leader(int32(variable.N))
	if b.classes[i] == nil {
		b.classes[i] = new(class)
	}
	return b.classes[i]
}

func (b *builder) leader(i int32) int32 {
	for b.values[i].class != i {
		b.values[i].class = b.values[b.values[i].class].class
		i = b.values[i].class
	}
	return i
}

func (b *builder) classify() {
	instrs := b.body.Instrs
	for i := range instrs {
		if operands := b.body.Operands(&instrs[i]); instrs[i].Op == ir.OpStore && b.is(operands[1], promoted) {
			variable := &b.values[operands[1].N]
			b.values[i].chain, variable.chain = variable.chain, int32(i)
			if b.isRaw(operands[0]) && b.is(b.addressOf(operands[0]), promoted) {
				b.values[b.leader(int32(operands[1].N))].class = b.leader(int32(b.addressOf(operands[0]).N))
			}
		}
	}
	for i := range instrs {
		switch in, operands := &instrs[i], b.body.Operands(&instrs[i]); {
		case in.Op == ir.OpLoad && b.is(operands[0], promoted) && b.values[i].marks&used != 0:
			b.classOf(operands[0]).typed = true
		case in.Op != ir.OpStore:
		case b.isRaw(operands[0]):
			if from, to := b.addressOf(operands[0]), operands[1]; b.is(to, promoted) && !b.is(from, promoted) {
				c := b.classOf(to)
				c.loads = append(c.loads, int32(operands[0].N))
			} else if b.is(from, promoted) && !b.is(to, promoted) {
				c := b.classOf(from)
				c.stores = append(c.stores, int32(i))
			}
		case b.is(operands[1], promoted) && !isBlank(operands[0]) && operands[0].Kind != ir.IntValue:
			b.classOf(operands[1]).typed = true
		}
	}
}

// isBlank reports whether v is a constant without a type.
func isBlank(v ir.Value) bool {
	return v.Kind == ir.ZeroValue || v.Kind == ir.UndefValue || !isNotZero(v)
}

// defined returns the value that v was loaded from a variable as, if that has one store, or else v.
func (b *builder) defined(v ir.Value) ir.Value {
	for range maxDepth {
		if v.Kind != ir.InstrValue || b.body.Instrs[v.N].Op != ir.OpLoad || !b.is(b.addressOf(v), promoted) {
			break
		}
		store := b.values[b.addressOf(v).N].chain
		if store < 0 || b.values[store].chain >= 0 {
			break
		}
		v = b.body.Operands(&b.body.Instrs[store])[0]
	}
	return v
}

// moveThrough carries types from the memory that a variable's class is loaded from to the memory
// that it is stored in.
func (b *builder) moveThrough(variable ir.Value) {
	c := b.classes[int32(variable.N)]
	if c == nil || len(c.loads) == 0 || len(c.stores) == 0 {
		return
	}
	size := b.m.Type(variable.Type).StoreSize
	var between []ref
	if len(c.loads) == 1 {
		between = b.refs(b.addressOf(b.operand(c.loads[0])), 0)
	} else {
		between = []ref{refTo(b.g.NewNode())}
		for _, load := range c.loads {
			b.setOrigin(b.operand(load))
			b.copy(between, b.refs(b.addressOf(b.operand(load)), 0), size)
		}
	}
	for _, store := range c.stores {
		b.setOrigin(b.operand(store))
		b.copy(b.refs(b.body.Operands(&b.body.Instrs[store])[1], 0), between, size)
	}
}

// variableSlot returns the one field of a variable.
func variableSlot(m *ir.Module, at ir.ID) dsgraph.Slot {
	_, in := m.Instr(at)
	return (&shapes{m: m}).of(in.Elem).leaves[0].slot(at)
}
