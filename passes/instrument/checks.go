package instrument

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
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
	if g.Kind == analysis.CastGuard && g.Used && !g.Fresh {
		g = p.atAccess(g)
	}
	if g.Type == nil && g.Fault != nil {
		g = p.instance(g)
	}
	testable := g.pointer.Kind != ir.NoValue && g.Type != nil && p.editor.CanName(f, g.pointer)
	switch {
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
		if p.isTrackable(g.Type) {
			g.method = byMember
		}
	case g.Kind == analysis.CallGuard:
		g.method = byType
	case g.Type.SaysNothing():
	case g.Fresh:
		g.method = byPlacement
	default:
		g.method = byType
	}
	return g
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

// ifApplies returns a value, or another if the guard is for a format or a datatype that is not in use.
func (p *Program) ifApplies(c hook.Code, g guard, then, otherwise value.Value) value.Value {
	if g.onlyFor.Kind == ir.NoValue {
		return then
	}
	var wanted value.Value = hook.I64(uint32(g.onlyFor.N)) // a datatype that is a number is an int
	if g.onlyFor.Kind == ir.GlobalValue {
		wanted = c.Object(ir.ID(g.onlyFor.N))
	}
	f, in := p.m.Instr(g.At)
	given := c.Operand(g.At, slices.Index(f.Operands(in), g.Source))
	return c.NewSelect(c.Compare(enum.IPredEQ, given, wanted), then, otherwise)
}

// objectsOf returns what the pointer of a guard may point into.
func (p *Program) objectsOf(g guard) *analysis.Objects {
	return p.r.Pointer(g.function.ID, g.pointer).Objects()
}

func (p *Program) checkGuards(guards []guard, objects *objectSet, unions *unionPlan) {
	lines := map[string]uint32{}
	for _, g := range guards {
		if g.method == byPlacement && !p.needsPlacement(g, objects) {
			continue
		}
		index := len(p.guards)
		check := p.newCheck(g, lines)
		at := g.function.First + ir.ID(survey.BeforeTailCall(g.function, int(g.At-g.function.First)))
		p.editor.Before(at, func(c hook.Code) {
			switch g.method {
			case byArrival:
				check.Message = p.text(describeFault(g.Guard))
				if g.Fault.Size > 0 {
					check.Rule = abi.ShortAllocation
				}
				verdict := abi.Wrong
				if g.Fault.Harmless {
					verdict = abi.Aliases
				}
				c.Hook("wrong", p.descriptor.address, hook.I64(index), p.ifApplies(c, g, hook.I64(int(verdict)), hook.I64(int(abi.Fits))))
			case byMember:
				check.Claim = unions.reader(g)
				if isCertain(g) {
					check.Message = p.text(describeFault(g.Guard))
				}
				p.descriptor.checkMember(c, c.Address(g.pointer, g.Offset), alignmentOf(g.Type), check.Claim, index)
			default:
				p.describeClaim(g, &check)
				address := p.ifApplies(c, g, c.Address(g.pointer, g.Offset), hook.I64(0))
				p.descriptor.checkType(c, address, p.tables.Claims[check.Claim], index)
			}
		})
		p.guards = append(p.guards, g.Guard)
		p.tables.Checks = append(p.tables.Checks, check)
	}
}

// needsPlacement reports whether a guard that gives memory a type must do so at run time.
func (p *Program) needsPlacement(g guard, objects *objectSet) bool {
	// A block that has just been registered with this type has nothing to learn, unless it is too small.
	if size, ok := p.allocatedAs(g); ok && size >= g.Type.Size {
		return false
	}
	return objects.meets(p.objectsOf(g))
}

var rules = map[analysis.GuardKind]abi.Rule{
	analysis.CastGuard: abi.BadCast, analysis.MemberGuard: abi.InactiveMember,
	analysis.CallGuard: abi.BadCall, analysis.ArgumentGuard: abi.BadArgument,
}

// newCheck returns the entry for a guard. The source lines that have one so far are numbered in lines.
func (p *Program) newCheck(g guard, lines map[string]uint32) abi.Check {
	location := p.locate(g.At)
	cast := p.locate(g.Cast)
	line := fmt.Sprint(cast.File, ":", cast.Line)
	if _, ok := lines[line]; !ok {
		lines[line] = uint32(len(lines))
	}
	check := abi.Check{
		Where: p.text(fmt.Sprintf("%s: warning: in %s: ", location, location.Function)),
		Place: p.place(g.At),
		Line:  lines[line],
		Rule:  rules[g.Kind],
	}
	if cast.Line != location.Line {
		check.Cast = p.place(g.Cast)
	}
	return check
}

