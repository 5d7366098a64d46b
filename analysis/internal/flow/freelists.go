package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// linksFreeStorage recognises the claim that puts a block on a free list. It only writes a link into
// the block, and the block's address becomes the head of the list:
//
//	struct slot *s = p; s->next = pool->free; pool->free = s;
func (c *claim) linksFreeStorage() bool {
	fn := c.fn
	if c.Kind != Cast || c.reads || !c.Used || !isLink(c.Type, fn.p.m.Layout.PointerSize) {
		return false
	}
	block, _ := fn.spell(c.Pointer)
	for _, head := range fn.stores {
		if value, _ := fn.spell(head.value); head.pointer && value == block && fn.linksTo(block, head.spelling()) {
			head.frees = true
			return true
		}
	}
	return false
}

// linksTo reports whether the function stores in a block what it loads from the head of a list.
func (fn *function) linksTo(block, head spelling) bool {
	return slices.ContainsFunc(fn.stores, func(s *store) bool {
		load := fn.instr(fn.defined(s.value), ir.OpLoad)
		if load == nil || s.spelling().base != block.base {
			return false
		}
		oldHead, _ := fn.spell(fn.Operands(load)[0])
		return oldHead == head
	})
}

// isLink reports whether t is a pointer, or a record that holds little more than one to itself.
func isLink(t *srctype.Type, word int64) bool {
	if t.Is(srctype.Pointer) {
		return true
	}
	links := 0
	for _, scalar := range t.Scalars() {
		if scalar.Kind == srctype.Pointer && (scalar.Elem() == t || scalar.Elem() == nil) {
			links++
		}
	}
	return links > 0 && (t.Kind == srctype.Union || t.Size <= int64(links+1)*word)
}

// isFreeStorage reports whether t is the link that an allocator writes into a free block.
func (p *program) isFreeStorage(t *srctype.Type) bool { return p.freeStorage[t] }

func (p *program) findFreeStorage() {
	p.freeStorage = map[*srctype.Type]bool{}
	for _, fn := range p.functions {
		for _, c := range fn.claims {
			if c.frees && c.Type.IsRecord() {
				p.freeStorage[c.Type] = true
			}
		}
	}
}
