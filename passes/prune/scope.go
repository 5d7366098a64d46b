package prune

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A pop undoes the last n pushes of its thread, whoever made them. So a push can go only together
// with the constant that counts it.

// A tally is a constant operand, of an addition or of a pop, that counts some pushes.
type tally struct {
	at      ir.ID
	operand int
	pushes  []*call
}

// A scope is the pushes and pops of one function.
type scope struct {
	m     *ir.Module
	f     *ir.Function
	calls map[int32]*call // by the index of the instruction
	pops  []*call
	count int // of the pushes

	tallies []*tally
}

// newScope takes the pushes and pops of one function, and reports whether it knows how each push is counted.
func newScope(m *ir.Module, calls []*call) (*scope, bool) {
	s := &scope{m: m, f: calls[0].f, calls: map[int32]*call{}}
	for _, c := range calls {
		if !c.direct {
			return s, false
		}
		s.calls[int32(c.at-s.f.First)] = c
		if c.push {
			s.count++
		} else {
			s.pops = append(s.pops, c)
		}
	}
	if len(s.pops) == 0 {
		return s, !slices.ContainsFunc(s.f.Instrs, func(in ir.Instr) bool { return exits(in.Op) })
	}
	return s, s.findIncrements() || s.findConstants()
}

func exits(op ir.Opcode) bool { return op == ir.OpRet || op == ir.OpResume }

// instr returns the instruction that v is, if it has that opcode.
func (s *scope) instr(v ir.Value, op ir.Opcode) *ir.Instr {
	if v.Kind == ir.InstrValue && s.f.Instrs[v.N].Op == op {
		return &s.f.Instrs[v.N]
	}
	return nil
}

// loaded returns the index of the alloca that v is loaded from, or -1.
func (s *scope) loaded(v ir.Value) int64 {
	if load := s.instr(v, ir.OpLoad); load != nil && s.instr(s.f.Operands(load)[0], ir.OpAlloca) != nil {
		return s.f.Operands(load)[0].N
	}
	return -1
}

// findIncrements handles pops that take their argument from a counter: a variable that starts at
// zero, and to which k is added behind each straight run of k pushes.
func (s *scope) findIncrements() bool {
	counters := map[int64]bool{}
	for _, c := range s.pops {
		counters[s.loaded(c.arg(c.pop))] = true
	}
	if counters[-1] {
		return false
	}
	increments, ok := s.increments(counters)
	if !ok {
		return false
	}
	var tallies []*tally
	counted, next := 0, s.straightEdges()
	for _, head := range heads(next) {
		var pushes []*call
		for b := head; b >= 0; b = next[b] {
			for i := s.f.Blocks[b].Start; i < s.f.Blocks[b].End; i++ {
				if c := s.calls[i]; c != nil && c.push {
					pushes = append(pushes, c)
				} else if t := increments[i]; t != nil {
					if k, _ := constant(s.f.Operands(&s.f.Instrs[t.at-s.f.First])[t.operand]); k != int64(len(pushes)) {
						return false
					}
					counted += len(pushes)
					t.pushes, pushes, tallies = pushes, nil, append(tallies, t)
				} else if c != nil && pushes != nil {
					return false
				}
			}
		}
	}
	if counted != s.count || len(tallies) != len(increments) {
		return false
	}
	s.tallies = tallies
	return true
}

// increments returns the additions to the counters, by the index of their store. It fails if a
// counter has any other use than to be zeroed, added to, compared with zero and given to a pop.
func (s *scope) increments(counters map[int64]bool) (map[int32]*tally, bool) {
	found, sums := map[int32]*tally{}, map[int64]bool{}
	isCounter := func(v ir.Value) bool { return v.Kind == ir.InstrValue && counters[v.N] }
	for i := range s.f.Instrs {
		in := &s.f.Instrs[i]
		operands := s.f.Operands(in)
		if in.Op != ir.OpStore || !isCounter(operands[1]) || isZero(operands[0]) {
			continue
		}
		add := s.instr(operands[0], ir.OpAdd)
		if add == nil || sums[operands[0].N] {
			return nil, false
		}
		terms := s.f.Operands(add)
		k := slices.IndexFunc(terms, func(v ir.Value) bool { _, ok := constant(v); return ok })
		if k < 0 || s.loaded(terms[1-k]) != operands[1].N {
			return nil, false
		}
		sums[operands[0].N] = true
		found[int32(i)] = &tally{at: s.f.First + ir.ID(operands[0].N), operand: k}
	}
	for i := range s.f.Instrs {
		in := &s.f.Instrs[i]
		operands := s.f.Operands(in)
		for j, v := range operands {
			allowed := true
			switch c := s.calls[int32(i)]; {
			case isCounter(v):
				allowed = in.Op == ir.OpLoad || in.Op == ir.OpStore && j == 1 || s.isLifetime(in)
			case v.Kind == ir.InstrValue && sums[v.N]:
				allowed = found[int32(i)] != nil
			case counters[s.loaded(v)]:
				allowed = sums[int64(i)] || c != nil && !c.push || in.Op == ir.OpICmp && isZero(operands[1-j]) && s.guardsPop(i)
			}
			if !allowed {
				return nil, false
			}
		}
	}
	return found, true
}

