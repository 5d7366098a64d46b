package instrument

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

// A handle is a struct as which a function hands on a new block that it uses as another. So does zlib:
//
//	struct inflate_state *state = allocate(sizeof *state);
//	stream->state = (struct internal_state *)state;
type handle struct {
	function *ir.Function
	t        *srctype.Type
}

// findHandles lists the allocations, each with the type of its variable if the first claim is a handle.
func (p *Program) findHandles() {
	p.allocations = slices.Clone(p.r.Allocations())
	p.handles = map[handle]bool{}
	for i := range p.allocations {
		a := &p.allocations[i]
		declared := p.names.Object(a.At).Declared
		if !a.Type.IsRecord() || !declared.IsRecord() || declared == a.Type {
			continue
		}
		if srctype.Fits(a.Type, 0, declared).Wrong() && srctype.Fits(declared, 0, a.Type).Wrong() {
			f, _ := p.m.Instr(a.At)
			p.handles[handle{f, a.Type}] = true
			a.Type = declared
			a.Exact = false
		}
	}
}

// registerBlocks tells the runtime where blocks of the heap start and end.
func (p *Program) registerBlocks(objects *objectSet) {
	library := map[ir.ID]survey.LibraryCall{}
	for _, frame := range p.frames {
		for _, call := range frame.Library {
			if !call.Indirect {
				library[call.At] = call
			}
		}
	}

	for _, a := range p.allocations {
		f, in := p.m.Instr(a.At)
		size, sized := p.sizeOf(a)
		if !sized || !survey.IsPlainPointer(p.m, in.Type) || in.Flags&ir.MustTail != 0 {
			continue
		}
		// What an allocator only passes on is registered where it is called, with a better type.
		if p.isAllocator(f) && !a.Type.IsRecord() && (p.r.Closed() || !p.r.Escaped(f.ID)) {
			continue
		}
		if p.savings.Registrations.keep(p.isAskedFor(a, objects)) {
			call, isLibrary := library[a.At]
			p.registerBlock(a, size, call, isLibrary)
		}
	}
	for _, frame := range p.frames {
		p.releaseBlocks(frame, objects)
	}
}

func (p *Program) isAllocator(f *ir.Function) bool {
	_, found := slices.BinarySearch(p.r.Allocators(), f.ID)
	return found
}

func (p *Program) isAskedFor(a analysis.Allocation, objects *objectSet) bool {
	if p.r.Site(a.At) != nil {
		return objects.has(a.At)
	}
	return objects.meets(p.resultOf(a))
}

func (p *Program) resultOf(a analysis.Allocation) *analysis.Objects {
	f, in := p.m.Instr(a.At)
	return p.r.Pointer(f.ID, ir.Value{Kind: ir.InstrValue, Type: in.Type, N: int64(a.At - f.First)}).Objects()
}

// sizeOf reports false if the call does not tell the size of an allocation.
func (p *Program) sizeOf(a analysis.Allocation) (survey.Size, bool) {
	f, in := p.m.Instr(a.At)
	size := survey.Size{Factor: a.Multiple}
	for _, factor := range a.Factors {
		operand := slices.Index(f.Operands(in), factor)
		if operand < 0 || p.m.Type(factor.Type).Kind != ir.TypeInt {
			return survey.Size{}, false
		}
		size = size.Times(operand, factor)
	}
	return size, size.Factor > 0 && (len(a.Factors) > 0 || a.Multiple > 1)
}

// mayBeShort reports whether a block for a struct gets a size that the source does not relate to it.
func (p *Program) mayBeShort(a analysis.Allocation) bool {
	size, sized := p.sizeOf(a)
	_, constant := size.Constant()
	return sized && !constant && a.Type.IsRecord() && !a.Exact && !a.Type.Flexible()
}

// isArray tells whether a block holds many of its type, rather than one with other things behind it.
// The compiler has turned "100 * sizeof(struct point)" into a mere number, which is only likely one.
func isArray(a analysis.Allocation, size survey.Size) (certain, likely bool) {
	const fewest = 3
	t := a.Type.Innermost()
	if bytes, constant := size.Constant(); constant && bytes <= t.Size || t.Flexible() {
		return false, false
	}
	isSizeOf := func(v ir.Value) bool { return v.Kind == ir.IntValue && v.N == t.Size }
	return a.Exact || slices.ContainsFunc(a.Factors, isSizeOf), size.Factor%t.Size == 0 && size.Factor >= fewest*t.Size
}

