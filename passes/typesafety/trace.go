package typesafety

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A pointer is a root and an offset from it, with variable indices taken as zero.
type pointer struct {
	root   *root // nil if the value is no pointer, or is null
	offset int64
	stride int32 // of the last variable index, or 0
}

// whole reports whether p is its root.
func (p pointer) whole() bool { return p.offset == 0 && p.stride == 0 }

// A stored pointer is what some memory held after an instruction in a block.
type stored struct {
	value   pointer
	block   int32
	written bool    // by a store, rather than found there by a load
	calls   int32   // that the memory's root had been handed to
	earlier *stored // for the same memory
}

// A tracer follows the pointers of one function, in one pass that goes round no loop.
type tracer struct {
	*flow
	f       *ir.Function
	blocks  *blocks
	block   int32
	params  []pointer
	values  []pointer // by instruction
	roots   []*root
	globals map[int64]*root
	memory  map[pointer]*stored
	lodgers []lodger
	results []pointer
}

// A lodger is a root whose touches are added to those of a home.
type lodger struct {
	root, home *root
	at         ir.ID
}

func (w *flow) trace(f *ir.Function) *summary {
	t := &tracer{
		flow: w, f: f, blocks: newBlocks(f), params: make([]pointer, len(f.Params)), values: make([]pointer, len(f.Instrs)),
		globals: map[int64]*root{}, memory: map[pointer]*stored{},
	}
	for i, p := range f.Params {
		if t.isPointer(p.Type) {
			t.params[i] = t.fresh(ir.NoID)
		}
	}
	for block, index := range t.blocks.order {
		t.block = int32(block)
		for i := f.Blocks[index].Start; i < f.Blocks[index].End; i++ {
			in := &f.Instrs[i]
			if t.values[i] = t.step(f.First+ir.ID(i), in); t.values[i].root == nil && t.isPointer(in.Type) {
				t.values[i] = t.fresh(ir.NoID)
			}
		}
	}
	for _, r := range t.roots {
		w.compare(r, t.blocks)
	}
	for _, l := range t.lodgers {
		if l.home.site == ir.NoID {
			l.home.site = l.root.site
		}
		if len(l.root.touches) > 0 {
			l.home.visits = append(l.home.visits, visit{at: l.at, touches: l.root.touches})
		}
	}
	return t.summarise()
}

func (t *tracer) isPointer(id ir.TypeID) bool { return t.m.Type(id).Kind == ir.TypePointer }

func (t *tracer) fresh(site ir.ID) pointer {
	r := &root{site: site}
	t.roots = append(t.roots, r)
	return pointer{root: r}
}

// step returns the pointer that an instruction gives, if it is known.
func (t *tracer) step(id ir.ID, in *ir.Instr) pointer {
	switch operands := t.f.Operands(in); in.Op {
	case ir.OpAlloca:
		p := t.fresh(id)
		p.root.local = true
		return p
	case ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpFreeze:
		return t.pointer(operands[0])
	case ir.OpGEP:
		return t.index(in.Elem, operands)
	case ir.OpPhi, ir.OpSelect:
		return t.join(id, operands)
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		return t.access(id, in)
	case ir.OpCall, ir.OpInvoke:
		return t.call(id, in)
	case ir.OpRet:
		if len(operands) > 0 && t.pointer(operands[0]).root != nil {
			t.results = append(t.results, t.pointer(operands[0]))
		}
	default:
	}
	return pointer{}
}

func (t *tracer) pointer(v ir.Value) pointer {
	switch v.Kind {
	case ir.InstrValue:
		return t.values[v.N]
	case ir.ParamValue:
		return t.params[v.N]
	case ir.GlobalValue:
		return t.global(ir.ID(v.N))
	case ir.ConstValue:
		if a := source.Decompose(t.m, t.f, v); a.Base.Kind == ir.GlobalValue {
			p := t.global(ir.ID(a.Base.N))
			p.offset = a.Offset
			return p
		}
	default:
	}
	return pointer{}
}

func (t *tracer) global(id ir.ID) pointer {
	r := t.globals[int64(id)]
	if r == nil {
		r = t.fresh(id).root
		r.global, t.globals[int64(id)] = true, r
		t.lodge(r, t.home(home{global: id + 1}), ir.NoID)
	}
	return pointer{root: r}
}

