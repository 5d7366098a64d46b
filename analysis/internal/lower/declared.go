package lower

import (
	"sort"
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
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
func (b *evaluator) decompose(v ir.Value) address {
	a := address{base: v}
	for range 64 {
		x, ok := b.expr(a.base)
		if !ok || x.Op != ir.OpGEP && x.Op != ir.OpBitCast {
			break
		}
		offset, step := b.displacement(x)
		a = address{x.Operands[0], a.offset + offset, memory.GCD(a.step, step)}
	}
	return a
}

// displacement returns the constant that a GEP adds, and the step of its variable indices.
func (b *evaluator) displacement(x ir.Expr) (offset, step int64) {
	t := x.Elem
	for k, i := range x.Operands[1:] {
		if k > 0 && b.Module.Type(t).Kind == ir.TypeStruct {
			member, at := b.shapes.part(t, i.N)
			t, offset = member, offset+at
			continue
		}
		if k > 0 {
			t = b.Module.Type(t).Elem
		}
		if size := b.Module.Type(t).Size; i.Kind == ir.IntValue {
			offset += i.N * size
		} else if !isBlank(i) {
			step = memory.GCD(step, size)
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
func (b *evaluator) element(l layout) (elem layout, ok bool) {
	for range 64 {
		switch {
		case l.ir != nil && l.ir.Kind == ir.TypeArray:
			l, ok = layout{ir: b.Module.Type(l.ir.Elem)}, true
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
func (b *evaluator) field(l layout, offset int64) (field layout, start int64, last bool) {
	if t := l.ir; t != nil && isRecord(t) {
		for i := len(t.Fields) - 1; i >= 0; i-- {
			if t.Offsets[i] <= offset {
				return layout{ir: b.Module.Type(t.Fields[i])}, t.Offsets[i], b.isLast(t, int64(i))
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
func (b *evaluator) locateIn(l layout, offset int64) (found located) {
	at, trailing := int64(0), true
	var start, size int64 // of the outermost member that starts at the offset reached
	for depth := 0; depth < 64 && (l.size() > 0 || l != layout{}); depth++ {
		if elem, ok := b.element(l); ok {
			skipped := (offset - at) / elem.size() * elem.size()
			if size != 0 && (offset-start < size || size == memory.Far) {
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
				size = memory.Far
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
func (b *evaluator) pointee(v ir.Value, depth int) layout {
	x, _ := b.expr(v)
	switch {
	case v.Kind == ir.GlobalValue && b.Module.Globals[v.N].Kind == ir.Variable:
		if variable, ok := b.Module.GlobalVariable(ir.ID(v.N)); ok && variable.Plain {
			return layout{debug: variable.Type}
		}
		return layout{ir: b.Module.Type(b.Module.Globals[v.N].Type)}
	case x.Op == ir.OpAlloca:
		return layout{ir: b.Module.Type(x.Elem)}
	case b.body == nil || b.Module.Globals[b.body.ID].Dbg == 0:
		return layout{}
	}
	if b.declared.types == nil {
		b.declared.types = map[ir.Value]*ir.DebugType{}
		for _, variable := range b.Module.Variables(b.body) {
			if t := variable.Type; variable.Plain && !variable.Address && t != nil && t.Kind == ir.DebugPointer && t.Elem() != nil && t.Elem().Kind == ir.DebugStruct {
				// A pointer that the source sees as two structures has no one layout.
				if old, ok := b.declared.types[variable.Value]; !ok {
					b.declared.types[variable.Value] = t.Elem()
				} else if old != nil && (old.Name != t.Elem().Name || old.Size != t.Elem().Size) {
					b.declared.types[variable.Value] = nil
				}
			}
		}
	}
	if t, ok := b.declared.types[v]; ok || x.Op != ir.OpLoad || depth == 0 {
		return layout{debug: t}
	}
	if t := b.describe(b.decompose(x.Operands[0]), depth-1).scalar.debug; t != nil && t.Kind == ir.DebugPointer {
		return layout{debug: t.Elem()}
	}
	return layout{}
}

// describe returns what is declared at an address. The start of its array is from that address.
func (b *evaluator) describe(a address, depth int) located {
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
func (b *evaluator) tagged(a address) (found located) {
	if b.declared.tags == nil {
		b.findTags()
	}
	t, offset, end := b.declared.tags[a.base], a.offset, int64(infinity)
	start, size := int64(0), int64(0)
	for depth := 0; t != 0 && a.step == 0 && depth < 64; depth++ {
		node := b.Module.TBAAType(t)
		if node.Name == "omnipotent char" && start == a.offset && offset == 0 && depth > 0 && end > b.Module.Layout.PointerSize {
			return located{size: size, first: true}
		}
		i := sort.Search(len(node.Members), func(i int) bool { return node.Members[i].Offset > offset }) - 1
		if i < 0 || len(node.Members) == 1 && b.Module.TBAAType(node.Members[0].Type).Name == "omnipotent char" {
			break // a scalar, whose parent that is
		}
		if i+1 < len(node.Members) {
			end = node.Members[i+1].Offset
		}
		from := node.Members[i].Offset
		if t, offset, end = node.Members[i].Type, offset-from, end-from; from > 0 {
			start, size = a.offset-offset, min(end, memory.Far)
		}
	}
	return located{}
}

func (b *evaluator) findTags() {
	b.declared.tags = map[ir.Value]ir.MD{}
	for i := 0; b.body != nil && i < len(b.body.Instrs); i++ {
		in := &b.body.Instrs[i]
		if in.TBAA == 0 || in.Op != ir.OpLoad && in.Op != ir.OpStore {
			continue
		}
		tag, _ := b.Module.TBAA(in.TBAA)
		operands := b.body.Operands(in)
		if a := b.decompose(operands[len(operands)-1]); tag.Struct != 0 && a.offset == tag.Offset && a.step == 0 {
			if old, ok := b.declared.tags[a.base]; !ok || old != 0 && b.leads(old, tag.Struct) {
				b.declared.tags[a.base] = tag.Struct
			} else if !b.leads(tag.Struct, old) {
				b.declared.tags[a.base] = 0
			}
		}
	}
}

// leads reports whether one TBAA type is another, or its leading member.
func (b *evaluator) leads(inner, outer ir.MD) bool {
	for depth := 0; outer != 0 && outer != inner && depth < 64; depth++ {
		members := b.Module.TBAAType(outer).Members
		if len(members) == 0 {
			return false
		}
		outer = members[0].Type
	}
	return outer == inner
}

// bound bounds the refs of a GEP by the array that it leads to the first element of.
func (b *evaluator) bound(refs []Ref, v ir.Value) {
	if v.Kind == ir.InstrValue && (b.body.OptNone || !b.is(v, handedOn)) || b.noBounds {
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
		if r := refs[i]; r.Root != Computed && r.Bound == 0 {
			refs[i] = r.add(memory.At(found.start)).enter(memory.Size(found.size)).add(memory.At(-found.start))
		}
	}
}

type declaredTypes struct {
	types map[ir.Value]*ir.DebugType
	tags  map[ir.Value]ir.MD
}
