package flow

import (
	"strings"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A call is a call instruction, or a call that a library makes back into the program.
type call struct {
	fn       *function
	at       int32
	callee   ir.Value
	args     []ir.Value    // of a callback, NoValue stands for what only the library knows
	direct   ir.ID         // the function that the call names, or NoID
	called   *srctype.Type // the declared type of what an indirect call calls, or nil
	callback bool
	indexed  []bool // of a callback, by argument: it is some element of the array in args

	targets  []ir.ID // what it may run while all guards hold
	suspects []ir.ID // those that may reach it but take their arguments elsewhere
	vague    bool    // functions may come to it in ways that the flow does not follow
	misfit   bool    // of an indirect call: see hasMisfit
	foreign  bool    // it may run a function that unseen code hands in
	virtual  bool

	returned   root // the argument that a library function returns, if any
	allocation *allocation
	assigned   *claim // the variable that takes the result, if that is a cast; it is no guard
}

func (c *call) instr() *ir.Instr { return &c.fn.Instrs[c.at] }

// model returns that of the function that the call names, or nil.
func (c *call) model() *model.Model {
	if c.direct == ir.NoID || c.callback {
		return nil
	}
	return c.fn.p.symbols[c.direct].model
}

// name returns that of the function that the call names, or "".
func (c *call) name() string {
	if c.direct == ir.NoID {
		return ""
	}
	return c.fn.p.m.Globals[c.direct].Name
}

// arg returns an argument, or NoValue if the call has too few.
func (c *call) arg(k int) ir.Value {
	if k < 0 || k >= len(c.args) {
		return ir.Value{}
	}
	return c.args[k]
}

// copied returns the operands of a call like memcpy.
func (c *call) copied() (to, from ir.Value, ok bool) {
	m := c.model()
	for i := 0; m != nil && i < len(m.Effects); i++ {
		if e := &m.Effects[i]; e.Kind == model.Copy && e.P.Kind == model.Arg && e.Q.Kind == model.Arg {
			to, from = c.arg(e.P.Index), c.arg(e.Q.Index)
			return to, from, c.fn.p.isPointer(to) && c.fn.p.isPointer(from)
		}
	}
	return to, from, false
}

func (fn *function) indexCall(at int32) {
	in := &fn.Instrs[at]
	c := &call{fn: fn, at: at, callee: fn.Callee(in), args: fn.Args(in)}
	c.direct = fn.p.functionNamed(c.callee)
	if c.callee.Kind == ir.AsmValue || strings.HasPrefix(c.name(), "llvm.lifetime.") {
		return
	}
	c.called = c.declaredType()
	fn.calls = append(fn.calls, c)
	if strings.HasPrefix(c.name(), "llvm.va_copy") {
		fn.listCopies = append(fn.listCopies, c)
	}
	m := c.model()
	if m == nil {
		return
	}
	c.returned = c.returnedArgument(m)
	for x := range m.Exprs() {
		if x.Kind == model.Call {
			fn.calls = append(fn.calls, c.callbackOf(m, x))
		}
	}
}

// returnedArgument returns the argument that a model returns, as memcpy and bsearch do.
func (c *call) returnedArgument(m *model.Model) root {
	var returned root
	for _, e := range m.Effects {
		if e.Kind != model.Return {
			continue
		}
		if returned.value.Kind != ir.NoValue {
			return root{}
		}
		returned = c.argumentIn(m, e.P)
		if returned.value.Kind == ir.NoValue {
			return root{}
		}
	}
	return returned
}

// argumentIn returns the argument that an expression of a model is, or is an element of.
func (c *call) argumentIn(m *model.Model, x *model.Expr) root {
	x = m.Resolve(x)
	switch {
	case x.Kind == model.Arg && c.fn.p.isPointer(c.arg(x.Index)):
		return root{value: c.arg(x.Index)}
	case x.Kind == model.Offset && x.N.Any && len(x.N.Args) == 1:
		// The elements of qsort and bsearch have the size that an argument gives.
		element := c.argumentIn(m, x.X)
		element.stride = 1
		if size, ok := c.fn.constant(c.arg(x.N.Args[0])); ok && size > 0 {
			element.stride = size
		}
		return element
	default:
		return root{}
	}
}

func (c *call) callbackOf(m *model.Model, x *model.Expr) *call {
	back := &call{fn: c.fn, at: c.at, callback: true, callee: c.argumentIn(m, x.X).value}
	back.direct = c.fn.p.functionNamed(back.callee)
	for _, arg := range x.Args {
		if arg.Kind == model.Rest {
			back.args = append(back.args, c.args[min(arg.Index, len(c.args)):]...)
			break
		}
		r := c.argumentIn(m, arg)
		back.args = append(back.args, r.value)
		back.indexed = append(back.indexed, r.stride != 0)
	}
	return back
}

// A frame is a call that a search has entered or come from. Frames form a stack, the innermost first.
type frame struct {
	call   *call
	caller *frame
}

// maxFrames bounds how many callers are asked for the value of a parameter.
const maxFrames = 5

// eachConstant calls visit with each constant that an integer or a pointer of fn may be, and with the
// calls that make it so. It looks into the callers where the value is a parameter, and passes NoValue
// for a value that is no constant. Each value that it looks at costs one of the budget.
func (fn *function) eachConstant(v ir.Value, budget *int, visit func(ir.Value, *frame)) {
	var ask func(fn *function, v ir.Value, chosen []*call)
	ask = func(fn *function, v ir.Value, chosen []*call) {
		v = fn.number(v)
		if c := fn.callOf(v); c != nil {
			v = c.constantResult(v)
		}
		*budget--
		switch {
		case v.Kind == ir.ParamValue && len(chosen) < maxFrames && len(fn.callers) > 0 && *budget > len(fn.callers):
			for _, c := range fn.callers {
				ask(c.fn, c.arg(int(v.N)), append(chosen, c))
			}
		case v.Kind == ir.ParamValue || v.Kind == ir.InstrValue:
			visit(ir.Value{}, stackOf(chosen))
		default:
			visit(v, stackOf(chosen))
		}
	}
	ask(fn, v, nil)
}

// constantResult returns the function that a call always returns, as the conversion of a lambda does,
// or else otherwise.
func (c *call) constantResult(otherwise ir.Value) ir.Value {
	callee := c.fn.p.bodyOf(c.direct)
	if callee != nil && len(callee.returns) == 1 {
		if v := callee.operand(callee.returns[0], 0); c.fn.p.functionNamed(v) != ir.NoID {
			return v
		}
	}
	return otherwise
}

// stackOf makes a stack of calls, which are given innermost first.
func stackOf(calls []*call) *frame { return (*frame)(nil).below(calls) }

// below returns the stack with more calls beneath its outermost one. They are given innermost first.
func (f *frame) below(calls []*call) *frame {
	switch {
	case len(calls) == 0:
		return f
	case f == nil:
		return &frame{call: calls[0], caller: f.below(calls[1:])}
	default:
		return &frame{call: f.call, caller: f.caller.below(calls)}
	}
}

func (f *frame) depth() int {
	n := 0
	for ; f != nil; f = f.caller {
		n++
	}
	return n
}

// constantIn returns the value of an integer of fn, if the calls on a stack make it a constant.
func (fn *function) constantIn(v ir.Value, stack *frame) (int64, bool) {
	v = fn.number(v)
	if v.Kind == ir.ParamValue && stack != nil {
		return stack.call.fn.constantIn(stack.call.arg(int(v.N)), stack.caller)
	}
	return v.N, v.Kind == ir.IntValue
}
