package driver

import (
	"context"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/cmdline"
)

// smallArchive is the size of bitcode that compiles in about the time that a link takes anyway.
const smallArchive = 64 << 10

// separate compiles, file by file, the inputs that must not be merged with the rest. Each file is
// analysed as open code, so it gets more checks, and finds the same faults.
func (l *link) separate(ctx context.Context) error {
	ownSize := 0
	for _, input := range l.inputs {
		if !input.archive {
			ownSize += input.size()
		}
	}
	for i, input := range l.inputs {
		if !hasBitcode(input) || !l.staysSeparate(input, ownSize) {
			continue
		}
		objects, err := l.generateEach(ctx, input.pending)
		if err != nil {
			return err
		}
		paths, err := l.writeInput(ctx, input, slices.Concat(objects, input.native))
		if err != nil {
			return err
		}
		l.inputs[i] = &linkArg{Arg: cmdline.Arg(paths)}
	}
	return nil
}

func (l *link) staysSeparate(input *linkArg, ownSize int) bool {
	switch {
	case l.TypeART:
		// Its type ids hold within one module.
		return false
	case l.linkerArgs.Has("--wrap*", "-wrap*"):
		// GNU ld redirects only the calls that go from one object to another.
		return true
	default:
		// A project may link one large library into each of many small tests. Merged, it would be
		// optimised again for each. Separate, it is compiled once and comes from the cache after that.
		return input.archive && input.size() > ownSize+smallArchive && l.isExecutable() && l.cache != nil
	}
}

// generateEach returns an object for each module.
func (l *link) generateEach(ctx context.Context, modules []bitcode.Member) ([]bitcode.Member, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	settings := append([]string{"checked object", cache.Stamp(self), cache.Stamp(l.Clang), l.Settings}, l.codeFlags()...)
	if !l.hasChecks() {
		settings = append(settings, "no checks")
	}
	objects := make([]bitcode.Member, len(modules))
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, module := range modules {
		workers.Go(func() error {
			key := cache.NewKey(append(slices.Clone(settings), string(module.Data))...)
			object, err := l.cache.Make(key, func() ([]byte, error) {
				made, err := l.generate(ctx, module, never)
				return made.object, err
			})
			objects[i] = bitcode.Member{Name: module.Name, Data: object}
			return err
		})
	}
	return objects, workers.Wait()
}
