package driver

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/cmdline"
)

// A request is how a build asked for a file to be compiled. The module records it, since the work
// is done at the link, whose command often has no -O or -g.
type request struct {
	level string // one of levels
	debug bool
}

// levels are the optimisation levels, from least to most.
var levels = []string{"-O0", "-O1", "-Oz", "-Os", "-O2", "-O3"}

func requestOf(args cmdline.Args) request {
	r := request{level: "-O0"}
	for _, arg := range args {
		switch {
		case arg.Matches(levels...):
			r.level = arg[0]
		case arg.Matches("-O", "-Og", "--optimize"):
			r.level = "-O1"
		case arg.Matches("-Ofast", "-O4", "-O5", "-O6", "-O7", "-O8", "-O9"):
			r.level = "-O3"
		case arg.Matches("-g0", "-ggdb0", "-g1", "-gline-tables-only", "-gmlt"):
			r.debug = false
		case arg.Matches("-g", "-g2", "-g3", "-ggdb*", "-gdwarf*", "-glldb", "-gfull", "--debug"):
			r.debug = true
		}
	}
	return r
}

func (r request) String() string {
	if r.debug {
		return "dsa cc " + r.level + " -g"
	}
	return "dsa cc " + r.level
}

// mergedRequest returns the most that any file in a module asked for. Functions from files that
// asked for small code say so in their attributes.
func mergedRequest(module string) request {
	records := regexp.MustCompile(`= !\{!"dsa cc (-O\w)( -g)?"\}`).FindAllStringSubmatch(module, -1)
	if len(records) == 0 { // bitcode from clang -flto, which a linker would optimise too
		return request{level: "-O2", debug: true}
	}
	merged := request{level: "-O0"}
	for _, record := range records {
		if slices.Index(levels, record[1]) > slices.Index(levels, merged.level) {
			merged.level = record[1]
		}
		merged.debug = merged.debug || record[2] != ""
	}
	return merged
}

// withoutVariables drops the debug records that say where variables are, and keeps the lines for
// stack traces. Carrying variables through the optimiser takes much of its time.
func withoutVariables(module string) string {
	var out strings.Builder
	out.Grow(len(module))
	for line := range strings.Lines(module) {
		if !strings.HasPrefix(line, "    #dbg_") && !strings.HasPrefix(line, "  call void @llvm.dbg.") {
			out.WriteString(line)
		}
	}
	return out.String()
}
