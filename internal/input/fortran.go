package input

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// compileFortran gives Fortran units their text. A database may be for a build with another compiler,
// so its files are unseen code if flang is missing or cannot compile them.
func (t *translator) compileFortran(ctx context.Context, units []*unit) error {
	if len(units) == 0 {
		return nil
	}
	flang, missing := findFlang(ctx)
	for _, u := range units {
		u.err = missing
		u.unseen = true // no failure is final yet
	}
	// A file can be compiled only after the modules that it uses, and a database has no order.
	// So each round takes those that lacked a module, for as long as any file gets done.
	for waiting := units; missing == nil; {
		if err := t.forEach(ctx, waiting, func(u *unit) { u.err = t.runFlang(ctx, flang, u) }); err != nil {
			return err
		}
		blocked := slices.DeleteFunc(slices.Clone(waiting), func(u *unit) bool { return !lacksModule(u.err) })
		if len(blocked) == len(waiting) {
			break
		}
		waiting = blocked
	}
	for _, u := range units {
		u.unseen = u.err != nil && u.dir != ""
	}
	return nil
}

func findFlang(ctx context.Context) (string, error) {
	flang, err := tool.Find(ctx, "flang")
	if err == nil {
		return flang, nil
	}
	if older, olderErr := tool.Find(ctx, "flang-new"); olderErr == nil { // its name before release 20
		return older, nil
	}
	return "", err
}

func lacksModule(err error) bool {
	failure, ok := errors.AsType[*tool.Failure](err)
	return ok && strings.Contains(failure.Diagnostics, "module file")
}

// runFlang compiles in the temporary directory. Flang then writes its module files there, and finds
// them before those that another compiler left in the build.
func (t *translator) runFlang(ctx context.Context, flang string, u *unit) error {
	source, err := filepath.Abs(u.path)
	if err != nil {
		return err
	}
	var flags []string
	for _, arg := range cmdline.Parse(u.flags) {
		if dir, ok := arg.Value("-I"); ok {
			arg = cmdline.Arg{"-I" + cmdline.Resolve(u.dir, dir)}
		}
		flags = append(flags, arg...)
	}
	result, err := compileWithoutRefused(flags, func(flags []string) (compiled, error) {
		return t.runCompiler(ctx, flang, t.dir, slices.Concat([]string{"-g", "-O0", "-I" + t.dir}, flags), source)
	})
	if err != nil {
		return u.compileError(err)
	}
	u.accept(result)
	t.countDone()
	return nil
}
