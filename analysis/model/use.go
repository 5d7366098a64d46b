package model

// An actual is what a "use" passes for one argument: a pointer, a count or, like $1, either.
type actual struct {
	pointer *Expr
	count   Count
}

// An expansion copies the effects of a used entry into the entry that is being read.
type expansion struct {
	*parser
	actuals []actual
	shift   int // what to add to the used entry's locals
}

// use reads NAME(ARGS), behind the keyword.
func (p *parser) use() {
	used := p.table.model(p.token)
	if used == nil {
		p.expected("the name of an earlier model")
		return
	}
	p.next()
	x := expansion{parser: p}
	p.expect("(")
	if p.token != ")" {
		p.list(func() { x.actuals = append(x.actuals, p.actual()) })
	}
	x.shift = p.model.Locals
	p.model.Locals += used.Locals
	for _, e := range used.Effects {
		p.emit(x.effect(e))
	}
	p.expect(")")
}

func (p *parser) actual() actual {
	ahead := p.scanner
	ahead.next()
	if startsCount(p.token) || p.token != "*" && p.token != "(" && ahead.token == "*" {
		return actual{&Expr{Kind: Null}, p.count()}
	}
	switch x := p.pointer(); x.Kind {
	case Arg:
		return actual{x, Count{Factor: 1, Args: []int{x.Index}}}
	case Local, Static, Null:
		return actual{x, anyCount()}
	default:
		return actual{p.bind(x), anyCount()}
	}
}

func (x *expansion) effect(e Effect) Effect {
	e.P = x.expr(e.P)
	e.Q = x.expr(e.Q)
	e.N = x.scale(e.N)
	e.If = x.condition(e.If)
	switch e.Kind {
	case Bind:
		e.Index += x.shift
	case Format, VFormat:
		e.Index = x.position(e.Index)
	default:
	}
	return e
}

// condition returns the test of the argument that is passed, or nil if something else is passed.
func (x *expansion) condition(old *Condition) *Condition {
	if old == nil || x.passed(old.Arg).pointer.Kind != Arg {
		return nil
	}
	return &Condition{Arg: x.passed(old.Arg).pointer.Index, Equal: old.Equal, Value: old.Value}
}

func (x *expansion) expr(old *Expr) *Expr {
	if old == nil || x.err != nil {
		return nil
	}
	x.copied++
	if x.copied > maxCopied {
		x.fail("the entries that this one uses have more than %d terms", maxCopied)
	}
	e := &Expr{Kind: old.Kind, X: x.expr(old.X), N: x.scale(old.N), Index: old.Index, Name: old.Name}
	for _, arg := range old.Args {
		e.Args = append(e.Args, x.expr(arg))
	}
	switch e.Kind {
	case Arg:
		return x.passed(e.Index).pointer
	case Rest:
		e.Index = x.position(e.Index)
	case Local:
		e.Index += x.shift
	default:
	}
	return e
}

// scale puts the actuals in place of a count's arguments.
func (x *expansion) scale(old Count) Count {
	n := old
	n.Args = nil
	for _, i := range old.Args {
		n = x.times(n, x.passed(i).count)
	}
	return n
}

func (x *expansion) passed(i int) actual {
	if i < len(x.actuals) {
		return x.actuals[i]
	}
	return actual{&Expr{Kind: Null}, anyCount()}
}

// position returns the argument that is passed for argument i, where variadic ones follow it.
func (x *expansion) position(i int) int {
	arg := x.passed(i).pointer
	if arg.Kind != Arg {
		x.fail("the used entry takes variadic arguments from $%d on, so pass it an argument there", i)
	}
	return arg.Index
}