// index applies a GEP. A variable number of bytes may lead anywhere, and so may a second index of
// another stride, as where arrays share one allocation. Those start a new root.
func (t *tracer) index(elem ir.TypeID, operands []ir.Value) pointer {
	p := t.pointer(operands[0])
	offset, stride := source.Displacement(t.m, elem, operands[1:])
	if stride == 1 || stride > maxOffset || stride != 0 && p.stride != 0 && stride != int64(p.stride) {
		return pointer{}
	}
	if p.offset += offset; stride != 0 {
		p.stride = int32(stride)
	}
	return p
}

// join returns the pointer on which the operands agree, apart from null and what a loop brings
// back. If they differ it is a new one, which keeps a home that they share.
func (t *tracer) join(id ir.ID, operands []ir.Value) (p pointer) {
	differ, together := false, true
	for _, v := range operands {
		if q := t.pointer(v); p.root == nil {
			p = q
		} else if q.root != nil && q != p {
			differ, together = true, together && q.root.home == p.root.home && q.whole() && p.whole()
		}
	}
	if !differ {
		return p
	}
	joined := t.fresh(ir.NoID)
	if together && p.root.home != nil {
		t.lodge(joined.root, p.root.home, id)
	}
	return joined
}

// lodge notes that r is a home, or that the instruction at takes it from one or puts it there.
func (t *tracer) lodge(r, home *root, at ir.ID) {
	r.home, t.lodgers = home, append(t.lodgers, lodger{r, home, at})
}

func (t *tracer) access(id ir.ID, in *ir.Instr) pointer {
	address, typ, _ := source.Accessed(t.f, in)
	p := t.pointer(address)
	if p.root == nil {
		return pointer{}
	}
	if t.unsafe[id] {
		t.touch(p, id, in, address, t.m.Type(typ))
	}
	if !t.isPointer(typ) {
		return pointer{}
	}
	var value pointer
	switch in.Op {
	case ir.OpLoad:
		if known := t.recall(p); known.root != nil {
			return known
		}
		value = t.fresh(ir.NoID)
	case ir.OpStore:
		value = t.pointer(t.f.Operands(in)[0])
	default:
	}
	if value.root == nil {
		return value
	}
	if value.root == p.root { // a sentinel, or a buffer inside the object: the program tests for these
		delete(t.memory, p)
		return value
	}
	if p.stride == 0 {
		t.memory[p] = &stored{value, t.block, in.Op == ir.OpStore, p.root.calls, t.memory[p]}
	}
	h := t.field(in, address, t.m.Type(typ))
	if p.root.global {
		h = home{global: p.root.site + 1, offset: p.offset, pointee: true}
	}
	if h.known() && value.whole() {
		t.lodge(value.root, t.home(h), id)
	}
	return value
}

// recall returns the pointer that the memory at p is known to hold.
func (t *tracer) recall(p pointer) pointer {
	const depth = 8
	s := t.memory[p]
	for i := 0; s != nil && i < depth; i, s = i+1, s.earlier {
		if s.written && s.calls != p.root.calls {
			break
		}
		if t.blocks.dominates(s.block, t.block) || s.written && s.earlier == nil && p.root.local {
			return s.value
		}
		if s.written {
			break
		}
	}
	return pointer{}
}

// field returns the home of what a field points to, if the access is of a field as it is declared.
func (t *tracer) field(in *ir.Instr, address ir.Value, typ *ir.Type) home {
	if in.TBAA != 0 {
		return t.tag(in.TBAA).field
	}
	if !t.f.OptNone || address.Kind != ir.InstrValue || t.f.Instrs[address.N].Op != ir.OpGEP {
		return home{}
	}
	gep := &t.f.Instrs[address.N]
	record, operands := t.m.Type(gep.Elem), t.f.Operands(gep)
	if record.Kind != ir.TypeStruct || len(operands) != 3 {
		return home{}
	}
	index := operands[2].N
	if declared := t.m.Type(record.Fields[index]); declared.Kind != typ.Kind || declared.Size != typ.Size {
		return home{}
	}
	return home{name: record.Name, offset: record.Offsets[index], pointee: true}
}

