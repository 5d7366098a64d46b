package report

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A program is a module together with its source files. It turns IDs into places and sentences,
// and may be used from many goroutines.
type program struct {
	names     *source.Names
	result    *analysis.Result // nil in the report of a run
	files     sync.Map         // from the path that the compiler used to a *sourceFile
	typeNames sync.Map         // from a *srctype.Type to its spelling

	// compiledFrom has the source file of each input that exists only in memory. The IR of
	// prog.c is called prog.c.ll, but no user can open that.
	compiledFrom map[string]string
}

func newProgram(names *source.Names, result *analysis.Result) *program {
	p := &program{names: names, result: result, compiledFrom: map[string]string{}}
	for _, file := range names.Module().Files {
		if original, ok := strings.CutSuffix(file.Name, ".ll"); ok && isCompiledFrom(file.Name, original) {
			p.compiledFrom[file.Name] = original
		}
	}
	return p
}

func isCompiledFrom(name, original string) bool {
	_, nameErr := os.Stat(name)
	_, originalErr := os.Stat(original)
	return nameErr != nil && originalErr == nil
}

// inputs returns the names of the files that the user gave.
func (p *program) inputs() []string {
	var names []string
	for _, file := range p.names.Module().Files {
		name := file.Name
		if original, ok := p.compiledFrom[name]; ok {
			name = original
		}
		names = append(names, nearby(name))
	}
	return names
}

// A remark is a sentence about one place in the program.
type remark struct {
	Message  string          `json:"message"`
	Location source.Location `json:"location"`
	irPosition

	id      ir.ID
	hasLine bool // debug info gives it a line of the source
}

// An irPosition is a line of the input, as dsa export gives it.
type irPosition struct {
	File string `json:"file,omitempty"` // only if there are several
	Line int32  `json:"line"`
}

func (p *program) remark(id ir.ID, message string) remark {
	l := p.names.Locate(id)
	return remark{Message: message, Location: p.openable(l), irPosition: p.irPosition(id), id: id, hasLine: !l.IR}
}

func (p *program) irPosition(id ir.ID) irPosition {
	m := p.names.Module()
	file, span := m.Span(id)
	if len(m.Files) == 1 {
		return irPosition{Line: span.Line}
	}
	return irPosition{File: file.Name, Line: span.Line}
}

func (p *program) locate(id ir.ID) source.Location { return p.openable(p.names.Locate(id)) }

// openable returns a place that a user can open. What has no line in the source, such as the table
// of a class's virtual functions, is put at the top of its source file if its IR is in no file.
func (p *program) openable(l source.Location) source.Location {
	if original, ok := p.compiledFrom[l.File]; ok && l.IR {
		return source.Location{File: original, Line: 1, Function: l.Function, Near: true}
	}
	return l
}

// isForeign reports whether a global or an instruction is not the user's own: it lies in a system
// header, or the compiler made it up.
func (p *program) isForeign(id ir.ID) bool {
	if f, _ := p.names.Module().Instr(id); f == nil && spokenName(p.names.Symbol(id)) == "" {
		return true
	}
	return p.names.Locate(id).Own().System()
}

// position returns where a remark is shown: in the user's own code, and with the path of its
// file as it was found.
func (p *program) position(r remark) source.Location {
	l := r.Location.Own()
	l.File = p.file(r).path
	return l
}

// file returns the source file in which a remark is shown.
func (p *program) file(r remark) *sourceFile { return p.fileAt(r.id, r.Location.Own()) }

// fileAt returns the source file of a location that belongs to the instruction or global id.
func (p *program) fileAt(id ir.ID, l source.Location) *sourceFile {
	if l.IR {
		return openSource(l.File)
	}
	file, ok := p.files.Load(l.Path())
	if !ok {
		file, _ = p.files.LoadOrStore(l.Path(), openSource(l.File, p.candidates(id, l)...))
	}
	return file.(*sourceFile)
}

// candidates returns the paths at which to look for the file of a location, the likeliest first.
func (p *program) candidates(id ir.ID, l source.Location) []string {
	if filepath.IsAbs(l.Path()) {
		// The IR may have been made in another checkout, whose files are also in this one.
		return []string{l.Path(), l.File}
	}
	input, _ := p.names.Module().Span(id)
	return []string{filepath.Join(filepath.Dir(input.Name), l.Path()), l.Path()}
}
