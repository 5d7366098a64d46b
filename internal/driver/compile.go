package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	if err := tool.Attached(ctx, c.Clang, c.clangWords(c.bitcodeFlags()...)...).Run(); err != nil {
		return err
	}
	for _, path := range c.objects() {
		if err := wrap(path); err != nil {
			return fmt.Errorf("cannot make the object %s: %w", path, err)
		}
	}
	return nil
}

// objects returns the files that a command with -c may have written.
func (c *command) objects() []string {
	if output := c.args.Output(); output != "" {
		return []string{output}
	}
	var objects []string
	for _, arg := range c.args {
		if arg.IsOperand() && filepath.Ext(arg[0]) != ".o" {
			name := filepath.Base(arg[0])
			objects = append(objects, strings.TrimSuffix(name, filepath.Ext(name))+".o")
		}
	}
	return objects
}

// wrap turns a file of bitcode into an object that every ar and nm can read. It leaves any other
// file alone, such as an assembled object, a precompiled header or /dev/null.
func wrap(path string) error {
	if !bitcode.Is(startOf(path)) {
		return nil
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	symbols, err := bitcode.Symbols(module)
	if err != nil {
		return err
	}
	return outfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(bitcode.Object(module, symbols))
		return err
	})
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
