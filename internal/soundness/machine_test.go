package soundness

import (
	"math/rand/v2"
	"slices"
)

const word = 8

// An object is one allocation, or a function.
type object struct {
	site     int   // its line
	returned []int // the lines of the calls that made and returned it
	serial   int
	bytes    []memoryByte
	body     *body // for a function
	constant bool
	dead     bool
	clashed  bool // one of its bytes was used as two types
}

// A memoryByte is what the machine knows of one byte.
type memoryByte struct {
	target   pointer // the address that it is a part of
	part     int
	scalar   string // the type of its last use
	position int    // in that scalar
	use      int    // the line of that use, or 0 if the byte was copied since
}

// A pointer may reach the bytes from low to high. The zero value is the result of a skipped step.
type pointer struct {
	*object
	offset, low, high int
}

func (p pointer) fits(n int) bool {
	return p.object != nil && !p.dead && p.low <= p.offset && p.offset+n <= p.high
}

func (p pointer) add(n int) pointer {
	p.offset += n
	if !p.fits(0) {
		return pointer{}
	}
	return p
}

// An event is a line that ran, such as an access or an indirect call, and the object that it reached.
type event struct {
	line int
	*object
}

// A machine runs a program. It skips each step that would leave an object or an array, as a guard
// that the analysis cannot evaluate would.
type machine struct {
	random  *rand.Rand
	fuel    int
	objects []*object
	symbols map[string]pointer
	handed  []*object // to unseen code

	accesses, calls, clashes []event
	typeMarkers              []event
	equal                    []int // the lines of the alias markers that saw equal pointers
}

func (m *machine) allocate(site, size int) pointer {
	o := &object{site: site, serial: len(m.objects), bytes: make([]memoryByte, size)}
	m.objects = append(m.objects, o)
	return pointer{object: o, high: size}
}

// use gives size bytes a type, and returns them.
func (m *machine) use(line int, p pointer, scalar string, size int) []memoryByte {
	m.accesses = append(m.accesses, event{line, p.object})
	bytes := p.bytes[p.offset:][:size]
	for i := range bytes {
		c := &bytes[i]
		if c.scalar != "" && (c.scalar != scalar || c.position != i) {
			p.clashed = true
			m.clashes = append(m.clashes, event{line, p.object}, event{c.use, p.object})
		}
		c.scalar = scalar
		c.position = i
		c.use = line
	}
	return bytes
}

func (m *machine) load(line int, p pointer, scalar string, size int) pointer {
	if !p.fits(size) {
		return pointer{}
	}
	return decode(m.use(line, p, scalar, size))
}

func (m *machine) store(line int, p pointer, scalar string, size int, value pointer) {
	if p.fits(size) && !p.constant {
		encode(m.use(line, p, scalar, size), value)
	}
}

func decode(bytes []memoryByte) pointer {
	for i, c := range bytes {
		if len(bytes) != word || c.part != i || c.target != bytes[0].target {
			return pointer{}
		}
	}
	return bytes[0].target
}

func encode(bytes []memoryByte, value pointer) {
	for i := range bytes {
		bytes[i].target = value
		bytes[i].part = i
	}
}

// move copies bytes with their types, and reports whether it could.
func move(to, from pointer, size int) bool {
	if !to.fits(size) || !from.fits(size) || to.constant {
		return false
	}
	moved := to.bytes[to.offset:][:size]
	copy(moved, from.bytes[from.offset:])
	for i := range moved {
		moved[i].use = 0
	}
	return true
}

// A frame is one activation of a function.
type frame struct {
	*machine
	registers [registers]pointer
	locals    []*object
}

func (m *machine) call(line int, callee pointer, arguments ...pointer) pointer {
	if callee.object == nil || callee.body == nil || m.fuel == 0 {
		return pointer{}
	}
	m.fuel--
	f := &frame{machine: m}
	first := len(m.objects)
	copy(f.registers[:], arguments)
	for _, step := range callee.body.steps {
		step(f)
	}
	for _, local := range f.locals {
		local.dead = true
	}
	result := f.registers[0]
	if result.object != nil && result.serial >= first {
		result.returned = append(result.returned, line)
	}
	return result
}

// unseen does a few of the things that unseen code may do with all that it was ever handed.
func (m *machine) unseen(argument pointer) pointer {
	m.hand(argument)
	for range 6 {
		switch p := m.anyHanded(); {
		case p.object != nil && p.body != nil:
			m.hand(m.call(0, p, m.anyHanded(), m.anyHanded()))
		case !p.fits(word):
		case p.constant || m.random.IntN(3) > 0:
			m.hand(decode(p.bytes[p.offset:][:word]))
		default:
			encode(p.bytes[p.offset:][:word], m.anyHanded())
		}
	}
	return m.anyHanded()
}

func (m *machine) hand(p pointer) {
	if p.fits(0) && !slices.Contains(m.handed, p.object) {
		m.handed = append(m.handed, p.object)
	}
}

func (m *machine) anyHanded() pointer {
	if len(m.handed) == 0 {
		return pointer{}
	}
	o := m.handed[m.random.IntN(len(m.handed))]
	return pointer{object: o, high: len(o.bytes)}.add(word * m.random.IntN(1+len(o.bytes)/word/2))
}
