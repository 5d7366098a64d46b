package prune

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// TypeART's own pass counts pushes in a variable that starts at zero. Behind each straight run of k
// pushes it adds k, and a pop takes the variable's value:
//
//	call void @__typeart_alloc_stack(ptr %a, ...)
//	call void @__typeart_alloc_stack(ptr %b, ...)
//	%old = load i32, ptr %counter
//	%sum = add i32 2, %old
//	store i32 %sum, ptr %counter
//	...
//	%n = load i32, ptr %counter
//	call void @__typeart_leave_scope(i32 %n)

// counters is such variables of one function. Its keys are the indices of instructions.
type counters struct {
	*scope
	allocas    map[int64]bool
	sums       map[int64]bool   // the additions
	increments map[int32]*tally // the constants in those, by the store of the sum
}

// noInstr is the index of no instruction.
const noInstr = -1

// counterTallies returns the constants that are added to the counters, if those count all pushes.
func (s *scope) counterTallies(cfg *ir.CFG) ([]*tally, bool) {
	k := counters{scope: s, allocas: map[int64]bool{}, sums: map[int64]bool{}, increments: map[int32]*tally{}}
	for _, pop := range s.pops {
		k.allocas[s.loadedFrom(pop.arg(pop.pop))] = true
	}
	if k.allocas[noInstr] || !k.findIncrements() || !k.usedOnlyToCount() {
		return nil, false
	}

	var tallies []*tally
	counted := 0
	for _, run := range straightRuns(s.f, cfg) {
		var pushes []*call
		for _, i := range run {
			c := s.calls[i]
			switch t := k.increments[i]; {
			case c != nil && c.push:
				pushes = append(pushes, c)
			case c != nil && pushes != nil: // a pop comes before they are counted
				return nil, false
			case t != nil:
				added, _ := constant(s.f.Operands(&s.f.Instrs[t.index])[t.operand])
				if added != int64(len(pushes)) {
					return nil, false
				}
				t.pushes = pushes
				tallies = append(tallies, t)
				counted += len(pushes)
				pushes = nil
			}
		}
	}
	return tallies, counted == len(s.pushes) && len(tallies) == len(k.increments)
}

// instr returns the instruction that v is, if it has that opcode.
func (s *scope) instr(v ir.Value, op ir.Opcode) *ir.Instr {
	if v.Kind == ir.InstrValue && s.f.Instrs[v.N].Op == op {
		return &s.f.Instrs[v.N]
	}
	return nil
}

// loadedFrom returns the index of the alloca that v is loaded from, or noInstr.
func (s *scope) loadedFrom(v ir.Value) int64 {
	if load := s.instr(v, ir.OpLoad); load != nil && s.instr(s.f.Operands(load)[0], ir.OpAlloca) != nil {
		return s.f.Operands(load)[0].N
	}
	return noInstr
}

func (k counters) isCounter(v ir.Value) bool { return v.Kind == ir.InstrValue && k.allocas[v.N] }

// findIncrements reports whether each store to a counter either zeroes it or adds a constant to it.
func (k counters) findIncrements() bool {
	for i := range k.f.Instrs {
		operands := k.f.Operands(&k.f.Instrs[i])
		if k.f.Instrs[i].Op != ir.OpStore || !k.isCounter(operands[1]) || operands[0].IsZero() {
			continue
		}
		sum, counter := operands[0], operands[1]
		add := k.instr(sum, ir.OpAdd)
		if add == nil || k.sums[sum.N] {
			return false
		}
		terms := k.f.Operands(add)
		added := slices.IndexFunc(terms, func(v ir.Value) bool { return v.Kind == ir.IntValue || v.IsZero() })
		if added < 0 || k.loadedFrom(terms[1-added]) != counter.N {
			return false
		}
		k.sums[sum.N] = true
		k.increments[int32(i)] = &tally{index: int32(sum.N), operand: added}
	}
	return true
}

// usedOnlyToCount reports whether nothing but the pops would notice a lower count.
func (k counters) usedOnlyToCount() bool {
	for i := range k.f.Instrs {
		for operand := range k.f.Operands(&k.f.Instrs[i]) {
			if !k.isHarmlessUse(int32(i), operand) {
				return false
			}
		}
	}
	return true
}

func (k counters) isHarmlessUse(index int32, operand int) bool {
	in := &k.f.Instrs[index]
	operands := k.f.Operands(in)
	switch v := operands[operand]; {
	case k.isCounter(v):
		marksLifetime := strings.HasPrefix(k.m.CalleeName(k.f, in), "llvm.lifetime.")
		return in.Op == ir.OpLoad || in.Op == ir.OpStore && operand == 1 || marksLifetime
	case v.Kind == ir.InstrValue && k.sums[v.N]:
		return k.increments[index] != nil
	case k.allocas[k.loadedFrom(v)]:
		testsForZero := in.Op == ir.OpICmp && operands[1-operand].IsZero()
		return k.sums[int64(index)] || k.isPop(index) || testsForZero && k.guardsPop(index)
	default:
		return true
	}
}

func (s *scope) isPop(index int32) bool { return s.calls[index] != nil && !s.calls[index].push }

// guardsPop reports whether the comparison at an index is followed by a branch around a block that
// only pops.
func (s *scope) guardsPop(index int32) bool {
	branch := &s.f.Instrs[index+1]
	operands := s.f.Operands(branch)
	if branch.Op != ir.OpBr || operands[0].Kind != ir.InstrValue || operands[0].N != int64(index) {
		return false
	}
	return slices.ContainsFunc(operands[1:], func(destination ir.Value) bool {
		block := s.f.Blocks[destination.N]
		first := block.Start
		for s.f.Instrs[first].Op == ir.OpLoad {
			first++
		}
		return s.isPop(first) && block.End-first <= 2
	})
}

// straightRuns returns the instructions of f in runs that are entered only at their start, and left
// only at their end or by an exception. TypeART turns calls into invokes, so a run may span blocks.
func straightRuns(f *ir.Function, cfg *ir.CFG) (runs [][]int32) {
	next := map[int32]int32{}
	continues := map[int32]bool{}
	for block := range int32(len(f.Blocks)) {
		last := f.Terminator(block)
		operands := f.Operands(last)
		var successor int32
		switch {
		case last.Op == ir.OpInvoke:
			successor = int32(operands[len(operands)-2].N)
		case last.Op == ir.OpBr && len(operands) == 1:
			successor = int32(operands[0].N)
		default:
			continue
		}
		if len(cfg.Predecessors(successor)) == 1 {
			next[block] = successor
			continues[successor] = true
		}
	}

	for head := range int32(len(f.Blocks)) {
		var run []int32
		for block, more := head, !continues[head]; more; block, more = next[block] {
			for i := f.Blocks[block].Start; i < f.Blocks[block].End; i++ {
				run = append(run, i)
			}
		}
		runs = append(runs, run)
	}
	return runs
}
