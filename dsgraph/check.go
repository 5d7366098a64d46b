package dsgraph

import (
	"errors"
	"fmt"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// Check returns an error if a graph breaks one of the rules. It is slow, and meant for tests.
func (g *Graph) Check() error {
	for id := 1; id < len(g.nodes); id++ {
		if err := g.checkNode(&g.nodes[id]); err != nil {
			return fmt.Errorf("node %d: %w", id, err)
		}
	}
	for _, e := range g.windows() {
		if g.nodes[e.from.Node].Escaped() && !g.nodes[e.to.Node].Escaped() {
			return fmt.Errorf("node %d escapes, but not its window %d", e.from.Node, e.to.Node)
		}
	}
	return nil
}

func (g *Graph) checkNode(n *Node) error {
	if !n.isSorted() {
		return errors.New("its slots are out of order")
	}
	for i := range n.Slots {
		s := &n.Slots[i]
		if err := g.checkSlot(n, s); err != nil {
			return err
		}
		for j := range i + 1 {
			if err := g.checkPair(n, s, &n.Slots[j]); err != nil {
				return fmt.Errorf("%v and %v: %w", s.Span, n.Slots[j].Span, err)
			}
		}
	}
	return nil
}

func (n *Node) isSorted() bool {
	for i := range n.Slots {
		if n.Slots[i].isNarrow() != (i >= int(n.wide)) {
			return false
		}
		startsList := i == 0 || i == int(n.wide)
		if !startsList && n.Slots[i-1].Lo > n.Slots[i].Lo {
			return false
		}
	}
	return true
}

func isValid(s memory.Span) bool {
	if s.Size <= 0 {
		return false
	}
	if s.Exact() {
		return s.Lo == s.Hi
	}
	return s.Lo < s.Hi && (int64(s.Hi)-int64(s.Lo))%int64(s.Stride) == 0
}

func (g *Graph) checkSlot(n *Node, s *Slot) error {
	target := &g.nodes[s.Link.Node]
	switch {
	case !isValid(s.Span):
		return fmt.Errorf("%v is no span", s.Span)
	case n.Period != 0 && (s.Lo < 0 || s.Lo >= n.Period):
		return fmt.Errorf("%v starts outside the period %d", s.Span, n.Period)
	case (s.Role&linked == 0) != s.Link.isNull():
		return errors.New("a slot's role does not match its link")
	case s.Link.isNull():
		return nil
	case n.state == shared && target.state != shared:
		return errors.New("it is shared, and links to a node that is not")
	case n.state == live && target.state == dead:
		return errors.New("it is live, and links to a dead node")
	case n.Escaped() && !target.Escaped():
		return errors.New("it escapes, and links to a node that does not")
	default:
		return nil
	}
}

// checkPair holds two slots of a node to rule 1.
func (g *Graph) checkPair(n *Node, s, t *Slot) error {
	if !s.Overlaps(t.Span, n.Period) {
		return nil
	}
	if !s.Link.isNull() && !t.Link.isNull() && !g.mayBeOneCell(s.Link, t.Link) {
		return errors.New("they overlap, and their links differ")
	}
	exempt := n.Flags&Mixed != 0 || (s.Role|t.Role)&inherited != 0
	if !exempt && s.conflict == noConflict && t.conflict == noConflict && clashes(s, t, n.Period) {
		return errors.New("they clash, and neither has a conflict")
	}
	return nil
}

func (g *Graph) mayBeOneCell(x, y Cell) bool {
	if x.Node != y.Node {
		return false
	}
	// Only the globals graph knows the period of a node that a callee shares.
	if g.Shared(x.Node) && !g.isGlobals {
		return true
	}
	distance := int64(x.Offset) - int64(y.Offset)
	period := int64(g.nodes[x.Node].Period)
	return distance == 0 || period != 0 && distance%period == 0
}
