package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A directCall is a call of a function with a body.
type directCall struct {
	at     ir.ID
	callee *function
	dsgraph.Signature
}

func (b *builder) call(v ir.Value, in *ir.Instr) {
	called, args := b.body.Callee(in), b.body.Args(in)
	id := b.callee(called)
	if id == ir.NoID || !isIntrinsic(&b.m.Globals[id]) {
		b.unseen(ir.Value{}, b.body.Bundles(in), UnknownInstr)
	}
	switch {
	case called.Kind == ir.AsmValue:
		b.unseen(v, args, Assembly)
	case id == ir.NoID:
		s := b.actuals(v, in, -1)
		b.callThrough(b.refs(called, 0), s, false)
		b.propose(v, s, nil, args)
	case b.symbols[id].marker || b.isArithmetic(v):
	case b.symbols[id].model != nil:
		b.applyModel(b.symbols[id].model, b.arguments(args), b.results(v), b.shapes.of(v.Type))
	case b.symbols[id].function != nil:
		callee := b.symbols[id].function
		s := b.actuals(v, in, len(callee.body.Params))
		b.calls = append(b.calls, directCall{b.at, callee, s})
		if callee.component != b.fn.component && callee.sources != nil {
			b.propose(v, s, callee, args)
		}
	case !b.intrinsic(b.m.Globals[id].Name, v, args):
		b.unseen(v, args, UnseenCall)
	}
}

// actuals returns the cells of a call. The callee names some parameters, or -1 if that is not known.
func (b *builder) actuals(v ir.Value, in *ir.Instr, named int) dsgraph.Signature {
	args := b.body.Args(in)
	if named < 0 {
		named = len(b.m.Type(in.Elem).Fields)
	}
	s := dsgraph.Signature{Results: b.results(v), Params: make([]dsgraph.Cell, len(args))}
	for i, arg := range args {
		s.Params[i] = b.passed(arg)
		if i >= named && b.body.ByVal(in, i) != ir.NoType {
			// The callee finds the contents among its variadic arguments or, on some targets, their address.
			b.g.Unify(s.Params[i], b.add(b.refs(arg, 0), b.bytes(max(b.m.Type(b.body.ByVal(in, i)).Size, 1), dsgraph.Wants), Read))
		}
	}
	if rest := b.fn.signature.Rest; in.Flags&ir.MustTail != 0 && rest.Node != 0 {
		const forwarded = 32 // a thunk passes on the arguments that it does not name
		s.Params = append(s.Params, slices.Repeat([]dsgraph.Cell{rest}, forwarded)...)
	}
	return s
}

// callThrough adds a call of whatever some refs point to.
func (b *builder) callThrough(refs []ref, s dsgraph.Signature, callback bool) {
	for _, r := range refs {
		if r.node == computed {
			r = refTo(b.outside(Forged))
		}
		b.fn.targets = append(b.fn.targets, target{b.at, r.node, callback})
		own := dsgraph.Signature{Results: slices.Clone(s.Results), Params: slices.Clone(s.Params)}
		b.g.Defer(dsgraph.Call{At: b.g.At, Target: dsgraph.Cell{Node: r.node}, Signature: own})
	}
	if len(refs) == 0 {
		b.fn.targets = append(b.fn.targets, target{b.at, 0, callback})
	}
}

// standIn builds the body of a function that is called through a pointer and has none, or a model.
func (b *builder) standIn(fn *function) {
	b.begin(fn)
	t, s := b.m.Type(b.m.Globals[fn.id].Type), &fn.signature
	*s = dsgraph.Signature{Results: make([]dsgraph.Cell, b.shapes.of(t.Elem).lanes), Params: make([]dsgraph.Cell, len(t.Fields))}
	switch sym := &b.symbols[fn.id]; {
	case sym.marker:
	case sym.model == nil:
		s.Results = make([]dsgraph.Cell, maxLanes)
		b.escapeAll(s, cause(UnseenCall, fn.id))
	default:
		for k := range s.Results {
			s.Results[k] = b.g.NewNode()
		}
		b.applyModel(sym.model, b.formals(s, t), s.Results, b.shapes.of(t.Elem))
	}
}

// formals gives a signature a new node for each parameter of a type, and returns them as arguments.
func (b *builder) formals(s *dsgraph.Signature, t *ir.Type) []argument {
	var args []argument
	for i, param := range t.Fields {
		s.Params[i] = b.g.NewNode()
		args = append(args, argument{refs: []ref{refTo(s.Params[i])}, isPointer: b.shapes.of(param).pointers})
	}
	if t.Variadic {
		s.Rest = b.g.NewNode()
		args = append(args, argument{refs: []ref{refTo(s.Rest)}, isPointer: true})
	}
	return args
}
