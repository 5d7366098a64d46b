package instrument

import (
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/rewrite"
	"github.com/dsa-analysis/dsa/passes/source"
)

// longestInline is the size of the largest copy or fill that is tracked without a call.
const longestInline = 64

// An emitter inserts the code of the steps that were not pruned.
type emitter struct {
	*Program
	*support
	editor  *rewrite.Editor
	fetched map[ir.ID]value.Value // the tags that a raw load found
	swept   map[*frame]bool       // frames whose exits unregister all that is in them
	globals []*step
}

func emit(p *Program, editor *rewrite.Editor) {
	e := &emitter{Program: p, support: newSupport(), editor: editor, fetched: map[ir.ID]value.Value{}, swept: map[*frame]bool{}}
	for _, s := range p.steps {
		if p.opts.Verify {
			e.observe(s)
		}
		if !s.pruned {
			e.step(s)
		}
	}
	e.start()
	editor.Append("%s", e.Module)
}

// A code is new instructions at one place.
type code struct {
	*rewrite.Code
	e *emitter
}

func (e *emitter) before(id ir.ID, fill func(code)) {
	c := code{e.editor.Code(), e}
	fill(c)
	e.editor.Before(id, c.Code)
}

func (e *emitter) after(id ir.ID, fill func(code)) {
	c := code{e.editor.Code(), e}
	fill(c)
	e.editor.After(id, c.Code)
}

// call adds a call, and returns its result.
func (c code) call(f *llir.Func, args ...value.Value) value.Value {
	call := llir.NewCall(f, args...)
	if !types.IsVoid(f.Sig.RetType) {
		call.SetName(c.e.editor.Name())
	}
	c.Do("%s", call.LLString())
	return call
}

// hook adds a call of a function of the runtime that returns nothing.
func (c code) hook(name string, args ...value.Value) {
	c.call(c.e.hook(name, types.Void, len(args)), args...)
}

// integer converts a pointer, given with its type.
func (c code) integer(pointer string) value.Value {
	return integer(c.Value("ptrtoint %s to i64", pointer))
}

// object returns the address of a global, an alloca or the result of a call.
func (c code) object(id ir.ID) value.Value { return c.integer(c.e.editor.Reference(id)) }

// address returns p, plus an offset.
func (c code) address(p *pointer, offset int64) value.Value {
	base := c.integer(c.e.editor.PointerOperand(p.at, p.operand))
	if offset += p.offset; offset == 0 {
		return base
	}
	return integer(c.Value("add %s, %d", base, offset))
}

// inline adds a call of a helper for the bytes at p.
func (c code) inline(helper *llir.Func, p *pointer, args ...value.Value) value.Value {
	const farthest = 1 << 12 // any further, and the base may not be near the object
	m := c.e.m
	f, v := p.value(m)
	a := source.Decompose(m, f, v)
	named := a.Base.Kind == ir.InstrValue || a.Base.Kind == ir.ParamValue
	if offset := a.Offset + p.offset; named && !a.Indexed && !m.Files[0].Typed && a.Base.Type == v.Type && offset > 0 && offset < farthest {
		return c.call(helper, append([]value.Value{c.integer("ptr " + f.ValueName(a.Base)), i64(offset)}, args...)...)
	}
	return c.call(helper, append([]value.Value{c.address(p, 0), i64(0)}, args...)...)
}

// size returns the extent of a step, or zero if an indirect call reaches another function.
func (c code) size(s *step) value.Value {
	var size value.Value = i64(s.size.factor)
	for _, i := range s.size.operands {
		size = integer(c.Value("mul %s, %s", size, c.Int64(s.at, i)))
	}
	if s.callee != 0 {
		reached := c.Value("icmp eq %s, %s", c.address(&pointer{at: s.at}, 0), c.object(s.callee-1).Ident())
		size = integer(c.Value("select i1 %s, %s, i64 0", reached, size))
	}
	return size
}

// number returns what the runtime calls a global or an instruction.
func number(id ir.ID) *constant.Int { return i64(int64(id) + 1) }

