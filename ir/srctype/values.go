package srctype

import (
	"cmp"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// A View is what the source declares a pointer to point into. For &shape->corner.y, Outer is the type
// of *shape and Inner that of corner. The zero View knows nothing.
type View struct {
	Outer  *Type // the largest type that is known to lie around the pointer
	Offset int64 // in Outer, with each variable index taken as 0; arithmetic on bytes can lead outside
	Inner  *Type // the struct that the last member was taken of, or else Outer
	Within int64 // the offset in Inner
	Member bool  // it is the address of a member of Inner, even if Within is 0
	Void   bool  // it is declared as void *, or is one of several pointers in a union; Outer is nil

	choices *[]*Type // what the pointers in that union point to
}

// ViewOf returns the view of a pointer to the start of t.
func ViewOf(t *Type) View { return View{Outer: t, Inner: t, Void: t == nil} }

// Known reports whether the pointer has a declared type, even if that is void *.
func (v View) Known() bool { return v.Outer != nil || v.Void }

// Choices returns what the pointer may be declared to point to, if it is one of several in a union.
func (v View) Choices() []*Type {
	if v.choices == nil {
		return nil
	}
	return slices.Clip(*v.choices)
}

// Shifted returns the view of a pointer that lies some bytes further.
func (v View) Shifted(bytes int64) View {
	if v.Outer == nil || bytes == 0 {
		return v
	}
	v.Offset += bytes
	v.Within += bytes
	if v.Within < 0 || v.Within >= v.Inner.Size {
		v.Inner = v.Outer
		v.Within = v.Offset
	}
	return v
}

// Pointee returns the type that the source would say the pointer points to, or nil.
func (v View) Pointee() *Type {
	if v.Within == 0 && !v.Member {
		return v.Inner
	}
	return v.Inner.Find(v.Within, func(t *Type) bool { return t != v.Inner })
}

// Scalar returns the declared type of the scalar that an access through the pointer touches, or nil.
func (v View) Scalar(want Scalar) *Type {
	return v.Inner.Find(v.Within, func(t *Type) bool { return t.IsScalar() && want.Matches(t) })
}

// Values holds the declared types of the pointers of one function.
//
// Unoptimised code keeps each variable in an alloca that debug info describes, and names the struct in
// each GEP. In optimised code, debug records tie values to variables, and GEPs add plain bytes.
type Values struct {
	// Unoptimized tells that the instructions are as the front end wrote them.
	Unoptimized bool

	table     *Table
	f         *ir.Function
	trusted   bool            // the names of IR structs are those of the source
	params    []View          // by parameter
	slots     []int32         // by instruction: an index into views, plus 1
	views     []View          // of the instructions that yield a pointer
	declared  map[int64]View  // by instruction: what debug records say
	casts     map[int32]*Type // by GEP
	passed    []*Type         // see passedRecords; made on demand
	variables []bool          // by instruction, as far as the last alloca
}

// Values returns the declared types of the values of f.
func (tb *Table) Values(f *ir.Function) *Values {
	lazy := &tb.values[f.ID]
	lazy.once.Do(func() { lazy.values = newValues(tb, f) })
	return lazy.values
}

// Constants returns the declared types of globals and of constant expressions.
func (tb *Table) Constants() *Values { return &Values{table: tb, f: &ir.Function{ID: ir.NoID}} }

func newValues(tb *Table, f *ir.Function) *Values {
	vs := &Values{
		table:    tb,
		f:        f,
		trusted:  tb.trustsNames(f),
		params:   make([]View, len(f.Params)),
		slots:    make([]int32, len(f.Instrs)),
		declared: map[int64]View{},
	}
	vs.findVariables()
	vs.readRecords()
	if vs.Unoptimized {
		vs.findParams()
	}
	isPointer := func(i int) bool { return tb.m.Type(f.Instrs[i].Type).Kind == ir.TypePointer }
	pointers := 0
	for i := range f.Instrs {
		if isPointer(i) {
			pointers++
		}
	}
	vs.views = slices.Grow(vs.views, pointers)
	for i := range f.Instrs {
		if isPointer(i) {
			vs.instr(int32(i), maxDepth)
		}
	}
	vs.declared = nil
	return vs
}

// View returns what a value of the function is declared to point into.
func (vs *Values) View(v ir.Value) View {
	if v.Kind == ir.InstrValue && vs.slots[v.N] == 0 {
		return View{}
	}
	return vs.view(v, maxDepth)
}

// Cast returns the type that the GEP at an index of the function's instructions takes its base for, if
// the base is not declared to point to one. For "((struct user *)p)->name" that is struct user.
func (vs *Values) Cast(index int32) *Type { return vs.casts[index] }

// Confuses reports whether a GEP that is taken for one of two structs may as well be of the other. The
// IR tells structs of one shape apart only by name, if they have one and no linker has merged them.
func (vs *Values) Confuses(a, b *Type) bool {
	if !a.Is(Struct) || !b.Is(Struct) || a.Size != b.Size || vs.trusted && a.Name() != b.Name() {
		return false
	}
	for offset, scalar := range a.Scalars() {
		if b.Find(offset, Scalar{scalar.Kind, scalar.Size}.Matches) == nil {
			return false
		}
	}
	return true
}

// IsVariable reports whether v is an alloca that is only loaded and stored, as a whole.
func (vs *Values) IsVariable(v ir.Value) bool {
	return v.Kind == ir.InstrValue && v.N < int64(len(vs.variables)) && vs.variables[v.N]
}

// findVariables also tells whether the function is optimised, since no optimiser leaves such allocas.
func (vs *Values) findVariables() {
	f := vs.f
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if in.Op == ir.OpAlloca && len(f.Operands(in)) == 0 && ScalarOf(vs.table.m.Type(in.Elem)).Kind != Other {
			vs.variables = append(vs.variables, make([]bool, i+1-len(vs.variables))...)
			vs.variables[i] = true
		}
	}
	for i := 0; i < len(f.Instrs) && len(vs.variables) > 0; i++ {
		in := &f.Instrs[i]
		for k, operand := range f.Operands(in) {
			if vs.IsVariable(operand) && !vs.usesAsVariable(in, k) {
				vs.variables[operand.N] = false
			}
		}
	}
	vs.Unoptimized = f.OptNone || slices.Contains(vs.variables, true)
	if !vs.Unoptimized && (savesParameter(f) || !slices.ContainsFunc(f.Params, isInRegister)) {
		vs.Unoptimized = vs.table.unoptimizedFiles()[vs.table.m.Globals[f.ID].File]
	}
}

