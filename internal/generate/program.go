// Package generate writes random C and C++ programs that test the soundness of the analysis.
//
// A program is a few independent scenarios. Each scenario invents a struct with arrays, unions and
// inner structs, and then:
//
//  1. stores pointers to distinct payloads in some of the struct's slots;
//  2. moves them: within a member array, into a copy of the struct, or into a standard container;
//  3. loads them again, and uses them.
//
// Every store, move and load finds its place by a route of its own, which is put together from the
// idioms of real programs. The generator knows which payload each slot holds, so each load ends in a
// MAYALIAS marker that is true. An analysis that loses track of a route fails that marker, and is
// contradicted when the program runs under dsa run --verify. Each loaded pointer is also looked up in
// TypeART's runtime, which shows whether pruning kept the payload's registration.
//
// The programs stay inside their objects and end at once. They are written for 64-bit Linux.
package generate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Program is the scenarios that one seed gives.
type Program struct {
	CXX       bool // whether it is C++17 and not C
	Scenarios []Scenario
}

// A Scenario is a part of a program that shares nothing with the other parts.
type Scenario struct {
	Idioms []Idiom // those that it uses, sorted

	entry   string // the function that runs it
	text    string
	headers []string
}

const (
	scenariosInProgram = 4
	oneInCXX           = 10 // C++ takes far longer to compile
)

// New returns the program of a seed. Every tenth seed gives C++.
func New(seed uint64) Program {
	random := rand.New(rand.NewPCG(seed, 0))
	program := Program{CXX: seed%oneInCXX == 0}
	for i := range scenariosInProgram {
		prefix := string(rune('a' + i))
		program.Scenarios = append(program.Scenarios, newWriter(random, prefix, program.CXX).scenario())
	}
	return program
}

// Only returns the program that has just one of p's scenarios.
func (p Program) Only(scenario int) Program {
	p.Scenarios = p.Scenarios[scenario : scenario+1]
	return p
}

// Uses reports whether some scenario of p uses an idiom.
func (p Program) Uses(idiom Idiom) bool {
	return slices.ContainsFunc(p.Scenarios, func(s Scenario) bool { return slices.Contains(s.Idioms, idiom) })
}

// Extension returns the ending that the name of the program's file needs.
func (p Program) Extension() string {
	if p.CXX {
		return ".cpp"
	}
	return ".c"
}

const prelude = `
#ifdef __cplusplus
extern "C" {
#endif
void MAYALIAS(const void *, const void *), TYPEUNSAFE(const void *);
int typeart_get_type_length(const void *, size_t *);
#ifdef __cplusplus
}
#endif
#define KEEP __attribute__((noinline))
static volatile int one = 1, never, seen;
static size_t length;
`

// Source returns the text of the program. To run it, link the three functions that it declares.
func (p Program) Source() string {
	headers := map[string]bool{"stddef.h": true, "stdint.h": true, "stdlib.h": true, "string.h": true}
	for _, scenario := range p.Scenarios {
		for _, header := range scenario.headers {
			headers[header] = true
		}
	}

	var out strings.Builder
	for _, header := range slices.Sorted(maps.Keys(headers)) {
		fmt.Fprintf(&out, "#include <%s>\n", header)
	}
	out.WriteString(prelude)
	for _, scenario := range p.Scenarios {
		fmt.Fprintf(&out, "\n// Idioms: %v\n%s", scenario.Idioms, scenario.text)
	}
	out.WriteString("\nint main(void) {\n")
	for _, scenario := range p.Scenarios {
		fmt.Fprintf(&out, "  %s();\n", scenario.entry)
	}
	out.WriteString("  return 0;\n}\n")
	return out.String()
}
