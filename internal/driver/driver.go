// Package driver stands in for clang in a build, as dsa cc and dsa c++, and makes programs that
// check their own types.
//
// Clang's own driver reads every command line. What differs from a plain build is when machine
// code is made:
//
//  1. A compile stops at unoptimised bitcode with debug info, which goes in the object (compile.go).
//  2. A link asks clang for its jobs (jobs.go), and finds the bitcode among the linker's inputs (inputs.go).
//  3. The linker runs as for link-time optimisation, but stops once it has merged the bitcode that the
//     program needs. It has then made local each symbol that no other code can use (merge.go).
//  4. The merged module is analysed, given its checks, and optimised into one object (generate.go).
//  5. The linker runs again, with that object and the runtime in place of the bitcode (link.go).
//
// Some inputs are compiled file by file instead of being merged: see separate.go.
package driver

import (
	"context"
	"slices"

	"github.com/rs/zerolog"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// A Driver runs the commands of a build.
type Driver struct {
	Clang          string // its path
	CXX            bool   // act as clang++
	MergeLibraries bool   // merge even large ones into each executable

	TypeART  bool     // call TypeART's runtime, not dsa's own
	Sinks    []string // for TypeART, more functions whose arguments are looked up
	NoPrune  bool     // track what was proved safe, too
	Analysis analysis.Options
	Settings string // tells apart any two values of NoPrune and Analysis, for the cache

	Logger zerolog.Logger
}

// A command is one command line of a build.
type command struct {
	*Driver
	words []string     // as they were given
	args  cmdline.Args // with response files expanded
}

// stopsEarly are the flags with which clang makes neither an object nor a program.
var stopsEarly = []string{
	"-E", "-M", "-MM", "-S", "-###", "-emit-ast", "-emit-llvm", "-fsyntax-only", "--analyze", "--assemble",
	"--dependencies", "--precompile", "--preprocess", "--user-dependencies",
	"-dumpmachine", "-dumpversion", "-print-*", "--help", "--print-*", "--version",
}

// Run does what clang would do with a command line. If a program fails and has printed why, the
// error is an [*exec.ExitError].
func (d *Driver) Run(ctx context.Context, words []string) error {
	expanded, err := cmdline.Expand("", words)
	if err != nil {
		return err
	}
	c := &command{Driver: d, words: words, args: cmdline.Parse(expanded)}
	switch {
	case c.args.Has(stopsEarly...), slices.ContainsFunc(c.args, cmdline.Arg.LacksValue):
		return tool.Interruptible(ctx, c.runUnchanged)
	case c.args.Has("-c", "--compile"):
		return tool.Interruptible(ctx, c.compile)
	default:
		return tool.InTempDir(ctx, c.link)
	}
}

func (c *command) runUnchanged(ctx context.Context) error {
	return tool.Attached(ctx, c.Clang, c.clangWords()...).Run()
}

// clangWords returns the command line for clang, with extra flags that override the build's.
func (c *command) clangWords(extra ...string) []string {
	end := slices.Index(c.words, "--") // only operands follow it
	if end < 0 {
		end = len(c.words)
	}
	words := slices.Concat(c.words[:end], extra, c.words[end:])
	if c.CXX {
		words = slices.Insert(words, 0, "--driver-mode=g++")
	}
	return words
}