func isInRegister(param ir.Param) bool { return param.ByVal == ir.NoType }

// savesParameter reports whether a function starts by storing a parameter, as the front end does.
func savesParameter(f *ir.Function) bool {
	if f.Instrs[0].Op != ir.OpAlloca {
		return false
	}
	for i := range f.Blocks[0].End {
		if in := &f.Instrs[i]; in.Op == ir.OpStore {
			return f.Operands(in)[0].Kind == ir.ParamValue || f.Operands(in)[0].IsZero()
		}
	}
	return false
}

// fileVerdicts tells for each file whether most of its functions start as the front end wrote them.
type fileVerdicts []bool

func (tb *Table) unoptimizedFiles() fileVerdicts {
	return ir.Derived(tb.m, func() fileVerdicts {
		balance := make([]int, len(tb.m.Files))
		for i := range tb.m.Globals {
			switch g := &tb.m.Globals[i]; {
			case g.Body == nil:
			case savesParameter(g.Body):
				balance[g.File]++
			case len(g.Body.Params) > 0:
				balance[g.File]--
			}
		}
		verdicts := make(fileVerdicts, len(balance))
		for i := range balance {
			verdicts[i] = balance[i] > 0
		}
		return verdicts
	})
}

// usesAsVariable reports whether an instruction only reads or writes the alloca that is its operand k.
func (vs *Values) usesAsVariable(in *ir.Instr, k int) bool {
	operands := vs.f.Operands(in)
	held := vs.f.Instrs[operands[k].N].Elem
	switch {
	case in.Flags&ir.Volatile != 0:
		return false
	case in.Op == ir.OpLoad:
		return in.Type == held
	case in.Op == ir.OpStore:
		return k == 1 && operands[0].Type == held
	case in.Op == ir.OpCall && operands[0].Kind == ir.GlobalValue:
		return isLifetimeMarker(vs.table.m.Globals[operands[0].N].Name)
	default:
		return false
	}
}

