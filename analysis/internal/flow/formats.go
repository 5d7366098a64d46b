package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A formatter is a function that takes a format: printf, scanf, or a wrapper of the program's own.
type formatter struct {
	format int  // the index of that parameter
	scan   bool // as scanf does
	list   int  // the parameter that is a va_list, or -1 if the arguments follow in "..."
}

// findFormatters recognises each function that passes its format and its arguments on to another.
func (p *program) findFormatters() {
	var pending []ir.ID
	for id := range ir.ID(len(p.symbols)) {
		m := p.symbols[id].model
		for i := 0; m != nil && i < len(m.Effects); i++ {
			switch e := m.Effects[i]; e.Kind {
			case model.Format:
				p.symbols[id].formatter = &formatter{format: e.Index, scan: e.Scan, list: -1}
			case model.VFormat:
				p.symbols[id].formatter = &formatter{format: e.Index, scan: e.Scan, list: e.Index + 1}
				pending = append(pending, id)
			default:
			}
		}
	}
	for found := len(pending) > 0; found; {
		found = false
		for _, fn := range p.functions {
			if own := &p.symbols[fn.ID].formatter; *own == nil {
				*own = fn.wrappedFormatter()
				found = found || *own != nil && (*own).list >= 0
			}
		}
	}
}

func (c *call) formatter() *formatter {
	if c.direct == ir.NoID || c.callback {
		return nil
	}
	return c.fn.p.symbols[c.direct].formatter
}

func (fn *function) wrappedFormatter() *formatter {
	for _, c := range fn.calls {
		inner := c.formatter()
		if inner == nil || inner.list < 0 {
			continue
		}
		format, ok := fn.onlyRoot(c.arg(inner.format))
		if !ok || format.value.Kind != ir.ParamValue || format.shift != (shift{}) || fn.fetchesArguments() {
			continue
		}
		own := &formatter{format: int(format.value.N), scan: inner.scan, list: -1}
		if list := fn.listOrigin(c.arg(inner.list)); list.Kind == ir.ParamValue {
			own.list = int(list.N)
		} else if !fn.p.m.Type(fn.p.m.Globals[fn.ID].Type).Variadic {
			continue
		}
		return own
	}
	return nil
}

func (f *claimFinder) addArgumentGuards(c *call) {
	f.addBufferGuards(c)
	formatter := c.formatter()
	if formatter == nil || formatter.list >= 0 {
		return
	}
	format := c.arg(formatter.format)
	if text, ok := f.p.text(f.defined(format)); ok {
		for _, guard := range c.formatGuards(text) {
			f.addGuard(c.at, guard).call = c
		}
	} else if len(c.args) > c.fixedArguments() {
		f.addGuard(c.at, Guard{Kind: Argument, Argument: formatter.format, Source: format}).call = c
	}
}

// fixedArguments returns how many arguments come before those that go to "...".
func (c *call) fixedArguments() int { return len(c.fn.p.m.Type(c.instr().Elem).Fields) }

// formatGuards returns a guard for each directive of a format that the call is given.
func (c *call) formatGuards(text string) []Guard {
	formatter := c.formatter()
	conversions, _ := model.Conversions(text, formatter.scan)
	var guards []Guard
	for i, conversion := range conversions {
		k := c.fixedArguments() + i
		guard := Guard{Kind: Argument, Argument: k, Source: c.arg(formatter.format)}
		guard.Directive = "%" + conversion.Length + string(conversion.Verb)
		arg := c.arg(k)
		stores := formatter.scan || conversion.Verb == 'n'
		guard.Type = c.fn.p.convertedType(conversion, stores)
		switch {
		case guard.Type == nil:
			continue
		case stores && c.fn.p.isPointer(arg) && !conversion.IsText():
			guard.Pointer = arg
		case stores:
			guard.Type = c.fn.p.types.PointerTo(guard.Type)
			fallthrough
		default:
			guard.Fault = c.checkArgument(k, guard.Type)
			if guard.Fault == nil {
				guard.Status = Proved
			}
		}
		guards = append(guards, guard)
		if arg.Kind == ir.NoValue || !c.fn.p.types.OfIR(arg.Type).IsScalar() {
			break // the arguments after it cannot be counted
		}
	}
	return guards
}

// convertedType returns the type that a directive prints or stores, or nil if it is not known.
func (p *program) convertedType(c model.Conversion, stores bool) *srctype.Type {
	types := p.types
	word := p.m.Layout.PointerSize
	switch {
	case c.IsText() && c.Length != "":
		return nil
	case c.IsText() && stores:
		return types.Named(srctype.Int, "char", 1)
	case c.Verb == 's':
		return types.PointerTo(types.Named(srctype.Int, "char", 1))
	case c.Verb == 'p':
		return types.PointerTo(nil)
	case c.IsFloat() && c.Length == "L":
		return nil
	case c.IsFloat() && stores && c.Length == "":
		return types.Named(srctype.Float, "float", 4)
	case c.IsFloat():
		return types.Named(srctype.Float, "double", 8)
	}
	switch c.Length {
	case "l":
		return types.Named(srctype.Int, "long", types.LongSize())
	case "ll", "q", "L":
		return types.Named(srctype.Int, "long long", 8)
	case "j":
		return types.Named(srctype.Int, "intmax_t", 8)
	case "z", "Z":
		return types.Named(srctype.Int, "size_t", word)
	case "t":
		return types.Named(srctype.Int, "ptrdiff_t", word)
	case "h":
		if stores {
			return types.Named(srctype.Int, "short", 2)
		}
	case "hh":
		if stores {
			return types.Named(srctype.Int, "signed char", 1)
		}
	}
	return types.Named(srctype.Int, "int", 4)
}

