package soundness

import "fmt"

// An operation writes one statement.
type operation func(*builder, statement)

var (
	commonOperations = []operation{field, loadPointer, loadPointer, storePointer, storePointer, scalar, call, call, heap}
	rareOperations   = []operation{
		local, global, function, indirectCall, indirectCall, unseenCall, reallocate, index, member, choice, walk, follow,
		copyBytes, copyBytes, copySome, rawMove, scalar, field, loadInteger, storeInteger, arithmetic, rebase, exchange,
	}
)

func local(b *builder, s statement) {
	name := b.value("alloca [%d x i8], align 16", objectSize)
	line := b.line()
	b.set(s.a, name, func(f *frame) pointer {
		p := f.allocate(line, objectSize)
		f.locals = append(f.locals, p.object)
		return p
	})
}

func heap(b *builder, s statement) {
	name := b.value("call ptr @malloc(i64 %d)", objectSize)
	line := b.line()
	b.set(s.a, name, func(f *frame) pointer { return f.allocate(line, objectSize) })
}

// reallocate takes any object for a heap block, and leaves it alive, so that it does something often.
func reallocate(b *builder, s statement) {
	name := b.value("call ptr @realloc(ptr %s, i64 %d)", b.values[s.b], objectSize)
	line := b.line()
	b.set(s.a, name, func(f *frame) pointer {
		p := f.allocate(line, objectSize)
		move(p, f.registers[s.b], objectSize)
		return p
	})
}

func global(b *builder, s statement)   { b.symbol(s.a, choose(b, variables...)) }
func function(b *builder, s statement) { b.symbol(s.a, choose(b, callees...)) }

func (b *builder) symbol(register int, name string) {
	b.set(register, name, func(f *frame) pointer { return f.symbols[name] })
}

// unknown returns a number that the analysis knows nothing of.
func (b *builder) unknown() string { return b.value("call i64 @random()") }

func (b *builder) condition() string { return b.value("icmp eq i64 %s, 0", b.unknown()) }

func field(b *builder, s statement) {
	n := choose(b, 8, 8, 8, 16, 16, 24, 4, -8, -8, -16)
	b.set(s.a, b.value("getelementptr i8, ptr %s, i64 %d", b.values[s.b], n), func(f *frame) pointer {
		return f.registers[s.b].add(n)
	})
}

// index adds a multiple of a stride: any, or one of the first two.
func index(b *builder, s statement) {
	stride := choose(b, 1, 4, 8, 16, 16, 24)
	i := b.unknown()
	low := -2
	count := 5
	if choose(b, true, false) {
		i = b.value("and i64 %s, 1", i)
		low = 0
		count = 2
	}
	b.set(s.a, b.value("getelementptr [%d x i8], ptr %s, i64 %s", stride, b.values[s.b], i), func(f *frame) pointer {
		return f.registers[s.b].add(stride * (low + f.random.IntN(count)))
	})
}

// member indexes an array in the middle of a structure.
func member(b *builder, s statement) {
	before, count := choose(b, 1, 2), choose(b, 2, 3)
	name := b.value("getelementptr %%struct.holder%d%d, ptr %s, i64 0, i32 1, i64 %s", before, count, b.values[s.b], b.unknown())
	b.set(s.a, name, func(f *frame) pointer {
		p := f.registers[s.b].add(before * word)
		if !p.fits(count * word) {
			return pointer{}
		}
		p.low = p.offset
		p.high = p.offset + count*word
		return p.add(word * f.random.IntN(count))
	})
}

func choice(b *builder, s statement) {
	b.set(s.a, b.value("select i1 %s, ptr %s, ptr %s", b.condition(), b.values[s.b], b.values[s.c]), func(f *frame) pointer {
		return f.registers[[]int{s.b, s.c}[f.random.IntN(2)]]
	})
}

