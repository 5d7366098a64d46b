package driver

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cache"
)

// smallLibrary is the size of bitcode that compiles in about the time that a link takes anyway.
const smallLibrary = 64 << 10

// separate compiles, file by file, the inputs that must not be merged with the rest. Each file is
// analysed as open code, so it gets more checks, and finds the same faults.
func (l *link) separate(ctx context.Context) error {
	inputs := l.separateInputs()
	var modules []bitcode.Member
	for _, input := range inputs {
		modules = append(modules, input.pending...)
	}
	objects, err := l.generateEach(ctx, modules)
	if err != nil {
		return err
	}
	l.separated = l.separated || len(objects) > 0
	if len(objects) > 0 && l.hasChecks() {
		l.needsRuntime.Store(true)
	}
	for _, input := range inputs {
		count := len(input.pending)
		paths, err := l.writeInput(ctx, input, slices.Concat(objects[:count], input.native))
		if err != nil {
			return err
		}
		*input = linkArg{Arg: paths}
		objects = objects[count:]
	}
	return nil
}

func (l *link) separateInputs() []*linkArg {
	switch {
	case l.TypeART:
		// Its type ids hold within one module.
		return nil
	case l.linkerArgs.Has("--wrap*", "-wrap*"):
		// GNU ld redirects only the calls that go from one object to another.
		return l.inputsWithBitcode()
	case l.isExecutable() && !l.MergeLibraries && l.cache != nil:
		return l.largeLibraries()
	default:
		return nil
	}
}

// largeLibraries returns the inputs that other executables may share, if they outweigh the rest.
// A project may link one library into each of many small tests. Merged, it would be optimised again
// for each. Separate, it is compiled once and comes from the cache after that.
func (l *link) largeLibraries() []*linkArg {
	var archives, objects []*linkArg
	for _, input := range l.inputsWithBitcode() {
		if input.archive {
			archives = append(archives, input)
		} else {
			objects = append(objects, input)
		}
	}
	var shared []*linkArg
	if len(objects) > 1 && sizeOf(objects...) > smallLibrary {
		shared = slices.DeleteFunc(slices.Clone(objects), l.isFirstToLink)
	}
	limit := sizeOf(objects...) - sizeOf(shared...) + smallLibrary

	large := slices.DeleteFunc(archives, func(archive *linkArg) bool { return sizeOf(archive) <= limit })
	if sizeOf(shared...) > limit {
		large = append(large, shared...)
	}
	return large
}

// isFirstToLink reports whether no other executable has linked an object before this one did.
// Nothing else shows that a list of objects is a library.
func (l *link) isFirstToLink(object *linkArg) bool {
	output, err := filepath.Abs(l.output())
	if err != nil || strings.HasPrefix(object.path, l.dir) {
		return true
	}
	key := cache.NewKey("first link", string(object.pending[0].Data))
	first, err := l.cache.Make(key, func() ([]byte, error) { return []byte(output), nil })
	return err != nil || string(first) == output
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
				made, err := l.generate(ctx, module, false)
				return made.object, err
			})
			objects[i] = bitcode.Member{Name: module.Name, Data: object}
			return err
		})
	}
	return objects, workers.Wait()
}
