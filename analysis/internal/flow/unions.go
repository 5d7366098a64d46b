package flow

import (
	"math/bits"
	"sort"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A union is a variant if the program keeps a tag that says which member it holds. Reading another
// member of a variant is a fault. Any other union reinterprets its bytes on purpose.

// A memberSet has a bit for each member of a union. No instruction names a member, so an access may
// mean several: all those that have its scalar at its offset.
type memberSet uint64

const (
	maxMembers = 64
	allMembers = ^memberSet(0)
)

func (s memberSet) first() int { return bits.TrailingZeros64(uint64(s)) }

// A unionAccess is the read or the write of a member.
type unionAccess struct {
	fn      *function
	at      int32
	address ir.Value
	within  int64 // from the start of the union to address
	union   *srctype.Type
	members memberSet
	scalar  srctype.Scalar
	lent    bool // only the address of the member is taken
}

func (a *unionAccess) start() spelling {
	s, _ := a.fn.spell(a.address)
	s.offset -= a.within
	return s
}

func (a *unionAccess) export() UnionWrite {
	w := UnionWrite{At: a.fn.id(a.at), Pointer: a.address, Offset: -a.within, Union: a.union, Member: a.members.first()}
	w.Members = uint64(a.members)
	w.Lent = a.lent
	if a.members == allMembers {
		w.Member = -1
	}
	return w
}

// unionAround returns the outermost union that a view lies in, and the offset in it.
func unionAround(view srctype.View) (union *srctype.Type, within int64) {
	t, offset := view.Outer, view.Offset
	for t != nil && !t.Coarse && !t.IsScalar() {
		if t.Kind == srctype.Union && len(t.Members()) > 1 {
			return t, offset
		}
		var inner *srctype.Type
		for part := range t.Parts(offset) {
			inner = part.Type
			offset -= part.Start
			break
		}
		if inner == t {
			break
		}
		t = inner
	}
	return nil, 0
}

// noteUnionAccess adds the guard of a load from a union, or notes the write of a store.
func (f *claimFinder) noteUnionAccess(at int32) {
	in := &f.Instrs[at]
	address, id, _ := f.Accessed(in)
	view := f.view(address)
	union, within := unionAround(view)
	if union == nil {
		return
	}
	a := &unionAccess{fn: f.function, at: at, address: address, within: within, union: union}
	a.scalar = srctype.ScalarOf(f.p.m.Type(id))
	a.members = a.matching(view, a.scalar.Matches)
	// A struct that travels in registers is moved as a whole, whichever member its union holds.
	if a.members == 0 || f.throughLiteralStruct(address) || f.values.Unoptimized && f.movesWhole(at, view) {
		a.members = allMembers
	}
	switch {
	case in.Op != ir.OpLoad:
		f.unionWrites = append(f.unionWrites, a)
	case a.members != allMembers && bits.OnesCount64(uint64(a.members)) < len(union.Members()):
		f.addGuard(at, Guard{Kind: Member, Pointer: address, Offset: -within, Type: union, Member: a.members.first()}).union = a
	}
}

// movesWhole reports whether an access passes a union, or a struct around one, by value.
func (fn *function) movesWhole(at int32, view srctype.View) bool {
	dives := view.Inner.Kind == srctype.Union && view.Member
	return dives || !view.Member && view.Within == 0 && view.Inner.Kind != srctype.Union && fn.passesRecord(at)
}

// matching returns the members that have a wanted type at the offset of the access.
func (a *unionAccess) matching(view srctype.View, wanted func(*srctype.Type) bool) memberSet {
	// Unoptimised code names each struct on the way, so a member that is a struct shows.
	inner := view.Inner
	innerStart := a.within - view.Within
	named := a.fn.values.Unoptimized && innerStart >= 0 && inner != a.union && a.union.Contains(innerStart, inner)
	var exact, possible memberSet
	for i, m := range a.union.Members() {
		if i == maxMembers {
			return allMembers
		}
		if m.Type.Find(a.within, wanted) == nil {
			continue
		}
		possible |= 1 << i
		alike := func(t *srctype.Type) bool { return t == inner || a.fn.values.Confuses(t, inner) }
		if named && m.Type.Find(innerStart, alike) != nil || !named && wanted(m.Type.Innermost()) {
			exact |= 1 << i
		}
	}
	if exact == 0 || !a.fn.values.Unoptimized {
		return possible
	}
	return exact
}

// noteUnionAddress notes that the address of a member is handed on, so that it may be written.
func (f *claimFinder) noteUnionAddress(at int32, v ir.Value, declared *srctype.Type) {
	view := f.view(v)
	union, within := unionAround(view)
	// The address of the struct around a union is handed on as that struct.
	if union == nil || !view.Member && view.Inner != union || declared != nil && declared.Contains(0, union) {
		return
	}
	if c := f.callAt(at); c != nil {
		if _, from, isCopy := c.copied(); isCopy && same(from, v) {
			return
		}
	}
	a := &unionAccess{fn: f.function, at: at, address: v, within: within, union: union, lent: true}
	if !declared.SaysNothing() {
		a.members = a.matching(view, func(t *srctype.Type) bool { return t == declared })
	}
	if a.members == 0 {
		a.members = allMembers
	}
	f.unionWrites = append(f.unionWrites, a)
}

// followsWrite reports whether the member that is read was written just before.
func (a *unionAccess) followsWrite() bool {
	fn := a.fn
	for at := a.at - 1; at >= fn.Blocks[fn.BlockOf(a.at)].Start; at-- {
		in := &fn.Instrs[at]
		if !in.Op.IsCall() && (in.Op != ir.OpStore || fn.variableOf(in) != none) {
			continue
		}
		write := fn.unionWriteAt(at)
		_, base := fn.spell(a.address)
		stable := fn.instr(base, ir.OpLoad) == nil || fn.isVariableLoad(base)
		if write == nil || write.lent || !stable {
			return false
		}
		return write.members == a.members && write.start() == a.start() && a.start().stride == 0
	}
	return false
}

func (fn *function) unionWriteAt(at int32) *unionAccess {
	i := sort.Search(len(fn.unionWrites), func(i int) bool { return fn.unionWrites[i].at >= at })
	if i < len(fn.unionWrites) && fn.unionWrites[i].at == at {
		return fn.unionWrites[i]
	}
	return nil
}

// accepts returns the members after whose write a read is right.
func (a *unionAccess) accepts() uint64 {
	accepted := uint64(a.members)
	for i := range min(len(a.union.Members()), maxMembers) {
		if a.agrees(&unionAccess{members: 1 << i}) {
			accepted |= 1 << i
		}
	}
	return accepted
}

// agrees reports whether reading a member gives what a write put there.
func (a *unionAccess) agrees(write *unionAccess) bool {
	if a.members&write.members != 0 {
		return true
	}
	members := a.union.Members()
	read := members[a.members.first()].Type
	wanted := read.At(a.within, a.scalar)
	for i, m := range members {
		if i >= maxMembers || write.members&(1<<i) == 0 {
			continue
		}
		held := m.Type.At(a.within, a.scalar)
		if read.Kind == srctype.Array && read.Innermost().IsByte() && !a.fn.values.Unoptimized {
			return true
		}
		bothStartThere := held.Scalar != nil && wanted.Scalar != nil && held.Within == 0
		if !bothStartThere || !srctype.Fits(held.Scalar, 0, wanted.Scalar).Holds() {
			continue
		}
		// Members may share a header, or give one value two names.
		if held.Member() == nil || wanted.Member() == nil || held.Member().Name == wanted.Member().Name {
			return true
		}
	}
	return false
}

// keepsThrough reports whether a write of another member touches only a header that both members have.
func (a *unionAccess) keepsThrough(write *unionAccess) bool {
	members := a.union.Members()
	written := members[write.members.first()].Type.At(write.within, write.scalar).Member()
	for path := range members[a.members.first()].Type.Paths(write.within) {
		if kept := path.Member(); kept != nil && written != nil && *kept == *written {
			return true
		}
	}
	return false
}

func (a *unionAccess) id() ir.ID { return a.fn.id(a.at) }
