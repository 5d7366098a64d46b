package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A wrapper is a function whose results all come from allocators or other wrappers. Cloning keeps
// its callers' objects apart like any others; recognising it only gives them sites of their own.
// A call through a pointer may turn out to allocate, so it is proposed first and confirmed later.

var anyCount = model.Count{Factor: 1, Any: true}

// substitute returns a count over the arguments of a call as one over the caller's parameters.
func (b *builder) substitute(c model.Count, args []argument) model.Count {
	out := model.Count{Factor: c.Factor, Any: c.Any}
	if c.Words {
		out.Factor *= b.m.Layout.PointerSize
	}
	for _, i := range c.Args {
		if i < len(args) && args[i].value.Kind != ir.NoValue {
			b.multiply(&out, args[i].value, maxDepth)
		} else {
			out.Any = true
		}
	}
	return out
}

func (b *builder) multiply(c *model.Count, v ir.Value, depth int) {
	v = b.defined(v)
	x, _ := b.expr(v)
	switch n, isConstant := b.constant(v); {
	case isConstant && n >= 0 && n < huge/max(c.Factor, -c.Factor, 1):
		c.Factor *= n
	case v.Kind == ir.ParamValue && len(c.Args) < maxDepth:
		c.Args = append(c.Args, int(v.N))
	case depth > 0 && (x.op == ir.OpZExt || x.op == ir.OpSExt):
		b.multiply(c, x.operands[0], depth-1)
	case depth > 0 && x.op == ir.OpMul && (x.flags&(ir.NSW|ir.NUW) != 0 || b.width(v) >= 64):
		b.multiply(c, x.operands[0], depth/2)
		b.multiply(c, x.operands[1], depth/2)
	default:
		c.Any = true
	}
}

// propose makes a call a site, in case its callee allocates. The callee is nil if it is not known.
func (b *builder) propose(v ir.Value, s dsgraph.Signature, callee *function, args []ir.Value) {
	if b.m.Type(v.Type).Kind != ir.TypePointer {
		return
	}
	size := int64(-1)
	if callee != nil && !callee.size.Any {
		size = (&application{builder: b, args: b.numbers(args)}).count(callee.size)
	}
	b.g.Allocate(s.Results[0], dsgraph.Site(b.g.At, 0), size, 0)
	b.fn.sites = append(b.fn.sites, site{at: b.at, class: Heap, size: size, cell: s.Results[0], proposed: true})
}

func (b *builder) numbers(values []ir.Value) []argument {
	args := make([]argument, len(values))
	for i, v := range values {
		args[i].value = v
	}
	return args
}

// findSources decides whether the function may be a wrapper.
func (b *builder) findSources() {
	g := &b.m.Globals[b.fn.id]
	if b.m.Type(b.m.Type(g.Type).Elem).Kind != ir.TypePointer || b.replaceable(g) {
		return
	}
	var sources []ir.ID
	size := anyCount
	for i := range b.body.Instrs {
		in := &b.body.Instrs[i]
		if in.Op != ir.OpRet || len(b.body.Operands(in)) == 0 {
			continue
		}
		for _, r := range b.appendAll(nil, b.body.Operands(in)[0]) {
			root := b.rootOf(r.node)
			at := b.body.First + ir.ID(root.N)
			if root.Kind != ir.InstrValue || !r.exact() || r.base.Lo < 0 {
				return
			}
			if slices.Contains(sources, at) {
				continue
			}
			own, ok := b.allocates(&b.body.Instrs[root.N])
			if !ok || len(sources) == maxRefs {
				return
			}
			if r.place().Lo != 0 || sources != nil && (own.Any || own.Factor != size.Factor || !slices.Equal(own.Args, size.Args) || size.Any) {
				own = anyCount
			}
			sources, size = append(sources, at), own
		}
	}
	b.fn.sources, b.fn.size = sources, size
}

// allocates reports whether an instruction may be a call that returns fresh memory, and of what size.
func (b *builder) allocates(in *ir.Instr) (model.Count, bool) {
	if !in.Op.IsCall() || b.body.Callee(in).Kind == ir.AsmValue || b.m.Type(in.Type).Kind != ir.TypePointer {
		return anyCount, false
	}
	id := b.callee(b.body.Callee(in))
	if id == ir.NoID {
		return anyCount, true
	}
	if fresh := allocation(b.symbols[id].model); fresh != nil {
		return b.substitute(fresh.N, b.numbers(b.body.Args(in))), true
	}
	if callee := b.bodyOf(id); callee != nil && callee.component != b.fn.component && callee.sources != nil {
		return b.substitute(callee.size, b.numbers(b.body.Args(in))), true
	}
	return anyCount, false
}

// An allocating is what a call does, once its callees are known.
type allocating uint8

const (
	undecided allocating = iota
	borrows              // some result is not fresh
	wraps                // each callee is a wrapper
	allocates            // a callee is an allocator
)

// confirm decides whether a proposed site is one.
func (r *Result) confirm(at ir.ID, decided map[ir.ID]allocating) allocating {
	if known := decided[at]; known != undecided {
		return known
	}
	decided[at] = borrows // a cycle allocates nothing
	call := r.Callees(at)
	verdict := wraps
	if call.External || len(call.Callees) == 0 {
		verdict = borrows
	}
	for _, id := range call.Callees {
		fn := r.bodyOf(id)
		if isAllocator(r.symbols[id].model) {
			verdict = allocates
			break
		}
		if fn == nil || fn.sources == nil || slices.ContainsFunc(fn.sources, func(source ir.ID) bool { return r.confirm(source, decided) == borrows }) {
			verdict = borrows
		}
	}
	decided[at] = verdict
	return verdict
}
