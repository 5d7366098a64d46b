package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file finds the claims that C++ makes without naming a class in any instruction.

// isConstructor reports whether a function is one of C++, which gives its storage a type.
func (p *program) isConstructor(id ir.ID) bool {
	if id == ir.NoID || !strings.HasPrefix(p.m.Globals[id].Name, "_Z") {
		return false
	}
	name := p.m.Globals[id].Name
	marks := []string{"C1E", "C2E", "C1I", "C2I", "C1B", "C2B", "CI1", "CI2"}
	if !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(name, mark) }) {
		return false
	}
	callee := p.bodyOf(id)
	if callee == nil {
		return true
	}
	class, _, _ := strings.Cut(callee.param(0).Outer.Name(), "<")
	own, _, _ := strings.Cut(p.m.FunctionName(id), "<")
	return own == class || strings.Contains(name, "CI")
}

// classOfMethod returns the class that a void * is cast to for a method without a body, as in
// "static_cast<std::string *>(p)->c_str()". The mangled name of the method starts with that of the class.
func (f *claimFinder) classOfMethod(c *call, k int) *srctype.Type {
	method, isNested := strings.CutPrefix(c.name(), "_ZN")
	if !isNested || k > 0 || !f.view(c.args[k]).Void {
		return nil
	}
	for _, t := range f.p.types.CastTypes(f.Function) {
		class := strings.TrimPrefix(t.Debug.Identifier, "_ZTS")
		if nested, ok := strings.CutPrefix(class, "N"); ok {
			class = strings.TrimSuffix(nested, "E")
		}
		if class != "" && strings.HasPrefix(strings.TrimPrefix(method, "K"), class) && f.dereferenceable(c, k) > 0 {
			return t
		}
	}
	return nil
}

// claimReceiver finds the cast in "static_cast<Shape *>(p)->draw()". No instruction names the class,
// but the call says how many bytes "this" has, and debug info lists the classes that are cast to.
func (f *claimFinder) claimReceiver(c *call) {
	slot, receiver, _ := c.virtualSlot()
	object := c.args[receiver]
	view := f.view(object)
	if !f.values.Unoptimized || !view.Known() || f.castUnder(object) != nil {
		return
	}
	size := f.dereferenceable(c, receiver)
	spans := func(t *srctype.Type) bool {
		const maxPadding = 8
		return t.IsPolymorphic() && size <= t.Size && t.Size-size < maxPadding && t.At(size-1, srctype.Scalar{}).Scalar != nil
	}
	if size == 0 || !view.Void && (view.Outer.Opaque || view.Offset >= 0 && view.Offset+size <= view.Outer.Size) {
		return
	}
	candidates := slices.DeleteFunc(slices.Clone(f.p.types.CastTypes(f.Function)), func(t *srctype.Type) bool {
		return !spans(t) || !view.Void && !t.DerivesFrom(view.Outer) || !f.p.hasSlot(t, slot, receiver)
	})
	// Of a class and its bases of the same size, the call may need no more than the base.
	for _, t := range candidates {
		if !slices.ContainsFunc(candidates, func(other *srctype.Type) bool { return !other.DerivesFrom(t) }) {
			f.add(c.at, &cast{pointer: object, t: t, at: c.at, declared: view}, true)
		}
	}
}

// hasSlot reports whether a class, one of its bases or a class derived from it has a virtual function.
func (p *program) hasSlot(class *srctype.Type, slot int64, receiver int) bool {
	return slices.ContainsFunc(p.vtables.bySlot[slot], func(id ir.ID) bool {
		callee := p.bodyOf(id)
		if callee == nil {
			return false
		}
		owner := callee.param(receiver).Outer
		return class.DerivesFrom(owner) || owner.DerivesFrom(class)
	})
}

// dereferenceable returns the number in that attribute of an argument, or 0.
func (f *claimFinder) dereferenceable(c *call, k int) int64 {
	id := f.id(c.at)
	file, _ := f.p.m.Span(id)
	span, _ := f.p.m.OperandText(id, k+1)
	_, rest, _ := strings.Cut(file.Text[span.Start:span.End], "dereferenceable(")
	digits, _, _ := strings.Cut(rest, ")")
	size, _ := strconv.ParseInt(digits, 10, 64)
	return size
}
