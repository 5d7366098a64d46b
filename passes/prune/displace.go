package prune

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A derived datatype reaches from a buffer to other objects by displacements. The program gets one
// from an address that it turns into a number, or from the difference of two such numbers.

// A difference is the distance between two pointers. It leads from each to the other.
type difference struct {
	at    ir.ID
	sites []ir.ID // of both
	open  bool    // one may be outside memory, which counts as a buffer
}

// addDisplaced adds the objects that a derived datatype may reach.
func (d *Demand) addDisplaced() {
	for _, c := range d.calls {
		for _, v := range c.args {
			if c.displaces && d.m.Type(v.Type).Kind == ir.TypePointer {
				for _, p := range stored(d.r.Pointer(c.f.ID, v)) {
					d.add(p.Objects(), reason{Datatype, c.at})
				}
			}
		}
	}
	t := tracer{Demand: d, subtracted: map[[2]*analysis.Objects]bool{}}
	for i := range d.m.Globals {
		t.f, t.at = nil, ir.ID(i)
		if g := &d.m.Globals[i]; g.Body != nil {
			t.function(g.Body)
		} else {
			t.trace(g.Init)
		}
	}
	d.follow(t.differences)
}

// follow adds both ends of each difference that has a needed one.
func (d *Demand) follow(differences []*difference) {
	bySite := map[ir.ID][]*difference{}
	var work []*difference
	for _, diff := range differences {
		for _, site := range diff.sites {
			bySite[site] = append(bySite[site], diff)
		}
		if diff.open || slices.ContainsFunc(diff.sites, d.Needs) {
			work = append(work, diff)
		}
	}
	for i := 0; i < len(work); i++ {
		diff := work[i]
		for _, site := range diff.sites {
			if !d.Needs(site) {
				d.addSite(site, reason{Datatype, diff.at})
				work = append(work, bySite[site]...)
			}
		}
		diff.sites = nil
	}
}

// A tracer walks back from each number that is stored, passed or returned, to the addresses that
// it was computed from. One that is only compared or used as an index gives no displacement.
type tracer struct {
	*Demand
	f           *ir.Function // nil in an initialiser
	at          ir.ID
	seen        []bool // by instruction
	work        []ir.Value
	differences []*difference
	subtracted  map[[2]*analysis.Objects]bool
}

func (t *tracer) function(f *ir.Function) {
	t.f, t.seen = f, make([]bool, len(f.Instrs))
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if computes(in.Op) || slices.Contains([]ir.Opcode{ir.OpICmp, ir.OpGEP, ir.OpSwitch, ir.OpIntToPtr, ir.OpPtrToInt}, in.Op) {
			continue
		}
		t.at = f.First + ir.ID(i)
		for _, v := range f.Operands(in) {
			t.trace(v)
		}
	}
}

// computes reports whether the result of op is made of its operands alone.
func computes(op ir.Opcode) bool {
	return op.IsBinary() || op.IsCast() && op != ir.OpIntToPtr ||
		op == ir.OpPhi || op == ir.OpSelect || op == ir.OpFreeze || op == ir.OpAggregate || op == ir.OpSplat
}

func (t *tracer) trace(v ir.Value) {
	for t.work = append(t.work, v); len(t.work) > 0; {
		v, t.work = t.work[len(t.work)-1], t.work[:len(t.work)-1]
		if v.Kind == ir.InstrValue {
			if t.seen[v.N] {
				continue
			}
			t.seen[v.N] = true
		}
		op, operands := t.operation(v)
		if o := t.address(v); o != nil {
			t.add(o, reason{Datatype, t.at})
		} else if computes(op) && (op != ir.OpSub || !t.subtract(operands[0], operands[1])) {
			t.work = append(t.work, operands...)
		}
	}
}

// subtract records a - b if both are addresses.
func (t *tracer) subtract(a, b ir.Value) bool {
	to, from := t.address(a), t.address(b)
	if to == nil || from == nil {
		return false
	}
	if pair := [2]*analysis.Objects{to, from}; !t.subtracted[pair] {
		t.subtracted[pair] = true
		t.differences = append(t.differences, &difference{t.at, slices.Concat(to.Sites, from.Sites), to.External || from.External})
	}
	return true
}

// address returns the objects of the pointer that v is converted from, or nil if it is not.
func (t *tracer) address(v ir.Value) *analysis.Objects {
	if op, operands := t.operation(v); op == ir.OpPtrToInt || op == ir.OpPtrToAddr {
		return t.objects(t.f, operands[0])
	}
	return nil
}

func (t *tracer) operation(v ir.Value) (ir.Opcode, []ir.Value) {
	switch v.Kind {
	case ir.InstrValue:
		in := &t.f.Instrs[v.N]
		return in.Op, t.f.Operands(in)
	case ir.ConstValue:
		c := t.m.Const(v)
		return c.Op, c.Operands
	default:
		return ir.OpUnknown, nil
	}
}
