package ir

import "strings"

// localNames are the names of a function's parameters, instructions and blocks.
type localNames struct {
	byName  nameMap[local]
	byLocal map[local]name
}

func (f *Function) localNames() *localNames {
	if names := f.names.Load(); names != nil {
		return names
	}
	g := f.module.Globals[f.ID]
	p := f.reparser(g.Span.Start)
	p.function(&g)
	names := &localNames{p.others, make(map[local]name, p.others.len()+len(p.numbered))}
	for i, l := range p.numbered {
		if l.kind != NoValue {
			names.byName.set(name{num: int64(i)}, l)
		}
	}
	for n, l := range names.byName.all {
		names.byLocal[l] = n
	}
	f.names.Store(names)
	return names
}

// ValueName returns a parameter, instruction or block of f as IR spells it: %5, %p, %"a b".
// It returns "" for any other value, and for an instruction without a result.
func (f *Function) ValueName(v Value) string {
	if v.Kind == InstrValue { // most are written with their names
		var l lexer
		file, span := f.module.Span(f.First + ID(v.N))
		l.seek(file, int(span.Start))
		if l.tok == tokLocal && l.name() != anonymous {
			return l.name().spell('%')
		}
		if f.Instrs[v.N].Type == voidType {
			return ""
		}
	}
	if n, ok := f.localNames().byLocal[local{v.Kind, int32(v.N)}]; ok {
		return n.spell('%')
	}
	return ""
}

// ValueNamed returns the parameter, instruction or block of a name. The % and quotes are optional.
func (f *Function) ValueNamed(spelling string) (Value, bool) {
	text := strings.TrimPrefix(spelling, "%")
	n := name{text, named}
	if number, end := decimal(text, 0); end == len(text) && end > 0 {
		n = name{num: int64(number)}
	} else if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		n.text = unescape(text[1 : len(text)-1])
	}
	l, ok := f.localNames().byName.get(n)
	if !ok {
		return Value{}, false
	}
	v := Value{l.kind, labelType, int64(l.index)}
	switch l.kind {
	case ParamValue:
		v.Type = f.Params[l.index].Type
	case InstrValue:
		v.Type = f.Instrs[l.index].Type
	default:
	}
	return v, true
}
