package survey

import (
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A LibraryCall is a call of a function that has a model, with those of its effects whose pointer is
// an argument.
type LibraryCall struct {
	At       ir.ID
	Callee   ir.ID
	Indirect bool // the effects apply only if the call reaches Callee
	Effects  []Effect
}

// An EffectKind tells which fields of an [Effect] apply.
type EffectKind uint8

// The kinds of effect.
const (
	Allocates   EffectKind = iota // the call returns Size new bytes
	AllocatesAt                   // it stores the address of Size new bytes at To, as posix_memalign does
	Resizes                       // it moves the block at From to one of Size bytes, and returns that
	Releases                      // the block at To ends
	Clears                        // Size bytes at To get a value that has no type
	Copies                        // Size bytes go from From to To
	Fills                         // at most Size bytes at To are overwritten
	Writes                        // something at To is overwritten, and the model does not say how much
)

// An Effect is one thing that a call does to memory.
type Effect struct {
	Kind     EffectKind
	To, From Pointer
	Size     Size
}

// EndsInFree reports whether a deallocator is, or calls, one of those that the runtime replaces.
func EndsInFree(name string) bool {
	return name == "free" || strings.HasPrefix(name, "realloc") || strings.HasPrefix(name, "_Zd")
}

// mappedLength gives the argument that is the length of a mapping, which its model rounds up.
var mappedLength = map[string]int{"mmap": 1, "mmap64": 1, "mremap": 2}

// A modelReader turns the model of a function into the effects of one call.
type modelReader struct {
	LibraryCall
	m     *ir.Module
	args  []ir.Value
	model *model.Model
}

func (frame *Frame) addLibraryCall(r *analysis.Result, call LibraryCall) {
	m := r.Module()
	g := &m.Globals[call.Callee]
	found, ok := r.Models().Lookup(g.Name)
	if !ok || g.Defined && g.Linkage != ir.AvailableExternally && !r.Models().Overrides(g.Name) {
		return
	}
	f, in := m.Instr(call.At)
	reader := modelReader{LibraryCall: call, m: m, args: f.Args(in), model: found}
	// Nothing may follow a musttail call, so what it allocates stays unknown.
	followed := in.Flags&ir.MustTail == 0
	for _, e := range found.Effects {
		switch e.Kind {
		case model.Return:
			if followed && IsPlainPointer(m, in.Type) {
				reader.result(e.P)
			}
		case model.Store:
			if followed {
				reader.outParameter(e)
			}
		case model.Copy, model.Write, model.Fill, model.Input:
			reader.overwrite(e)
		case model.Free:
			if to, ok := reader.pointer(e.P); ok {
				reader.add(Effect{Kind: Releases, To: to})
			}
		default:
		}
	}
	if len(reader.Effects) > 0 {
		frame.Library = append(frame.Library, reader.LibraryCall)
	}
}

func (r *modelReader) add(e Effect) { r.Effects = append(r.Effects, e) }

func (r *modelReader) result(p *model.Expr) {
	size, ok := r.allocation(p)
	if !ok {
		return
	}
	for _, e := range r.model.Effects {
		if e.Kind != model.Copy || r.model.Resolve(e.P) != r.model.Resolve(p) {
			continue
		}
		if from, ok := r.pointer(e.Q); ok {
			r.add(Effect{Kind: Resizes, From: from, Size: size})
			return
		}
	}
	r.add(Effect{Kind: Allocates, Size: size})
}

func (r *modelReader) outParameter(e model.Effect) {
	size, isNew := r.allocation(e.Q)
	to, isArgument := r.pointer(e.P)
	if isNew && isArgument && !r.Indirect {
		r.add(Effect{Kind: AllocatesAt, To: to, Size: size})
	}
}

// allocation returns the size of p, if that is new memory.
func (r *modelReader) allocation(p *model.Expr) (Size, bool) {
	p = r.model.Resolve(p)
	if p.Kind != model.New {
		return Size{}, false
	}
	if arg, ok := mappedLength[r.m.Globals[r.Callee].Name]; ok {
		return r.size(model.Count{Factor: 1, Args: []int{arg}}, 1)
	}
	return r.size(p.N, 1)
}

// overwrite follows a function that fills memory. Only a plain copy gives it types.
func (r *modelReader) overwrite(e model.Effect) {
	element := int64(1)
	if e.Type != "" {
		element = model.ScalarOf(e.Type, &r.m.Layout).Stride
	}
	to, exact := r.pointer(e.P)
	size, sized := r.size(e.N, element)
	copiesText := e.Kind == model.Copy && r.model.Has(model.Write)
	if !exact || !sized {
		if base, ok := r.base(e.P); ok && !copiesText && (e.Kind != model.Write || element > 1) {
			r.add(Effect{Kind: Writes, To: base})
		}
		return
	}

	switch e.Kind {
	case model.Fill:
		r.add(Effect{Kind: Clears, To: to, Size: size})
	case model.Copy:
		from, ok := r.pointer(e.Q)
		if ok && !copiesText {
			r.add(Effect{Kind: Copies, To: to, From: from, Size: size})
		} else if !copiesText {
			r.add(Effect{Kind: Fills, To: to, Size: size})
		}
	default:
		r.add(Effect{Kind: Fills, To: to, Size: size})
	}
}

// pointer reports false unless p is an argument, plus a constant.
func (r *modelReader) pointer(p *model.Expr) (Pointer, bool) {
	switch p.Kind {
	case model.Arg:
		ok := p.Index < len(r.args) && IsPlainPointer(r.m, r.args[p.Index].Type) && !r.args[p.Index].IsZero()
		return Pointer{At: r.At, Operand: 1 + p.Index}, ok
	case model.Within:
		return r.pointer(p.X)
	case model.Offset:
		base, isArgument := r.pointer(p.X)
		size, sized := r.size(p.N, 1)
		offset, constant := size.Constant()
		base.Offset += offset
		return base, isArgument && sized && constant
	default:
		return Pointer{}, false
	}
}

// base is like pointer, but leaves out offsets that are not known.
func (r *modelReader) base(p *model.Expr) (Pointer, bool) {
	p = r.model.Resolve(p)
	if p.Kind == model.Offset || p.Kind == model.Within {
		return r.base(p.X)
	}
	return r.pointer(p)
}

// size returns that of n elements, if the arguments give it.
func (r *modelReader) size(n model.Count, element int64) (Size, bool) {
	size := Size{Factor: n.Factor * element}
	if n.Words {
		size.Factor *= r.m.Layout.PointerSize
	}
	for _, i := range n.Args {
		if i >= len(r.args) || r.m.Type(r.args[i].Type).Kind != ir.TypeInt {
			return Size{}, false
		}
		size = size.Times(1+i, r.args[i])
	}
	return size, !n.Any && size.Factor != 0
}
