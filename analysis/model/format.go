package model

import "strings"

// A Conversion is a directive of printf or scanf that takes an argument, such as %ld.
type Conversion struct {
	Length string // such as "hh" or "l"
	Verb   byte   // '*' for a width or a precision that printf takes as an argument
}

const (
	flagCharacters   = "-+ #0123456789.'I*"
	lengthCharacters = "hlLqjzZt"
	verbCharacters   = "%diouxXbBeEfFgGaAcspn[m"
)

// Conversions parses a format of printf or, with scan, of scanf. It reports false for a format that
// numbers its arguments, as in %2$s, or that it does not understand.
func Conversions(format string, scan bool) (all []Conversion, ok bool) {
	rest, _, _ := strings.Cut(format, "\x00")
	for {
		_, directive, found := strings.Cut(rest, "%")
		if !found {
			return all, true
		}
		flags, directive := cutLeading(directive, flagCharacters)
		length, directive := cutLeading(directive, lengthCharacters)
		if directive == "" || !strings.Contains(verbCharacters, directive[:1]) {
			return nil, false
		}
		verb := directive[0]
		if scan && verb == 'm' {
			return nil, false // scanf allocates the string
		}
		rest = directive[1:]
		if verb == '[' {
			rest = skipSet(rest)
		}

		// For printf a star takes an argument. For scanf it means that nothing is stored.
		stars := strings.Count(flags, "*")
		if scan && stars > 0 {
			continue
		}
		for range stars {
			all = append(all, Conversion{Verb: '*'})
		}
		if verb != '%' && verb != 'm' {
			all = append(all, Conversion{length, verb})
		}
	}
}

// cutLeading splits text behind its leading run of some characters.
func cutLeading(text, characters string) (leading, rest string) {
	rest = strings.TrimLeft(text, characters)
	return text[:len(text)-len(rest)], rest
}

// skipSet returns what follows the set of %[...]. A bracket that comes first belongs to the set.
func skipSet(text string) string {
	set := strings.TrimPrefix(text, "^")
	_, rest, _ := strings.Cut(set[min(1, len(set)):], "]")
	return rest
}

// IsText reports whether c converts characters.
func (c Conversion) IsText() bool { return strings.IndexByte("cs[", c.Verb) >= 0 }

// IsFloat reports whether c converts a floating-point number.
func (c Conversion) IsFloat() bool { return strings.IndexByte("eEfFgGaA", c.Verb) >= 0 }

var (
	textPointees    = map[string]string{"": "i8"}
	floatPointees   = map[string]string{"": "float", "l": "double"}
	integerPointees = map[string]string{
		"hh": "i8", "h": "i16", "": "i32", "l": "word", "z": "word", "t": "word", "ll": "i64", "q": "i64", "j": "i64",
	}
)

// Pointee returns the name of the scalar that the argument of c points to, for scanf and for
// printf's %s and %n. It returns "" for wide characters and long double, which the triple of a
// target does not settle.
func (c Conversion) Pointee(triple string) string {
	switch {
	case c.IsText():
		return textPointees[c.Length]
	case c.IsFloat():
		return floatPointees[c.Length]
	case c.Verb == 'p':
		return "ptr"
	case c.Length == "l" && strings.Contains(triple, "windows"):
		return "i32"
	default:
		return integerPointees[c.Length]
	}
}