func (s *scope) isLifetime(in *ir.Instr) bool {
	return in.Op == ir.OpCall && s.f.Callee(in).Kind == ir.GlobalValue && strings.HasPrefix(s.m.Globals[s.f.Callee(in).N].Name, "llvm.lifetime.")
}

func isZero(v ir.Value) bool {
	n, ok := constant(v)
	return ok && n == 0
}

// guardsPop reports whether the comparison at an index is followed by a branch around a block that
// only pops.
func (s *scope) guardsPop(index int) bool {
	br := &s.f.Instrs[index+1]
	operands := s.f.Operands(br)
	if br.Op != ir.OpBr || operands[0].Kind != ir.InstrValue || operands[0].N != int64(index) {
		return false
	}
	return slices.ContainsFunc(operands[1:], func(dest ir.Value) bool {
		b := s.f.Blocks[dest.N]
		for i := b.Start; i < b.End; i++ {
			if op := s.f.Instrs[i].Op; op != ir.OpLoad {
				return s.calls[i] != nil && !s.calls[i].push && b.End-i <= 2
			}
		}
		return false
	})
}

// successors returns the blocks that may follow b.
func (s *scope) successors(b int) (blocks []int) {
	for _, v := range s.f.Operands(&s.f.Instrs[s.f.Blocks[b].End-1]) {
		if v.Kind == ir.BlockValue {
			blocks = append(blocks, int(v.N))
		}
	}
	return blocks
}

// straightEdges returns for each block the one that it alone leads to, and always does unless a call
// throws, or -1.
func (s *scope) straightEdges() []int {
	next, entries := make([]int, len(s.f.Blocks)), make([]int, len(s.f.Blocks))
	for b := range s.f.Blocks {
		for _, to := range s.successors(b) {
			entries[to]++
		}
	}
	for b, block := range s.f.Blocks {
		next[b] = -1
		op, to := s.f.Instrs[block.End-1].Op, s.successors(b)
		if (op == ir.OpInvoke || op == ir.OpBr && len(to) == 1) && entries[to[0]] == 1 {
			next[b] = to[0]
		}
	}
	return next
}

// heads returns the blocks that no straight edge leads to.
func heads(next []int) (blocks []int) {
	entered := make([]bool, len(next))
	for _, to := range next {
		if to >= 0 {
			entered[to] = true
		}
	}
	for b := range next {
		if !entered[b] {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// A pending is a list of the pushes that are not yet popped, the last first.
type pending struct {
	push  *call
	below *pending
}

// findConstants handles pops of a constant number: all paths to a block must have the same pushes
// pending, and none may be pending when the function returns.
func (s *scope) findConstants() bool {
	var tallies []*tally
	entry := map[int]*pending{0: nil}
	for work := []int{0}; len(work) > 0; work = work[1:] {
		block, top := s.f.Blocks[work[0]], entry[work[0]]
		for i := block.Start; i < block.End; i++ {
			if c := s.calls[i]; c != nil && c.push {
				top = &pending{c, top}
			} else if c != nil {
				t := &tally{at: c.at, operand: int(c.pop) + 1}
				n, ok := constant(c.arg(c.pop))
				for ; n > 0 && top != nil; n-- {
					t.pushes, top = append(t.pushes, top.push), top.below
				}
				if tallies = append(tallies, t); !ok || n != 0 {
					return false
				}
			}
		}
		if top != nil && s.f.Instrs[block.End-1].Op == ir.OpRet {
			return false
		}
		for _, to := range s.successors(work[0]) {
			if before, seen := entry[to]; !seen {
				entry[to], work = top, append(work, to)
			} else if before != top {
				return false
			}
		}
	}
	s.tallies = tallies
	return true
}
