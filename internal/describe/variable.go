package describe

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// Contents returns the values that f stores in each alloca that the analysis took for plain values,
// by the index of the alloca. No graph has a node for such an alloca.
func (p *Program) Contents(f *ir.Function) map[int64][]ir.Value {
	contents := map[int64][]ir.Value{}
	for i := range f.Instrs {
		switch in := &f.Instrs[i]; in.Op {
		case ir.OpAlloca:
			if site := p.Site(f.First + ir.ID(i)); site != nil && site.Variable {
				contents[int64(i)] = nil
			}
		case ir.OpStore:
			operands := f.Operands(in)
			base := p.Module().Decompose(f, operands[1]).Base
			if stored, ok := contents[base.N]; ok && base.Kind == ir.InstrValue {
				contents[base.N] = append(stored, operands[0])
			}
		default:
		}
	}
	return contents
}

// Holders returns the names of the source variables that hold each value of f. The keys have no type.
func (p *Program) Holders(f *ir.Function) map[ir.Value][]string {
	holders := map[ir.Value][]string{}
	contents := p.Contents(f)
	for _, v := range p.Module().Variables(f) {
		if !v.Plain || v.Name == "" {
			continue
		}
		values := []ir.Value{v.Value}
		if v.Address {
			if v.Value.Kind != ir.InstrValue {
				continue
			}
			values = contents[v.Value.N]
		}
		for _, value := range values {
			value.Type = ir.NoType
			if !slices.Contains(holders[value], v.Name) {
				holders[value] = append(holders[value], v.Name)
			}
		}
	}
	return holders
}
