package prune

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The limits on a description, which docs/pruning.md states.
const (
	maxArgument = 255
	maxGlobs    = 256
	maxList     = 8 // arguments of one role
)

// Parse reads a tracker description. An error starts with name:LINE:COLUMN.
func Parse(name, text string) (*Tracker, error) {
	p := parser{
		scanner: scanner{file: name},
		tracker: &Tracker{Name: name, exact: map[string]*role{}},
		lines:   map[string]int{},
	}
	text = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)
	for line := range strings.Lines(text) {
		p.startLine(line)
		if p.token != "" {
			p.entry()
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	switch t := p.tracker; {
	case !t.hasRole(func(r *role) bool { return r.register != none }):
		return nil, fmt.Errorf("%s:1:1: no function has the role register or push", name)
	case !t.hasRole(func(r *role) bool { return r.lookups != nil || r.buffers }):
		return nil, fmt.Errorf("%s:1:1: no function has the role lookup or buffers, so every registration would go", name)
	}
	return p.tracker, nil
}

type parser struct {
	scanner
	tracker *Tracker
	lines   map[string]int // where each name is described
}

var symbolPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w.$]*$`) })

// plainSymbol reports whether a name needs no quotes in a description or a model.
func plainSymbol(name string) bool { return symbolPattern().MatchString(name) }

// entry reads NAME...: ROLE; ROLE.
func (p *parser) entry() {
	r := newRole()
	p.name(r)
	for p.token != ":" && p.err == nil {
		p.name(r)
	}
	p.next()

	var words []string
	for p.token != "" {
		word := strings.ToLower(p.token)
		if slices.Contains(words, word) {
			p.failf("the role %s is given twice", word)
		} else if word != ";" {
			words = append(words, word)
			p.role(r, word)
		}
		if p.token != ";" && p.token != "" {
			p.expected("a semicolon or the end of the line")
		}
		p.next()
	}
	if fault := r.fault(); fault != "" {
		p.failf("%s", fault)
	}
}

// name reads the name of a function that has a role, or a pattern.
func (p *parser) name(r *role) {
	t := p.tracker
	switch name := p.token; {
	case !plainSymbol(strings.ReplaceAll(name, "*", "_")):
		p.expected("the names of functions and a colon")
	case p.lines[name] != 0:
		p.failf("%.40s is already described on line %d", name, p.lines[name])
	case !strings.Contains(name, "*"):
		t.exact[name] = r
	case len(t.globs) == maxGlobs:
		p.failf("more than %d names with *", maxGlobs)
	default:
		t.globs = append(t.globs, glob{name, r})
	}
	p.lines[p.token] = p.number
	p.next()
}

// role reads what follows the word for a role.
func (p *parser) role(r *role, word string) {
	withArgument := map[string]*arg{
		"size": &r.size, "pop": &r.pop, "unregister": &r.unregister, "returns": &r.returns,
		"slots": &r.slots, "allocates": &r.allocates, "flags": &r.flags, "length": &r.length,
	}
	withNothing := map[string]*bool{
		"buffers": &r.buffers, "displaces": &r.displaces, "fallback": &r.fallback, "touches": &r.touches,
	}
	switch {
	case withArgument[word] != nil:
		*withArgument[word] = p.argument()
	case withNothing[word] != nil:
		*withNothing[word] = true
	case (word == "register" || word == "push") && r.register != none:
		p.failf("a function either registers or pushes")
	case word == "register":
		r.kind = p.kind()
		r.register = p.argument()
	case word == "push":
		r.kind = Stack
		r.push = true
		r.register = p.argument()
	case word == "lookup":
		r.lookups = p.arguments()
	case word == "pool":
		r.pools = p.arguments()
	case word == "targets":
		r.target = p.argument()
		r.table = p.argument()
	case word == "complete":
		r.complete = p.symbol("the name of a function")
	case word == "index":
		r.index = p.symbol("the name of an index")
	default:
		p.expected("a role such as register, unregister or lookup")
	}
	p.next()
}

// kind moves to the next token, which must say what is registered.
func (p *parser) kind() Kind {
	word := strings.ToLower(p.next())
	for _, kind := range registrationKinds {
		if kind.String() == word {
			return kind
		}
	}
	p.expected("heap, stack or global")
	return Heap
}

// symbol moves to the next token, which must be a name.
func (p *parser) symbol(what string) string {
	name := p.next()
	if !plainSymbol(name) {
		p.expected(what)
	}
	return name
}

// argument moves to the next token, which must be $N.
func (p *parser) argument() arg {
	digits, ok := strings.CutPrefix(p.next(), "$")
	n, err := strconv.ParseUint(digits, 10, 64)
	if !ok || err != nil || n > maxArgument {
		p.expected(fmt.Sprintf("an argument from $0 to $%d", maxArgument))
	}
	return arg(n)
}

// arguments reads one or more, with or without commas, and stops on the last.
func (p *parser) arguments() []arg {
	list := []arg{p.argument()}
	for len(list) < maxList {
		if p.peek() == "," {
			p.next()
		} else if !strings.HasPrefix(p.peek(), "$") {
			break
		}
		list = append(list, p.argument())
	}
	return list
}