// loop advances a pointer any number of times. The instruction has a %s for the pointer.
func (b *builder) loop(s statement, instruction string, advance func(f *frame, line int, p pointer) pointer) {
	n := b.line()
	b.emit("  br label %%before%d", n)
	b.emit("before%d:", n)
	b.emit("  br label %%loop%d", n)
	b.emit("loop%d:", n)
	cursor := b.value("phi ptr [ %s, %%before%d ], [ %%v%d, %%loop%[2]d ]", b.values[s.b], n, b.line()+2)
	b.value(instruction, cursor)
	line := b.line()
	b.emit("  br i1 %s, label %%loop%d, label %%after%[2]d", b.condition(), n)
	b.emit("after%d:", n)
	b.set(s.a, cursor, func(f *frame) pointer {
		p := f.registers[s.b]
		for range f.random.IntN(3) {
			p = advance(f, line, p)
		}
		return p
	})
}

func walk(b *builder, s statement) {
	n := choose(b, 8, 16, 16, -8, -16)
	b.loop(s, fmt.Sprintf("getelementptr i8, ptr %%s, i64 %d", n), func(_ *frame, _ int, p pointer) pointer { return p.add(n) })
}

func follow(b *builder, s statement) {
	b.loop(s, "load ptr, ptr %s", func(f *frame, line int, p pointer) pointer {
		if !p.fits(word) {
			return pointer{}
		}
		f.accesses = append(f.accesses, event{line, p.object})
		return decode(p.bytes[p.offset:][:word])
	})
}

// place returns a register plus a constant.
func (b *builder) place(register int) (string, func(*frame) pointer) {
	name := b.values[register]
	n := choose(b, 0, 0, 0, 8, 8, 16)
	if n != 0 {
		name = b.value("getelementptr i8, ptr %s, i64 %d", name, n)
	}
	return name, func(f *frame) pointer { return f.registers[register].add(n) }
}

// loadPointer compares its result, so that the load is no raw move.
func loadPointer(b *builder, s statement) {
	from, at := b.place(s.b)
	name := b.value("load ptr, ptr %s", from)
	line := b.line()
	b.value("icmp eq ptr %s, null", name)
	b.set(s.a, name, func(f *frame) pointer { return f.load(line, at(f), "ptr", word) })
}

func storePointer(b *builder, s statement) {
	to, at := b.place(s.b)
	line := b.emit("  store ptr %s, ptr %s", b.values[s.c], to)
	b.do(func(f *frame) { f.store(line, at(f), "ptr", word, f.registers[s.c]) })
}

func exchange(b *builder, s statement) {
	to, at := b.place(s.b)
	name := b.value("atomicrmw xchg ptr %s, ptr %s seq_cst", to, b.values[s.c])
	line := b.line()
	b.set(s.a, name, func(f *frame) pointer {
		old := f.load(line, at(f), "ptr", word)
		f.store(line, at(f), "ptr", word, f.registers[s.c])
		return old
	})
}

func scalar(b *builder, s statement) {
	type kind struct {
		name, cast string
		size       int
	}
	k := choose(b, kind{"i32", "trunc", 4}, kind{"double", "sitofp", 8}, kind{"double", "sitofp", 8}, kind{"i64", "bitcast", 8})
	to, at := b.place(s.b)
	line := b.emit("  store %s %s, ptr %s", k.name, b.value("%s i64 %s to %s", k.cast, b.unknown(), k.name), to)
	b.do(func(f *frame) { f.store(line, at(f), k.name, k.size, pointer{}) })
}

func copyBytes(b *builder, s statement) {
	to, target := b.place(s.b)
	from, source := b.place(s.c)
	n := choose(b, 8, 16, 16, 24, 32, 4)
	b.value("call ptr @memmove(ptr %s, ptr %s, i64 %d)", to, from, n)
	b.do(func(f *frame) { move(target(f), source(f), n) })
}

// copySome copies a number of bytes that is not known.
func copySome(b *builder, s statement) {
	to, target := b.place(s.b)
	from, source := b.place(s.c)
	b.value("call ptr @memmove(ptr %s, ptr %s, i64 %s)", to, from, b.unknown())
	b.do(func(f *frame) { move(target(f), source(f), word*(1+f.random.IntN(4))) })
}

