package solve

import (
	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// A Tally finds the conflicts among objects whose pointers another solver has already followed. It is
// a graph without links, so it unifies nothing that it is not told to. In the refs that it is given,
// each root is one object.
type Tally struct {
	builder builder
	globals *dsgraph.Globals
	objects *Function // its cells are those of the objects
}

// NewTally returns a tally without objects.
func NewTally(limits Limits) *Tally {
	t := &Tally{
		globals: dsgraph.NewGlobals(limits.Graph),
		objects: &Function{Component: new(Component), cells: make([]dsgraph.Cell, 1)},
	}
	t.objects.Component.Functions = []*Function{t.objects}
	t.builder = builder{graph: &t.globals.Builder, fn: t.objects}
	return t
}

// NewObject adds an object of some bytes, or of an unknown size if that is negative. The objects are
// numbered from 1.
func (t *Tally) NewObject(size int64) lower.RootID {
	c := t.globals.NewNode()
	t.globals.Allocate(c, nil, size, 0)
	t.objects.cells = append(t.objects.cells, c)
	return lower.RootID(len(t.objects.cells) - 1)
}

// Merge makes two objects one, and tells its offsets apart only modulo a period. That may be 0.
func (t *Tally) Merge(a, b lower.RootID, period int32) {
	t.globals.Unify(t.objects.cells[a], t.objects.cells[b])
	t.globals.Cell(t.objects.cells[a].Place(memory.Offsets{}.Repeat(period)))
}

// Escape hands an object to unseen code or, for a sealed ref, only its array.
func (t *Tally) Escape(r lower.Ref) {
	t.builder.escape([]lower.Ref{r}, CauseOf(lower.UnseenCall, 0))
}

// Use gives the bytes of a Load or a Store their type, at one of its addresses.
func (t *Tally) Use(op *lower.Op, address lower.Ref) {
	t.builder.addSlotAt(address, op.Traits, slotOf(op))
}

// Copy carries the types of size bytes from any of some addresses to any of some others.
func (t *Tally) Copy(to, from []lower.Ref, size int32) {
	if len(to) > 2 && len(from) > 2 { // a buffer in between spares a copy for each pair
		buffer := []lower.Ref{{Root: t.NewObject(-1)}}
		t.builder.copy(buffer, from, size)
		from = buffer
	}
	t.builder.copy(to, from, size)
}

// Close ends the adding, and finds the conflicts.
func (t *Tally) Close() {
	graph, renumbered := t.globals.Close()
	t.objects.Component.Graph = graph
	t.objects.Component.renumber(renumbered)
	t.builder = builder{}
	t.globals = nil
}

// Home returns the start of an object in the closed tally. It is of use for its slots and its status.
func (t *Tally) Home(object lower.RootID) Home { return t.objects.Home(lower.Ref{Root: object}) }

// IsSafe reports whether size bytes at an address meet no conflict and no unseen code.
func (t *Tally) IsSafe(address lower.Ref, size int32) bool {
	h, size := t.objects.Touched(address, size)
	conflict, cause := h.Graph.Status(h.Node, h.Bytes(size))
	return conflict == nil && cause.Kind == dsgraph.NoCause
}

// Locate returns where some bytes behind a ref lie, as offsets from its root.
func Locate(r lower.Ref, bytes lower.Bytes) memory.Span {
	if r.Exact() && bytes.Size < memory.Far && bytes.Exact() {
		return r.Offsets().Add(bytes.Offsets).Bytes(bytes.Size)
	}
	return locate(r, dsgraph.Slot{Span: bytes.Span, Type: bytes.Type, Width: bytes.Width}).Span
}
