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
	p := parser{tracker: &Tracker{Name: name, exact: map[string]*role{}}, seen: map[string]int{}}
	for line := range strings.Lines(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)) {
		p.number++
		p.line, _, _ = strings.Cut(line, "#")
		if p.pos = 0; p.next() != "" {
			p.entry()
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	switch {
	case !p.registers:
		return nil, fmt.Errorf("%s:1:1: no function has the role register or push", name)
	case !p.looksUp:
		return nil, fmt.Errorf("%s:1:1: no function has the role lookup or buffers, so every registration would go", name)
	}
	return p.tracker, nil
}

// A parser reads one line at a time. After an error it yields no more tokens.
type parser struct {
	tracker            *Tracker
	seen               map[string]int // the line of each name
	registers, looksUp bool

	line, token string
	number      int
	start, pos  int // where the token starts and ends
	err         error
}

const (
	spaces = " \t\r\n\f\v"
	marks  = ":;,"
)

// next moves to the next word or mark, and returns it.
func (p *parser) next() string {
	rest := strings.TrimLeft(p.line[p.pos:], spaces)
	length := strings.IndexAny(rest, spaces+marks)
	if length < 0 {
		length = len(rest)
	}
	p.start = len(p.line) - len(rest)
	p.pos = min(p.start+max(length, 1), len(p.line))
	p.token = p.line[p.start:p.pos]
	return p.token
}

func (p *parser) failf(format string, args ...any) {
	if p.err == nil {
		column := min(p.start, len(strings.TrimRight(p.line, spaces))) + 1
		p.err = fmt.Errorf("%s:%d:%d: %s", p.tracker.Name, p.number, column, fmt.Sprintf(format, args...))
	}
	p.token, p.pos = "", len(p.line)
}

func (p *parser) expected(what string) {
	if p.token == "" {
		p.failf("expected %s", what)
	} else {
		p.failf("expected %s, found %.40q", what, p.token)
	}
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
	var given []string
	for p.next(); p.token != ""; {
		if word := strings.ToLower(p.token); slices.Contains(given, word) {
			p.failf("the role %s is given twice", word)
		} else if word != ";" {
			given = append(given, word)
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
	p.registers = p.registers || r.register != none
	p.looksUp = p.looksUp || r.lookups != nil || r.buffers
}

func (p *parser) name(r *role) {
	t := p.tracker
	switch name := p.token; {
	case !plainSymbol(strings.ReplaceAll(name, "*", "_")):
		p.expected("the names of functions and a colon")
	case p.seen[name] != 0:
		p.failf("%.40s is already described on line %d", name, p.seen[name])
	case !strings.Contains(name, "*"):
		t.exact[name] = r
	case len(t.globs) == maxGlobs:
		p.failf("more than %d names with *", maxGlobs)
	default:
		t.globs = append(t.globs, glob{name, r})
	}
	p.seen[p.token] = p.number
	p.next()
}

// role reads a role and its arguments.
func (p *parser) role(r *role, word string) {
	single := map[string]*arg{
		"size": &r.size, "pop": &r.pop, "unregister": &r.unregister, "returns": &r.returns,
		"slots": &r.slots, "allocates": &r.allocates, "flags": &r.flags,
	}
	switches := map[string]*bool{"buffers": &r.buffers, "displaces": &r.displaces, "fallback": &r.fallback}
	switch {
	case single[word] != nil:
		*single[word] = p.argument()
	case switches[word] != nil:
		*switches[word] = true
	case (word == "register" || word == "push") && r.register != none:
		p.failf("a function either registers or pushes")
	case word == "register":
		if r.kind = Kind(slices.Index(kindNames, strings.ToLower(p.next()))); !r.kind.Registers() {
			p.expected("heap, stack or global")
		}
		r.register = p.argument()
	case word == "push":
		r.kind, r.push, r.register = Stack, true, p.argument()
	case word == "lookup":
		r.lookups = p.arguments()
	case word == "pool":
		r.pools = p.arguments()
	case word == "targets":
		r.target, r.table = p.argument(), p.argument()
	case word == "complete":
		if r.complete = p.next(); !plainSymbol(r.complete) {
			p.expected("the name of a function")
		}
	default:
		p.expected("a role such as register, unregister or lookup")
	}
	p.next()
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
		ahead := *p
		if ahead.next() == "," {
			p.next()
		} else if !strings.HasPrefix(ahead.token, "$") {
			break
		}
		list = append(list, p.argument())
	}
	return list
}

// fault says what is wrong with a combination of roles, if anything.
func (r *role) fault() string {
	changes := r.register != none || r.unregister != none
	switch {
	case r.pop != none && changes, r.push && r.unregister != none:
		return "push and pop go with no other change of the registrations"
	case (changes || r.pop != none) && (r.lookups != nil || r.foreign()):
		return "a function that changes the registrations cannot look up as well"
	case (r.slots != none || r.allocates != none) && r.pools == nil:
		return "slots and allocates need a pool"
	case len(r.pools) > 1 && len(r.pools) != len(r.lookups):
		return "give one pool, or one for each look-up"
	case (r.flags != none || r.fallback) && r.lookups == nil:
		return "flags and fallback need a lookup"
	case r.complete != "" && (r.lookups == nil) == (r.target == none):
		return "complete needs either a lookup or targets"
	case r.complete != "" && r.flags != none:
		return "a check has either flags or a complete form"
	}
	return ""
}
