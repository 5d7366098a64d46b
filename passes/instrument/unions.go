package instrument

import (
	"regexp"
	"slices"

	"github.com/llir/llvm/ir/constant"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/hook"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/survey"
)

// A unionPlan says which unions have their member tracked.
//
// A stale member would give a false finding. So whatever else may change such a union must carry its
// member along, as memcpy does, or make it unknown.
type unionPlan struct {
	p       *Program
	tracked map[*srctype.Type]bool
	holding map[*srctype.Type]bool // the answers of within
	holders *objectSet             // all whose bytes can end up in a union that is read
	small   bool                   // some union may not start a granule
	readers map[reader]uint32
	initial []constant.Constant // the entries of a struct initial_member
}

// A member is what an access of a union is taken for. No instruction names one, so it may be several.
type member struct {
	union *srctype.Type
	index int    // of the first, or -1 if it may be any
	set   uint64 // of a write, those that it may be; of a read, those that it may follow
}

type reader struct {
	member
	exposed bool
	wrong   bool // the analysis is certain that the read is wrong, so an unknown member does not pass
}

// A writer is the places that write one member and share a tag.
type writer struct {
	member
	first ir.ID
}

// smallestUnion is the size below which two unions could share a tag.
const smallestUnion = 4

func (p *Program) isTrackable(union *srctype.Type) bool {
	return union.Size >= smallestUnion && !union.Coarse && p.r.IsVariant(union)
}

func (p *Program) planUnions(guards []guard) *unionPlan {
	u := &unionPlan{
		p: p, holders: p.newObjectSet(),
		tracked: map[*srctype.Type]bool{}, holding: map[*srctype.Type]bool{}, readers: map[reader]uint32{},
	}
	for _, g := range guards {
		if g.method == byMember {
			u.track(g.Type)
			u.holders.add(p.objectsOf(g))
		}
	}
	if !p.r.Closed() {
		// Another module may read a union that this one only writes.
		u.holders.external = true
		for _, w := range p.r.UnionWrites() {
			if w.Union.Size >= smallestUnion && !w.Union.Coarse && !p.names.Locate(w.At).System() {
				u.track(w.Union)
			}
		}
	}
	if len(u.tracked) > 0 {
		u.closeHolders()
	}
	return u
}

func (u *unionPlan) track(union *srctype.Type) {
	u.tracked[union] = true
	u.small = u.small || alignmentOf(union) < abi.Granule
}

// closeHolders adds the sources of copies, and all else that an instruction which is tracked may
// write. An object that got some of its members tracked and not others would keep a stale one.
func (u *unionPlan) closeHolders() {
	p := u.p
	var links [][]*analysis.Objects // if the first meets the holders, all are holders
	for _, w := range p.r.UnionWrites() {
		if u.tracked[w.Union] {
			links = append(links, []*analysis.Objects{u.targetsOf(w)})
		}
	}
	for o := range p.overwrites() {
		if o.Kind == survey.Copies && u.mayHold(o.To) {
			links = append(links, []*analysis.Objects{p.targets(o.To), p.targets(o.From)})
		}
	}
	for {
		var met []*analysis.Objects
		links = slices.DeleteFunc(links, func(link []*analysis.Objects) bool {
			meets := u.holders.meets(link[0])
			if meets {
				met = append(met, link...)
			}
			return meets
		})
		if len(met) == 0 {
			return
		}
		for _, objects := range met {
			u.holders.add(objects)
		}
	}
}

func (u *unionPlan) targetsOf(w analysis.UnionWrite) *analysis.Objects {
	f, _ := u.p.m.Instr(w.At)
	return u.p.r.Pointer(f.ID, w.Pointer).Objects()
}

// within reports whether a type holds a tracked union.
func (u *unionPlan) within(t *srctype.Type) bool {
	found, known := u.holding[t]
	if !known {
		found = len(u.tracked) > 0 && holds(t, func(t *srctype.Type) bool { return u.tracked[t] }, maxDepth)
		u.holding[t] = found
	}
	return found
}

// mayHold reports whether the memory behind a pointer may hold a tracked union, by its declaration.
func (u *unionPlan) mayHold(pointer survey.Pointer) bool {
	p := u.p
	f, v := pointer.Value(p.m)
	switch base := p.m.Decompose(f, v).Base; {
	case base.Kind == ir.GlobalValue:
		return true
	case base.Kind == ir.InstrValue && f.Instrs[base.N].Op == ir.OpAlloca:
		// No other variable has its members cleared as its life starts.
		return u.within(p.r.SiteType(f.First + ir.ID(base.N)))
	}
	t := p.viewOf(pointer).Outer
	return !t.IsRecord() || t.Opaque || t.Flexible() || u.within(t) || !p.viewOf(pointer).Member
}

func isCertain(g guard) bool { return g.Status == analysis.Wrong && g.Fault.Certain }

// reader returns the index of the member that a guard reads.
func (u *unionPlan) reader(g guard) uint32 {
	p := u.p
	objects := p.objectsOf(g)
	r := reader{member{g.Type, g.Member, g.Accepts}, objects.External || slices.ContainsFunc(objects.Sites, u.holders.escapes), isCertain(g)}
	if index, ok := u.readers[r]; ok {
		return index
	}
	entry := abi.Reader{UnionKey: keyOf(g.Type), Accepts: g.Accepts, Name: p.text(r.name())}
	if r.exposed {
		entry.Exposed = 1
	}
	u.readers[r] = uint32(len(p.tables.Readers))
	p.tables.Readers = append(p.tables.Readers, entry)
	return u.readers[r]
}

