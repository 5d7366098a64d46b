package lower

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// libstdc++ points to some members as if they were objects of their own, and mixes those pointers
// with pointers to the heap: the characters in a string, the header of a tree, and the first link
// and the single bucket of a hash table. Each such part gets a sealed window. Otherwise every
// object that holds a container would be merged with the container's nodes.

// A part is such a member. Its offset and size are in words, plus some bytes of size.
type part struct{ offset, words, bytes int64 }

// A container is a class with parts, by the starts of its names in the IR and in TBAA tags.
type container struct {
	names []string
	parts []part
}

var containers = []container{
	{[]string{"class.std::__cxx11::basic_string", "_ZTSNSt7__cxx1112basic_stringI"}, []part{{2, 0, 16}}},
	{[]string{"struct.std::_Rb_tree_header", "_ZTSSt15_Rb_tree_header"}, []part{{0, 4, 0}}},
	{[]string{"class.std::_Hashtable", "_ZTSSt10_HashtableI"}, []part{{2, 1, 0}, {6, 1, 0}}},
}

func containerNamed(name string) *container {
	for i := 0; i < len(containers) && len(name) > 0; i++ {
		for _, prefix := range containers[i].names {
			if rest, ok := strings.CutPrefix(name, prefix); ok && (rest == "" || rest[0] == '.' || strings.HasSuffix(prefix, "I")) {
				return &containers[i]
			}
		}
	}
	return nil
}

// findParts notes the parts that the function's types, tags and library calls show.
func (b *evaluator) findParts() {
	if !b.hasContainers {
		return
	}
	for i := range b.body.Instrs {
		switch in, operands := &b.body.Instrs[i], b.body.Operands(&b.body.Instrs[i]); {
		case in.Op == ir.OpGEP:
			b.addPartsIn(b.value(int32(i)))
		case in.Op.IsCall():
			if id := b.Callee(operands[0]); id != ir.NoID && b.Symbols[id].namesParts {
				b.addModelParts(b.Symbols[id].Model, b.body.Args(in))
			}
		case in.TBAA != 0 && (in.Op == ir.OpLoad || in.Op == ir.OpStore):
			tag, _ := b.Module.TBAA(in.TBAA)
			if c := containerNamed(tag.Base); c != nil {
				b.addParts(c, operands[len(operands)-1], -tag.Offset)
			}
		}
	}
}

// addPartsIn adds the parts of each container that a GEP ends in.
func (b *evaluator) addPartsIn(gep ir.Value) {
	x, _ := b.expr(gep)
	t := x.Elem
	for k := 2; k <= len(x.Operands); k++ {
		if c := containerNamed(b.Module.Type(t).Name); c != nil {
			if offset, step := b.displacement(ir.Expr{Elem: t, Operands: append([]ir.Value{{}, {Kind: ir.ZeroValue}}, x.Operands[k:]...)}); step == 0 {
				b.addParts(c, gep, -offset)
			}
		}
		if k < len(x.Operands) {
			t, _ = b.shapes.part(t, x.Operands[k].N)
		}
	}
}

func (b *evaluator) addParts(c *container, pointer ir.Value, offset int64) {
	word := b.Module.Layout.PointerSize
	for _, p := range c.parts {
		b.addPart(pointer, offset+p.offset*word, p.words*word+p.bytes)
	}
}

func (b *evaluator) addModelParts(m *model.Model, args []ir.Value) {
	for x := range m.Exprs() {
		if x.Kind != model.Within {
			continue
		}
		size, offset, base := b.substitute(x.N, nil), model.Count{}, x.X
		if base.Kind == model.Offset {
			offset, base = b.substitute(base.N, nil), base.X
		}
		if base.Kind == model.Arg && base.Index < len(args) && !size.Any && !offset.Any && size.Factor > 0 {
			b.addPart(args[base.Index], offset.Factor, size.Factor)
		}
	}
}

func (b *evaluator) addPart(pointer ir.Value, offset, size int64) {
	a := b.anchor(pointer)
	a.offset += offset
	b.parts[a] = memory.Size(size)
}

// An anchor is a pointer as a value, plus at most one scaled index, plus a constant.
type partKey = anchor

type anchor struct {
	address
	index ir.Value
}

func (b *evaluator) anchor(v ir.Value) anchor {
	a := anchor{address: address{base: v}}
	isVariable := func(i ir.Value) bool { return i.Kind != ir.IntValue }
	for range 64 {
		x, ok := b.expr(a.base)
		if !ok || x.Op != ir.OpGEP && x.Op != ir.OpBitCast {
			break
		}
		offset, step := b.displacement(x)
		if k := 1 + slices.IndexFunc(x.Operands[1:], isVariable); k > 0 {
			if a.step != 0 || slices.ContainsFunc(x.Operands[k+1:], isVariable) {
				break
			}
			a.index, a.step = x.Operands[k], step
		}
		a.base, a.offset = x.Operands[0], a.offset+offset
	}
	a.base.Type = ir.NoType
	return a
}

// seal makes the refs of a GEP that leads to a part stay in it. A constant offset that leads out of
// one is for the heap objects that it is mixed with or, if there are none, for the container.
func (b *evaluator) seal(refs []Ref, v ir.Value) []Ref {
	mixed := slices.ContainsFunc(refs, func(r Ref) bool { return !r.Sealed })
	size := int32(0)
	if len(b.parts) > 0 {
		size = b.parts[b.anchor(v)]
	}
	kept := refs[:0]
	for _, r := range refs {
		left := r.Sealed && r.Inner.Exact() && (r.Inner.Lo < 0 || r.Inner.Lo >= r.Bound)
		if left && mixed {
			continue
		}
		if left {
			r = r.unbounded()
		}
		if size != 0 && r.Root != Computed && !r.Sealed {
			r = r.seal(size)
		}
		kept = append(kept, r)
	}
	return kept
}
