package ir

// A local is a parameter, an instruction or a block.
type local struct {
	kind  ValueKind
	index int32
}

// A scope holds the local names of a function.
type scope struct {
	numbered   []local
	denseLimit int64          // higher numbers are in others, so that a gap costs no memory
	others     nameMap[local] // by text, or by a high number
	nextNumber int64
	forward    []forwardUse
}

// A forwardUse is an operand that was read before its definition.
type forwardUse struct {
	name   name
	at     int
	slot   int  // in the operands, or in the debug records
	record bool // which of the two
	orType bool // in an unknown instruction, the name may be that of a type
}

// resetScope empties the scope for a function of so many bytes.
func (s *scope) resetScope(size int) {
	s.numbered = s.numbered[:0]
	s.forward = s.forward[:0]
	s.nextNumber = 0
	s.denseLimit = int64(size)
	s.others.clear()
}

func (s *scope) find(n name) local {
	if uint64(n.num) < uint64(len(s.numbered)) {
		return s.numbered[n.num]
	}
	return s.others.at(n)
}

// define gives l a name, or the next number.
func (p *parser) define(at int, n name, l local) {
	if n == anonymous {
		n.num = p.nextNumber
	}
	if n.num == named {
		isNew := p.others.set(n, l)
		if !isNew {
			p.file.failf(at, "%s is defined twice", n.describe('%'))
		}
		return
	}
	if n.num < p.nextNumber {
		p.file.failf(at, "%%%d is out of order: the next number is %d", n.num, p.nextNumber)
	}
	p.nextNumber = n.num + 1
	if n.num >= p.denseLimit {
		p.others.set(n, l)
		return
	}
	for int64(len(p.numbered)) < n.num {
		p.numbered = append(p.numbered, local{})
	}
	p.numbered = append(p.numbered, l)
}

// value reads a value of type t, which is to be stored in a slot of the operands or debug records.
func (p *parser) value(t TypeID, slot int, record bool) Value {
	if p.tok != tokLocal {
		return p.constant(t)
	}
	v := Value{Type: t}
	n := p.name()
	if l := p.find(n); l.kind != NoValue {
		p.bind(&v, l, n, p.start)
	} else {
		p.forward = append(p.forward, forwardUse{name: n, at: p.start, slot: slot, record: record})
	}
	p.next()
	return v
}

// bind makes v stand for l. If v has a type, it must be l's; anyPointer matches every pointer.
func (p *parser) bind(v *Value, l local, n name, at int) {
	t := labelType
	switch l.kind {
	case InstrValue:
		in := &p.instrs[l.index]
		if in.Op == OpUnknown && in.Type == tokenType && v.Type != NoType {
			in.Type = v.Type
			if v.Type == anyPointer {
				in.Type = p.pointerType(0)
			}
		}
		t = in.Type
	case ParamValue:
		t = p.params[l.index].Type
	default:
	}
	switch v.Type {
	case t, NoType:
	case anyPointer:
		p.checkKind(at, t, TypePointer)
	default:
		p.file.failf(at, "%s has type %s, not %s", n.describe('%'), p.describe(t), p.describe(v.Type))
	}
	*v = Value{l.kind, t, int64(l.index)}
}

// anyPointer is the type that a local callee is expected to have.
const anyPointer TypeID = -1

// resolve completes the forward uses.
func (p *parser) resolve() {
	for _, use := range p.forward {
		l := p.find(use.name)
		switch {
		case l.kind == NoValue && use.orType && p.namedTypes.at(use.name) != NoType:
			p.operands[use.slot] = Value{Kind: UndefValue, Type: p.namedTypes.at(use.name)}
		case l.kind == NoValue:
			p.file.failf(use.at, "undefined value %s", use.name.describe('%'))
		case use.slot == noSlot:
		case use.record:
			p.bind(&p.records[use.slot].value, l, use.name, use.at)
		default:
			p.bind(&p.operands[use.slot], l, use.name, use.at)
		}
	}
}

// noSlot is the slot of a value that is checked but not kept.
const noSlot = -1
