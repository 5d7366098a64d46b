package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// Storage has no type until it is claimed. An allocator of the program's own hands out storage that
// the flow would otherwise trace back into its slabs and free lists, so it is recognised by its
// callers: they pass a size, and use the result as a type of that size.

// An allocator is a function that returns fresh memory.
type allocator struct {
	sizes []int // the parameters whose product is the size; none if that is not known
}

// An allocation is a call of an allocator.
type allocation struct {
	Allocation
	size    int64 // in bytes, or -1 if it is no constant
	element int64 // the constant that a variable size is a multiple of, or 1
}

// findAllocators recognises the allocators of the program, and marks the calls of all allocators.
func (p *program) findAllocators() {
	results := map[*call][]*claim{}
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			if made := c.callUnder(); made != nil {
				results[made] = append(results[made], c)
			}
		}
		for _, c := range fn.calls {
			if c.assigned != nil {
				results[c] = append(results[c], c.assigned)
			}
		}
	}
	for _, fn := range p.functions {
		if fn.mayAllocate() {
			fn.allocator = fn.allocatorByCallers(results)
		}
	}
	// A wrapper of a wrapper takes another round.
	const rounds = 4
	for range rounds {
		for _, fn := range p.functions {
			if fn.allocator == nil && fn.mayAllocate() && fn.signature().Result.Elem().SaysNothing() {
				fn.allocator = fn.allocatorByResults()
			}
		}
	}
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			if sizes, multiple, ok := c.allocates(); ok && !c.onlyLooksUp() {
				c.allocation = newAllocation(c, sizes, multiple)
			}
		}
	}
}

func (fn *function) mayAllocate() bool {
	if fn.p.bodyOf(fn.ID) == nil || len(fn.returns) == 0 || !fn.p.isPointer(fn.operand(fn.returns[0], 0)) {
		return false
	}
	return slices.ContainsFunc(fn.Params, func(param ir.Param) bool { return fn.p.m.Type(param.Type).Kind == ir.TypeInt })
}

// callUnder returns the call whose result a cast is of, or nil.
func (c *claim) callUnder() *call {
	if c.Kind != Cast || c.probes {
		return nil
	}
	r, ok := c.fn.onlyRoot(c.Pointer)
	offset := r.offset + c.Offset
	// In optimised code a constant offset is as likely that of a member as that of an element.
	isElement := c.Type.Size > 0 && offset%c.Type.Size == 0 && c.fn.values.Unoptimized
	if !ok || offset < 0 || offset != 0 && !isElement {
		return nil
	}
	return c.fn.callOf(r.value)
}

// allocatorByCallers looks for a parameter that most callers set to the size of what they cast to.
func (fn *function) allocatorByCallers(results map[*call][]*claim) *allocator {
	for k, param := range fn.Params {
		if fn.p.m.Type(param.Type).Kind != ir.TypeInt {
			continue
		}
		agree, disagree := 0, 0
		for _, c := range fn.callers {
			if len(results[c]) == 0 {
				continue
			}
			factor, isConstant := c.fn.factorOf(c.arg(k))
			isSize := func(use *claim) bool {
				return use.Type.Size > 1 && factor%use.Type.Size == 0 && (!isConstant || factor == use.Type.Size)
			}
			switch {
			case factor > 1 && slices.ContainsFunc(results[c], isSize):
				agree++
			case isConstant && factor < results[c][0].Type.Size:
				disagree++
			}
		}
		if agree > disagree && !fn.usesAsIndex(k) {
			if own := fn.allocatorByResults(); own != nil && own.sizes != nil {
				return own
			}
			if fn.hasOtherCount(k) || fn.multiplies(k) {
				return &allocator{}
			}
			return &allocator{sizes: []int{k}}
		}
	}
	return nil
}

// hasOtherCount reports whether another parameter may multiply the size, as in calloc.
func (fn *function) hasOtherCount(k int) bool {
	for other, param := range fn.Params {
		if other != k && param.Type == fn.Params[k].Type {
			return true
		}
	}
	return false
}

// multiplies reports whether a parameter is the size of one element rather than that of the block.
func (fn *function) multiplies(k int) bool {
	isParam := func(v ir.Value) bool { return same(fn.number(v), ir.Value{Kind: ir.ParamValue, N: int64(k)}) }
	return slices.ContainsFunc(fn.Instrs, func(in ir.Instr) bool {
		return in.Op == ir.OpMul && slices.ContainsFunc(fn.Operands(&in), isParam)
	})
}

