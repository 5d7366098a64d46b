package tracker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// A Workshop builds and runs a program in a directory of its own.
type Workshop struct {
	clang string
	dir   string
	trace string
	alarm net.PacketConn // nil until the program runs
}

// With gives work a workshop that uses the given clang, and then removes all that it has made.
// A signal that would end dsa cancels the context instead.
func With(ctx context.Context, clang string, work func(context.Context, *Workshop) error) error {
	return tool.InTempDir(ctx, func(ctx context.Context, dir string) error {
		w := &Workshop{clang: clang, dir: dir, trace: filepath.Join(dir, rand.Text()+".trace")}
		if err := os.WriteFile(w.trace, nil, 0o600); err != nil {
			return err
		}
		err := work(ctx, w)
		if w.alarm != nil {
			w.alarm.Close()
		}
		return err
	})
}

// TracePath returns the file that [Workshop.Run] expects the program to write its trace to.
func (w *Workshop) TracePath() string { return w.trace }

func (w *Workshop) path(name string) string { return filepath.Join(w.dir, name) }

func create(path string, fill func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(fill(f), f.Close())
}

func (w *Workshop) compile(ctx context.Context, args ...string) error {
	cmd := tool.Command(ctx, w.clang, append(args, "-w", "-Qunused-arguments", "-fno-crash-diagnostics")...)
	cmd.Env = append(os.Environ(), "TMPDIR="+w.dir) // so that an interrupted clang leaves nothing
	return tool.Run(cmd, io.Discard)
}

// A Recipe says how to build a program.
type Recipe struct {
	Name      string                // of the program's file
	WriteIR   func(io.Writer) error // writes the instrumented module
	Optimize  bool
	LinkFlags []string

	// Assemble, if it is set, writes the module as bitcode. Clang reads that of an old LLVM, but not all its text.
	Assemble func(ctx context.Context, path string, fill func(io.Writer) error) error
}

// Build compiles an instrumented module and the runtime, and returns the path of the program.
func (w *Workshop) Build(ctx context.Context, recipe Recipe) (string, error) {
	module := w.path("module.o")
	runtime := w.path("runtime.o")
	program := w.path(filepath.Join("bin", cmp.Or(recipe.Name, "program")))
	if err := os.Mkdir(filepath.Dir(program), 0o700); err != nil {
		return "", err
	}

	var jobs errgroup.Group
	jobs.Go(func() error { return w.compileRuntime(ctx, runtime) })
	jobs.Go(func() error { return w.compileModule(ctx, recipe, module) })
	if err := jobs.Wait(); err != nil {
		return "", err
	}
	link := []string{"--driver-mode=g++", "-pie", "-Wl,--as-needed", module, runtime, "-o", program}
	if err := w.compile(ctx, slices.Concat(link, recipe.LinkFlags, []string{"-pthread", "-ldl"})...); err != nil {
		return "", fmt.Errorf("%w\nName the libraries that the program needs with --ldflags", err)
	}
	return program, w.hide(program)
}

// hide leaves only the trace within reach of other users, and only of one who knows its name. That
// is the program itself, after it has become another user and started itself again.
func (w *Workshop) hide(program string) error {
	for _, name := range []string{"module.ll", "module.bc", "module.o", "runtime.o"} {
		if err := os.RemoveAll(w.path(name)); err != nil {
			return err
		}
	}
	return errors.Join(os.Chmod(program, 0o755), os.Chmod(w.trace, 0o666), os.Chmod(w.dir, 0o711))
}

func (w *Workshop) compileModule(ctx context.Context, recipe Recipe, object string) error {
	var err error
	module := w.path("module.ll")
	if recipe.Assemble != nil {
		module = w.path("module.bc")
		err = recipe.Assemble(ctx, module, recipe.WriteIR)
	} else {
		err = create(module, recipe.WriteIR)
	}
	if err != nil {
		return err
	}
	level := "-O0"
	if recipe.Optimize {
		level = "-O2"
	}
	return w.compile(ctx, level, "-fPIE", "-c", module, "-o", object)
}

func (w *Workshop) compileRuntime(ctx context.Context, object string) error {
	code, err := CompileRuntime(ctx, w.clang, []string{"-fPIC"})
	if err != nil {
		return err
	}
	return os.WriteFile(object, code, 0o600)
}

// CompileRuntime returns the runtime as an object file. The flags choose the target. With -fPIC one
// object serves both shared libraries and programs. The result is cached, since it takes longer than a small program.
func CompileRuntime(ctx context.Context, clang string, flags []string) ([]byte, error) {
	var source strings.Builder
	if err := WriteRuntime(&source); err != nil {
		return nil, err
	}
	args := slices.Concat(flags, []string{"-O2", "-w", "-fno-crash-diagnostics", "-c", "-x", "c", "-", "-o", "-"})
	store := cache.Open()
	defer store.Close()
	key := cache.NewKey(slices.Concat([]string{"runtime", cache.Stamp(clang), source.String()}, args)...)
	return store.Make(key, func() ([]byte, error) {
		cmd := tool.Command(ctx, clang, args...)
		cmd.Stdin = strings.NewReader(source.String())
		object, err := tool.Output(cmd)
		return []byte(object), err
	})
}
