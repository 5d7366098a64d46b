package rewrite

import "github.com/dsa-analysis/dsa/ir"

// An edge is a new block between an invoke and its normal successor. The code behind an invoke needs
// one, since that successor may have other predecessors.
type edge struct {
	label string
	code  string
}

// splitEdges returns the edits that add the edges.
func (e *Editor) splitEdges() []ir.Edit {
	var edits []ir.Edit
	for id, added := range e.edges {
		f, invoke := e.m.Instr(id)
		normal := len(f.Operands(invoke)) - 2
		block := "\n\n" + added.label + ":" + added.code + indent + "br label " + e.Operand(id, normal)
		edits = append(edits, ir.Edit{Start: invoke.Span.End, End: invoke.Span.End, Text: block})
		edits = append(edits, e.relabel(id, normal, added.label))

		// The phis of the successor are now reached from the new block.
		from := int64(f.BlockOf(int32(id - f.First)))
		successor := f.Blocks[f.Operands(invoke)[normal].N]
		for i := successor.Start; f.Instrs[i].Op == ir.OpPhi; i++ {
			for j, v := range f.Operands(&f.Instrs[i]) {
				if v.Kind == ir.BlockValue && v.N == from {
					edits = append(edits, e.relabel(f.First+ir.ID(i), j, added.label))
				}
			}
		}
	}
	return edits
}

func (e *Editor) relabel(id ir.ID, operand int, label string) ir.Edit {
	_, bare := e.m.OperandText(id, operand)
	return ir.Edit{Start: bare.Start, End: bare.End, Text: "%" + label}
}
