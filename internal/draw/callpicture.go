package draw

import (
	"fmt"

	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
)

// Picture draws a box for each function, and an arrow to each callee that it names. A dashed arrow
// leads to each typed callee of its other calls. Where many functions have the same many callees, the
// dashed arrows meet in one junction.
func (c *Calls) Picture() *Picture {
	p := newPicture("Call graph; dashed arrows lead to typed callees")
	boxes := make(map[ir.ID]end, len(c.functions))
	for _, id := range c.functions {
		boxes[id] = end{box: p.box(text(c.name(id))+" ", c.look(id)...)}
	}
	junctions := c.drawJunctions(p, boxes)
	for _, id := range c.functions {
		caller := c.callers[id]
		if caller == nil {
			continue
		}
		for _, callee := range c.onlyShown(caller.Direct) {
			p.arrow(boxes[id], boxes[callee])
		}
		var ownSets []*describe.FunctionSet
		for _, set := range caller.Typed {
			if junction, ok := junctions[set]; ok {
				p.arrow(boxes[id], junction, "style", "dashed")
			} else {
				ownSets = append(ownSets, set)
			}
		}
		for _, callee := range c.indirect(caller, ownSets) {
			p.arrow(boxes[id], boxes[callee], "style", "dashed")
		}
	}
	return p
}

func (c *Calls) look(id ir.ID) attributes {
	color := "#e3edf9"
	switch {
	case id == describe.Unseen:
		color = unknownColor
	case !c.isDefined(id):
		color = "white"
	case !c.isReached(id):
		color = "#dddddd"
	}
	look := attributes{"shape", "box", "height", "0.3", "style", "rounded,filled", "fillcolor", color}
	if c.isCentre(id) {
		look = append(look, "penwidth", "2.5")
	}
	return look
}

// drawJunctions draws one for each set whose arrows that cuts by more than half, with arrows to its members.
func (c *Calls) drawJunctions(p *Picture, boxes map[ir.ID]end) map[*describe.FunctionSet]end {
	var sets []*describe.FunctionSet
	callersOf := map[*describe.FunctionSet]int{}
	for _, id := range c.functions {
		if c.callers[id] == nil {
			continue
		}
		for _, set := range c.callers[id].Typed {
			if callersOf[set] == 0 {
				sets = append(sets, set)
			}
			callersOf[set]++
		}
	}
	junctions := map[*describe.FunctionSet]end{}
	for _, set := range sets {
		callers := callersOf[set]
		members := c.members(set)
		if callers*len(members) <= 2*(callers+len(members)) {
			continue
		}
		label := soft(fmt.Sprintf("one of %d", len(members)))
		junction := end{box: p.box(label, "shape", "ellipse", "style", "dashed", "height", "0.3")}
		junctions[set] = junction
		for _, callee := range members {
			p.arrow(junction, boxes[callee], "style", "dashed")
		}
	}
	return junctions
}
