package cache

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// reachable returns, in order, each file that an #include of the compile might find today.
func (c *Compiles) reachable(inputs Inputs) []string {
	names := includeNames(inputs)
	dirs := slices.Clone(inputs.SearchDirs)
	for _, file := range inputs.Files {
		dir, _ := path.Split(file) // #include "x.h" looks beside its own file first
		dirs = append(dirs, dir)
	}
	slices.Sort(dirs)

	found := map[string]bool{}
	lookIn := func(dir string, group nameGroup) {
		for subdir, bases := range group {
			if !c.dirs.get(dir+subdir, isDir) {
				continue
			}
			for base := range bases {
				if file := dir + subdir + base; c.files.get(file, isFile) {
					found[file] = true
				}
			}
		}
	}
	lookIn("", names[""]) // the absolute names
	for _, dir := range slices.Compact(dirs) {
		for _, entry := range c.listings.get(dir, listLowerCase) {
			lookIn(dir+"/", names[entry])
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// A nameGroup is a set of names: for "sys/stat.h" it has ["sys/"]["stat.h"].
type nameGroup map[string]map[string]bool

// includeNames returns the names that the compile may have looked for, grouped by their first
// element in lower case. The compiler does not say how a header was named, so every ending of its
// path counts: /usr/include/sys/stat.h may have been stat.h or sys/stat.h.
func includeNames(inputs Inputs) map[string]nameGroup {
	names := map[string]nameGroup{}
	add := func(name string) {
		first, _, _ := strings.Cut(strings.ToLower(name), "/")
		subdir, base := path.Split(name)
		if names[first] == nil {
			names[first] = nameGroup{}
		}
		if names[first][subdir] == nil {
			names[first][subdir] = map[string]bool{}
		}
		names[first][subdir][base] = true
	}
	for _, name := range inputs.Probed {
		add(name)
	}
	for _, file := range inputs.Files {
		for i := range len(file) {
			if file[i] == '/' {
				add(file[i+1:])
			}
		}
	}
	return names
}

// listLowerCase returns the entries of a directory, in lower case for file systems that ignore case.
func listLowerCase(dir string) []string {
	entries, _ := os.ReadDir(dir) // a missing directory has none
	names := []string{".", ".."}
	for _, entry := range entries {
		names = append(names, strings.ToLower(entry.Name()))
	}
	return names
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
