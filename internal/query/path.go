package query

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
)

// A path is a way to compute a pointer: from a value of the IR, add each of loads in turn and load
// the pointer there, then add offset.
type path struct {
	f      *ir.Function // nil for a global
	root   ir.Value
	loads  []int64
	offset int64
}

func (p path) load() path {
	p.loads = append(slices.Clip(p.loads), p.offset)
	p.offset = 0
	return p
}

func (p path) pointer(r *analysis.Result) analysis.Pointer {
	fn := ir.NoID
	if p.f != nil {
		fn = p.f.ID
	}
	pointer := r.Pointer(fn, p.root)
	for _, offset := range p.loads {
		pointer = pointer.Offset(offset).Load()
	}
	return pointer.Offset(p.offset)
}

// throughVariable replaces a first load from a variable that the analysis took for plain values
// with each value that is stored there.
func (p path) throughVariable(program *describe.Program) []path {
	if p.root.Kind != ir.InstrValue || len(p.loads) == 0 || p.loads[0] != 0 {
		return []path{p}
	}
	contents, plain := program.Contents(p.f)[p.root.N]
	if !plain {
		return []path{p}
	}
	paths := make([]path, len(contents))
	for i, v := range contents {
		paths[i] = path{f: p.f, root: v, loads: p.loads[1:], offset: p.offset}
	}
	return paths
}

func sameValue(a, b ir.Value) bool { return a.Kind == b.Kind && a.N == b.N }

// cells follows the path in the graph of one function.
func (p path) cells(m *ir.Module, g *analysis.Graph) []analysis.Cell {
	bound := func(v ir.Value, offset int64) (cells []analysis.Cell) {
		for _, b := range g.Values {
			if sameValue(b.Value, v) {
				cells = append(cells, analysis.Cell{Node: b.Node, Offset: b.Offset + offset})
			}
		}
		return cells
	}
	cells := bound(p.root, 0)
	if len(cells) == 0 {
		address := m.Decompose(p.f, p.root)
		cells = bound(address.Base, address.Offset)
	}
	for _, offset := range p.loads {
		var next []analysis.Cell
		for _, c := range cells {
			for _, link := range g.Nodes[c.Node].Links {
				if linkCovers(&g.Nodes[c.Node], link, c.Offset+offset) && !slices.Contains(next, link.To) {
					next = append(next, link.To)
				}
			}
		}
		cells = next
	}
	return cells
}

// linkCovers reports whether a link stands for the pointer at an offset, as one of an array's does.
func linkCovers(n *analysis.Node, link analysis.Link, offset int64) bool {
	if link.Offset == offset || n.Period > 0 && (offset-link.Offset)%n.Period == 0 {
		return true
	}
	return slices.ContainsFunc(n.Fields, func(f analysis.Field) bool { return f.Offset == link.Offset && overlaps(f, offset, 1) })
}

// overlaps reports whether some occurrence of f shares a byte with the size bytes at offset.
func overlaps(f analysis.Field, offset, size int64) bool {
	starts := memory.Range(f.Offset, f.Offset+(f.Count-1)*f.Stride, f.Offset, f.Stride)
	if f.Count < 0 {
		starts = memory.Range(-memory.Infinity, memory.Infinity, f.Offset, f.Stride)
	}
	return starts.Bytes(memory.Size(f.Size)).Overlaps(memory.At(offset).Bytes(memory.Size(size)), 0)
}