// checkArgument compares an argument of "..." with the type that it is fetched as.
func (c *call) checkArgument(k int, expected *srctype.Type) *Fault {
	fn := c.fn
	fault := &Fault{Origin: fn.id(c.at), Site: ir.NoID, Use: fn.id(c.at), Certain: true}
	arg := c.arg(k)
	if arg.Kind == ir.NoValue {
		return fault
	}
	fault.Type = fn.typeOfArgument(arg)
	passed := srctype.ScalarOf(fn.p.m.Type(arg.Type))
	switch {
	case passed.Size != expected.Size || (passed.Kind == srctype.Float) != (expected.Kind == srctype.Float):
		return fault
	case passed.Kind != expected.Kind:
		// An address is printed as a number, or a number as an address. Only a string is then misread.
		fault.Harmless = !expected.Elem().IsByte()
		return fault
	case expected.Elem().IsByte() && !mayBeText(fn.view(arg)) && !fn.liesBehind(arg):
		return fault
	default:
		return nil
	}
}

// liesBehind recognises "header + 1", where the bytes behind a struct start.
func (fn *function) liesBehind(v ir.Value) bool {
	s, _ := fn.spell(v)
	return fn.view(v).Outer.IsRecord() && !fn.view(v).Member && s.offset >= fn.view(v).Outer.Size
}

// mayBeText reports whether characters may lie behind a pointer.
func mayBeText(view srctype.View) bool {
	if view.Outer != nil && view.Outer.Opaque && view.Outer.Size > 0 && view.Offset == 0 && !view.Member {
		return false // a std::string
	}
	if view.Outer.SaysNothing() || view.Outer.Coarse || view.Offset < 0 || view.Offset >= view.Outer.Size {
		return true
	}
	for path := range view.Outer.Paths(view.Offset) {
		if path.Scalar == nil || path.Scalar.Size == 1 {
			return true
		}
	}
	return false
}

// typeOfArgument returns the declared type of a value if it can be told, or else the type that it
// travels as.
func (fn *function) typeOfArgument(v ir.Value) *srctype.Type {
	types := fn.p.types
	if view := fn.view(v); fn.p.isPointer(v) && view.Known() {
		return types.PointerTo(view.Pointee().Innermost())
	}
	travels := types.OfIR(v.Type)
	if load := fn.instr(v, ir.OpLoad); load != nil {
		if declared := fn.view(fn.Operands(load)[0]).Scalar(srctype.ScalarOf(fn.p.m.Type(v.Type))); declared != nil {
			return declared
		}
	}
	return travels
}

// judgeInContexts decides a guard whose format or datatype is a parameter, for each caller that passes
// a constant. The first wrong one gives the guard its type.
func (c *claim) judgeInContexts() *Fault {
	var fault *Fault
	budget := maxBudget
	try := func(v ir.Value, stack *frame) {
		if fault != nil || v.Kind == ir.NoValue || !c.fn.feasible(c.at, stack) {
			return
		}
		var guards []Guard
		if text, ok := c.fn.p.text(v); ok && c.call.formatter() != nil {
			guards = c.call.formatGuards(text)
		} else if guard, ok := c.call.bufferGuard(c.Argument, v); ok {
			guards = append(guards, guard)
		}
		for i := 0; i < len(guards) && fault == nil; i++ {
			fault = c.faultIn(&guards[i], stack)
			if fault != nil {
				fault.Certain = false
				fault.Expected = guards[i].Type
				fault.Directive = guards[i].Directive
				fault.Pointer = guards[i].Pointer
				fault.Source = v
			}
		}
	}
	// A format may be one of several that the function chooses from.
	sources := []root{{value: c.Source}}
	if c.call.formatter() != nil {
		sources = slices.DeleteFunc(slices.Clone(c.fn.roots(c.Source)), func(r root) bool { return r.shift != shift{} })
	}
	for _, source := range sources {
		c.fn.eachConstant(source.value, &budget, try)
	}
	return fault
}

func (c *claim) faultIn(guard *Guard, stack *frame) *Fault {
	if guard.Pointer.Kind == ir.NoValue {
		return guard.Fault
	}
	instance := &claim{Guard: *guard, fn: c.fn, at: c.at, stack: stack}
	instance.At = c.At
	return instance.judgeArrivals(instance.search())
}
