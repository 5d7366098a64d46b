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

// Printable returns text with Go escapes in place of all that could drive a terminal or reorder a
// line: control and format characters, and bytes that are not UTF-8.
func Printable(text string) string {
	var b strings.Builder
	done := 0 // how much of text is in b
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		isBroken := r == utf8.RuneError && size == 1
		if isBroken || !unicode.IsGraphic(r) {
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
