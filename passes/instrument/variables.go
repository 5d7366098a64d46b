package instrument

import (
	"strings"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/verify"
)

// declared returns the origin of a variable, as the runtime's hooks take it.
func (p *Program) declared(at ir.ID, t *srctype.Type) *constant.Int {
	return hook.I64(p.addOrigin(at, abi.Origin{Kind: abi.Declared, Type: p.typeTable.index(t)}))
}

// registerVariables tells the runtime of the variables on the stack.
func (p *Program) registerVariables(objects *objectSet, unions *unionPlan) {
	for _, frame := range p.frames {
		// Even a frame without variables may catch what has left those of others behind.
		for _, landing := range frame.Landings {
			p.editor.After(landing, func(c hook.Code) { c.Hook("unwind", c.Ask("here")) })
		}
		if !frame.Coroutine {
			p.registerArguments(frame, objects, unions)
			p.registerLocals(frame, objects, unions)
		}
	}
}

func (p *Program) registerArguments(frame *survey.Frame, objects *objectSet, unions *unionPlan) {
	f := frame.Function
	for i, param := range f.Params {
		if param.ByVal == ir.NoType {
			continue
		}
		t := p.types.Record(f, param.ByVal)
		targets := p.r.Pointer(f.ID, ir.Value{Kind: ir.ParamValue, Type: param.Type, N: int64(i)}).Objects()
		// The copy is no site of its own, so only the original tells where it may go.
		typed := p.savings.Registrations.keep(objects.meets(targets))
		if holdsUnions := unions.within(t); typed || holdsUnions {
			p.editor.Argument(frame, i, p.variable(f.ID, t, typed, holdsUnions).hooks())
		}
	}
}

func (p *Program) registerLocals(frame *survey.Frame, objects *objectSet, unions *unionPlan) {
	f := frame.Function
	for i := range f.Instrs {
		id := f.First + ir.ID(i)
		if f.Instrs[i].Op != ir.OpAlloca {
			continue
		}
		size, ok := survey.SizeOfAlloca(p.m, f, &f.Instrs[i])
		// No pointer leads to a variable that is only loaded and stored.
		if !ok || p.types.Values(f).IsVariable(ir.Value{Kind: ir.InstrValue, Type: f.Instrs[i].Type, N: int64(i)}) {
			continue
		}
		t := p.r.SiteType(id)
		if t == nil {
			continue
		}
		if bytes, constant := size.Constant(); !t.Is(srctype.Array) && (!constant || bytes > t.Size) {
			t = p.types.ArrayOf(t, -1) // the result of alloca(), or an array of variable length
		}
		typed := p.savings.Registrations.keep(objects.has(id))
		holdsUnions := unions.within(t) && unions.holders.has(id)
		if !typed && !holdsUnions {
			continue
		}
		v := p.variable(id, t, typed, holdsUnions)
		// To register storage again would take the types off what has been placed in it.
		if uses := frame.FirstUses(id); typed && uses != nil && (len(uses) == 1 || !holds(t, isStorage, maxDepth)) {
			register := v.register
			v.register = nil
			for _, use := range uses {
				p.editor.Before(use, func(c hook.Code) { register(c, c.Object(id), c.Size(id, size)) })
			}
		}
		p.editor.Isolate(id, abi.Granule)
		p.editor.Local(frame, id, size, v.hooks())
	}
}

// A variable is one whose type is asked for, or which holds tracked unions.
type variable struct {
	d           *descriptor
	register    func(c hook.Code, address, size value.Value) // nil if that is not needed as its life starts
	holdsUnions bool
	smallUnions bool
}

func (p *Program) variable(at ir.ID, t *srctype.Type, typed, holdsUnions bool) variable {
	v := variable{d: p.descriptor, holdsUnions: holdsUnions}
	isSmall := func(t *srctype.Type) bool { return t.Kind == srctype.Union && alignmentOf(t) < abi.Granule }
	v.smallUnions = holdsUnions && holds(t, isSmall, maxDepth)
	if typed {
		origin := p.declared(at, t)
		v.register = func(c hook.Code, address, size value.Value) { c.Hook("enter", address, size, v.d.address, origin) }
	}
	return v
}

