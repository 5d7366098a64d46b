package instrument

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A libraryCall turns the model of a function into steps. It follows the effects whose pointer is
// an argument and whose size the arguments give.
type libraryCall struct {
	*surveyor
	at      ir.ID
	in      *ir.Instr
	guard   ir.ID // see step.callee
	name    string
	effects []model.Effect
}

// mappings gives the argument that is the length of a mapping, which its model rounds up.
var mappings = map[string]int{"mmap": 1, "mmap64": 1, "mremap": 2}

// replaced reports whether a deallocator is, or ends in, one that the runtime replaces.
func replaced(name string) bool {
	return name == "free" || strings.HasPrefix(name, "realloc") || strings.HasPrefix(name, "_Zd")
}

func (s *surveyor) library(c libraryCall, callee ir.ID) {
	g := &s.m.Globals[callee]
	if g.Defined && !s.r.Models().Overrides(g.Name) {
		return
	}
	found, ok := s.r.Models().Lookup(g.Name)
	if !ok {
		return
	}
	c.name, c.effects = g.Name, found.Effects
	for _, e := range c.effects {
		switch e.Kind {
		case model.Return:
			c.result(e.P)
		case model.Store:
			c.outParameter(e)
		case model.Copy, model.Write, model.Fill, model.Input:
			c.overwrite(e)
		case model.Free:
			if to := c.pointer(e.P); to != nil && c.guard == 0 && !replaced(c.name) {
				c.step(step{kind: release, to: to})
			}
		default:
		}
	}
}

func (c *libraryCall) step(s step) {
	s.at, s.callee = c.at, c.guard
	c.add(s)
}

// result registers what an allocator returns.
func (c *libraryCall) result(p *model.Expr) {
	size, ok := c.allocation(p)
	if !ok || !c.hasAddress(c.in) {
		return
	}
	for _, e := range c.effects {
		if e.Kind == model.Copy && e.P.Kind == model.Local && p.Kind == model.Local && e.P.Index == p.Index {
			if from := c.pointer(e.Q); from != nil {
				c.step(step{kind: resize, from: from, size: size})
				return
			}
		}
	}
	c.step(step{kind: allocate, size: size})
}

// outParameter registers what an allocator such as posix_memalign stores.
func (c *libraryCall) outParameter(e model.Effect) {
	size, ok := c.allocation(e.Q)
	if to := c.pointer(e.P); to != nil && ok && c.guard == 0 && c.in.Flags&ir.MustTail == 0 {
		c.step(step{kind: allocate, to: to, size: size})
	}
}

// allocation returns the size of p, if that is new memory.
func (c *libraryCall) allocation(p *model.Expr) (extent, bool) {
	if p.Kind == model.Local {
		if i := slices.IndexFunc(c.effects, func(e model.Effect) bool { return e.Kind == model.Bind && e.Index == p.Index }); i >= 0 {
			p = c.effects[i].P
		}
	}
	if p.Kind != model.New {
		return extent{}, false
	}
	if arg, ok := mappings[c.name]; ok {
		return c.extent(model.Count{Factor: 1, Args: []int{arg}}, 1)
	}
	return c.extent(p.N, 1)
}

// elementSizes has the sizes of the types that a model may write.
var elementSizes = map[string]int64{
	"": 1, "i8": 1, "i16": 2, "i32": 4, "i64": 8, "i128": 16,
	"half": 2, "float": 4, "double": 8, "fp80": 16, "fp128": 16, "ptr": 8, "word": 8,
}

// overwrite follows a function that fills memory. Only a plain copy gives it types.
func (c *libraryCall) overwrite(e model.Effect) {
	to := c.pointer(e.P)
	size, ok := c.extent(e.N, elementSizes[e.Type])
	if to == nil || !ok {
		return
	}
	switch text := slices.ContainsFunc(c.effects, func(e model.Effect) bool { return e.Kind == model.Write }); {
	case e.Kind == model.Fill:
		c.step(step{kind: write, to: to, size: size, tags: pattern{0}})
	case e.Kind == model.Copy && !text && c.pointer(e.Q) != nil:
		c.step(step{kind: move, to: to, from: c.pointer(e.Q), size: size})
	case e.Kind != model.Copy || !text:
		c.step(step{kind: fill, to: to, size: size})
	}
}

// pointer returns nil unless p is an argument, plus a constant.
func (c *libraryCall) pointer(p *model.Expr) *pointer {
	switch args := c.f.Args(c.in); {
	case p.Kind == model.Arg && p.Index < len(args) && c.plainPointer(args[p.Index].Type) && args[p.Index].Kind != ir.ZeroValue:
		return &pointer{at: c.at, operand: 1 + p.Index}
	case p.Kind == model.Within:
		return c.pointer(p.X)
	case p.Kind == model.Offset:
		base := c.pointer(p.X)
		if n, ok := c.extent(p.N, 1); base != nil && ok && len(n.operands) == 0 {
			base.offset += n.factor
			return base
		}
	}
	return nil
}

// extent returns the size of n elements, if the arguments give it.
func (c *libraryCall) extent(n model.Count, elementSize int64) (extent, bool) {
	size, args := extent{factor: n.Factor * elementSize}, c.f.Args(c.in)
	if n.Words {
		size.factor *= elementSizes["word"]
	}
	for _, i := range n.Args {
		if i >= len(args) || c.m.Type(args[i].Type).Kind != ir.TypeInt {
			return extent{}, false
		}
		size = size.times(1+i, args[i])
	}
	return size, !n.Any && size.factor != 0
}
