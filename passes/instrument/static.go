package instrument

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/source"
)

// findVague finds the objects whose tags at run time may differ from their static types.
func (p *pruner) findVague(steps []*step) {
	touched := map[*analysis.Objects]bool{}
	modelled := map[ir.ID]bool{}
	for _, s := range steps {
		switch {
		case s.kind == global:
			p.untyped[s.at] = p.m.Globals[s.at].Constant && !p.m.Globals[s.at].Thread && len(s.runs) == 0
		case s.writes() && (s.kind != write || slices.Contains(s.tags, 0)):
			touched[objectsAt(p.r, s.to)] = true
		}
		modelled[s.at] = s.kind == move
	}
	for _, g := range p.m.Globals {
		for i := 0; g.Body != nil && i < len(g.Body.Instrs); i++ {
			if id := g.Body.First + ir.ID(i); !modelled[id] && p.callsLibrary(g.Body, id) {
				for _, arg := range g.Body.Args(&g.Body.Instrs[i]) {
					if p.m.Type(arg.Type).Kind == ir.TypePointer {
						touched[p.r.Pointer(g.Body.ID, arg).Objects()] = true
					}
				}
			}
		}
	}
	for objects := range touched {
		for _, site := range objects.Sites {
			p.vague[site] = true
		}
	}
}

// callsLibrary reports whether an instruction may call a function without a body that writes memory.
func (p *pruner) callsLibrary(f *ir.Function, id ir.ID) bool {
	in := &f.Instrs[id-f.First]
	if !in.Op.IsCall() {
		return false
	}
	return slices.ContainsFunc(p.r.Callees(id).Callees, func(callee ir.ID) bool {
		g := &p.m.Globals[callee]
		return !g.Defined && !strings.HasPrefix(g.Name, "llvm.lifetime.") && !replaced(g.Name)
	})
}

// staticTypes returns the tags that a move is certain to carry, or nil. They are certain for text
// and other constants without a type, and at a known offset in a safe local that only typed stores
// write.
func (p *pruner) staticTypes(s *step) pattern {
	if s.kind != move {
		return nil
	}
	objects := objectsAt(p.r, s.from)
	if len(objects.Sites) > 0 && !slices.ContainsFunc(members(objects), func(site ir.ID) bool { return !p.untyped[site] }) {
		return pattern{0}
	}
	f, v := s.from.value(p.m)
	address := source.Decompose(p.m, f, v)
	if address.Base.Kind != ir.InstrValue || address.Indexed {
		return nil
	}
	site := p.r.Site(f.First + ir.ID(address.Base.N))
	if site == nil || site.Class != analysis.Stack || !safe(site.Status) || p.vague[site.At] {
		return nil
	}
	return layOut(p.r.Fields(site.At), address.Offset+s.from.offset, s.size.constant())
}

// layOut returns the tags of size bytes from an offset, or nil if the fields do not give one
// answer. A long or unknown size has an answer only in an array, and that is one element's tags.
func layOut(fields []analysis.Field, start, size int64) pattern {
	if len(fields) == 0 {
		return nil
	}
	if size < 0 || size > longestPattern {
		size = fields[0].Stride
		if size <= 0 || size > longestPattern || slices.ContainsFunc(fields, func(f analysis.Field) bool { return f.Stride != size }) {
			return nil
		}
	}
	tags := make(pattern, size)
	for _, field := range fields {
		s := findScalar(func(s *scalar) bool { return s.Scalar == field.Type })
		if s == nil && field.Type.Typed() {
			return nil
		}
		for i := int64(0); s != nil && i < size; i++ {
			if tag := tagAt(field, s, start+i); tag != 0 && tags[i] != 0 && tags[i] != tag {
				return nil
			} else if tag != 0 {
				tags[i] = tag
			}
		}
	}
	return tags
}

// tagAt returns the tag that a field of scalars s gives the byte at an offset, or zero.
func tagAt(field analysis.Field, s *scalar, offset int64) byte {
	within := offset - field.Offset
	if field.Stride > 0 && (field.Count < 0 || within >= 0 && within/field.Stride < field.Count) {
		within = (within%field.Stride + field.Stride) % field.Stride
	}
	switch {
	case within < 0 || within >= field.Size:
		return 0
	case within%s.size == 0:
		return s.first
	default:
		return s.rest
	}
}
