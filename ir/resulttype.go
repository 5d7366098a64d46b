package ir

// arity returns the least and the most operands of an operation that computes a value from them.
func arity(op Opcode) (least, most int) {
	const many = 1 << 30
	switch {
	case op == OpGEP:
		return 1, many
	case op == OpExtractValue:
		return 2, many
	case op == OpInsertValue:
		return 3, many
	case op == OpSelect, op == OpInsertElement, op == OpShuffleVector:
		return 3, 3
	case op.IsBinary(), op == OpICmp, op == OpFCmp, op == OpExtractElement:
		return 2, 2
	}
	return 1, 1
}

// resultType checks the operands of an operation that may also be a constant expression, written at
// an offset, and returns the type of its result. That of a cast is in.Type.
func (p *parser) resultType(at int, in *Instr, operands []Value) TypeID {
	if least, most := arity(in.Op); len(operands) < least || len(operands) > most {
		p.file.failf(at, "wrong number of operands for %s", in.Op)
	}
	t := operands[0].Type
	switch op := in.Op; {
	case op == OpGEP:
		return p.gepType(at, in.Elem, operands)
	case op.IsCast():
		if !p.canCast(op, t, in.Type) {
			p.file.failf(at, "%s cannot convert %s to %s", op, p.describe(t), p.describe(in.Type))
		}
		return in.Type
	case op == OpICmp, op == OpFCmp:
		p.checkArithmetic(at, op, operands)
		return p.shapedLike(t, p.intType(1))
	case op.IsBinary(), op == OpFNeg:
		p.checkArithmetic(at, op, operands)
	case op == OpSelect:
		p.checkType(at, operands[2].Type, operands[1].Type)
		if t != p.intType(1) {
			p.checkType(at, t, p.shapedLike(operands[1].Type, p.intType(1)))
		}
		return operands[1].Type
	case op == OpExtractValue:
		return p.memberType(at, t, operands[1:])
	case op == OpInsertValue:
		p.checkType(at, operands[1].Type, p.memberType(at, t, operands[2:]))
	case op != OpFreeze:
		return p.vectorResult(at, op, operands)
	}
	return t
}

func (p *parser) checkArithmetic(at int, op Opcode, operands []Value) {
	t := operands[0].Type
	p.checkType(at, operands[len(operands)-1].Type, t)
	switch scalar := p.scalarOf(t); {
	case op.has(takesFloats):
		p.checkKind(at, scalar, TypeFloat)
	case op != OpICmp || p.types[scalar].Kind != TypePointer:
		p.checkKind(at, scalar, TypeInt)
	}
}

func (p *parser) vectorResult(at int, op Opcode, operands []Value) TypeID {
	t, last := operands[0].Type, operands[len(operands)-1].Type
	p.checkKind(at, t, TypeVector)
	elem := p.types[t].Elem
	if op == OpShuffleVector {
		p.checkType(at, operands[1].Type, t)
		p.checkKind(at, last, TypeVector)
		p.checkType(at, p.types[last].Elem, p.intType(32))
		return p.shapedLike(last, elem)
	}
	p.checkKind(at, last, TypeInt)
	if op == OpExtractElement {
		return elem
	}
	p.checkType(at, operands[1].Type, elem)
	return t
}

func (p *parser) memberType(at int, t TypeID, indices []Value) TypeID {
	for _, index := range indices {
		typ := p.types[t]
		if typ.Kind != TypeStruct && typ.Kind != TypeArray || index.Kind != IntValue || index.N < 0 || index.N >= typ.members() {
			p.file.failf(at, "the index names no member of %s", p.describe(t))
		}
		t = typ.member(index.N)
	}
	return t
}

// gepType also turns each index into a struct into an IntValue.
func (p *parser) gepType(at int, t TypeID, operands []Value) TypeID {
	result := operands[0].Type
	p.checkKind(at, p.scalarOf(result), TypePointer)
	for i := 1; i < len(operands); i++ {
		index := &operands[i]
		if p.types[index.Type].Kind != TypeInt {
			p.checkKind(at, p.scalarOf(index.Type), TypeInt)
			wide := p.shapedLike(index.Type, p.scalarOf(result))
			if p.types[result].Kind == TypeVector {
				p.checkType(at, result, wide)
			}
			result = wide
		}
		switch typ := p.types[t]; {
		case i == 1:
			p.checkSized(at, t)
		case typ.Kind == TypeArray, typ.Kind == TypeVector:
			t = typ.Elem
		default:
			*index = p.uniformInt(*index)
			t = p.memberType(at, t, operands[i:i+1])
		}
	}
	return result
}

// uniformInt returns the integer that fills v, a constant of the symbol being read, or else v.
func (p *parser) uniformInt(v Value) Value {
	switch v.Kind {
	case ZeroValue:
		return Value{IntValue, p.scalarOf(v.Type), 0}
	case ConstValue:
		c := &p.consts[uint32(v.N)]
		if c.Op != OpAggregate && c.Op != OpSplat {
			return v
		}
		for _, lane := range c.Operands {
			if p.uniformInt(lane) != p.uniformInt(c.Operands[0]) {
				return v
			}
		}
		return p.uniformInt(c.Operands[0])
	default:
		return v
	}
}

func (p *parser) canCast(op Opcode, fromID, toID TypeID) bool {
	from, to := p.types[p.scalarOf(fromID)], p.types[p.scalarOf(toID)]
	fromLanes, toLanes := p.types[fromID].Len, p.types[toID].Len
	is := func(a, b TypeKind) bool { return from.Kind == a && to.Kind == b && fromLanes == toLanes }
	switch op {
	case OpTrunc:
		return is(TypeInt, TypeInt) && from.Bits > to.Bits
	case OpZExt, OpSExt:
		return is(TypeInt, TypeInt) && from.Bits < to.Bits
	case OpFPTrunc, OpFPExt:
		return is(TypeFloat, TypeFloat)
	case OpFPToUI, OpFPToSI:
		return is(TypeFloat, TypeInt)
	case OpUIToFP, OpSIToFP:
		return is(TypeInt, TypeFloat)
	case OpPtrToInt, OpPtrToAddr:
		return is(TypePointer, TypeInt)
	case OpIntToPtr:
		return is(TypeInt, TypePointer)
	case OpAddrSpaceCast:
		return is(TypePointer, TypePointer)
	default:
		if from.Kind == TypePointer || to.Kind == TypePointer {
			return from.Kind == to.Kind && max(fromLanes, 1) == max(toLanes, 1)
		}
		if from.Bits == 0 || to.Bits == 0 { // x86_mmx and its kin have no width here
			return (from.Bits > 0 || from.Kind == TypeOther) && (to.Bits > 0 || to.Kind == TypeOther)
		}
		return int64(from.Bits)*max(fromLanes, 1) == int64(to.Bits)*max(toLanes, 1)
	}
}
