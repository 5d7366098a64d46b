package cmdline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/shlex"
)

// The limits stop response files that name themselves, or each other many times over.
const (
	maxResponseDepth = 32
	maxResponseFiles = 10_000
)

// Expand replaces each word @FILE by the words in that response file, which may name others in turn.
// Relative names start at dir, as they do for a compiler that runs there.
func Expand(dir string, words []string) ([]string, error) {
	e := expander{dir: dir}
	err := e.add(words, 0)
	return e.words, err
}

type expander struct {
	dir   string
	words []string
	files int
}

func (e *expander) add(words []string, depth int) error {
	for _, word := range words {
		name, ok := strings.CutPrefix(word, "@")
		if !ok {
			e.words = append(e.words, word)
			continue
		}
		e.files++
		if depth >= maxResponseDepth || e.files > maxResponseFiles {
			return fmt.Errorf("the response file %s names itself, or is one of too many", name)
		}
		inner, err := readResponseFile(Resolve(e.dir, name))
		if err != nil {
			return err
		}
		if err := e.add(inner, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func readResponseFile(path string) ([]string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the response file %s is not a regular file", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read a response file: %w", err)
	}
	words, err := shlex.Split(strings.TrimPrefix(string(data), "\ufeff"))
	if err != nil {
		return nil, fmt.Errorf("the response file %s ends inside quotes or an escape", path)
	}
	return words, nil
}

// Quote returns a word as a shell or a response file needs it.
func Quote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\r\n\"'\\$#") {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(word) + `"`
}

// Join returns words as one line of a shell or a response file.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Resolve returns the file that path names for a program that runs in dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) || dir == "" {
		return path
	}
	// The result is not cleaned, since ".." after a linked directory is not its textual parent.
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + path
}