// describeFault words a fault that the analysis is certain of.
func describeFault(g *analysis.Guard) string {
	switch {
	case g.Kind == analysis.MemberGuard:
		read := member{union: g.Type, index: g.Member}
		return fmt.Sprintf("a union is read through its member '%s', but holds '%s'", read.name(), g.Fault.Member)
	case g.Fault.Size > 0 && g.Fault.Certain:
		return fmt.Sprintf("an allocation of %d bytes is too small for '%s'", g.Fault.Size, g.Type)
	case g.Fault.Size > 0:
		return fmt.Sprintf("an allocation of %d bytes for each element is too small for '%s'", g.Fault.Size, g.Type)
	}
	passed := "nothing"
	if g.Fault.Type != nil {
		passed = "'" + g.Fault.Type.String() + "'"
	}
	if g.Type == nil {
		return fmt.Sprintf("%s is given %s", g.Directive, passed)
	}
	return fmt.Sprintf("%s expects '%s', but is given %s", g.Directive, g.Type, passed)
}

// describeClaim says what a check expects, and what the program then does with the pointer.
func (p *Program) describeClaim(g guard, check *abi.Check) {
	claimed := g.Type.Innermost()
	check.Use = p.useOf(g)
	check.Claim = p.typeTable.checkedClaim(claimed, check.Use)
	start, end, ok := p.touched(g)
	if !ok {
		return
	}
	check.Extent = uint32(end)
	if member, ok := structAround(claimed, start, end); ok {
		check.MemberClaim = p.typeTable.claim(member.Type)
		check.MemberOffset = uint32(member.Start)
	}
}

// structAround returns the member of a C struct that holds some bytes, if that is a struct too.
func structAround(t *srctype.Type, start, end int64) (srctype.Part, bool) {
	for part := range t.Parts(start) {
		if t.Kind == srctype.Struct && !t.IsClass() && part.Type.Is(srctype.Struct) && end <= part.Start+part.Type.Size {
			return part, true
		}
	}
	return srctype.Part{}, false
}

// constructorName matches the mangled name of a constructor, in which C1 or C2 follows its class.
var constructorName = regexp.MustCompile(`^_Z.*C(?:[12]|I[12].*)(?:B\d+\w+)*[EI]`)

func (p *Program) useOf(g guard) abi.Use {
	_, in := p.m.Instr(g.At)
	switch {
	case g.Kind != analysis.CastGuard:
		return abi.Read
	case g.Fresh && in.Op == ir.OpStore && isLink(g.Type):
		return abi.Recycle
	case g.Fresh:
		return abi.Construct
	case !g.Used:
		return abi.Keep
	case in.Op == ir.OpStore:
		return abi.Write
	case in.Op.IsCall(): // it may fill the object
		return abi.Keep
	default:
		return abi.Read
	}
}

// isLibraryCall reports whether a direct call is of a function that the user has not written.
func (p *Program) isLibraryCall(f *ir.Function, call *ir.Instr) bool {
	callee := ir.ID(p.m.StripCasts(f, f.Callee(call)).N)
	return !p.m.Globals[callee].Defined || p.names.Locate(callee).System()
}

func (p *Program) isConstructor(f *ir.Function, call *ir.Instr) bool {
	callee := p.m.StripCasts(f, f.Callee(call))
	return callee.Kind == ir.GlobalValue && constructorName.MatchString(p.m.Globals[callee.N].Name)
}

// touched returns the bytes of the claimed type that a guard's load or store touches.
func (p *Program) touched(g guard) (start, end int64, ok bool) {
	f, in := p.m.Instr(g.At)
	address, t, isAccess := f.Accessed(in)
	if !isAccess || !g.Used {
		return 0, 0, false
	}
	access := p.m.Decompose(f, address)
	object := p.m.Decompose(f, g.pointer)
	object.Offset += g.Offset
	if element, ok := p.accessedElement(g); ok {
		object = p.m.Decompose(f, element)
	}
	start = access.Offset - object.Offset
	end = start + p.m.Type(t).StoreSize
	isKnown := access.Base == object.Base && access.Stride == object.Stride
	return start, end, isKnown && start >= 0 && end <= min(g.Type.Size, math.MaxInt32)
}
