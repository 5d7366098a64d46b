package ir

import (
	"path/filepath"
	"slices"
	"strings"
)

var systemDirs = []string{"/usr/include/", "/include/c++/", "/lib/clang/", "/rustc/"}

// IsSystemFile reports whether a source file is a header of the system or of a standard library.
func IsSystemFile(path string) bool {
	path = filepath.ToSlash(filepath.Clean(path))
	return slices.ContainsFunc(systemDirs, func(dir string) bool { return strings.Contains(path, dir) })
}

// System reports whether a position is in such a header.
func (p Position) System() bool {
	if filepath.IsAbs(p.File) {
		return IsSystemFile(p.File)
	}
	return IsSystemFile(filepath.Join(p.Dir, p.File))
}
