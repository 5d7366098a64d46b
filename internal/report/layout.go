package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A layout shows the type that an object has beside the type that it is used as. All its offsets
// count from the start of the object.
type layout struct {
	Columns [2]layoutColumn `json:"columns"`
	End     int64           `json:"end,omitempty"` // of the object; 0 if it is not known
}

type layoutColumn struct {
	Title string       `json:"title"`
	Type  string       `json:"type"`
	Cells []layoutCell `json:"cells"`
}

// A layoutCell is a member, or with More set, stands for members that are left out.
type layoutCell struct {
	Offset int64  `json:"offset"`
	Size   int64  `json:"size"`
	Name   string `json:"name,omitempty"`
	Type   string `json:"type,omitempty"`
	Clash  bool   `json:"clash,omitempty"`
	More   int    `json:"more,omitempty"`
}

// A span is the bytes from start up to end.
type span struct{ start, end int64 }

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

// A side is one of the two views that a finding has of an object.
type side struct {
	title  string
	typ    *srctype.Type  // nil for bytes without a type
	size   int64          // of those bytes
	start  int64          // of typ, in the object
	scalar srctype.Scalar // what is accessed, which chooses among the members of a union
	member string         // or the name of the member to choose
}

// newLayout draws two sides, opened up around the bytes on which they disagree.
func newLayout(actual, claimed side, clash span, objectSize int64) *layout {
	l := &layout{End: objectSize}
	for i, s := range []side{actual, claimed} {
		b := cellBuilder{side: s, clash: clash}
		name := typeName(s.typ)
		if s.typ == nil {
			name = plural(int(s.size), "byte", "bytes")
			b.addCell(span{0, s.size}, "", name)
		} else {
			b.add(s.typ, s.start, "", true)
		}
		l.Columns[i] = layoutColumn{Title: s.title, Type: source.Printable(name), Cells: nearClash(b.cells, clash)}
	}
	return l
}

// A cellBuilder lists the members of a side. It opens only those that the clash lies in.
type cellBuilder struct {
	side
	clash span
	cells []layoutCell
}

// add lists the value of type t at an offset, which the source reaches by path.
func (b *cellBuilder) add(t *srctype.Type, offset int64, path string, isWhole bool) {
	const maxPath = 200 // ends the descent into a type that faulty debug info puts inside itself
	size := max(t.Size, 1)
	clashes := b.clash.overlaps(span{offset, offset + size})
	opens := (clashes || isWhole) && len(path) < maxPath && len(b.cells) < maxCells
	switch {
	case opens && t.Is(srctype.Struct) && len(t.Members()) > 0:
		b.addMembers(t, offset, path)
	case opens && t.Is(srctype.Union) && len(t.Members()) > 0:
		b.addMember(b.unionMember(t, offset), offset, path)
	case opens && clashes && t.Is(srctype.Array) && t.Elem().Size > 0:
		b.addElements(t, offset, path)
	default:
		b.addCell(span{offset, offset + size}, path, typeName(t))
	}
}

// maxCells is far more than are shown.
const maxCells = 4096

func (b *cellBuilder) addCell(bytes span, path, description string) {
	b.cells = append(b.cells, layoutCell{
		Offset: bytes.start,
		Size:   bytes.end - bytes.start,
		Name:   source.Printable(strings.TrimLeft(strings.ReplaceAll(path, unnamedStep, ""), ".")),
		Type:   source.Printable(description),
		Clash:  b.clash.overlaps(bytes),
	})
}

// unnamedStep marks a base or an unnamed member in a path, so that the path grows at every level.
const unnamedStep = "\x00"

func (b *cellBuilder) addMembers(t *srctype.Type, offset int64, path string) {
	for _, m := range t.Members() {
		if !m.Type.IsEmpty() {
			b.addMember(m, offset, path)
		}
	}
}

func (b *cellBuilder) addMember(m srctype.Member, offset int64, path string) {
	start := offset + m.Offset
	switch {
	case m.IsVTablePointer():
		b.addCell(span{start, start + m.Type.Size}, path, "(class identity)")
	case m.Name == "":
		b.add(m.Type, start, path+unnamedStep, false)
	default:
		b.add(m.Type, start, path+"."+m.Name, false)
	}
}

// unionMember returns the member of a union that the side means.
func (b *cellBuilder) unionMember(t *srctype.Type, offset int64) srctype.Member {
	members := t.Members()
	if i := slices.IndexFunc(members, func(m srctype.Member) bool { return m.Name == b.member }); i >= 0 && b.member != "" {
		return members[i]
	}
	if path := t.At(max(b.clash.start-offset, 0), b.scalar); len(path.Parts) > 0 {
		return *path.Parts[0].Member
	}
	return members[0]
}

// addElements lists the first element that clashes, and those before and after it as one cell each.
func (b *cellBuilder) addElements(t *srctype.Type, offset int64, path string) {
	elem := t.Elem()
	count := max(t.Size/elem.Size, 1)
	index := max(b.clash.start-offset, 0) / elem.Size
	addRun := func(from, to int64) {
		name := fmt.Sprintf("%s[%d..%d]", path, from, to-1)
		if to-from == 1 {
			name = fmt.Sprintf("%s[%d]", path, from)
		}
		if from < to {
			b.addCell(span{offset + from*elem.Size, offset + to*elem.Size}, name, typeName(elem))
		}
	}
	addRun(0, index)
	b.add(elem, offset+index*elem.Size, fmt.Sprintf("%s[%d]", path, index), false)
	addRun(index+1, count)
}

// nearClash keeps a few cells on each side of the clash, and sums up the others.
func nearClash(cells []layoutCell, clash span) []layoutCell {
	const context = 3
	cells = withoutOverlaps(cells)
	at := slices.IndexFunc(cells, func(c layoutCell) bool { return c.Offset+c.Size > clash.start })
	if at < 0 {
		at = len(cells)
	}
	first := max(at-context, 0)
	last := min(at+1+context, len(cells))
	return slices.Concat(summedUp(cells[:first]), cells[first:last], summedUp(cells[last:]))
}

// withoutOverlaps joins the bit-fields that share bytes, and ends a base where the next member begins.
func withoutOverlaps(cells []layoutCell) []layoutCell {
	var kept []layoutCell
	for _, c := range cells {
		if len(kept) > 0 {
			previous := &kept[len(kept)-1]
			if c.Offset <= previous.Offset {
				previous.Name += ", " + c.Name
				continue
			}
			previous.Size = min(previous.Size, c.Offset-previous.Offset)
		}
		kept = append(kept, c)
	}
	return kept
}

func summedUp(cells []layoutCell) []layoutCell {
	if len(cells) <= 1 {
		return cells
	}
	last := cells[len(cells)-1]
	return []layoutCell{{Offset: cells[0].Offset, Size: last.Offset + last.Size - cells[0].Offset, More: len(cells)}}
}