func (vs *Values) readRecords() {
	for _, variable := range vs.table.m.Variables(vs.f) {
		v := variable.Value
		if !variable.Plain || variable.Type == nil || v.Kind != ir.InstrValue && v.Kind != ir.ParamValue {
			continue
		}
		if !variable.Address && variable.Type.Kind != ir.DebugPointer {
			continue
		}
		t := vs.table.Of(variable.Type)
		if !variable.Address {
			t = t.Elem()
		}
		// The first variable that holds a value has its declared type. Later ones may be casts.
		if v.Kind == ir.ParamValue {
			if !vs.params[v.N].Known() {
				vs.params[v.N] = ViewOf(t)
			}
		} else if _, known := vs.declared[v.N]; !known && (variable.Address || vs.f.Instrs[v.N].Op != ir.OpAlloca) {
			vs.declared[v.N] = ViewOf(t)
		}
	}
}

// findParams gives each parameter the type of the variable that the entry block saves it in.
func (vs *Values) findParams() {
	for i := range vs.f.Blocks[0].End {
		in := &vs.f.Instrs[i]
		if in.Op != ir.OpStore {
			continue
		}
		operands := vs.f.Operands(in)
		if v := operands[0]; v.Kind == ir.ParamValue && !vs.params[v.N].Known() {
			vs.params[v.N] = vs.loaded(vs.view(operands[1], maxDepth), v.Type)
		}
	}
}

// loaded returns the view of the pointer that is stored at an address.
func (vs *Values) loaded(address View, value ir.TypeID) View {
	if vs.table.m.Type(value).Kind != ir.TypePointer {
		return View{}
	}
	// The members of a union may be pointers of several types, and a load does not tell which it means.
	var first *Type
	var choices []*Type
	address.Inner.Find(address.Within, func(t *Type) bool {
		switch {
		case t.Kind != Pointer || t == first:
		case first == nil:
			first = t
		default:
			choices = append(choices, t.elem)
		}
		return false
	})
	switch {
	case first == nil || first.Coarse:
		return View{}
	case choices != nil:
		all := slices.Concat(choices, []*Type{first.elem})
		return View{Void: true, choices: &all}
	default:
		return ViewOf(first.elem)
	}
}

func (vs *Values) view(v ir.Value, depth int) View {
	switch v.Kind {
	case ir.ParamValue:
		return vs.params[v.N]
	case ir.InstrValue:
		return vs.instr(int32(v.N), depth)
	case ir.GlobalValue:
		return ViewOf(vs.table.OfGlobal(ir.ID(v.N)))
	case ir.ConstValue:
		c := vs.table.m.Const(v)
		if c.Op == ir.OpBitCast || c.Op == ir.OpAddrSpaceCast {
			return vs.view(c.Operands[0], depth)
		}
		if c.Op == ir.OpGEP {
			view, _ := vs.element(vs.view(c.Operands[0], depth), c.Elem, c.Operands[1:])
			return view
		}
	default:
	}
	return View{}
}

