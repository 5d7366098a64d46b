package analysis

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A Pointer is where a value may point, in all contexts of its function. The zero Pointer is null.
type Pointer struct {
	result   *Result
	homes    []solve.Home
	nodeless []nodeless
	forged   bool // it may be any address that escapes

	// What the refinement is asked about: a value of a function, or else the symbols of a constant.
	function *lower.Function
	value    lower.Pointer
	symbols  []ir.ID
}

// A nodeless is an address in an object without one node of its own: a variable, which has none, or
// a literal or a function, which has one for each use.
type nodeless struct {
	id ir.ID
	memory.Offsets
}

// Pointer returns where v, an operand in the function fn (NoID for a global), may point. Any
// pointer-typed value works, and a pointer-sized integer that the analysis followed.
func (r *Result) Pointer(fn ir.ID, v ir.Value) Pointer {
	p := Pointer{result: r}
	switch v.Kind {
	case ir.InstrValue, ir.ParamValue:
		f := r.solution.Function(fn)
		at := f.Body.First + ir.ID(v.N)
		if v.Kind == ir.InstrValue && f.Body.Instrs[v.N].Op == ir.OpAlloca && r.Site(at).Variable {
			p.nodeless = []nodeless{{id: at}}
		} else {
			p.function = f.Function
			p.value = f.PointerOf(v)
			p.addRefs(f, p.value)
		}
	case ir.GlobalValue, ir.ConstValue:
		places := r.program.Places(v)
		for _, place := range places {
			p.addPlace(place)
		}
		if len(p.symbols) < len(places) { // the refinement is asked only about plain variables
			p.symbols = nil
		}
	default:
	}
	return p
}

func (p *Pointer) addRefs(fn *solve.Function, pointer lower.Pointer) {
	for _, ref := range fn.Refs(pointer) {
		if ref.IsComputed() {
			p.forged = true
		} else {
			p.homes = append(p.homes, fn.Home(ref))
		}
	}
}

func (p *Pointer) addPlace(place lower.Place) {
	if place.Symbol == ir.NoID {
		p.forged = true
		return
	}
	if p.result.module.Globals[place.Symbol].Kind == ir.Variable && !p.result.program.Symbols[place.Symbol].IsLiteral {
		p.symbols = append(p.symbols, place.Symbol)
	}
	if h, ok := p.result.solution.SymbolHome(place.Symbol, place.Offsets); ok {
		p.homes = append(p.homes, h)
	} else {
		p.nodeless = append(p.nodeless, nodeless{place.Symbol, place.Offsets})
	}
}

// pointerTo returns the start of a site.
func (r *Result) pointerTo(at ir.ID) Pointer {
	fn := r.functionAt(at)
	if fn == nil {
		return r.Pointer(ir.NoID, ir.Value{Kind: ir.GlobalValue, N: int64(at)})
	}
	p := Pointer{result: r}
	for _, sites := range [...][]lower.Site{fn.Sites, fn.Proposed} {
		for _, site := range sites {
			switch {
			case site.At != at:
			case site.Root == lower.NoRoot:
				p.nodeless = []nodeless{{id: at}}
			default:
				p.homes = append(p.homes, fn.Home(lower.Ref{Root: site.Root}))
			}
		}
	}
	return p
}

// Status returns the worst status of the objects that p may point into, in the contexts where it does.
func (p Pointer) Status() Status {
	whole := p
	whole.homes = nil
	inWindow := false
	for _, h := range p.homes {
		whole.homes = append(whole.homes, h.At(memory.Anywhere))
		inWindow = inWindow || h.Context().Flags&dsgraph.Partial != 0
	}
	status := whole.StatusOf(1)
	if !status.isSafe() || !inWindow || p.isRefinedSafe() {
		return status
	}
	// A window has the status of its own bytes only, and the rest of the object may be out of reach.
	for _, id := range p.Objects().Sites {
		if site := p.result.Site(id); site != nil {
			status = status.or(site.Status)
		}
	}
	return status
}

// StatusOf returns the status of size bytes at p; a negative size means to the end.
func (p Pointer) StatusOf(size int64) (status Status) {
	r := p.result
	if r == nil || p.isRefinedSafe() {
		return status
	}
	if size < 0 {
		size = memory.Far
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	for _, h := range p.homes {
		status = status.or(r.statuses.ofAccess(h, memory.Size(max(size, 1))))
	}
	for _, object := range p.nodeless {
		if site := r.Site(object.id); site != nil {
			status = status.or(site.Status)
		}
	}
	if p.forged {
		status = status.or(Status{Cause: r.statuses.cause(solve.CauseOf(Forged, ir.NoID))})
	}
	return status
}

// escapedFlags are those of memory that unseen code may reach.
const escapedFlags = External | Incomplete | Unknown

// Flags returns the flags of the nodes.
func (p Pointer) Flags() (flags Flags) {
	for _, h := range p.homes {
		flags |= flagsOf(h)
	}
	for _, object := range p.nodeless {
		if p.result.isSymbol(object.id) {
			flags |= InGlobal
		} else {
			flags |= OnStack | Read | Modified
		}
	}
	if p.forged {
		flags |= IntToPtr | escapedFlags
	}
	return flags
}

// flagsOf returns the flags of a node that classic DSA has.
func flagsOf(h solve.Home) Flags {
	const classic = OnStack | OnHeap | InGlobal | Read | Modified | Array | Folded | IntToPtr | PtrToInt | escapedFlags
	flags := h.Context().Flags & classic
	if h.Escaped() {
		flags |= escapedFlags
	}
	return flags
}

// Offset returns p + n.
func (p Pointer) Offset(n int64) Pointer {
	p.homes = slices.Clone(p.homes)
	for i := range p.homes {
		p.homes[i].Offsets = p.homes[i].Add(memory.At(n))
	}
	p.nodeless = slices.Clone(p.nodeless)
	for i := range p.nodeless {
		p.nodeless[i].Offsets = p.nodeless[i].Add(memory.At(n))
	}
	return p
}

// Load returns where the pointer that is stored at p may point.
func (p Pointer) Load() Pointer {
	r := p.result
	loaded := Pointer{result: r, forged: p.forged}
	for _, object := range p.nodeless {
		if fn := r.functionAt(object.id); fn != nil { // a variable
			loaded.addRefs(fn, fn.PointerOf(ir.Value{Kind: ir.InstrValue, N: int64(object.id - fn.Body.First)}))
		}
	}
	seen := map[solve.Home]bool{}
	for _, h := range p.homes {
		if loaded.addLinks(h, seen) {
			continue
		}
		for _, above := range r.solution.Ascend(h) {
			loaded.addLinks(above.Home, seen)
		}
	}
	return loaded
}

// addLinks adds the targets of the pointers at a place. It reports whether those are all: if the
// graph's own code loads the pointer, then what any caller stores there was unified with its link.
func (p *Pointer) addLinks(h solve.Home, seen map[solve.Home]bool) (complete bool) {
	if h.Own().Escaped() {
		p.forged = true
	}
	for slot := range h.Own().Overlapping(h.Bytes(int32(p.result.module.Layout.PointerSize))) {
		if slot.Link.Node == 0 {
			p.forged = p.forged || slot.Role&dsgraph.Forges != 0
			continue
		}
		target := solve.HomeOf(h.Graph, slot.Link.Place(memory.Offsets{}))
		if !seen[target] {
			seen[target] = true
			p.homes = append(p.homes, target)
		}
		complete = complete || slot.Role&dsgraph.Wants != 0 && h.Exact()
	}
	return complete
}
