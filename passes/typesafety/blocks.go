package typesafety

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// blocks is the control flow of one function. A block is named by its place in reverse postorder,
// so that the entry is 0, a dominator is less than what it dominates, and only loops lead back.
type blocks struct {
	f      *ir.Function
	order  []int32 // the index in f.Blocks of each reachable block
	number []int32 // the reverse, with -1 for a block that cannot be reached
	parent []int32 // the immediate dominator
	always []bool  // every call that returns has run the block
}

func newBlocks(f *ir.Function) *blocks {
	b := &blocks{f: f, number: slices.Repeat([]int32{-1}, len(f.Blocks))}
	b.visit(0)
	slices.Reverse(b.order)
	for i, index := range b.order {
		b.number[index] = int32(i)
	}
	b.findDominators()
	b.always = make([]bool, len(b.order))
	last := int32(-1)
	for i, index := range b.order {
		if b.terminator(index).Op == ir.OpRet {
			last = b.common(last, int32(i))
		}
	}
	for b.always[0] = true; last > 0; last = b.parent[last] {
		b.always[last] = true
	}
	return b
}

func (b *blocks) terminator(index int32) *ir.Instr { return &b.f.Instrs[b.f.Blocks[index].End-1] }

func (b *blocks) visit(index int32) {
	b.number[index] = 0
	for _, v := range slices.Backward(b.f.Operands(b.terminator(index))) {
		if v.Kind == ir.BlockValue && b.number[v.N] < 0 {
			b.visit(int32(v.N))
		}
	}
	b.order = append(b.order, index)
}

// findDominators ignores the edges that lead back, which is exact unless a loop has two entries.
func (b *blocks) findDominators() {
	b.parent = slices.Repeat([]int32{-1}, len(b.order))
	for i, index := range b.order {
		for _, v := range b.f.Operands(b.terminator(index)) {
			if v.Kind == ir.BlockValue && b.number[v.N] > int32(i) {
				next := b.number[v.N]
				b.parent[next] = b.common(b.parent[next], int32(i))
			}
		}
	}
}

// common returns the nearest block that dominates x and y. If x is -1 it returns y.
func (b *blocks) common(x, y int32) int32 {
	for x >= 0 && x != y {
		if x > y {
			x = b.parent[x]
		} else {
			y = b.parent[y]
		}
	}
	return y
}

func (b *blocks) dominates(x, y int32) bool {
	for y > x {
		y = b.parent[y]
	}
	return x == y
}

// leads reports whether a short search finds a path from x to y that goes round no loop.
func (b *blocks) leads(x, y int32) bool {
	const budget = 64
	seen := append(make([]int32, 0, budget), x)
	for i := 0; i < len(seen); i++ {
		for _, v := range b.f.Operands(b.terminator(b.order[seen[i]])) {
			if v.Kind != ir.BlockValue {
				continue
			}
			next := b.number[v.N]
			if next <= seen[i] || next > y {
				continue
			}
			if b.dominates(next, y) {
				return true
			}
			if len(seen) < budget && !slices.Contains(seen, next) {
				seen = append(seen, next)
			}
		}
	}
	return false
}

// apart returns the doubt that one call runs both blocks.
func (b *blocks) apart(x, y int32) doubt {
	switch x, y = min(x, y), max(x, y); {
	case b.always[y] || b.dominates(x, y):
		return 0
	case b.leads(x, y):
		return doubtBranch
	default:
		return doubtExclusive
	}
}
