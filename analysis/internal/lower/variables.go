package lower

import "github.com/dsa-analysis/dsa/ir"

// A variable is an alloca of one scalar that is only loaded and stored, always as its own type.
// Most locals of unoptimised code are variables. One needs no memory in the analysis: each load of
// it may give any of the values that are stored in it.
//
// A raw load is one that is only stored again. It moves bytes without giving them a type, as
// memcpy does. Bytes can be moved in this way through variables too:
//
//	long tmp = *a; *a = *b; *b = tmp;
//
// They get the type of tmp only if something computes with tmp.

// A variableGroup is the variables that raw moves connect, and the raw moves between them and memory.
type variableGroup struct {
	loads  []ir.ID // from memory into the group
	stores []ir.ID // from the group into memory
	typed  bool    // a variable is computed with, so the bytes that pass through have its type
}

func (s *survey) findVariables() {
	found := false
	for i := range s.body.Instrs {
		in := &s.body.Instrs[i]
		if in.Op != ir.OpAlloca || s.uses[i].flags&addressTaken != 0 {
			continue
		}
		hasCount := len(s.body.Operands(in)) > 0
		if !hasCount && len(s.shapes.of(in.Elem).leaves) == 1 {
			s.uses[i].flags |= variable
			found = true
		}
	}
	if !found {
		return
	}
	s.linkStores()
	s.describeGroups()
	for _, group := range s.groups {
		if !group.typed {
			continue
		}
		for _, load := range group.loads {
			s.uses[load-s.body.First].flags |= typesVariable
		}
	}
}

// linkStores chains the stores of each variable, and joins the groups of two variables where one is
// moved into the other.
func (s *survey) linkStores() {
	for i := range s.body.Instrs {
		in := &s.body.Instrs[i]
		if in.Op != ir.OpStore {
			continue
		}
		operands := s.body.Operands(in)
		value, target := operands[0], operands[1]
		if !s.is(target, variable) {
			continue
		}
		s.uses[i].lastStore = s.uses[target.N].lastStore
		s.uses[target.N].lastStore = int32(i)
		if s.isRawLoad(value) && s.is(s.loadedFrom(value), variable) {
			s.uses[s.leaderOf(target)].leader = s.leaderOf(s.loadedFrom(value))
		}
	}
}

func (s *survey) describeGroups() {
	for i := range s.body.Instrs {
		in := &s.body.Instrs[i]
		operands := s.body.Operands(in)
		switch in.Op {
		case ir.OpLoad:
			if s.uses[i].flags&computedWith != 0 && s.is(operands[0], variable) {
				s.groupOf(operands[0]).typed = true
			}
		case ir.OpStore:
			s.describeStore(s.idOf(int32(i)), operands[0], operands[1])
		default:
		}
	}
}

func (s *survey) describeStore(store ir.ID, value, target ir.Value) {
	intoVariable := s.is(target, variable)
	if !s.isRawLoad(value) {
		if intoVariable && !isBlank(value) {
			s.groupOf(target).typed = true
		}
		return
	}
	source := s.loadedFrom(value)
	fromVariable := s.is(source, variable)
	switch {
	case intoVariable && !fromVariable:
		group := s.groupOf(target)
		group.loads = append(group.loads, s.idOf(int32(value.N)))
	case fromVariable && !intoVariable:
		group := s.groupOf(source)
		group.stores = append(group.stores, store)
	}
}

// isRawLoad reports whether v is a load that is only stored again.
func (s *survey) isRawLoad(v ir.Value) bool {
	return v.Kind == ir.InstrValue && s.body.Instrs[v.N].Op == ir.OpLoad && !s.is(v, computedWith)
}

// loadedFrom returns the pointer that a load reads through.
func (s *survey) loadedFrom(load ir.Value) ir.Value {
	return s.body.Operands(&s.body.Instrs[load.N])[0]
}

// storedBy returns the value that instruction i, a store, writes.
func (s *survey) storedBy(i int32) ir.Value { return s.body.Operands(&s.body.Instrs[i])[0] }

func (s *survey) groupOf(v ir.Value) *variableGroup {
	leader := s.leaderOf(v)
	if s.groups[leader] == nil {
		s.groups[leader] = new(variableGroup)
	}
	return s.groups[leader]
}

// leaderOf returns the index of the variable that stands for the group of v.
func (s *survey) leaderOf(v ir.Value) int32 {
	i := int32(v.N)
	for s.uses[i].leader != i {
		parent := s.uses[i].leader
		s.uses[i].leader = s.uses[parent].leader // halves the path
		i = s.uses[i].leader
	}
	return i
}

// definition looks through variables that are assigned only once. For a load of one it returns the
// value that was assigned, and for any other value v itself.
func (s *survey) definition(v ir.Value) ir.Value {
	for range maxDepth {
		if v.Kind != ir.InstrValue || s.body.Instrs[v.N].Op != ir.OpLoad {
			break
		}
		source := s.loadedFrom(v)
		if !s.is(source, variable) {
			break
		}
		store := s.uses[source.N].lastStore
		if store < 0 || s.uses[store].lastStore >= 0 {
			break
		}
		v = s.storedBy(store)
	}
	return v
}
