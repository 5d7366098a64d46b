package flow

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A callGroup is the indirect calls that have one list of targets, in order.
type callGroup struct {
	targets []ir.ID
	calls   []*call
}

func (p *program) groupByTargets() (groups []callGroup) {
	indices := map[listKey]int{}
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			if c.direct != ir.NoID || len(c.targets) == 0 {
				continue
			}
			i, ok := indices[keyOf(c.targets)]
			if !ok {
				i = len(groups)
				indices[keyOf(c.targets)] = i
				groups = append(groups, callGroup{targets: c.targets})
			}
			groups[i].calls = append(groups[i].calls, c)
		}
	}
	return groups
}

// findCallers returns, by symbol, the calls that may run its body, in order. Functions that are targets of the
// same groups, and are never called by name, share one list.
func (p *program) findCallers(groups []callGroup) [][]*call {
	callers := make([][]*call, len(p.symbols))
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			if p.bodyOf(c.direct) != nil {
				callers[c.direct] = append(callers[c.direct], c)
			}
		}
	}
	groupsOf := map[ir.ID][]int{}
	for i, group := range groups {
		for _, id := range group.targets {
			if p.bodyOf(id) != nil {
				groupsOf[id] = append(groupsOf[id], i)
			}
		}
	}
	shared := map[string][]*call{} // by the indices of the groups
	for id, indices := range groupsOf {
		var key []byte
		for _, i := range indices {
			key = binary.AppendUvarint(key, uint64(i))
		}
		indirect, ok := shared[string(key)]
		if !ok {
			for _, i := range indices {
				indirect = append(indirect, groups[i].calls...)
			}
			slices.SortStableFunc(indirect, compareCalls)
			shared[string(key)] = indirect
		}
		callers[id] = mergeCalls(callers[id], indirect)
	}
	return callers
}

func compareCalls(a, b *call) int { return cmp.Compare(a.fn.id(a.at), b.fn.id(b.at)) }

// mergeCalls merges two lists that are in order. It returns the second itself if the first is empty.
func mergeCalls(few, many []*call) []*call {
	if len(few) == 0 {
		return many
	}
	merged := make([]*call, 0, len(few)+len(many))
	for _, c := range few {
		before, _ := slices.BinarySearchFunc(many, c, compareCalls)
		merged = append(merged, many[:before]...)
		merged = append(merged, c)
		many = many[before:]
	}
	return append(merged, many...)
}

// noteConversions marks the parameters of a group's targets that one of its calls declares otherwise.
func (p *program) noteConversions(group callGroup) {
	seen := map[*srctype.Type]bool{}
	for _, c := range group.calls {
		if c.virtual || seen[c.called] {
			continue
		}
		seen[c.called] = true
		for _, id := range group.targets {
			if callee := p.bodyOf(id); callee != nil {
				callee.noteConversions(c)
			}
		}
	}
}

func (fn *function) noteConversions(c *call) {
	if fn.converted == nil {
		fn.converted = make([]bool, len(fn.Params))
	}
	for k := range fn.Params {
		fn.converted[k] = fn.converted[k] || c.declaredParam(k).Outer != fn.param(k).Outer
	}
}

// noteMisfits compares the targets of a group with each signature that its calls have.
func (group callGroup) noteMisfits() {
	type signature struct {
		machine  ir.TypeID
		declared *srctype.Type
	}
	misfit := map[signature]bool{}
	for _, c := range group.calls {
		s := signature{c.instr().Elem, c.called}
		if _, ok := misfit[s]; !ok {
			misfit[s] = slices.ContainsFunc(group.targets, func(id ir.ID) bool { return !c.fitOf(id).Holds() })
		}
		c.misfit = misfit[s]
	}
}

// hasMisfit reports whether the call may run a function that does not have its signature.
func (c *call) hasMisfit() bool {
	if c.direct != ir.NoID {
		return !c.fitOf(c.direct).Holds()
	}
	return c.misfit
}
