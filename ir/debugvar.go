package ir

// A DebugVar ties a source variable to a value.
type DebugVar struct {
	Name    string
	Type    *DebugType // may be nil
	Value   Value
	Address bool // Value points to the variable, rather than being its value
	Plain   bool // no DIExpression comes between the two, such as a fragment or an offset
	Line    int
	Arg     int   // its place among the source parameters, from 1; 0 for any other variable
	At      int32 // the index of the instruction before which the tie is made

	module      *Module
	node, scope MD
}

// Position returns where v is declared.
func (v DebugVar) Position() Position {
	if v.node == 0 {
		return Position{}
	}
	return *v.module.scope(v.node, maxNesting)
}

// Function returns the function that declares v, as [Position] names it, or "" for a true global.
func (v DebugVar) Function() string {
	if v.scope == 0 {
		return ""
	}
	return v.module.scope(v.scope, maxNesting).Function
}

// Variables returns what the debug records and llvm.dbg.* calls of f say, in their order. It covers
// the variables of inlined functions, and leaves out those that are undefined or made of several values.
func (m *Module) Variables(f *Function) []DebugVar {
	if len(f.records) == 0 {
		return nil
	}
	variables := make([]DebugVar, len(f.records))
	for i, r := range f.records {
		v := &variables[i]
		*v = *m.variable(r.variable)
		v.Value = r.value
		v.Address = r.address
		v.Plain = r.plain
		v.At = r.at
	}
	return variables
}

// GlobalVariable returns the source variable of a global, if debug info names one.
func (m *Module) GlobalVariable(id ID) (DebugVar, bool) {
	g := &m.Globals[id]
	md, plain := m.globalVariable(g.Dbg)
	if md == 0 {
		return DebugVar{}, false
	}
	v := *m.variable(md)
	v.Value = Value{Kind: GlobalValue, N: int64(id)}
	v.Address = true
	v.Plain = plain
	return v, true
}

// globalVariable returns the variable that the !dbg attachment of a global names, or 0.
func (m *Module) globalVariable(attachment MD) (variable MD, plain bool) {
	n := m.debugNode(attachment)
	if n.kind != "DIGlobalVariableExpression" {
		return 0, false
	}
	return n.variable, n.expr == 0 || m.fileOf(n.expr).isEmptyExpression(n.expr)
}

func (m *Module) variable(md MD) *DebugVar {
	return m.debug.variables.Get(md, func(md MD) *DebugVar {
		n := m.debugNode(md)
		return &DebugVar{Name: n.name, Type: m.debugType(n.typ), Line: n.line, Arg: n.arg, module: m, node: md, scope: n.scope}
	})
}

// Signature returns the source types of a function's result and parameters, if debug info has them.
// The result is nil for void, and a last parameter that is nil stands for "...". The calling
// convention and the optimiser add, split and drop parameters, so these need not match the IR's:
// [Module.Variables] tells which IR parameter holds which variable.
func (m *Module) Signature(id ID) (result *DebugType, params []*DebugType, ok bool) {
	t := m.FunctionType(id)
	if t == nil {
		return nil, nil, false
	}
	types := t.Signature()
	if len(types) == 0 {
		return nil, nil, false
	}
	return types[0], types[1:], true
}

// FunctionType returns the source type of a function, or nil if debug info has none.
func (m *Module) FunctionType(id ID) *DebugType {
	return m.debugType(m.debugNode(m.Globals[id].Dbg).typ)
}

// CastTypes returns the types that the compile unit of f lists apart from its variables, among them
// those that it casts to. Some may be nil. The caller must not change the slice.
func (m *Module) CastTypes(f *Function) []*DebugType {
	return m.debug.casts.Get(m.debugNode(m.Globals[f.ID].Dbg).unit, func(unit MD) []*DebugType {
		return m.debugTypes(m.debugNode(unit).elements)
	})
}

// FunctionName returns the name that the source gives a function, without scopes and parameters, or
// "" if debug info has none.
func (m *Module) FunctionName(id ID) string { return m.debugNode(m.Globals[id].Dbg).name }
