package ir

import "strings"

// OperandTypeText returns the type of operand i of an instruction as a file with typed pointers
// spells it, without attributes. The operand must be a callee, or be written with its type.
func (m *Module) OperandTypeText(id ID, i int) string {
	f, in := m.Instr(id)
	typed, _ := m.OperandText(id, i)
	if i > 0 || !in.Op.IsCall() {
		return f.reparser(typed.Start).typeText()
	}
	var params []string
	signature := m.Type(in.Elem)
	for j := range signature.Fields {
		params = append(params, m.OperandTypeText(id, 1+j))
	}
	if signature.Variadic {
		params = append(params, "...")
	}
	return m.TypeText(id) + " (" + strings.Join(params, ", ") + ")*"
}
