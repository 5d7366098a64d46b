package report

import (
	"regexp"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// Compilers and libraries rename what the source calls, and make up symbols of their own. A
// message has only names that the reader can find in the source.

// renamings match symbols such as __isoc99_sscanf, __printf_chk and llvm.memcpy.p0.p0.i64. The
// name in the source is their first group.
var renamings = []*regexp.Regexp{
	regexp.MustCompile(`^__isoc\d+_(\w+)$`),
	regexp.MustCompile(`^__(\w+)_chk$`),
	regexp.MustCompile(`^llvm\.(mem(?:cpy|move|set)|va_\w+)\b`),
}

// spokenName returns the source's name for a demangled symbol, or "" if it has none.
func spokenName(symbol string) string {
	for _, renaming := range renamings {
		if match := renaming.FindStringSubmatch(symbol); match != nil {
			return match[1]
		}
	}
	if madeUp.MatchString(symbol) {
		return ""
	}
	return inlineNamespaces.Replace(symbol)
}

var inlineNamespaces = strings.NewReplacer("std::__cxx11::", "std::", "std::__1::", "std::")

// madeUp matches intrinsics, string literals, the constants that locals are initialised from, and
// the tables of a class.
var madeUp = regexp.MustCompile(`^(llvm\.|\.str\b|__const\.|` +
	`_vtable\$|(construction )?vtable for |VTT for |typeinfo (name )?for )`)

// callee returns the name of the function that a call names, or "".
func (p *program) callee(call ir.ID) string { return spokenName(p.names.Callee(call)) }

// objectName returns the name of the variable at a site, or "".
func (p *program) objectName(site ir.ID) string {
	name := p.names.Object(site).Name
	if madeUp.MatchString(name) {
		return ""
	}
	return name
}

// objectSubject names the object at a site in a sentence. It falls back on otherwise.
func (p *program) objectSubject(site ir.ID, otherwise string) string {
	if name := p.objectName(site); name != "" {
		return "'" + name + "'"
	}
	if f, _ := p.names.Module().Instr(site); f != nil {
		return otherwise
	}
	symbol := p.names.Symbol(site)
	if _, class, ok := strings.Cut(symbol, " for "); ok {
		return "the class information of '" + class + "'"
	}
	if strings.HasPrefix(symbol, ".str") {
		return "a string literal"
	}
	return "a constant"
}

// vaListMember matches the members of a va_list through which va_arg finds an argument.
var vaListMember = regexp.MustCompile(`\b(reg_save_area|overflow_arg_area|__stack|__[gv]r_top)\b`)
