package input

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/dsa-analysis/dsa/ir"
)

// An entry is one object of a JSON compilation database.
type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
	Output    string   `json:"output"`
}

// readDatabase returns a unit for each C and C++ file of the database.
func (o *Options) readDatabase() ([]*unit, error) {
	path := o.Database
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "compile_commands.json")
	}
	if err := Spare(path, o.Output); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: make it with 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON', 'meson setup' or 'bear -- make'", path)
	}
	if err != nil {
		return nil, err
	}
	entries, err := parseDatabase(path, data)
	if err != nil {
		return nil, err
	}
	home, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	var units []*unit
	for _, e := range entries {
		if !isSource(e.File) {
			o.Logger.Warn().Str("file", e.File).Msg("not C or C++: what it defines is unseen code")
			continue
		}
		u, err := e.unit(home)
		if err == nil {
			err = Spare(u.path, o.Output)
		}
		if err != nil {
			return nil, err
		}
		units = append(units, u)
	}
	return units, nil
}

// parseDatabase returns the entries of a database, each with its Arguments filled in.
func parseDatabase(name string, data []byte) ([]entry, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	fail := func(offset int64, problem string) ([]entry, error) {
		before := data[:max(offset, 0)]
		return nil, &ir.Error{
			File: name, Line: bytes.Count(before, []byte("\n")) + 1, Column: len(before) - bytes.LastIndexByte(before, '\n'),
			Message: "bad compilation database: " + problem,
		}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return fail(syntax.Offset-1, syntax.Error())
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return fail(0, "expected an array of entries")
	}
	var entries []entry
	for decoder.More() {
		start := len(data) - len(bytes.TrimLeft(data[decoder.InputOffset():], ", \t\r\n"))
		e, err := decodeEntry(decoder)
		if err != nil {
			return fail(int64(start), err.Error())
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func decodeEntry(decoder *json.Decoder) (e entry, err error) {
	err = decoder.Decode(&e)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return e, errors.New("an entry must be an object")
		}
		return e, fmt.Errorf("unexpected %s in %q", mismatch.Value, mismatch.Field)
	}
	if err == nil && len(e.Arguments) == 0 {
		if e.Arguments, err = shlex.Split(e.Command); err != nil {
			err = errors.New(`"command" ends inside quotes or an escape`)
		}
	}
	if err == nil && (e.Directory == "" || e.File == "" || len(e.Arguments) == 0) {
		err = errors.New(`an entry needs "directory", "file", and "command" or "arguments"`)
	}
	return e, err
}

// unit returns the unit of an entry in a database that lies in the directory home.
func (e *entry) unit(home string) (*unit, error) {
	dir := resolve(home, e.Directory)
	var command []string
	for _, word := range e.Arguments {
		words, err := expand(dir, word)
		if err != nil {
			return nil, err
		}
		command = append(command, words...)
	}
	output := e.Output
	if i := slices.Index(command, "-o"); output == "" && i >= 0 && i+1 < len(command) {
		output = command[i+1]
	}
	return &unit{path: resolve(dir, e.File), dir: dir, flags: meaningfulFlags(command), target: targetOf(output), source: true}, nil
}

// expand returns the words of a response file, for @FILE, or else the word itself. One that is
// missing is left for the build to make, as CMake's module maps are.
func expand(dir, word string) ([]string, error) {
	file, ok := strings.CutPrefix(word, "@")
	if !ok {
		return []string{word}, nil
	}
	path := resolve(dir, file)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	words, err := shlex.Split(string(data))
	if err != nil {
		return nil, fmt.Errorf("response file %s: %w", path, err)
	}
	return words, nil
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// targetOf returns the target that an object file is built for, from the directory that CMake
// (CMakeFiles/NAME.dir) or Meson (NAME.p) puts it in. Other builds do not say.
func targetOf(object string) string {
	for dir := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(object)), "/") {
		if ext := filepath.Ext(dir); ext == ".dir" || ext == ".p" {
			return strings.TrimSuffix(dir, ext)
		}
	}
	return ""
}
