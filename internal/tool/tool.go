// Package tool finds and runs the external programs that dsa uses.
package tool

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The LLVM releases whose numbered programs, such as clang-22, are looked for.
const oldestLLVM, newestLLVM = 14, 40

// Find returns the path of the named program. Of a program that is installed in several
// versions, as name-14, name-22 and name, it returns the newest.
func Find(ctx context.Context, name string) (string, error) {
	plain, err := exec.LookPath(name)
	for major := newestLLVM; major >= oldestLLVM; major-- {
		numbered, missing := exec.LookPath(name + "-" + strconv.Itoa(major))
		if missing != nil {
			continue
		}
		if err == nil && !SameFile(plain, numbered) && version(ctx, plain) > major {
			break
		}
		return numbered, nil
	}
	if err != nil {
		pkg := packageOf(name)
		return "", fmt.Errorf("%s is not on the PATH: install %s (on Debian or Ubuntu: apt install %[2]s)", name, pkg)
	}
	return plain, nil
}

func packageOf(name string) string {
	switch {
	case name == "dot":
		return "graphviz"
	case name == "opt", strings.HasPrefix(name, "llvm-"):
		return "llvm"
	}
	return strings.TrimSuffix(name, "++")
}

// version returns the major version that a program reports, or 0.
func version(ctx context.Context, path string) int {
	out, _ := exec.CommandContext(ctx, path, "--version").Output() // without output there is no match
	match := regexp.MustCompile(`version (\d{1,4})\.`).FindSubmatch(out)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(string(match[1])) // at most four digits
	return major
}

// SameFile reports whether two paths name one existing file.
func SameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

// Operand returns path in a form that no program takes for an option or a response file.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "." + string(filepath.Separator) + path
	}
	return path
}

// Run runs cmd with its output going to w. If it fails, the error holds its diagnostics.
func Run(cmd *exec.Cmd, w io.Writer) error {
	var diagnostics bytes.Buffer
	cmd.Stdout, cmd.Stderr = w, &diagnostics
	err := cmd.Run()
	if err == nil {
		return nil
	}
	if text := bytes.TrimSpace(diagnostics.Bytes()); len(text) > 0 {
		return fmt.Errorf("%s failed:\n%s", filepath.Base(cmd.Path), text)
	}
	return fmt.Errorf("cannot run %s: %w", filepath.Base(cmd.Path), err)
}
