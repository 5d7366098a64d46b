// Package source says in the program's own words what the IR says in numbers: where an instruction
// came from, which variable an allocation holds, and which field an access touches.
//
// Everything works without debug info, less well: a position is then a function and a line of IR.
// Metadata is read only for what is asked, so the cost follows the output, not the module.
//
// Names come from the input and may hold any bytes. Pass them through [Printable] for a terminal.
package source

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ianlancetaylor/demangle"
)

// maxNameBits keeps a demangled name under 2^12 bytes: substitutions can double it at each step.
const maxNameBits = 12

// Demangle returns the C++ or Rust name of a symbol, without parameters or template arguments.
// Any other symbol is returned as it is.
func Demangle(symbol string) string {
	return demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.MaxLength(maxNameBits))
}

// RecordName returns the source name of a struct, class or union that an IR type or a TBAA node
// names: "Node" for "struct.Node.12" and for "_ZTS4Node".
func RecordName(name string) string {
	if strings.HasPrefix(name, "_ZTS") {
		return strings.TrimPrefix(Demangle(name), "typeinfo name for ")
	}
	if kind, rest, ok := strings.Cut(name, "."); ok && (kind == "struct" || kind == "class" || kind == "union") {
		name, _, _ = strings.Cut(rest, ".")
	}
	return name
}

// Printable returns text with Go escapes in place of all that could drive a terminal or reorder a
// line: control and format characters, and bytes that are not UTF-8.
func Printable(text string) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !unicode.IsGraphic(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.Quote(text[i : i+size])
			b.WriteString(text[done:i])
			b.WriteString(quoted[1 : len(quoted)-1])
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return text
	}
	return b.String() + text[done:]
}
