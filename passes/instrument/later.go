package instrument

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// laterUses finds the uses behind a cast that need a check of their own.
//
// The runtime lets a wrong cast pass for as long as it touches only a header that the object really
// has, and a short block for as long as the program stays inside it. So after such a use, the next
// one that goes further is checked again:
//
//	struct circle *c = (struct circle *)shape;
//	log(c->base.name);    // the guard, which passes for any shape
//	area = c->radius;     // checked again
type laterUses struct {
	p       *Program
	structs []*srctype.Type // all that are claimed
	headers map[*srctype.Type]int64
	cfgs    map[*ir.Function]*ir.CFG
	unsized map[*srctype.Type]bool // the types of blocks that may be too small
}

func (p *Program) newLaterUses() *laterUses {
	l := &laterUses{
		p: p, headers: map[*srctype.Type]int64{}, cfgs: map[*ir.Function]*ir.CFG{}, unsized: map[*srctype.Type]bool{},
	}
	seen := map[*srctype.Type]bool{}
	for _, g := range p.r.Guards() {
		if g.Type.Is(srctype.Struct) && !g.Type.IsClass() && !seen[g.Type] {
			seen[g.Type] = true
			l.structs = append(l.structs, g.Type)
		}
	}
	for _, a := range p.allocations {
		if p.mayBeShort(a) {
			l.unsized[a.Type] = true
		}
	}
	return l
}

// header returns the most bytes that t starts with just as another struct does.
func (l *laterUses) header(t *srctype.Type) int64 {
	size, known := l.headers[t]
	if !known {
		for _, other := range l.structs {
			if other != t {
				size = max(size, commonStart(t, other))
			}
		}
		l.headers[t] = size
	}
	return size
}

// settles reports whether a use that passes its check shows another use to be right too.
func (l *laterUses) settles(earlier, later guard) bool {
	start, end, isAccess := l.p.touched(earlier)
	laterStart, laterEnd, laterIsAccess := l.p.touched(later)
	if earlier.Fresh || later.Fresh {
		return !l.unsized[earlier.Type] || !laterIsAccess || laterEnd <= end
	}
	if !isAccess {
		return true
	}
	if member, ok := structAround(earlier.Type, start, end); ok {
		return laterIsAccess && member.Start <= laterStart && laterEnd <= member.Start+member.Type.Size
	}
	header := l.header(earlier.Type)
	return end > header || laterIsAccess && laterEnd <= header
}

func (l *laterUses) dominates(a, b guard) bool {
	f := a.function
	if l.cfgs[f] == nil {
		l.cfgs[f] = ir.NewCFG(f)
	}
	from := f.BlockOf(int32(a.At - f.First))
	to := f.BlockOf(int32(b.At - f.First))
	return from == to && a.At < b.At || from != to && l.cfgs[f].Dominates(from, to)
}

// of returns the checks that follow the one for a guard.
func (l *laterUses) of(first guard) []guard {
	const most = 32 // so that a huge switch costs no more than others
	if first.Kind != analysis.CastGuard || first.method == byArrival || !first.Type.Is(srctype.Struct) {
		return nil
	}
	var checked []guard
	for _, use := range first.Later {
		source := *first.Guard
		source.At = use.At
		source.Pointer = use.Pointer
		source.Offset = use.Offset
		source.Used = use.Used
		g := l.p.classify(&source)
		settled := func(before guard) bool { return l.settles(before, g) && l.dominates(before, g) }
		if g.method == first.method && !l.settles(first, g) && !slices.ContainsFunc(checked, settled) && len(checked) < most {
			checked = append(checked, g)
		}
	}
	return checked
}
