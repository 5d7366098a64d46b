package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A pointer to a part of a container is sealed: it never leaves that part (see [model.Container]).
// Optimised code computes such a pointer as a plain offset, and the same offset may mean something
// else on another path, as in another alternative of a std::variant. So a GEP is sealed only if the
// function shows the container on every path to each use of it.

// A partKey names an address: a base, plus at most one scaled index, plus a constant.
type partKey struct {
	ir.Address
	index ir.Value
}

// A partSighting is the instructions that show a part at some address.
type partSighting struct {
	size       int32
	characters bool
	blocks     []int32
}

// findParts decides which GEPs are sealed, from the function's types, tags and library calls.
func (e *evaluator) findParts() {
	if !e.hasContainers {
		return
	}
	for i := range e.body.Instrs {
		in := &e.body.Instrs[i]
		switch {
		case in.Op == ir.OpGEP:
			e.notePartsOfGEP(int32(i))
		case in.Op.IsCall():
			e.notePartsOfCall(int32(i))
		case in.TBAA != 0:
			e.notePartsOfTag(int32(i))
		}
	}
	if len(e.parts) == 0 {
		return
	}
	for i := range e.body.Instrs {
		e.checkUses(int32(i))
	}
}

// notePartsOfGEP notes the parts of each container that a GEP ends in.
func (e *evaluator) notePartsOfGEP(at int32) {
	gep := e.value(at)
	x, _ := e.expr(gep)
	if e.Module.Type(x.Elem).Kind != ir.TypeStruct && len(x.Operands) <= 2 {
		return
	}
	e.steps = slices.AppendSeq(e.steps[:0], e.Module.Steps(x))
	// An optimiser may name any member of a union for an offset in it.
	trusted := slices.IndexFunc(e.steps, func(s ir.Step) bool { return s.IsMember() && !isRecord(s.Outer) })
	behind := int64(0) // what the steps behind the current one add
	for i, step := range slices.Backward(e.steps) {
		if container := model.ContainerNamed(step.Inner.Name); container != nil && (trusted < 0 || i < trusted) {
			e.noteContainer(container, step.Inner.Offsets, gep, -behind, at)
		}
		if step.Stride != 0 {
			return
		}
		behind += step.Offset
	}
}

func (e *evaluator) notePartsOfTag(at int32) {
	in := &e.body.Instrs[at]
	tag, _ := e.Module.TBAA(in.TBAA)
	container := model.ContainerNamed(tag.Base)
	pointer, _, isAccess := e.body.Accessed(in)
	if container == nil || !isAccess || tag.Struct == 0 {
		return
	}
	var offsets []int64
	for _, member := range e.Module.TBAAType(tag.Struct).Members {
		offsets = append(offsets, member.Offset)
	}
	e.noteContainer(container, offsets, pointer, -tag.Offset, at)
}

// noteContainer notes the parts of a container with members at some offsets. It starts at pointer + start.
func (e *evaluator) noteContainer(container *model.Container, members []int64, pointer ir.Value, start int64, at int32) {
	for _, part := range container.Parts {
		if part.FromEnd <= len(members) {
			offset := start + members[len(members)-part.FromEnd] + part.Behind*e.Module.Layout.PointerSize
			e.notePart(pointer, offset, part.Size(&e.Module.Layout), at).characters = part.Bytes > 0
		}
	}
}

// notePartsOfCall notes each part that the model of a callee names, as in within($0 + 2w, 16).
func (e *evaluator) notePartsOfCall(at int32) {
	in := &e.body.Instrs[at]
	callee := e.Callee(e.body.Callee(in))
	if callee == ir.NoID || !e.Symbols[callee].namesParts {
		return
	}
	args := e.body.Args(in)
	for x := range e.Symbols[callee].Model.Exprs() {
		if x.Kind != model.Within {
			continue
		}
		base := x.X
		offset := int64(0)
		if base.Kind == model.Offset {
			offset = e.substitute(base.N, nil).Constant()
			base = base.X
		}
		size := e.substitute(x.N, nil).Constant()
		if base.Kind == model.Arg && base.Index < len(args) && offset >= 0 && size > 0 {
			e.notePart(args[base.Index], offset, size, at)
		}
	}
}

