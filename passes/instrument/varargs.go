package instrument

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

// passArguments makes the callers of variadic functions say what they pass, and the functions give
// those types to the slots that va_arg reads.
func (p *Program) passArguments(guards []guard) {
	if p.r.Closed() && !slices.ContainsFunc(guards, func(g guard) bool { return g.method == bySlot }) {
		return
	}
	receivers := map[ir.ID]bool{}
	for _, frame := range p.frames {
		if len(frame.VAStarts) > 0 && survey.HasAddress(p.m, frame.Function.ID) {
			receivers[frame.Function.ID] = true
			p.receiveArguments(frame)
		}
	}
	mayReceive := func(callee ir.ID) bool {
		g := &p.m.Globals[callee]
		return receivers[callee] || !g.Defined && !g.IsIntrinsic() && !p.r.Models().Known(g.Name)
	}
	for _, frame := range p.frames {
		f := frame.Function
		for i := range f.Instrs {
			in := &f.Instrs[i]
			if !in.Op.IsCall() || !p.m.Type(in.Elem).Variadic || in.Flags&ir.MustTail != 0 {
				continue
			}
			if id := f.First + ir.ID(i); slices.ContainsFunc(p.r.Callees(id).Callees, mayReceive) {
				p.describeArguments(f, id)
			}
		}
	}
}

func (p *Program) receiveArguments(frame *survey.Frame) {
	f := frame.Function
	state := p.editor.Scratch(f, 8*abi.VariadicFrameWords)
	p.editor.Before(f.First, func(c hook.Code) { c.Hook("receiving", state, c.Object(f.ID)) })
	for _, start := range frame.VAStarts {
		p.editor.After(start, func(c hook.Code) { c.Hook("va_start", state, c.Operand(start, 1)) })
	}
	for _, exit := range frame.Exits {
		p.editor.Before(exit, func(c hook.Code) { c.Hook("received", state) })
	}
}

func (p *Program) describeArguments(f *ir.Function, call ir.ID) {
	in := &f.Instrs[call-f.First]
	first := len(p.origins)
	args := f.Args(in)
	last := abi.Origin{Kind: abi.NoArgument, Type: p.typeTable.index(p.typeTable.missing)}
	for i := len(p.m.Type(in.Elem).Fields); i < len(args); i++ {
		kind := argumentKind(p.m.Type(args[i].Type))
		if kind == abi.OtherArgument || f.ByVal(in, i) != ir.NoType {
			last = abi.Origin{Kind: abi.OtherArgument}
			break
		}
		p.addOrigin(call, abi.Origin{Kind: kind, Type: p.typeTable.index(p.types.OfIR(args[i].Type))})
	}
	p.addOrigin(call, last)
	p.editor.Before(call, func(c hook.Code) { c.Hook("passing", c.Operand(call, 0), p.descriptor.address, hook.I64(first)) })
}

// argumentKind says in which registers a value travels, while there are any left.
func argumentKind(t *ir.Type) abi.OriginKind {
	switch {
	case t.StoreSize > abi.Granule:
		return abi.OtherArgument
	case t.Kind == ir.TypeInt, t.Kind == ir.TypePointer:
		return abi.IntegerArgument
	case t.Kind == ir.TypeFloat:
		return abi.FloatArgument
	default:
		return abi.OtherArgument
	}
}
