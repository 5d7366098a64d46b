// Package describe names the objects, fields, flags and callees of an analysis for answers and pictures.
package describe

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// A Program is an analysis with the source names of its module.
type Program struct {
	*analysis.Result
	Names *source.Names

	sets functionSets
}

// New returns the program that r is the analysis of.
func New(r *analysis.Result) *Program { return &Program{Result: r, Names: source.New(r.Module())} }

// An Object is an allocation site or a function.
type Object struct {
	Class     string          `json:"class"`
	Name      string          `json:"name,omitempty"`
	Symbol    string          `json:"symbol,omitempty"` // of a global, as in the IR
	Type      string          `json:"type,omitempty"`
	Allocator string          `json:"allocator,omitempty"`
	Verdict   string          `json:"verdict,omitempty"` // over all contexts; none for a function
	Location  source.Location `json:"location"`

	Declared *srctype.Type `json:"-"`
}

// Object describes a member of an [analysis.Objects].
func (p *Program) Object(id ir.ID) Object {
	o := Object{Class: "function", Location: p.Names.Locate(id)}
	f, in := p.Module().Instr(id)
	if f == nil {
		o.Name = p.Names.Symbol(id)
		o.Symbol = p.Module().Globals[id].Name
	}
	site := p.Site(id)
	if site == nil {
		return o
	}
	named := p.Names.Object(id)
	o.Class = site.Class.String()
	o.Verdict = typesafety.VerdictOf(site.Status).String()
	o.Name = named.Name
	o.Allocator = named.Allocator
	o.Declared = named.Declared
	if named.Declared != nil {
		o.Type = named.Declared.String()
	}
	if o.Name == "" && in != nil {
		o.Name = f.ValueName(ir.Value{Kind: ir.InstrValue, N: int64(id - f.First)})
	}
	return o
}

// Title returns the object's name, with the function that allocates it.
func (o Object) Title() string {
	if o.Allocator == "" {
		return o.Name
	}
	return strings.TrimSpace(o.Name + " from " + o.Allocator)
}

// Where returns FILE:LINE, without directories.
func (o Object) Where() string {
	l := o.Location.Own()
	return fmt.Sprintf("%s:%d", filepath.Base(l.File), l.Line)
}

// A Field is some bytes that are used as one type.
type Field struct {
	Offset  int64              `json:"offset"`
	Size    int64              `json:"size"`
	Stride  int64              `json:"stride,omitempty"`
	Count   int64              `json:"count,omitempty"` // with a stride; -1 for no known bound
	Type    string             `json:"type"`
	Name    string             `json:"name,omitempty"`
	Verdict typesafety.Verdict `json:"verdict"`
}

// Field describes a field of memory that has the declared type, which may be nil. One that the
// declaration lacks, as after a cast, is named as the code that uses it names it.
func (p *Program) Field(f analysis.Field, declared *srctype.Type) Field {
	d := Field{Offset: f.Offset, Size: f.Size, Type: f.Type.String(), Verdict: typesafety.VerdictOf(f.Status)}
	if f.Stride != 0 {
		d.Stride = f.Stride
		d.Count = f.Count
	}
	d.Name = declaredName(f, declared)
	if d.Name == "" {
		d.Name = p.usedName(f)
	}
	return d
}

// declaredName returns the member of a type that is exactly the field, such as "items[].count", or "".
// A member of a union does not count, since another one may be meant.
func declaredName(f analysis.Field, declared *srctype.Type) string {
	if declared == nil {
		return ""
	}
	path := declared.At(f.Offset, srctype.Scalar{Size: f.Size})
	if path.Scalar == nil || path.Within != 0 || path.Scalar.Size != f.Size || path.InUnion() {
		return ""
	}
	name := strings.TrimPrefix(path.String(), ".")
	if f.Stride != 0 {
		return strings.ReplaceAll(name, "[0]", "[]")
	}
	return name
}

// usedName returns the struct and the member that an access to the field names, such as "circle.radius", or "".
func (p *Program) usedName(f analysis.Field) string {
	if f.At == ir.NoID {
		return ""
	}
	used := p.Names.Access(f.At)
	if used.Record() == "" {
		return ""
	}
	lastMember := max(strings.LastIndexByte(used.Path, '.'), 0)
	return used.Record() + used.Path[lastMember:]
}

// Offsets spells where the field lies: 8, or 8+4i for one that repeats.
func (f Field) Offsets() string {
	switch {
	case f.Stride == 0:
		return fmt.Sprint(f.Offset)
	case f.Count < 0:
		return fmt.Sprintf("%d+%di", f.Offset, f.Stride)
	default:
		return fmt.Sprintf("%d+%di, i<%d", f.Offset, f.Stride, f.Count)
	}
}

var flagNames = [...]struct {
	flag analysis.Flags
	name string
}{
	{analysis.OnStack, "stack"},
	{analysis.OnHeap, "heap"},
	{analysis.InGlobal, "global"},
	{analysis.Read, "read"},
	{analysis.Modified, "modified"},
	{analysis.Array, "array"},
	{analysis.Folded, "folded"},
	{analysis.Incomplete, "incomplete"},
	{analysis.External, "external"},
	{analysis.Unknown, "unknown"},
	{analysis.IntToPtr, "int-to-pointer"},
	{analysis.PtrToInt, "pointer-to-int"},
}

// Flags returns the names of the flags that are set.
func Flags(flags analysis.Flags) []string {
	names := []string{}
	for _, f := range flagNames {
		if flags&f.flag != 0 {
			names = append(names, f.name)
		}
	}
	return names
}
