package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/outfile"
	"github.com/dsa-analysis/dsa/internal/tool"
)

// bitcodeFlags make clang stop at bitcode that has every access as it was written, and the types
// of the source. Assembly is still assembled.
func (c *command) bitcodeFlags() []string {
	return []string{
		"--start-no-unused-arguments", // a build may have -Werror
		"-flto=full", "-Xclang", "-disable-llvm-passes",
		"-g", "-fstandalone-debug", "-gno-split-dwarf",
		// These leave work that only the linker's own optimiser can finish.
		"-fno-whole-program-vtables", "-fno-sanitize=cfi",
		"-Xclang", "-record-command-line", "-Xclang", requestOf(c.args).String(),
		"--end-no-unused-arguments",
	}
}

// compile runs a command with -c.
func (c *command) compile(ctx context.Context) error {
	if c.args.Output() == os.DevNull { // a probe, which only wants to know whether clang succeeds
		return c.runUnchanged(ctx)
	}
	if err := tool.Attached(ctx, c.Clang, c.clangWords(c.bitcodeFlags()...)...).Run(); err != nil {
		return err
	}
	for _, arg := range c.args {
		if !arg.IsOperand() || filepath.Ext(arg[0]) == ".o" {
			continue
		}
		name := filepath.Base(arg[0])
		object := cmp.Or(c.args.Output(), strings.TrimSuffix(name, filepath.Ext(name))+".o")
		if !bitcode.Is(startOf(object)) { // it is assembled, a precompiled header, or standard output
			continue
		}
		if err := c.wrap(ctx, arg[0], object); err != nil {
			return errors.Join(fmt.Errorf("cannot compile %s: %w", arg[0], err), os.Remove(object))
		}
	}
	return nil
}

// wrap turns the bitcode of a source into an object that every ar and nm can read.
func (c *command) wrap(ctx context.Context, source, object string) error {
	module, err := os.ReadFile(object)
	if err != nil {
		return err
	}
	symbols, err := bitcode.Symbols(module)
	if err != nil {
		return err
	}
	var preview string
	if mayProbeMachineCode(source, module, symbols) {
		args := append(c.targetFlags(), requestOf(c.args).level, "-w", "-fno-crash-diagnostics")
		args = append(args, "-c", "-x", "ir", tool.Operand(object), "-o", "-")
		preview, err = tool.Output(tool.Command(ctx, c.Clang, args...))
		if err != nil {
			return err
		}
	}
	return outfile.Write(object, func(w io.Writer) error {
		_, err := w.Write(bitcode.Object(module, symbols, []byte(preview)))
		return err
	})
}

// largestProbe is the size of bitcode above which a file is taken for real code.
const largestProbe = 32 << 10

// mayProbeMachineCode reports whether a compile may ask what only the code generator can answer.
// Some probes try whether inline assembly is valid. Others define a variable, and search the object for its bytes.
func mayProbeMachineCode(source string, module []byte, symbols []bitcode.Symbol) bool {
	if len(module) > largestProbe {
		return false
	}
	definesCode := slices.ContainsFunc(symbols, func(s bitcode.Symbol) bool {
		return s.Flags&bitcode.Code != 0 && s.Flags&bitcode.Undefined == 0
	})
	if !definesCode || startOf(source) == nil { // standard input cannot be read again
		return true
	}
	text, err := os.ReadFile(source)
	return err == nil && regexp.MustCompile(`\b(__)?asm(__)?\b`).Match(text)
}

// llvm runs a program of the LLVM that clang belongs to, and returns its output.
func (d *Driver) llvm(ctx context.Context, name string, args ...string) (string, error) {
	path, err := tool.Beside(ctx, d.Clang, name)
	if err != nil {
		return "", err
	}
	return tool.Output(tool.Command(ctx, path, args...))
}

// startOf returns enough of a regular file to tell its kind, or nothing for any other path.
func startOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, 8)
	n, _ := io.ReadFull(file, start) // a shorter file is of no kind that matters
	return start[:n]
}
