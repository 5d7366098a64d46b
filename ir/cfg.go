package ir

import (
	"slices"
	"sort"
)

// NoBlock stands for no block of a function.
const NoBlock int32 = -1

// A CFG is the control-flow graph of one function, with its dominators. A block is named by its
// index in [Function.Blocks], so the entry is 0. A CFG never changes, and callers must not change
// the slices that it returns.
type CFG struct {
	successors   edgeList
	predecessors edgeList
	order        []int32 // the reachable blocks, in reverse postorder
	rank         []int32 // each block's place in order, or -1
	dominator    []int32

	// A block dominates those whose number in the dominator tree is in [number, number+size).
	number, size []int32
}

// An edgeList holds the neighbours of all blocks in one slice.
type edgeList struct {
	starts []int32
	blocks []int32
}

func (e edgeList) of(block int32) []int32 {
	end := e.starts[block+1]
	return e.blocks[e.starts[block]:end:end]
}

// NewCFG returns the control-flow graph of f. It has the edges of exceptions, but none for longjmp.
func NewCFG(f *Function) *CFG {
	g := &CFG{successors: successorsOf(f)}
	g.predecessors = g.successors.reversed()
	g.findOrder()
	g.findDominators()
	g.numberTree()
	return g
}

// BlockOf returns the block that holds the instruction at an index of f.Instrs.
func (f *Function) BlockOf(index int32) int32 {
	return int32(sort.Search(len(f.Blocks), func(b int) bool { return f.Blocks[b].End > index }))
}

// Terminator returns the last instruction of a block.
func (f *Function) Terminator(block int32) *Instr { return &f.Instrs[f.Blocks[block].End-1] }

// Successors returns the blocks that a block may branch to, each once.
func (g *CFG) Successors(block int32) []int32 { return g.successors.of(block) }

// Predecessors returns the blocks that may branch to a block, each once, even unreachable ones.
func (g *CFG) Predecessors(block int32) []int32 { return g.predecessors.of(block) }

// Order returns the reachable blocks in reverse postorder: each comes after its dominators.
func (g *CFG) Order() []int32 { return g.order }

// Reachable reports whether a path leads from the entry to a block.
func (g *CFG) Reachable(block int32) bool { return g.rank[block] >= 0 }

// Dominator returns the immediate dominator of a block, or NoBlock for the entry and for a block
// that cannot be reached.
func (g *CFG) Dominator(block int32) int32 { return g.dominator[block] }

// Dominates reports whether b is reachable, and every path to it goes through a. A reachable block
// dominates itself.
func (g *CFG) Dominates(a, b int32) bool {
	if !g.Reachable(a) || !g.Reachable(b) {
		return false
	}
	return g.number[a] <= g.number[b] && g.number[b] < g.number[a]+g.size[a]
}

// Reaches reports whether a path leads from one block to another without entering the block avoid,
// which may be NoBlock. A block reaches itself. It takes time in proportion to the function's size.
func (g *CFG) Reaches(from, to, avoid int32) bool {
	seen := make([]bool, len(g.rank))
	pending := []int32{from}
	for len(pending) > 0 {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if block == avoid || seen[block] {
			continue
		}
		if block == to {
			return true
		}
		seen[block] = true
		pending = append(pending, g.Successors(block)...)
	}
	return false
}

// Frontiers returns the dominance frontier of each block: the blocks where paths from it first meet
// paths that avoid it. A variable that is assigned in a block needs a phi in those.
func (g *CFG) Frontiers() [][]int32 {
	frontiers := make([][]int32, len(g.rank))
	for _, join := range g.order {
		for _, block := range g.Predecessors(join) {
			for block != g.dominator[join] && g.Reachable(block) {
				known := frontiers[block]
				if len(known) > 0 && known[len(known)-1] == join {
					break
				}
				frontiers[block] = append(known, join)
				block = g.dominator[block]
			}
		}
	}
	return frontiers
}

func successorsOf(f *Function) edgeList {
	edges := edgeList{starts: make([]int32, 1, len(f.Blocks)+1)}
	lastSource := slices.Repeat([]int32{NoBlock}, len(f.Blocks))
	for block := range int32(len(f.Blocks)) {
		for _, v := range f.Operands(f.Terminator(block)) {
			if v.Kind == BlockValue && lastSource[v.N] != block {
				lastSource[v.N] = block
				edges.blocks = append(edges.blocks, int32(v.N))
			}
		}
		edges.starts = append(edges.starts, int32(len(edges.blocks)))
	}
	return edges
}

func (e edgeList) reversed() edgeList {
	reverse := edgeList{starts: make([]int32, len(e.starts)), blocks: make([]int32, len(e.blocks))}
	for _, to := range e.blocks {
		reverse.starts[to+1]++
	}
	for i := 1; i < len(reverse.starts); i++ {
		reverse.starts[i] += reverse.starts[i-1]
	}
	next := slices.Clone(reverse.starts)
	for from := range int32(len(e.starts) - 1) {
		for _, to := range e.of(from) {
			reverse.blocks[next[to]] = from
			next[to]++
		}
	}
	return reverse
}

// findOrder searches depth first. It keeps its own stack, since generated code has very long paths.
func (g *CFG) findOrder() {
	type frame struct {
		block     int32
		remaining []int32
	}
	g.rank = slices.Repeat([]int32{-1}, len(g.successors.starts)-1)
	g.rank[0] = 0
	stack := []frame{{0, g.Successors(0)}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.remaining) == 0 {
			g.order = append(g.order, top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		// Taking the last successor first puts the first one first in the reversed order.
		next := top.remaining[len(top.remaining)-1]
		top.remaining = top.remaining[:len(top.remaining)-1]
		if g.rank[next] < 0 {
			g.rank[next] = 0
			stack = append(stack, frame{next, g.Successors(next)})
		}
	}
	slices.Reverse(g.order)
	for place, block := range g.order {
		g.rank[block] = int32(place)
	}
}

// findDominators uses the iterative algorithm of Cooper, Harvey and Kennedy (2001), which is exact
// for loops with several entries too.
func (g *CFG) findDominators() {
	g.dominator = slices.Repeat([]int32{NoBlock}, len(g.rank))
	for changed := true; changed; {
		changed = false
		for _, block := range g.order[1:] {
			nearest := NoBlock
			for _, from := range slices.Backward(g.Predecessors(block)) {
				if from == 0 || g.dominator[from] != NoBlock {
					nearest = g.commonDominator(nearest, from)
				}
			}
			changed = changed || g.dominator[block] != nearest
			g.dominator[block] = nearest
		}
	}
}

// commonDominator returns the nearest block that dominates a and b, or b if a is NoBlock.
func (g *CFG) commonDominator(a, b int32) int32 {
	for a != NoBlock && a != b {
		if g.rank[a] > g.rank[b] {
			a = g.dominator[a]
		} else {
			b = g.dominator[b]
		}
	}
	return b
}

func (g *CFG) numberTree() {
	g.size = make([]int32, len(g.rank))
	for _, block := range slices.Backward(g.order) {
		g.size[block]++
		if block != 0 {
			g.size[g.dominator[block]] += g.size[block]
		}
	}
	g.number = make([]int32, len(g.rank))
	used := make([]int32, len(g.rank)) // numbers that each block has handed to its children
	for _, block := range g.order[1:] {
		parent := g.dominator[block]
		g.number[block] = g.number[parent] + 1 + used[parent]
		used[parent] += g.size[block]
	}
}
