package report

import (
	"regexp"
	"strings"

	"github.com/dsa-analysis/dsa/ir/srctype"
)

// typeName spells a type for people. It leaves out the template arguments that nobody writes, so
// that a list of strings is std::vector<std::string>.
func typeName(t *srctype.Type) string {
	name := inlineNamespaces.Replace(t.String())
	for {
		at := defaultArgument.FindStringIndex(name)
		if at == nil {
			break
		}
		name = name[:at[0]] + name[afterArguments(name, at[1]):]
	}
	return commonNames.Replace(name)
}

var (
	defaultArgument = regexp.MustCompile(`, std::(allocator|char_traits|default_delete|less|hash|equal_to)<`)
	commonNames     = strings.NewReplacer("std::basic_string<char >", "std::string", " >", ">")
)

// afterArguments returns where the list of template arguments ends that starts at an index of name.
func afterArguments(name string, start int) int {
	depth := 1
	for i := start; i < len(name); i++ {
		switch name[i] {
		case '<':
			depth++
		case '>':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(name)
}

func typeInQuotes(t *srctype.Type) string { return "'" + typeName(t) + "'" }

// bareName spells a type without its leading keyword, as the JSON members "declared" and "type" do.
func bareName(t *srctype.Type) string {
	name := t.String()
	for _, keyword := range []string{"struct ", "union ", "enum "} {
		name = strings.TrimPrefix(name, keyword)
	}
	return name
}