func rawMove(b *builder, s statement) {
	to, target := b.place(s.b)
	from, source := b.place(s.c)
	kind := choose(b, "i64", "ptr", "double", "<2 x i64>")
	size := word
	if kind[0] == '<' {
		size *= 2
	}
	line := b.emit("  store %s %s, ptr %s", kind, b.value("load %s, ptr %s", kind, from), to)
	b.do(func(f *frame) {
		if move(target(f), source(f), size) {
			f.accesses = append(f.accesses, event{line - 1, source(f).object}, event{line, target(f).object})
		}
	})
}

func (b *builder) integer(register int) string {
	return b.value("ptrtoint ptr %s to i64", b.values[register])
}

func storeInteger(b *builder, s statement) {
	to, at := b.place(s.b)
	n := choose(b, 0, 8)
	line := b.emit("  store i64 %s, ptr %s", b.value("add i64 %s, %d", b.integer(s.c), n), to)
	b.do(func(f *frame) { f.store(line, at(f), "i64", word, f.registers[s.c].add(n)) })
}

func loadInteger(b *builder, s statement) {
	from, at := b.place(s.b)
	n := choose(b, 0, 8)
	loaded := b.value("load i64, ptr %s", from)
	line := b.line()
	b.set(s.a, b.value("inttoptr i64 %s to ptr", b.value("add i64 %s, %d", loaded, n)), func(f *frame) pointer {
		return f.load(line, at(f), "i64", word).add(n)
	})
}

// arithmetic aligns an address, or multiplies it by a number that happens to be 1.
func arithmetic(b *builder, s statement) {
	instruction, operand, alignment := "and", "-16", 16
	if choose(b, true, false) {
		instruction = "mul"
		operand = b.unknown()
		alignment = 1
	}
	computed := b.value("%s i64 %s, %s", instruction, b.integer(s.b), operand)
	b.set(s.a, b.value("inttoptr i64 %s to ptr", computed), func(f *frame) pointer {
		p := f.registers[s.b]
		return p.add(-p.offset % alignment)
	})
}

// rebase computes c + (b - c).
func rebase(b *builder, s statement) {
	distance := b.value("sub i64 %s, %s", b.integer(s.b), b.integer(s.c))
	b.set(s.a, b.value("getelementptr i8, ptr %s, i64 %s", b.values[s.c], distance), func(f *frame) pointer {
		return f.registers[s.b]
	})
}

func call(b *builder, s statement) {
	callee := callees[(s.function+choose(b, 0, 0, 0, 0, 1, 1, 2))%len(callees)] // mostly the next function
	name := b.value("call ptr %s(ptr %s, ptr %s)", callee, b.values[s.b], b.values[s.c])
	line := b.line()
	b.set(s.a, name, func(f *frame) pointer { return f.call(line, f.symbols[callee], f.registers[s.b], f.registers[s.c]) })
}

// indirectCall calls a register, or a function pointer that it leads to. Half the time that
// register gets a fitting value first.
func indirectCall(b *builder, s statement) {
	if choose(b, true, false) {
		choose(b, global, function)(b, s)
	}
	if choose(b, true, false) {
		loadPointer(b, statement{a: s.a, b: s.a})
	}
	callee := b.value("freeze ptr %s", b.values[s.a])
	name := b.value("call ptr %s(ptr %s, ptr %s)", callee, b.values[s.b], b.values[s.c])
	line := b.line()
	b.set(s.a, name, func(f *frame) pointer {
		target := f.registers[s.a]
		if target.object != nil && target.body != nil {
			f.calls = append(f.calls, event{line, target.object})
		}
		return f.call(line, target, f.registers[s.b], f.registers[s.c])
	})
}

func unseenCall(b *builder, s statement) {
	name := b.value("call ptr @elsewhere(ptr %s)", b.values[s.b])
	b.set(s.a, name, func(f *frame) pointer { return f.unseen(f.registers[s.b]) })
}
