package rewrite

import "github.com/dsa-analysis/dsa/ir"

// splitEdges gives the code behind each invoke a block of its own, since the normal successor may
// have other predecessors.
func (e *Editor) splitEdges() []ir.Edit {
	var edits []ir.Edit
	relabel := func(id ir.ID, operand int, label string) {
		_, bare := e.m.OperandText(id, operand)
		edits = append(edits, ir.Edit{Start: bare.Start, End: bare.End, Text: "%" + label})
	}
	for id, c := range e.edges {
		f, invoke := e.m.Instr(id)
		normal := len(f.Operands(invoke)) - 2
		block := "\n\n" + c.label + ":" + indent + c.text() + indent + "br label " + e.Operand(id, normal)
		edits = append(edits, ir.Edit{Start: invoke.Span.End, End: invoke.Span.End, Text: block})
		relabel(id, normal, c.label)

		for i := f.Blocks[f.Operands(invoke)[normal].N].Start; f.Instrs[i].Op == ir.OpPhi; i++ {
			for j, v := range f.Operands(&f.Instrs[i]) {
				if v.Kind == ir.BlockValue && f.First+ir.ID(f.Blocks[v.N].End-1) == id {
					relabel(f.First+ir.ID(i), j, c.label)
				}
			}
		}
	}
	return edits
}
