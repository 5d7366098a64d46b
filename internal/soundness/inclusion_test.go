package soundness

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// An exact inclusion solver treats each statement as a constraint between sets of addresses, and each
// call as a copy of its callee. It covers every order of the statements, which no run does.

// An activation is one copy of a routine, or of main.
type activation struct {
	routine int // mainRoutine for main
	values  []addresses
	callees map[int]*activation // by the index of the call
}

const mainRoutine = -1

// A location is one word of an object.
type location struct {
	owner  *activation // the one that allocated the object, or nil for the global
	site   int         // the value of the owner that is the allocation
	offset int
}

// An address is a location, and the words of its object that may be reached from there.
type address struct {
	location
	low, high int
}

func objectStart(owner *activation, site int) address {
	return address{location: location{owner: owner, site: site}, high: objectWords}
}

// room returns how many words may be used from a on.
func (a address) room() int { return a.high - a.offset }

type addresses map[address]bool

type solver struct {
	program     [][]constraint
	activations []*activation
	memory      map[location]addresses
	changed     bool
}

func (s *solver) activate(routine int) *activation {
	a := &activation{routine: routine, callees: map[int]*activation{}}
	for range parameters + len(s.program[routine]) {
		a.values = append(a.values, addresses{})
	}
	s.activations = append(s.activations, a)
	s.changed = true
	return a
}

// add puts an address, moved by n words, into a set, unless that leaves its bounds.
func (s *solver) add(to addresses, a address, n int) {
	a.offset += n
	if a.low <= a.offset && a.offset < a.high && !to[a] {
		to[a] = true
		s.changed = true
	}
}

// include adds all addresses of a set, moved by n words.
func (s *solver) include(to, from addresses, n int) {
	for a := range from {
		s.add(to, a, n)
	}
}

// contents returns what the word at a+n may hold.
func (s *solver) contents(a address, n int) addresses {
	a.offset += n
	if s.memory[a.location] == nil {
		s.memory[a.location] = addresses{}
	}
	return s.memory[a.location]
}

// includeElements adds the first elements of the member array of each structure in a set.
func (s *solver) includeElements(to, structures addresses, count int) {
	for a := range structures {
		if a.room() < memberStart+memberWords {
			continue
		}
		a.low = a.offset + memberStart
		a.high = a.low + memberWords
		for element := range count {
			s.add(to, a, memberStart+element)
		}
	}
}

// copyWords copies from least to most words, wherever they fit.
func (s *solver) copyWords(targets, sources addresses, least, most int) {
	for to := range targets {
		for from := range sources {
			count := min(most, to.room(), from.room())
			if count < least {
				continue
			}
			for n := range count {
				s.include(s.contents(to, n), s.contents(from, n), 0)
			}
		}
	}
}

// apply adds what follows from constraint i of an activation.
func (s *solver) apply(in *activation, i int, c constraint) {
	v := in.values[parameters+i]
	a, b := in.values[c.a], in.values[c.b]
	switch c.kind {
	case allocates:
		s.add(v, objectStart(in, parameters+i), 0)
	case namesGlobal:
		s.add(v, objectStart(nil, 0), c.n)
	case steps:
		s.include(v, a, c.n-1)
	case indexes:
		for n := -objectWords; n <= objectWords; n++ {
			s.include(v, a, 2*n)
		}
	case picksMember:
		s.includeElements(v, a, memberWords)
	case startsArray:
		s.includeElements(v, a, 1)
	case chooses:
		s.include(v, a, 0)
		s.include(v, b, 0)
	case loads:
		for from := range a {
			s.include(v, s.contents(from, 0), 0)
		}
	case stores:
		s.include(v, b, 0)
		for to := range a {
			s.include(s.contents(to, 0), b, 0)
		}
	case copies:
		s.include(v, a, 0)
		s.copyWords(a, b, c.n+1, c.n+1)
	case copiesSome:
		s.include(v, a, 0)
		s.copyWords(a, b, 1, objectWords)
	case calls:
		if in.callees[i] == nil {
			in.callees[i] = s.activate(c.callee(in.routine))
		}
		callee := in.callees[i].values
		s.include(callee[0], a, 0)
		s.include(callee[1], b, 0)
		s.include(v, callee[len(callee)-1], 0)
	}
}

// solve returns the least solution of a program.
func solve(program [][]constraint) []*activation {
	s := &solver{program: program, memory: map[location]addresses{}}
	main := &activation{routine: mainRoutine}
	first := s.activate(0)
	for value := range parameters {
		s.add(first.values[value], objectStart(main, value), 0)
	}
	for s.changed {
		s.changed = false
		for _, a := range s.activations {
			for i, c := range program[a.routine] {
				s.apply(a, i, c)
			}
		}
	}
	return s.activations
}

func TestAnalysisCoversAnInclusionSolver(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64, limits analysis.Limits) {
		program := generateRoutines(seed)
		text := spellRoutines(program)
		result, err := analyze(t, text, limits)
		for _, a := range solve(program) {
			if err == nil {
				err = covers(result, a)
			}
		}
		if err != nil {
			t.Fatalf("seed %d: %v\nlimits: %+v\n%s", seed, err, limits, text)
		}
	})
}

// findValue returns a value of an activation in the module.
func findValue(m *ir.Module, a *activation, value int) (*ir.Function, ir.Value) {
	name := fmt.Sprint("f", a.routine)
	if a.routine == mainRoutine {
		name = "main"
	}
	id, _ := m.Lookup(name)
	body := m.Globals[id].Body
	v, _ := body.ValueNamed(valueName(value))
	return body, v
}

// findSite returns the allocation or the global that a location lies in.
func findSite(m *ir.Module, l location) ir.ID {
	if l.owner == nil {
		id, _ := m.Lookup("g")
		return id
	}
	body, call := findValue(m, l.owner, l.site)
	return body.First + ir.ID(call.N)
}

// covers checks that each value of an activation has all its objects, and aliases those that it may equal.
func covers(r *analysis.Result, a *activation) error {
	// Of the values that may point to a location, the first and the latest are compared with the next.
	holders := map[location][]analysis.Pointer{}
	for value, set := range a.values {
		body, v := findValue(r.Module(), a, value)
		p := r.Pointer(body.ID, v)
		objects := p.Objects()
		for target := range set {
			site := findSite(r.Module(), target.location)
			escaped := objects.External && r.Site(site).Escapes
			if !escaped && !slices.Contains(objects.Sites, site) {
				return fmt.Errorf("f%d:%s may point to %s", a.routine, valueName(value), r.Module().Text(site))
			}
			earlier := holders[target.location]
			for _, q := range earlier {
				if !r.MayAlias(p, q) {
					return fmt.Errorf("f%d:%s may equal an earlier value", a.routine, valueName(value))
				}
			}
			holders[target.location] = append(earlier[:min(len(earlier), 1)], p)
		}
	}
	return nil
}
