package prune

import (
	"slices"
	"strconv"

	"github.com/dsa-analysis/dsa/ir"
)

// A pop undoes the last n pushes of its thread, whoever made them. So a push can go only together
// with the constant that counts it.

// A tally is a constant operand, of an addition or of a pop, that counts some pushes.
type tally struct {
	index   int32 // of the instruction in its function
	operand int
	pushes  []*call
}

// A scope is the pushes and pops of one function.
type scope struct {
	m      *ir.Module
	f      *ir.Function
	pushes []*call
	pops   []*call
	calls  map[int32]*call // both, by the index of the instruction
}

// decideScopes keeps the pops of each function in step with its pushes.
func (p *planner) decideScopes() {
	var scopes []*scope
	for _, c := range p.calls {
		if !c.push && c.pop == none {
			continue
		}
		if len(scopes) == 0 || scopes[len(scopes)-1].f != c.f {
			scopes = append(scopes, &scope{m: p.m, f: c.f, calls: map[int32]*call{}})
		}
		scopes[len(scopes)-1].add(c)
	}
	for _, s := range scopes {
		if tallies, counted := s.findTallies(); counted {
			p.decideCounted(s, tallies)
		} else {
			p.keepUncounted(s)
		}
	}
}

func (s *scope) add(c *call) {
	s.calls[int32(c.at-s.f.First)] = c
	if c.push {
		s.pushes = append(s.pushes, c)
	} else {
		s.pops = append(s.pops, c)
	}
}

func (p *planner) keepUncounted(s *scope) {
	for _, c := range slices.Concat(s.pushes, s.pops) {
		if !c.push || p.removed(c) {
			p.decide(c, Uncounted)
		}
	}
}

func (p *planner) decideCounted(s *scope, tallies []*tally) {
	staying := p.remaining(s.pushes)
	for _, pop := range s.pops {
		if len(staying) > 0 {
			p.decided[pop] = reason{Releases, staying[0].at}
		} else {
			p.remove(pop, NotRegistered)
		}
	}
	for _, t := range tallies {
		left := len(p.remaining(t.pushes))
		pop := s.calls[t.index] // nil if the tally is in an addition
		if pop != nil && left == 0 {
			p.remove(pop, NotRegistered)
		}
		if left < len(t.pushes) && !p.removed(pop) {
			p.editor.SetOperand(s.f.First+ir.ID(t.index), t.operand, strconv.Itoa(left))
		}
	}
}

func (p *planner) remaining(calls []*call) []*call {
	return slices.DeleteFunc(slices.Clone(calls), p.removed)
}

// findTallies returns the constants that count the pushes, and reports whether it knows how each is counted.
func (s *scope) findTallies() ([]*tally, bool) {
	if slices.ContainsFunc(slices.Concat(s.pushes, s.pops), func(c *call) bool { return !c.direct }) {
		return nil, false
	}
	if len(s.pops) == 0 { // that is right only in a function that never ends
		return nil, !slices.ContainsFunc(s.f.Instrs, func(in ir.Instr) bool { return in.Op == ir.OpRet || in.Op == ir.OpResume })
	}
	cfg := ir.NewCFG(s.f)
	if tallies, ok := s.counterTallies(cfg); ok {
		return tallies, true
	}
	return s.constantTallies(cfg)
}

// A pending is a list of the pushes that are not yet popped, the last first.
type pending struct {
	push  *call
	below *pending
}

// constantTallies handles pops of a constant number: all paths to a block must have the same pushes
// pending, and none may be pending when the function returns.
func (s *scope) constantTallies(cfg *ir.CFG) (tallies []*tally, ok bool) {
	onEntry := map[int32]*pending{0: nil}
	for _, block := range cfg.Order() {
		top := onEntry[block]
		for i := s.f.Blocks[block].Start; i < s.f.Blocks[block].End; i++ {
			switch c := s.calls[i]; {
			case c == nil:
			case c.push:
				top = &pending{c, top}
			default:
				t := &tally{index: i, operand: c.pop.operand()}
				n, isConstant := constant(c.arg(c.pop))
				for int64(len(t.pushes)) < n && top != nil {
					t.pushes = append(t.pushes, top.push)
					top = top.below
				}
				if !isConstant || int64(len(t.pushes)) != n {
					return nil, false
				}
				tallies = append(tallies, t)
			}
		}
		if top != nil && s.f.Terminator(block).Op == ir.OpRet {
			return nil, false
		}
		for _, next := range cfg.Successors(block) {
			if before, seen := onEntry[next]; seen && before != top {
				return nil, false
			}
			onEntry[next] = top
		}
	}
	return tallies, true
}
