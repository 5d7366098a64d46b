package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// Unoptimised code keeps each local variable in an alloca. This file finds the stores that each load
// of one may read, by the standard construction of SSA form (Cytron et al., 1991).

// A definition is where a variable got its value: the index of a store if it is positive, a merge of
// other definitions if it is negative, and nowhere if it is 0. No store comes first in a function
// that has an alloca.
type definition int32

type variables struct {
	definitions []definition   // by instruction, for the loads of variables
	merges      [][]definition // the inputs of the definitions -1, -2 and so on
}

// variableOf returns the alloca that an instruction loads or stores as a variable, or none.
func (fn *function) variableOf(in *ir.Instr) int32 {
	if in.Op != ir.OpLoad && in.Op != ir.OpStore {
		return none
	}
	address, _, _ := fn.Accessed(in)
	if !fn.values.IsVariable(address) {
		return none
	}
	return int32(address.N)
}

// isVariableLoad reports whether v is the load of a variable.
func (fn *function) isVariableLoad(v ir.Value) bool {
	in := fn.instr(v, ir.OpLoad)
	return in != nil && fn.values.IsVariable(fn.Operands(in)[0])
}

// reachingStores appends the stores that the load of a variable may read.
func (fn *function) reachingStores(stores []int32, load ir.Value) []int32 {
	first := fn.definitions[load.N]
	if first > 0 {
		return append(stores, int32(first))
	}
	var buffer [16]definition
	seen := append(buffer[:0], first)
	var many map[definition]bool // takes over from seen, whose search would be quadratic
	for i := 0; i < len(seen); i++ {
		d := seen[i]
		if d > 0 {
			stores = append(stores, int32(d))
		}
		if d >= 0 {
			continue
		}
		for _, input := range fn.merges[-d-1] {
			if len(seen) < len(buffer) {
				if !slices.Contains(seen, input) {
					seen = append(seen, input)
				}
				continue
			}
			if many == nil {
				many = map[definition]bool{}
				for _, known := range seen {
					many[known] = true
				}
			}
			if !many[input] {
				many[input] = true
				seen = append(seen, input)
			}
		}
	}
	return stores
}

func (fn *function) findDefinitions() {
	storesOf := map[int32][]int32{}
	for i := range int32(len(fn.Instrs)) {
		if in := &fn.Instrs[i]; in.Op == ir.OpStore {
			if variable := fn.variableOf(in); variable != none {
				storesOf[variable] = append(storesOf[variable], i)
			}
		}
	}
	if !fn.values.Unoptimized {
		return
	}
	fn.definitions = make([]definition, len(fn.Instrs))

	// A variable with one store has that value wherever it is read, and most variables are such.
	r := renaming{fn: fn}
	for variable := range int32(len(fn.Instrs)) {
		if len(storesOf) == 0 {
			break
		}
		if fn.Instrs[variable].Op != ir.OpAlloca {
			continue
		}
		r.current = append(r.current, make([]definition, int(variable)+1-len(r.current))...)
		if stores := storesOf[variable]; len(stores) == 1 {
			r.current[variable] = definition(stores[0])
		} else if len(stores) > 1 && len(fn.Blocks) > 1 {
			r.placeMerges(variable, stores)
		}
		delete(storesOf, variable)
	}
	if r.mergesAt == nil {
		r.mergesAt = make([][]merge, len(fn.Blocks))
	}
	r.rename()
}

// A merge is the definition that a variable has at the start of a block where several meet.
type merge struct {
	variable   int32
	definition definition
}

// A renaming walks down the dominator tree with the current definition of each variable.
type renaming struct {
	fn        *function
	frontiers [][]int32
	mergesAt  [][]merge    // by block
	current   []definition // by alloca
	undo      []merge      // the values that current had before
}

func (r *renaming) placeMerges(variable int32, stores []int32) {
	fn := r.fn
	if r.frontiers == nil {
		r.frontiers = fn.cfg().Frontiers()
		r.mergesAt = make([][]merge, len(fn.Blocks))
	}
	var pending []int32
	for _, store := range stores {
		pending = append(pending, fn.BlockOf(store))
	}
	for i := 0; i < len(pending); i++ {
		for _, join := range r.frontiers[pending[i]] {
			placed := r.mergesAt[join]
			if len(placed) > 0 && placed[len(placed)-1].variable == variable {
				continue
			}
			fn.merges = append(fn.merges, nil)
			r.mergesAt[join] = append(placed, merge{variable, definition(-len(fn.merges))})
			pending = append(pending, join)
		}
	}
}

func (r *renaming) rename() {
	fn := r.fn
	if len(fn.Blocks) == 1 {
		r.visit(0)
		return
	}
	cfg := fn.cfg()
	firstChild := make([]int32, len(fn.Blocks))
	sibling := make([]int32, len(fn.Blocks))
	for _, block := range cfg.Order()[1:] {
		parent := cfg.Dominator(block)
		sibling[block] = firstChild[parent]
		firstChild[parent] = block
	}
	var descend func(block int32)
	descend = func(block int32) {
		mark := len(r.undo)
		r.visit(block)
		for _, next := range cfg.Successors(block) {
			for _, m := range r.mergesAt[next] {
				inputs := &fn.merges[-m.definition-1]
				if d := r.current[m.variable]; len(*inputs) == 0 || (*inputs)[len(*inputs)-1] != d {
					*inputs = append(*inputs, d)
				}
			}
		}
		for child := firstChild[block]; child != 0; child = sibling[child] {
			descend(child)
		}
		for _, old := range slices.Backward(r.undo[mark:]) {
			r.current[old.variable] = old.definition
		}
		r.undo = r.undo[:mark]
	}
	descend(0)
}

func (r *renaming) visit(block int32) {
	fn := r.fn
	for _, m := range r.mergesAt[block] {
		r.define(m.variable, m.definition)
	}
	for i := fn.Blocks[block].Start; i < fn.Blocks[block].End; i++ {
		in := &fn.Instrs[i]
		variable := fn.variableOf(in)
		switch {
		case variable == none || int(variable) >= len(r.current):
		case in.Op == ir.OpLoad:
			fn.definitions[i] = r.current[variable]
		default:
			r.define(variable, definition(i))
		}
	}
}

func (r *renaming) define(variable int32, d definition) {
	r.undo = append(r.undo, merge{variable, r.current[variable]})
	r.current[variable] = d
}