func (e *evaluator) notePart(pointer ir.Value, offset, size int64, at int32) *partSighting {
	key := e.keyOf(pointer)
	key.Offset += offset
	sighting := e.parts[key]
	if sighting == nil {
		sighting = &partSighting{size: memory.Size(size)}
		e.parts[key] = sighting
	}
	if block := e.body.BlockOf(at); len(sighting.blocks) == 0 || sighting.blocks[len(sighting.blocks)-1] != block {
		sighting.blocks = append(sighting.blocks, block)
	}
	return sighting
}

// keyOf takes a pointer apart, as far as its second variable index.
func (e *evaluator) keyOf(pointer ir.Value) partKey {
	key := partKey{Address: ir.Address{Base: pointer}}
	for _, x := range e.Module.Derivation(e.body, pointer) {
		longer, ok := key.behind(e.Module, x)
		if !ok {
			break
		}
		key = longer
	}
	key.Base.Type = ir.NoType // typed pointers give one value several types
	return key
}

// behind returns the key with one more cast or GEP taken off its base. It reports false if that
// would make two variable indices.
func (key partKey) behind(m *ir.Module, x ir.Expr) (partKey, bool) {
	key.Base = x.Operands[0]
	for step := range m.Steps(x) {
		key.Offset += step.Offset
		if step.Stride == 0 {
			continue
		}
		if key.Stride != 0 {
			return key, false
		}
		key.Stride = step.Stride
		key.index = step.Index
	}
	return key, true
}

// checkUses finds the GEPs that an instruction uses where they may not lead to a part.
func (e *evaluator) checkUses(at int32) {
	in := &e.body.Instrs[at]
	operands := e.body.Operands(in)
	for k, v := range operands {
		if v.Kind != ir.InstrValue || e.body.Instrs[v.N].Op != ir.OpGEP || e.states[v.N].unsealed {
			continue
		}
		// A GEP through the type of the container is its own proof.
		if gep := &e.body.Instrs[v.N]; e.Module.Type(gep.Elem).Kind == ir.TypeStruct && e.asWritten(v) {
			continue
		}
		part := e.parts[e.keyOf(v)]
		if part == nil {
			continue
		}
		block := e.body.BlockOf(at)
		if in.Op == ir.OpPhi {
			block = int32(operands[k+1].N)
		}
		// The library's code does not pass on the characters of a string. The memory may have been reused.
		goesToBody := in.Op.IsCall() && e.RunsBody(e.Callee(operands[0]))
		isPassed := part.characters && goesToBody && e.Module.Type(e.body.Instrs[v.N].Elem).Size == 1
		isShown := func(shown int32) bool { return e.blockDominates(shown, block) || e.blockDominates(block, shown) }
		if isPassed || !slices.ContainsFunc(part.blocks, isShown) {
			e.states[v.N].unsealed = true
		}
	}
}

// sealParts makes the refs of a GEP that leads to a part stay in it, and returns the refs to keep.
//
// A constant offset that leads out of a part is meant for the heap objects that the part is mixed
// with or, if there are none, for the container around it.
func (e *evaluator) sealParts(refs []Ref, gep ir.Value) []Ref {
	var part *partSighting
	if len(e.parts) > 0 && (gep.Kind != ir.InstrValue || !e.states[gep.N].unsealed) {
		part = e.parts[e.keyOf(gep)]
	}
	isMixed := slices.ContainsFunc(refs, func(r Ref) bool { return !r.Sealed })
	kept := refs[:0]
	for _, r := range refs {
		if r.Sealed && r.Inner.Exact() && (r.Inner.Lo < 0 || r.Inner.Lo >= r.Bound) {
			if isMixed {
				continue
			}
			r = r.unbounded()
		}
		if part != nil && !r.IsComputed() && !r.Sealed {
			r = r.seal(part.size, part.characters)
		}
		kept = append(kept, r)
	}
	return kept
}