func (m member) name() string {
	declared := m.union.Members()[m.index]
	if declared.Name == "" {
		return declared.Type.String()
	}
	return declared.Name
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
	if mayNotWrite || p.zeroes(f, in, w.Union) {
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

// trackOverwrite follows memcpy, memset, read and the like.
func (u *unionPlan) trackOverwrite(o overwrite) {
	p := u.p
	if !u.mayHold(o.To) || !p.savings.Updates.keep(u.holders.meets(p.targets(o.To))) {
		return
	}
	carries := o.Kind == survey.Copies && u.mayHold(o.From)
	bytes, inline := u.isInline(o.call, o.Size)
	p.editor.Before(o.call.At, func(c hook.Code) {
		switch {
		case carries && inline:
			p.descriptor.copyMembers(c, c.Pointer(o.To), c.Pointer(o.From), bytes)
		case carries:
			c.Hook("copy_members", c.Pointer(o.To), c.Pointer(o.From), o.size(c))
		default:
			c.Hook("forget_members", c.Pointer(o.To), o.size(c))
		}
	})
}

var alignedArgument = regexp.MustCompile(`\balign (?:8|16|32|64)\b`)

// isInline reports whether a copy is of so few whole granules that it is tracked without a call.
func (u *unionPlan) isInline(call survey.LibraryCall, size survey.Size) (int64, bool) {
	bytes, constant := size.Constant()
	fewGranules := constant && bytes%abi.Granule == 0 && bytes <= longestInline
	if !fewGranules || call.Indirect || u.small {
		return 0, false
	}
	return bytes, len(alignedArgument.FindAllString(u.p.m.Text(call.At), -1)) == 2
}

// trackStores makes the member unknown where a store changes a union other than through a member.
func (u *unionPlan) trackStores(f *ir.Function, throughMember map[ir.ID]bool) {
	p := u.p
	for i := range f.Instrs {
		id := f.First + ir.ID(i)
		in := &f.Instrs[i]
		if in.Op != ir.OpStore || throughMember[id] {
			continue
		}
		pointer := survey.Pointer{At: id, Operand: 1}
		address, t, _ := f.Accessed(in)
		size := p.m.Type(t).StoreSize
		if p.types.Values(f).IsVariable(address) {
			u.trackAlias(f, id)
			continue
		}
		if !survey.IsPlainPointer(p.m, address.Type) {
			continue
		}
		if !u.coversUnion(pointer, size) && !(u.movesBytes(f, in) && u.mayHold(pointer)) {
			continue
		}
		if p.savings.Updates.keep(u.holders.meets(p.targets(pointer))) {
			p.editor.Before(id, func(c hook.Code) {
				if size <= abi.Granule && !u.small {
					p.descriptor.forgetMember(c, c.Pointer(pointer))
				} else {
					c.Hook("forget_members", c.Pointer(pointer), hook.I64(size))
				}
			})
		}
	}
}

// trackAlias makes the member unknown where its address is put in a variable, as in
// "struct window *w = &event->as.window". Writes through that are not seen as the union's.
func (u *unionPlan) trackAlias(f *ir.Function, store ir.ID) {
	p := u.p
	pointer := survey.Pointer{At: store}
	if _, v := pointer.Value(p.m); v.Kind == ir.ZeroValue || !survey.IsPlainPointer(p.m, v.Type) {
		return
	}
	view := p.viewOf(pointer)
	if !u.within(view.Outer) || !view.Member && view.Outer.Kind != srctype.Union {
		return
	}
	variable := f.Operands(&f.Instrs[store-f.First])[1]
	declared := p.types.Values(f).View(variable).Outer.Elem()
	parts := view.Outer.At(view.Offset, srctype.Scalar{}).Parts
	i := slices.IndexFunc(parts, func(part srctype.Part) bool { return u.tracked[part.Outer] })
	if i < 0 || u.within(declared) || !p.savings.Updates.keep(u.holders.meets(p.targets(pointer))) {
		return
	}
	pointer.Offset = parts[i].Start - view.Offset
	p.editor.Before(store, func(c hook.Code) {
		p.descriptor.setMember(c, c.Pointer(pointer), alignmentOf(parts[i].Outer), noWriter)
	})
}

// coversUnion reports whether some bytes start a tracked union, as when a struct arrives in registers.
func (u *unionPlan) coversUnion(pointer survey.Pointer, size int64) bool {
	view := u.p.viewOf(pointer)
	if !u.within(view.Outer) {
		return false
	}
	for at := view.Offset; at < view.Offset+size; at += smallestUnion {
		if view.Outer.Find(at, func(t *srctype.Type) bool { return u.tracked[t] }) != nil {
			return true
		}
	}
	return false
}

// movesBytes reports whether a store puts an integer that was loaded through a bare pointer to
// integers, as a hand-written memcpy or swap does.
func (u *unionPlan) movesBytes(f *ir.Function, store *ir.Instr) bool {
	stored := f.Operands(store)[0]
	if stored.Kind != ir.InstrValue || f.Instrs[stored.N].Op != ir.OpLoad || u.p.m.Type(stored.Type).Kind != ir.TypeInt {
		return false
	}
	values := u.p.types.Values(f)
	address := f.Operands(store)[1]
	base := u.p.m.Decompose(f, address).Base
	isVariable := base.Kind == ir.GlobalValue || base.Kind == ir.InstrValue && f.Instrs[base.N].Op == ir.OpAlloca
	return !isVariable && !values.View(address).Outer.IsRecord()
}