// ignores reports whether the language allows an access any type, or the compiler chose its type.
func (t *tracer) ignores(id ir.ID, in *ir.Instr, address ir.Value, scalar *ir.Type, member bool) bool {
	switch {
	case scalar.Kind != ir.TypeInt && scalar.Kind != ir.TypeFloat && scalar.Kind != ir.TypePointer:
		return true
	case in.Op == ir.OpStore && slices.Contains([]ir.ValueKind{ir.ZeroValue, ir.UndefValue}, t.f.Operands(in)[0].Kind):
		return true
	case scalar.Size == 1:
		return !member
	case in.TBAA != 0:
		return t.tag(in.TBAA).kind != scalar.Kind
	case t.tagged && !t.f.OptNone:
		return !newShape(t.m, Use{At: id}).converts()
	default:
		return !member && source.Decompose(t.m, t.f, address).Union
	}
}

// touch records an access.
func (t *tracer) touch(p pointer, id ir.ID, in *ir.Instr, address ir.Value, typ *ir.Type) {
	lanes := int64(1)
	if typ.Kind == ir.TypeVector {
		lanes, typ = min(typ.Len, maxLanes), t.m.Type(typ.Elem)
	}
	member := t.field(in, address, typ).known()
	if t.ignores(id, in, address, typ, member) {
		return
	}
	touches := make([]touch, lanes)
	for i := range touches {
		touches[i] = touch{
			offset: int32(int64(i) * typ.Size), size: uint8(typ.StoreSize), scalar: scalarOf(typ),
			at: id, count: 1, store: in.Op == ir.OpStore, member: member,
		}
	}
	t.visit(p, id, false, touches)
	if record, offset, ok := t.member(address); ok {
		t.visit(pointer{root: t.home(home{name: record.Name}), offset: offset}, id, false, touches)
	}
}

// member returns the struct that an address is a field of, as the front end wrote it.
func (t *tracer) member(address ir.Value) (record *ir.Type, offset int64, ok bool) {
	if !t.f.OptNone || address.Kind != ir.InstrValue {
		return nil, 0, false
	}
	gep := &t.f.Instrs[address.N]
	operands := t.f.Operands(gep)
	if gep.Op == ir.OpBitCast {
		return t.member(operands[0])
	}
	if record = t.m.Type(gep.Elem); gep.Op != ir.OpGEP || record.Kind != ir.TypeStruct || record.Name == "" || len(operands) != 3 {
		return nil, 0, false
	}
	kind := t.m.Type(record.Fields[operands[2].N]).Kind
	return record, record.Offsets[operands[2].N], kind == ir.TypeInt || kind == ir.TypeFloat || kind == ir.TypePointer
}

func (t *tracer) visit(p pointer, at ir.ID, call bool, touches []touch) {
	if p.root != nil && len(touches) > 0 {
		v := visit{at: at, block: t.block, shift: p.offset, stride: p.stride, call: call, touches: touches}
		if !t.blocks.always[t.block] {
			v.doubt = doubtBranch
		}
		p.root.visits = append(p.root.visits, v)
	}
}

func (t *tracer) call(id ir.ID, in *ir.Instr) (result pointer) {
	var s *summary
	if callee := t.f.Callee(in); callee.Kind == ir.GlobalValue {
		s = t.summary(ir.ID(callee.N))
	} else if targets := t.r.Callees(id); len(targets.Callees) == 1 {
		s = t.summary(targets.Callees[0])
	}
	for i, arg := range t.f.Args(in) {
		p := t.pointer(arg)
		if p.root == nil {
			continue
		}
		p.root.calls++
		delete(t.memory, p) // it may be an out-parameter
		if s != nil && i < len(s.params) {
			t.visit(p, id, true, s.params[i])
			if i == s.param {
				result, result.offset = p, p.offset+s.offset
			}
		}
	}
	if result.root != nil || !t.isPointer(in.Type) {
		return result
	}
	result = t.fresh(ir.NoID)
	if s != nil {
		result.root.site = s.site
		t.visit(result, id, true, s.returned)
		result.offset = s.offset
	}
	if t.r.Site(id) != nil {
		result.root.site = id
	}
	return result
}

func (t *tracer) summarise() *summary {
	s := &summary{params: make([][]touch, len(t.params)), site: ir.NoID, param: -1}
	for i, p := range t.params {
		if p.root != nil {
			s.params[i] = likely(p.root.touches)
		}
	}
	if t.results = slices.Compact(t.results); len(t.results) == 1 && t.results[0].stride == 0 {
		result := t.results[0]
		s.offset, s.param = result.offset, slices.Index(t.params, pointer{root: result.root})
		if s.param < 0 {
			s.returned, s.site = likely(result.root.touches), result.root.site
		}
	}
	return s
}
