// Package glob matches paths against the patterns that users give to choose files.
package glob

import (
	"path"
	"path/filepath"
	"strings"
)

// Check returns an error if a pattern is malformed, as "[a" is.
func Check(pattern string) error {
	_, err := path.Match(filepath.ToSlash(pattern), "")
	return err
}

// Match reports whether a pattern matches whole elements of a path, in a row. So a directory
// stands for all that is under it: "lib", "*.c" and "lib/*" all match "src/lib/deep/list.c".
// The element "**" stands for any number of directories. A malformed pattern matches nothing.
func Match(pattern, file string) bool {
	names := elements(file)
	// next[i] says that the pattern so far can end just before names[i]. It may start anywhere.
	next := make([]bool, len(names)+1)
	for i := range next {
		next[i] = true
	}
	for _, part := range elements(pattern) {
		next = advance(next, part, names)
	}
	for _, matched := range next {
		if matched {
			return true
		}
	}
	return false
}

// advance returns where a match can end after one more element of the pattern.
func advance(starts []bool, part string, names []string) []bool {
	ends := make([]bool, len(starts))
	for i := range ends {
		switch {
		case part == "**":
			ends[i] = starts[i] || i > 0 && ends[i-1]
		case i > 0 && starts[i-1]:
			ends[i], _ = path.Match(part, names[i-1])
		}
	}
	return ends
}

// elements splits a path. An absolute one starts with "", which ties a pattern to the root.
func elements(name string) []string {
	return strings.Split(filepath.ToSlash(filepath.Clean(name)), "/")
}
