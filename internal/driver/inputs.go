package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cmdline"
)

// A linkArg is one argument of the linker, and the bitcode in the file that it names, if any.
type linkArg struct {
	cmdline.Arg
	path    string
	archive bool
	pending []bitcode.Member // the modules that are still to be compiled
	native  []bitcode.Member // the other members of an archive
}

func hasBitcode(input *linkArg) bool { return len(input.pending) > 0 }

func (l *link) inputsWithBitcode() []*linkArg {
	return slices.DeleteFunc(slices.Clone(l.inputs), func(input *linkArg) bool { return !hasBitcode(input) })
}

// sizeOf returns the bytes of bitcode in inputs, which stand for the time that it takes to compile them.
func sizeOf(inputs ...*linkArg) int {
	total := 0
	for _, input := range inputs {
		for _, module := range input.pending {
			total += len(module.Data)
		}
	}
	return total
}

// linkerValueFlags are the linker's flags whose value is the next word, and could pass for an input.
var linkerValueFlags = []string{
	"-o", "-l", "-L", "-Map", "-R", "-T", "-h", "-dynamic-linker", "-plugin", "-rpath", "-soname",
	"--dependency-file", "--exclude-libs", "--just-symbols", "--library", "--library-path", "--output",
}

// parseLinker groups the words of a linker's command into arguments.
func parseLinker(words []string) cmdline.Args {
	var args cmdline.Args
	for len(words) > 0 {
		length := 1
		if slices.Contains(linkerValueFlags, words[0]) {
			length = min(2, len(words))
		}
		args = append(args, words[:length])
		words = words[length:]
	}
	return args
}

// readInputs reads the bitcode in the objects and archives that the linker's arguments name.
func (l *link) readInputs(ctx context.Context) error {
	search := newLibrarySearch(l.linkerArgs)
	for _, arg := range l.linkerArgs {
		input := &linkArg{Arg: arg, path: search.fileOf(arg)}
		if err := l.read(ctx, input); err != nil {
			return fmt.Errorf("%s: %w", input.path, err)
		}
		l.inputs = append(l.inputs, input)
	}
	return nil
}

func (l *link) read(ctx context.Context, a *linkArg) error {
	start := startOf(a.path)
	a.archive = bitcode.IsArchive(start)
	isObject := bitcode.Is(start) || bitcode.IsELF(start) && !isSharedLibrary(a.path)
	if !a.archive && !isObject {
		return nil
	}
	data, err := os.ReadFile(a.path)
	if err != nil {
		return err
	}
	members := []bitcode.Member{{Name: a.path, Data: data}}
	if a.archive {
		members, err = bitcode.Members(a.path, data)
		if err != nil {
			return err
		}
	}
	for _, member := range members {
		if bitcode.Is(member.Data) && !strings.HasPrefix(a.path, l.dir) {
			member.Data, err = l.plainBitcode(ctx, member.Data)
			if err != nil {
				return err
			}
		}
		frames, err := bitcode.Pending(member.Data)
		if err != nil {
			return err
		}
		for _, frame := range frames {
			a.pending = append(a.pending, bitcode.Member{Name: member.Name, Data: frame.Data})
		}
		if len(frames) == 0 {
			a.native = append(a.native, member)
		}
		if compiled, _ := bitcode.Compiled(member.Data); len(compiled) > 0 { // by a partial link
			l.separated = true
			l.needsRuntime.Store(true)
		}
	}
	return nil
}

// plainBitcode rewrites bitcode that another compiler made as one module without a summary.
// The linker would leave a module for ThinLTO out of the merge.
func (l *link) plainBitcode(ctx context.Context, data []byte) ([]byte, error) {
	modules, err := bitcode.Split(data)
	if err != nil {
		return nil, err
	}
	args := []string{"-f", "-o", "-"}
	for _, module := range modules {
		path, err := l.writeFile("module.bc", module.Data)
		if err != nil {
			return nil, err
		}
		args = append(args, path)
	}
	plain, err := l.llvm(ctx, "llvm-link", args...)
	return []byte(plain), err
}

// isSharedLibrary goes by the name, to spare reading a large file that has nothing to compile.
func isSharedLibrary(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, ".so") || strings.Contains(name, ".so.") && filepath.Ext(name) != ".o"
}

// A librarySearch finds the file for -lNAME as the linker will.
type librarySearch struct {
	dirs   []string
	static bool   // only archives are looked for
	saved  []bool // static, at each --push-state
}

func newLibrarySearch(args cmdline.Args) *librarySearch {
	s := new(librarySearch)
	for _, arg := range args {
		if dir, ok := arg.Value("-L", "--library-path"); ok {
			s.dirs = append(s.dirs, dir)
		}
	}
	return s
}

// fileOf returns the input that an argument names, or "". It must see the arguments in order.
func (s *librarySearch) fileOf(arg cmdline.Arg) string {
	switch {
	case arg.IsOperand():
		return arg[0]
	case arg.Matches("-Bstatic", "-static", "--static", "-dn", "-non_shared", "-r"):
		s.static = true
	case arg.Matches("-Bdynamic", "-dy", "-call_shared"):
		s.static = false
	case arg.Matches("--push-state"):
		s.saved = append(s.saved, s.static)
	case arg.Matches("--pop-state") && len(s.saved) > 0:
		s.static = s.saved[len(s.saved)-1]
		s.saved = s.saved[:len(s.saved)-1]
	}
	if name, ok := arg.Value("-l", "--library"); ok {
		return s.find(name)
	}
	return ""
}

func (s *librarySearch) find(name string) string {
	files := []string{"lib" + name + ".so", "lib" + name + ".a"}
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		files = []string{exact}
	} else if s.static {
		files = files[1:]
	}
	for _, dir := range s.dirs {
		for _, file := range files {
			path := cmdline.Resolve(dir, file)
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}
