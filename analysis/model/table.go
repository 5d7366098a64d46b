package model

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

//go:embed tables/*.models
var tables embed.FS

//go:embed tables/known.list
var knownList string

// A Table maps symbol names to models. It never changes, and is safe for concurrent use.
type Table struct {
	exact map[string]*entry
	globs []glob
	base  *Table // the table that this one extends; nil for a built-in one
}

type glob struct {
	pattern string
	entry   *entry
}

// An entry is the effects that one or more names share.
type entry struct {
	file       *source
	start, end int // the text of the effects
	once       sync.Once
	model      *Model // nil if the entry says "unseen"
	err        error
}

// Builtin returns the table of the system's libraries.
func Builtin() *Table { return builtin() }

var builtin = sync.OnceValue(indexBuiltin)

func indexBuiltin() *Table {
	t := &Table{exact: make(map[string]*entry, 3500)}
	names, _ := fs.Glob(tables, "tables/*.models")
	for _, name := range names {
		text, _ := tables.ReadFile(name)
		t.index(name, string(text))
	}
	return t
}

// unmodelled holds the other names of the system's libraries. Few programs need it.
var unmodelled = sync.OnceValue(func() *Table {
	t := &Table{exact: make(map[string]*entry, 2500)}
	t.index("tables/known.list", knownList)
	return t
})

// index adds the entries of an embedded file without parsing their effects. A test checks them.
func (t *Table) index(name, text string) {
	_ = split(&source{name, text}, func(names []string, e *entry) error {
		t.add(names, e)
		return nil
	})
}

// Extend returns a table with the entries of a model file added to those of t. A later entry
// replaces an earlier one. An error starts with name:LINE:COLUMN.
func (t *Table) Extend(name, text string) (*Table, error) {
	u := &Table{exact: map[string]*entry{}, base: t}
	text = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)
	err := split(&source{name, text}, func(names []string, e *entry) error {
		if _, err := e.parse(u); err != nil {
			return err
		}
		u.add(names, e)
		if len(u.globs) > maxGlobs {
			return e.file.errorAt(e.start, fmt.Sprintf("more than %d names with * in one file", maxGlobs))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return u, nil
}

// Lookup returns the model of a function or variable. The caller must not change it.
func (t *Table) Lookup(symbol string) (*Model, bool) {
	if isHelper(symbol) {
		return nil, false
	}
	m := t.model(symbol)
	return m, m != nil
}

// Overrides reports whether the symbol's model came from [Table.Extend]. Such a model replaces
// even a body in the module.
func (t *Table) Overrides(symbol string) bool {
	for ; t.base != nil; t = t.base {
		if e := t.own(symbol); e != nil {
			return e.model != nil && !isHelper(symbol)
		}
	}
	return false
}

// Known reports whether the symbol belongs to a known library, with or without a model.
func (t *Table) Known(symbol string) bool {
	e, _ := t.find(symbol)
	return e != nil && !isHelper(symbol) || unmodelled().own(symbol) != nil
}

// isHelper reports whether a name is for "use" alone, and so names no symbol.
func isHelper(name string) bool { return strings.HasPrefix(name, "%") }

func (t *Table) add(names []string, e *entry) {
	for _, name := range names {
		if strings.Contains(name, "*") {
			t.globs = append(t.globs, glob{name, e})
		} else {
			t.exact[name] = e
		}
	}
}

func (t *Table) model(name string) *Model {
	e, owner := t.find(name)
	if e == nil {
		return nil
	}
	m, _ := e.parse(owner) // Extend refuses a file with a bad entry
	return m
}

// find returns the entry for a name, and the table that holds it.
func (t *Table) find(name string) (*entry, *Table) {
	for ; t != nil; t = t.base {
		if e := t.own(name); e != nil {
			return e, t
		}
	}
	return nil, nil
}

// own is like find, but leaves out the tables that t extends.
func (t *Table) own(name string) *entry {
	if e, ok := t.exact[name]; ok || isHelper(name) {
		return e
	}
	for _, g := range slices.Backward(t.globs) {
		if matches(g.pattern, name) {
			return g.entry
		}
	}
	return nil
}

// matches reports whether name fits a pattern in which each * stands for any text.
func matches(pattern, name string) bool {
	part, pattern, more := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, part)
	for ok && more {
		part, pattern, more = strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(name, part)
		}
		_, name, ok = strings.Cut(name, part)
	}
	return ok && name == ""
}

// parse reads the entry's effects, the first time that it is called. A "use" looks in t.
func (e *entry) parse(t *Table) (*Model, error) {
	e.once.Do(func() { e.model, e.err = parse(e, t) })
	return e.model, e.err
}
