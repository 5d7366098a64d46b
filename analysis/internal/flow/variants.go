package flow

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// This file learns which tag goes with which member of a union, and finds the reads under another tag.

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
		}
	}
}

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
