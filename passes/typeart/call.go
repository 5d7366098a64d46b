package typeart

import (
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A call is an instruction and one modelled function that it may run.
type call struct {
	at     ir.ID
	f      *ir.Function
	in     *ir.Instr
	callee ir.ID
	model  *model.Model
	direct bool
}

// modelledCalls returns the calls that an instruction may make of functions with a model.
func (x *instrumenter) modelledCalls(f *ir.Function, index int) (calls []call) {
	in := &f.Instrs[index]
	if !in.Op.IsCall() {
		return nil
	}
	at := f.First + ir.ID(index)
	name := x.m.CalleeName(f, in)
	direct := name != ""
	models := x.r.Models()
	for _, id := range x.r.Callees(at).Callees {
		g := &x.m.Globals[id]
		switch {
		case direct && g.Name != name: // a callback
		case !direct && g.Type != in.Elem: // the arguments would not fit its model
		case g.Defined && !models.Overrides(g.Name): // its body is instrumented
		case g.Name == "__cxa_allocate_exception": // the C++ runtime frees an exception out of sight
		default:
			if found, ok := models.Lookup(g.Name); ok {
				calls = append(calls, call{at: at, f: f, in: in, callee: id, model: found, direct: direct})
			}
		}
	}
	return calls
}

// hasPointer reports whether a model's pointer is an argument that the runtime can take.
func (x *instrumenter) hasPointer(c call, pointer *model.Expr) bool {
	args := c.f.Args(c.in)
	return pointer.Kind == model.Arg && pointer.Index < len(args) && x.isPointer(args[pointer.Index].Type)
}

func (x *instrumenter) isPointer(id ir.TypeID) bool {
	t := x.m.Type(id)
	return t.Kind == ir.TypePointer && t.AddrSpace == 0
}

// canFollow reports whether code can go behind a call.
func canFollow(in *ir.Instr) bool { return in.Op != ir.OpCallBr && in.Flags&ir.MustTail == 0 }

// A block is the memory that a call allocates.
type block struct {
	size   model.Count
	holder *model.Expr // the argument that gets its address, as in posix_memalign; nil for the result
}

// newBlock returns the block that a call allocates, if the call's arguments give its size.
func (x *instrumenter) newBlock(c call) (block, bool) {
	for _, e := range c.model.Effects {
		var given, holder *model.Expr
		switch {
		case e.Kind == model.Return && x.isPointer(c.in.Type):
			given = e.P
		case e.Kind == model.Store && x.hasPointer(c, e.P):
			given = e.Q
			holder = e.P
		default:
			continue
		}
		if fresh := c.model.Resolve(given); fresh.Kind == model.New {
			return block{fresh.N, holder}, x.canCompute(c, fresh.N)
		}
	}
	return block{}, false
}

// canCompute reports whether a call has all the factors of a count.
func (x *instrumenter) canCompute(c call, count model.Count) bool {
	args := c.f.Args(c.in)
	for _, i := range count.Args {
		if i >= len(args) || x.m.Type(args[i].Type).Kind != ir.TypeInt {
			return false
		}
	}
	return !count.Any
}
