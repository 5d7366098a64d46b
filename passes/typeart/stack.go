package typeart

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/layout"
	"github.com/dsa-analysis/dsa/passes/rewrite"
	"github.com/dsa-analysis/dsa/passes/source"
)

// The runtime keeps a list of stack objects for each thread, and can only drop its last n. The program
// keeps the length of that list, its depth. A function notes the depth on entry and goes back to it on
// exit. Where an exception or a longjmp lands, it also drops the objects of the frames that were skipped.

// A frame is the stack objects of one function that are registered, by the index of their alloca.
type frame map[int64]*layout.Allocation

func (x *instrumenter) stack(allocations []*layout.Allocation) {
	frames := map[*ir.Function]frame{}
	for _, a := range allocations {
		f, in := x.m.Instr(a.Site.At)
		if t := x.m.Type(in.Elem); t.Scalable || t.Size == 0 || x.m.Type(in.Type).AddrSpace != 0 || !x.wants(a) {
			continue
		}
		if frames[f] == nil {
			frames[f] = frame{}
		}
		frames[f][int64(a.Site.At-f.First)] = a
	}
	if len(frames) == 0 {
		return
	}
	x.editor.Declare("void", "__typeart_leave_scope", "i32")
	for i := range x.m.Globals {
		if f := x.m.Globals[i].Body; f != nil {
			x.function(f, frames[f])
		}
	}
}

func (x *instrumenter) function(f *ir.Function, objects frame) {
	e, depth := x.editor, x.threadLocal("depth", "i32")
	lands := slices.ContainsFunc(f.Instrs, func(in ir.Instr) bool { return x.lands(f, &in) })
	if objects == nil && !lands {
		return
	}
	c := e.Code()
	entry := c.Value("load i32, %s", depth)
	own := "" // holds the depth after the function's last registration
	if lands && objects != nil {
		own = e.Pointer("i32") + " " + c.Value("alloca i32")
		c.Do("store volatile i32 %s, %s", entry, own)
	}
	e.Before(f.First, c)

	for i := range f.Instrs {
		in, at, c := &f.Instrs[i], f.First+ir.ID(i), e.Code()
		switch {
		case objects[int64(i)] != nil:
			x.push(c, objects[int64(i)], in, depth, own)
			e.After(at, c)
		case x.lands(f, in):
			level := entry
			if own != "" {
				level = c.Value("load volatile i32, %s", own)
			}
			leave(c, depth, level)
			e.After(at, c)
		case objects != nil && leaves(f, i):
			leave(c, depth, entry)
			e.Before(at, c)
		case x.marksLifetime(f, in, objects):
			// Objects that share a stack slot would hide each other in the runtime's map.
			e.Delete(at)
		}
	}
}

func (x *instrumenter) push(c *rewrite.Code, a *layout.Allocation, alloca *ir.Instr, depth, own string) {
	count := elements(c, a, func() string {
		return c.Value("mul i64 %s, %d", c.Int64(a.Site.At, 0), x.m.Type(alloca.Elem).Size)
	})
	x.register(c, "__typeart_alloc_stack", c.Address(a.Site.At), a.Type, count)
	deeper := c.Value("add i32 %s, 1", c.Value("load i32, %s", depth))
	c.Do("store i32 %s, %s", deeper, depth)
	if own != "" {
		c.Do("store volatile i32 %s, %s", deeper, own)
	}
}

// leave drops the objects above a level.
func leave(c *rewrite.Code, depth, level string) {
	c.Do("call void @__typeart_leave_scope(i32 %s)", c.Value("sub i32 %s, %s", c.Value("load i32, %s", depth), level))
	c.Do("store i32 %s, %s", level, depth)
}

// leaves reports whether instruction i is the last place for code before the function ends.
func leaves(f *ir.Function, i int) bool {
	mustTail := func(in ir.Instr) bool { return in.Flags&ir.MustTail != 0 }
	in := f.Instrs[i]
	// A cast may come between a musttail call and its return.
	return mustTail(in) || in.Op == ir.OpResume || in.Op == ir.OpRet && !slices.ContainsFunc(f.Instrs[max(i-2, 0):i], func(before ir.Instr) bool {
		return mustTail(before) && (f.Instrs[i-1].Op == ir.OpBitCast || mustTail(f.Instrs[i-1]))
	})
}

// lands reports whether control may come to an instruction from a deeper frame that did not return.
func (x *instrumenter) lands(f *ir.Function, in *ir.Instr) bool {
	name := strings.TrimLeft(x.calleeName(f, in), "_")
	return in.Op == ir.OpLandingPad || name == "setjmp" || name == "sigsetjmp"
}

func (x *instrumenter) marksLifetime(f *ir.Function, in *ir.Instr, objects frame) bool {
	if !strings.HasPrefix(x.calleeName(f, in), "llvm.lifetime.") {
		return false
	}
	return slices.ContainsFunc(f.Args(in), func(v ir.Value) bool {
		base := source.Decompose(x.m, f, v).Base
		return base.Kind == ir.InstrValue && objects[base.N] != nil
	})
}

// calleeName returns the function that an instruction calls by name, or "".
func (x *instrumenter) calleeName(f *ir.Function, in *ir.Instr) string {
	if in.Op.IsCall() {
		if v := source.Decompose(x.m, f, f.Callee(in)).Base; v.Kind == ir.GlobalValue {
			return x.m.Globals[v.N].Name
		}
	}
	return ""
}
