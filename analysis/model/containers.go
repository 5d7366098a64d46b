package model

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A Container is a class of libstdc++ that points to some of its own members as if they were
// objects, and mixes those pointers with pointers to the heap. A std::string points either to its
// own inline characters or to a buffer from the heap.
//
// Such a member is a Part, and the analysis keeps it apart from the rest of the container.
// Otherwise every object that holds a string would be merged with all the string's buffers.
type Container struct {
	Name    string // of its struct in the IR, without the number that tells instances apart
	Mangled string // its name in TBAA tags, with * for the arguments of its template
	Parts   []Part
}

// A Part is a member of a [Container] that no pointer into it ever leaves.
//
// It is counted from the end of the class, because a hasher, a comparator or an allocator with
// state of its own adds members at the start.
type Part struct {
	FromEnd int   // 1 for the last member of the class
	Behind  int64 // it starts so many pointers behind that member
	Words   int64 // its size is so many pointers
	Bytes   int64 // plus so many bytes
}

// containers has the layouts of libstdc++'s C++11 ABI. A new container needs only an entry here.
var containers = []Container{
	{
		Name:    "class.std::__cxx11::basic_string",
		Mangled: "_ZTSNSt7__cxx1112basic_stringI*EE",
		Parts:   []Part{{FromEnd: 1, Bytes: 16}}, // _M_local_buf
	},
	{
		// The first member of a string. Its constructor names this before it names the string.
		Mangled: "_ZTSNSt7__cxx1112basic_stringI*E12_Alloc_hiderE",
		Parts:   []Part{{FromEnd: 1, Behind: 2, Bytes: 16}},
	},
	{
		Name:    "struct.std::_Rb_tree_header",
		Mangled: "_ZTSSt15_Rb_tree_header",
		Parts:   []Part{{FromEnd: 2, Words: 4}}, // _M_header
	},
	{
		Name:    "class.std::_Hashtable",
		Mangled: "_ZTSSt10_HashtableI*",
		Parts:   []Part{{FromEnd: 4, Words: 1}, {FromEnd: 1, Words: 1}}, // _M_before_begin, _M_single_bucket
	},
}

// Size returns the bytes of a part on a target.
func (p Part) Size(layout *ir.Layout) int64 { return p.Words*layout.PointerSize + p.Bytes }

// ContainerNamed returns the container that a struct of the IR or a TBAA type stands for, or nil.
func ContainerNamed(name string) *Container {
	if name == "" {
		return nil
	}
	for i := range containers {
		c := &containers[i]
		instance, isNamed := strings.CutPrefix(name, c.Name)
		if isNamed && c.Name != "" && (instance == "" || instance[0] == '.') || matches(c.Mangled, name) {
			return c
		}
	}
	return nil
}

// libstdcxxMarks are the parts of mangled names that libstdc++ has and other C++ libraries do not.
var libstdcxxMarks = []string{"__cxx11", "__gnu_cxx", "_Rb_tree", "_Hashtable", "St8__detail", "_ZSt19__throw_", "_ZSt20__throw_"}

// UsesLibstdcxx reports whether a module has a symbol from libstdc++.
func UsesLibstdcxx(m *ir.Module) bool {
	for i := range m.Globals {
		name := m.Globals[i].Name
		hasMark := func(mark string) bool { return strings.Contains(name, mark) }
		if strings.HasPrefix(name, "_Z") && slices.ContainsFunc(libstdcxxMarks, hasMark) {
			return true
		}
	}
	return false
}
