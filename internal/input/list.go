package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/glob"
)

// A language says which compiler a file needs.
type language int

const (
	precompiled language = iota // none: it is LLVM text, or holds bitcode
	cFamily
	fortran
	header        // a database's entry that precompiles one, and makes no code
	otherLanguage // such as assembly, in a database
)

func languageOf(path string) language {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".ii":
		return cFamily
	case ".f", ".for", ".ftn", ".f77", ".f90", ".f95", ".f03", ".f08", ".f18":
		return fortran
	}
	return precompiled
}

// list returns a unit for each file to read.
func (o *Options) list(ctx context.Context, paths []string) ([]*unit, error) {
	var units []*unit
	named := map[string]bool{}
	for _, path := range paths {
		if !named[filepath.Clean(path)] {
			units = append(units, &unit{path: path, language: languageOf(path)})
		}
		named[filepath.Clean(path)] = true
	}
	if o.Database != "" {
		listed, err := o.readDatabase(ctx)
		if err != nil {
			return nil, err
		}
		units = append(units, listed...)
	}
	for _, pattern := range o.Exclude {
		if err := glob.Check(pattern); err != nil {
			return nil, fmt.Errorf("--exclude %s: %w", pattern, err)
		}
		before := len(units)
		units = slices.DeleteFunc(units, func(u *unit) bool { return u.matches(pattern) })
		if len(units) == before {
			o.Logger.Warn().Str("pattern", pattern).Msg("--exclude matches no file")
		}
	}
	if len(units) == 0 {
		return nil, errors.New("there is no C, C++ or LLVM file to read")
	}
	return units, nil
}

// matches reports whether a pattern names the unit's path or target. Where a build names no
// targets, the object or a flag such as -DDEBUG tells apart the entries for one file.
func (u *unit) matches(pattern string) bool {
	path := u.path
	if !strings.Contains(filepath.Clean(pattern), string(filepath.Separator)) {
		// "test*" must not match every file of a project in /home/tester.
		path = cmp.Or(u.relative, u.path)
	}
	if glob.Match(pattern, path) {
		return true
	}
	if u.target != "" && glob.Match(pattern, u.target) {
		return true
	}
	if strings.HasPrefix(pattern, "-") {
		return slices.Contains(u.flags, pattern)
	}
	return u.target == "" && u.output != "" && !filepath.IsAbs(u.output) && glob.Match(pattern, u.output)
}

// setRelativePaths gives each unit its path below the directory that holds them all.
func setRelativePaths(units []*unit) {
	if len(units) == 0 {
		return
	}
	top, _ := filepath.Split(units[0].path)
	for _, u := range units {
		for !strings.HasPrefix(u.path, top) {
			top, _ = filepath.Split(top[:len(top)-1])
		}
	}
	for _, u := range units {
		u.relative = strings.TrimPrefix(u.path, top)
	}
}
