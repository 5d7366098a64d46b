package lower

import (
	"strings"
	"unicode"

	"github.com/dsa-analysis/dsa/ir"
)

// escapeNamed hands every symbol that some assembly names to it, as in asm("call handler").
func (l *lowerer) escapeNamed(assembly string) {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }
	for statement := range strings.FieldsFuncSeq(assembly, func(r rune) bool { return r == '\n' || r == ';' }) {
		words := strings.FieldsFunc(statement, isSeparator)
		if len(words) == 0 {
			continue
		}
		for _, word := range words[1:] { // the first is the instruction or a label
			if unicode.IsDigit(rune(word[0])) {
				continue
			}
			// Some targets put an underscore before each symbol.
			for _, name := range []string{word, strings.TrimPrefix(word, "_")} {
				if id, ok := l.Module.Lookup(name); ok {
					l.escapeToAssembly(id)
				}
			}
		}
	}
}

func (l *lowerer) escapeToAssembly(id ir.ID) {
	if l.body == nil {
		l.out.at = id // assembly at the top of a file has no ID of its own
	}
	l.out.escape(l.symbolRefs(id), Assembly)
}
