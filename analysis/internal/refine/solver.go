package refine

import (
	"context"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A solver finds what each root of each reached function may point to.
type solver struct {
	network
	program *lower.Program
	limits  solve.RefineLimits
	word    int32 // the size of a pointer

	followsNumbers bool // some operation asks whether a word is zero
	scansPointers  bool // the library may read a pointer as text

	addresses  []address
	addressIDs map[lower.Ref]addressID
	objects    []*object  // the first is not used
	symbols    []objectID // by symbol; 0 until it is named
	aliases    map[ir.ID]setID
	statics    map[int32]objectID

	relations []relation // those that may still have a null pointer

	instances []*instance
	shared    []*instance // by symbol
	added     int         // how many instances have had their operations added

	nothing   setID // stays empty
	anything  setID // has only outside
	escaping  setID // all that arrives in it escapes
	handedOut setID // the arguments of unseen code, which escape
	digits    setID // the addresses that are taken apart or hashed; see digits.go
	castOnly  setID // those among them that only a cast can bring back
}

// An instance is a function with sets of its own.
type instance struct {
	*lower.Function
	roots   setID // the first of one set for each root
	results setID // the first of one set for each lane of the result
	madeAt  ir.ID // the call that it was made for, or NoID
	depth   int   // how many instances that were made for one call lead to it
}

func (in *instance) setOf(root lower.RootID) setID { return in.roots + setID(root) }

// rootSet returns the set of a pointer that is just one root.
func (in *instance) rootSet(p lower.Pointer) setID { return in.setOf(in.Refs(p)[0].Root) }

// param returns the set that argument i of a call flows into, if the function looks at it.
func (in *instance) param(i int) (setID, bool) {
	p := in.Rest
	if i < len(in.Params) {
		p = in.Params[i]
	}
	if p.IsNull() {
		return 0, false
	}
	return in.rootSet(p), true
}

func newSolver(p *lower.Program, limits solve.RefineLimits) *solver {
	s := &solver{
		program:    p,
		limits:     limits,
		word:       int32(p.Module.Layout.PointerSize),
		addressIDs: map[lower.Ref]addressID{},
		objects:    make([]*object, 1),
		symbols:    make([]objectID, len(p.Symbols)),
		aliases:    map[ir.ID]setID{},
		statics:    map[int32]objectID{},
		shared:     make([]*instance, len(p.Symbols)),
	}
	s.objects[s.newObject(ir.NoID, -1)].escaped = true
	s.startOf(outsideObject)
	s.addresses = append(s.addresses, s.addresses[outside], address{}) // for forged and number

	s.nothing = s.newSet()
	s.anything = s.newSet()
	s.insert(s.anything, outside)
	s.escaping = s.newSet()
	s.listen(s.escaping, s.escapeAddress)
	s.handedOut = s.newSet()
	s.connect(s.handedOut, s.escaping)
	s.digits = s.newSet()
	s.castOnly = s.newSet()
	return s
}

// run follows the operations from the start of the program. It reports false if it gave up.
func (s *solver) run(ctx context.Context) bool {
	ops := len(s.program.Start.Ops)
	for f := range s.program.Bodies {
		ops += len(f.Ops)
		s.followsNumbers = s.followsNumbers || f.Displaces
	}
	budget := s.limits.Steps + s.limits.StepsPerOp*ops
	if slices.ContainsFunc(s.program.Module.Globals, isOfCxx) {
		budget += s.limits.StepsForCxx
	}
	budget = min(budget, s.limits.MostSteps)

	s.newInstance(s.program.Start, nil)
	for s.settle(ctx, budget) {
		if !s.standInForNull() && !s.releaseDigits() {
			return true
		}
	}
	return false
}

// isOfCxx reports whether a symbol has the mangled name of C++.
func isOfCxx(g ir.Global) bool { return strings.HasPrefix(g.Name, "_Z") }

// settle lets addresses flow until nothing changes. It reports false if it gave up.
func (s *solver) settle(ctx context.Context, budget int) bool {
	stand := s.stand
	for s.added < len(s.instances) || len(s.queue) > 0 {
		for ; s.added < len(s.instances) && s.steps <= budget; s.added++ {
			s.addInstance(s.instances[s.added])
		}
		queue := s.queue
		s.queue = nil
		for i := 0; i < len(queue) && s.steps <= budget; i++ {
			s.send(queue[i], stand)
		}
		if s.steps > budget || ctx.Err() != nil {
			return false
		}
	}
	return true
}

// newInstance queues an instance. madeFor is the one call that runs it, or nil.
func (s *solver) newInstance(f *lower.Function, madeFor *call) *instance {
	in := &instance{Function: f, roots: s.newSets(len(f.Roots)), results: s.newSets(f.ResultLanes), madeAt: ir.NoID}
	if madeFor != nil {
		in.madeAt = madeFor.At
		in.depth = madeFor.caller.depth + 1
	}
	s.instances = append(s.instances, in)
	return in
}

func (s *solver) addInstance(in *instance) {
	for id := 1; id < len(in.Roots); id++ {
		s.addRoot(&in.Roots[id], in.setOf(lower.RootID(id)))
	}
	for _, param := range in.Params {
		for _, lane := range in.Refs(param) { // a call passes all lanes of an argument together
			s.connect(in.rootSet(param), in.setOf(lane.Root))
		}
	}
	s.steps += len(in.Ops)
	for i := range in.Ops {
		s.addOp(in, &in.Ops[i])
	}
}

// addRoot gives a root the address that it has by its kind, if any.
func (s *solver) addRoot(root *lower.Root, set setID) {
	switch {
	case root.Kind == lower.Text, root.Kind == lower.Constant && s.program.Symbols[root.Index].IsLiteral:
		s.insert(set, outside)
	case root.IsSymbol():
		s.addSymbol(ir.ID(root.Index), set)
	case root.Kind == lower.Static:
		if s.statics[root.Index] == 0 {
			s.statics[root.Index] = s.newObject(ir.NoID, -1)
		}
		s.insert(set, s.startOf(s.statics[root.Index]))
	case root.Traits&lower.Arguments != 0:
		area := s.newObject(ir.NoID, -1)
		s.objects[area].arguments = true
		s.objects[area].period = 1
		s.insert(set, s.intern(address{Ref: lower.Ref{Root: area, Base: memory.Anywhere}}))
	case root.Traits&lower.Storage != 0:
		s.insert(set, s.startOf(s.newObject(ir.NoID, -1)))
	}
}

func (s *solver) addSymbol(id ir.ID, set setID) {
	kind := s.program.Module.Globals[id].Kind
	if kind == ir.Alias || kind == ir.IFunc { // the start of the program says what it stands for
		if first, ok := s.aliases[id]; ok {
			s.connect(first, set)
		} else {
			s.aliases[id] = set
		}
		return
	}
	if s.symbols[id] == 0 {
		s.symbols[id] = s.newObject(id, s.program.SizeOf(id))
		s.objects[s.symbols[id]].isCode = kind == ir.Func
	}
	s.insert(set, s.startOf(s.symbols[id]))
}

func (s *solver) addOp(in *instance, op *lower.Op) {
	switch op.Kind {
	case lower.Allocate:
		s.allocate(in, &in.Sites[op.Index])
	case lower.Load:
		s.load(in, op)
	case lower.Store:
		s.store(in, op)
	case lower.Copy:
		s.copy(in, op)
	case lower.Assign:
		s.flow(in, op.Value, in.setOf(op.Result))
	case lower.Relate:
		s.relate(in, op)
	case lower.Displace:
		s.displace(in, op)
	case lower.Call:
		s.call(in, &in.Calls[op.Index])
	case lower.Return:
		s.flow(in, op.Value, in.results+setID(op.Index))
	case lower.Escape:
		s.escape(in, op)
	case lower.Free, lower.Keep:
	}
}

func (s *solver) allocate(in *instance, site *lower.Site) {
	at := site.At
	if in.Body == nil { // for a library function, the call through the pointer is the site
		at = in.madeAt
	}
	o := s.newObject(at, site.Size)
	if site.LibrarySized { // nearly always the buffer of a string, and there are very many of those
		s.escapeObject(o)
	}
	s.insert(in.setOf(site.Root), s.startOf(o))
}

func (s *solver) load(in *instance, op *lower.Op) {
	exposes := op.Traits&lower.Exposes != 0
	if op.Result == lower.NoRoot && !exposes {
		return
	}
	isNarrow := op.Type.Typed() && op.Width < s.word
	s.eachAddress(in, op.Address, func(from lower.Ref) {
		contents := s.read(from.Root, solve.Locate(from, op.Bytes))
		if op.Result != lower.NoRoot {
			s.connect(contents, in.setOf(op.Result))
		}
		// An int among variadic arguments is one of them, and no piece of another.
		if exposes && (!isNarrow || !s.objects[from.Root].arguments) {
			s.connect(contents, s.exposedTo(op))
		}
	})
}

func (s *solver) store(in *instance, op *lower.Op) {
	forges := op.Traits&lower.Forges != 0
	if forges && op.Type == memory.Pointer {
		s.scansPointers = true
	}
	storesNumber := s.followsNumbers && mayStoreNumber(op)
	if op.Value.IsNull() && !forges && !storesNumber {
		return
	}
	value := s.setFor(in, op.Value)
	s.eachAddress(in, op.Address, func(to lower.Ref) {
		contents := s.written(to.Root, solve.Locate(to, op.Bytes), 0)
		if value != s.nothing {
			s.connect(value, contents)
		}
		if forges {
			s.insert(contents, forged)
		} else if storesNumber {
			s.insert(contents, number)
		}
	})
}

// mayStoreNumber reports whether a Store may write something that is neither zero nor in its Value.
func mayStoreNumber(op *lower.Op) bool {
	byLibrary := op.Traits&(lower.Exact|lower.Initial) == 0
	return op.Traits&lower.Number != 0 || byLibrary && op.Type != memory.Pointer
}

func (s *solver) displace(in *instance, op *lower.Op) {
	result := in.setOf(op.Result)
	onlyByNumber := op.Traits&lower.OnlyByNumber != 0
	if !onlyByNumber {
		s.flow(in, op.Address, result)
	}
	moves := false
	s.listen(s.setFor(in, op.Value), func(word addressID) {
		if moves || onlyByNumber && word != number && word != forged && word != outside {
			return
		}
		moves = true
		s.eachAddress(in, op.Address, func(from lower.Ref) {
			s.insert(result, s.stand(s.intern(address{Ref: lower.Ref{Root: from.Root, Base: memory.Anywhere}})))
		})
	})
}

// escape hands a pointer to unseen code. Its roots may come from there too, as the result of an unseen
// function does.
func (s *solver) escape(in *instance, op *lower.Op) {
	arriving := outside
	switch op.Cause {
	case lower.Exposed:
		s.flow(in, op.Value, s.exposedTo(op))
		return
	case lower.Forged:
		arriving = forged
	default:
		s.flow(in, op.Value, s.handedOut)
	}
	for _, r := range in.Refs(op.Value) {
		if !r.Sealed && !r.IsComputed() {
			s.insert(in.setOf(r.Root), arriving)
		}
	}
}
