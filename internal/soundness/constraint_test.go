package soundness

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// This file generates programs for the inclusion solver, and spells them as IR.

const (
	objectWords = 5 // the pointers that each object has room for
	routines    = 4 // each calls only later ones; main calls the first
	parameters  = 2 // of each routine

	// A member array has memberWords elements, behind one other member.
	memberStart = 1
	memberWords = 3
)

type constraintKind int

const (
	allocates   constraintKind = iota // v = malloc(...)
	namesGlobal                       // v = &global[n]
	steps                             // v = a + n - 1
	indexes                           // v = a + 2*any
	picksMember                       // v = &a->array[any]
	startsArray                       // v = a->array
	chooses                           // v = any ? a : b
	loads                             // v = *a
	stores                            // v = *a = b
	copies                            // v = memmove(a, b, n + 1 words)
	copiesSome                        // v = memmove(a, b, any)
	calls                             // v = a later routine(a, b)
)

var (
	addressing = []constraintKind{namesGlobal, steps, indexes, picksMember, picksMember, picksMember, startsArray, chooses}
	effects    = []constraintKind{allocates, loads, stores, copies, copies, copiesSome}
)

// A constraint defines one value from the earlier values a and b of its routine.
// The parameters are values 0 and 1, so constraint i defines value i+2.
type constraint struct {
	kind    constraintKind
	a, b    int
	n       int  // a small number, whose meaning depends on the kind
	integer bool // a load or store moves the address as an integer
}

// callee returns the routine that a call in another one runs.
func (c constraint) callee(caller int) int { return caller + 1 + c.n }

// A routineGenerator writes one routine. It uses only a few kinds of constraint, or all nodes would fold.
type routineGenerator struct {
	random      *rand.Rand
	addressing  []constraintKind
	effects     []constraintKind
	constraints []constraint
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// add appends a constraint and returns its value.
func (g *routineGenerator) add(c constraint) int {
	g.constraints = append(g.constraints, c)
	return parameters + len(g.constraints) - 1
}

// anyValue returns an earlier value, which is often a parameter.
func (g *routineGenerator) anyValue() int {
	return g.random.IntN(pick(g.random, parameters, parameters+len(g.constraints)))
}

// operand returns base itself, or a new address that is made from it.
func (g *routineGenerator) operand(base int) int {
	if g.random.IntN(3) == 0 {
		return base
	}
	return g.add(constraint{kind: pick(g.random, g.addressing...), a: base, b: g.anyValue(), n: g.random.IntN(3)})
}

// addStatement appends an effect or a call, and the addresses that it works on.
func (g *routineGenerator) addStatement(routine int) {
	first := g.anyValue()
	second := pick(g.random, first, g.anyValue())
	c := constraint{
		kind:    pick(g.random, g.effects...),
		a:       g.operand(first),
		b:       g.operand(second),
		n:       pick(g.random, 0, 0, 1, 2),
		integer: g.random.IntN(4) == 0,
	}
	if g.random.IntN(routine+3) < 2 && c.callee(routine) < routines {
		c.kind = calls
	}
	g.add(c)
}

// addProbes gives each word of the first parameter an object of its own, and reads it back.
// So any move between two of the words shows.
func (g *routineGenerator) addProbes() {
	for n := range objectWords {
		field := g.add(constraint{kind: steps, a: 0, n: n + 1})
		object := g.add(constraint{kind: allocates})
		g.add(constraint{kind: stores, a: field, b: object})
		g.add(constraint{kind: loads, a: field})
	}
}

func generateRoutines(seed uint64) [][]constraint {
	random := rand.New(rand.NewPCG(seed, 1))
	program := make([][]constraint, routines)
	for routine := range program {
		g := routineGenerator{random: random}
		for range 2 {
			g.addressing = append(g.addressing, pick(random, addressing...))
			g.effects = append(g.effects, pick(random, effects...))
		}
		if routine == 0 {
			g.addProbes()
		}
		for range 1 + random.IntN(pick(random, 1, 3, 8)) {
			g.addStatement(routine)
		}
		program[routine] = g.constraints
	}
	return program
}

func valueName(value int) string { return fmt.Sprintf("%%v%d", value) }

// spellRoutines returns a program as IR.
func spellRoutines(program [][]constraint) string {
	var out strings.Builder
	// Only an array in a named struct bounds its index: a literal struct may stand for a union.
	fmt.Fprintf(&out, "%%struct.holder = type { ptr, [%d x ptr], ptr }\n", memberWords)
	fmt.Fprintf(&out, "@g = internal global [%d x ptr] zeroinitializer\n", objectWords)
	out.WriteString("declare ptr @malloc(i64)\n")
	out.WriteString("declare ptr @memmove(ptr, ptr, i64)\n")
	out.WriteString("declare i64 @random()\n")
	out.WriteString("define i32 @main() {\n")
	for value := range parameters {
		fmt.Fprintf(&out, "  %s = call ptr @malloc(i64 %d)\n", valueName(value), word*objectWords)
	}
	out.WriteString("  call ptr @f0(ptr %v0, ptr %v1)\n  ret i32 0\n}\n")
	for routine, constraints := range program {
		fmt.Fprintf(&out, "define internal ptr @f%d(ptr %%v0, ptr %%v1) {\n", routine)
		out.WriteString("  %any = call i64 @random()\n  %if = icmp eq i64 %any, 0\n")
		for i, c := range constraints {
			names := strings.NewReplacer("$v", valueName(i+parameters), "$a", valueName(c.a), "$b", valueName(c.b))
			fmt.Fprintf(&out, "  %s\n", names.Replace(c.template(routine)))
		}
		fmt.Fprintf(&out, "  ret ptr %s\n}\n", valueName(parameters+len(constraints)-1))
	}
	return out.String()
}

// template returns the instructions of c, with $v, $a and $b for its values.
func (c constraint) template(routine int) string {
	const member = "$v = getelementptr %struct.holder, ptr $a, i64 0, i32 1, i64 "
	switch c.kind {
	case allocates:
		return fmt.Sprintf("$v = call ptr @malloc(i64 %d)", word*objectWords)
	case namesGlobal:
		return fmt.Sprintf("$v = getelementptr ptr, ptr @g, i64 %d", c.n)
	case steps:
		return fmt.Sprintf("$v = getelementptr ptr, ptr $a, i64 %d", c.n-1)
	case indexes:
		return "$v = getelementptr [2 x ptr], ptr $a, i64 %any"
	case picksMember:
		return member + "%any"
	case startsArray:
		return member + "0"
	case chooses:
		return "$v = select i1 %if, ptr $a, ptr $b"
	case loads:
		if c.integer {
			return "$v.i = load i64, ptr $a\n  $v = inttoptr i64 $v.i to ptr"
		}
		return "$v = load ptr, ptr $a"
	case stores:
		if c.integer {
			return "$v.i = ptrtoint ptr $b to i64\n  store i64 $v.i, ptr $a\n  $v = freeze ptr $b"
		}
		return "store ptr $b, ptr $a\n  $v = freeze ptr $b"
	case copies:
		return fmt.Sprintf("$v = call ptr @memmove(ptr $a, ptr $b, i64 %d)", word*(c.n+1))
	case copiesSome:
		return "$v = call ptr @memmove(ptr $a, ptr $b, i64 %any)"
	default:
		return fmt.Sprintf("$v = call ptr @f%d(ptr $a, ptr $b)", c.callee(routine))
	}
}
