package analysis

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A vaList is the layout of va_list on a target.
type vaList struct {
	size     int64
	pointers dsgraph.Offsets // those that lead to the arguments
	indirect bool            // a function that takes one is passed its address
}

func vaListOf(m *ir.Module) vaList {
	word := m.Layout.PointerSize
	words := func(first, last int64) dsgraph.Offsets { return dsgraph.Range(first, last, first, word) }
	arch, _, _ := strings.Cut(m.Triple, "-")
	plain := strings.Contains(m.Triple, "windows") || strings.Contains(m.Triple, "aix")
	switch {
	case plain:
	case arch == "x86_64" || arch == "" && word == 8:
		return vaList{8 + 2*word, words(8, 8+word), true}
	case strings.HasPrefix(arch, "aarch64") && !strings.Contains(m.Triple, "apple"):
		return vaList{8 + 3*word, words(0, 2*word), true}
	case arch == "powerpc" || arch == "powerpcle":
		return vaList{12, words(4, 8), true}
	case arch == "s390x":
		return vaList{32, words(16, 24), true}
	case arch == "hexagon" || arch == "xtensa":
		return vaList{12, words(0, 8), true}
	}
	return vaList{size: word}
}

// inList returns the slot of the pointers in a va_list. It has no type.
func (b *builder) inList(role dsgraph.Role, link dsgraph.Cell) dsgraph.Slot {
	s := b.pointer(role, link)
	s.Type, s.Offsets = dsgraph.Untyped, b.vaList.pointers
	return s
}

// areas returns where the arguments of a va_list lie.
func (b *builder) areas(list []ref) []ref {
	if c := b.add(list, b.inList(dsgraph.Wants, dsgraph.Cell{}), Read|Modified); c.Node != 0 {
		return []ref{refTo(c)}
	}
	return nil
}

// vaStart points a va_list to one folded node, which holds all variadic arguments.
func (b *builder) vaStart(list []ref) {
	if b.area.Node == 0 {
		b.area = b.g.Cell(b.g.NewNode().Place(dsgraph.Anywhere))
		b.g.Mark(b.area.Node, dsgraph.Mixed|Unknown)
		s := b.pointer(dsgraph.Holds, b.fn.signature.Rest)
		s.Type, s.Why = dsgraph.Foreign, cause(Variadic, b.at).Kind
		b.g.Add(b.area.Node, s)
	}
	b.add(list, b.inList(dsgraph.Holds, b.area), Modified)
}

func (b *builder) vaArg(v ir.Value, list []ref) {
	b.read(v, b.shapes.of(v.Type).leaves, b.areas(list), true)
}

// intrinsic adds a call of one that no model can describe, and reports whether it knows the name.
func (b *builder) intrinsic(name string, v ir.Value, args []ir.Value) bool {
	is := func(stem string, arity int) bool {
		rest, ok := strings.CutPrefix(name, stem)
		return ok && (rest == "" || rest[0] == '.') && len(args) >= arity
	}
	// anyLane returns the refs of a pointer or of a vector of them, and of the elements behind it.
	anyLane := func(address ir.Value, t ir.TypeID, contiguous bool) (refs []ref) {
		vector := b.m.Type(t)
		for _, r := range b.appendAll(nil, address) {
			if step := b.m.Type(vector.Elem).StoreSize; contiguous && vector.Scalable {
				r = r.plain().add(dsgraph.Range(0, infinity, 0, step))
			} else if contiguous {
				r = r.plain().add(dsgraph.Range(0, (vector.Len-1)*step, 0, step))
			}
			refs = append(refs, r)
		}
		return refs
	}
	isVector := func(t ir.TypeID) bool { return b.m.Type(t).Kind == ir.TypeVector && b.shapes.step(b.m.Type(t)) != 0 }
	switch {
	case is("llvm.va_end", 0):
	case is("llvm.va_start", 1):
		b.vaStart(b.appendAll(nil, args[0]))
	case is("llvm.va_copy", 2):
		b.copy(b.appendAll(nil, args[0]), b.appendAll(nil, args[1]), b.vaList.size)
	case is("llvm.ptrmask", 2):
		shift := dsgraph.Anywhere
		if mask := b.interval(args[1], maxDepth); mask.hi < 0 {
			shift = between(mask.lo+1, 0).offsets()
		}
		b.derive(v, args[0], shift)
	case is("llvm.load.relative", 2):
		b.derive(v, args[0], dsgraph.Anywhere) // each entry is a difference, which unified the two
	case (is("llvm.masked.load", 3) || is("llvm.masked.gather", 3) || is("llvm.masked.expandload", 3)) && isVector(v.Type):
		refs := anyLane(args[0], v.Type, !strings.Contains(name, "gather"))
		for _, l := range b.shapes.of(v.Type).leaves {
			l.Offsets = dsgraph.Offsets{}
			b.read(v, []leaf{l}, refs, true)
		}
		for _, c := range b.results(v) {
			b.g.Unify(c, b.passed(args[len(args)-1]))
		}
	case (is("llvm.masked.store", 3) || is("llvm.masked.scatter", 3) || is("llvm.masked.compressstore", 3)) && isVector(args[0].Type):
		l := b.shapes.of(b.m.Type(args[0].Type).Elem).leaves[0]
		s := l.slot(b.at)
		if b.hold(&s, b.appendAll(nil, args[0])); !l.carries {
			s.Role = dsgraph.Forges
		}
		b.add(anyLane(args[1], args[0].Type, !strings.Contains(name, "scatter")), s, Modified)
	default:
		return false
	}
	return true
}

// derive makes v point somewhere in the objects of another pointer.
func (b *builder) derive(v, from ir.Value, shift dsgraph.Offsets) {
	refs := b.appendAll(nil, from)
	for i, r := range refs {
		refs[i] = b.offset(r.plain(), shift, true)
	}
	for _, c := range b.results(v) {
		b.g.Unify(c, b.cell(refs))
	}
}
