package flow

import (
	"hash/maphash"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// A shift is the distance from one pointer to another: a constant, plus any multiple of a stride.
type shift struct{ offset, stride int64 }

func (s shift) plus(t shift) shift { return shift{s.offset + t.offset, gcd(s.stride, t.stride)} }

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// A root is a value that its function does not make from another: a parameter, a global, an alloca,
// a load from memory, the result of a call. A pointer is some root plus a shift.
type root struct {
	value ir.Value
	shift
	stopped bool // it is made from other values, but the walk was told to stop here
}

// maxRootWalk is the most values that one walk looks at. A walk that needs more gives an unknown root.
const maxRootWalk = 96

// A derivation is all that a pointer is made from.
type derivation struct {
	roots []root
	typed []root // the variables and casts on the way that give it a type, the nearest first
}

// roots returns what a pointer is made from, through variables, phis and GEPs. Null has no root. The
// caller must not change the result.
func (fn *function) roots(v ir.Value) []root { return fn.derivationOf(v).roots }

func (fn *function) derivationOf(v ir.Value) *derivation {
	if v.Kind != ir.InstrValue {
		return fn.derive(v, nil)
	}
	return remember(&fn.derivations[v.N], func() *derivation { return fn.derive(v, nil) })
}

// rootsUntil also takes a value with a declared type for a root if stop says so.
func (fn *function) rootsUntil(v ir.Value, stop func(ir.Value, shift) bool) []root {
	d := fn.derivationOf(v)
	stops := func(r root) bool { return stop(r.value, r.shift) }
	if i := slices.IndexFunc(d.typed, stops); i >= 0 {
		if len(d.roots) > 1 {
			return fn.derive(v, stop).roots
		}
		first := d.typed[i]
		first.stopped = true
		return []root{first}
	}
	if !slices.ContainsFunc(d.roots, stops) {
		return d.roots
	}
	roots := slices.Clone(d.roots)
	for i := range roots {
		roots[i].stopped = stops(roots[i])
	}
	return roots
}

func (fn *function) derive(v ir.Value, stop func(ir.Value, shift) bool) *derivation {
	d := &derivation{}
	var buffer [12]root
	var inputBuffer [4]root
	walk := append(buffer[:0], root{value: v})
	loopStride := int64(0)
	for i := 0; i < len(walk); i++ {
		current := walk[i]
		if isNoAddress(current.value) {
			continue
		}
		if stop != nil && stop(current.value, current.shift) {
			current.stopped = true
			d.roots = append(d.roots, current)
			continue
		}
		inputs, derived := fn.inputs(inputBuffer[:0], current.value)
		if len(walk)+len(inputs) > maxRootWalk {
			return &derivation{roots: []root{{}}}
		}
		if !derived {
			d.roots = append(d.roots, current)
		} else if fn.givesType(current.value) {
			d.typed = append(d.typed, current)
		}
		for _, input := range inputs {
			input.shift = input.plus(current.shift)
			known := slices.IndexFunc(walk, func(r root) bool { return fn.sameValue(r.value, input.value) })
			if known < 0 {
				walk = append(walk, input)
			} else {
				// Two ways to one value differ by what a loop such as "p++" adds in each round.
				loopStride = gcd(gcd(loopStride, input.stride), input.offset-walk[known].offset)
			}
		}
	}
	for _, list := range [][]root{d.roots, d.typed} {
		for i := range list {
			list[i].stride = gcd(list[i].stride, loopStride)
		}
	}
	return d
}

// givesType reports whether a value that is made from others has a declared type of its own.
func (fn *function) givesType(v ir.Value) bool {
	if v.Kind != ir.InstrValue || !fn.isVariableLoad(v) && fn.values.Cast(int32(v.N)) == nil {
		return false
	}
	return !fn.view(v).Outer.SaysNothing()
}

// sameValue also takes two loads for the same if they read one definition of a variable.
func (fn *function) sameValue(a, b ir.Value) bool {
	if a.Kind != ir.InstrValue || b.Kind != ir.InstrValue || fn.definitions == nil {
		return same(a, b)
	}
	return a.N == b.N || fn.definitions[a.N] != 0 && fn.definitions[a.N] == fn.definitions[b.N]
}

func same(a, b ir.Value) bool { return a.Kind == b.Kind && a.N == b.N }

func isNoAddress(v ir.Value) bool { return v.Kind == ir.ZeroValue || v.Kind == ir.UndefValue }

// inputs appends the values that v is directly made from. It reports false for a root.
func (fn *function) inputs(inputs []root, v ir.Value) (all []root, derived bool) {
	m := fn.p.m
	x, _ := m.Expr(fn.Function, v)
	switch x.Op {
	case ir.OpGEP:
		input := root{value: x.Operands[0]}
		for step := range m.Steps(x) {
			input.shift = input.plus(shift{step.Offset, step.Stride})
		}
		return append(inputs, input), true
	case ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpFreeze:
		return append(inputs, root{value: x.Operands[0]}), true
	case ir.OpIntToPtr:
		return fn.inputsOfInteger(inputs, x.Operands[0])
	case ir.OpSelect:
		return append(inputs, root{value: x.Operands[1]}, root{value: x.Operands[2]}), true
	case ir.OpPhi:
		for k := 0; k < len(x.Operands); k += 2 {
			inputs = append(inputs, root{value: x.Operands[k]})
		}
		return inputs, true
	case ir.OpLoad:
		if !fn.isVariableLoad(v) {
			break
		}
		var buffer [8]int32
		for _, store := range fn.reachingStores(buffer[:0], v) {
			inputs = append(inputs, root{value: fn.operand(store, 0)})
		}
		return inputs, true
	case ir.OpCall, ir.OpInvoke:
		if c := fn.callOf(v); c != nil && c.returned.value.Kind != ir.NoValue {
			return append(inputs, c.returned), true
		}
	default:
	}
	return inputs, false
}

// inputsOfInteger follows a pointer that was only kept in an integer, as in (T *)(uintptr_t)p.
func (fn *function) inputsOfInteger(inputs []root, v ir.Value) (all []root, derived bool) {
	x, _ := fn.p.m.Expr(fn.Function, fn.defined(v))
	if x.Op == ir.OpPtrToInt && fn.p.m.Type(v.Type).Size == fn.p.m.Layout.PointerSize {
		return append(inputs, root{value: x.Operands[0]}), true
	}
	return inputs, false
}

// onlyRoot returns the root of a pointer that has just one.
func (fn *function) onlyRoot(v ir.Value) (root, bool) {
	roots := fn.roots(v)
	if len(roots) != 1 || roots[0].value.Kind == ir.NoValue {
		return root{}, false
	}
	return roots[0], true
}

// maxChain bounds a walk along single operands, which code that never runs can make circular.
const maxChain = 32

// defined returns what v is a copy of, through the variables that one store reaches.
func (fn *function) defined(v ir.Value) ir.Value {
	for range maxChain {
		if cast := fn.instr(v, ir.OpBitCast); cast != nil && fn.p.isPointer(v) {
			v = fn.Operands(cast)[0]
			continue
		}
		if !fn.isVariableLoad(v) || fn.definitions[v.N] <= 0 {
			break
		}
		v = fn.operand(int32(fn.definitions[v.N]), 0)
	}
	return v
}

// number returns what an integer is a copy of, through variables and changes of width.
func (fn *function) number(v ir.Value) ir.Value {
	for range maxChain {
		v = fn.defined(v)
		x, _ := fn.p.m.Expr(fn.Function, v)
		if x.Op != ir.OpZExt && x.Op != ir.OpSExt && x.Op != ir.OpTrunc {
			break
		}
		v = x.Operands[0]
	}
	return v
}

// constant returns the value of an integer that is a constant.
func (fn *function) constant(v ir.Value) (int64, bool) {
	v = fn.number(v)
	return v.N, v.Kind == ir.IntValue
}

// A spelling stands for the expression that gives an address. Unoptimised code loads "s->next" anew
// for each use, and all those loads have one spelling.
type spelling struct {
	base uint64 // a hash
	shift
}

var spellingSeed = maphash.MakeSeed()

// spell returns the spelling of a pointer, and the value at its base.
func (fn *function) spell(v ir.Value) (spelling, ir.Value) {
	const depth = 4 // of the loads that are looked through
	if v.Kind != ir.InstrValue {
		return fn.spellWithin(v, depth)
	}
	known := remember(&fn.spellings[v.N], func() *spelled {
		s, base := fn.spellWithin(v, depth)
		return &spelled{s, base}
	})
	return known.spelling, known.base
}

// spelled is the answer of spell.
type spelled struct {
	spelling spelling
	base     ir.Value
}

func (fn *function) spellWithin(v ir.Value, depth int) (s spelling, base ir.Value) {
	for range maxChain {
		address := fn.p.m.Decompose(fn.Function, v)
		s.shift = s.plus(shift{address.Offset, address.Stride})
		v = fn.defined(address.Base)
		if same(v, address.Base) {
			break
		}
	}
	identity := [4]int64{int64(v.Kind), v.N}
	switch load := fn.instr(v, ir.OpLoad); {
	case load == nil || depth == 0:
	case fn.isVariableLoad(v):
		identity = [4]int64{-1, int64(fn.definitions[v.N])}
	default:
		address, _ := fn.spellWithin(fn.Operands(load)[0], depth-1)
		identity = [4]int64{-2, int64(address.base), address.offset, address.stride}
	}
	s.base = maphash.Comparable(spellingSeed, identity)
	return s, v
}