func (e *emitter) step(s *step) {
	switch s.kind {
	case check:
		e.before(s.at, func(c code) { c.inline(e.check(s.size.factor), s.from, tagsConstant(s.tags.mask()), number(s.at)) })
	case write:
		e.before(s.at, func(c code) { c.write(s) })
	case move:
		e.move(s)
	case fill:
		e.before(s.at, func(c code) { c.hook("forget_within", c.address(s.to, 0), c.size(s)) })
	case global:
		e.globals = append(e.globals, s)
	case local:
		e.local(s)
	case argument:
		e.argument(s)
	case allocate:
		e.after(s.at, func(c code) { c.hook("register", c.allocated(s), c.size(s), number(s.at)) })
	case resize:
		e.after(s.at, func(c code) { c.hook("resized", c.object(s.at), c.size(s), number(s.at)) })
	case wrap:
		e.after(s.at, func(c code) { c.hook("wrapped", c.object(s.at), number(s.at)) })
	case release:
		e.before(s.at, func(c code) { c.hook("unregister", c.address(s.to, 0)) })
	case varargs:
		e.after(s.at, func(c code) { c.hook("va_start", c.address(s.to, 0)) })
	case land:
		e.after(s.at, func(c code) { c.hook("unwind", c.here()) })
	case fetch, dispatch: // a move asks for its own tags, and the rest is for observe
	}
}

// inlineSize returns the size of a step that is tracked by helpers, or else zero.
func (e *emitter) inlineSize(s *step) int64 {
	limit := int64(longestPattern)
	if _, in := e.m.Instr(s.at); in.Op.IsCall() {
		limit = longestInline
	}
	if size := s.size.constant(); size > 0 && size <= limit && s.callee == 0 {
		return size
	}
	return 0
}

func (c code) write(s *step) {
	switch size := c.e.inlineSize(s); {
	case !s.tags.typed() && size > 0:
		c.inline(c.e.clear(size), s.to)
	case !s.tags.typed():
		c.hook("forget", c.address(s.to, 0), c.size(s))
	case size == int64(len(s.tags)):
		c.inline(c.e.put(size), s.to, tagsConstant(s.tags), constant.NewInt(types.I16, int64(s.writer)))
	default:
		tags := c.e.table(constant.NewCharArray(s.tags))
		c.hook("assign", c.address(s.to, 0), c.size(s), tags, i64(int64(len(s.tags))), i64(int64(s.writer)))
	}
}

func (e *emitter) move(s *step) {
	size := e.inlineSize(s)
	if size == 0 {
		e.before(s.at, func(c code) {
			c.hook("copy", c.address(s.to, 0), c.address(s.from, 0), c.size(s), i64(int64(s.writer)))
		})
		return
	}
	// The source of a raw load may be overwritten before its value is stored.
	tags := e.fetched[s.from.at]
	if tags == nil || s.from.at == s.at {
		e.before(s.from.at, func(c code) { tags = c.inline(e.get(size), s.from) })
		e.fetched[s.from.at] = tags
	}
	e.before(s.at, func(c code) { c.inline(e.put(size), s.to, tags, constant.NewInt(types.I16, int64(s.writer))) })
}

// allocated returns the address of a new object. An allocator that stores it returns zero on success.
func (c code) allocated(s *step) value.Value {
	if s.to == nil {
		return c.object(s.at)
	}
	slot := c.Value("inttoptr %s to %s", c.address(s.to, 0), c.e.editor.Pointer("i64"))
	address := c.Value("load i64, %s %s", c.e.editor.Pointer("i64"), slot)
	if f, in := c.e.m.Instr(s.at); c.e.m.Type(in.Type).Kind == ir.TypeInt {
		result := f.ValueName(ir.Value{Kind: ir.InstrValue, N: int64(s.at - f.First)})
		address = c.Value("select i1 %s, i64 %s, i64 0", c.Value("icmp eq %s %s, 0", c.e.m.TypeString(in.Type), result), address)
	}
	return integer(address)
}

// observe adds what --verify needs of a step.
func (e *emitter) observe(s *step) {
	if s.kind == dispatch {
		e.before(s.at, func(c code) { c.hook("called", c.address(&pointer{at: s.at}, 0), number(s.at)) })
		return
	}
	_, in := e.m.Instr(s.at)
	p := s.to
	switch {
	case s.kind == check, s.kind == fetch:
		p = s.from
	case !s.writes() || in.Op != ir.OpStore:
		return
	}
	tags := s.tags
	if tags == nil || !tags.typed() {
		tags = pattern{0}
	}
	e.before(s.at, func(c code) {
		for within := 0; within < len(tags); within += word {
			part := &constant.Int{Typ: types.I64, X: tags[within:min(within+word, len(tags))].integer()}
			c.hook("verify", c.address(p, int64(within)), part, i64(int64(within)<<32|int64(s.at+1)))
		}
	})
}
