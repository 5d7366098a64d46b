package describe

import (
	"encoding/binary"

	"github.com/dsa-analysis/dsa/ir"
)

// A FunctionSet is the callees of some calls. Each virtual call of a large class hierarchy can have
// thousands, but most calls have the same ones, so a set is kept once.
type FunctionSet struct {
	Index     int     // among the sets of the program, in the order in which they were asked for
	Functions []ir.ID // in order
}

// Targets are the functions that a call may run.
type Targets struct {
	Possible *FunctionSet // whatever the program does
	Typed    *FunctionSet // while all guards hold
	External bool         // add functions outside the module; to Possible also those whose address escaped
}

// Targets returns those of any call. Equal sets are one pointer. It must not be called concurrently.
func (p *Program) Targets(call ir.ID) Targets {
	possible := p.Callees(call)
	return Targets{
		Possible: p.sets.intern(possible.Callees),
		Typed:    p.sets.intern(p.TypedCallees(call)),
		External: possible.External,
	}
}

// functionSets keeps one copy of each set.
type functionSets struct {
	// The analysis hands out one slice for many calls. Knowing it by its address saves reading it again.
	byAddress  map[sliceAddress]*FunctionSet
	byContents map[string]*FunctionSet
}

type sliceAddress struct {
	first  *ir.ID
	length int
}

func (s *functionSets) intern(functions []ir.ID) *FunctionSet {
	if s.byAddress == nil {
		s.byAddress = map[sliceAddress]*FunctionSet{}
		s.byContents = map[string]*FunctionSet{}
	}
	address := sliceAddress{length: len(functions)}
	if len(functions) > 0 {
		address.first = &functions[0]
	}
	if set, ok := s.byAddress[address]; ok {
		return set
	}
	var contents []byte
	for _, id := range functions {
		contents = binary.AppendUvarint(contents, uint64(id))
	}
	set, ok := s.byContents[string(contents)]
	if !ok {
		set = &FunctionSet{Index: len(s.byContents), Functions: functions}
		s.byContents[string(contents)] = set
	}
	if len(functions) > 1 { // a direct call gets a new slice each time
		s.byAddress[address] = set
	}
	return set
}
