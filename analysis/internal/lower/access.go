package lower

import (
	"strings"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// access records that the current instruction loads or stores a type, and returns the refs of its
// address. The address of a variable has none.
func (l *lowerer) access(address ir.Value, t ir.TypeID) []Ref {
	a := Access{At: l.out.at, Variable: -1, Direct: true, Size: untyped(storeSize(l.Module.Type(t))).Size}
	var refs []Ref
	if l.is(address, variable) {
		a.Variable = l.variableSites[address.N]
	} else {
		refs = l.refs(address, 0)
		a.Address = l.out.address(refs)
		a.Direct = l.isDirect(address)
	}
	l.out.draft.Accesses = append(l.out.draft.Accesses, a)
	return refs
}

// isDirect reports whether an address is a local or a global, plus offsets.
func (l *lowerer) isDirect(address ir.Value) bool {
	for _, x := range l.Module.Derivation(l.body, address) {
		address = x.Operands[0]
	}
	x, _ := l.expr(address)
	return address.Kind == ir.GlobalValue || x.Op == ir.OpAlloca
}

func (l *lowerer) load(v, address ir.Value) {
	refs := l.access(address, v.Type)
	l.read(v, l.shapeOf(v).leaves, refs, l.is(v, computedWith|typesVariable))
}

// read gives v some of its scalars from an address. Unless typed, they are only moved.
func (l *lowerer) read(v ir.Value, leaves []leaf, address []Ref, typed bool) {
	if len(address) == 0 {
		return
	}
	for _, scalar := range leaves {
		if !typed {
			scalar.Type = memory.Untyped
		}
		result := NoRoot
		if scalar.carries && l.has(v, followed) {
			result = l.ownRoot(v, scalar.lane).Root
		}
		l.out.emitLoad(address, scalar.Bytes, Exact|l.exposure(v, scalar), result)
	}
}

// exposure returns the traits that say whether a scalar that v loads goes where it is not followed.
func (l *lowerer) exposure(v ir.Value, scalar leaf) Traits {
	if !scalar.carries {
		if l.has(v, numbersLeave) || l.is(v, computedWith|typesVariable) {
			return Exposes | Digits // any use of a piece of an address can pass it on, even as an index
		}
		return 0
	}
	if traits, exposes := exposureTraits(l.tracking[v.N].needs); exposes && scalar.Type != memory.Pointer {
		return Exposes | traits
	}
	return 0
}

func (l *lowerer) store(v, address ir.Value) {
	refs := l.access(address, v.Type)
	if len(refs) == 0 {
		return
	}
	if !l.isRawLoad(v) {
		l.write(v, refs, memory.Offsets{}, true)
		return
	}
	source := l.loadedFrom(v)
	if l.is(source, variable) {
		l.write(v, refs, memory.Offsets{}, l.groupOf(source).typed)
		return
	}
	size := storeSize(l.Module.Type(v.Type))
	l.out.emitStore(refs, untyped(size), Exact, nil)
	l.out.copyBytes(refs, l.refs(source, 0), size)
}

// write puts v at some offsets from an address. Unless typed, its scalars are only moved.
func (l *lowerer) write(v ir.Value, address []Ref, at memory.Offsets, typed bool) {
	if x, _ := l.expr(v); v.Kind == ir.ConstValue && (x.Op == ir.OpAggregate || x.Op == ir.OpString || x.Op == ir.OpSplat) {
		l.writeParts(v, x, address, at)
		return
	}
	writing := l.writeTraits()
	if writing == Initial && isBlank(v) {
		return
	}
	for _, scalar := range l.shapeOf(v).leaves {
		scalar.Offsets = scalar.Add(at)
		if !typed || isBlank(v) {
			scalar.Type = memory.Untyped
		}
		traits := writing
		if scalar.Type != memory.Untyped && scalar.Type != memory.Pointer && !l.isPlainWord(v) {
			traits |= Number
		}
		switch {
		case scalar.carries:
			l.out.emitStore(address, scalar.Bytes, traits, l.refs(v, scalar.lane))
		case v.Kind == ir.InstrValue || v.Kind == ir.ParamValue || v.Kind == ir.ConstValue:
			l.out.emitStore(address, scalar.Bytes, traits|Forges, nil) // it may be a piece of an address
		default:
			l.out.emitStore(address, scalar.Bytes, traits, nil)
		}
	}
}

// writeTraits returns those of a store: by an instruction or, outside a body, by an initialiser.
func (l *lowerer) writeTraits() Traits {
	if l.body == nil {
		return Initial
	}
	return Exact
}

// writeParts is write for a constant struct, array or vector.
func (l *lowerer) writeParts(v ir.Value, x ir.Expr, address []Ref, at memory.Offsets) {
	t := l.Module.Type(v.Type)
	isStruct := t.Kind == ir.TypeStruct
	if x.Op == ir.OpString {
		l.writeString(l.Module.Const(v).Bytes(), address, at)
		return
	}
	if !isStruct && l.shapes.elementStep(t) == 0 {
		l.out.emitStore(address, untyped(max(t.StoreSize, 1)), l.writeTraits()&^Exact, nil)
		return
	}
	together := x.Op == ir.OpSplat || !isStruct && l.isLongTable(t)
	for i, part := range x.Operands {
		_, offset := l.shapes.part(v.Type, int64(i))
		offsets := memory.At(offset)
		if together {
			offsets = l.shapes.elementOffsets(t)
		}
		l.write(part, address, at.Add(offsets), true)
	}
}

// writeString is write for a constant array of characters. The zeros at its end have no type.
func (l *lowerer) writeString(text string, address []Ref, at memory.Offsets) {
	traits := l.writeTraits() &^ Exact
	all := untyped(int64(len(text)))
	all.Offsets = at
	l.out.emitStore(address, all, traits, nil)

	characters := all
	characters.Size = memory.Size(int64(len(strings.TrimRight(text, "\x00"))))
	characters.Type = memory.Int(8)
	characters.Width = 1
	l.out.emitStore(address, characters, traits|Number, nil)
}

// isLongTable reports whether a constant array has too many elements to keep them apart. Tables of
// pointers may be longer, since a virtual call picks its function from one by a constant index.
func (l *lowerer) isLongTable(t *ir.Type) bool {
	if l.Module.Type(t.Elem).Kind == ir.TypePointer {
		return t.Len > int64(l.limits.TablePointers)
	}
	return t.Len > int64(l.limits.TableRecords)
}

// update lowers a cmpxchg or an atomicrmw, whose result is v.
func (l *lowerer) update(v ir.Value, in *ir.Instr) {
	operands := l.body.Operands(in)
	value := operands[len(operands)-1]
	address := l.access(operands[0], value.Type)
	leaves := l.shapeOf(value).leaves
	l.read(v, leaves, address, true)
	if in.Op == ir.OpCmpXchg || in.Sub == ir.RMWXchg {
		l.write(value, address, memory.Offsets{}, true)
		return
	}
	for _, scalar := range leaves { // the arithmetic happens in memory, where it is not followed
		l.out.emitLoad(address, scalar.Bytes, Exposes, NoRoot)
		l.out.emitStore(address, scalar.Bytes, Forges, nil)
	}
}

// moveThroughVariables copies the memory that a group of variables is filled from to the memory
// that it is stored in, so that the bytes keep their types on the way. It does so for the leader.
func (l *lowerer) moveThroughVariables(leader ir.Value) {
	group := l.groups[int32(leader.N)]
	if group == nil || len(group.loads) == 0 || len(group.stores) == 0 {
		return
	}
	addressOf := func(at ir.ID) []Ref {
		address, _, _ := l.body.Accessed(&l.body.Instrs[at-l.body.First])
		return l.refs(address, 0)
	}
	size := l.Module.Type(leader.Type).StoreSize
	source := addressOf(group.loads[0])
	if len(group.loads) > 1 { // memory in between spares a copy from each load to each store
		source = []Ref{l.out.internalRoot()}
		l.out.mark(source[0], Storage)
		for _, load := range group.loads {
			l.out.at = load
			l.out.copyBytes(source, addressOf(load), size)
		}
	}
	for _, store := range group.stores {
		l.out.at = store
		l.out.copyBytes(addressOf(store), source, size)
	}
	l.moveTo(leader)
}