func (p *Program) registerBlock(a analysis.Allocation, size survey.Size, call survey.LibraryCall, isLibrary bool) {
	origin := abi.Origin{Kind: abi.Carved}
	if isLibrary {
		origin.Kind = abi.Allocated
	}
	if t := a.Type.Innermost(); !t.SaysNothing() && t.Size > 0 {
		origin.Type = p.typeTable.index(t)
		certain, likely := isArray(a, size)
		if certain || likely {
			origin.Array = p.typeTable.arrayIndex(t)
		}
		if !certain {
			origin.Guessed = 1
		}
	}
	index := hook.I64(p.addOrigin(a.At, origin))

	var old value.Value
	for _, e := range call.Effects {
		if e.Kind == survey.Resizes {
			p.editor.Before(a.At, func(c hook.Code) { old = c.Ask("resizing", c.Pointer(e.From)) })
		}
	}
	p.editor.After(a.At, func(c hook.Code) {
		if old != nil {
			c.Hook("resized", c.Object(a.At), c.Size(a.At, size), p.descriptor.address, index, old)
		} else {
			c.Hook("allocated", c.Object(a.At), c.Size(a.At, size), p.descriptor.address, index)
		}
	})
}

// allocationUnder returns the allocation whose result a guard casts.
func (p *Program) allocationUnder(g guard) (analysis.Allocation, bool) {
	result := p.m.StripCasts(g.function, p.beforeCast(g))
	all := p.allocations
	at := g.function.First + ir.ID(result.N)
	i, found := slices.BinarySearchFunc(all, at, func(a analysis.Allocation, id ir.ID) int { return int(a.At - id) })
	if !found || result.Kind != ir.InstrValue || g.Offset != 0 {
		return analysis.Allocation{}, false
	}
	return all[i], true
}

// isAllocatedAs reports whether a guard casts a block that is registered with its type, and has room for it.
func (p *Program) isAllocatedAs(g guard) bool {
	a, ok := p.allocationUnder(g)
	if !ok || a.Type != g.Type {
		return false
	}
	size, sized := p.sizeOf(a)
	bytes, constant := size.Constant()
	return sized && constant && bytes >= g.Type.Size
}

// releaseBlocks ends the blocks that the runtime's own free may not see.
func (p *Program) releaseBlocks(frame *survey.Frame, objects *objectSet) {
	f := frame.Function
	if g := &p.m.Globals[f.ID]; replacesDeallocator(g) && len(f.Params) > 0 {
		block := ir.Value{Kind: ir.ParamValue, Type: f.Params[0].Type}
		if p.editor.CanName(f, block) {
			p.editor.Before(f.First, func(c hook.Code) { c.Hook("release", c.Address(block, 0)) })
		}
	}
	for _, call := range frame.Library {
		name := p.m.Globals[call.Callee].Name
		for _, e := range call.Effects {
			if e.Kind != survey.Releases || call.Indirect || !objects.meets(p.targets(e.To)) {
				continue
			}
			p.editor.Before(call.At, func(c hook.Code) {
				switch _, in := p.m.Instr(call.At); {
				case (name == "munmap" || name == "mremap") && len(f.Args(in)) > 1:
					c.Hook("unmapping", c.Pointer(e.To), c.Operand(call.At, 2))
				case survey.EndsInFree(name):
					c.Hook("freeing", c.Pointer(e.To))
				default:
					c.Hook("release", c.Pointer(e.To))
				}
			})
		}
	}
}

// replacesDeallocator reports whether a function is the program's own free or operator delete. Its
// allocator then also serves libraries, whose blocks are not registered.
func replacesDeallocator(g *ir.Global) bool {
	isDelete := strings.HasPrefix(g.Name, "_ZdlPv") || strings.HasPrefix(g.Name, "_ZdaPv")
	return (g.Name == "free" || isDelete) && g.Linkage != ir.LinkOnceODR
}
