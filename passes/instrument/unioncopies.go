package instrument

import (
	"regexp"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

// This file follows what changes a union other than a write of one of its members.

// mayHold reports whether the memory behind a pointer may hold a tracked union, by its declaration.
func (u *unionPlan) mayHold(pointer survey.Pointer) bool {
	p := u.p
	f, v := pointer.Value(p.m)
	switch base := p.m.Decompose(f, v).Base; {
	case base.Kind == ir.GlobalValue:
		return true
	case base.Kind == ir.InstrValue && f.Instrs[base.N].Op == ir.OpAlloca:
		// No other variable has its members cleared as its life starts.
		return u.within(p.r.SiteType(f.First + ir.ID(base.N)))
	}
	t := p.viewOf(pointer).Outer
	return !t.IsRecord() || t.Opaque || t.Flexible() || u.within(t) || !p.viewOf(pointer).Member
}

// trackOverwrite follows memcpy, memset, read and the like.
func (u *unionPlan) trackOverwrite(o overwrite) {
	p := u.p
	if !u.mayHold(o.To) || !p.savings.Updates.keep(u.holders.meets(p.targets(o.To))) {
		return
	}
	carries := o.Kind == survey.Copies && u.mayHold(o.From)
	bytes, inline := u.isInline(o)
	p.editor.Before(o.call.At, func(c hook.Code) {
		switch {
		case carries && inline:
			p.descriptor.copyMembers(c, c.Pointer(o.To), c.Pointer(o.From), bytes)
		case carries:
			c.Hook("copy_members", c.Pointer(o.To), c.Pointer(o.From), o.size(c))
		default:
			c.Hook("forget_members", c.Pointer(o.To), o.size(c))
		}
	})
}

var alignedArgument = regexp.MustCompile(`\balign (?:8|16|32|64)\b`)

// isInline reports whether a copy is of so few whole granules that it is tracked without a call.
func (u *unionPlan) isInline(o overwrite) (int64, bool) {
	bytes, constant := o.Size.Constant()
	declared := u.p.viewOf(o.To).Outer
	isSmall := func(t *srctype.Type) bool { return u.tracked[t] && alignmentOf(t) < abi.Granule }
	mayBeSmall := u.small && (!u.within(declared) || holds(declared, isSmall, maxDepth))
	fewGranules := constant && bytes%abi.Granule == 0 && bytes <= longestInline
	if !fewGranules || o.call.Indirect || mayBeSmall {
		return 0, false
	}
	return bytes, len(alignedArgument.FindAllString(u.p.m.Text(o.call.At), -1)) == 2
}

// trackStores makes the member unknown where a store changes a union other than through a member.
func (u *unionPlan) trackStores(f *ir.Function, throughMember map[ir.ID]bool) {
	p := u.p
	for i := range f.Instrs {
		id := f.First + ir.ID(i)
		in := &f.Instrs[i]
		if in.Op != ir.OpStore || throughMember[id] {
			continue
		}
		pointer := survey.Pointer{At: id, Operand: 1}
		address, t, _ := f.Accessed(in)
		size := p.m.Type(t).StoreSize
		if p.types.Values(f).IsVariable(address) {
			u.trackAlias(f, id)
			continue
		}
		if !survey.IsPlainPointer(p.m, address.Type) {
			continue
		}
		changes := u.coversUnion(pointer, size) || u.movesBytes(f, in) && u.mayHold(pointer)
		if changes && p.savings.Updates.keep(u.holders.meets(p.targets(pointer))) {
			p.editor.Before(id, func(c hook.Code) {
				if size <= abi.Granule && !u.small {
					p.descriptor.forgetMember(c, c.Pointer(pointer))
				} else {
					c.Hook("forget_members", c.Pointer(pointer), hook.I64(size))
				}
			})
		}
	}
}

// trackAlias makes the member unknown where its address is put in a variable, as in
// "struct window *w = &event->as.window". Writes through that are not seen as the union's.
func (u *unionPlan) trackAlias(f *ir.Function, store ir.ID) {
	p := u.p
	pointer := survey.Pointer{At: store}
	if _, v := pointer.Value(p.m); v.Kind == ir.ZeroValue || !survey.IsPlainPointer(p.m, v.Type) {
		return
	}
	view := p.viewOf(pointer)
	if !u.within(view.Outer) || !view.Member && view.Outer.Kind != srctype.Union {
		return
	}
	variable := f.Operands(&f.Instrs[store-f.First])[1]
	declared := p.types.Values(f).View(variable).Outer.Elem()
	parts := view.Outer.At(view.Offset, srctype.Scalar{}).Parts
	i := slices.IndexFunc(parts, func(part srctype.Part) bool { return u.tracked[part.Outer] })
	if i < 0 || u.within(declared) || !p.savings.Updates.keep(u.holders.meets(p.targets(pointer))) {
		return
	}
	pointer.Offset = parts[i].Start - view.Offset
	p.editor.Before(store, func(c hook.Code) {
		p.descriptor.setMember(c, c.Pointer(pointer), alignmentOf(parts[i].Outer), noWriter)
	})
}

// coversUnion reports whether some bytes start a tracked union, as when a struct arrives in registers.
func (u *unionPlan) coversUnion(pointer survey.Pointer, size int64) bool {
	view := u.p.viewOf(pointer)
	if !u.within(view.Outer) {
		return false
	}
	for at := view.Offset; at < view.Offset+size; at += smallestUnion {
		if view.Outer.Find(at, func(t *srctype.Type) bool { return u.tracked[t] }) != nil {
			return true
		}
	}
	return false
}

// movesBytes reports whether a store puts an integer that was loaded through a bare pointer to
// integers, as a hand-written memcpy or swap does.
func (u *unionPlan) movesBytes(f *ir.Function, store *ir.Instr) bool {
	stored := f.Operands(store)[0]
	if stored.Kind != ir.InstrValue || f.Instrs[stored.N].Op != ir.OpLoad || u.p.m.Type(stored.Type).Kind != ir.TypeInt {
		return false
	}
	values := u.p.types.Values(f)
	address := f.Operands(store)[1]
	base := u.p.m.Decompose(f, address).Base
	isVariable := base.Kind == ir.GlobalValue || base.Kind == ir.InstrValue && f.Instrs[base.N].Op == ir.OpAlloca
	return !isVariable && !values.View(address).Outer.IsRecord()
}
