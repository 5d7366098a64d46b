package generate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A writer writes one scenario.
type writer struct {
	random *rand.Rand
	prefix string // of every name, which keeps scenarios apart
	cxx    bool

	plain bool // whether the next routes use no idiom and no helper

	// castLeadingMember is set once a struct was found again from its first member. A variable byte
	// offset from such a pointer looks like an index into that member, which the analysis assumes to stay inside.
	castLeadingMember bool

	allowed map[Idiom]bool
	used    map[Idiom]bool
	headers map[string]bool

	declarations []string // at the top level, each after those that it needs
	names        int      // how many were made
	slot         *cType   // the type of the members that hold pointers to payloads
}

func newWriter(random *rand.Rand, prefix string, cxx bool) *writer {
	w := &writer{
		random:  random,
		prefix:  prefix,
		cxx:     cxx,
		allowed: map[Idiom]bool{ordinary: true},
		used:    map[Idiom]bool{},
		headers: map[string]bool{},
	}
	for _, idiom := range Idioms() {
		w.allowed[idiom] = w.oneIn(4)
	}
	// Once an address is encoded, the analysis claims little about the whole program.
	w.allowed[Encoded] = w.oneIn(16)
	w.allowed[Container] = cxx && !w.oneIn(4)
	w.allowed[Class] = cxx && w.oneIn(3)
	return w
}

func (w *writer) oneIn(n int) bool { return w.random.IntN(n) == 0 }

// between returns a number from low to high, both included.
func (w *writer) between(low, high int) int { return low + w.random.IntN(high-low+1) }

func pick[T any](w *writer, choices ...T) T { return choices[w.random.IntN(len(choices))] }

// tries decides whether to use an idiom here: one time in n, if it is allowed.
func (w *writer) tries(idiom Idiom, n int) bool {
	if !w.allowed[idiom] || !w.oneIn(n) {
		return false
	}
	w.used[idiom] = true
	return true
}

// name returns a new identifier.
func (w *writer) name(stem string) string {
	w.names++
	return fmt.Sprintf("%s_%s%d", w.prefix, stem, w.names)
}

// declare adds a declaration at the top level, unless it is there already.
func (w *writer) declare(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(w.declarations, text) {
		w.declarations = append(w.declarations, text)
	}
}

// finish returns the scenario whose code starts in the function entry.
func (w *writer) finish(entry *function) Scenario {
	w.declare("%s", entry.definition("KEEP", "void"))
	delete(w.used, ordinary)
	return Scenario{
		Idioms:  slices.Sorted(maps.Keys(w.used)),
		entry:   entry.name,
		text:    strings.Join(w.declarations, "\n") + "\n",
		headers: slices.Sorted(maps.Keys(w.headers)),
	}
}
