package instrument

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

func safe(s analysis.Status) bool { return s == analysis.Status{} }

// accessAt returns nil unless id is a load, a store or an atomic update.
func accessAt(r *analysis.Result, id ir.ID) *analysis.Access {
	accesses := r.Accesses()
	if i, ok := slices.BinarySearchFunc(accesses, id, func(a analysis.Access, id ir.ID) int { return int(a.At - id) }); ok {
		return &accesses[i]
	}
	return nil
}

func pointerAt(r *analysis.Result, p *pointer) analysis.Pointer {
	f, v := p.value(r.Module())
	return r.Pointer(f.ID, v).Offset(p.offset)
}

func statusAt(r *analysis.Result, p *pointer, size extent) analysis.Status {
	if access := accessAt(r, p.at); access != nil {
		return access.Status
	}
	return pointerAt(r, p).StatusOf(size.constant())
}

func objectsAt(r *analysis.Result, p *pointer) *analysis.Objects {
	if accessAt(r, p.at) != nil {
		return r.AccessObjects(p.at)
	}
	return pointerAt(r, p).Objects()
}
