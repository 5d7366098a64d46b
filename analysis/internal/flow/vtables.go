package flow

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// vtables holds the virtual functions of a module, as the Itanium C++ ABI lays them out.
type vtables struct {
	bySlot  map[int64][]ir.ID
	anySlot []ir.ID // those of tables without type info, in which the first slot cannot be told
}

func (vt *vtables) add(p *program, v ir.Value) {
	if v.Kind != ir.ConstValue || p.m.Const(v).Op != ir.OpAggregate {
		return
	}
	entries := p.m.Const(v).Operands
	if p.m.Type(v.Type).Kind == ir.TypeStruct {
		for _, table := range entries {
			vt.add(p, table)
		}
		return
	}
	if vt.bySlot == nil {
		vt.bySlot = map[int64][]ir.ID{}
	}
	typeInfo := slices.IndexFunc(entries, func(entry ir.Value) bool {
		id := p.global(entry)
		return id != ir.NoID && isTypeInfo(p.m.Globals[id].Name)
	})
	for i, entry := range entries {
		id := p.functionNamed(entry)
		switch {
		case id == ir.NoID:
		case typeInfo < 0:
			vt.anySlot = append(vt.anySlot, id)
		default:
			slot := int64(i - typeInfo - 1)
			vt.bySlot[slot] = append(vt.bySlot[slot], id)
		}
	}
}

// virtualSlot recognises a virtual call, and returns its slot and the index of the argument "this":
//
//	%table = load ptr, ptr %this
//	%entry = getelementptr ptr, ptr %table, i64 SLOT
//	%callee = load ptr, ptr %entry
//	call void %callee(ptr %this)
func (c *call) virtualSlot() (slot int64, receiver int, ok bool) {
	fn, m := c.fn, c.fn.p.m
	load := fn.instr(m.StripCasts(fn.Function, c.callee), ir.OpLoad)
	if load == nil || c.callback || !fn.isCxx() {
		return 0, 0, false
	}
	entry := m.Decompose(fn.Function, fn.Operands(load)[0])
	table := fn.instr(entry.Base, ir.OpLoad)
	if table == nil || entry.Stride != 0 || fn.isVariableLoad(entry.Base) || !fn.loadsVTable(table, fn.Operands(load)[0]) {
		return 0, 0, false
	}
	object := m.StripCasts(fn.Function, fn.Operands(table)[0])
	receiver = slices.IndexFunc(c.args[:min(2, len(c.args))], func(arg ir.Value) bool {
		return same(m.StripCasts(fn.Function, arg), object)
	})
	return entry.Offset / m.Layout.PointerSize, receiver, receiver >= 0
}

// loadsVTable tells a virtual call from "object->ops->run(object)". The front end computes the object
// once for a virtual call and names no struct on the way. In optimised code only TBAA tells.
func (fn *function) loadsVTable(table *ir.Instr, entry ir.Value) bool {
	if tag, ok := fn.p.m.TBAA(table.TBAA); ok {
		return tag.Access == "vtable pointer"
	}
	gep := fn.instr(entry, ir.OpGEP)
	return fn.values.Unoptimized && gep != nil && fn.p.m.Type(gep.Elem).Kind == ir.TypePointer
}

func (fn *function) isCxx() bool {
	return fn.p.vtables.bySlot != nil || strings.HasPrefix(fn.p.m.Globals[fn.ID].Name, "_Z")
}

// A dispatch is what a virtual call says about its target.
type dispatch struct {
	slot     int64
	receiver int           // the index of the argument "this"
	class    *srctype.Type // what that is declared to point to, or nil
}

func (c *call) dispatchOf(slot int64, receiver int) dispatch {
	d := dispatch{slot: slot, receiver: receiver}
	if c.fn.p.declared {
		d.class = c.fn.view(c.args[receiver]).Pointee()
	}
	return d
}

// virtualTargets returns the functions in a slot whose class may be that of the receiver, in order.
func (p *program) virtualTargets(d dispatch) []ir.ID {
	var targets []ir.ID
	for _, id := range slices.Concat(p.vtables.bySlot[d.slot], p.vtables.anySlot) {
		if callee := p.bodyOf(id); callee == nil || d.class == nil || relatedClasses(d.class, callee.param(d.receiver).Outer) {
			targets = append(targets, id)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// relatedClasses reports false only if no object can have both classes at one address.
func relatedClasses(a, b *srctype.Type) bool {
	for _, class := range []*srctype.Type{a, b} {
		if !class.IsPolymorphic() || len(class.VirtualBases()) > 0 {
			return true
		}
	}
	// A cast between siblings shows in no instruction, so only the class that brought the table counts.
	return b.DerivesFrom(tableOwner(a))
}

// tableOwner returns the first base of a polymorphic class that has virtual functions.
func tableOwner(class *srctype.Type) *srctype.Type {
	parts := class.At(0, anyPointer).Parts
	return parts[len(parts)-1].Outer
}
