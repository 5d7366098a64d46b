package lower

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// findSources lists the calls that the function's results come from, if each of them may allocate.
// The solver then decides whether the function is an allocation wrapper.
func (l *lowerer) findSources() {
	g := &l.Module.Globals[l.body.ID]
	result := l.Module.Type(l.Module.Type(g.Type).Elem)
	if result.Kind != ir.TypePointer || l.replaceable(g) {
		return
	}
	f := &l.out.draft
	var sources []Source
	for i := range f.Ops {
		if f.Ops[i].Kind != Return {
			continue
		}
		for _, r := range f.Refs(f.Ops[i].Value) {
			source, ok := l.sourceOf(r)
			if !ok {
				return
			}
			known := slices.IndexFunc(sources, func(s Source) bool { return s.At == source.At })
			switch {
			case known >= 0:
				sources[known].AtStart = sources[known].AtStart && source.AtStart
			case len(sources) >= max(l.limits.Refs, 1):
				return
			default:
				sources = append(sources, source)
			}
		}
	}
	f.Sources = sources
}

// sourceOf returns the call that a ref is the result of, or lies a constant distance behind. It
// reports false if there is none that may allocate.
func (l *lowerer) sourceOf(r Ref) (Source, bool) {
	root := l.out.root(r)
	if root.Kind != Instruction || !r.Exact() || r.Base.Lo < 0 {
		return Source{}, false
	}
	in := &l.body.Instrs[root.Index]
	if !in.Op.IsCall() || l.Module.Type(in.Type).Kind != ir.TypePointer {
		return Source{}, false
	}
	source := Source{At: l.idOf(root.Index), Call: -1, AtStart: r.Offsets().Lo == 0}
	if callee := l.Callee(l.body.Callee(in)); callee != ir.NoID && l.Symbols[callee].Model != nil {
		fresh := l.Symbols[callee].Model.Allocation()
		if fresh == nil {
			return Source{}, false
		}
		source.Size = l.substitute(fresh.N, l.arguments(l.body.Args(in)))
		return source, true
	}
	byPlace := func(call CallSite, at ir.ID) int { return cmp.Compare(call.At, at) }
	call, found := slices.BinarySearchFunc(l.out.draft.Calls, source.At, byPlace)
	source.Call = int32(call)
	return source, found
}

// sizes returns the values of the integers among some arguments, where anything is known of them.
func (l *lowerer) sizes(args []ir.Value) (sizes []Size) {
	for i, arg := range args {
		if l.Module.Type(arg.Type).Kind != ir.TypeInt {
			continue
		}
		count := model.Count{Factor: 1}
		l.multiply(&count, arg, maxDepth)
		if !count.Any {
			sizes = append(sizes, Size{i, count})
		}
	}
	return sizes
}

// substitute returns a count over the arguments of a call as a count over the function's parameters.
func (s *survey) substitute(c model.Count, args []argument) model.Count {
	product := model.Count{Factor: c.Factor, Any: c.Any}
	if c.Words {
		product.Factor *= s.Module.Layout.PointerSize
	}
	for _, i := range c.Args {
		if i < len(args) && args[i].value.Kind != ir.NoValue {
			s.multiply(&product, args[i].value, maxDepth)
		} else {
			product.Any = true
		}
	}
	return product
}

// multiply multiplies a count by the integer v.
func (s *survey) multiply(c *model.Count, v ir.Value, depth int) {
	v = s.definition(v)
	x, _ := s.expr(v)
	n, isConstant := s.constant(v)
	cannotWrap := x.Flags&(ir.NSW|ir.NUW) != 0 || s.width(v) >= 64
	switch {
	case isConstant && n >= 0 && n < huge/max(c.Factor, -c.Factor, 1):
		c.Factor *= n
	case v.Kind == ir.ParamValue && len(c.Args) < maxDepth:
		c.Args = append(c.Args, int(v.N))
	case depth > 0 && (x.Op == ir.OpZExt || x.Op == ir.OpSExt):
		s.multiply(c, x.Operands[0], depth-1)
	case depth > 0 && x.Op == ir.OpMul && cannotWrap:
		s.multiply(c, x.Operands[0], depth/2)
		s.multiply(c, x.Operands[1], depth/2)
	default:
		c.Any = true
	}
}

// SizeAt returns a count over the parameters of a call's callee as a count over its caller's.
func (call *CallSite) SizeAt(c model.Count) model.Count {
	product := model.Count{Factor: c.Factor, Any: c.Any}
	for _, arg := range c.Args {
		i := slices.IndexFunc(call.Sizes, func(s Size) bool { return s.Arg == arg })
		if i < 0 {
			product.Any = true
			continue
		}
		given := call.Sizes[i].Count
		if given.Factor >= huge/max(product.Factor, 1) || len(product.Args)+len(given.Args) > maxDepth {
			product.Any = true
			continue
		}
		product.Factor *= given.Factor
		product.Args = append(product.Args, given.Args...)
	}
	return product
}
