package lower

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// lowerStart returns what happens outside all functions: the globals get their first values, outside
// code gets the symbols that it may use, and main is called.
func (l *lowerer) lowerStart() *Function {
	l.begin(ir.NoID, nil)
	for i := range l.Module.Globals {
		id := ir.ID(i)
		if l.Symbols[id].IsLiteral || l.Symbols[id].IsMarker {
			continue
		}
		l.out.at = id
		l.user = id
		l.arena = l.arena[:0]
		l.startSymbol(id)
		l.finishIntegers()
	}
	for _, file := range l.Module.Files {
		for _, line := range file.Assembly {
			l.escapeNamed(line)
		}
	}
	return l.out.finish()
}

func (l *lowerer) startSymbol(id ir.ID) {
	g := &l.Module.Globals[id]
	switch g.Kind {
	case ir.Func:
		l.startFunction(g)
	case ir.IFunc: // the loader calls the resolver, and the symbol stands for its result
		target := l.out.address(l.constantRefs(g.Init))
		l.out.emitCall(CallSite{Callee: ir.NoID, Target: target, Callback: true, Results: l.pointerToEach(l.symbolRefs(id))})
	case ir.Alias:
		if l.replaceable(g) { // any other alias is its target wherever it is used
			l.out.assign(l.symbolRefs(id)[0].Root, l.constantRefs(g.Init))
		}
	case ir.Variable:
		l.startVariable(id, g)
	}
	if l.Exported(id) {
		l.out.escape(l.symbolRefs(id), Exported)
	}
}

func (l *lowerer) startFunction(g *ir.Global) {
	if g.Body == nil {
		return
	}
	for _, attached := range g.Body.Attached {
		l.out.escape(l.constantRefs(attached), Exported)
	}
	if g.Body.ID != l.Main {
		return
	}
	args := l.freshArguments(l.Module.Type(g.Type))
	for _, arg := range args {
		l.out.mark(arg.refs[0], Storage|Unlisted)
	}
	if entry, ok := l.Models.Lookup("main"); ok {
		l.applyModel(entry, args, nil, nil)
	}
	l.out.emitCall(CallSite{Callee: l.Main, Args: l.pointersOf(args)})
}

func (l *lowerer) startVariable(id ir.ID, g *ir.Global) {
	address := l.symbolRefs(id)
	switch {
	case g.Name == "llvm.global_ctors" || g.Name == "llvm.global_dtors":
		l.escapeConstructors(g.Init)
	case g.Name == "llvm.used" || g.Name == "llvm.compiler.used":
		l.out.escape(l.constantRefs(g.Init), Exported)
	case g.Defined && !g.IsIntrinsic():
		l.requireOutput(g.Init)
		l.write(g.Init, address, memory.Offsets{}, true)
	case l.Symbols[id].Model != nil:
		l.applyModel(l.Symbols[id].Model, []argument{{refs: address, isPointer: true}}, nil, nil)
	case !g.Defined:
		l.out.escape(address, Exported)
	}
}

// escapeConstructors has outside code call the functions in a list of {priority, function, data}.
func (l *lowerer) escapeConstructors(list ir.Value) {
	entries, _ := l.expr(list)
	for _, entry := range entries.Operands {
		if fields, _ := l.expr(entry); len(fields.Operands) >= 2 {
			l.out.escape(l.constantRefs(fields.Operands[1]), Exported)
		}
	}
}

// constantRefs returns the refs of all lanes of a constant that no instruction uses.
func (l *lowerer) constantRefs(v ir.Value) []Ref {
	if v.Kind == ir.GlobalValue {
		return l.refs(v, 0) // it may have come without a type
	}
	l.require(v, followed)
	return l.allRefs(v)
}

// A Place is some offsets in a symbol.
type Place struct {
	Symbol ir.ID // NoID for a forged address
	memory.Offsets
}

// Places returns where a constant may point.
func (p *Program) Places(v ir.Value) []Place {
	l := p.spareLowerers.Get().(*lowerer)
	defer p.spareLowerers.Put(l)
	l.begin(ir.NoID, nil)
	var places []Place
	for _, r := range l.constantRefs(v) {
		place := Place{Symbol: ir.NoID}
		if root := l.out.root(r); root.IsSymbol() {
			place = Place{ir.ID(root.Index), r.Offsets()}
		}
		places = append(places, place)
	}
	return places
}

// VariableBytes returns the one scalar of the variable at an alloca.
func (p *Program) VariableBytes(alloca ir.ID) Bytes {
	_, in := p.Module.Instr(alloca)
	cache := shapes{module: p.Module, limits: &p.limits}
	return cache.of(in.Elem).leaves[0].Bytes
}
