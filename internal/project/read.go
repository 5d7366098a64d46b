package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// maxSize is far above the size of any list of flags.
const maxSize = 1 << 20

// Read reads the file at path, and checks that it sets only what it may.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, fmt.Errorf("%s is not a plain file of at most %d bytes", path, maxSize)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Text that is pasted from a web page has these. They look like spaces, but would join two words.
	if at := noBreakSpace.FindIndex(text); at != nil {
		line := 1 + bytes.Count(text[:at[0]], []byte("\n"))
		return nil, fmt.Errorf("%s: line %d has a no-break space: type a plain one", path, line)
	}
	f := &File{Path: path}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return f, nil
		}
		if err != nil {
			return nil, syntaxError(path, text, err)
		}
		if err := f.readSection("", document.Content[0]); err != nil {
			return nil, err
		}
	}
}

var (
	noBreakSpace   = regexp.MustCompile(`(?m)^[^#\n]*\x{a0}`)
	tabIndentation = regexp.MustCompile(`(?m)^ *\t`)
	bareStar       = regexp.MustCompile(`(?m)(:|-|\[|,)\s*\*`)
)

// syntaxError adds the likely cause to an error of the YAML parser, whose own words rarely name it.
func syntaxError(path string, text []byte, err error) error {
	hint := ""
	switch {
	case tabIndentation.Match(text):
		hint = " (indent with spaces: YAML takes no tabs)"
	case bareStar.Match(text):
		hint = " (put a pattern that starts with * in quotes)"
	}
	return fmt.Errorf("%s: %w%s", path, err, hint)
}

// readSection reads the settings for one command, or for "" those at the top level.
func (f *File) readSection(command string, section *yaml.Node) error {
	if isNull(section) {
		return nil
	}
	if section.Kind != yaml.MappingNode {
		return f.errorAt(section, "expected lines of the form 'flag: value', with a space after the colon")
	}
	for pair := range slices.Chunk(section.Content, 2) {
		key := pair[0]
		value := followAlias(pair[1])
		name := flagName(key.Value)
		var err error
		if command == "" && slices.Contains(commands, name) {
			err = f.readSection(name, value)
		} else {
			err = f.readSetting(Setting{Flag: name, Command: command, Where: f.where(value)}, key, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// flagName accepts a name as it is typed from memory: --fail-on, fail_on or Fail-On.
func flagName(key string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimLeft(strings.TrimSpace(key), "-")), "_", "-")
}

func (f *File) readSetting(s Setting, key, value *yaml.Node) error {
	if reason, ok := refused[s.Flag]; ok {
		return f.errorAt(key, "%s cannot be set here, since %s: give --%[1]s on the command line", s.Flag, reason)
	}
	rule, ok := allowed[s.Flag]
	if !ok {
		return f.errorAt(key, "%q is not a flag that can be set here%s", key.Value, suggestion(s.Flag))
	}
	if slices.ContainsFunc(f.settings, func(old Setting) bool { return old.Flag == s.Flag && old.Command == s.Command }) {
		return f.errorAt(key, "%s is set twice", s.Flag)
	}
	if isNull(value) {
		return nil
	}
	var err error
	s.Values, err = rule.read(value, filepath.Dir(f.Path))
	if err != nil {
		return f.errorAt(value, "%s: %w", s.Flag, err)
	}
	f.settings = append(f.settings, s)
	return nil
}

// read returns the values of a flag as they would stand on a command line.
func (r flagRule) read(node *yaml.Node, dir string) ([]string, error) {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode && r.list {
		items = node.Content
	}
	var values []string
	for _, item := range items {
		if item.Kind != yaml.ScalarNode && r.list {
			return nil, errors.New("expected a value or a list of values")
		}
		if item.Kind != yaml.ScalarNode {
			return nil, errors.New("expected one value")
		}
		if !isNull(item) {
			values = append(values, strings.TrimSpace(item.Value))
		}
	}
	switch r.kind {
	case booleanValue:
		var on bool
		if node.Decode(&on) != nil {
			return nil, errors.New("expected true or false")
		}
		return []string{strconv.FormatBool(on)}, nil
	case pathValue:
		for i, path := range values {
			values[i] = relativeTo(dir, path)
		}
		return values, nil
	case compilerFlags:
		return checkCompilerFlags(values, dir)
	default:
		return values, nil
	}
}

// relativeTo returns a path that is written relative to dir as the working directory sees it.
func relativeTo(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func suggestion(name string) string {
	const maxTypos = 2
	names := slices.Sorted(maps.Keys(allowed))
	for _, known := range slices.Concat(names, commands) {
		if known != name && levenshtein.ComputeDistance(name, known) <= maxTypos {
			return "; did you mean " + known + "?"
		}
	}
	return "; these are: " + strings.Join(names, ", ")
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (f *File) where(node *yaml.Node) string {
	return fmt.Sprintf("%s:%d:%d", f.Path, node.Line, node.Column)
}

func (f *File) errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.where(node), fmt.Errorf(format, args...))
}
