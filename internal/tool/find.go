// Package tool finds and runs the external programs that dsa uses, and ends them when dsa is
// interrupted.
package tool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The LLVM releases whose numbered programs, such as clang-22, are looked for.
const (
	oldestLLVM = 14
	newestLLVM = 40
)

// Find returns the path of the named program. Of a program that is installed in several
// releases, as name-14, name-22 and name, it returns the newest.
func Find(ctx context.Context, name string) (string, error) {
	plain, plainErr := exec.LookPath(name)
	for release := newestLLVM; release >= oldestLLVM; release-- {
		numbered, err := findNumbered(name, release)
		if err != nil {
			continue
		}
		if plainErr == nil && !SameFile(plain, numbered) && releaseOf(ctx, plain) > release {
			break
		}
		return numbered, nil
	}
	if plainErr != nil {
		return "", notInstalled(name)
	}
	return plain, nil
}

// Choose returns the absolute path of the program that the user chose with the flag --NAME, or else
// of the newest of that name.
func Choose(ctx context.Context, name, chosen string) (string, error) {
	if chosen == "" {
		path, err := Find(ctx, name)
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

// An Installed is one release of an LLVM program.
type Installed struct {
	Path    string
	Release int // the major version, or 0 if the program does not say
}

// FindFrom returns the installed releases of an LLVM program that are not older than the given
// one, oldest first. If all are older, it returns the newest, which may still do the job.
func FindFrom(ctx context.Context, name string, oldest int) ([]Installed, error) {
	plain := Installed{}
	if path, err := exec.LookPath(name); err == nil && !hasNumberedName(name, path) {
		plain = Installed{Path: path, Release: releaseOf(ctx, path)}
	}
	var found []Installed
	for release := max(oldest, oldestLLVM); release <= newestLLVM; release++ {
		if path, err := findNumbered(name, release); err == nil {
			found = append(found, Installed{Path: path, Release: release})
		} else if plain.Release == release {
			found = append(found, plain)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	newest, err := Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return []Installed{{Path: newest}}, nil
}

// Beside returns the path of an LLVM program that belongs to the same installation as clang.
func Beside(ctx context.Context, clang, name string) (string, error) {
	if target, err := filepath.EvalSymlinks(clang); err == nil && isInLLVMDirectory(target) {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(target), name)); err == nil {
			return path, nil
		}
	}
	installed, err := FindFrom(ctx, name, releaseOf(ctx, clang))
	if err != nil {
		return "", err
	}
	return installed[0].Path, nil
}

// isInLLVMDirectory reports whether a program is a clang in a directory that holds one release of
// LLVM. A launcher such as ccache is not, and /usr/bin may hold the tools of several.
func isInLLVMDirectory(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "clang") && filepath.Dir(path) != "/usr/bin"
}

func findNumbered(name string, release int) (string, error) {
	return exec.LookPath(name + "-" + strconv.Itoa(release))
}

// hasNumberedName reports whether the program at path is also installed as name-N.
func hasNumberedName(name, path string) bool {
	for release := oldestLLVM; release <= newestLLVM; release++ {
		if numbered, err := findNumbered(name, release); err == nil && SameFile(numbered, path) {
			return true
		}
	}
	return false
}

func notInstalled(name string) error {
	pkg := strings.TrimSuffix(name, "++")
	switch {
	case name == "dot":
		pkg = "graphviz"
	case name == "opt", strings.HasPrefix(name, "llvm-"):
		pkg = "llvm"
	}
	return fmt.Errorf("%s is not on the PATH: install %s (on Debian or Ubuntu: apt install %[2]s)", name, pkg)
}

// releaseOf returns the major version that a program reports, or 0.
func releaseOf(ctx context.Context, path string) int {
	out, _ := Command(ctx, path, "--version").Output() // without output there is no match
	match := regexp.MustCompile(`version (\d{1,4})\.`).FindSubmatch(out)
	if match == nil {
		return 0
	}
	release, _ := strconv.Atoi(string(match[1])) // at most four digits
	return release
}

// SameFile reports whether two paths name one existing file.
func SameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
