package dsgraph

import (
	"errors"
	"fmt"
)

// Check returns an error if a closed graph breaks one of the rules. It is slow, and meant for tests.
func (g *Graph) Check() error {
	for id := 1; id < len(g.nodes); id++ {
		if err := g.checkNode(&g.nodes[id]); err != nil {
			return fmt.Errorf("node %d: %w", id, err)
		}
	}
	for _, e := range g.edges {
		if e.kind != copying && g.nodes[e.from.Node].Escaped() && !g.nodes[e.to.Node].Escaped() {
			return fmt.Errorf("node %d escapes, but not its window %d", e.from.Node, e.to.Node)
		}
	}
	return nil
}

func (g *Graph) checkNode(n *Node) error {
	for i := range n.Slots {
		s := &n.Slots[i]
		target := &g.nodes[s.Link.Node]
		switch {
		case s.isField() != (i >= int(n.wide)) || i > 0 && i != int(n.wide) && n.Slots[i-1].Lo > s.Lo:
			return errors.New("its slots are out of order")
		case s.Size <= 0 || s.Lo > s.Hi || s.Exact() != (s.Lo == s.Hi) || !s.Exact() && (int64(s.Hi)-int64(s.Lo))%int64(s.Stride) != 0:
			return fmt.Errorf("%v is no span", s.Span)
		case n.Period != 0 && (s.Lo < 0 || s.Lo >= n.Period):
			return fmt.Errorf("%v starts outside the period %d", s.Span, n.Period)
		case (s.Role&linked != 0) != (s.Link.Node != 0):
			return errors.New("a slot's role does not match its link")
		case s.Link.Node != 0 && (target.state < n.state || n.Escaped() && !target.Escaped()):
			return errors.New("it links to a node that is less live, shared or escaped")
		}
		for j := range n.Slots[:i+1] {
			if err := g.checkPair(n, s, &n.Slots[j]); err != nil {
				return fmt.Errorf("%v and %v: %w", s.Span, n.Slots[j].Span, err)
			}
		}
	}
	return nil
}

func (g *Graph) checkPair(n *Node, s, t *Slot) error {
	if !s.Overlaps(t.Span, n.Period) {
		return nil
	}
	if s.Link.Node != 0 && t.Link.Node != 0 {
		// Only the globals graph knows the period of a node that a callee shares.
		target, own := &g.nodes[s.Link.Node], At(int64(s.Link.Offset)).Bytes(1)
		if s.Link.Node != t.Link.Node || (target.state != shared || g.anchors == nil) && !own.Overlaps(At(int64(t.Link.Offset)).Bytes(1), target.Period) {
			return errors.New("they overlap, and their links differ")
		}
	}
	if n.Flags&Mixed == 0 && (s.Role|t.Role)&inherited == 0 && s.conflict == nil && t.conflict == nil && clashes(s, t, n.Period) {
		return errors.New("they clash, and neither has a conflict")
	}
	return nil
}
