package driver

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/tracker"
)

// addRuntime adds dsa's runtime to the link. It does so even if there is no bitcode, since a partial
// link may have made an object with checks.
func (l *link) addRuntime(ctx context.Context) error {
	if !l.hasChecks() && slices.ContainsFunc(l.inputs, hasBitcode) {
		reason := "the link has no C library"
		if l.TypeART {
			reason = "TypeART's type ids hold within one executable"
		}
		l.Logger.Warn().Str("output", l.output()).Msg("built without checks: " + reason)
	}
	libc := slices.IndexFunc(l.inputs, func(input *linkArg) bool { return input.Matches("-lc") })
	if l.TypeART || l.isPartial() || libc < 0 {
		return nil
	}
	var source strings.Builder
	if err := tracker.WriteRuntime(&source); err != nil {
		return err
	}
	flags := append(l.targetFlags(), "-O2", "-c", "-fPIE")
	if l.isShared() {
		flags = append(flags, "-fPIC")
		l.libraries = []string{"-z", "nodelete"} // the shadow keeps pointers to the library's tables
	}
	key := cache.NewKey(append([]string{"runtime", cache.Stamp(l.Clang), source.String()}, flags...)...)
	object, err := l.cache.Make(key, func() ([]byte, error) {
		return l.compileText(ctx, tracker.RuntimeFile, source.String(), flags)
	})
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
