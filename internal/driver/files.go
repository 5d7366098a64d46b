package driver

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/internal/bitcode"
	"github.com/dsa-analysis/dsa/internal/cmdline"
)

// writeInput writes files for the linker to read in place of an input, and returns their paths.
// Those that stand for an archive go in a new one, whose index has the symbols of bitcode too.
func (l *link) writeInput(ctx context.Context, input *linkArg, files []bitcode.Member) ([]string, error) {
	paths := make([]string, len(files))
	for i, file := range files {
		var err error
		paths[i], err = l.writeFile(filepath.Base(file.Name), file.Data)
		if err != nil {
			return nil, err
		}
	}
	if !input.archive || len(files) == 0 {
		return paths, nil
	}
	archive, err := l.newPath(filepath.Base(input.path)) // --exclude-libs goes by this name
	if err != nil {
		return nil, err
	}
	members, err := l.responseFile(paths)
	if err != nil {
		return nil, err
	}
	_, err = l.llvm(ctx, "llvm-ar", "qcs", archive, members)
	return []string{archive}, err
}

// newPath returns the path for a temporary file. Each has a directory of its own, so that it can
// keep the name that the user knows from messages.
func (l *link) newPath(name string) (string, error) {
	dir := filepath.Join(l.dir, strconv.FormatInt(l.files.Add(1), 10))
	return filepath.Join(dir, name), os.Mkdir(dir, 0o700)
}

// withoutTempDir shortens the paths of temporary files in a message to their names.
func (l *link) withoutTempDir(message string) string {
	parts := strings.Split(message, l.dir+"/")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789"), "/")
	}
	return strings.Join(parts, "")
}

func (l *link) writeFile(name string, data []byte) (string, error) {
	path, err := l.newPath(name)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o600)
}

// responseFile returns one word that stands for many, which may not fit on a command line.
func (l *link) responseFile(words []string) (string, error) {
	path, err := l.writeFile("arguments", []byte(cmdline.Join(words)))
	return "@" + path, err
}
