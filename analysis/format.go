package analysis

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A conversion is a directive of printf or scanf that takes an argument.
type conversion struct {
	length string // such as "hh" or "l"
	verb   byte   // '*' for a width that printf takes as an argument
}

// conversions parses a format. It reports false for one that numbers its arguments, or is not understood.
func conversions(format string, scan bool) (all []conversion, ok bool) {
	format, _, _ = strings.Cut(format, "\x00")
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return all, true
		}
		format = strings.TrimLeft(rest, "-+ #0123456789.'I*")
		stars := strings.Count(rest[:len(rest)-len(format)], "*")
		rest = strings.TrimLeft(format, "hlLqjzZt")
		if rest == "" || strings.IndexByte("%diouxXbBeEfFgGaAcspn[m", rest[0]) < 0 || scan && rest[0] == 'm' {
			return nil, false
		}
		c := conversion{format[:len(format)-len(rest)], rest[0]}
		if format = rest[1:]; c.verb == '[' {
			set := strings.TrimPrefix(format, "^")
			_, format, _ = strings.Cut(set[min(1, len(set)):], "]")
		}
		for i := 0; i < stars && !scan; i++ {
			all = append(all, conversion{verb: '*'})
		}
		if c.verb != '%' && c.verb != 'm' && (!scan || stars == 0) {
			all = append(all, c)
		}
	}
}

// scalar returns the model type that c stores or points to, or "" if that depends on the target.
func (c conversion) scalar(longIsWord bool) string {
	switch {
	case strings.IndexByte("cs[", c.verb) >= 0:
		return map[string]string{"": "i8"}[c.length]
	case strings.IndexByte("eEfFgGaA", c.verb) >= 0:
		return map[string]string{"": "float", "l": "double"}[c.length]
	case c.length == "l" && !longIsWord:
		return "i32"
	default:
		return map[string]string{"hh": "i8", "h": "i16", "": "i32", "l": "word", "z": "word", "t": "word", "ll": "i64", "q": "i64", "j": "i64"}[c.length]
	}
}

// literal returns the text that v points to, if that is a constant.
func (b *builder) literal(v ir.Value) (string, bool) {
	if v.Kind == ir.NoValue {
		return "", false
	}
	id := b.global(b.defined(v))
	if id == ir.NoID {
		return "", false
	}
	g := &b.m.Globals[id]
	if !g.Constant || b.replaceable(g) || g.Init.Kind != ir.ConstValue || b.m.Const(g.Init).Op != ir.OpString {
		return "", g.Constant && g.Init.Kind == ir.ZeroValue && !b.replaceable(g)
	}
	return b.m.Const(g.Init).Bytes(), true
}

// format applies the format in argument i to those behind it.
func (a *application) format(i int, scan bool) {
	if i >= len(a.args) {
		return
	}
	a.scalars(a.arg(i), "i8", -1, Read)
	text, known := a.literal(a.args[i].value)
	all, understood := conversions(text, scan)
	for j := i + 1; j < len(a.args); j++ {
		switch k := j - i - 1; {
		case !a.args[j].isPointer:
		case !known || !understood:
			a.escape(a.arg(j), cause(Library, a.at))
		case k < len(all):
			a.convert(a.arg(j), all[k], scan)
		}
	}
}

func (a *application) convert(refs []ref, c conversion, scan bool) {
	scalar := c.scalar(!strings.Contains(a.m.Triple, "windows"))
	switch isText := strings.IndexByte("cs[", c.verb) >= 0; {
	case !scan && c.verb != 's' && c.verb != 'n':
		a.expose(refs)
	case scan && c.verb == 'p':
		a.scalars(refs, "ptr", 1, Modified)
	case scalar == "":
		a.escape(refs, cause(Library, a.at))
	case isText && scan:
		a.scalars(refs, scalar, -1, Modified)
	case isText:
		a.scalars(refs, scalar, -1, Read)
	default:
		a.scalars(refs, scalar, 1, Modified)
	}
}

// formatList applies a format that is not known to the arguments in a va_list.
func (a *application) formatList(list []ref) {
	area := list
	if a.vaList.indirect {
		area = a.areas(list)
	}
	if c := a.add(area, a.bytes(-1, dsgraph.Wants), Read); c.Node != 0 {
		a.g.Escape(c.Node, cause(Library, a.at))
	}
}
