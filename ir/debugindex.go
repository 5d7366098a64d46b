package ir

import (
	"slices"
	"strings"
)

// A typeIndex finds the definitions of structs, unions and enums in all files.
type typeIndex struct {
	byIdentifier map[string]MD   // the first definition
	byName       map[string][]MD // in file order; the key has no template arguments
}

// Definitions returns the structs, unions and enums of a name that any file defines, in file order.
// The name has no scopes, and "vector" finds all instances of that template.
func (m *Module) Definitions(name string) []*DebugType {
	var types []*DebugType
	for _, md := range m.typeIndex().byName[name] {
		types = append(types, m.debugType(md))
	}
	return types
}

// Identified returns the C++ type of a mangled name such as _ZTS5Shape, or nil if no file defines it.
func (m *Module) Identified(identifier string) *DebugType {
	return m.debugType(m.typeIndex().byIdentifier[identifier])
}

// Typedefs returns the unnamed structs, unions and enums that a typedef gives a name, in file order.
func (m *Module) Typedefs(name string) []*DebugType {
	var types []*DebugType
	for _, md := range m.typedefIndex().byName[name] {
		types = append(types, m.debugType(md))
	}
	return types
}

// TypedefName returns the name of the first typedef of an unnamed struct, union or enum, or "". Unlike
// Name, it does not depend on whether t was reached through that typedef.
func (t *DebugType) TypedefName() string { return t.module.typedefIndex().names[t.node] }

// HasDebugInfo reports whether any file has a compile unit.
func (m *Module) HasDebugInfo() bool {
	return slices.ContainsFunc(m.Files, func(f *File) bool { return m.CompileUnits(f) > 0 })
}

// CompileUnits returns how many compile units the debug info of a file has. A file with several
// came from a linker.
func (m *Module) CompileUnits(f *File) int { return len(m.nodesByKind().units[f]) }

// definitionOf returns the first definition of a type that n only declares, or 0.
func (m *Module) definitionOf(n *debugNode) MD {
	if n.identifier == "" || !n.flags.has("DIFlagFwdDecl") {
		return 0
	}
	return m.typeIndex().byIdentifier[n.identifier]
}

// nodeLists holds the numbered nodes that the indexes read, in file order.
type nodeLists struct {
	composites []MD
	typedefs   []MD
	units      map[*File][]MD
}

// nodesByKind looks only at the first bytes of each node, which is far quicker than reading it.
func (m *Module) nodesByKind() *nodeLists {
	return Derived(m, func() *nodeLists {
		lists := &nodeLists{units: map[*File][]MD{}}
		for _, file := range m.Files {
			for at := range file.nodes.all {
				md := file.nodeAt(at)
				switch {
				case file.isKind(md, "!DICompositeType"):
					lists.composites = append(lists.composites, md)
				case strings.HasPrefix(file.Text[at:], "!DIDerivedType(tag: DW_TAG_typedef"):
					lists.typedefs = append(lists.typedefs, md)
				case file.isKind(md, "!DICompileUnit"):
					lists.units[file] = append(lists.units[file], md)
				}
			}
		}
		slices.Sort(lists.composites)
		slices.Sort(lists.typedefs)
		return lists
	})
}

func (m *Module) typeIndex() *typeIndex {
	return Derived(m, func() *typeIndex {
		index := &typeIndex{byIdentifier: map[string]MD{}, byName: map[string][]MD{}}
		for _, md := range m.nodesByKind().composites {
			n := m.debugNode(md)
			if n.flags.has("DIFlagFwdDecl") || index.byIdentifier[n.identifier] != 0 {
				continue
			}
			if n.identifier != "" {
				index.byIdentifier[n.identifier] = md
			}
			if name, _, _ := strings.Cut(n.name, "<"); name != "" {
				index.byName[name] = append(index.byName[name], md)
			}
		}
		return index
	})
}

// A typedefIndex holds the typedefs that name unnamed types, as in "typedef struct {...} point".
type typedefIndex struct {
	names  map[MD]string   // by the unnamed type
	byName map[string][]MD // the typedefs
}

func (m *Module) typedefIndex() *typedefIndex {
	return Derived(m, func() *typedefIndex {
		index := &typedefIndex{names: map[MD]string{}, byName: map[string][]MD{}}
		for _, md := range m.nodesByKind().typedefs {
			n := m.debugNode(md)
			base := n.baseType
			if base == 0 || !m.fileOf(base).isKind(base, "!DICompositeType") || m.debugNode(base).name != "" {
				continue
			}
			index.byName[n.name] = append(index.byName[n.name], md)
			if index.names[base] == "" {
				index.names[base] = n.name
			}
		}
		return index
	})
}
