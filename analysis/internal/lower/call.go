package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// call lowers a call, invoke or callbr, whose result is v.
func (l *lowerer) call(v ir.Value, in *ir.Instr) {
	called := l.body.Callee(in)
	args := l.body.Args(in)
	callee := l.Callee(called)
	if callee == ir.NoID || !l.Module.Globals[callee].IsIntrinsic() {
		l.unseen(ir.Value{}, l.body.Bundles(in), UnknownInstr)
	}
	if called.Kind == ir.AsmValue {
		l.out.draft.CallsUnseen = true
		l.unseen(v, args, Assembly)
		l.escapeNamed(l.Module.Assembly(l.out.at))
		return
	}
	if callee == ir.NoID {
		call := l.callSite(v, in, len(l.Module.Type(in.Elem).Fields))
		call.Target = l.out.address(l.refs(called, 0))
		call.Dispatch = l.dispatchOf(in)
		l.out.emitCall(call)
		return
	}
	symbol := &l.Symbols[callee]
	g := &l.Module.Globals[callee]
	switch {
	case symbol.IsMarker || l.isArithmeticCall(v):
	case symbol.Model != nil:
		l.applyModel(symbol.Model, l.arguments(args), l.resultRoots(v), l.shapeOf(v))
	case g.Body != nil:
		call := l.callSite(v, in, len(g.Body.Params))
		call.Callee = callee
		if named := len(g.Body.Params); symbol.printer != nil && named <= len(args) {
			call.Args = call.Args[:named]
			l.applyPrinter(symbol.printer, args, named)
		}
		if call.ReturnsPointer {
			call.Sizes = l.sizes(args)
		}
		l.out.emitCall(call)
	case !l.intrinsic(g.Name, v, args):
		l.out.draft.CallsUnseen = true
		l.unseen(v, args, UnseenCall)
	}
}

// callSite returns the arguments and results of a call, whose callee names some of its parameters.
func (l *lowerer) callSite(v ir.Value, in *ir.Instr, named int) CallSite {
	args := l.body.Args(in)
	count := len(args)
	rest := l.out.draft.Rest
	if in.Flags&ir.MustTail != 0 && !rest.IsNull() {
		const forwarded = 32 // a thunk passes on the arguments that it does not name
		count += forwarded
	}
	call := CallSite{
		Callee:         ir.NoID,
		Args:           l.out.pointerList(count),
		Results:        l.pointerToEach(l.resultRoots(v)),
		ReturnsPointer: l.Module.Type(v.Type).Kind == ir.TypePointer,
	}
	for i, arg := range args {
		refs := l.passed(arg, args)
		if byValue := l.body.ByVal(in, i); i >= named && byValue != ir.NoType {
			// The callee finds the contents among its variadic arguments or, on some targets, their address.
			contents := l.out.loadAddresses(refs, untyped(max(l.Module.Type(byValue).Size, 1)))
			refs = append(contents, refs...)
		}
		call.Args[i] = l.out.pointer(refs)
		if l.Module.Type(arg.Type).Kind == ir.TypePointer || l.isPlainWord(arg) {
			call.plain |= 1 << i
		}
	}
	for i := len(args); i < count; i++ {
		call.Args[i] = rest
	}
	return call
}

// passed returns the refs of one of the arguments of a call. A pointer into a member array loses its
// bound if it comes with a length that the array does not have:
//
//	clear(s->name, sizeof *s - offsetof(struct user, name));
func (l *lowerer) passed(arg ir.Value, args []ir.Value) []Ref {
	refs := l.anyLane(arg)
	if len(args) == 1 || !slices.ContainsFunc(refs, Ref.Bounded) {
		return refs
	}
	length := l.longestLength(args) * l.elementSize(arg)
	refs = slices.Clone(refs)
	for i, r := range refs {
		if r.Bounded() && r.Exact() && length > 0 {
			refs[i] = l.leave(r, length)
		}
	}
	return refs
}

// pointerToEach returns a list with one pointer for each ref.
func (l *lowerer) pointerToEach(refs []Ref) []Pointer {
	pointers := l.out.pointerList(len(refs))
	for i := range refs {
		pointers[i] = l.out.pointer(refs[i : i+1])
	}
	return pointers
}

// lowerStandIn returns what a call through a pointer does if it runs a function that has a model,
// or has no body.
func (l *lowerer) lowerStandIn(id ir.ID) *Function {
	l.begin(id, nil)
	t := l.Module.Type(l.Module.Globals[id].Type)
	f := &l.out.draft
	symbol := &l.Symbols[id]
	switch {
	case symbol.IsMarker:
	case symbol.Model == nil:
		// The call may expect any result, whatever the declaration says.
		f.ResultLanes = max(l.limits.Lanes, 1)
		f.CallsUnseen = true
		l.escapeSignature(UnseenCall)
	default:
		result := l.shapes.of(t.Elem)
		f.ResultLanes = result.lanes
		results := make([]Ref, result.lanes)
		for lane := range results {
			results[lane] = l.out.internalRoot()
			l.out.returnLane(lane, results[lane:lane+1])
		}
		args := l.freshArguments(t)
		f.Params = l.pointersOf(args[:len(t.Fields)])
		if t.Variadic {
			f.Rest = l.out.pointer(args[len(t.Fields)].refs)
		}
		l.applyModel(symbol.Model, args, results, result)
	}
	return l.out.finish()
}

// freshArguments returns an argument with a new root for each parameter of a function type, and one
// more for all its variadic arguments.
func (l *lowerer) freshArguments(t *ir.Type) []argument {
	var args []argument
	for i, param := range t.Fields {
		root := l.out.newRoot(Parameter, int32(i))
		args = append(args, argument{refs: []Ref{root}, isPointer: l.shapes.of(param).hasPointers})
	}
	if t.Variadic {
		args = append(args, argument{refs: []Ref{l.out.internalRoot()}, isPointer: true})
	}
	return args
}

func (l *lowerer) pointersOf(args []argument) []Pointer {
	pointers := l.out.pointerList(len(args))
	for i, arg := range args {
		pointers[i] = l.out.pointer(arg.refs)
	}
	return pointers
}
