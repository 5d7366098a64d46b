package input

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// A translator runs the programs that make LLVM text of sources and bitcode.
type translator struct {
	*Options
	clang    string
	dir      string // for temporary files
	cache    *cache.Cache
	compiles *cache.Compiles

	done   atomic.Int64
	total  int
	warned sync.Once // of bitcode that only a newer llvm-dis can print
}

// translate gives each unit its sources or its error. It returns the first error that ends the run.
func (o *Options) translate(ctx context.Context, units []*unit) error {
	waiting := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.sources != nil || u.err != nil })
	if len(waiting) > 0 {
		t := &translator{Options: o, total: len(waiting), cache: o.OpenCache()}
		t.compiles = t.cache.Compiles()
		err := tool.InTempDir(ctx, func(ctx context.Context, dir string) error {
			t.dir = dir
			return t.run(ctx, waiting)
		})
		if err != nil {
			return err
		}
	}
	for _, u := range units {
		u.unseen = u.unseen || u.err != nil && o.KeepGoing && u.language != precompiled
	}
	if i := slices.IndexFunc(units, o.isFatal); i >= 0 {
		return units[i].err
	}
	return nil
}

// isFatal reports whether a unit has failed in a way that ends the run. Under --program a source
// may belong to another program, so that is decided when the program is chosen.
func (o *Options) isFatal(u *unit) bool {
	if u.err == nil || u.unseen {
		return false
	}
	return u.language == precompiled || o.Program == "" && !o.KeepGoing
}

func (t *translator) run(ctx context.Context, units []*unit) (err error) {
	if len(unitsIn(units, cFamily)) > 0 {
		t.clang, err = t.FindClang(ctx)
		if err != nil {
			return err
		}
	}
	err = t.forEach(ctx, unitsIn(units, precompiled, cFamily), func(u *unit) {
		if u.language == cFamily {
			u.err = t.compile(ctx, u)
		} else {
			u.err = t.disassemble(ctx, u)
		}
		t.countDone()
	})
	if err != nil || slices.ContainsFunc(units, t.isFatal) {
		return err
	}
	return t.compileFortran(ctx, unitsIn(units, fortran))
}

func unitsIn(units []*unit, languages ...language) []*unit {
	return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !slices.Contains(languages, u.language) })
}

// forEach does work for the units in parallel. It starts no more after a fatal error, and starts
// them in order, so that the first error is the same however many cores there are.
func (t *translator) forEach(ctx context.Context, units []*unit, work func(*unit)) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	var failed atomic.Bool
	for _, u := range units {
		if failed.Load() || ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			work(u)
			if t.isFatal(u) {
				failed.Store(true)
			}
			return nil
		})
	}
	return errors.Join(workers.Wait(), ctx.Err())
}

func (t *translator) countDone() {
	if t.Progress != nil {
		t.Progress(int(t.done.Add(1)), t.total)
	}
}

// warnOfUnseen says why a unit was not read, and what follows from that.
func (o *Options) warnOfUnseen(u *unit, consequence string) {
	event := o.Logger.Warn().Str("file", u.path)
	failure, ok := errors.AsType[*compileError](u.err)
	if !ok {
		event.Msg(fmt.Sprintf("%v: %s", u.err, consequence))
		return
	}
	event.Str("cause", firstError(failure.cause.Error())).Msg("does not compile: " + consequence)
	o.Logger.Info().Err(u.err).Send()
}

// firstError returns the line of a compiler's diagnostics that says what went wrong first.
func firstError(diagnostics string) string {
	for line := range strings.SplitSeq(diagnostics, "\n") {
		if strings.Contains(line, "error: ") {
			return line
		}
	}
	return diagnostics
}
