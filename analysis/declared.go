package analysis

import (
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

type declarations struct {
	roots map[dsgraph.NodeID]ir.Value
}

func (d *declarations) reset() { d.roots = map[dsgraph.NodeID]ir.Value{} }

func (b *builder) setRoot(node dsgraph.NodeID, v ir.Value) { b.types.roots[node] = v }

func (b *builder) declared(r ref, step int64) ref { return r }
