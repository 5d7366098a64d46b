package typeart

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/source"
)

// TypesFile is the type file that TypeART's runtime loads, unless TYPEART_TYPES names another.
const TypesFile = "typeart-types.yaml"

// TypesHeading is the first line of a type file. It tells ours from those of TypeART's own pass.
const TypesHeading = "# Written by dsa."

// An entry is one type in the file. The runtime needs every key.
type entry struct {
	ID          int32   `yaml:"id"`
	Name        string  `yaml:"name"`
	Extent      int64   `yaml:"extent"`
	MemberCount int     `yaml:"member_count"`
	Offsets     []int64 `yaml:"offsets,flow"`
	Types       []int32 `yaml:"types,flow"`
	Sizes       []int64 `yaml:"sizes,flow"`
	Flags       int     `yaml:"flags"`
}

// The values of entry.Flags. They do not combine.
const (
	flagStruct      = 1
	flagVector      = 2
	flagDeclaration = 4
	flagUnion       = 8
)

// WriteTypes writes the structs, unions and vectors of a database as TypeART's type file.
func WriteTypes(w io.Writer, db *layout.Database) error {
	all := slices.Clone(db.Types)
	for _, a := range db.Allocations {
		if a.Tail != nil {
			all = append(all, a.Tail.Header, a.Tail.Bare)
		}
	}
	entries := []entry{}
	written := map[*layout.Type]bool{}
	for _, t := range all {
		if t.HasMembers() && !written[t] {
			written[t] = true
			entries = append(entries, newEntry(t))
		}
	}
	text, err := yaml.Marshal(entries)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s\n%s", TypesHeading, text)
	return err
}

func newEntry(t *layout.Type) entry {
	e := entry{ID: t.ID, Name: source.Printable(cmp.Or(t.Mangled, t.Name)), Extent: t.Extent, Flags: flagStruct}
	for _, m := range t.Members {
		elem, count := m.Type.Element()
		e.addMember(m.Offset, elem, count)
	}
	switch {
	case t.Kind == layout.Vector:
		e.Flags = flagVector
		e.addMember(0, t.Elem, t.Length)
	case t.Opaque:
		e.Flags = flagDeclaration
	case t.Kind == layout.Union:
		e.Flags = flagUnion
	}
	return e
}

func (e *entry) addMember(offset int64, elem *layout.Type, count int64) {
	e.MemberCount++
	e.Offsets = append(e.Offsets, offset)
	e.Types = append(e.Types, elem.ID)
	e.Sizes = append(e.Sizes, count)
}