func (vs *Values) instr(index int32, depth int) View {
	if vs.slots[index] == 0 {
		if depth == 0 {
			return View{}
		}
		// The slot is taken first, so that a phi in a loop finds an unknown view for itself.
		vs.views = append(vs.views, View{})
		vs.slots[index] = int32(len(vs.views))
		view := vs.compute(index, depth-1)
		if declared, ok := vs.declared[int64(index)]; ok && !view.Known() {
			view = declared
		}
		vs.views[vs.slots[index]-1] = view
	}
	return vs.views[vs.slots[index]-1]
}

func (vs *Values) compute(index int32, depth int) View {
	in := &vs.f.Instrs[index]
	operands := vs.f.Operands(in)
	switch in.Op {
	case ir.OpAlloca:
		if declared, ok := vs.declared[int64(index)]; ok {
			return declared
		}
		return ViewOf(vs.temporary(in.Elem))
	case ir.OpLoad:
		if t, offset := vs.table.Tagged(in.TBAA); t.Is(Struct) && !t.Coarse {
			return vs.loaded(ViewOf(t).Shifted(offset), in.Type)
		}
		return vs.loaded(vs.view(operands[0], depth), in.Type)
	case ir.OpGEP:
		view, cast := vs.element(vs.view(operands[0], depth), in.Elem, operands[1:])
		if cast != nil {
			if vs.casts == nil {
				vs.casts = map[int32]*Type{}
			}
			vs.casts[index] = cast
		}
		return view
	case ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpFreeze:
		return vs.view(operands[0], depth)
	case ir.OpPhi:
		return vs.common(operands, depth)
	case ir.OpSelect:
		return vs.common(operands[1:], depth)
	case ir.OpCall, ir.OpInvoke:
		return vs.result(in, depth)
	default:
		return View{}
	}
}

// temporary returns the type of an alloca that is no variable. A lambda has no name to find it by, but
// some function that is called takes it.
func (vs *Values) temporary(id ir.TypeID) *Type {
	t := vs.table.Record(vs.f, id)
	if !t.Is(Struct) || !t.Coarse || !vs.trusted || vs.table.m.Type(id).Name == "" {
		return t
	}
	if vs.passed == nil {
		vs.passed = vs.passedRecords()
	}
	return cmp.Or(only(vs.passed, func(passed *Type) bool { return vs.table.madeFrom(id, passed, true) }), t)
}

// passedRecords returns the structs that the functions which this one calls take or point to.
func (vs *Values) passedRecords() []*Type {
	records := []*Type{}
	for i := range vs.f.Instrs {
		in := &vs.f.Instrs[i]
		if !in.Op.IsCall() || vs.f.Callee(in).Kind != ir.GlobalValue {
			continue
		}
		signature := vs.table.OfGlobal(ir.ID(vs.f.Callee(in).N)).Signature()
		for k := 0; signature != nil && k < len(signature.Params); k++ {
			t := signature.Params[k]
			if t.Is(Pointer) {
				t = t.elem
			}
			if t.Is(Struct) && !t.Coarse && !slices.Contains(records, t) {
				records = append(records, t)
			}
		}
	}
	return records
}

// common returns the view that all the pointers among some operands have.
func (vs *Values) common(operands []ir.Value, depth int) View {
	var common View
	for _, v := range operands {
		if v.Kind == ir.BlockValue || v.Kind == ir.ZeroValue || v.Kind == ir.UndefValue {
			continue
		}
		view := vs.view(v, depth)
		if !view.Known() || common.Known() && view != common {
			return View{}
		}
		common = view
	}
	return common
}

func (vs *Values) result(call *ir.Instr, depth int) View {
	callee := vs.f.Callee(call)
	if callee.Kind == ir.GlobalValue && isThreadLocalAddress(vs.table.m.Globals[callee.N].Name) && len(vs.f.Args(call)) == 1 {
		return vs.view(vs.f.Args(call)[0], depth)
	}
	signature := vs.view(callee, depth).Outer.Signature()
	if signature == nil || !signature.Result.Is(Pointer) || signature.Result.Coarse {
		return View{}
	}
	return ViewOf(signature.Result.elem)
}
