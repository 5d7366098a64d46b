package ir

import (
	"reflect"
	"sync"

	"github.com/dsa-analysis/dsa/internal/memo"
)

// A debugCache holds what has been read of a module's metadata.
type debugCache struct {
	types     memo.Map[MD, *DebugType]
	variables memo.Map[MD, *DebugVar]
	scopes    memo.Map[MD, *Position]
	casts     memo.Map[MD, []*DebugType] // by compile unit
	tags      memo.Map[MD, *TBAATag]
	tbaaTypes memo.Map[MD, *TBAAType]
	derived   sync.Map // for each Go type T, a func() T
}

// Derived returns the one value of type T that belongs to m, and calls build for it the first time.
// An index of the whole module is kept this way, so that all its users share it.
func Derived[T any](m *Module, build func() T) T {
	key := reflect.TypeFor[T]()
	get, ok := m.debug.derived.Load(key)
	if !ok {
		get, _ = m.debug.derived.LoadOrStore(key, sync.OnceValue(build))
	}
	return get.(func() T)()
}

// A debugNode holds the fields of a specialised node, such as !DILocation(...), that this package uses.
type debugNode struct {
	kind, tag, encoding           string
	name, linkageName, identifier string
	filename, directory           string
	line, column, arg             int
	size, offset                  int64 // in bits
	count, lowerBound, upperBound field
	flags                         field
	value                         int64 // of an enumerator
	exportsSymbols                bool  // it is an inline namespace
	dynamic                       bool  // its offset, or the place of its data, is computed at run time

	vtableHolder                  MD
	scope, file, inlinedAt, unit  MD
	typ, baseType, variable, expr MD
	elements, discriminator       MD // elements: also the types of a function, and those that a unit retains
}

func (m *Module) debugNode(md MD) (n debugNode) {
	n.kind = m.readNode(md, n.set)
	return n
}

func (n *debugNode) set(f field) {
	switch f.key {
	case "tag":
		n.tag = f.text
	case "encoding":
		n.encoding = f.text
	case "name":
		n.name = f.string()
	case "linkageName":
		n.linkageName = f.string()
	case "identifier":
		n.identifier = f.string()
	case "filename":
		n.filename = f.string()
	case "directory":
		n.directory = f.string()
	case "line":
		n.line = int(f.num)
	case "column":
		n.column = int(f.num)
	case "arg":
		n.arg = int(f.num)
	case "size":
		n.size = max(f.num, 0)
	case "offset":
		n.offset = max(f.num, 0)
		n.dynamic = n.dynamic || f.node != 0
	case "value":
		n.value = f.num
	case "vtableHolder":
		n.vtableHolder = f.node
	case "exportSymbols":
		n.exportsSymbols = f.text == "true"
	case "dataLocation":
		n.dynamic = n.dynamic || f.node != 0
	case "count":
		n.count = f
	case "lowerBound":
		n.lowerBound = f
	case "upperBound":
		n.upperBound = f
	case "flags":
		n.flags = f
	case "scope":
		n.scope = f.node
	case "file":
		n.file = f.node
	case "inlinedAt":
		n.inlinedAt = f.node
	case "unit":
		n.unit = f.node
	case "type":
		n.typ = f.node
	case "baseType":
		n.baseType = f.node
	case "var":
		n.variable = f.node
	case "expr":
		n.expr = f.node
	case "elements", "types", "retainedTypes":
		n.elements = f.node
	case "discriminator":
		n.discriminator = f.node
	}
}
