package ir

import (
	"maps"
	"slices"
	"strings"
)

// strength orders the symbols of one name: the strongest is kept.
func (s *symbol) strength() int {
	switch {
	case !s.Defined && s.Linkage == ExternWeak:
		return 0
	case !s.Defined:
		return 1
	}
	switch s.Linkage {
	case AvailableExternally:
		return 2
	case LinkOnce, LinkOnceODR:
		return 3
	case Weak, WeakODR:
		return 4
	case Common:
		return 5
	default:
		return strongest
	}
}

const strongest = 6

func (s *symbol) isLocal() bool {
	return s.Linkage == Private || s.Linkage == Internal || s.name.num != named
}

// link chooses one symbol for each exported name, numbers the globals, and tells each file what its
// names stand for.
func (r *reader) link(p *parser) {
	r.symbols = r.symbols[:0]
	for _, u := range r.units {
		r.symbols = append(r.symbols, u.symbols...)
	}
	chosen := map[string]*symbol{}
	if len(r.units) > 1 {
		for _, s := range r.symbols {
			if old := chosen[s.Name]; !s.isLocal() && (old == nil || p.replaces(s, old)) {
				chosen[s.Name] = s
			}
		}
	}

	var next ID
	for _, s := range r.symbols {
		winner := chosen[s.Name]
		s.kept = s.isLocal() || winner == nil || winner == s
		if s.kept {
			s.id = next
			next++
		}
	}
	r.module.Globals = make([]Global, next)
	for _, u := range r.units {
		u.globals = newNameMap[ID](len(u.symbols))
		for _, s := range u.symbols {
			if !s.kept {
				s.id = chosen[s.Name].id
			}
			isNew := u.globals.set(s.name, s.id)
			if !isNew {
				u.file.failf(int(s.Span.Start), "%s is defined twice", s.name.describe('@'))
			}
		}
	}
}

// replaces reports whether s takes the place of old, an earlier symbol of the same name.
func (p *parser) replaces(s, old *symbol) bool {
	switch {
	case s.unit == old.unit: // link reports it
		return false
	case s.strength() != old.strength():
		return s.strength() > old.strength()
	case s.Linkage == Common:
		return p.sizeOf(s) > p.sizeOf(old)
	case s.strength() < strongest, s.Linkage == Appending && old.Linkage == Appending, s.inComdat && old.inComdat:
		return false
	}
	s.unit.file.failf(int(s.Span.Start),
		"%s is also defined at %s:%d; if these files belong to different programs, name only the files of one",
		s.name.describe('@'), old.unit.file.Name, old.Span.Line)
	return false
}

func (p *parser) sizeOf(s *symbol) int64 {
	if s.Kind != Variable {
		return 0
	}
	p.open(s.unit, int(s.Span.Start))
	p.variableHead(&s.Global)
	return p.types[s.Type].Size
}

// concatenate joins the arrays that several files give to one appending global.
func (r *reader) concatenate(p *parser) {
	m := r.module
	joined := map[ID]*Const{}
	for _, s := range r.symbols {
		if s.kept || s.Linkage != Appending {
			continue
		}
		g := &m.Globals[s.id]
		p.open(s.unit, int(s.Span.Start))
		p.next()
		first, more := p.types[g.Type], p.types[s.Type]
		if first.Kind != TypeArray || more.Kind != TypeArray || first.Elem != more.Elem {
			p.file.failf(int(s.Span.Start), "%s cannot be appended to the one in %s: their types differ",
				s.name.describe('@'), m.Files[g.File].Name)
		}
		all := joined[s.id]
		if all == nil {
			m.consts = append(m.consts, []Const{{Op: OpAggregate, Operands: p.elements(nil, g.Init)}})
			g.Init = constValue(NoType, len(m.consts)-1, 0)
			all = m.Const(g.Init)
			joined[s.id] = all
		}
		all.Operands = p.elements(all.Operands, s.Init)
		g.Type = p.intern(&Type{Kind: TypeArray, Len: int64(len(all.Operands)), Elem: first.Elem}, nil)
		g.Init.Type = g.Type
	}
}

// elements appends those of a constant array to list.
func (p *parser) elements(list []Value, array Value) []Value {
	t := p.types[array.Type]
	if array.Kind != ConstValue {
		if t.Len > maxAppended {
			p.file.failf(p.start, "cannot append more than %d elements that are not written out", maxAppended)
		}
		for range t.Len {
			list = append(list, Value{Kind: array.Kind, Type: t.Elem})
		}
		return list
	}
	c := p.reader.module.Const(array)
	for _, b := range []byte(c.Bytes()) {
		list = append(list, Value{IntValue, t.Elem, int64(int8(b))})
	}
	return append(list, c.Operands...)
}

// isIntrinsic reports whether LLVM declares a function of this name by itself when it is called.
func isIntrinsic(n name) bool { return strings.HasPrefix(n.text, "llvm.") }

// declareImplicit declares the intrinsics that calls named without a declaration, each where it is
// first called. It reports whether there were any.
func (r *reader) declareImplicit() (found bool) {
	for _, caller := range slices.Sorted(maps.Keys(r.undeclared)) {
		for _, s := range r.undeclared[caller] {
			isNew := s.unit.globals.set(s.name, NoID)
			if isNew {
				s.unit.symbols = append(s.unit.symbols, s)
				found = true
			}
		}
	}
	return found
}

// checkAliases refuses aliases that lead back to themselves.
func (r *reader) checkAliases() {
	m := r.module
	const visiting, done = 1, 2
	state := map[ID]int{}
	var visit func(v Value, from *Global, depth int)
	visit = func(v Value, from *Global, depth int) {
		file := m.Files[from.File]
		at := int(from.Span.Start)
		switch id := ID(v.N); {
		case depth > maxNesting:
			file.failf(at, "aliases nested more than %d deep", maxNesting)
		case v.Kind == ConstValue:
			for _, operand := range m.Const(v).Operands {
				visit(operand, from, depth+1)
			}
		case v.Kind != GlobalValue || m.Globals[id].Kind != Alias || state[id] == done:
		case state[id] == visiting:
			file.failf(at, "alias @%s leads back to itself", excerpt(Quote(from.Name)))
		default:
			state[id] = visiting
			visit(m.Globals[id].Init, &m.Globals[id], depth+1)
			state[id] = done
		}
	}
	for i := range m.Globals {
		if m.Globals[i].Kind == Alias {
			visit(Value{Kind: GlobalValue, N: int64(i)}, &m.Globals[i], 0)
		}
	}
}

// Lookup returns the global of a name, given without @ or quotes. If several files have one, it
// returns the exported one, or else the first.
func (m *Module) Lookup(symbol string) (ID, bool) {
	names := []name{{symbol, named}}
	if n, end := decimal(symbol, 0); end == len(symbol) && end > 0 {
		names = append(names, name{num: int64(n)})
	}
	found := NoID
	for _, n := range names {
		for _, u := range m.units {
			id, ok := u.globals.get(n)
			if !ok {
				continue
			}
			if linkage := m.Globals[id].Linkage; linkage != Private && linkage != Internal {
				return id, true
			}
			if found == NoID {
				found = id
			}
		}
	}
	return found, found != NoID
}
