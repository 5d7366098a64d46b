package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/google/shlex"
	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/internal/input"
	"github.com/dsa-analysis/dsa/ir"
)

// A program is the flags that say what a command reads and how it is analysed.
type program struct {
	app          *app
	cmd          *cobra.Command
	input        input.Options
	cflags       []string
	models       []string
	wholeProgram bool
	open         bool

	// needsGuards says that the command will ask for guards or typed callees.
	needsGuards bool
	// known is what reading the inputs showed about the rest of the program. It has no text.
	known input.Program
}

// programFlags adds the flags of every command that analyses.
func (a *app) programFlags(cmd *cobra.Command) *program {
	p := &program{app: a, cmd: cmd}
	flags := cmd.Flags()
	flags.BoolVar(&p.wholeProgram, "whole-program", false, "assume that outside code touches only what it is handed")
	flags.BoolVar(&p.open, "open", false, "assume that outside code may use every exported symbol, even of a linked program")
	cmd.MarkFlagsMutuallyExclusive("open", "whole-program")
	flags.StringArrayVar(&p.models, "models", nil, "add the library models in `FILE`")
	flags.StringVarP(&p.input.Database, "compile-commands", "p", "",
		"compile the project in `PATH`: compile_commands.json or its directory")
	flags.StringVar(&p.input.Program, "program", "", "of several programs, keep the one with this target `NAME` or main file")
	flags.StringArrayVar(&p.input.Exclude, "exclude", nil, "leave out the files, directories or targets that match `GLOB`")
	flags.BoolVar(&p.input.KeepGoing, "keep-going", false, "take a source that does not compile for unseen code, and go on")
	flags.StringArrayVar(&p.cflags, "cflags", nil, "pass `FLAGS` to clang, after -g -O0 and the project's own")
	flags.StringVar(&p.input.Clang, "clang", "", "compile sources with `PROGRAM` (default: the newest clang)")
	flags.StringVar(&p.input.Dis, "llvm-dis", "", "read bitcode with `PROGRAM` (default: that of the LLVM that made it)")
	return p
}

// analyze loads the inputs and analyses them.
func (p *program) analyze(ctx context.Context, inputs []string) (*analysis.Result, error) {
	opts, err := p.options()
	if err != nil {
		return nil, err
	}
	m, err := p.load(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return p.solve(ctx, m, opts)
}

// load reads, compiles and links the inputs.
func (p *program) load(ctx context.Context, inputs []string) (*ir.Module, error) {
	sources, err := p.read(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return p.parse(ctx, sources...)
}

func (p *program) parse(ctx context.Context, sources ...ir.Source) (*ir.Module, error) {
	defer p.app.phase("parse")()
	m, err := ir.Parse(ctx, sources...)
	if err != nil && p.input.Database != "" { // each file was parsed alone already, so they do not link
		err = fmt.Errorf("%w\nChoose one target with --program NAME, or leave files out with --exclude GLOB", err)
	}
	return m, err
}

func (p *program) read(ctx context.Context, inputs []string) ([]ir.Source, error) {
	if len(inputs) == 0 && p.input.Database == "" {
		return nil, usageError(p.cmd, errors.New("no input: name a .ll, .bc, C or C++ file, or give -p"))
	}
	go func() { model.Builtin().Known("") }() // indexes the tables while the input is read
	var err error
	p.input.CFlags, err = splitFlags("cflags", p.cflags)
	if err != nil {
		return nil, err
	}
	p.input.Logger = p.app.log
	p.input.OpenCache = p.app.openCache
	p.input.Output = outputPath(p.cmd)
	p.input.Progress = func(done, total int) { p.app.progress.update("read", done, total) }
	defer p.app.phase("read")()
	read, err := p.input.Read(ctx, inputs)
	if err != nil {
		return nil, err
	}
	p.known = input.Program{Linked: read.Linked, Open: read.Open, Unseen: read.Unseen}
	return read.Sources, nil
}

// splitFlags splits the values of a flag into words, as a shell would.
func splitFlags(name string, values []string) (all []string, err error) {
	for _, text := range values {
		words, err := shlex.Split(text)
		if err != nil {
			return nil, fmt.Errorf("--%s %s: %w", name, text, err)
		}
		all = append(all, words...)
	}
	return all, nil
}

// options returns the analysis options that the flags ask for.
func (p *program) options() (analysis.Options, error) {
	opts := analysis.Options{
		WholeProgram: p.wholeProgram,
		Logger:       &p.app.log,
		Progress:     p.app.progress.update,
	}
	if len(p.models) > 0 {
		opts.Models = model.Builtin()
	}
	for _, path := range p.models {
		text, err := os.ReadFile(path)
		if err != nil {
			return opts, err
		}
		opts.Models, err = opts.Models.Extend(path, string(text))
		if err != nil {
			return opts, err
		}
	}
	return opts, nil
}

// solve analyses m, for a command that needs the module first or changes the options.
func (p *program) solve(ctx context.Context, m *ir.Module, opts analysis.Options) (*analysis.Result, error) {
	defer p.app.phase("analysis")()
	opts.Linked = opts.Linked || p.known.Linked
	opts.Open = opts.Open || p.isOpen()
	opts.PrepareGuards = p.needsGuards
	return analysis.Analyze(ctx, m, opts)
}

// isOpen reports whether the module must not be taken for a whole program. A flag on the command
// line comes first, then a default from dsa.yaml, and then what the inputs showed.
func (p *program) isOpen() bool {
	if p.wholeProgram && (p.cmd.Flags().Changed("whole-program") || !p.open) {
		return false
	}
	return p.open || p.known.Open
}
