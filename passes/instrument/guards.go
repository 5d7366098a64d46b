package instrument

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
)

// A method is how a guard is tested at run time.
type method uint8

const (
	untestable  method = iota
	byType             // the shadow says what lies at its pointer
	byPlacement        // it gives memory a type, rather than testing it
	byMember           // the shadow says which member its union holds
	bySlot             // va_start has given a type to the slot that it reads
	byArrival          // it is wrong whenever it is reached
)

// A guard is one that the instrumented program may test.
type guard struct {
	*analysis.Guard
	method   method
	function *ir.Function
	pointer  ir.Value // plus Offset, the address that is tested
	onlyFor  ir.Value // if it is set, the test applies only when the format or the datatype is this constant
}

// chooseGuards returns the guards that are tested, and the placements, which are needed only where
// such a guard may see them.
func (p *Program) chooseGuards() []guard {
	instrumented := map[*ir.Function]bool{}
	for _, frame := range p.frames {
		instrumented[frame.Function] = true
	}
	var chosen []guard
	all := p.r.Guards()
	later := p.newLaterUses()
	for i := range all {
		g := p.classify(&all[i])
		switch {
		case g.method == untestable || !instrumented[g.function]:
		case g.method == byPlacement, p.savings.Checks.keep(p.opts.NoPrune || g.Status != analysis.Proved):
			chosen = append(chosen, g)
			chosen = append(chosen, later.of(g)...)
		}
	}
	for _, frame := range p.frames {
		chosen = append(chosen, p.placementsWithoutCast(frame.Function)...)
	}
	return chosen
}

// placementsWithoutCast returns the constructors that a library runs on storage whose pointer has the
// right type already, as make_shared does. They are no guards, but they tell the class of an object.
func (p *Program) placementsWithoutCast(f *ir.Function) []guard {
	if name := p.m.Globals[f.ID].Name; !strings.HasPrefix(name, "_Z") || constructorName.MatchString(name) {
		return nil
	}
	var found []guard
	for i := range f.Instrs {
		in := &f.Instrs[i]
		id := f.First + ir.ID(i)
		if !in.Op.IsCall() || len(f.Args(in)) == 0 || !p.isConstructor(f, in) {
			continue
		}
		object := f.Args(in)[0]
		values := p.types.Values(f)
		isVariable := object.Kind == ir.InstrValue && f.Instrs[object.N].Op == ir.OpLoad
		t := values.View(object).Outer
		if isVariable && t.IsRecord() && t.IsClass() && p.names.Locate(id).System() && !p.isLibraryCall(f, in) {
			source := &analysis.Guard{At: id, Cast: id, Kind: analysis.CastGuard, Pointer: object, Type: t, Fresh: true}
			if g := p.classify(source); g.method == byPlacement {
				found = append(found, g)
			}
		}
	}
	return found
}

func (p *Program) classify(source *analysis.Guard) guard {
	f, in := p.m.Instr(source.At)
	g := guard{Guard: source, function: f, pointer: source.Pointer}
	isSlot := g.Kind == analysis.ArgumentGuard && in.Op == ir.OpLoad
	if isSlot {
		g.pointer = f.Operands(in)[0]
	}
	if g.Kind == analysis.CastGuard && p.isFresh(g) != g.Fresh {
		corrected := *g.Guard
		corrected.Fresh = !g.Fresh
		g.Guard = &corrected
	}
	if g.Kind == analysis.CastGuard && g.Used && !g.Fresh {
		g = p.atAccess(g)
	}
	if g.Type == nil && g.Fault != nil {
		g = p.instance(g)
	}
	testable := g.pointer.Kind != ir.NoValue && g.Type != nil && p.editor.CanName(f, g.pointer)
	switch {
	case !g.Used && p.handles[handle{f, g.Type}]:
	case g.Library: // a standard library puns on purpose, and with the compiler's consent
	case g.Fault != nil && g.Fault.Size > 0 && (g.Fault.Certain || g.Fresh):
		g.method = byArrival
	case !testable:
		if g.Fault != nil && (g.Fault.Certain || g.onlyFor.Kind != ir.NoValue) && g.Kind == analysis.ArgumentGuard {
			g.method = byArrival
		}
	case isSlot:
		if g.Type.IsScalar() && g.Type.Size <= abi.Granule {
			g.method = bySlot
		}
	case g.Kind == analysis.MemberGuard:
		if p.isTrackable(g.Type) && p.types.Values(f).Unoptimized { // the optimiser reads any member as any other
			g.method = byMember
		}
	case g.Kind == analysis.CallGuard:
		g.method = byType
	case g.Type.SaysNothing(), p.isInElement(g):
	case g.Fresh:
		g.method = byPlacement
	default:
		g.method = byType
	}
	return g
}

// beforeCast returns the pointer that a guard's cast was applied to.
func (p *Program) beforeCast(g guard) ir.Value {
	if f, in := p.m.Instr(g.Cast); f == g.function && g.Cast != g.At && (in.Op == ir.OpStore || in.Op == ir.OpGEP) {
		return f.Operands(in)[0]
	}
	return g.pointer
}

