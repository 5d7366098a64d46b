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
		g := &d.m.Globals[i]
		t.f = g.Body
		t.at = ir.ID(i)
		if g.Body != nil {
			t.traceBody()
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

func (t *tracer) traceBody() {
	f := t.f
	t.seen = make([]bool, len(f.Instrs))
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if !passesOn(in.Op) {
			continue
		}
		t.at = f.First + ir.ID(i)
		for _, v := range f.Operands(in) {
			t.trace(v)
		}
	}
}

// passesOn reports whether op may hand a number among its operands to other code.
func passesOn(op ir.Opcode) bool {
	return !computes(op) && op != ir.OpICmp && op != ir.OpGEP && op != ir.OpSwitch && op != ir.OpIntToPtr
}

// computes reports whether the result of op is made of its operands alone.
func computes(op ir.Opcode) bool {
	return op.IsBinary() || op.IsCast() && op != ir.OpIntToPtr ||
		op == ir.OpPhi || op == ir.OpSelect || op == ir.OpFreeze || op == ir.OpAggregate || op == ir.OpSplat
}

func (t *tracer) trace(number ir.Value) {
	t.work = append(t.work, number)
	for len(t.work) > 0 {
		v := t.work[len(t.work)-1]
		t.work = t.work[:len(t.work)-1]
		if v.Kind == ir.InstrValue {
			if t.seen[v.N] {
				continue
			}
			t.seen[v.N] = true
		}
		if objects := t.address(v); objects != nil {
			t.add(objects, reason{Datatype, t.at})
			continue
		}
		x, _ := t.m.Expr(t.f, v)
		if x.Op == ir.OpSub && t.address(x.Operands[0]) != nil && t.address(x.Operands[1]) != nil {
			t.addDifference(t.address(x.Operands[0]), t.address(x.Operands[1]))
		} else if computes(x.Op) {
			t.work = append(t.work, x.Operands...)
		}
	}
}

func (t *tracer) addDifference(to, from *analysis.Objects) {
	if pair := [2]*analysis.Objects{to, from}; !t.subtracted[pair] {
		t.subtracted[pair] = true
		d := &difference{at: t.at, sites: slices.Concat(to.Sites, from.Sites), open: to.External || from.External}
		t.differences = append(t.differences, d)
	}
}

// address returns the objects of the pointer that v is converted from, or nil if it is not.
func (t *tracer) address(v ir.Value) *analysis.Objects {
	if x, _ := t.m.Expr(t.f, v); x.Op == ir.OpPtrToInt || x.Op == ir.OpPtrToAddr {
		return t.objects(t.f, x.Operands[0])
	}
	return nil
}
