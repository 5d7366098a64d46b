// Package testenv gives tests the external programs that they need. A test whose program is
// missing is skipped, or fails if the environment has CI=true.
package testenv

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/internal/tool"
)

// T is the part of [testing.TB] that [Tool] needs, which a test script has too.
type T interface {
	Skip(args ...any)
	Fatal(args ...any)
}

// Tool returns the path of a program. "clang" is the newest clang; "clang-14" is that release.
func Tool(t T, name string) string {
	path, err := tool.Find(context.Background(), name)
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	return path
}

// Run runs a program that must succeed, and returns its standard output.
func Run(tb testing.TB, name string, args ...string) string {
	tb.Helper()
	var out strings.Builder
	if err := tool.Run(exec.CommandContext(tb.Context(), Tool(tb, name), args...), &out); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// Compile returns the IR that the named clang makes of a C or C++ file.
func Compile(tb testing.TB, clang, file string, flags ...string) string {
	tb.Helper()
	return Run(tb, clang, append([]string{"-S", "-emit-llvm", "-w", "-o", "-", file}, flags...)...)
}

// Write puts text in a temporary file of the given base name and returns its path.
func Write(tb testing.TB, name, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// Read returns the text of a file that must exist.
func Read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}
