package survey

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// FirstUses returns instructions of which one runs before any other use of an alloca. A variable that
// only a rare branch needs can be registered there, and not each time that its scope is entered.
// It returns nil if one of them is in a loop that the start of the variable's life is not in.
func (frame *Frame) FirstUses(alloca ir.ID) []ir.ID {
	const most = 8
	f := frame.Function
	life := frame.Lifetimes[alloca]
	if !frame.Unoptimized || len(life.Starts) > 1 || frame.IsDynamic(alloca) {
		return nil
	}
	frame.indexUses()
	home := int32(0)
	if len(life.Starts) == 1 {
		home = f.BlockOf(int32(life.Starts[0] - f.First))
	}

	var first []ir.ID
	for _, use := range frame.uses[alloca] {
		block := f.BlockOf(int32(use - f.First))
		precedes := func(other ir.ID) bool { return frame.cfg.Dominates(f.BlockOf(int32(other-f.First)), block) }
		if slices.Contains(life.Starts, use) || slices.Contains(life.Ends, use) || slices.ContainsFunc(first, precedes) {
			continue
		}
		returns := func(next int32) bool { return next != home && frame.cfg.Reaches(next, block, home) }
		inLoop := block != home && slices.ContainsFunc(frame.cfg.Successors(block), returns)
		if inLoop || len(first) == most || !mayPrecede(&f.Instrs[use-f.First]) {
			return nil
		}
		first = append(first, use)
	}
	return first
}

// mayPrecede reports whether a call may be put in front of a use, in order to come before all that
// the use leads to. With typed pointers, a cast is also how an alloca gets to its lifetime marker.
func mayPrecede(use *ir.Instr) bool { return use.Op != ir.OpPhi && use.Op != ir.OpBitCast }

func (frame *Frame) indexUses() {
	if frame.uses != nil {
		return
	}
	f := frame.Function
	frame.cfg = ir.NewCFG(f)
	frame.uses = map[ir.ID][]ir.ID{}
	for i := range f.Instrs {
		for _, v := range f.Operands(&f.Instrs[i]) {
			if v.Kind == ir.InstrValue && f.Instrs[v.N].Op == ir.OpAlloca {
				alloca := f.First + ir.ID(v.N)
				frame.uses[alloca] = append(frame.uses[alloca], f.First+ir.ID(i))
			}
		}
	}
}
