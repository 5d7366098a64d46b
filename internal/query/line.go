package query

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/internal/tool"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A sourceFile is a file that debug info names.
type sourceFile struct {
	path  string
	spots []spot
}

// A spot is a global, a call or an access, and where the source has it.
type spot struct {
	id           ir.ID
	line, column int32
}

// indexFiles finds the spots of every file. Inlined code also counts for the lines that call it.
func (s *Session) indexFiles() []*sourceFile {
	files := map[[2]string]*sourceFile{}
	add := func(id ir.ID) {
		position, ok := s.m.Position(id)
		for p := &position; ok && p != nil; p = p.InlinedAt {
			key := [2]string{p.Dir, p.File}
			file := files[key]
			if file == nil {
				file = &sourceFile{path: source.Location{File: p.File, Dir: p.Dir}.Path()}
				files[key] = file
			}
			file.spots = append(file.spots, spot{id, int32(p.Line), int32(p.Column)})
		}
	}
	for i := range s.m.Globals {
		add(ir.ID(i))
		f := s.m.Globals[i].Body
		if f == nil {
			continue
		}
		for j := range f.Instrs {
			if touchesMemory(f, &f.Instrs[j]) {
				add(f.First + ir.ID(j))
			}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b *sourceFile) int { return cmp.Compare(a.path, b.path) })
}

func touchesMemory(f *ir.Function, in *ir.Instr) bool {
	_, _, access := f.Accessed(in)
	return access || in.Op.IsCall()
}

// namesPath reports whether name is path, its last elements, or another way to that file.
func namesPath(name, path string) bool {
	name, path = filepath.Clean(name), filepath.Clean(path)
	if path == name || strings.HasSuffix(path, string(filepath.Separator)+name) {
		return true
	}
	return filepath.Base(name) == filepath.Base(path) && tool.SameFile(name, path)
}

// isFile tells the name of a file from that of a function or a global, as the first part of a name.
func (s *Session) isFile(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".ll", ".bc", ".rs", ".f90":
		return true
	case "":
		return name == "<stdin>"
	}
	if len(s.symbols()[name]) > 0 {
		return false
	}
	return slices.ContainsFunc(s.files(), func(f *sourceFile) bool { return namesPath(name, f.path) })
}

// irFile returns the index of the input that name stands for, or -1.
func (s *Session) irFile(name string) int {
	return slices.IndexFunc(s.m.Files, func(f *ir.File) bool { return namesPath(name, f.Name) })
}

// A line is what FILE:LINE or FILE:LINE:COLUMN names.
type line struct {
	ids       []ir.ID        // the globals and instructions on it, in order
	functions []*ir.Function // those that it lies in
	source    bool           // it is not a line of IR
}

// findLine looks for a line of IR or of source. A column of 0 stands for all.
func (s *Session) findLine(name string, number, column int) (line, error) {
	if file := s.irFile(name); file >= 0 {
		return s.irLine(file, number), nil
	}
	spots, err := s.spotsOf(name)
	if err != nil {
		return line{}, err
	}
	l := line{source: true}
	var next int32 // the first line with code from this one on; a declaration alone has none
	for _, p := range spots {
		if int(p.line) >= number && (next == 0 || p.line < next) {
			next = p.line
		}
	}
	for _, p := range spots {
		if int(p.line) == number && (column == 0 || int(p.column) == column) {
			l.ids = append(l.ids, p.id)
		}
		if f := s.functionOf(p.id); p.line == next && f != nil && !slices.Contains(l.functions, f) {
			l.functions = append(l.functions, f)
		}
	}
	if column == 0 {
		l.ids = append(l.ids, s.declaredAt(l.functions, name, number)...)
	}
	slices.Sort(l.ids)
	l.ids = slices.Compact(l.ids)
	return l, nil
}

// functionOf returns the body that holds an instruction, or that a global has.
func (s *Session) functionOf(id ir.ID) *ir.Function {
	if f, _ := s.m.Instr(id); f != nil {
		return f
	}
	return s.m.Globals[id].Body
}

// declaredAt returns the allocas of the variables that a line declares.
func (s *Session) declaredAt(functions []*ir.Function, file string, number int) (allocas []ir.ID) {
	for _, f := range functions {
		for i := range f.Instrs {
			if id := f.First + ir.ID(i); f.Instrs[i].Op == ir.OpAlloca {
				if l := s.Names.Locate(id); l.Line == number && !l.Near && namesPath(file, l.Path()) {
					allocas = append(allocas, id)
				}
			}
		}
	}
	return allocas
}

// spotsOf returns the spots of the one source file that name stands for.
func (s *Session) spotsOf(name string) ([]spot, error) {
	var (
		spots        []spot
		paths, known []string
	)
	for _, file := range s.files() {
		known = append(known, filepath.Base(file.path))
		if namesPath(name, file.path) {
			spots = append(spots, file.spots...)
			paths = append(paths, file.path)
		}
	}
	paths = slices.Compact(paths)
	switch {
	case len(paths) == 1:
		return spots, nil
	case len(paths) > 1:
		return nil, fmt.Errorf("%s names %d files; choose one:\n  %s", name, len(paths), strings.Join(paths, "\n  "))
	case len(known) == 0:
		return nil, errors.New("the program has no debug info: compile it with -g, or name a line of " + s.m.Files[0].Name)
	}
	for _, file := range s.m.Files {
		known = append(known, filepath.Base(file.Name))
	}
	return nil, misspelt("the program has no file "+name, filepath.Base(name), known)
}

func (s *Session) irLine(file, number int) (l line) {
	for i := range s.m.Globals {
		g := &s.m.Globals[i]
		if int(g.File) != file || int(g.Span.Line) > number {
			continue
		}
		if int(g.Span.Line) == number {
			l.ids = append(l.ids, ir.ID(i))
		}
		f := g.Body
		if f == nil || int(f.Instrs[len(f.Instrs)-1].Span.Line) < number {
			continue
		}
		l.functions = append(l.functions, f)
		for j := range f.Instrs {
			if int(f.Instrs[j].Span.Line) == number {
				l.ids = append(l.ids, f.First+ir.ID(j))
			}
		}
	}
	return l
}
