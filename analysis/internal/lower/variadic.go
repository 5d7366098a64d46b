package lower

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A vaList is the layout of va_list on a target.
type vaList struct {
	size      int64
	pointers  memory.Offsets // of the members that lead to the arguments
	byAddress bool           // it is a struct or an array, so a function that takes one gets its address
}

func vaListOf(m *ir.Module) vaList {
	word := m.Layout.PointerSize
	record := func(size, firstPointer, lastPointer int64) vaList {
		return vaList{size, memory.Range(firstPointer, lastPointer, firstPointer, word), true}
	}
	arch, _, _ := strings.Cut(m.Triple, "-")
	switch {
	case strings.Contains(m.Triple, "windows") || strings.Contains(m.Triple, "aix"):
	case arch == "x86_64" || arch == "" && word == 8:
		return record(8+2*word, 8, 8+word)
	case strings.HasPrefix(arch, "aarch64") && !strings.Contains(m.Triple, "apple"):
		return record(8+3*word, 0, 2*word)
	case arch == "powerpc" || arch == "powerpcle":
		return record(12, 4, 8)
	case arch == "s390x":
		return record(32, 16, 24)
	case arch == "hexagon" || arch == "xtensa":
		return record(12, 0, 8)
	}
	return vaList{size: word} // a plain pointer
}

// listPointers returns the bytes of the pointers in a va_list. They have no type.
func (l *lowerer) listPointers() Bytes {
	bytes := l.pointerBytes()
	bytes.Type = memory.Untyped
	bytes.Offsets = l.vaList.pointers
	return bytes
}

// argumentAreas returns where the arguments of a va_list lie, for code that takes one from it.
func (l *lowerer) argumentAreas(list []Ref) []Ref {
	l.out.emitStore(list, l.listPointers(), 0, nil) // the list moves on
	return l.out.loadAddresses(list, l.listPointers())
}

// vaStart points a va_list to one area, which holds all variadic arguments of the function.
func (l *lowerer) vaStart(list []Ref) {
	if l.argumentArea == nil {
		area := l.out.internalRoot()
		l.out.mark(area, Storage|Unlisted|Arguments)
		l.argumentArea = []Ref{area}

		bytes := l.pointerBytes()
		bytes.Type = memory.Foreign
		address := l.out.pointer(l.argumentArea)
		l.out.emit(Op{Kind: Store, Traits: Initial, Cause: Variadic, Address: address, Value: l.out.draft.Rest, Bytes: bytes})
	}
	l.out.emitStore(list, l.listPointers(), 0, l.argumentArea)
}
