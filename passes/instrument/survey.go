package instrument

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A surveyor lists the steps of a module.
type surveyor struct {
	r      *analysis.Result
	m      *ir.Module
	verify bool
	steps  []*step

	*frame
	roles []role // of the instructions of the function
}

// survey returns the steps that track everything, in the order of the module.
func survey(r *analysis.Result, verify bool) []*step {
	s := &surveyor{r: r, m: r.Module(), verify: verify}
	for id := range ir.ID(len(s.m.Globals)) {
		switch g := &s.m.Globals[id]; {
		case !linked(s.m, id):
		case g.Kind == ir.Variable:
			s.variable(id)
		case g.Body != nil && !r.Models().Overrides(g.Name):
			s.function(g.Body)
		}
	}
	return s.steps
}

// linked reports whether the module gives a global an ordinary address in the running program.
func linked(m *ir.Module, id ir.ID) bool {
	g := &m.Globals[id]
	return g.Defined && g.Linkage != ir.AvailableExternally && !strings.HasPrefix(g.Name, "llvm.") &&
		g.Section != "llvm.metadata" && (g.Kind != ir.Variable || !inAddressSpace.MatchString(m.Text(id)))
}

var inAddressSpace = regexp.MustCompile(`^@(?:"[^"]*"|[^\s=]+)\s*=[\w\s()]*\baddrspace\(\d+\)\s*(?:externally_initialized|global|constant)\b`)

func (s *surveyor) add(st step) { s.steps = append(s.steps, &st) }

func (s *surveyor) variable(id ir.ID) {
	g := &s.m.Globals[id]
	st := step{kind: global, at: id, size: extent{factor: s.m.Type(g.Type).Size}}
	if !g.Thread {
		st.runs = runsOf(s.m, g.Init)
	}
	if st.size.factor > 0 {
		s.add(st)
	}
}

func (s *surveyor) function(f *ir.Function) {
	s.frame, s.roles = &frame{f: f, lifetimes: map[ir.ID][]lifetime{}}, rolesOf(f)
	for i, param := range f.Params {
		if param.ByVal != ir.NoType {
			s.add(step{kind: argument, at: f.First, param: i, size: extent{factor: s.m.Type(param.ByVal).Size}, frame: s.frame})
		}
	}
	for i := range f.Instrs {
		id, in := f.First+ir.ID(i), &f.Instrs[i]
		switch in.Op {
		case ir.OpAlloca:
			s.alloca(id, in)
		case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
			s.access(id, in)
		case ir.OpCall, ir.OpInvoke:
			s.call(id, in)
		case ir.OpLandingPad:
			s.add(step{kind: land, at: id})
		case ir.OpRet, ir.OpResume:
			s.exit(i)
		default:
		}
	}
}

// exit notes where the frame ends. Nothing may come between a musttail call and its ret.
func (s *surveyor) exit(index int) {
	for i := index - 1; i >= max(index-2, 0) && !s.f.Instrs[i].Op.IsTerminator(); i-- {
		if s.f.Instrs[i].Flags&ir.MustTail != 0 {
			index = i
			break
		}
	}
	s.exits = append(s.exits, s.f.First+ir.ID(index))
}

func (s *surveyor) alloca(id ir.ID, in *ir.Instr) {
	t := s.m.Type(in.Elem)
	if s.roles[id-s.f.First] == variable || t.Size == 0 || t.Scalable || !s.plainPointer(in.Type) {
		return
	}
	size := extent{factor: t.Size}
	if count := s.f.Operands(in); len(count) > 0 {
		size = size.times(0, count[0])
	}
	s.add(step{kind: local, at: id, size: size, frame: s.frame})
}

func (s *surveyor) plainPointer(id ir.TypeID) bool {
	t := s.m.Type(id)
	return t.Kind == ir.TypePointer && t.AddrSpace == 0
}

