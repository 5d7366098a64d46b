// Package tracker holds the C runtime that an instrumented program calls, and builds and runs such
// programs.
package tracker

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
)

// The parts of the runtime are one translation unit, in the order of their names.
//
//go:embed runtime/*.c
var parts embed.FS

// RuntimeFile is the usual name of the runtime's source.
const RuntimeFile = "dsa-runtime.c"

// WriteRuntime writes the source of the runtime, as one file.
func WriteRuntime(w io.Writer) error {
	names, err := fs.Glob(parts, "runtime/*.c")
	if err != nil {
		return err
	}
	texts := make([]string, len(names))
	for i, name := range names {
		text, err := parts.ReadFile(name)
		if err != nil {
			return err
		}
		texts[i] = string(text)
	}
	_, err = io.WriteString(w, strings.Join(texts, "\n"))
	return err
}

// A Workshop builds programs in a directory of its own.
type Workshop struct {
	clang, dir string
}

// ErrInterrupted is the error of work that a signal cut short.
var ErrInterrupted = errors.New("interrupted")

// With gives work a workshop that uses the given clang, and then removes all that it has made.
// A signal that would end dsa cancels the context instead.
func With(ctx context.Context, clang string, work func(context.Context, *Workshop) error) error {
	ctx, stop := signal.NotifyContext(ctx, outfile.Interrupts()...)
	defer stop()
	parent, err := filepath.Abs(os.TempDir()) // the program may change directory
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(parent, "dsa-")
	if err != nil {
		return err
	}
	if err = work(ctx, &Workshop{clang, dir}); err != nil && ctx.Err() != nil {
		err = ErrInterrupted
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func create(path string, fill func(io.Writer) error) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(fill(f), f.Close())
}

func (w *Workshop) path(name string) string { return filepath.Join(w.dir, name) }

func (w *Workshop) compile(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, w.clang, append(args, "-w", "-Qunused-arguments", "-fno-crash-diagnostics")...)
	cmd.Env = append(os.Environ(), "TMPDIR="+w.dir) // so that an interrupted clang leaves nothing
	return tool.Run(cmd, io.Discard)
}

// Link joins modules into one, with the llvm-link that belongs to the workshop's clang.
func (w *Workshop) Link(ctx context.Context, files []*ir.File) (ir.Source, error) {
	var linker, linked strings.Builder
	if err := tool.Run(exec.CommandContext(ctx, w.clang, "-print-prog-name=llvm-link"), &linker); err != nil {
		return ir.Source{}, err
	}
	args := []string{"-S", "--suppress-warnings", "-o", "-"}
	for i, file := range files {
		args = append(args, w.path(fmt.Sprintf("%d.ll", i)))
		if err := os.WriteFile(args[len(args)-1], []byte(file.Text), 0o600); err != nil {
			return ir.Source{}, err
		}
	}
	if err := tool.Run(exec.CommandContext(ctx, strings.TrimSpace(linker.String()), args...), &linked); err != nil {
		return ir.Source{}, fmt.Errorf("several inputs are joined by llvm-link, from the llvm package: %w", err)
	}
	return ir.Source{Name: "linked.ll", Text: linked.String()}, nil
}

// Build compiles an instrumented module and the runtime, and returns the path of the program.
// The module is not optimised again: its helpers are inlined, and it goes to the code generator.
func (w *Workshop) Build(ctx context.Context, name string, writeIR func(io.Writer) error, linkFlags []string) (string, error) {
	text, inlined, module := w.path("module.ll"), w.path("module.bc"), w.path("module.o")
	source, runtime := w.path(RuntimeFile), w.path("runtime.o")
	program := w.path(filepath.Join("bin", cmp.Or(name, "program")))

	var jobs errgroup.Group
	jobs.Go(func() error {
		if err := create(source, WriteRuntime); err != nil {
			return err
		}
		return w.compile(ctx, "-O2", "-fPIE", "-c", source, "-o", runtime)
	})
	jobs.Go(func() error {
		if err := create(text, writeIR); err != nil {
			return err
		}
		if err := w.compile(ctx, "-O0", "-c", "-emit-llvm", text, "-o", inlined); err != nil {
			return err
		}
		return w.compile(ctx, "-O2", "-fPIE", "-Xclang", "-disable-llvm-passes", "-c", inlined, "-o", module)
	})
	jobs.Go(func() error { return os.Mkdir(filepath.Dir(program), 0o700) })
	if err := jobs.Wait(); err != nil {
		return "", err
	}
	args := slices.Concat([]string{"--driver-mode=g++", "-pie", "-Wl,--as-needed", module, runtime, "-o", program},
		linkFlags, []string{"-pthread", "-ldl"})
	if err := w.compile(ctx, args...); err != nil {
		return "", fmt.Errorf("%w\nName the libraries that the program needs with --ldflags", err)
	}
	return program, nil
}
