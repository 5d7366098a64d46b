package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// chosenByCompiler reports whether the type of an access is not one that the source wrote. The front
// end picks its own for a struct that travels in registers, for atomic operations, for bit-fields, and
// for the words behind virtual calls and new[].
func (fn *function) chosenByCompiler(at int32) bool {
	in := &fn.Instrs[at]
	address, id, _ := fn.Accessed(in)
	view := fn.view(address)
	switch {
	case fn.isAtomic(at), fn.throughLiteralStruct(address), fn.usesVTable(at):
		return true
	case fn.p.m.Type(id).Kind == ir.TypeInt && view.Inner != nil && fn.isBitField(view):
		return true
	case view.Pointee().IsScalar() && !view.Pointee().IsByte() && !view.Outer.Coarse:
		return false
	case view.Known() && !view.Pointee().IsRecord() && fn.p.declared && !fn.passesToRecordParam(at):
		return false
	default:
		return fn.passesRecord(at)
	}
}

func (fn *function) isBitField(view srctype.View) bool {
	path := view.Inner.At(view.Within, srctype.Scalar{})
	// Unnamed bit-fields are no members, so a unit of bit-fields may start in what looks like padding.
	return path.BitField() || view.Member && path.Scalar == nil || view.Member && view.Inner.Coarse && path.Scalar.IsByte()
}

// isAtomic reports whether an access is atomic, or moves the operand or the result of one that is.
func (fn *function) isAtomic(at int32) bool {
	atomic := func(in *ir.Instr) bool {
		return in != nil && (in.Flags&ir.Atomic != 0 || in.Op == ir.OpCmpXchg || in.Op == ir.OpAtomicRMW)
	}
	in := &fn.Instrs[at]
	if atomic(in) || in.Op == ir.OpLoad && atomic(fn.user(at)) {
		return true
	}
	return in.Op == ir.OpStore && atomic(fn.producer(fn.operand(at, 0)))
}

// producer returns the instruction that computes a value or the aggregate around it, or nil.
func (fn *function) producer(v ir.Value) *ir.Instr {
	for range maxChain {
		if v.Kind != ir.InstrValue {
			return nil
		}
		in := &fn.Instrs[v.N]
		if in.Op != ir.OpExtractValue && in.Op != ir.OpTrunc {
			return in
		}
		v = fn.Operands(in)[0]
	}
	return nil
}

// throughLiteralStruct reports whether an address is a member of a struct like { i64, double }.
func (fn *function) throughLiteralStruct(address ir.Value) bool {
	for _, x := range fn.p.m.Derivation(fn.Function, address) {
		if t := fn.p.m.Type(x.Elem); x.Op == ir.OpGEP && t.Kind == ir.TypeStruct {
			return t.Name == ""
		}
	}
	return false
}

// usesVTable reports whether an access reads or writes the pointer to a virtual table, or reads the
// table.
func (fn *function) usesVTable(at int32) bool {
	if !fn.isCxx() {
		return false
	}
	m := fn.p.m
	in := &fn.Instrs[at]
	address, _, _ := fn.Accessed(in)
	if in.Op == ir.OpStore {
		id := fn.p.global(m.Decompose(fn.Function, fn.operand(at, 0)).Base)
		return id != ir.NoID && isVTable(m.Globals[id].Name)
	}
	if table := fn.instr(m.Decompose(fn.Function, address).Base, ir.OpLoad); table != nil {
		class := fn.view(fn.Operands(table)[0]).Pointee()
		if class.IsPolymorphic() || class.IsRecord() && class.Opaque {
			return true
		}
	}
	// The loads of a virtual call lead straight to it.
	for range 6 {
		next := fn.firstUser[at]
		if next == 0 {
			break
		}
		if c := fn.callAt(next); c != nil {
			return c.virtual && same(c.callee, fn.result(at))
		}
		at = next
	}
	return false
}

// passesToRecordParam recognises the load in "draw(*(struct point *)p)". A struct that a call returns or
// that a function gets always goes to a local first.
func (fn *function) passesToRecordParam(at int32) bool {
	user := fn.user(at)
	if fn.Instrs[at].Op != ir.OpLoad || user == nil || !user.Op.IsCall() {
		return false
	}
	called := fn.calledSignature(user)
	return !called.Is(srctype.Func) || !called.Coarse && hasAggregateParam(called.Signature())
}

// passesRecord reports whether an access moves a struct to or from the registers of a call.
func (fn *function) passesRecord(at int32) bool {
	in := &fn.Instrs[at]
	if in.Op == ir.OpStore {
		value := fn.operand(at, 0)
		source := fn.producer(value)
		if source == nil {
			return value.Kind != ir.IntValue && value.Kind != ir.FloatValue && fn.takesRecord()
		}
		return source.Op.IsCall() && mayBeRecord(fn.calledSignature(source), hasAggregateResult)
	}
	user := fn.user(at)
	if user != nil && (user.Op == ir.OpZExt || user.Op == ir.OpPtrToInt) && fn.view(fn.operand(at, 0)).Pointee().IsRecord() {
		user = fn.user(fn.firstUser[at])
	}
	switch {
	case user == nil:
		return false
	case user.Op == ir.OpRet:
		return mayBeRecord(fn.p.types.OfGlobal(fn.ID), hasAggregateResult)
	case user.Op.IsCall():
		fixed := len(fn.p.m.Type(user.Elem).Fields)
		k := slices.IndexFunc(fn.Args(user), func(arg ir.Value) bool { return same(arg, fn.result(at)) })
		if k >= fixed {
			// A struct can be passed to "..." too, but not to a format.
			c := fn.callAt(fn.firstUser[at])
			return fn.view(fn.operand(at, 0)).Pointee().IsRecord() && (c == nil || c.formatter() == nil)
		}
		return k >= 0 && mayBeRecord(fn.calledSignature(user), hasAggregateParam)
	default:
		return false
	}
}

func (fn *function) takesRecord() bool {
	return mayBeRecord(fn.p.types.OfGlobal(fn.ID), hasAggregateParam)
}

func (fn *function) calledSignature(call *ir.Instr) *srctype.Type {
	return fn.view(fn.Callee(call)).Outer
}

// mayBeRecord applies a test to the signature of a function type. Without debug info anything may be.
func mayBeRecord(function *srctype.Type, test func(*srctype.Signature) bool) bool {
	return !function.Is(srctype.Func) || function.Coarse || test(function.Signature())
}

func hasAggregateParam(s *srctype.Signature) bool { return slices.ContainsFunc(s.Params, isAggregate) }

func isAggregate(t *srctype.Type) bool { return t != nil && !t.IsScalar() }

func hasAggregateResult(s *srctype.Signature) bool { return isAggregate(s.Result) }
