package input

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/dsa-analysis/dsa/internal/cmdline"
	"github.com/dsa-analysis/dsa/internal/tool"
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

// readDatabase returns a unit for each entry of the database that makes code.
func (o *Options) readDatabase(ctx context.Context) ([]*unit, error) {
	path := o.Database
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "compile_commands.json")
	}
	if err := Spare(path, o.Output); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		const makers = "'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON', 'meson setup' or 'bear -- make'"
		return nil, fmt.Errorf("%s does not exist: make it with %s", path, makers)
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
	reader := newCommandReader(o.Logger)
	var units []*unit
	for _, e := range entries {
		u := e.unit(ctx, home, reader)
		if err := Spare(u.path, o.Output); err != nil {
			return nil, err
		}
		units = append(units, u)
	}
	units = replacePrecompiledHeaders(units)
	setRelativePaths(units)
	return units, nil
}

// parseDatabase returns the entries of a database, each with its Arguments filled in.
func parseDatabase(name string, data []byte) ([]entry, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	fail := func(offset int64, problem string) ([]entry, error) {
		before := data[:max(offset, 0)]
		return nil, &ir.Error{
			File:    name,
			Line:    bytes.Count(before, []byte("\n")) + 1,
			Column:  len(before) - bytes.LastIndexByte(before, '\n'),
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

func decodeEntry(decoder *json.Decoder) (entry, error) {
	var e entry
	err := decoder.Decode(&e)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return e, errors.New("an entry must be an object")
		}
		return e, fmt.Errorf("unexpected %s in %q", mismatch.Value, mismatch.Field)
	}
	if err != nil {
		return e, err
	}
	if len(e.Arguments) == 0 {
		e.Arguments, err = shlex.Split(e.Command)
		if err != nil {
			return e, errors.New(`"command" ends inside quotes or an escape`)
		}
	}
	if e.Directory == "" || e.File == "" || len(e.Arguments) == 0 {
		return e, errors.New(`an entry needs "directory", "file", and "command" or "arguments"`)
	}
	return e, nil
}

// unit returns the unit of an entry in a database that lies in the directory home.
func (e *entry) unit(ctx context.Context, home string, reader *commandReader) *unit {
	dir := filepath.Clean(cmdline.Resolve(home, e.Directory))
	u := &unit{path: resolveSource(dir, e.File), dir: dir, language: languageOf(e.File)}

	words, err := cmdline.Expand(dir, withoutMissingModuleMaps(dir, e.Arguments))
	if err != nil {
		u.err = u.compileError(err)
		words = e.Arguments
	}
	command := reader.read(ctx, u.path, words)
	u.flags = command.flags
	u.output = cmp.Or(command.output, e.Output)
	u.target = targetOf(cmp.Or(e.Output, command.output))
	u.language = command.language
	if u.language == otherLanguage {
		u.err = errors.New("not C, C++ or Fortran")
		u.unseen = true
	}
	return u
}

// resolveSource returns the tidiest absolute path of a file that an entry names.
func resolveSource(dir, file string) string {
	exact := cmdline.Resolve(dir, file)
	tidy := filepath.Clean(exact)
	if actual, err := filepath.EvalSymlinks(exact); err == nil && !tool.SameFile(tidy, exact) {
		return actual // ".." left a directory that is a symbolic link
	}
	return tidy
}

// withoutMissingModuleMaps drops the response files in which CMake lists C++ modules, if the build
// has not made them yet. They are empty for a file that imports none, and any other fails without them.
func withoutMissingModuleMaps(dir string, words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		name, ok := strings.CutPrefix(word, "@")
		return ok && strings.HasSuffix(name, ".modmap") && !exists(cmdline.Resolve(dir, name))
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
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
