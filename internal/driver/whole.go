package driver

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// isWhole reports whether no other code in the link can use the symbols of the program's module.
// What the program itself calls or loads is for the analysis to judge.
func (l *link) isWhole(m *ir.Module) bool {
	if !l.isExecutable() {
		return false
	}
	return l.allVisible && !l.separated || l.merged && exportsOnlyMain(m)
}

// systemFile matches the start-up code and the libraries that clang adds to a link by itself, and the
// other parts of the C library.
var systemFile = regexp.MustCompile(`^([A-Za-z]?crt\w*\.o|lib(c|dl|gcc|gcc_eh|gcc_s|m|pthread|rt|stdc\+\+|c\+\+)\.(a|so))$`)

// renamingFlags make the linker use a symbol that no code names.
var renamingFlags = []string{"-T*", "-e", "-fini*", "-init*", "-wrap*", "--defsym*", "--entry*", "--script*", "--wrap*"}

// seesAllCode reports whether an executable is linked from nothing but bitcode and the system's files.
func (l *link) seesAllCode() bool {
	hidesCode := func(input *linkArg) bool {
		switch {
		case hasBitcode(input):
			return len(input.native) > 0
		case startOf(input.path) == nil: // a flag, or a library that only the linker can find
			return input.Matches(renamingFlags...) || input.Matches("-l*", "--library", "--library=*")
		default:
			return !systemFile.MatchString(filepath.Base(input.path))
		}
	}
	return l.isExecutable() && !slices.ContainsFunc(l.inputs, hidesCode)
}

// exportsOnlyMain reports whether the linker found that no other code uses a module's symbols.
// Inline functions and type information do not count: the C++ library may have the same.
func exportsOnlyMain(m *ir.Module) bool {
	hasMain := false
	for i := range m.Globals {
		g := &m.Globals[i]
		isExported := g.Defined && slices.Contains([]ir.Linkage{ir.External, ir.Weak, ir.LinkOnce, ir.Common}, g.Linkage)
		if isExported && g.Name != "main" {
			return false
		}
		hasMain = hasMain || isExported
	}
	return hasMain
}