// isFresh reports whether a cast gives memory its type. A function that finds an item or else creates
// one passes for an allocator, but with a size of 0 it only finds.
func (p *Program) isFresh(g guard) bool {
	if a, ok := p.allocationUnder(g); ok && slices.ContainsFunc(a.Factors, ir.Value.IsZero) {
		return false
	}
	return g.Fresh || p.isForeignAllocation(g)
}

// isForeignAllocation reports whether a guard casts the result of a function in another module that
// was given the size of the type. The analysis cannot see that it is an allocator.
func (p *Program) isForeignAllocation(g guard) bool {
	f := g.function
	result := p.m.StripCasts(f, p.beforeCast(g))
	if result.Kind != ir.InstrValue || !f.Instrs[result.N].Op.IsCall() || !g.Type.IsRecord() || g.Offset != 0 {
		return false
	}
	isSize := func(arg ir.Value) bool { return arg.Kind == ir.IntValue && arg.N == g.Type.Size }
	if !slices.ContainsFunc(f.Args(&f.Instrs[result.N]), isSize) {
		return false
	}
	call := p.r.Callees(f.First + ir.ID(result.N))
	return call.External || slices.ContainsFunc(call.Callees, func(id ir.ID) bool { return !p.m.Globals[id].Defined })
}

// isInElement reports whether a guard has only the address of some element of a member array, as after
// "ok ? &((struct table *)p)->rows[i] : NULL". That does not tell where the struct starts.
func (p *Program) isInElement(g guard) bool {
	isElement := func(part srctype.Part) bool { return part.Member == nil }
	// An element of a leading array has the offset of the struct itself, and only its view tells them apart.
	inMember := g.Offset < 0 || g.Offset == 0 && p.isChoiceOfMembers(g)
	return inMember && slices.ContainsFunc(g.Type.At(-g.Offset, srctype.Scalar{}).Parts, isElement)
}

// isChoiceOfMembers reports whether a guard's pointer is a phi or a select of pointers to members.
func (p *Program) isChoiceOfMembers(g guard) bool {
	x, _ := p.m.Expr(g.function, g.pointer)
	return (x.Op == ir.OpPhi || x.Op == ir.OpSelect) && p.types.Values(g.function).View(g.pointer).Member
}

// atAccess returns a guard that tests the very element that is read or written. The pointer may have
// moved since the cast, as in "header = block; header--; header->size".
func (p *Program) atAccess(g guard) guard {
	element, ok := p.accessedElement(g)
	if !ok {
		return g
	}
	moved := *g.Guard
	moved.Pointer = element
	moved.Offset = 0
	return guard{Guard: &moved, function: g.function, pointer: element}
}

// accessedElement returns the pointer to the claimed type from which a guard's load or store has its address.
func (p *Program) accessedElement(g guard) (ir.Value, bool) {
	f, in := p.m.Instr(g.At)
	address, t, isAccess := f.Accessed(in)
	if !p.types.Values(f).Unoptimized {
		return address, false // the optimiser has merged the steps to an element with those to its member
	}
	if !isAccess || g.Type.IsScalar() {
		return address, isAccess && srctype.ScalarOf(p.m.Type(t)).Matches(g.Type)
	}
	isElement := func(v ir.Value) bool {
		view := p.types.Values(f).View(v)
		return view.Outer == g.Type && view.Offset == 0 && !view.Member
	}
	for v := range p.m.Derivation(f, address) {
		if isElement(v) {
			return v, true
		}
	}
	base := p.m.Decompose(f, address).Base
	return base, isElement(base)
}

// instance returns the guard for the one format or datatype, among those that callers pass, for which
// the analysis has found a fault.
func (p *Program) instance(g guard) guard {
	f, in := p.m.Instr(g.At)
	constant := g.Fault.Source
	if constant.Kind != ir.GlobalValue && constant.Kind != ir.IntValue || !slices.Contains(f.Operands(in), g.Source) {
		return g
	}
	special := *g.Guard
	special.Type = g.Fault.Expected
	special.Directive = g.Fault.Directive
	special.Pointer = g.Fault.Pointer
	return guard{Guard: &special, function: f, pointer: special.Pointer, onlyFor: constant}
}

// objectsOf returns what the pointer of a guard may point into.
func (p *Program) objectsOf(g guard) *analysis.Objects {
	return p.r.Pointer(g.function.ID, g.pointer).Objects()
}

// constructorName matches the mangled name of a constructor, in which C1 or C2 follows its class.
var constructorName = regexp.MustCompile(`^_Z.*C(?:[12]|I[12].*)(?:B\d+\w+)*[EI]`)

// isLibraryCall reports whether a direct call is of a function that the user has not written.
func (p *Program) isLibraryCall(f *ir.Function, call *ir.Instr) bool {
	callee := ir.ID(p.m.StripCasts(f, f.Callee(call)).N)
	return !p.m.Globals[callee].Defined || p.names.Locate(callee).System()
}

func (p *Program) isConstructor(f *ir.Function, call *ir.Instr) bool {
	callee := p.m.StripCasts(f, f.Callee(call))
	return callee.Kind == ir.GlobalValue && constructorName.MatchString(p.m.Globals[callee.N].Name)
}
