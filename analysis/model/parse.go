package model

import (
	"slices"
	"strconv"
	"strings"
)

// A parser reads the effects of one entry.
type parser struct {
	scanner
	table  *Table
	model  Model
	locals map[string]int
	depth  int
	copied int // expressions that "use" has brought in
}

// parse returns the model of an entry, or nil if the entry says that the function is unseen.
func parse(e *entry, t *Table) (*Model, error) {
	p := &parser{scanner: scanner{file: e.file, pos: e.start, end: e.end}, table: t, locals: map[string]int{}}
	p.next()
	p.separators()
	if p.accept("unseen") {
		p.separators()
		if p.token != "" {
			p.expected(`nothing after "unseen"`)
		}
		return nil, p.err
	}
	for p.token != "" {
		first := len(p.model.Effects)
		p.effect()
		if p.accept("if") {
			p.restrict(p.model.Effects[first:])
		}
		if p.token != "" && p.token != ";" {
			p.expected("the end of the effect")
		}
		p.separators()
	}
	if p.err != nil {
		return nil, p.err
	}
	return &p.model, nil
}

func (p *parser) separators() {
	for p.token == ";" {
		p.next()
	}
}

// restrict reads a condition, behind the keyword, and puts it on some effects.
func (p *parser) restrict(effects []Effect) {
	condition := &Condition{Arg: p.argument("")}
	condition.Equal = p.accept("=")
	if !condition.Equal && !p.accept("!") {
		p.expected(`"==" or "!="`)
	}
	p.expect("=")
	sign := int64(1)
	if p.accept("-") {
		sign = -1
	}
	n, err := strconv.ParseInt(p.token, 10, 64)
	if err != nil {
		p.expected("a whole number")
	}
	p.next()
	condition.Value = sign * n
	for i := range effects {
		if effects[i].Kind != Bind {
			effects[i].If = condition
		}
	}
}

func (p *parser) emit(e Effect) {
	if len(p.model.Effects) == maxEffects {
		p.fail("more than %d effects in one entry", maxEffects)
		return
	}
	p.model.Effects = append(p.model.Effects, e)
}

// effect reads one statement, which may stand for several effects.
func (p *parser) effect() {
	switch {
	case p.accept("let"):
		p.let()
	case p.accept("use"):
		p.use()
	case p.accept("*"):
		target := p.operand()
		p.expect("=")
		p.emit(Effect{Kind: Store, P: target, Q: p.pointer()})
	case p.accept("call"):
		p.emit(Effect{Kind: Eval, P: p.call()})
	case p.accept("copy"):
		target := p.pointer()
		p.expect(",")
		p.emit(Effect{Kind: Copy, P: target, Q: p.pointer(), N: p.length()})
	case p.accept("loads"):
		p.emit(Effect{Kind: Load})
	default:
		p.plain()
	}
}

// verbs lists the effects that share their syntax with others.
var verbs = []struct {
	name string
	kind EffectKind
	scan bool
}{
	{name: "read", kind: Read},
	{name: "write", kind: Write},
	{name: "return", kind: Return},
	{name: "free", kind: Free},
	{name: "escape", kind: Escape},
	{name: "keep", kind: Keep},
	{name: "buffer", kind: Buffer},
	{name: "address", kind: Address},
	{name: "fill", kind: Fill},
	{name: "peek", kind: Peek},
	{name: "input", kind: Input},
	{name: "output", kind: Output},
	{name: "printf", kind: Format},
	{name: "scanf", kind: Format, scan: true},
	{name: "vprintf", kind: VFormat},
	{name: "vscanf", kind: VFormat, scan: true},
}

func (p *parser) plain() {
	for _, verb := range verbs {
		if !p.accept(verb.name) {
			continue
		}
		switch kind := verb.kind; kind {
		case Format, VFormat:
			p.emit(Effect{Kind: kind, Index: p.argument(""), Scan: verb.scan})
		case Fill, Peek, Input, Output:
			p.emit(Effect{Kind: kind, P: p.pointer(), N: p.length()})
		default:
			p.each(kind)
		}
		return
	}
	p.expected("an effect")
}

// each reads an effect that applies to each pointer of a list.
func (p *parser) each(kind EffectKind) {
	pointers := p.pointers(kind == Escape)
	e := Effect{Kind: kind}
	if kind == Read || kind == Write {
		e.Type, e.N = p.elements()
	}
	for _, e.P = range pointers {
		p.emit(e)
	}
}

// elements reads "as T" or "as T[N]". Without either, the memory is a C string.
func (p *parser) elements() (scalar string, n Count) {
	if !p.accept("as") {
		return "i8", anyCount()
	}
	scalar = strings.ToLower(p.token)
	n = Count{Factor: 1}
	if _, ok := findScalar(scalar); !ok {
		p.expected("one of " + strings.Join(scalarNames(), ", "))
	}
	p.next()
	if p.accept("[") {
		n = p.count()
		p.expect("]")
	}
	return scalar, n
}

// length reads ", N". Without it, the length is any.
func (p *parser) length() Count {
	if p.accept(",") {
		return p.count()
	}
	return anyCount()
}

var reserved = []string{"new", "temp", "text", "outside", "null", "within", "call", "as"}

func (p *parser) let() {
	name := p.token
	if name == "" || !isWord(rune(name[0])) || startsCount(name) || slices.Contains(reserved, strings.ToLower(name)) {
		p.expected("a name")
	}
	if _, ok := p.locals[name]; ok {
		p.fail("%.40q is already bound", name)
	}
	p.next()
	p.expect("=")
	p.locals[name] = p.bind(p.pointer()).Index
}

// bind gives x a new local, so that it is computed once however often it is named.
func (p *parser) bind(x *Expr) *Expr {
	local := &Expr{Kind: Local, Index: p.model.Locals}
	p.model.Locals++
	p.emit(Effect{Kind: Bind, P: x, Index: local.Index})
	return local
}
