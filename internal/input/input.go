// Package input turns what a user names (LLVM text, bitcode, C and C++ sources, standard input or
// a compilation database) into the LLVM text of one program.
package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/load"
)

// Options say what to read besides the named files, and how.
type Options struct {
	Database string   // compile_commands.json, or its directory
	Program  string   // the target, or the file with main, to keep when there are several programs
	Exclude  []string // patterns of files and directories to leave out
	CFlags   []string // for clang, after all others
	Clang    string   // empty for the newest installed
	Dis      string   // llvm-dis; empty for the newest installed
	Output   string   // the file that will be written: it must be neither the database nor in it

	Logger   zerolog.Logger
	Progress func(done, total int) // may be nil
}

// A unit is one file of the program.
type unit struct {
	path   string   // as the user or the database names it
	dir    string   // where to compile it; empty for the current directory
	flags  []string // the database's flags for it
	target string   // the executable or library that it is built for, if known
	source bool     // it is C or C++

	text string
	err  error
}

// Read returns the LLVM text of the files at paths and of the database's, in that order.
// The path "-" is standard input.
func Read(ctx context.Context, paths []string, opts Options) ([]ir.Source, error) {
	units, err := opts.list(paths)
	if err != nil {
		return nil, err
	}
	if err := opts.readAll(ctx, units); err != nil {
		return nil, err
	}
	if opts.Database != "" || opts.Program != "" {
		if units, err = opts.choose(ctx, units); err != nil {
			return nil, err
		}
	}
	sources := make([]ir.Source, len(units))
	for i, u := range units {
		sources[i] = u.llvm()
	}
	return sources, nil
}

// Spare returns an error if writing to output would replace the input at path.
func Spare(path, output string) error {
	written, err := os.Stat(output)
	if output == "-" || err != nil || !written.Mode().IsRegular() {
		return nil
	}
	read, err := os.Stat(path)
	if path == "-" {
		read, err = os.Stdin.Stat()
	}
	if err == nil && os.SameFile(read, written) {
		return fmt.Errorf("-o would overwrite the input %s", output)
	}
	return nil
}

// llvm returns the text of u. Its lines are not those of a C file, so its name is not either.
func (u *unit) llvm() ir.Source {
	switch {
	case u.source:
		return ir.Source{Name: u.path + ".ll", Text: u.text}
	case u.path == "-":
		return ir.Source{Name: "<stdin>", Text: u.text}
	}
	return ir.Source{Name: u.path, Text: u.text}
}

// list returns the units to read.
func (o *Options) list(paths []string) ([]*unit, error) {
	var units []*unit
	named := map[string]bool{}
	for _, path := range paths {
		if !named[filepath.Clean(path)] {
			units = append(units, &unit{path: path, source: isSource(path)})
		}
		named[filepath.Clean(path)] = true
	}
	if o.Database != "" {
		listed, err := o.readDatabase()
		if err != nil {
			return nil, err
		}
		units = append(units, listed...)
	}
	for _, pattern := range o.Exclude {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("--exclude %s: %w", pattern, err)
		}
		before := len(units)
		if units = slices.DeleteFunc(units, func(u *unit) bool { return u.matches(pattern) }); len(units) == before {
			o.Logger.Warn().Str("pattern", pattern).Msg("--exclude matches no file")
		}
	}
	if len(units) == 0 {
		return nil, errors.New("there is no C, C++ or LLVM file to read")
	}
	return units, nil
}

// matches reports whether a glob matches the target of u, or whole elements of its path in a row.
func (u *unit) matches(pattern string) bool {
	if ok, _ := filepath.Match(pattern, u.target); ok { // a bad pattern matches nothing
		return true
	}
	pattern = filepath.Clean(pattern)
	elements := strings.Split(filepath.Clean(u.path), string(filepath.Separator))
	width := strings.Count(pattern, string(filepath.Separator)) + 1
	for i := 0; i+width <= len(elements); i++ {
		if ok, _ := filepath.Match(pattern, strings.Join(elements[i:i+width], string(filepath.Separator))); ok {
			return true
		}
	}
	return false
}

