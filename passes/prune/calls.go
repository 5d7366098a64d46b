package prune

import (
	"fmt"
	"path"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// A callee is a function that bears on pruning.
type callee struct {
	*role
	id    ir.ID
	model *model.Model // if it names buffers that the tracker looks up
	sink  bool         // every pointer that it is given is looked up
}

// A call is an instruction that may run a callee.
type call struct {
	*callee
	at       ir.ID
	f        *ir.Function
	args     []ir.Value
	direct   bool // it names the callee
	callback bool // a library passes the callee its arguments, so args is empty
}

// arg returns an argument. It is no value if there is none, as in a call through a pointer that
// only seems to reach the callee.
func (c *call) arg(a arg) ir.Value {
	if a == none || int(a) >= len(c.args) {
		return ir.Value{}
	}
	return c.args[a]
}

// pool returns the pool of look-up i, or of the registration.
func (c *call) pool(i int) ir.Value {
	if c.pools == nil {
		return ir.Value{}
	}
	return c.arg(c.pools[min(i, len(c.pools)-1)])
}

// constant returns the value of a constant integer.
func constant(v ir.Value) (n int64, ok bool) {
	if v.Kind == ir.IntValue {
		return v.N, true
	}
	return 0, v.Kind == ir.ZeroValue
}

// uncast returns a pointer without its casts.
func uncast(m *ir.Module, f *ir.Function, v ir.Value) ir.Value {
	if a := source.Decompose(m, f, v); a.Offset == 0 && !a.Indexed {
		v = a.Base
	}
	v.Type = ir.NoType
	return v
}

// findCallees returns the callee that each global is, or nil.
func findCallees(r *analysis.Result, t *Tracker, sinks []string) ([]*callee, error) {
	for _, pattern := range sinks {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("sink %q: %w", pattern, err)
		}
	}
	m, plain := r.Module(), newRole()
	callees := make([]*callee, len(m.Globals))
	for i := range m.Globals {
		g := &m.Globals[i]
		c := callee{role: t.roleOf(g), id: ir.ID(i)}
		c.sink = g.Kind != ir.Variable && slices.ContainsFunc(sinks, func(pattern string) bool {
			mangled, _ := path.Match(pattern, g.Name)
			demangled, _ := path.Match(pattern, source.Demangle(g.Name))
			return mangled || demangled
		})
		if c.role == nil {
			c.role = plain
		}
		if c.buffers {
			if found, ok := r.Models().Lookup(g.Name); ok && slices.ContainsFunc(found.Effects, namesBuffer) {
				c.model = found
			}
		}
		if c.sink || c.model != nil || c.displaces || c.role != plain && !c.foreign() {
			callees[i] = &c
		}
	}
	return callees, nil
}

func namesBuffer(e model.Effect) bool { return e.Kind == model.Buffer || e.Kind == model.Address }

// findCalls returns the calls that bear on pruning, in the order of the module.
func findCalls(r *analysis.Result, t *Tracker, sinks []string) ([]*call, error) {
	callees, err := findCallees(r, t, sinks)
	if err != nil {
		return nil, err
	}
	var calls []*call
	m := r.Module()
	for f := range bodies(m) {
		for i := range f.Instrs {
			in, at := &f.Instrs[i], f.First+ir.ID(i)
			if !in.Op.IsCall() {
				continue
			}
			named, library := ir.NoID, false
			if v := uncast(m, f, f.Callee(in)); v.Kind == ir.GlobalValue {
				named, library = ir.ID(v.N), m.Globals[v.N].Kind == ir.Func
			}
			if named != ir.NoID && callees[named] != nil {
				c := &call{callee: callees[named], at: at, f: f, args: f.Args(in), direct: true}
				if err := c.check(m); err != nil {
					return nil, err
				}
				calls = append(calls, c)
			}
			for _, id := range r.Callees(at).Callees {
				switch {
				case id == named || callees[id] == nil:
				case library:
					calls = append(calls, &call{callee: callees[id], at: at, f: f, callback: true})
				default:
					calls = append(calls, &call{callee: callees[id], at: at, f: f, args: f.Args(in)})
				}
			}
		}
	}
	return calls, nil
}

// check refuses a call that does not fit the description of its callee.
func (c *call) check(m *ir.Module) error {
	expect := func(args []arg, kind ir.TypeKind, what string) error {
		for _, a := range args {
			if m.Type(c.arg(a).Type).Kind != kind {
				return errorAt(m, c.at, "the tracker's description needs %s as argument $%d of %s", what, a, m.Globals[c.id].Name)
			}
		}
		return nil
	}
	if err := expect(c.pointers(), ir.TypePointer, "a pointer"); err != nil {
		return err
	}
	return expect(c.integers(), ir.TypeInt, "an integer")
}

// bodies yields the functions that m defines.
func bodies(m *ir.Module) func(yield func(*ir.Function) bool) {
	return func(yield func(*ir.Function) bool) {
		for i := range m.Globals {
			if f := m.Globals[i].Body; f != nil && !yield(f) {
				return
			}
		}
	}
}
