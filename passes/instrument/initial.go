package instrument

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

// initialMembers returns a write for each union that the initialiser of a global gives a member. Its At
// is the global. Clang also initialises a local struct by a copy from a global that has no declaration.
func (u *unionPlan) initialMembers() []analysis.UnionWrite {
	p := u.p
	types := map[ir.ID]*srctype.Type{}
	for id := range ir.ID(len(p.m.Globals)) {
		if p.m.Globals[id].Kind == ir.Variable && u.holders.has(id) {
			types[id] = p.r.SiteType(id)
		}
	}
	for o := range p.overwrites() {
		if o.Kind != survey.Copies {
			continue
		}
		f, from := o.From.Value(p.m)
		from = p.m.StripCasts(f, from)
		if to := p.viewOf(o.To); from.Kind == ir.GlobalValue && p.m.Globals[from.N].Dbg == 0 && to.Offset == 0 && !to.Member {
			types[ir.ID(from.N)] = to.Outer
		}
	}

	var writes []analysis.UnionWrite
	for _, id := range slices.Sorted(maps.Keys(types)) {
		if g := &p.m.Globals[id]; u.within(types[id]) && survey.HasAddress(p.m, id) && !g.Thread && g.Section == "" {
			p.editor.Isolate(id, abi.Granule)
			writes = append(writes, u.membersIn(id, types[id])...)
		}
	}
	return writes
}

// membersIn takes each union to hold a member that has the first scalar which is not zero.
func (u *unionPlan) membersIn(global ir.ID, t *srctype.Type) []analysis.UnionWrite {
	var writes []analysis.UnionWrite
	last := int64(-1)
	u.eachScalar(u.p.m.Globals[global].Init, 0, func(offset int64, scalar srctype.Scalar) {
		parts := t.At(offset, scalar).Parts
		i := slices.IndexFunc(parts, func(part srctype.Part) bool { return part.Outer.Kind == srctype.Union })
		if i < 0 || !u.tracked[parts[i].Outer] || parts[i].Start == last {
			return
		}
		last = parts[i].Start
		w := analysis.UnionWrite{At: global, Offset: last, Union: parts[i].Outer}
		for n, m := range w.Union.Members() {
			// The bytes of bit-fields do not show their member.
			if m.Type.Find(offset-last, scalar.Matches) != nil || m.Type.At(offset-last, srctype.Scalar{}).BitField() {
				w.Members |= 1 << n
			}
		}
		if w.Members != 0 {
			w.Member = bits.TrailingZeros64(w.Members)
			writes = append(writes, w)
		}
	})
	return writes
}

// eachScalar visits the scalars of a constant that are not zero.
func (u *unionPlan) eachScalar(v ir.Value, offset int64, visit func(int64, srctype.Scalar)) {
	m := u.p.m
	t := m.Type(v.Type)
	switch {
	case v.IsZero(), v.Kind == ir.UndefValue:
	case t.Kind == ir.TypeInt, t.Kind == ir.TypeFloat, t.Kind == ir.TypePointer:
		visit(offset, srctype.ScalarOf(t))
	case v.Kind == ir.ConstValue && m.Const(v).Op == ir.OpAggregate:
		for i, part := range m.Const(v).Operands {
			if t.Kind == ir.TypeStruct {
				u.eachScalar(part, offset+t.Offsets[i], visit)
			} else {
				u.eachScalar(part, offset+int64(i)*m.Type(t.Elem).Size, visit)
			}
		}
	}
}
