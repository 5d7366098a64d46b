package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A lowerer writes the operations of functions. It is the last layer of lowering. One serves many
// functions in turn, on one goroutine.
type lowerer struct {
	evaluator

	variableSites map[int64]int32 // by the index of each variable's alloca
	argumentArea  []Ref           // where the function's variadic arguments lie; made on first use
}

func (p *Program) newLowerer() *lowerer {
	l := new(lowerer)
	l.Program = p
	l.shapes = shapes{module: p.Module, limits: &p.limits}
	l.symbolRoots = make([]RootID, len(p.Symbols))
	return l
}

// begin forgets the last function, and evaluates another. The body may be nil.
func (l *lowerer) begin(id ir.ID, body *ir.Function) {
	l.variableSites = emptied(l.variableSites)
	l.argumentArea = nil
	l.evaluator.begin(id, body)
	l.out.at = id
}

// lowerBody returns the operations of a function's body.
func (l *lowerer) lowerBody(body *ir.Function) *Function {
	l.begin(body.ID, body)
	l.declare()
	for i := range body.Instrs { // first, since unreachable code may use an alloca before it is made
		if in := &body.Instrs[i]; in.Op == ir.OpAlloca {
			l.out.at = l.idOf(int32(i))
			l.alloca(l.value(int32(i)), in)
		}
	}
	for i := range body.Instrs {
		l.out.at = l.idOf(int32(i))
		v := l.value(int32(i))
		l.instruction(v, &body.Instrs[i])
		l.assignOverfull(v)
	}
	l.finishIntegers()
	l.findSources()
	l.keepValues()
	return l.out.finish()
}

// instruction writes the operations of one instruction, whose result is v. Those that only compute
// a value need none: the evaluator has seen to them.
func (l *lowerer) instruction(v ir.Value, in *ir.Instr) {
	operands := l.body.Operands(in)
	switch in.Op {
	case ir.OpAlloca:
		l.moveThroughVariables(v)
	case ir.OpLoad:
		l.load(v, operands[0])
	case ir.OpStore:
		l.store(operands[0], operands[1])
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		l.update(v, in)
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		l.call(v, in)
	case ir.OpGEP:
		l.relateDistance(v)
		if step, ok := l.memberStepOf(v); ok {
			l.displace(v, step)
		}
	case ir.OpVAArg:
		l.read(v, l.shapeOf(v).leaves, l.argumentAreas(l.refs(operands[0], 0)), true)
	case ir.OpRet:
		l.ret(operands)
	case ir.OpLandingPad:
		l.unseen(v, nil, Library)
	case ir.OpResume, ir.OpCatchPad, ir.OpCleanupPad:
		l.unseen(v, operands, Library)
	case ir.OpUnknown:
		l.out.draft.CallsUnseen = true
		l.unseen(v, operands, UnknownInstr)
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		for _, r := range l.refs(operands[0], 0) {
			l.out.mark(r, ToInteger)
		}
	default:
	}
}

// declare gives the function its parameters.
func (l *lowerer) declare() {
	g := &l.Module.Globals[l.body.ID]
	t := l.Module.Type(g.Type)
	f := &l.out.draft
	f.ResultLanes = l.shapes.of(t.Elem).lanes
	f.Params = l.out.pointerList(len(l.body.Params))
	for i, param := range l.body.Params {
		f.Params[i] = l.out.pointer(l.anyLane(ir.Value{Kind: ir.ParamValue, Type: param.Type, N: int64(i)}))
	}
	if t.Variadic {
		rest := l.out.internalRoot()
		l.out.mark(rest, Integer) // whatever is used as a pointer is loaded into a root of its own first
		f.Rest = l.out.pointer([]Ref{rest})
	}
	if l.replaceable(g) {
		l.escapeSignature(Exported) // another body may run in place of this one
	}
}

