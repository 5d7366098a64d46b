package lower

import (
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// format applies the format of printf or scanf to the arguments from first on.
func (c *modelCall) format(p printer, first int) {
	i := p.format
	if i >= len(c.args) {
		return
	}
	c.readScalars(c.arg(i), "i8", -1)
	text, known := c.Literal(c.definition(c.args[i].value))
	conversions, understood := model.Conversions(text, p.scan)
	for k, arg := range c.args[first:] {
		switch {
		case !arg.isPointer: // applyModel exposes it
		case !known || !understood:
			c.out.escape(arg.refs, Library)
		case k < len(conversions):
			c.convert(arg.refs, conversions[k], p)
		}
	}
}

// convert applies one conversion to a pointer.
func (c *modelCall) convert(refs []Ref, conversion model.Conversion, p printer) {
	scan := p.scan
	pointee := conversion.Pointee(c.Module.Triple)
	switch {
	case !scan && conversion.Verb != 's' && conversion.Verb != 'n':
		traits := Digits // the address itself is printed
		if p.toStream {
			traits |= CastOnly
		}
		c.out.expose(refs, traits)
	case pointee == "":
		c.out.escape(refs, Library)
	case !conversion.IsText():
		c.writeScalars(refs, pointee, 1)
	case scan:
		c.writeScalars(refs, pointee, -1)
	default:
		c.readScalars(refs, pointee, -1)
	}
}

// formatList applies the format in argument i to the va_list behind it. Which argument meets which
// conversion is not known, so all that the list holds escapes.
func (c *modelCall) formatList(i int) {
	c.readScalars(c.arg(i), "i8", -1)
	area := c.arg(i + 1)
	if c.vaList.byAddress {
		area = c.argumentAreas(area)
	}
	c.out.escape(c.out.loadAddresses(area, untyped(-1)), Library)
}

// Literal returns the text that a constant points to the start of, if that can never change.
func (p *Program) Literal(v ir.Value) (string, bool) {
	id := p.symbolAt(v)
	if id == ir.NoID {
		return "", false
	}
	g := &p.Module.Globals[id]
	if !g.Constant || p.replaceable(g) {
		return "", false
	}
	if g.Init.Kind == ir.ConstValue && p.Module.Const(g.Init).Op == ir.OpString {
		return p.Module.Const(g.Init).Bytes(), true
	}
	return "", g.Init.Kind == ir.ZeroValue
}
