package model

import (
	"fmt"
	"strings"
)

// The limits on a model file, which docs/models.md states.
const (
	maxDepth    = 32   // nesting of an expression
	maxEffects  = 256  // effects of an entry, with those that it uses
	maxCopied   = 2048 // expressions that an entry takes from those that it uses
	maxArgument = 255  // the i of $i, and the number of a call's arguments
	maxFactors  = 8    // arguments in a count
	maxPrefixes = 16   // prefixes of a section
	maxHeading  = 1024 // bytes in a section's heading
	maxGlobs    = 4096 // names with * in a file
	maxCount    = 1 << 40
)

// A source is one model file.
type source struct{ name, text string }

func (s *source) errorAt(offset int, message string) error {
	before := s.text[:offset]
	line, column := strings.Count(before, "\n")+1, offset-strings.LastIndexByte(before, '\n')
	return fmt.Errorf("%s:%d:%d: %s", s.name, line, column, message)
}

// A splitter cuts a file into entries, and leaves their effects unread.
type splitter struct {
	file     *source
	emit     func(names []string, e *entry) error
	prefixes []string
	names    []string
	entry    *entry // nil until the colon behind the names
}

// split calls emit for each entry of the file. The names are valid only during the call.
func split(file *source, emit func(names []string, e *entry) error) error {
	s := splitter{file: file, emit: emit}
	offset := 0
	for line := range strings.Lines(file.text) {
		code, _, _ := strings.Cut(line, "#")
		if trimmed := strings.TrimSpace(code); trimmed != "" {
			if err := s.line(trimmed, offset+strings.Index(code, trimmed[:1])); err != nil {
				return err
			}
		}
		offset += len(line)
	}
	return s.flush(offset)
}

// line takes a line that starts at the offset, without its comment and outer spaces.
func (s *splitter) line(line string, offset int) error {
	names, _, colon := strings.Cut(line, ":")
	more := !colon && strings.HasSuffix(line, `\`)
	switch {
	case line[0] == '[':
		return s.heading(line, offset)
	case !colon && !more && s.entry == nil:
		return s.file.errorAt(offset, "expected names, a colon and effects")
	case !colon && !more:
		s.entry.end = offset + len(line)
		return nil
	case s.entry != nil:
		if err := s.flush(offset); err != nil {
			return err
		}
	}
	if i := strings.IndexAny(names, ",;()"); i >= 0 {
		return s.file.errorAt(offset+i, fmt.Sprintf("unexpected %q: write bare symbol names with spaces between them", names[i]))
	}
	s.addNames(strings.TrimSuffix(names, `\`))
	if colon {
		if len(s.names) == 0 {
			return s.file.errorAt(offset, "expected a name before the colon")
		}
		s.entry = &entry{file: s.file, start: offset + len(names) + 1, end: offset + len(line)}
	}
	return nil
}

func (s *splitter) addNames(names string) {
	for name := range strings.FieldsSeq(names) {
		if len(s.prefixes) == 0 || isHelper(name) {
			s.names = append(s.names, name)
			continue
		}
		for _, prefix := range s.prefixes {
			s.names = append(s.names, prefix+name)
		}
	}
}

// heading takes a line such as [MPI_ PMPI_], which gives the prefixes of the names below it.
func (s *splitter) heading(line string, offset int) error {
	if err := s.flush(offset); err != nil {
		return err
	}
	prefixes, ok := strings.CutSuffix(line[1:], "]")
	if !ok {
		return s.file.errorAt(offset+len(line), "expected ] at the end of the line")
	}
	s.prefixes = strings.Fields(prefixes)
	if len(s.prefixes) > maxPrefixes || len(line) > maxHeading {
		return s.file.errorAt(offset, fmt.Sprintf("more than %d prefixes or %d bytes in a heading", maxPrefixes, maxHeading))
	}
	return nil
}

// flush ends the current entry, if any, before the offset.
func (s *splitter) flush(offset int) error {
	names, e := s.names, s.entry
	s.names = names[:0]
	s.entry = nil
	switch {
	case e != nil:
		return s.emit(names, e)
	case len(names) > 0:
		return s.file.errorAt(offset, `expected more names and a colon after the line that ends in \`)
	}
	return nil
}
