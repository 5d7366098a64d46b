package model

import (
	"slices"
	"strconv"
	"strings"
)

// pointers reads a list of one or more pointers. If rest is set, $i... may be among them.
func (p *parser) pointers(rest bool) []*Expr {
	var list []*Expr
	p.list(func() {
		if rest && strings.HasSuffix(p.token, "...") {
			list = append(list, &Expr{Kind: Rest, Index: p.argument("...")})
		} else {
			list = append(list, p.pointer())
		}
	})
	return list
}

// list calls item for each of one or more items with commas between them.
func (p *parser) list(item func()) {
	item()
	for n := 1; p.accept(","); n++ {
		if n == maxArgument {
			p.fail("more than %d items in a list", maxArgument)
		}
		item()
	}
}

// pointer reads an operand and the offsets behind it.
func (p *parser) pointer() *Expr {
	outer := p.depth
	x := p.operand()
	for p.token == "+" || p.token == "-" {
		p.nest()
		backward := p.token == "-"
		p.next()
		x = &Expr{Kind: Offset, X: x, N: p.count()}
		if backward {
			x.N.Factor = -x.N.Factor
		}
	}
	p.depth = outer
	return x
}

func (p *parser) nest() {
	p.depth++
	if p.depth > maxDepth {
		p.fail("expression nested more than %d deep", maxDepth)
	}
}

// operand reads a pointer that has no offset outside parentheses.
func (p *parser) operand() *Expr {
	p.nest()
	defer func() { p.depth-- }()
	var x *Expr
	switch {
	case p.accept("*"):
		return &Expr{Kind: Deref, X: p.operand()}
	case p.accept("call"):
		return p.call()
	case p.accept("("):
		x = p.pointer()
	case p.accept("new"):
		p.expect("(")
		x = &Expr{Kind: New, N: p.count()}
	case p.accept("within"):
		p.expect("(")
		x = &Expr{Kind: Within, X: p.pointer(), N: p.length()}
	default:
		return p.atom()
	}
	p.expect(")")
	return x
}

// atom reads a pointer of one token.
func (p *parser) atom() *Expr {
	token := p.token
	switch local, bound := p.locals[token]; {
	case strings.HasPrefix(token, "$"):
		return &Expr{Kind: Arg, Index: p.argument("")}
	case bound:
		p.next()
		return &Expr{Kind: Local, Index: local}
	case len(token) > 1 && token[0] == '@':
		p.next()
		return &Expr{Kind: Static, Name: token[1:]}
	case p.accept("temp"):
		return &Expr{Kind: Temp}
	case p.accept("text"):
		return &Expr{Kind: Text}
	case p.accept("outside"):
		return &Expr{Kind: Outside}
	case !p.accept("null"):
		p.expected("a pointer")
	}
	return &Expr{Kind: Null}
}

// call reads F(ARGS), behind the keyword.
func (p *parser) call() *Expr {
	x := &Expr{Kind: Call, X: p.operand()}
	p.expect("(")
	if p.token != ")" {
		x.Args = p.pointers(true)
	}
	p.expect(")")
	return x
}

// argument reads $i with the given suffix, and returns i.
func (p *parser) argument(suffix string) int {
	digits, ok := strings.CutPrefix(strings.TrimSuffix(p.token, suffix), "$")
	i, err := strconv.Atoi(digits)
	if !ok || err != nil || i > maxArgument {
		p.expected("an argument from $0 to $" + strconv.Itoa(maxArgument))
	}
	p.next()
	return i
}

func anyCount() Count { return Count{Factor: 1, Any: true} }

// startsCount reports whether the token starts a count and cannot start a pointer.
func startsCount(token string) bool {
	return token == "?" || token != "" && '0' <= token[0] && token[0] <= '9'
}

func (p *parser) count() Count {
	n := p.factor()
	for p.accept("*") {
		n = p.times(n, p.factor())
	}
	return n
}

func (p *parser) factor() Count {
	if p.accept("?") {
		return anyCount()
	}
	if strings.HasPrefix(p.token, "$") {
		return Count{Factor: 1, Args: []int{p.argument("")}}
	}
	digits, words := strings.CutSuffix(strings.ToLower(p.token), "w")
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || n > maxCount {
		p.expected("a count up to 2^40, such as 8, 2w, $1 or ?")
	}
	p.next()
	return Count{Factor: n, Words: words}
}

// times multiplies two counts, of which b is not negative.
func (p *parser) times(a, b Count) Count {
	switch {
	case a.Words && b.Words:
		p.fail("a count has two factors in words")
	case b.Factor > 0 && max(a.Factor, -a.Factor) > maxCount/b.Factor:
		p.fail("a count is over 2^40")
	case len(a.Args)+len(b.Args) > maxFactors:
		p.fail("a count has more than %d arguments", maxFactors)
	default:
		return Count{a.Factor * b.Factor, a.Words || b.Words, slices.Concat(a.Args, b.Args), a.Any || b.Any}
	}
	return a
}