// readAll fills in the text of each unit, in parallel, and returns the first failure in their order.
// Under --program, a file that does not compile may belong to another program, so choose decides.
func (o *Options) readAll(ctx context.Context, units []*unit) error {
	r := reader{
		cflags: o.CFlags,
		clang:  sync.OnceValues(func() (string, error) { return o.FindClang(ctx) }),
		dis:    sync.OnceValues(func() (string, error) { return find(ctx, o.Dis, "llvm-dis") }),
	}
	if slices.ContainsFunc(units, func(u *unit) bool { return u.source }) {
		if _, err := r.clang(); err != nil {
			return err
		}
	}
	fatal := func(u *unit) bool { return u.err != nil && (o.Program == "" || !u.source) }
	var (
		workers errgroup.Group
		done    atomic.Int64
		failed  atomic.Bool
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, u := range units {
		if failed.Load() {
			break
		}
		workers.Go(func() error {
			if u.text, u.err = r.read(ctx, u); fatal(u) {
				failed.Store(true)
			}
			if o.Progress != nil {
				o.Progress(int(done.Add(1)), len(units))
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	if i := slices.IndexFunc(units, fatal); i >= 0 {
		return units[i].err
	}
	return nil
}

// FindClang returns the path of the clang that sources are compiled with.
func (o *Options) FindClang(ctx context.Context) (string, error) { return find(ctx, o.Clang, "clang") }

// find returns the absolute path of the program that the user chose, or else of the newest name.
func find(ctx context.Context, chosen, name string) (string, error) {
	if chosen == "" {
		path, err := tool.Find(ctx, name)
		if err != nil {
			return "", fmt.Errorf("%w, or name it with --%s", err, name)
		}
		return path, nil
	}
	path, err := exec.LookPath(chosen)
	if err != nil {
		return "", fmt.Errorf("--%s %s: %w", name, chosen, errors.Unwrap(err))
	}
	return filepath.Abs(path)
}

// A reader makes LLVM text of one unit at a time.
type reader struct {
	cflags     []string
	clang, dis func() (string, error)
}

func (r *reader) read(ctx context.Context, u *unit) (string, error) {
	if u.source {
		return r.compile(ctx, u)
	}
	text, err := readFile(u.path)
	switch {
	case err != nil:
		return "", err
	case hasAnyPrefix(text, machineCode):
		return "", fmt.Errorf("%s is an object file, a library or an executable: name its sources, or compile them with clang -emit-llvm", u.llvm().Name)
	case !hasAnyPrefix(text, bitcode):
		return text, nil
	}
	if text, err = r.disassemble(ctx, text); err != nil {
		return "", fmt.Errorf("cannot read the bitcode of %s: %w", u.llvm().Name, err)
	}
	return text, nil
}

func readFile(path string) (string, error) {
	if path == "-" {
		var text strings.Builder
		_, err := io.Copy(&text, io.LimitReader(os.Stdin, ir.MaxText+1)) // the reader refuses more
		return text.String(), err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() || filepath.Ext(path) == ".json" {
		return "", fmt.Errorf("%s is not a source or LLVM file: for a compilation database, write -p %[1]s", path)
	}
	return load.Text(path)
}

// The magic numbers of files that are not text.
var (
	bitcode     = []string{"BC\xc0\xde", "\xde\xc0\x17\x0b"}           // plain, and in Darwin's wrapper
	machineCode = []string{"\x7fELF", "!<arch>\n", "\xcf\xfa\xed\xfe"} // ELF, archives, Mach-O
)

func (r *reader) disassemble(ctx context.Context, data string) (string, error) {
	dis, err := r.dis()
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, dis, "-o", "-")
	cmd.Stdin = strings.NewReader(data)
	var text strings.Builder
	err = tool.Run(cmd, &text)
	return text.String(), err
}
