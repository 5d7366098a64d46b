package input

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/cmdline"
)

// replacePrecompiledHeaders drops the units that precompile a header, and has the others include
// that header itself. Meson, for one, forces "-include pch.h" where only pch.h.gch can be found.
func replacePrecompiledHeaders(units []*unit) []*unit {
	sources := map[string]string{} // by the precompiled file, without its suffix
	for _, u := range units {
		if u.language == header && isHeader(u.path) {
			sources[filepath.Clean(cmdline.Resolve(u.dir, withoutPrecompiledSuffix(u.output)))] = u.path
		}
	}
	for _, u := range units {
		// A forced header is written "-Xclang -include -Xclang NAME".
		for i := 2; i < len(u.flags) && len(sources) > 0; i++ {
			if u.flags[i-2] == "-include" {
				u.flags[i] = u.forcedSource(u.flags[i], sources)
			}
		}
	}
	return slices.DeleteFunc(units, func(u *unit) bool { return u.language == header })
}

// forcedSource returns the source of the precompiled header that -include finds by a name, or else the name.
func (u *unit) forcedSource(name string, sources map[string]string) string {
	dirs := []string{u.dir}
	for _, arg := range cmdline.Parse(u.flags) {
		if dir, ok := arg.Value("-I"); ok {
			dirs = append(dirs, cmdline.Resolve(u.dir, dir))
		}
	}
	for _, dir := range dirs {
		if source, ok := sources[filepath.Clean(cmdline.Resolve(dir, name))]; ok {
			return source
		}
	}
	return name
}

func withoutPrecompiledSuffix(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, ".pch"), ".gch")
}