// escapeSignature hands all that the function takes and gives to unseen code.
func (l *lowerer) escapeSignature(cause CauseKind) {
	f := &l.out.draft
	escape := func(p *Pointer) {
		if p.IsNull() {
			*p = l.out.pointer([]Ref{l.out.internalRoot()})
		}
		l.out.escape(f.Refs(*p), cause)
	}
	for lane := range f.ResultLanes {
		l.out.returnLane(lane, []Ref{l.out.outsideRoot(cause)})
	}
	for i := range f.Params {
		escape(&f.Params[i])
	}
	escape(&f.Rest)
}

func (l *lowerer) alloca(v ir.Value, in *ir.Instr) {
	site := Site{Class: OnStack, Size: l.allocaSize(in)}
	if !l.is(v, variable) {
		site.Root = l.ownRoot(v, 0).Root
		l.out.allocate(site)
		return
	}
	if group := l.groups[l.leaderOf(v)]; group != nil {
		site.Filled = group.loads
	}
	l.variableSites[v.N] = int32(len(l.out.draft.Sites))
	l.out.allocate(site)
}

// allocaSize returns the bytes that an alloca takes, or -1 if that is not a constant.
func (l *lowerer) allocaSize(in *ir.Instr) int64 {
	t := l.Module.Type(in.Elem)
	operands := l.body.Operands(in)
	if t.Scalable {
		return -1
	}
	if len(operands) == 0 {
		return t.Size
	}
	count, ok := l.constant(operands[0])
	if !ok || count < 0 || count >= memory.Far || t.Size >= memory.Far {
		return -1
	}
	return t.Size * count
}

func (l *lowerer) ret(operands []ir.Value) {
	if len(operands) == 0 {
		return
	}
	result := operands[0]
	for lane := range l.out.draft.ResultLanes {
		l.out.returnLane(lane, l.appendLane(l.found[:0], result, l.shapeOf(result), lane))
	}
}

// unseen hands some operands to unseen code, which gives v in return.
func (l *lowerer) unseen(v ir.Value, operands []ir.Value, cause CauseKind) {
	for _, operand := range operands {
		refs := l.anyLane(operand)
		if slices.ContainsFunc(refs, Ref.IsComputed) && operand.Kind != ir.IntValue {
			l.out.outsideRoot(Forged) // the code may use the number as an address
		}
		l.out.escape(refs, cause)
	}
	l.out.escape(l.resultRoots(v), cause)
}

// resultRoots returns the root of each lane of an opaque instruction, or none if nothing needs them.
func (l *lowerer) resultRoots(v ir.Value) []Ref {
	if !l.has(v, followed) {
		return nil
	}
	shape := l.shapeOf(v)
	if !l.is(v, computedWith|stored) && !shape.hasPointers {
		return nil
	}
	roots := l.found[:0]
	for k := range shape.lanes {
		roots = append(roots, l.ownRoot(v, k))
	}
	return l.keep(roots...)
}

// assignOverfull says, for each lane of v that had too many refs, that its root may be any of them.
func (l *lowerer) assignOverfull(v ir.Value) {
	if !l.has(v, followed) {
		return
	}
	for k := range l.shapeOf(v).lanes {
		if own := l.lane(v, k); own.overfull {
			l.out.assign(own.root, l.gather(nil, v, k))
		}
	}
}

// finishIntegers writes what follows from the arithmetic on addresses that was met so far.
func (l *lowerer) finishIntegers() {
	at := l.out.at
	l.relateDifferences()
	for _, exposed := range l.exposures {
		l.out.at = exposed.at
		l.out.expose(l.anyLane(exposed.value), exposed.traits)
	}
	l.exposures = l.exposures[:0]
	l.out.at = at
}

// keepValues saves where each value points, for queries and for the flow of types.
func (l *lowerer) keepValues() {
	values := make([]Pointer, len(l.states))
	for i := range values {
		if l.tracking[i].needs&followed != 0 {
			values[i] = l.out.pointer(l.anyLane(l.value(int32(i))))
		}
	}
	l.out.draft.values = values
}
