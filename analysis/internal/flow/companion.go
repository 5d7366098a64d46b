package flow

import "github.com/dsa-analysis/dsa/ir"

// A companion is a value that is loaded beside a pointer and tells what the pointer is: the function
// that gets it as its context, or a tag.
//
//	h->callback(h->context);
//	if (m->kind == TEXT) use((struct text *)m->payload);
//
// Where the two are stored together as well, only the stores with the right companion count.
type companion struct {
	address spelling
	global  bool
	accepts func(ir.Value) bool
	test    ir.ID // the branch on the tag, or 0

	// What the route was before it met the call of this companion.
	ambiguous, guessed bool
}

func newCompanion(fn *function, load *ir.Instr, accepts func(ir.Value) bool) *companion {
	address, base := fn.spell(fn.Operands(load)[0])
	return &companion{address: address, global: base.Kind == ir.GlobalValue, accepts: accepts}
}

// tagBeside returns the companion that is tested before an instruction and lies beside an address.
func (fn *function) tagBeside(address ir.Value, at int32) *companion {
	beside, _ := fn.spell(address)
	for _, t := range fn.exactTests(at) {
		load := fn.instr(t.subject, ir.OpLoad)
		if load == nil || fn.isVariableLoad(t.subject) {
			continue
		}
		c := newCompanion(fn, load, func(v ir.Value) bool { return v.Kind == ir.IntValue && t.admits(v.N) })
		if c.address.base == beside.base {
			c.test = fn.id(t.at)
			return c
		}
	}
	return nil
}

// A pairing is a companion with the value that is stored as it.
type pairing struct {
	*companion
	value ir.Value
}

// beside finds the store of the companion that goes with the store of a pointer, which was loaded
// from some address. It returns nil if there is none.
func (c *companion) beside(loaded spelling, st *store) *pairing {
	if c == nil {
		return nil
	}
	wanted := c.address
	if c.address.base == loaded.base {
		wanted = st.spelling()
		wanted.offset += c.address.offset - loaded.offset
	} else if !c.global || st.fn == st.fn.p.globals {
		return nil
	}
	if other := st.fn.storeNear(st.index, st.at, wanted); other != nil {
		return &pairing{c, other.value}
	}
	return nil
}

// paired returns a route on which the companion is known to be the wanted one.
func (p *pairing) paired(r route) route {
	if p.test != 0 {
		r.settled = p.test
	} else {
		r.ambiguous = p.ambiguous
		r.guessed = p.guessed
	}
	return r
}

func (st *store) spelling() spelling {
	s, _ := st.fn.spell(st.address)
	s.offset += st.offset
	return s
}

// storeNear returns the store to an address that is nearest to an instruction and runs whenever that
// does. The stores from some index on follow the instruction.
func (fn *function) storeNear(index int, at int32, address spelling) *store {
	const reach = 12
	var nearest *store
	for _, other := range fn.stores[max(0, index-reach):min(len(fn.stores), index+reach)] {
		if nearest != nil && distance(other.at, at) >= distance(nearest.at, at) {
			continue
		}
		if s := other.spelling(); s.base == address.base && s.offset == address.offset && fn.runTogether(other.at, at) {
			nearest = other
		}
	}
	return nearest
}

func distance(a, b int32) int32 { return max(a-b, b-a) }

// runTogether reports whether no branch lies between two instructions, but for those of exceptions.
func (fn *function) runTogether(a, b int32) bool {
	if a == b || fn == fn.p.globals {
		return a == b
	}
	first, last := fn.BlockOf(min(a, b)), fn.BlockOf(max(a, b))
	for range maxChain {
		if first == last {
			return true
		}
		from := fn.cfg().Predecessors(last)
		if len(from) != 1 || len(fn.cfg().Successors(from[0])) > 1 && fn.Terminator(from[0]).Op != ir.OpInvoke {
			break
		}
		last = from[0]
	}
	return false
}
