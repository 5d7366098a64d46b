package flow

import (
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// Two kinds of container keep an object without a store of its pointer in the program. A library may keep
// the pointer, as it does the result of a thread. And an array for any type may copy the object's bytes:
//
//	memcpy(array->bytes + i * array->size, item, array->size);

// A keptValue is what a call gives the library to keep: an argument, or the result of a callback.
type keptValue struct {
	call  *call
	value ir.Value // NoValue for the result
}

// indexKept finds both kinds.
func (p *program) indexKept() {
	p.kept = map[string][]keptValue{}
	for _, fn := range p.functions {
		for _, c := range fn.calls {
			if m := c.model(); m.Has(model.Store) {
				p.noteKept(c, m)
			}
			if to, from, ok := c.copied(); ok {
				fn.noteElementCopy(c, to, from)
			}
		}
	}
}

func (p *program) noteKept(c *call, m *model.Model) {
	for _, e := range m.Effects {
		if e.Kind != model.Store || e.P.Kind != model.Static {
			continue
		}
		if calls := c.fn.callsAt(c.at); e.Q.Kind == model.Call && len(calls) == 2 {
			p.kept[e.P.Name] = append(p.kept[e.P.Name], keptValue{call: calls[1]})
		} else if arg := c.argumentIn(m, e.Q).value; arg.Kind != ir.NoValue {
			p.kept[e.P.Name] = append(p.kept[e.P.Name], keptValue{c, arg})
		}
	}
}

// noteElementCopy recognises the copy of a void * argument into some element of an array of bytes.
func (fn *function) noteElementCopy(c *call, to, from ir.Value) {
	element, _ := fn.onlyRoot(to)
	item, _ := fn.onlyRoot(from)
	load := fn.instr(element.value, ir.OpLoad)
	if load == nil || element.stride != 1 || item.value.Kind != ir.ParamValue || !fn.view(item.value).Void {
		return
	}
	// A buffer of bytes is told how many to take. An array of items knows their size itself.
	if l := fn.locationOf(load); l.record != nil && fn.instr(fn.number(c.arg(2)), ir.OpLoad) != nil {
		copied := &store{fn: fn, at: c.at, address: fn.Operands(load)[0], value: from, place: fn.accessedPlace(load)}
		l.copies = append(l.copies, copied)
	}
}

// keptName returns the library's object from which a model reads what it returns or, with an address,
// what it stores there. It returns "" if there is none.
func (c *call) keptName(address ir.Value) string {
	m := c.model()
	for i := 0; m != nil && i < len(m.Effects); i++ {
		e := &m.Effects[i]
		var source *model.Expr
		if address.Kind == ir.NoValue && e.Kind == model.Return {
			source = e.P
		} else if e.Kind == model.Store && e.P.Kind == model.Arg && same(c.fn.defined(c.arg(e.P.Index)), address) {
			source = e.Q
		}
		if source != nil && source.Kind == model.Deref && source.X.Kind == model.Static {
			return source.X.Name
		}
	}
	return ""
}

// keptFor returns the name of the library's object that some call of the function fills a local from.
func (fn *function) keptFor(address ir.Value) string {
	if fn.instr(address, ir.OpAlloca) == nil {
		return ""
	}
	for _, c := range fn.calls[:min(len(fn.calls), maxFollowed)] {
		if name := c.keptName(address); name != "" {
			return name
		}
	}
	return ""
}

// fromKept follows all that the library keeps under a name, for whichever thread or key.
func (s *search) fromKept(name string, r route) {
	r.closeHop()
	r.hops++
	r.unresolved = true
	r.stack = nil
	if r.hops > maxHops || len(s.p.kept[name]) == 0 {
		s.unknown(r)
		return
	}
	for _, kept := range s.p.kept[name] {
		c := kept.call
		if kept.value.Kind == ir.NoValue {
			s.fromCallees(c, r)
			continue
		}
		next := r
		next.at = c.at
		next.trail = &trail{kind: Stored, fn: c.fn, at: c.at, value: kept.value, next: r.trail}
		s.visit(c.fn, kept.value, next)
	}
}