// inlineSize reports false unless the variable's shadows can be cleared without a call.
func (v variable) inlineSize(size value.Value) (int64, bool) {
	bytes, ok := size.(*constant.Int)
	if !ok {
		return 0, false
	}
	return bytes.X.Int64(), bytes.X.Int64() <= longestInline && !v.smallUnions
}

func (v variable) hooks() hook.Variable { return hook.Variable{Enter: v.enter, Leave: v.leave} }

func (v variable) enter(c hook.Code, address, size value.Value) {
	if v.register != nil {
		v.register(c, address, size)
	}
	switch bytes, inline := v.inlineSize(size); {
	case v.holdsUnions && inline:
		v.d.forgetMembers(c, address, bytes)
	case v.holdsUnions:
		c.Hook("enter_unions", address, size)
	}
}

// leave lets a variable without unions keep a tag that a copy has given it. Nothing will believe that.
func (v variable) leave(c hook.Code, address, size value.Value) {
	bytes, inline := v.inlineSize(size)
	if !inline {
		c.Hook("leave", address, size)
		return
	}
	v.d.forgetTypes(c, address, bytes)
	if v.holdsUnions {
		v.d.forgetMembers(c, address, bytes)
	}
}

// listGlobals returns the entries of a struct global for the variables and functions that are registered.
func (p *Program) listGlobals(objects *objectSet, guards []guard) []constant.Constant {
	called := p.functionsReaching(guards)
	var entries []constant.Constant
	for id := range ir.ID(len(p.m.Globals)) {
		g := &p.m.Globals[id]
		if g.Thread || !survey.HasAddress(p.m, id) {
			continue
		}
		if g.Kind == ir.Func && called[id] {
			origin := p.addOrigin(id, abi.Origin{Kind: abi.Function, Type: p.typeTable.index(p.types.OfGlobal(id))})
			entries = append(entries, p.editor.Address(id), hook.I64(0), hook.I64(origin))
		}
		if t := p.typeOfVariable(id); t != nil && p.savings.Registrations.keep(objects.has(id)) {
			p.editor.Isolate(id, abi.Granule)
			entries = append(entries, p.editor.Address(id), hook.I64(p.m.Type(g.Type).Size), p.declared(id, t))
		}
	}
	return entries
}

// typeOfVariable returns nil unless a global is a variable that can be registered.
func (p *Program) typeOfVariable(id ir.ID) *srctype.Type {
	g := &p.m.Globals[id]
	// The variables of a section may be walked as one array, and _ZT starts the compiler's own tables.
	if g.Kind != ir.Variable || g.Section != "" || p.m.Type(g.Type).Size == 0 || strings.HasPrefix(g.Name, "_ZT") {
		return nil
	}
	t := p.r.SiteType(id)
	if t == nil || g.Constant && t.Innermost().IsByte() {
		return nil
	}
	return t
}

// functionsReaching returns the functions whose signature some check may ask for.
func (p *Program) functionsReaching(guards []guard) map[ir.ID]bool {
	called := map[ir.ID]bool{}
	anyEscaped := !p.r.Closed()
	for _, g := range guards {
		if g.Kind == analysis.CallGuard {
			call := p.r.Callees(g.At)
			anyEscaped = anyEscaped || call.External
			for _, callee := range call.Callees {
				called[callee] = true
			}
		}
	}
	for _, frame := range p.frames {
		if id := frame.Function.ID; anyEscaped && p.r.Escaped(id) {
			called[id] = true
		}
	}
	return called
}

// listThreadLocals returns the address of a function that registers the variables of one thread.
func (p *Program) listThreadLocals(objects *objectSet) constant.Constant {
	_, address := p.editor.Procedure(func(c hook.Code) {
		for id := range ir.ID(len(p.m.Globals)) {
			g := &p.m.Globals[id]
			if !g.Thread || !survey.HasAddress(p.m, id) {
				continue
			}
			if t := p.typeOfVariable(id); t != nil && p.savings.Registrations.keep(objects.has(id)) {
				p.editor.Isolate(id, abi.Granule)
				c.Hook("thread_local", c.Object(id), hook.I64(p.m.Type(g.Type).Size), p.descriptor.address, p.declared(id, t))
			}
		}
		if p.opts.Verify {
			verify.RegisterThreadLocals(p.editor, c)
		}
	})
	return address
}
