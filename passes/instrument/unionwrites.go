package instrument

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
)

// A writer is the places that write one member and share a tag.
type writer struct {
	member
	first ir.ID
}

// trackUnions keeps the tags of unions up to date.
func (p *Program) trackUnions(u *unionPlan) {
	var writes []analysis.UnionWrite
	throughMember := map[ir.ID]bool{}
	for _, w := range p.r.UnionWrites() {
		if !u.tracked[w.Union] && !p.isTrackable(w.Union) {
			continue
		}
		throughMember[w.At] = throughMember[w.At] || !w.Lent
		f, _ := p.m.Instr(w.At)
		write, switches := p.effectOf(w)
		needed := u.tracked[w.Union] && u.holders.meets(u.targetsOf(w)) && p.editor.CanName(f, w.Pointer)
		if switches && p.savings.Updates.keep(needed) {
			writes = append(writes, write)
		}
	}
	if len(u.tracked) == 0 {
		return
	}
	// A copy into one member first brings the tags of its source, and then the member's own.
	for o := range p.overwrites() {
		u.trackOverwrite(o)
	}
	for _, frame := range p.frames {
		u.trackStores(frame.Function, throughMember)
	}
	writes = append(writes, u.initialMembers()...)
	for i, writer := range u.assignWriters(writes) {
		w := writes[i]
		if f, _ := p.m.Instr(w.At); f == nil {
			u.initial = append(u.initial, p.editor.Address(w.At), hook.I64(w.Offset), hook.I64(writer))
			continue
		}
		p.editor.Before(w.At, func(c hook.Code) {
			p.descriptor.setMember(c, c.Address(w.Pointer, w.Offset), alignmentOf(w.Union), writer)
		})
	}
}

// effectOf returns a write with the members that the union may hold after it. It reports false if the
// write leaves the member as it is.
func (p *Program) effectOf(w analysis.UnionWrite) (analysis.UnionWrite, bool) {
	f, in := p.m.Instr(w.At)
	// Of those that get a member's address, only a constructor is sure to write it.
	mayNotWrite := w.Lent && (!in.Op.IsCall() || !p.isConstructor(f, in))
	if mayNotWrite || p.zeroes(f, in, w.Union) || !p.types.Values(f).Unoptimized {
		w.Member = -1
	}
	if w.Member < 0 || w.Lent {
		return w, true
	}

	// Members may share a field, and all may share a header, which any of them can be written through.
	members := w.Union.Members()
	written := fieldAt(members[w.Member], -w.Offset)
	sharing := 0
	isHeader := true
	for i, m := range members {
		switch {
		case written.Name != "" && fieldAt(m, -w.Offset) == written:
			w.Members |= 1 << i
			sharing++
		case !m.Type.Innermost().IsByte(): // an array of bytes only pads the union
			isHeader = false
		}
	}
	return w, !isHeader || sharing < 2
}

// fieldAt returns the name and the type of the innermost field of a union's member at an offset.
func fieldAt(m srctype.Member, offset int64) srctype.Member {
	path := m.Type.At(offset, srctype.Scalar{})
	if inner := path.Member(); inner != nil {
		m = *inner
	}
	if path.Scalar == nil {
		return srctype.Member{}
	}
	return srctype.Member{Name: m.Name, Type: path.Scalar}
}

// zeroes reports whether an instruction clears a whole union. That is how C code sets each of its
// members to nothing, whichever it names.
func (p *Program) zeroes(f *ir.Function, in *ir.Instr, union *srctype.Type) bool {
	if in.Op != ir.OpStore {
		return false
	}
	stored := f.Operands(in)[0]
	return stored.IsZero() && p.m.Type(stored.Type).StoreSize >= union.Size
}

// noWriter makes the member of a union unknown.
const noWriter = -1

// assignWriters returns the writer for each write. Each line gets its own while there are enough
// tags. After that, the writes of a member share one.
func (u *unionPlan) assignWriters(writes []analysis.UnionWrite) []int {
	p := u.p
	budget := abi.Tags - 1
	if !p.r.Closed() {
		budget /= 4 // other modules need some
	}
	type line struct {
		member
		place uint32
	}
	linesOf := map[member]map[uint32]bool{}
	var members []member
	for _, w := range writes {
		m := member{w.Union, w.Member, w.Members}
		if w.Member >= 0 && linesOf[m] == nil {
			linesOf[m] = map[uint32]bool{}
			members = append(members, m)
		}
		if w.Member >= 0 {
			linesOf[m][p.place(w.At)] = true
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return len(linesOf[a]) - len(linesOf[b]) })
	apart := map[member]bool{}
	spare := budget - len(members)
	for _, m := range members {
		spare -= len(linesOf[m]) - 1
		apart[m] = spare >= 0
	}

	assigned := make([]int, len(writes))
	indices := map[line]int{}
	for i, w := range writes {
		key := line{member: member{w.Union, w.Member, w.Members}}
		places := len(linesOf[key.member])
		if apart[key.member] {
			key.place = p.place(w.At)
			places = 1
		}
		index, known := indices[key]
		switch {
		case known:
		case w.Member < 0:
			index = noWriter
		default:
			index = u.addWriter(writer{key.member, w.At}, places)
		}
		indices[key] = index
		assigned[i] = index
	}
	return assigned
}

func (u *unionPlan) addWriter(w writer, places int) int {
	p := u.p
	p.writers = append(p.writers, w)
	p.tables.Writers = append(p.tables.Writers, abi.Writer{
		UnionKey: keyOf(w.union), Members: w.set, Name: p.text(w.name()), Where: p.place(w.first), Places: uint64(places),
	})
	return len(p.writers) - 1
}