// usesAsIndex tells "vector_at(v, 4)" from "allocate(4)".
func (fn *function) usesAsIndex(k int) bool {
	isParam := func(v ir.Value) bool { return same(fn.number(v), ir.Value{Kind: ir.ParamValue, N: int64(k)}) }
	for i := range int32(len(fn.Instrs)) {
		x, _ := fn.p.m.Expr(fn.Function, fn.result(i))
		if x.Op != ir.OpGEP {
			continue
		}
		for step := range fn.p.m.Steps(x) {
			product := fn.instr(fn.number(step.Index), ir.OpMul)
			if step.Stride > 1 && isParam(step.Index) || product != nil && slices.ContainsFunc(fn.Operands(product), isParam) {
				return true
			}
		}
	}
	return false
}

// allocatorByResults recognises a function whose results all come from allocators, and that passes on
// the size.
func (fn *function) allocatorByResults() *allocator {
	var found *allocator
	for _, at := range fn.returns {
		for _, r := range fn.roots(fn.operand(at, 0)) {
			c := fn.callOf(r.value)
			if c == nil || r.shift != (shift{}) {
				return nil
			}
			factors, multiple, ok := c.allocates()
			if !ok {
				return nil
			}
			own := &allocator{}
			if multiple == 1 {
				own.sizes = fn.parametersAmong(factors)
			}
			if found != nil && !slices.Equal(found.sizes, own.sizes) {
				own.sizes = nil
			}
			found = own
		}
	}
	if found != nil && found.sizes == nil && fn.signature().Result.Elem() != nil {
		return nil // it makes a string or one kind of object
	}
	return found
}

// parametersAmong returns the parameters whose product is that of some factors, or nil.
func (fn *function) parametersAmong(factors []ir.Value) []int {
	var params []int
	for i := 0; i < len(factors) && i < maxChain; i++ {
		v := fn.withoutMinimum(fn.number(factors[i]))
		product := fn.instr(v, ir.OpMul)
		switch {
		case v.Kind == ir.ParamValue:
			params = append(params, int(v.N))
		case product != nil:
			factors = append(slices.Clip(factors), fn.Operands(product)...)
		case v.Kind != ir.IntValue || v.N != 1:
			return nil
		}
	}
	return params
}

// withoutMinimum turns "size ? size : 1" into size.
func (fn *function) withoutMinimum(v ir.Value) ir.Value {
	if fn.instr(v, ir.OpPhi) == nil && fn.instr(v, ir.OpSelect) == nil && !fn.isVariableLoad(v) {
		return v
	}
	choices, _ := fn.inputs(nil, v)
	choices = slices.DeleteFunc(choices, func(r root) bool { return r.value.Kind == ir.IntValue && r.value.N == 1 })
	if len(choices) != 1 {
		return v
	}
	return fn.number(choices[0].value)
}

// allocates reports whether every target of a call returns fresh memory, and gives the size as
// multiple times the product of some arguments.
func (c *call) allocates() (factors []ir.Value, multiple int64, ok bool) {
	p := c.fn.p
	if c.callback || c.virtual || !p.isPointer(c.fn.result(c.at)) {
		return nil, 0, false
	}
	var sizes []int
	multiple = 1
	for i, id := range c.targets {
		var own []int
		fresh := p.symbols[id].model.Allocation()
		callee := p.bodyOf(id)
		switch {
		case fresh != nil:
			if !fresh.N.Any && !fresh.N.Words {
				own = fresh.N.Args
				multiple = fresh.N.Factor
			}
		case callee != nil && callee.allocator != nil:
			own = callee.allocator.sizes
		default:
			return nil, 0, false
		}
		if i > 0 && !slices.Equal(own, sizes) {
			own = nil
		}
		sizes = own
	}
	for _, k := range sizes {
		if k >= len(c.args) {
			return nil, multiple, true
		}
		factors = append(factors, c.args[k])
	}
	return factors, multiple, len(c.targets) > 0
}

// onlyLooksUp recognises "lookup(table, key, 0)", where a size would have asked for a new item.
func (c *call) onlyLooksUp() bool {
	callee := c.fn.p.bodyOf(c.direct)
	if callee == nil || len(callee.allocator.sizes) != 1 {
		return false
	}
	size, isConstant := c.fn.constant(c.arg(callee.allocator.sizes[0]))
	return isConstant && size == 0
}

