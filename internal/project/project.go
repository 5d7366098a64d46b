// Package project reads dsa.yaml, the file in which a project keeps its default flags.
//
// The file comes with a checkout, so whoever runs dsa may never have read it. It can therefore set
// only the flags that are listed in this package. None of them names a program to run, code to
// load or a file to write.
package project

import (
	"fmt"
	"os"
	"path/filepath"
)

// A File is a dsa.yaml that has been read and checked.
type File struct {
	Path     string
	settings []Setting
}

// A Setting is the default of one flag.
type Setting struct {
	Flag    string   // its long name
	Command string   // the section that it stands in, or "" for the top level
	Values  []string // as on a command line, with paths that hold from the working directory
	Where   string   // FILE:LINE:COLUMN of the value
}

// Find returns the path of the file that applies in the working directory, or "" if none does.
// It looks upward as far as the top of the git checkout. Outside a checkout it does not look
// upward at all, since a directory such as /tmp belongs to no project.
func Find() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	relative := "."
	for range depthInCheckout(dir) + 1 {
		path, err := findIn(relative)
		if path != "" || err != nil {
			return path, err
		}
		relative = filepath.Join(relative, "..")
	}
	return "", nil
}

// depthInCheckout returns how far dir lies below the top of its git checkout, or 0 if it is in none.
func depthInCheckout(dir string) int {
	for depth := 0; ; depth++ {
		if exists(filepath.Join(dir, ".git")) {
			return depth
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return 0
		}
		dir = parent
	}
}

func findIn(dir string) (string, error) {
	long := filepath.Join(dir, "dsa.yaml")
	short := filepath.Join(dir, "dsa.yml")
	switch {
	case exists(long) && exists(short):
		return "", fmt.Errorf("there are both %s and %s: keep one", long, short)
	case exists(long):
		return long, nil
	case exists(short):
		return short, nil
	default:
		return "", nil
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// For returns the settings that apply to a command. One in the command's own section replaces the
// one at the top level.
func (f *File) For(command string) []Setting {
	inSection := map[string]bool{}
	for _, s := range f.settings {
		if s.Command == command {
			inSection[s.Flag] = true
		}
	}
	var chosen []Setting
	for _, s := range f.settings {
		inherited := s.Command == "" && !inSection[s.Flag] && allowed[s.Flag].reaches(command)
		if inherited || s.Command == command {
			chosen = append(chosen, s)
		}
	}
	return chosen
}
