package instrument

import (
	"fmt"
	"math"
	"slices"

	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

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

// checkGuards puts a check in front of each guard.
func (p *Program) checkGuards(guards []guard, objects *objectSet, unions *unionPlan) {
	p.findBookkeeping(guards)
	lines := map[string]uint32{}
	for _, g := range guards {
		if g.method == byPlacement && !p.needsPlacement(g, objects) {
			continue
		}
		check := p.newCheck(g, lines)
		at := g.function.First + ir.ID(survey.BeforeTailCall(g.function, int(g.At-g.function.First)))
		p.editor.Before(at, func(c hook.Code) {
			switch g.method {
			case byArrival:
				p.reportOnArrival(c, g, &check)
			case byMember:
				p.testMember(c, g, &check, unions)
			default:
				p.testType(c, g, &check)
			}
		})
		p.guards = append(p.guards, g.Guard)
		p.tables.Checks = append(p.tables.Checks, check)
	}
}

// findBookkeeping finds the structs that the program's allocators keep between their blocks. They write
// those over objects that are dead, of which nothing has told the runtime.
func (p *Program) findBookkeeping(guards []guard) {
	p.bookkeeping = map[*srctype.Type]bool{}
	for _, g := range guards {
		if g.Kind == analysis.CastGuard && !g.Fresh && g.Type.IsRecord() && p.isAllocator(g.function) {
			p.bookkeeping[g.Type] = true
		}
	}
	// What an allocator hands out is no part of its books, though it may fill it in.
	for _, a := range p.allocations {
		if f, _ := p.m.Instr(a.At); !p.isAllocator(f) {
			delete(p.bookkeeping, a.Type)
		}
	}
}

// nextCheck returns the index of the check that is being added.
func (p *Program) nextCheck() int { return len(p.guards) }

func (p *Program) reportOnArrival(c hook.Code, g guard, check *abi.Check) {
	check.Message = p.text(describeFault(g.Guard))
	if g.Fault.Size > 0 {
		check.Rule = abi.ShortAllocation
	}
	verdict := abi.Wrong
	if g.Fault.Harmless {
		verdict = abi.Aliases
	}
	applied := p.ifApplies(c, g, hook.I64(int(verdict)), hook.I64(int(abi.Fits)))
	c.Hook("wrong", p.descriptor.address, hook.I64(p.nextCheck()), applied)
}

func (p *Program) testMember(c hook.Code, g guard, check *abi.Check, unions *unionPlan) {
	check.Claim = unions.reader(g)
	if isCertain(g) {
		check.Message = p.text(describeFault(g.Guard))
	}
	p.descriptor.checkMember(c, c.Address(g.pointer, g.Offset), alignmentOf(g.Type), check.Claim, p.nextCheck())
}

func (p *Program) testType(c hook.Code, g guard, check *abi.Check) {
	p.describeClaim(g, check)
	null := hook.I64(0) // which passes every check
	address := p.ifApplies(c, g, c.Address(g.pointer, g.Offset), null)
	p.descriptor.checkType(c, address, p.tables.Claims[check.Claim], p.nextCheck())
}

// needsPlacement reports whether a guard that gives memory a type must do so at run time.
func (p *Program) needsPlacement(g guard, objects *objectSet) bool {
	return !p.isAllocatedAs(g) && objects.meets(p.objectsOf(g))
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

func (p *Program) useOf(g guard) abi.Use {
	_, in := p.m.Instr(g.At)
	switch {
	case g.Kind != analysis.CastGuard:
		return abi.Read
	case g.Fresh && in.Op == ir.OpStore && isLink(g.Type):
		return abi.Recycle
	case g.Fresh:
		return abi.Construct
	case p.bookkeeping[g.Type] && (!g.Used || in.Op == ir.OpStore):
		return abi.Recycle
	case p.expectsObject(g):
		return abi.Read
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

// expectsObject reports whether a cast cannot be the first step in putting a new object into storage.
// Only a constructor can do that for a class, and not through a pointer to another class. Nor can a
// function that writes nothing there.
func (p *Program) expectsObject(g guard) bool {
	f, in := p.m.Instr(g.At)
	if g.Type.IsClass() {
		isReceiver := in.Op.IsCall() && len(f.Args(in)) > 0 && f.Args(in)[0] == g.pointer && g.Type.IsPolymorphic()
		before := p.types.Values(f).View(p.beforeCast(g)).Outer
		return isReceiver || before.IsRecord() && before != g.Type && g.Type.DerivesFrom(before)
	}
	if !in.Op.IsCall() || !g.Type.IsRecord() {
		return false
	}
	writes, reads := p.r.ModRef(g.At, p.r.Pointer(f.ID, g.pointer))
	return reads && !writes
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
