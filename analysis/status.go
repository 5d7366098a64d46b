package analysis

import (
	"cmp"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A Status says what is wrong with some memory. It is safe if both fields are nil. Equal reasons
// are equal pointers.
type Status struct {
	Conflict *Conflict // two uses may give one byte two types
	Cause    *Cause    // unseen code or a forged address may reach it
}

func (s Status) isSafe() bool { return s == Status{} }

// or returns the status of memory that may be either of two: the stronger conflict, and a cause.
func (s Status) or(t Status) Status {
	if s.Conflict == nil || t.Conflict != nil && t.Conflict.Via.Stronger(s.Conflict.Via) {
		s.Conflict = t.Conflict
	}
	s.Cause = cmp.Or(s.Cause, t.Cause)
	return s
}

// A Use is an instruction or initialiser that gives some bytes a type.
type Use struct {
	At           ir.ID
	Type         memory.Scalar
	Offset, Size int64 // the offset is from the start of the object, as far as that is known
}

// Via says what brought the two uses of a conflict together. [Via.Stronger] compares two.
type Via = dsgraph.Via

// The kinds of evidence, the strongest first.
const (
	ViaPointer = dsgraph.ViaPointer // both go through one pointer
	ViaCall    = dsgraph.ViaCall    // the pointer is passed to or returned from a function
	ViaCopy    = dsgraph.ViaCopy    // the bytes are copied
	ViaMerge   = dsgraph.ViaMerge   // two pointers are stored in one place
	ViaFold    = dsgraph.ViaFold    // offsets in the object became uncertain
)

// A Conflict is the witness that some memory is not used type-safely.
type Conflict struct {
	A, B   Use
	Beyond bool // A lies past the end of the object, and B has no meaning
	Via    Via
	Join   ir.ID // the instruction that brought A and B together, or NoID
	Site   ir.ID // an allocation whose memory both may touch, or NoID
}

// CauseKind tells why memory is out of the analysis's sight.
type CauseKind = lower.CauseKind

// The kinds of cause.
const (
	UnseenCall   = lower.UnseenCall   // it reaches a function with neither a body nor a model
	Assembly     = lower.Assembly     // it reaches inline assembly
	Forged       = lower.Forged       // its address is made from an integer of unknown origin
	Exposed      = lower.Exposed      // its address becomes an integer that a forged address may equal
	Exported     = lower.Exported     // code outside the module may name it, or call what is given it
	Library      = lower.Library      // a model says that a library owns it or keeps it
	Variadic     = lower.Variadic     // it holds the arguments of a variadic call
	UnknownInstr = lower.UnknownInstr // it reaches an instruction that the reader does not know
)

// A Cause is the reason that some memory is unknown.
type Cause struct {
	Kind   CauseKind
	At     ir.ID // the instruction or global
	Callee ir.ID // the function or symbol concerned, or NoID
}

// A statusTable turns the graph's conflicts and causes into statuses, with one public copy of each.
type statusTable struct {
	program   *lower.Program
	conflicts map[*dsgraph.Conflict]*Conflict
	causes    map[dsgraph.Cause]*Cause

	// A literal has a node for each use, and is as bad as the worst of them.
	literals map[ir.ID]Status          // those that are not safe
	ofSets   map[*dsgraph.Sites]Status // what each set gets from its literals
}

func newStatusTable(solution *solve.Solution) statusTable {
	t := statusTable{
		program:   solution.Program,
		conflicts: map[*dsgraph.Conflict]*Conflict{},
		causes:    map[dsgraph.Cause]*Cause{},
		literals:  map[ir.ID]Status{},
		ofSets:    map[*dsgraph.Sites]Status{},
	}
	t.judgeLiterals(solution)
	return t
}

func (t *statusTable) judgeLiterals(solution *solve.Solution) {
	inConflict := solve.SeenSites{}
	escaped := solve.SeenSites{}
	blame := func(sites *dsgraph.Sites, seen solve.SeenSites, status Status) {
		if status.isSafe() {
			return
		}
		for id := range seen.Unseen(sites, solve.LiteralSite) {
			t.literals[id] = t.literals[id].or(status)
		}
	}
	for c := range solution.AllComponents {
		for id := range dsgraph.NodeID(c.Graph.Len()) {
			sites := c.Graph.Node(id).Sites
			if !sites.Has(solve.LiteralSite) {
				continue
			}
			if h := solve.HomeOf(c.Graph, dsgraph.Place{Node: id}); h.Graph == c.Graph {
				status := t.ofNode(h)
				blame(sites, inConflict, Status{Conflict: status.Conflict})
				blame(sites, escaped, Status{Cause: status.Cause})
			}
		}
	}
}

// ofNode returns the status of all bytes of a node.
func (t *statusTable) ofNode(h solve.Home) Status { return t.ofSpan(h, memory.Everything) }

// ofSpan returns the status of some bytes of a node.
func (t *statusTable) ofSpan(h solve.Home, bytes memory.Span) Status {
	conflict, cause := h.Graph.Status(h.Node, bytes)
	return Status{t.conflict(conflict), t.cause(cause)}
}

// ofAccess returns the status of size bytes at a place, which may be in a literal.
func (t *statusTable) ofAccess(h solve.Home, size int32) Status {
	if status := t.ofSpan(h, h.Bytes(size)); !status.isSafe() {
		return status
	}
	return t.ofLiteralsIn(h.Context().Sites)
}

func (t *statusTable) ofLiteralsIn(sites *dsgraph.Sites) Status {
	if !sites.Has(solve.LiteralSite) {
		return Status{}
	}
	left, right, member := sites.Parts()
	if left == nil {
		return t.literals[ir.ID(member)]
	}
	status, ok := t.ofSets[sites]
	if ok {
		return status
	}
	status = t.ofLiteralsIn(left)
	if status.Conflict == nil {
		status = status.or(t.ofLiteralsIn(right))
	}
	t.ofSets[sites] = status
	return status
}

// conflict returns the public form of a conflict, which may be nil.
func (t *statusTable) conflict(c *dsgraph.Conflict) *Conflict {
	if c == nil {
		return nil
	}
	public, ok := t.conflicts[c]
	if !ok {
		use := func(u dsgraph.Use) Use { return Use{ir.ID(u.At), u.Type, int64(u.Offset), int64(u.Size)} }
		public = &Conflict{A: use(c.A), B: use(c.B), Beyond: c.Beyond, Via: c.Via, Join: ir.ID(c.Join), Site: ir.NoID}
		t.conflicts[c] = public
	}
	return public
}

// cause returns the public form of a cause, or nil if there is none.
func (t *statusTable) cause(c dsgraph.Cause) *Cause {
	if c.Kind == dsgraph.NoCause {
		return nil
	}
	public, ok := t.causes[c]
	if !ok {
		public = &Cause{Kind: solve.KindOf(c), At: ir.ID(c.At)}
		public.Callee = t.symbolBehind(public)
		t.causes[c] = public
	}
	return public
}

// symbolBehind returns the function or the symbol that a cause is about, or NoID.
func (t *statusTable) symbolBehind(c *Cause) ir.ID {
	if c.Kind != UnseenCall && c.Kind != Library && c.Kind != Exported {
		return ir.NoID
	}
	body, in := t.program.Module.Instr(c.At)
	switch {
	case body == nil:
		return c.At
	case in.Op.IsCall():
		return t.program.Callee(body.Callee(in))
	default:
		return ir.NoID
	}
}

// Conflicts returns the witnesses of all sites and accesses, and the other conflicts that need no copy,
// merge or fold.
func (r *Result) Conflicts() []*Conflict { return r.conflicts }

// listConflicts gives each conflict a site: from the node where it arose, or else from the callers.
func (r *Result) listConflicts() {
	firstSites := map[*dsgraph.Sites]ir.ID{}
	for c := range r.solution.AllComponents {
		for _, found := range c.Graph.Conflicts() {
			_, isWitness := r.statuses.conflicts[found.Conflict]
			if !isWitness && !found.Via.Direct() {
				continue
			}
			conflict := r.statuses.conflict(found.Conflict)
			conflict.Site = r.firstSite(found.Sites, firstSites)
			if conflict.Site == ir.NoID {
				inCallers := solve.HomeOf(c.Graph, dsgraph.Place{Node: found.Node}).Context().Sites
				conflict.Site = r.firstSite(inCallers, firstSites)
			}
			r.conflicts = append(r.conflicts, conflict)
		}
	}
}

// firstSite returns the first member of a set that is a [Site], or NoID. It remembers its answers in known.
func (r *Result) firstSite(sites *dsgraph.Sites, known map[*dsgraph.Sites]ir.ID) ir.ID {
	if sites == nil {
		return ir.NoID
	}
	if id, ok := known[sites]; ok {
		return id
	}
	first := ir.NoID
	left, right, member := sites.Parts()
	if left != nil {
		first = r.firstSite(left, known)
		if first == ir.NoID {
			first = r.firstSite(right, known)
		}
	} else if r.Site(ir.ID(member)) != nil {
		first = ir.ID(member)
	}
	known[sites] = first
	return first
}
