package instrument

import (
	"slices"

	"github.com/llir/llvm/ir/constant"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/instrument/internal/abi"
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

func isCertain(g guard) bool { return g.Status == analysis.Wrong && g.Fault.Certain }

// reader returns the index of the member that a guard reads.
func (u *unionPlan) reader(g guard) uint32 {
	p := u.p
	objects := p.objectsOf(g)
	r := reader{
		member:  member{g.Type, g.Member, g.Accepts},
		exposed: objects.External || slices.ContainsFunc(objects.Sites, u.holders.escapes),
		wrong:   isCertain(g),
	}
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
