package soundness

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	registers  = 4
	functions  = 4 // main is the first
	objectSize = 48
)

// A statement is an operation on registers. Any list of statements is a valid function.
type statement struct {
	operation
	function int
	a, b, c  int    // registers; a takes the result
	seed     uint64 // of its other choices
}

// generate returns a program. Each has only a few kinds of statement, or all would fold.
func generate(seed uint64) []statement {
	random := rand.New(rand.NewPCG(seed, 0))
	kinds := slices.Clone(commonOperations)
	for range 1 + random.IntN(4) {
		rare := rareOperations[random.IntN(len(rareOperations))]
		kinds = append(kinds, rare, rare)
	}
	program := make([]statement, 8+random.IntN(32))
	used := 1 + random.IntN(functions)
	for i := range program {
		program[i] = statement{
			kinds[random.IntN(len(kinds))], random.IntN(used),
			random.IntN(registers), random.IntN(registers), random.IntN(registers), random.Uint64(),
		}
	}
	return program
}

// A body is the steps by which the machine runs a function.
type body struct {
	steps []func(*frame)
}

// A builder writes a program twice: as IR, and as steps.
type builder struct {
	lines []string
	setup []func(*machine)

	*body
	values [registers]string // what each register is called by now
	random *rand.Rand
}

// emit adds a line and returns its number.
func (b *builder) emit(format string, args ...any) int {
	b.lines = append(b.lines, fmt.Sprintf(format, args...))
	return len(b.lines)
}

// value adds an instruction and returns its name.
func (b *builder) value(format string, args ...any) string {
	name := fmt.Sprintf("%%v%d", len(b.lines)+1)
	b.emit("  %s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// line returns the number of the last line.
func (b *builder) line() int { return len(b.lines) }

func (b *builder) do(step func(*frame)) { b.steps = append(b.steps, step) }

// set gives a register a new value.
func (b *builder) set(register int, name string, compute func(*frame) pointer) {
	b.values[register] = name
	b.do(func(f *frame) { f.registers[register] = compute(f) })
}

func choose[T any](b *builder, choices ...T) T { return pick(b.random, choices...) }

var (
	variables = []string{"@plain", "@linked", "@table"}
	callees   = []string{"@f1", "@f2", "@f3"}
)

func build(program []statement) *builder {
	b := &builder{}
	for before := 1; before <= 2; before++ {
		for count := 2; count <= 3; count++ {
			b.emit("%%struct.holder%d%d = type { [%[1]d x i64], [%[2]d x ptr], i64 }", before, count)
		}
	}
	b.variable("@plain", "global")
	b.variable("@linked", "global", "@plain", "@f1")
	b.variable("@table", "constant", "@f2", "@linked", "@f3")
	for i, name := range slices.Concat([]string{"@main"}, callees) {
		b.function(name, slices.DeleteFunc(slices.Clone(program), func(s statement) bool { return s.function != i }))
	}
	for _, declaration := range []string{
		"ptr @malloc(i64)", "ptr @realloc(ptr, i64)", "ptr @memmove(ptr, ptr, i64)", "i64 @random()",
		"ptr @elsewhere(ptr)", "void @MAYALIAS(ptr, ptr)", "void @TYPEUNSAFE(ptr)",
	} {
		b.emit("declare %s", declaration)
	}
	return b
}

// variable defines a global that starts with the addresses of some symbols.
func (b *builder) variable(name, kind string, targets ...string) {
	elements := slices.Concat(targets, slices.Repeat([]string{"null"}, objectSize/word-len(targets)))
	line := b.emit("%s = internal %s [%d x ptr] [ptr %s], align 16", name, kind, len(elements), strings.Join(elements, ", ptr "))
	b.define(name, func(m *machine) pointer { return m.allocate(line, objectSize) })
	b.setup = append(b.setup, func(m *machine) {
		p := m.symbols[name]
		for i, target := range targets {
			m.store(0, p.add(i*word), "ptr", word, m.symbols[target])
		}
		p.constant = kind == "constant"
	})
}

// define makes a symbol exist before any initialiser names it.
func (b *builder) define(name string, create func(*machine) pointer) {
	b.setup = slices.Insert(b.setup, 0, func(m *machine) { m.symbols[name] = create(m) })
}

func (b *builder) function(name string, statements []statement) {
	own := &body{}
	passed := 2
	if name == "@main" {
		passed = 0
		b.emit("define ptr @main() {")
	} else {
		b.emit("define internal ptr %s(ptr %%p, ptr %%q) {", name)
	}
	line := b.line()
	b.define(name, func(m *machine) pointer {
		p := m.allocate(line, 0)
		p.body = own
		return p
	})
	b.body = own
	b.values = [registers]string{"%p", "%q"}
	for register := passed; register < registers; register++ {
		local(b, statement{a: register})
	}
	for _, s := range statements {
		b.random = rand.New(rand.NewPCG(s.seed, 0))
		s.operation(b, s)
	}
	if len(statements) > 0 {
		b.markers()
	}
	if name == "@main" {
		b.values[0] = "null"
	}
	b.emit("  ret ptr %s", b.values[0])
	b.emit("}")
}

// markers asks about each register, and about each pair of them.
func (b *builder) markers() {
	for i, p := range b.values {
		line := b.emit("  call void @TYPEUNSAFE(ptr %s)", p)
		b.do(func(f *frame) {
			if p := f.registers[i]; p.fits(0) {
				f.typeMarkers = append(f.typeMarkers, event{line, p.object})
			}
		})
		for j, q := range b.values[:i] {
			line := b.emit("  call void @MAYALIAS(ptr %s, ptr %s)", p, q)
			b.do(func(f *frame) {
				if p, q := f.registers[i], f.registers[j]; p.fits(0) && p.object == q.object && p.offset == q.offset {
					f.equal = append(f.equal, line)
				}
			})
		}
	}
}

// run runs the program once.
func (b *builder) run(seed uint64) *machine {
	m := &machine{random: rand.New(rand.NewPCG(seed, 1)), fuel: 24, symbols: map[string]pointer{}}
	for _, step := range b.setup {
		step(m)
	}
	m.call(0, m.symbols["@main"])
	return m
}
