package ir

import "sort"

// NumIDs returns the number of globals and instructions.
func (m *Module) NumIDs() int { return m.numIDs }

// Instr returns an instruction and its function, or nil and nil if id names a global.
func (m *Module) Instr(id ID) (*Function, *Instr) {
	if int(id) < len(m.Globals) {
		return nil, nil
	}
	f := m.bodies[sort.Search(len(m.bodies), func(i int) bool { return m.bodies[i].First > id })-1]
	return f, &f.Instrs[id-f.First]
}

// Span returns where a global or an instruction is written. The span runs from its first token to
// its last, so it holds an instruction's metadata attachments and a function's body.
func (m *Module) Span(id ID) (*File, Span) {
	if f, in := m.Instr(id); f != nil {
		return m.Files[m.Globals[f.ID].File], in.Span
	}
	g := &m.Globals[id]
	return m.Files[g.File], g.Span
}

// Text returns the text of a global or an instruction.
func (m *Module) Text(id ID) string {
	file, s := m.Span(id)
	return file.Text[s.Start:s.End]
}

// Const returns the constant that v, a ConstValue, stands for.
func (m *Module) Const(v Value) *Const { return &m.consts[v.N>>32][uint32(v.N)] }

// Bytes returns the contents of an OpString constant.
func (c *Const) Bytes() string { return unescape(c.Text) }

// Operands returns the operands of in, an instruction of f.
func (f *Function) Operands(in *Instr) []Value {
	end := in.first + in.count
	return f.operands[in.first:end:end]
}

// Callee returns what a call, invoke or callbr calls.
func (f *Function) Callee(in *Instr) Value { return f.operands[in.first] }

// Args returns the arguments of a call, invoke or callbr.
func (f *Function) Args(in *Instr) []Value {
	args := f.Operands(in)[1:]
	n := len(args)
	switch in.Op {
	case OpInvoke:
		n -= 2
	case OpCallBr:
		for n > 0 && args[n-1].Kind == BlockValue {
			n--
		}
	default:
	}
	return args[:n:n]
}

// A callExtra holds what few calls have.
type callExtra struct {
	bundled uint32         // the number of bundle operands; they follow the call's own
	byVal   map[int]TypeID // by argument
}

// Bundles returns the operands of all the operand bundles of a call, invoke or callbr.
func (f *Function) Bundles(in *Instr) []Value {
	start := in.first + in.count
	end := start + f.extras[in.first].bundled
	return f.operands[start:end:end]
}

// ByVal returns the type that byval, inalloca or preallocated names on a call's argument, or NoType.
func (f *Function) ByVal(in *Instr, arg int) TypeID { return f.extras[in.first].byVal[arg] }
