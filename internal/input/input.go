// Package input turns what a user names into the LLVM text of one program. That may be LLVM text,
// bitcode, archives, what dsa cc built, sources, standard input or a compilation database.
//
// [Options.Read] lists the files (list.go, database.go), loads those that are compiled already
// (load.go), runs the compilers and llvm-dis (translate.go), and chooses what is linked (choose.go).
package input

import (
	"context"
	"fmt"
	"os"

	"github.com/rs/zerolog"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cache"
	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
)

// Options say what to read besides the named files, and how.
type Options struct {
	Database  string   // compile_commands.json, or its directory
	Program   string   // the target, or the file with main, to keep when there are several programs
	Exclude   []string // patterns of files and directories to leave out
	KeepGoing bool     // a source that does not compile is unseen code, not an error
	CFlags    []string // for clang, after all others
	Clang     string   // empty for the newest installed
	Dis       string   // llvm-dis; empty for that of the LLVM that made each file
	Output    string   // the file that will be written: it must be neither the database nor in it

	// OpenCache is called if anything must be compiled or disassembled. The caller closes the result
	// when the run ends, so that results are stored while the analysis goes on.
	OpenCache func() *cache.Cache

	Logger   zerolog.Logger
	Progress func(done, total int) // may be nil
}

// A Program is the text of the modules that are linked.
type Program struct {
	Sources []ir.Source

	// Linked says that the sources are meant as all that a link takes, not as one file of many.
	Linked bool
	// Open says that the program is known to have other code, which may use its symbols.
	Open bool
	// Unseen are the files of the program that could not be read. They make it open.
	Unseen []string
}

// A unit is one file of the program, or one member of an archive.
type unit struct {
	path     string   // as the user or the database names it
	language language // of a source; precompiled for anything else

	// These come from a database.
	dir      string   // where to compile it; empty for the current directory
	flags    []string // for the compiler
	output   string   // the object that the build makes of it, if known
	target   string   // the executable or library that it is built for, if known
	relative string   // the path below the top of the project

	member  bool // it is in an archive, and so linked only if something needs it
	whole   bool // dsa cc linked it, and found no other code that uses its symbols
	part    bool // dsa cc compiled it into a file with other code that may use its symbols
	modules []bitcode.Module

	sources []ir.Source // the result: there are two for split ThinLTO bitcode
	refused []string    // the flags that it was compiled without
	err     error       // why there is none
	unseen  bool        // the program does without it in spite of err
}

// Read returns the program in the files at paths and in the database. The path "-" is standard input.
func (o *Options) Read(ctx context.Context, paths []string) (*Program, error) {
	listed, err := o.list(ctx, paths)
	if err != nil {
		return nil, err
	}
	units, err := loadAll(listed)
	if err != nil {
		return nil, err
	}
	if err := o.translate(ctx, units); err != nil {
		return nil, err
	}
	chosen, err := o.choose(ctx, units)
	if err != nil {
		return nil, err
	}
	o.warnOfRefused(chosen)

	program := &Program{Linked: len(listed) > 1 || o.Database != ""}
	for _, u := range chosen {
		program.Sources = append(program.Sources, u.sources...)
		program.Linked = program.Linked || u.whole
		program.Open = program.Open || u.part || u.unseen
		if u.unseen {
			program.Unseen = append(program.Unseen, u.path)
			o.warnOfUnseen(u, "what it defines is unseen code")
		}
	}
	if len(chosen) == 1 && !program.Linked && len(program.Sources) > 1 {
		program.Open = true // split bitcode is one translation unit, although it gives several texts
	}
	if len(program.Sources) == 0 {
		return nil, fmt.Errorf("there is no code to analyse: %w", chosen[0].err)
	}
	return program, nil
}

// FindClang returns the path of the clang that sources are compiled with.
func (o *Options) FindClang(ctx context.Context) (string, error) {
	return tool.Choose(ctx, "clang", o.Clang)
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
