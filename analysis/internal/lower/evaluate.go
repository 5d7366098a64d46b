package lower

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
)

// An evaluator reduces each followed value to its refs. It is the third layer of lowering.
//
// Values are evaluated in the order of the text. One that uses a later value, as a phi in a loop
// does, is evaluated again whenever that changes, and is widened if it keeps changing.
type evaluator struct {
	tracker
	out emitter

	states []state // by valueIndex
	lanes  []lane
	waits  []wait  // the first is not used
	queue  []int32 // the values that are to be evaluated again

	running   bool  // evaluateAll is
	listening int32 // the value that is being evaluated for the first time, or -1

	symbolRoots []RootID         // by symbol
	forgeries   map[ir.Value]Ref // the target of each pointer that is made from a computed number
	seen        sightings
	parts       map[partKey]*partSighting

	arena, found, joined []Ref // buffers
	steps                []ir.Step
}

// A state is how far the evaluation of one value is.
type state struct {
	firstLane int32
	waiting   int32 // the head of a list in waits: the values to evaluate again when this changes
	changes   uint8
	evaluated bool // at least once
	unstable  bool // it waits for another value, so its refs may still grow
	queued    bool
	unsealed  bool // it is a GEP that may lead to something else than the part at its address
}

// A lane is the refs of one address in a value.
type lane struct {
	refs     []Ref
	root     RootID // its own, if it has one
	overfull bool   // it had too many refs, so it is only its root
}

type wait struct{ value, next int32 }

// begin forgets the last function, and evaluates another. The body may be nil.
func (e *evaluator) begin(id ir.ID, body *ir.Function) {
	for symbol := range e.out.draft.Named() {
		e.symbolRoots[symbol] = NoRoot
	}
	e.out.begin(id, body)
	e.tracker.begin(body)
	e.forgeries = emptied(e.forgeries)
	e.parts = emptied(e.parts)
	e.seen = sightings{}
	e.arena = e.arena[:0]
	e.waits = append(e.waits[:0], wait{})
	e.listening = -1

	e.states = slices.Grow(e.states[:0], len(e.uses))[:len(e.uses)]
	lanes := 0
	for i := range e.states {
		e.states[i] = state{firstLane: int32(lanes)}
		if e.tracking[i].needs&followed != 0 {
			lanes += e.shapeOf(e.value(int32(i))).lanes
		}
	}
	e.lanes = slices.Grow(e.lanes[:0], lanes)[:lanes]
	clear(e.lanes)
	if body != nil {
		e.findParts()
		e.evaluateAll()
	}
}

func (e *evaluator) evaluateAll() {
	e.running = true
	for i := len(e.body.Instrs); i < len(e.states); i++ { // the parameters
		e.evaluate(int32(i))
	}
	for i := range e.body.Instrs {
		e.evaluate(int32(i))
	}
	for k := 0; k < len(e.queue); k++ {
		i := e.queue[k]
		e.states[i].queued = false
		e.evaluate(i)
	}
	e.queue = e.queue[:0]
	e.running = false
}

// How often a value may change before it is widened. Every cycle goes through a phi or a variable,
// so the others rarely get that far.
const (
	cyclePatience = 2
	otherPatience = 16
)

func (e *evaluator) evaluate(i int32) {
	if e.tracking[i].needs&followed == 0 {
		return
	}
	v := e.value(i)
	s := &e.states[i]
	e.moveTo(v)
	patience := uint8(otherPatience)
	if x, _ := e.expr(v); x.Op == ir.OpPhi || x.Op == ir.OpAlloca {
		patience = cyclePatience
	}
	if !s.evaluated {
		e.listening = i
	}
	changed := false
	for k := range e.shapeOf(v).lanes {
		if e.evaluateLane(v, k, s.changes >= patience) {
			changed = true
		}
	}
	e.listening = -1
	s.evaluated = true
	if !changed {
		return
	}
	s.changes = min(s.changes+1, patience)
	for w := s.waiting; w != 0; w = e.waits[w].next {
		waiter := e.waits[w].value
		if !e.states[waiter].queued {
			e.states[waiter].queued = true
			e.queue = append(e.queue, waiter)
		}
	}
}

// evaluateLane reports whether the refs of the lane changed.
func (e *evaluator) evaluateLane(v ir.Value, k int, widen bool) bool {
	own := e.lane(v, k)
	if own.overfull {
		return false
	}
	e.found = e.gather(e.found[:0], v, k)
	set := e.joined[:0]
	if widen {
		set = append(set, own.refs...)
	}
	for _, r := range e.found {
		set = addRef(set, r, widen)
		if len(set) > max(e.limits.Refs, 1) {
			own.overfull = true
			own.root = e.out.internalRoot().Root
			set = append(set[:0], Ref{Root: own.root})
			break
		}
	}
	e.joined = set
	if slices.Equal(set, own.refs) {
		return false
	}
	own.refs = e.keep(set...)
	return true
}

