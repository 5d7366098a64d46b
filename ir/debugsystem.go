package ir

import (
	"path/filepath"
	"regexp"
	"sync"
)

var systemFile = regexp.MustCompile(`/usr/(local/)?include/|^/usr/lib(64)?/|/include/c\+\+/(v1|\d)|/lib/clang/\d|/rustc/`)

// systemFiles remembers the answer for each path, since matching is slow and a module has few files.
var systemFiles sync.Map

// IsSystemFile reports whether a source file is a header of the system or of a standard library.
func IsSystemFile(path string) bool {
	known, ok := systemFiles.Load(path)
	if !ok {
		known = systemFile.MatchString(filepath.ToSlash(filepath.Clean(path)))
		systemFiles.Store(path, known)
	}
	return known.(bool)
}

// System reports whether a position is in such a header.
func (p Position) System() bool {
	if filepath.IsAbs(p.File) {
		return IsSystemFile(p.File)
	}
	return IsSystemFile(filepath.Join(p.Dir, p.File))
}
