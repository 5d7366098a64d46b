package analysis

import (
	"sort"
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// Newer optimisers write the address of a member as a byte offset. The type of an alloca or a
// global, or the debug info or TBAA tags of a pointer, may still tell that an array starts there.

// An address is a value plus a constant, and perhaps plus multiples of a step.
type address struct {
	base         ir.Value
	offset, step int64
}

// decompose takes the casts and GEPs off a pointer.
func (b *builder) decompose(v ir.Value) address {
	a := address{base: v}
	for range maxAliases {
		x, ok := b.expr(a.base)
		if !ok || x.op != ir.OpGEP && x.op != ir.OpBitCast {
			break
		}
		offset, step := b.displacement(x)
		a = address{x.operands[0], a.offset + offset, dsgraph.GCD(a.step, step)}
	}
	return a
}

// displacement returns the constant that a GEP adds, and the step of its variable indices.
func (b *builder) displacement(x expr) (offset, step int64) {
	t := x.elem
	for k, i := range x.operands[1:] {
		if k > 0 && b.m.Type(t).Kind == ir.TypeStruct {
			member, at := b.shapes.member(t, i.N)
			t, offset = member, offset+at
			continue
		}
		if k > 0 {
			t = b.m.Type(t).Elem
		}
		if size := b.m.Type(t).Size; i.Kind == ir.IntValue {
			offset += i.N * size
		} else if !isBlank(i) {
			step = dsgraph.GCD(step, size)
		}
	}
	return offset, step
}

// A layout is a declared type, from the IR or from debug info.
type layout struct {
	ir    *ir.Type
	debug *ir.DebugType
}

func (l layout) size() int64 {
	switch {
	case l.ir != nil:
		return l.ir.Size
	case l.debug != nil:
		return l.debug.Size
	default:
		return 0
	}
}

// isRecord reports whether t is a structure of C or C++. Other types are laid out as a front end
// saw fit, and their arrays bound nothing.
func isRecord(t *ir.Type) bool {
	return strings.HasPrefix(t.Name, "struct.") || strings.HasPrefix(t.Name, "class.")
}

// element returns that of an array, behind all its dimensions.
func (b *builder) element(l layout) (elem layout, ok bool) {
	for range maxAliases {
		switch {
		case l.ir != nil && l.ir.Kind == ir.TypeArray:
			l, ok = layout{ir: b.m.Type(l.ir.Elem)}, true
		case l.debug != nil && l.debug.Kind == ir.DebugArray && !l.debug.Vector:
			l, ok = layout{debug: l.debug.Elem()}, true
		default:
			return l, ok && l.size() > 0
		}
	}
	return l, false
}

// field returns the member of a structure that starts last at or before an offset, and whether it
// is the last of all.
func (b *builder) field(l layout, offset int64) (field layout, start int64, last bool) {
	if t := l.ir; t != nil && isRecord(t) {
		for i := len(t.Fields) - 1; i >= 0; i-- {
			if t.Offsets[i] <= offset {
				return layout{ir: b.m.Type(t.Fields[i])}, t.Offsets[i], b.isLast(t, int64(i))
			}
		}
	}
	if l.debug == nil || l.debug.Kind != ir.DebugStruct {
		return layout{}, 0, false
	}
	last = true
	for _, member := range l.debug.Members() {
		switch {
		case member.Offset > offset:
			last = false
		case field.debug == nil || member.Offset > start || member.Offset == start && member.Type != nil && member.Type.Size > field.size():
			field, start = layout{debug: member.Type}, member.Offset
		}
	}
	return field, start, last
}

// A located is the scalar at an offset of a declared type, and the innermost array around it.
type located struct {
	scalar      layout
	start, size int64 // of the bound of a member array; size is 0 if there is none
	first       bool  // the scalar is in the array's first element
}

// locateIn follows the rules of walkIndices down a declared type.
func (b *builder) locateIn(l layout, offset int64) (found located) {
	at, trailing := int64(0), true
	var start, size int64 // of the outermost member that starts at the offset reached
	for depth := 0; depth < maxAliases && (l.size() > 0 || l != layout{}); depth++ {
		if elem, ok := b.element(l); ok {
			skipped := (offset - at) / elem.size() * elem.size()
			if size != 0 && (offset-start < size || size == dsgraph.Far) {
				found.start, found.size, found.first = start, size, skipped == 0
			}
			if trailing = trailing && l.size() <= elem.size(); skipped != 0 {
				size = 0
			}
			l, at = elem, at+skipped
			continue
		}
		field, from, last := b.field(l, offset-at)
		if field == (layout{}) {
			break
		}
		if at, trailing = at+from, trailing && last; from > 0 {
			if start, size = at, field.size(); trailing || size == 0 {
				size = dsgraph.Far
			}
		}
		l = field
	}
	if at == offset {
		found.scalar = l
	}
	return found
}

// pointee returns the declared type of what a value points to.
func (b *builder) pointee(v ir.Value, depth int) layout {
	x, _ := b.expr(v)
	switch {
	case v.Kind == ir.GlobalValue && b.m.Globals[v.N].Kind == ir.Variable:
		if variable, ok := b.m.GlobalVariable(ir.ID(v.N)); ok && variable.Plain {
			return layout{debug: variable.Type}
		}
		return layout{ir: b.m.Type(b.m.Globals[v.N].Type)}
	case x.op == ir.OpAlloca:
		return layout{ir: b.m.Type(x.elem)}
	case b.body == nil || b.m.Globals[b.fn.id].Dbg == 0:
		return layout{}
	}
	if b.declaredTypes == nil {
		b.declaredTypes = map[ir.Value]*ir.DebugType{}
		for _, variable := range b.m.Variables(b.body) {
			if t := variable.Type; variable.Plain && !variable.Address && t != nil && t.Kind == ir.DebugPointer && t.Elem() != nil && t.Elem().Kind == ir.DebugStruct {
				// A pointer that the source sees as two structures has no one layout.
				if old, ok := b.declaredTypes[variable.Value]; !ok {
					b.declaredTypes[variable.Value] = t.Elem()
				} else if old != nil && (old.Name != t.Elem().Name || old.Size != t.Elem().Size) {
					b.declaredTypes[variable.Value] = nil
				}
			}
		}
	}
	if t, ok := b.declaredTypes[v]; ok || x.op != ir.OpLoad || depth == 0 {
		return layout{debug: t}
	}
	if t := b.describe(b.decompose(x.operands[0]), depth-1).scalar.debug; t != nil && t.Kind == ir.DebugPointer {
		return layout{debug: t.Elem()}
	}
	return layout{}
}

// describe returns what is declared at an address. The start of its array is from that address.
func (b *builder) describe(a address, depth int) located {
	l := b.pointee(a.base, depth)
	if elem, ok := b.element(l); ok && a.offset >= 0 {
		l, a.offset = elem, a.offset%elem.size()
	}
	if l.size() == 0 || a.offset < 0 || a.step%l.size() != 0 {
		return located{}
	}
	found := b.locateIn(l, a.offset)
	found.start -= a.offset
	return found
}

// tagged returns the array that starts at an address, if the TBAA tags of the function's accesses
// give its base one structure. They do not tell arrays from characters and unions, but for their size.
func (b *builder) tagged(a address) (found located) {
	if b.tags == nil {
		b.findTags()
	}
	t, offset, end := b.tags[a.base], a.offset, int64(infinity)
	start, size := int64(0), int64(0)
	for depth := 0; t != 0 && a.step == 0 && depth < maxAliases; depth++ {
		node := b.m.TBAAType(t)
		if node.Name == "omnipotent char" && start == a.offset && offset == 0 && depth > 0 && end > b.m.Layout.PointerSize {
			return located{size: size, first: true}
		}
		i := sort.Search(len(node.Members), func(i int) bool { return node.Members[i].Offset > offset }) - 1
		if i < 0 || len(node.Members) == 1 && b.m.TBAAType(node.Members[0].Type).Name == "omnipotent char" {
			break // a scalar, whose parent that is
		}
		if i+1 < len(node.Members) {
			end = node.Members[i+1].Offset
		}
		from := node.Members[i].Offset
		if t, offset, end = node.Members[i].Type, offset-from, end-from; from > 0 {
			start, size = a.offset-offset, min(end, dsgraph.Far)
		}
	}
	return located{}
}

func (b *builder) findTags() {
	b.tags = map[ir.Value]ir.MD{}
	for i := 0; b.body != nil && i < len(b.body.Instrs); i++ {
		in := &b.body.Instrs[i]
		if in.TBAA == 0 || in.Op != ir.OpLoad && in.Op != ir.OpStore {
			continue
		}
		tag, _ := b.m.TBAA(in.TBAA)
		operands := b.body.Operands(in)
		if a := b.decompose(operands[len(operands)-1]); tag.Struct != 0 && a.offset == tag.Offset && a.step == 0 {
			if old, ok := b.tags[a.base]; !ok || old != 0 && b.leads(old, tag.Struct) {
				b.tags[a.base] = tag.Struct
			} else if !b.leads(tag.Struct, old) {
				b.tags[a.base] = 0
			}
		}
	}
}

// leads reports whether one TBAA type is another, or its leading member.
func (b *builder) leads(inner, outer ir.MD) bool {
	for depth := 0; outer != 0 && outer != inner && depth < maxAliases; depth++ {
		members := b.m.TBAAType(outer).Members
		if len(members) == 0 {
			return false
		}
		outer = members[0].Type
	}
	return outer == inner
}

// bound bounds the refs of a GEP by the array that it leads to the first element of.
func (b *builder) bound(refs []ref, v ir.Value) {
	if v.Kind == ir.InstrValue && (b.body.OptNone || !b.is(v, handed)) || b.options.NoBounds {
		return
	}
	a := b.decompose(v)
	if a.offset <= 0 {
		return
	}
	found := b.describe(a, 3)
	if found.scalar == (layout{}) && found.size == 0 {
		found = b.tagged(a)
	}
	for i := 0; i < len(refs) && found.size != 0 && found.first; i++ {
		if r := refs[i]; r.node != computed && r.size == 0 {
			refs[i] = r.add(dsgraph.At(found.start)).enter(dsgraph.Size(found.size), false).add(dsgraph.At(-found.start))
		}
	}
}
