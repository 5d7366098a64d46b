package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/source"
	"github.com/dsa-analysis/dsa/passes/typeart"
)

func (a *app) typesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "types INPUT...",
		Short: "List type layouts, and the type and count of each allocation",
		Long: `Types lists the layout of each type, with its padding and the offsets that hold pointers,
and then each global, stack and heap allocation with its element type and count. Heap types
are inferred. The yaml format is the type file that TypeART's runtime loads.`,
		Example: `  dsa types prog.c
  dsa types prog.ll --format json
  dsa types prog.ll -o typeart-types.yaml`,
	}
	p := a.programFlags(cmd)
	out := outputFlag(cmd)
	format := out.formatFlag(cmd, "text", "json", "yaml")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := p.analyze(cmd.Context(), args)
		if err != nil {
			return err
		}
		defer a.phase("types")()
		names := source.New(r.Module())
		db := layout.New(r, names)
		if format() == "yaml" {
			return out.write(func(w io.Writer) error { return typeart.WriteTypes(w, db) })
		}
		result := newTypeList(names, db)
		return out.writeAs(format(), result, result.writeText)
	}
	return cmd
}

// typeList is the result of dsa types.
type typeList struct {
	Types       []typeEntry       `json:"types"`
	Allocations []allocationEntry `json:"allocations"`
}

type typeEntry struct {
	ID           int32          `json:"id"`
	Kind         layout.Kind    `json:"kind"`
	Name         string         `json:"name"`
	Mangled      string         `json:"mangled,omitempty"`
	Extent       int64          `json:"extent"`
	Opaque       bool           `json:"opaque,omitempty"`
	Element      int32          `json:"element,omitempty"`
	Length       int64          `json:"length,omitempty"`
	Members      []memberEntry  `json:"members,omitempty"`
	Padding      []layout.Range `json:"padding,omitempty"`
	Pointers     []int64        `json:"pointers,omitempty"`
	MorePointers bool           `json:"morePointers,omitempty"`
}

type memberEntry struct {
	Name     string `json:"name,omitempty"`
	Offset   int64  `json:"offset"`
	Size     int64  `json:"size"`
	Type     int32  `json:"type"`
	TypeName string `json:"typeName"`
}

type allocationEntry struct {
	File     string          `json:"file,omitempty"` // of the IR, if there are several
	Line     int             `json:"line"`           // of the IR
	Class    string          `json:"class"`
	Name     string          `json:"name,omitempty"`
	Type     int32           `json:"type"`
	TypeName string          `json:"typeName"`
	Count    *int64          `json:"count"` // null if it is not a constant
	Cookie   int64           `json:"cookie,omitempty"`
	Evidence layout.Evidence `json:"evidence"`
	Location source.Location `json:"location"`
}

func newTypeList(names *source.Names, db *layout.Database) *typeList {
	l := &typeList{Types: make([]typeEntry, len(db.Types)), Allocations: make([]allocationEntry, len(db.Allocations))}
	for i, t := range db.Types {
		l.Types[i] = newTypeEntry(t)
	}
	for i, a := range db.Allocations {
		l.Allocations[i] = newAllocationEntry(names, a)
	}
	return l
}

func newTypeEntry(t *layout.Type) typeEntry {
	e := typeEntry{
		ID: t.ID, Kind: t.Kind, Name: t.Name, Mangled: t.Mangled, Extent: t.Extent, Opaque: t.Opaque, Length: t.Length,
		Padding: t.Padding(), Pointers: t.Pointers, MorePointers: t.MorePointers,
	}
	if t.Elem != nil {
		e.Element = t.Elem.ID
	}
	for _, m := range t.Members {
		e.Members = append(e.Members, memberEntry{m.Name, m.Offset, m.Type.Extent, m.Type.ID, m.Type.Name})
	}
	return e
}

func newAllocationEntry(names *source.Names, a layout.Allocation) allocationEntry {
	file, span := names.Module().Span(a.Site.At)
	e := allocationEntry{
		Line: int(span.Line), Class: a.Site.Class.String(), Name: a.Name, Type: a.Type.ID, TypeName: a.Type.Name,
		Cookie: a.Cookie, Evidence: a.Evidence, Location: names.Locate(a.Site.At),
	}
	if len(names.Module().Files) > 1 {
		e.File = file.Name
	}
	if a.Count >= 0 {
		e.Count = &a.Count
	}
	return e
}

func (l *typeList) writeText(w io.Writer) error {
	for _, t := range l.Types {
		if t.Kind != layout.Builtin && t.Kind != layout.Array {
			t.writeText(w)
		}
	}
	for _, a := range l.Allocations {
		fmt.Fprintln(w, source.Printable(a.String()))
	}
	_, err := fmt.Fprintf(w, "%d types, %d allocations\n", len(l.Types), len(l.Allocations))
	return err
}

// String returns a line such as "a.c:3:9: heap *p: 4 x point (assigned)".
func (a allocationEntry) String() string {
	count := "?"
	if a.Count != nil {
		count = strconv.FormatInt(*a.Count, 10)
	}
	object := strings.TrimSpace(a.Class + " " + a.Name)
	line := fmt.Sprintf("%s: %s: %s x %s", a.Location, object, count, a.TypeName)
	if a.Cookie > 0 {
		line += fmt.Sprintf(" behind a cookie of %d bytes", a.Cookie)
	}
	if a.Evidence != layout.Declared && a.Evidence != layout.None {
		line += " (" + string(a.Evidence) + ")"
	}
	return line
}

func (t *typeEntry) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s %s: id %d, %d bytes\n", t.Kind, source.Printable(t.Name), t.ID, t.Extent)
	row := func(offset, size int64, text string) {
		fmt.Fprintf(w, "%8d %6d  %s\n", offset, size, source.Printable(text))
	}
	gaps := t.Padding
	pad := func(before int64) {
		for ; len(gaps) > 0 && gaps[0].Offset < before; gaps = gaps[1:] {
			row(gaps[0].Offset, gaps[0].Size, "(padding)")
		}
	}
	for _, m := range t.Members {
		pad(m.Offset)
		row(m.Offset, m.Size, strings.TrimPrefix(m.Name+": ", ": ")+m.TypeName)
	}
	pad(t.Extent)
	if t.Opaque {
		row(0, t.Extent, "(members unknown)")
	}
	if len(t.Pointers) > 0 {
		const few = 16
		offsets := strings.Trim(fmt.Sprint(t.Pointers[:min(len(t.Pointers), few)]), "[]")
		if len(t.Pointers) > few {
			offsets += " ..."
		}
		fmt.Fprintf(w, "  pointers at %s\n", offsets)
	}
	fmt.Fprintln(w)
}
