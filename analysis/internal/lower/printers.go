package lower

import (
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A printer is a function that only hands its variadic arguments to the vprintf or vscanf family,
// with one of its parameters as the format:
//
//	void say(const char *format, ...) { va_list ap; va_start(ap, format); vprintf(format, ap); va_end(ap); }
//
// Inside it the format is not known, so all arguments would escape. A direct call of it is lowered
// like a call of printf instead, where the format usually is a literal.
type printer struct {
	format   int // the index of the parameter
	scan     bool
	toStream bool // it writes no text to memory
}

// findPrinters marks the printers among the variadic functions.
func (p *Program) findPrinters() {
	for i := range p.Module.Globals {
		g := &p.Module.Globals[i]
		if p.RunsBody(ir.ID(i)) && p.Module.Type(g.Type).Variadic && !p.replaceable(g) {
			p.Symbols[i].printer = p.printerOf(g.Body, ir.Value{}, maxDepth)
		}
	}
}

// printerOf returns how a function prints a va_list, or nil if it does anything else with it. The
// list is a parameter or, if it is the zero Value, the one that the function starts.
func (p *Program) printerOf(body *ir.Function, list ir.Value, depth int) (found *printer) {
	s := survey{Program: p, shapes: shapes{module: p.Module, limits: &p.limits}}
	s.begin(body)
	if list.Kind == ir.NoValue {
		list = s.startedList()
	}
	if list.Kind == ir.NoValue || depth == 0 {
		return nil
	}
	for i := range body.Instrs {
		in := &body.Instrs[i]
		for k, operand := range body.Operands(in) {
			if !sameValue(s.origin(operand), list) || s.onlyRenames(int32(i), k) {
				continue
			}
			use := s.printerCalled(in, k-1, depth)
			if use == nil || found != nil && *found != *use {
				return nil
			}
			found = use
		}
	}
	return found
}

// startedList returns the alloca of the function's va_list, or the zero Value unless there is just one.
func (s *survey) startedList() (list ir.Value) {
	for i := range s.body.Instrs {
		in := &s.body.Instrs[i]
		if in.Flags&ir.MustTail != 0 {
			return ir.Value{} // it passes its arguments on
		}
		if !s.callsIntrinsic(in, "llvm.va_start") {
			continue
		}
		started := s.origin(s.body.Args(in)[0])
		if x, _ := s.expr(started); x.Op != ir.OpAlloca || list.Kind != ir.NoValue && !sameValue(list, started) {
			return ir.Value{}
		}
		list = started
	}
	return list
}

// onlyRenames reports whether instruction i does nothing with the va_list in its operand k, other
// than to start it, end it, or give it a name that [survey.origin] sees through.
func (s *survey) onlyRenames(i int32, k int) bool {
	in := &s.body.Instrs[i]
	operands := s.body.Operands(in)
	switch in.Op {
	case ir.OpStore:
		return k == 0 && s.is(operands[1], variable) && s.uses[operands[1].N].lastStore == i && s.uses[i].lastStore < 0
	case ir.OpGEP, ir.OpBitCast:
		return sameValue(s.origin(s.value(i)), s.origin(operands[k]))
	default:
		return s.callsIntrinsic(in, "llvm.va_start") || s.callsIntrinsic(in, "llvm.va_end") || s.callsIntrinsic(in, "llvm.lifetime")
	}
}

// printerCalled returns how a call prints the va_list in one of its arguments, in terms of the
// parameters of the surveyed function. It returns nil for any other instruction.
func (s *survey) printerCalled(in *ir.Instr, list, depth int) *printer {
	if !in.Op.IsCall() || list < 0 {
		return nil
	}
	callee := s.Callee(s.body.Callee(in))
	if callee == ir.NoID {
		return nil
	}
	var inner *printer
	if g := &s.Module.Globals[callee]; !s.RunsBody(callee) {
		inner = printerInModel(s.Symbols[callee].Model, list)
	} else if list < len(g.Body.Params) && !s.replaceable(g) {
		inner = s.printerOf(g.Body, ir.Value{Kind: ir.ParamValue, N: int64(list)}, depth-1)
	}
	args := s.body.Args(in)
	if inner == nil || inner.format >= len(args) {
		return nil
	}
	format := s.origin(args[inner.format])
	if format.Kind != ir.ParamValue {
		return nil
	}
	inner.format = int(format.N)
	return inner
}

func printerInModel(m *model.Model, list int) *printer {
	if !m.Has(model.VFormat) {
		return nil
	}
	for i := range m.Effects {
		if e := &m.Effects[i]; e.Kind == model.VFormat && e.Index+1 == list {
			return new(printerFor(m, e))
		}
	}
	return nil
}

// printerFor returns how the effect of a model that applies a format does so.
func printerFor(m *model.Model, e *model.Effect) printer {
	return printer{format: e.Index, scan: e.Scan, toStream: !m.Has(model.Write)}
}

// applyPrinter lowers what a call of a printer does with its variadic arguments.
func (l *lowerer) applyPrinter(p *printer, values []ir.Value, named int) {
	c := modelCall{lowerer: l, args: l.arguments(values)}
	c.format(*p, named)
	c.exposeNumbers(c.args[named:])
}