// place returns the memory that an access touches, or nil if that is not tracked.
func (s *surveyor) place(id ir.ID, in *ir.Instr) *pointer {
	address, typ, _ := source.Accessed(s.f, in)
	t := s.m.Type(typ)
	if roleOf(s.roles, address) == variable || !s.plainPointer(address.Type) || t.StoreSize == 0 || t.Scalable {
		return nil
	}
	if in.Op == ir.OpStore {
		return &pointer{at: id, operand: 1}
	}
	return &pointer{at: id}
}

func (s *surveyor) access(id ir.ID, in *ir.Instr) {
	p := s.place(id, in)
	if p == nil {
		return
	}
	_, typ, _ := source.Accessed(s.f, in)
	size := extent{factor: s.m.Type(typ).StoreSize}
	value := ir.Value{Type: typ}
	if in.Op == ir.OpStore {
		value = s.f.Operands(in)[0]
	}
	switch {
	case size.factor > longestPattern:
		if in.Op == ir.OpStore {
			s.add(step{kind: write, at: id, to: p, size: size, tags: pattern{0}})
		}
	case s.roles[id-s.f.First] == raw:
		s.add(step{kind: fetch, at: id, from: p, size: size})
	case roleOf(s.roles, value) == raw:
		if from := s.place(s.f.First+ir.ID(value.N), &s.f.Instrs[value.N]); from != nil {
			s.add(step{kind: move, at: id, to: p, from: from, size: size})
		} else {
			s.add(step{kind: write, at: id, to: p, size: size, tags: pattern{0}})
		}
	default:
		tags := patternOf(s.m, value)
		if in.Op != ir.OpStore && tags.typed() {
			s.add(step{kind: check, at: id, from: p, size: size, tags: tags})
		}
		if in.Op != ir.OpLoad {
			s.add(step{kind: write, at: id, to: p, size: size, tags: tags})
		}
	}
}

// landings are the functions after which deeper frames may be gone without having returned.
var landings = []string{"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "llvm.eh.sjlj.setjmp"}

func (s *surveyor) call(id ir.ID, in *ir.Instr) {
	if site := s.r.Site(id); site != nil && site.Wrapper && s.hasAddress(in) {
		s.add(step{kind: wrap, at: id})
	}
	callee := source.Decompose(s.m, s.f, s.f.Callee(in)).Base
	if callee.Kind != ir.GlobalValue {
		s.indirectCall(id, in)
		return
	}
	args := s.f.Args(in)
	switch name := s.m.Globals[callee.N].Name; {
	case strings.HasPrefix(name, "llvm.lifetime.") && len(args) > 0:
		if base := source.Decompose(s.m, s.f, args[len(args)-1]).Base; base.Kind == ir.InstrValue {
			alloca := s.f.First + ir.ID(base.N)
			s.lifetimes[alloca] = append(s.lifetimes[alloca], lifetime{id, strings.HasPrefix(name, "llvm.lifetime.start")})
		}
	case strings.HasPrefix(name, "llvm.va_start") && len(args) > 0:
		s.add(step{kind: varargs, at: id, to: &pointer{at: id, operand: 1}})
	case strings.HasPrefix(name, "llvm.stackrestore"), slices.Contains(landings, name):
		s.add(step{kind: land, at: id})
	default:
		s.library(libraryCall{surveyor: s, at: id, in: in}, ir.ID(callee.N))
	}
}

func (s *surveyor) indirectCall(id ir.ID, in *ir.Instr) {
	if callee := s.f.Callee(in); callee.Kind == ir.AsmValue {
		return
	}
	if s.verify {
		s.add(step{kind: dispatch, at: id})
	}
	for _, callee := range s.r.Callees(id).Callees {
		s.library(libraryCall{surveyor: s, at: id, in: in, guard: callee + 1}, callee)
	}
}

// hasAddress reports whether a call returns a pointer, and code may follow it.
func (s *surveyor) hasAddress(in *ir.Instr) bool {
	return s.plainPointer(in.Type) && in.Flags&ir.MustTail == 0
}