// lane returns lane k of a followed parameter or instruction.
func (e *evaluator) lane(v ir.Value, k int) *lane {
	return &e.lanes[int(e.states[e.index(v)].firstLane)+k]
}

// moveTo makes v the origin of what is emitted next, if it is an instruction.
func (e *evaluator) moveTo(v ir.Value) {
	if v.Kind == ir.InstrValue {
		e.out.at = e.idOf(int32(v.N))
	}
}

// keep copies refs to memory that lasts until the next function.
func (e *evaluator) keep(refs ...Ref) []Ref {
	if len(e.arena)+len(refs) > cap(e.arena) {
		e.arena = make([]Ref, 0, 2*cap(e.arena)+len(refs)+64)
	}
	start := len(e.arena)
	e.arena = append(e.arena, refs...)
	return slices.Clip(e.arena[start:])
}

// refs returns those of one lane of a constant or a followed value. The caller must not change them.
func (e *evaluator) refs(v ir.Value, k int) []Ref {
	switch v.Kind {
	case ir.GlobalValue:
		return e.symbolRefs(ir.ID(v.N))
	case ir.ConstValue:
		return e.gather(nil, v, k)
	case ir.IntValue:
		if v.N >= minAddress && v.N < maxAddress {
			return []Ref{{Root: Computed}}
		}
		return nil
	case ir.InstrValue, ir.ParamValue:
		if !e.has(v, followed) {
			return nil
		}
		e.waitFor(v)
		return e.lane(v, k).refs
	default:
		return nil
	}
}

// waitFor has the value that is being evaluated follow the changes of v, if v can still change.
func (e *evaluator) waitFor(v ir.Value) {
	s := &e.states[e.index(v)]
	if e.listening < 0 || s.evaluated && !s.unstable {
		return
	}
	e.waits = append(e.waits, wait{e.listening, s.waiting})
	s.waiting = int32(len(e.waits) - 1)
	e.states[e.listening].unstable = true
}

// allRefs returns a new list of the refs of all lanes of v.
func (e *evaluator) allRefs(v ir.Value) []Ref { return e.appendAll(nil, v) }

// anyLane is allRefs for a caller that does not change the list. It seldom allocates.
func (e *evaluator) anyLane(v ir.Value) []Ref {
	if e.shapeOf(v).lanes == 1 {
		return e.refs(v, 0)
	}
	return e.allRefs(v)
}

// appendAll appends the refs of all lanes of v.
func (e *evaluator) appendAll(out []Ref, v ir.Value) []Ref {
	for k := range e.shapeOf(v).lanes {
		out = append(out, e.refs(v, k)...)
	}
	return out
}

// appendLane appends the refs that v gives to lane k of a value of some shape.
func (e *evaluator) appendLane(out []Ref, v ir.Value, to *shape, k int) []Ref {
	from := e.shapeOf(v)
	isSpread := from.lanes == 1 && k > 0 && e.Module.Type(v.Type).Kind != ir.TypeStruct // as the base of a vector GEP is
	switch {
	case from.merged || to.merged || isSpread:
		return e.appendAll(out, v)
	case k < from.lanes:
		return append(out, e.refs(v, k)...)
	default:
		return out
	}
}

// ownRoot returns the root that lane k of a parameter or of an opaque instruction has.
func (e *evaluator) ownRoot(v ir.Value, k int) Ref {
	own := e.lane(v, k)
	if own.root == NoRoot {
		kind := Instruction
		if v.Kind == ir.ParamValue {
			kind = Parameter
		}
		own.root = e.out.newRoot(kind, int32(v.N)).Root
		if e.shapeOf(v).isInteger(k) {
			e.out.mark(Ref{Root: own.root}, Integer)
		}
	}
	return Ref{Root: own.root}
}

// symbolRefs returns the address of a symbol.
func (e *evaluator) symbolRefs(id ir.ID) []Ref {
	if g := &e.Module.Globals[id]; g.Kind == ir.Alias && !e.replaceable(g) {
		return e.refs(g.Init, 0) // the reader refuses a cycle of aliases
	}
	if root := e.symbolRoots[id]; root != NoRoot {
		return e.keep(Ref{Root: root})
	}
	if !e.Symbols[id].IsConstant {
		e.symbolRoots[id] = e.out.newRoot(Global, int32(id)).Root
		return e.keep(Ref{Root: e.symbolRoots[id]})
	}
	r := e.out.newRoot(Constant, int32(id))
	if e.running {
		e.symbolRoots[id] = r.Root // or a value that is evaluated again would never stop changing
	}
	if body := e.Module.Globals[id].Body; body != nil && body.HasPrefix {
		// The data that lies around the code has escaped, and the program may load it from here.
		e.out.emitStore([]Ref{r.add(anywhere)}, untyped(1), Initial|Forges, nil)
	}
	return e.keep(r)
}