func newAllocation(c *call, factors []ir.Value, multiple int64) *allocation {
	a := &allocation{Allocation: Allocation{At: c.fn.id(c.at), Factors: factors, Multiple: multiple}, size: -1, element: multiple}
	allConstant := len(factors) > 0
	for _, v := range factors {
		factor, isConstant := c.fn.factorOf(v)
		a.element = product(a.element, factor)
		allConstant = allConstant && isConstant
	}
	if allConstant {
		a.size = a.element
	}
	return a
}

// typeAllocations gives each allocation of the function the type of the first claim on it.
func (fn *function) typeAllocations() {
	first := map[*allocation][]*claim{}
	for _, c := range fn.claims {
		c.frees = c.linksFreeStorage()
		c.retypes = c.retypes || c.frees
		c.Fresh = c.retypes
		made := c.callUnder()
		if made == nil || made.allocation == nil {
			continue
		}
		a := made.allocation
		// A later claim may still name the whole of which an earlier one named the header.
		conflicts := func(before *claim) bool {
			return fn.dominates(int32(before.Cast-fn.First), c.at) && srctype.Fits(c.Type, 0, before.Type).Wrong()
		}
		if !c.retypes && slices.ContainsFunc(first[a], conflicts) {
			continue
		}
		c.Fresh = true
		c.Fault = a.tooSmallFor(c)
		first[a] = append(first[a], c)
	}
	for _, c := range fn.calls {
		if c.allocation == nil {
			continue
		}
		claims := first[c.allocation]
		if len(claims) == 0 && c.assigned != nil {
			claims = append(claims, c.assigned)
		}
		c.allocation.takeType(claims)
	}
}

// takeType chooses the claimed type that holds all the others, if there is one.
func (a *allocation) takeType(claims []*claim) {
	for _, c := range claims {
		misfits := func(other *claim) bool { return !srctype.Fits(c.Type, 0, other.Type).Holds() }
		if slices.ContainsFunc(claims, misfits) || c.Type.Size == 0 {
			continue
		}
		// One word that is stored in a larger block says little about the rest.
		if c.Type.IsScalar() && c.Type.Coarse && a.element%c.Type.Size != 0 {
			return
		}
		a.Type = c.Type
		a.Exact = len(a.Factors) > 0 && a.element == c.Type.Size && !c.Type.Flexible()
		return
	}
}

// tooSmallFor returns the fault of a claim that does not fit in the allocation, or nil.
func (a *allocation) tooSmallFor(c *claim) *Fault {
	t := c.Type
	size := a.size
	if size < 0 && a.element > 1 && (t.IsScalar() || a.element >= 4 && !t.Coarse) && !t.Flexible() {
		size = a.element // n * sizeof(short) for an array of int
	}
	if size <= 0 || size >= t.Size {
		return nil
	}
	// A struct may be cut short on purpose if it ends in an array or a union whose rest is never used.
	if c.Extent <= size && endsLoosely(t, size) {
		return nil
	}
	// The size of a struct that only TBAA describes is a guess.
	if t.Coarse && t.IsRecord() && !c.fn.values.Unoptimized {
		return nil
	}
	return &Fault{Origin: a.At, Site: a.At, Size: size, Use: c.At, Certain: a.size > 0}
}

// endsLoosely reports whether the bytes of t from an offset on belong to an array or a union at its end.
func endsLoosely(t *srctype.Type, offset int64) bool {
	if t.Kind == srctype.Union {
		return true
	}
	members := t.Members()
	if len(members) == 0 {
		return false
	}
	last := members[len(members)-1]
	return last.Offset <= offset && (last.Type.Kind == srctype.Array || endsLoosely(last.Type, offset-last.Offset))
}

// siteType returns the type of a global, an alloca or an allocation, and whether that is all it holds.
func (p *program) siteType(at ir.ID) (t *srctype.Type, exact bool) {
	body, in := p.m.Instr(at)
	if body == nil {
		return p.types.OfGlobal(at), true
	}
	fn := p.symbols[body.ID].function
	index := int32(at - body.First)
	if in.Op == ir.OpAlloca {
		return fn.view(fn.result(index)).Outer, true
	}
	if c := fn.callAt(index); c != nil && c.allocation != nil {
		return c.allocation.Type, c.allocation.Exact
	}
	return nil, false
}
