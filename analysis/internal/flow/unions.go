package flow

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"sort"
	"sync"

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
	a := &unionAccess{fn: f.function, at: at, address: address, within: within, union: union, scalar: srctype.ScalarOf(f.p.m.Type(id))}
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
	var exact, any memberSet
	for i, m := range a.union.Members() {
		if i == maxMembers {
			return allMembers
		}
		if m.Type.Find(a.within, wanted) == nil {
			continue
		}
		any |= 1 << i
		alike := func(t *srctype.Type) bool { return t == inner || a.fn.values.Confuses(t, inner) }
		if named && m.Type.Find(innerStart, alike) != nil || !named && wanted(m.Type.Innermost()) {
			exact |= 1 << i
		}
	}
	if exact == 0 || !a.fn.values.Unoptimized {
		return any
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
		return write != nil && stable && !write.lent && write.members == a.members && write.start() == a.start() && a.start().stride == 0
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

// unionUses is the accesses of one union type.
type unionUses struct {
	reads, writes []*unionAccess

	once sync.Once
	tags map[tagValue][]taggedAccess // nil unless it is a variant
}

// A tagValue is one value of the tag that lies at an offset from a union.
type tagValue struct {
	member tagMember
	offset int64
	value  int64
}

// A taggedAccess is an access that happens while the tag has some value.
type taggedAccess struct {
	*unionAccess
	stored bool // the tag is stored with it, not only tested
}

func (p *program) indexUnions() {
	p.unions = map[*srctype.Type]*unionUses{}
	p.freeStorage = map[*srctype.Type]bool{}
	usesOf := func(union *srctype.Type) *unionUses {
		if p.unions[union] == nil {
			p.unions[union] = &unionUses{}
		}
		return p.unions[union]
	}
	for _, fn := range p.functions {
		slices.SortStableFunc(fn.unionWrites, func(a, b *unionAccess) int { return int(a.at - b.at) })
		for _, write := range fn.unionWrites {
			uses := usesOf(write.union)
			uses.writes = append(uses.writes, write)
		}
		for _, c := range fn.claims {
			if c.union != nil {
				uses := usesOf(c.union.union)
				uses.reads = append(uses.reads, c.union)
			}
			if c.frees && c.Type.IsRecord() {
				p.freeStorage[c.Type] = true
			}
		}
	}
}

// isFreeStorage reports whether t is the link that an allocator writes into a free block.
func (p *program) isFreeStorage(t *srctype.Type) bool { return p.freeStorage[t] }

// variantOf returns the uses of a union if it is a variant, or else nil.
func (p *program) variantOf(union *srctype.Type) *unionUses {
	uses := p.unions[union]
	if uses == nil {
		return nil
	}
	uses.once.Do(uses.findTags)
	if uses.tags == nil {
		return nil
	}
	return uses
}

// findTags takes a union for a variant if two values of one tag go with different members.
func (u *unionUses) findTags() {
	tags := map[tagValue][]taggedAccess{}
	for _, a := range slices.Concat(u.writes, u.reads) {
		if a.members == allMembers {
			continue
		}
		for tag := range a.testedTags() {
			tags[tag] = append(tags[tag], taggedAccess{a, false})
		}
	}
	for _, a := range u.writes {
		if a.members != allMembers {
			a.storedTags(func(tag tagValue) { tags[tag] = append(tags[tag], taggedAccess{a, true}) })
		}
	}
	for a, first := range tags {
		// An enum beside the union is a tag even if the program sets only one of its values.
		if a.member.enum && slices.ContainsFunc(first, func(access taggedAccess) bool { return access.stored }) {
			u.tags = tags
			return
		}
		for b, second := range tags {
			if a.member == b.member && a.offset == b.offset && a != b && membersOf(first)&membersOf(second) == 0 {
				u.tags = tags
				return
			}
		}
	}
}

// membersOf returns the members that are stored with a tag, or if there are none, those used under it.
func membersOf(accesses []taggedAccess) memberSet {
	var stored, used memberSet
	for _, a := range accesses {
		used |= a.members
		if a.stored {
			stored |= a.members
		}
	}
	return cmp.Or(stored, used)
}

// testedTags returns the values that a member beside the union was tested for, with the branch. If the
// function has no such test, all its callers may have one.
func (a *unionAccess) testedTags() map[tagValue]ir.ID {
	fn := a.fn
	start, base := fn.spell(a.address)
	start.offset -= a.within
	tags := fn.tagsTestedAt(a.at, start)
	const fewCallers = 4
	if tags != nil || base.Kind != ir.ParamValue || len(fn.callers) > fewCallers || a.mayBeRetagged(start) {
		return tags
	}
	for _, c := range fn.callers {
		passed, _ := c.fn.spell(c.arg(int(base.N)))
		passed.offset += start.offset
		tested := c.fn.tagsTestedAt(c.at, passed)
		if tested == nil {
			return nil
		}
		maps.Copy(tested, tags)
		tags = tested
	}
	return tags
}

// mayBeRetagged reports whether the object may change between the start of the function and the access.
func (a *unionAccess) mayBeRetagged(start spelling) bool {
	fn := a.fn
	isObject := func(v ir.Value) bool {
		s, _ := fn.spell(v)
		return s.base == start.base
	}
	const reach = 200 // instructions
	if a.at > reach || fn.inLoop(a.at) {
		return true
	}
	return slices.ContainsFunc(fn.calls, func(c *call) bool { return c.at < a.at && slices.ContainsFunc(c.args, isObject) }) ||
		slices.ContainsFunc(fn.unionWrites, func(w *unionAccess) bool { return w.at < a.at && isObject(w.address) })
}

func (fn *function) tagsTestedAt(at int32, start spelling) map[tagValue]ir.ID {
	var tags map[tagValue]ir.ID
	for _, test := range fn.exactTests(at) {
		address, member, ok := fn.testedMember(test)
		if !ok {
			address, member, ok = fn.testedGetter(test)
		}
		if !ok || address.base != start.base {
			continue
		}
		for _, value := range test.values {
			if tags == nil {
				tags = map[tagValue]ir.ID{}
			}
			tags[tagValue{member, address.offset - start.offset, value}] = fn.id(test.at)
		}
	}
	return tags
}

// testedGetter is like testedMember for "switch (value->type())". The function stands for the tag.
func (fn *function) testedGetter(test exactTest) (object spelling, member tagMember, ok bool) {
	c := fn.callOf(test.subject)
	if c == nil || test.negated || len(c.args) != 1 || fn.p.bodyOf(c.direct) == nil || !fn.p.isPointer(c.args[0]) {
		return object, member, false
	}
	object, _ = fn.spell(c.args[0])
	return object, tagMember{name: c.name()}, true
}

// storedTags visits the constants that are stored beside a union when a member is written: in the same
// stretch of code, or by the call that makes the object.
func (a *unionAccess) storedTags(visit func(tagValue)) {
	fn := a.fn
	start := a.start()
	add := func(st *store, offset int64, stack *frame) {
		member, isMember := tagMemberAt(st.place)
		// Inside the union, only a header that the members share can be a tag.
		if st.pointer || !isMember || offset > 0 && offset < a.union.Size || offset == 0 && a.within == 0 {
			return
		}
		if value, ok := st.fn.constantIn(st.value, stack); ok {
			visit(tagValue{member, offset, value})
		}
	}
	index := sort.Search(len(fn.stores), func(i int) bool { return fn.stores[i].at >= a.at })
	const reach = 12
	for _, st := range fn.stores[max(0, index-reach):min(len(fn.stores), index+reach)] {
		if st.pointer || !fn.runTogether(st.at, a.at) {
			continue
		}
		if address := st.spelling(); address.base == start.base && fn.tagStoreFor(index, a.at, address) == st {
			add(st, address.offset-start.offset, nil)
		}
	}
	_, base := fn.spell(a.address)
	made := fn.callOf(base)
	if made == nil || fn.p.bodyOf(made.direct) == nil {
		return
	}
	maker := fn.p.bodyOf(made.direct)
	for _, st := range maker.stores {
		if st.value.Kind == ir.ParamValue {
			add(st, st.spelling().offset-start.offset, &frame{call: made})
		}
	}
}

// tagStoreFor returns the store to an address that goes with the write of a member. Code that sets a
// tag twice in a row sets it before the member each time.
func (fn *function) tagStoreFor(index int, at int32, address spelling) *store {
	for _, st := range slices.Backward(fn.stores[max(0, index-12):index]) {
		if !st.pointer && st.spelling() == address && fn.runTogether(st.at, at) {
			return st
		}
	}
	return fn.storeNear(index, at, address)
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
		if held.Scalar == nil || wanted.Scalar == nil || held.Within != 0 || !srctype.Fits(held.Scalar, 0, wanted.Scalar).Holds() {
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

// judgeMember looks for a write of another member that a read of a variant sees.
func (c *claim) judgeMember() *Fault {
	read := c.union
	uses := c.fn.p.variantOf(read.union)
	if uses == nil {
		return nil
	}
	if !c.fn.values.Unoptimized {
		// The optimiser moves a read above the test of its tag, so that only another test may be seen.
		if uses.hasSeveralTags() {
			return nil
		}
		return uses.judgeTested(read)
	}
	if fault := cmp.Or(uses.judgeTested(read), uses.judgeExcluded(read)); fault != nil {
		return fault
	}
	return uses.judgeHistory(read)
}

func (u *unionUses) hasSeveralTags() bool {
	members := map[tagMember]bool{}
	for tag := range u.tags {
		members[tag.member] = true
	}
	return len(members) > 1
}

// judgeTested applies rule 4 to a read.
func (u *unionUses) judgeTested(read *unionAccess) *Fault {
	tested := read.testedTags()
	var fault *Fault
	for tag, branch := range tested {
		rival := u.rivalUnder(tag, branch, read)
		if rival == nil || !u.hasOwnTag(read, tag) || read.fn.followsOwnWrite(read) {
			return nil
		}
		next := read.fault(rival, []Step{{Kind: Tested, At: branch}}, true)
		if fault == nil || next.Origin < fault.Origin {
			fault = next
		}
	}
	return fault
}

// judgeExcluded finds a test that is the wrong way round: it lets through all but the tags that the member
// is stored with.
func (u *unionUses) judgeExcluded(read *unionAccess) *Fault {
	if len(read.testedTags()) > 0 {
		return nil // another test asks for the right tag, as a macro in a dead branch may
	}
	start := read.start()
	for _, test := range read.fn.exactTests(read.at) {
		address, member, ok := read.fn.subjectMember(test)
		if !ok || !test.negated || address.base != start.base {
			continue
		}
		var rival *unionAccess
		excluded, admitted := false, false
		for tag, accesses := range u.tags {
			if tag.member != member || tag.offset != address.offset-start.offset {
				continue
			}
			for _, other := range accesses {
				agrees := read.agrees(other.unionAccess) || read.keepsThrough(other.unionAccess)
				excluded = excluded || agrees && other.stored && !test.admits(tag.value)
				admitted = admitted || agrees && other.stored && test.admits(tag.value)
				if !agrees && other.stored && test.admits(tag.value) && (rival == nil || other.id() < rival.id()) {
					rival = other.unionAccess
				}
			}
		}
		if excluded && !admitted && rival != nil && !read.fn.writesUnionBetween(test.at, read) {
			return read.fault(rival, []Step{{Kind: Tested, At: read.fn.id(test.at)}}, true)
		}
	}
	return nil
}

func (a *unionAccess) id() ir.ID { return a.fn.id(a.at) }

// writesUnionBetween reports whether the object may get another member between a test and a read.
func (fn *function) writesUnionBetween(test int32, read *unionAccess) bool {
	between := func(at int32, v ir.Value) bool {
		s, _ := fn.spell(v)
		return test < at && at < read.at && s.base == read.start().base
	}
	converts := func(c *call) bool {
		return slices.ContainsFunc(c.args, func(v ir.Value) bool { return between(c.at, v) })
	}
	return slices.ContainsFunc(fn.calls, converts) ||
		slices.ContainsFunc(fn.unionWrites, func(w *unionAccess) bool { return between(w.at, w.address) })
}

// rivalUnder returns an access of the member that goes with a tag, if that is never the one that is read.
// It must be stored with the tag, or be used under it in several other functions.
func (u *unionUses) rivalUnder(tag tagValue, branch ir.ID, read *unionAccess) *unionAccess {
	others := slices.DeleteFunc(slices.Clone(u.tags[tag]), func(other taggedAccess) bool {
		isTwin := other.fn == read.fn && !other.stored && !read.fn.writesAt(other.at) && other.testedTags()[tag] == branch
		return isTwin || other.members&read.members == 0 && read.keepsThrough(other.unionAccess)
	})
	// An access that may mean several members means one that the others under its tag may mean too.
	common := allMembers
	for _, other := range u.tags[tag] {
		if other.stored {
			common &= other.members
		}
	}
	var rival taggedAccess
	functions := map[*function]bool{}
	for _, other := range others {
		narrowed := *other.unionAccess
		narrowed.members = cmp.Or(other.members&common, other.members)
		if read.agrees(&narrowed) {
			return nil
		}
		functions[other.fn] = true
		if rival.unionAccess == nil || other.stored && !rival.stored {
			rival = taggedAccess{&narrowed, other.stored}
		}
	}
	const several = 3
	if !rival.stored && len(functions) < several {
		return nil
	}
	return rival.unionAccess
}

// followsOwnWrite reports whether the function writes the member on the way to reading it, as it does when
// it converts a value in place.
func (fn *function) followsOwnWrite(read *unionAccess) bool {
	return slices.ContainsFunc(fn.unionWrites, func(w *unionAccess) bool {
		return w.members&read.members != 0 && w.start() == read.start() && fn.dominates(w.at, read.at)
	})
}

func (fn *function) writesAt(at int32) bool { return fn.unionWriteAt(at) != nil }

// hasOwnTag reports whether the member that is read is stored with some other value of a tag.
func (u *unionUses) hasOwnTag(read *unionAccess, tested tagValue) bool {
	for tag, accesses := range u.tags {
		isOwn := func(a taggedAccess) bool { return a.members&read.members != 0 && a.unionAccess != read }
		if tag.member == tested.member && tag.offset == tested.offset && tag != tested && slices.ContainsFunc(accesses, isOwn) {
			return true
		}
	}
	return false
}

func (a *unionAccess) fault(write *unionAccess, steps []Step, certain bool) *Fault {
	held := a.union.Members()[write.members.first()]
	return &Fault{
		Origin:  write.fn.id(write.at),
		Site:    ir.NoID,
		Type:    held.Type,
		Member:  held.Name,
		Use:     a.fn.id(a.at),
		Steps:   steps,
		Certain: certain,
	}
}
