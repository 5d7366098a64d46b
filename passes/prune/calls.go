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

func (c *call) instr() *ir.Instr { return &c.f.Instrs[c.at-c.f.First] }

// operand returns the position of an argument among the operands of a call, which start with the callee.
func (a arg) operand() int { return int(a) + 1 }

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
	return 0, v.IsZero()
}

// findCallees returns the callee that each global is, or nil.
func findCallees(r *analysis.Result, t *Tracker, sinks []string) ([]*callee, error) {
	for _, pattern := range sinks {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("sink %q: %w", pattern, err)
		}
	}
	m := r.Module()
	noRole := newRole()
	callees := make([]*callee, len(m.Globals))
	for i := range m.Globals {
		g := &m.Globals[i]
		c := callee{role: t.roleOf(g), id: ir.ID(i), sink: isSink(g, sinks)}
		inRuntime := c.role != nil && !c.onlyWatched()
		if c.role == nil {
			c.role = noRole
		}
		if c.buffers {
			c.model = modelWithBuffers(r.Models(), g.Name)
		}
		if inRuntime || c.sink || c.model != nil || c.displaces {
			callees[i] = &c
		}
	}
	return callees, nil
}

func isSink(g *ir.Global, sinks []string) bool {
	return g.Kind != ir.Variable && slices.ContainsFunc(sinks, func(pattern string) bool {
		mangled, _ := path.Match(pattern, g.Name) // findCallees checked the pattern
		demangled, _ := path.Match(pattern, source.Demangle(g.Name))
		return mangled || demangled
	})
}

// modelWithBuffers returns the model of a function if that names a buffer or an address, or else nil.
func modelWithBuffers(models *model.Table, name string) *model.Model {
	if m, _ := models.Lookup(name); m.Has(model.Buffer) || m.Has(model.Address) {
		return m
	}
	return nil
}

// findCalls returns the calls that bear on pruning, in the order of the module.
func findCalls(r *analysis.Result, t *Tracker, sinks []string) ([]*call, error) {
	callees, err := findCallees(r, t, sinks)
	if err != nil {
		return nil, err
	}
	var calls []*call
	for f := range r.Module().Bodies() {
		for i := range f.Instrs {
			if f.Instrs[i].Op.IsCall() {
				calls = append(calls, callsAt(r, callees, f, i)...)
			}
		}
	}
	for _, c := range calls {
		if err := c.check(r.Module()); err != nil {
			return nil, err
		}
	}
	return calls, nil
}

// callsAt returns the calls that one instruction may make of the callees.
func callsAt(r *analysis.Result, callees []*callee, f *ir.Function, index int) (calls []*call) {
	m := r.Module()
	in := &f.Instrs[index]
	at := f.First + ir.ID(index)
	named := m.NamedCallee(f, in)
	if named != ir.NoID && callees[named] != nil {
		calls = append(calls, &call{callee: callees[named], at: at, f: f, args: f.Args(in), direct: true})
	}

	// Any other function that a direct call runs is called back by a library.
	callsBack := named != ir.NoID && m.Globals[named].Kind == ir.Func
	for _, id := range r.Callees(at).Callees {
		switch {
		case id == named || callees[id] == nil:
		case callsBack:
			calls = append(calls, &call{callee: callees[id], at: at, f: f, callback: true})
		default:
			calls = append(calls, &call{callee: callees[id], at: at, f: f, args: f.Args(in)})
		}
	}
	return calls
}

// check refuses a direct call that does not fit the description of its callee.
func (c *call) check(m *ir.Module) error {
	if !c.direct {
		return nil
	}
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
