package driver

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/dsa-analysis/dsa/internal/tracker"
)

func (l *link) hasChecks() bool { return l.whyUnchecked() == "" }

// shadowSanitizer matches the flags for sanitizers that reserve the addresses that dsa's runtime needs.
var shadowSanitizer = regexp.MustCompile(`^-fsanitize=(.*,)?(address|hwaddress|memory|thread|type)(,|$)`)

// whyUnchecked returns what keeps the output from having checks, or "".
func (l *link) whyUnchecked() string {
	switch {
	case l.TypeART && !l.isExecutable():
		return "TypeART's type ids hold within one executable"
	case l.TypeART:
		return ""
	case slices.ContainsFunc(l.args.Words(), shadowSanitizer.MatchString):
		return "the sanitizer needs the same addresses as dsa's runtime"
	case !l.isPartial() && !l.linkerArgs.Has("-lc"):
		return "the runtime needs the C library"
	default:
		return ""
	}
}

// addRuntime adds dsa's runtime to the link, if any code needs it.
func (l *link) addRuntime(ctx context.Context) error {
	if !l.needsRuntime.Load() || l.isPartial() || !l.linkerArgs.Has("-lc") {
		return nil
	}
	if l.isShared() {
		// The shadow keeps pointers to the library's tables, so dlclose must leave it in memory.
		l.inputs = append(l.inputs, &linkArg{Arg: []string{"-z", "nodelete"}})
	}
	object, err := tracker.CompileRuntime(ctx, l.Clang, append(l.targetFlags(), "-fPIC"))
	if err != nil {
		return fmt.Errorf("cannot compile the runtime: %w", err)
	}
	path, err := l.writeFile("dsa-runtime.o", object)
	if err != nil {
		return err
	}
	// The runtime must come before the compiler's support library and the C library, which it uses.
	position := slices.IndexFunc(l.inputs, func(input *linkArg) bool { return input.Matches("-lgcc*", "-lunwind", "-lc") })
	l.inputs = slices.Insert(l.inputs, position, &linkArg{Arg: []string{path}})
	return nil
}
