package layout

import (
	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// typeUses is what one function says about types.
type typeUses struct {
	records []*ir.DebugType // the structs and unions that its variables are or point to
	views   []view
}

// A view is a struct that a GEP indexes some objects through.
type view struct {
	typ     ir.TypeID
	objects *analysis.Objects
}

// findUses takes a function's body, or nil.
func findUses(r *analysis.Result, f *ir.Function) (uses typeUses) {
	if f == nil {
		return uses
	}
	m := r.Module()
	for _, variable := range m.Variables(f) {
		t := variable.Type
		if t != nil && t.Kind == ir.DebugPointer {
			t = t.Elem()
		}
		if t != nil && (t.Kind == ir.DebugStruct || t.Kind == ir.DebugUnion) {
			uses.records = append(uses.records, t)
		}
	}

	seen := map[view]bool{}
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if t := m.Type(in.Elem); in.Op != ir.OpGEP || t.Kind != ir.TypeStruct || t.Name == "" {
			continue
		}
		v := view{in.Elem, r.Pointer(f.ID, f.Operands(in)[0]).Objects()}
		if !seen[v] {
			seen[v] = true
			uses.views = append(uses.views, v)
		}
	}
	return uses
}
