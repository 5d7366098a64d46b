package instrument

import (
	"iter"
	"slices"

	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

func (p *Program) targets(pointer survey.Pointer) *analysis.Objects {
	f, v := pointer.Value(p.m)
	return p.r.Pointer(f.ID, v).Objects()
}

// viewOf returns what the source declares a pointer to point into.
func (p *Program) viewOf(pointer survey.Pointer) srctype.View {
	f, v := pointer.Value(p.m)
	return p.types.Values(f).View(v).Shifted(pointer.Offset)
}

// An overwrite is a copy or a fill by a library function.
type overwrite struct {
	survey.Effect // with the most bytes that it is taken to write
	call          survey.LibraryCall
}

func (o overwrite) size(c hook.Code) value.Value { return c.IfCalls(o.call, c.Size(o.call.At, o.Size)) }

// overwrites yields all those of the module.
func (p *Program) overwrites() iter.Seq[overwrite] {
	const guess = 4096 // for a function whose model does not say how much it writes
	kinds := []survey.EffectKind{survey.Clears, survey.Copies, survey.Fills, survey.Writes}
	return func(yield func(overwrite) bool) {
		for _, frame := range p.frames {
			for _, call := range frame.Library {
				for _, e := range call.Effects {
					if e.Kind == survey.Writes {
						e.Size = survey.Size{Factor: guess}
					}
					if slices.Contains(kinds, e.Kind) && !yield(overwrite{e, call}) {
						return
					}
				}
			}
		}
	}
}

// trackOverwrites follows the copies and fills that may put something else into storage that has
// been given a type. One through a pointer with a declared type puts that type there again.
func (p *Program) trackOverwrites(objects *objectSet) {
	carried := false
	for o := range p.overwrites() {
		replaces := p.replacesStruct(o)
		if !replaces && !p.mayBeStorage(o.To, o.Size) || !objects.meets(p.targets(o.To)) {
			continue
		}
		p.editor.Before(o.call.At, func(c hook.Code) {
			switch {
			case replaces:
				c.Hook("replaced", c.Pointer(o.To), o.size(c))
			case p.mayCarryStruct(o):
				carried = true
				c.Hook("copied", c.Pointer(o.To), c.Pointer(o.From), o.size(c))
			default:
				c.Hook("overwritten", c.Pointer(o.To), o.size(c))
			}
		})
	}
	p.typeTable.carriesStructs = carried
}

// replacesStruct reports whether a copy puts one struct where a pointer to another leads, as when a node
// of a tree is rewritten in place.
func (p *Program) replacesStruct(o overwrite) bool {
	if o.Kind != survey.Copies {
		return false
	}
	to := p.viewOf(o.To)
	from := p.viewOf(o.From)
	size, constant := o.Size.Constant()
	isWhole := constant && from.Outer.Is(srctype.Struct) && !from.Member && from.Outer.Size == size
	// A copy from a constant is an initialiser, whose type has no name.
	return isWhole && !to.Member && to.Outer != from.Outer && (!from.Outer.Coarse || to.Outer == nil || to.Outer.Size != size)
}

// mayCarryStruct reports whether a copy may put a struct in a generic container. One from a pointer
// with a type fills a buffer, and a library's containers have types.
func (p *Program) mayCarryStruct(o overwrite) bool {
	isGeneric := o.Kind == survey.Copies && p.viewOf(o.To).Outer.SaysNothing() && p.viewOf(o.From).Void
	return isGeneric && !p.names.Locate(o.call.At).System()
}

func (p *Program) mayBeStorage(pointer survey.Pointer, size survey.Size) bool {
	view := p.viewOf(pointer)
	if view.Outer.SaysNothing() {
		return true
	}
	// Only a class keeps objects in its own bytes, as std::function does.
	_, constant := size.Constant()
	isCXX := view.Outer.Debug != nil && view.Outer.Debug.Identifier != ""
	return isCXX && constant && holds(view.Outer, isStorage, maxDepth)
}

func isStorage(t *srctype.Type) bool {
	return t.Is(srctype.Array) && t.Elem().IsByte() && t.Size >= abi.Granule
}

// holds reports whether t, or one of its members or elements at any depth, passes a test.
func holds(t *srctype.Type, test func(*srctype.Type) bool, depth int) bool {
	switch {
	case t == nil || depth == 0:
		return false
	case test(t):
		return true
	case t.Kind == srctype.Array:
		return holds(t.Elem(), test, depth-1)
	default:
		return slices.ContainsFunc(t.Members(), func(m srctype.Member) bool { return holds(m.Type, test, depth-1) })
	}
}
