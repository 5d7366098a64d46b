package flow

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
)

// A fetch is one va_arg. This file finds out which arguments each fetch gets.

const vaArg = "va_arg"

// fetchedFrom recognises the address that va_arg reads, and returns the va_list. On x86-64 and AArch64
// the front end chooses between the saved registers and the stack, and loads both from the list.
func (fn *function) fetchedFrom(address ir.Value) (list ir.Value, ok bool) {
	m := fn.p.m
	address = m.StripCasts(fn.Function, address)
	if fn.instr(address, ir.OpPhi) == nil {
		return list, false
	}
	for _, r := range fn.roots(address) {
		load := fn.instr(r.value, ir.OpLoad)
		if load == nil {
			continue
		}
		area := fn.Operands(load)[0]
		if name := fn.view(area).Inner.Innermost().Name(); name == "__va_list_tag" || strings.HasSuffix(name, "__va_list") {
			return m.Decompose(fn.Function, area).Base, true
		}
	}
	return list, false
}

func (f *claimFinder) addFetch(at int32, list ir.Value) {
	t := f.p.types.OfIR(f.Instrs[at].Type)
	if t.IsScalar() {
		f.addGuard(at, Guard{Kind: Argument, Argument: -1, Directive: vaArg, Source: list, Type: t})
	}
}

// fetchAt returns the fetch that an instruction is, or nil.
func (fn *function) fetchAt(at int32) *claim {
	if _, ok := fn.fetchedFrom(fn.operand(at, 0)); !ok {
		return nil
	}
	i := slices.IndexFunc(fn.claims, func(c *claim) bool { return c.at == at && c.Directive == vaArg })
	if i < 0 {
		return nil
	}
	return fn.claims[i]
}

// fetchesArguments reports whether a function has a va_arg of its own.
func (fn *function) fetchesArguments() bool {
	for i := range fn.Instrs {
		in := &fn.Instrs[i]
		if in.Op == ir.OpVAArg {
			return true
		}
		if in.Op != ir.OpLoad {
			continue
		}
		if _, ok := fn.fetchedFrom(fn.Operands(in)[0]); ok {
			return true
		}
	}
	return false
}

// listOrigin returns the parameter or the alloca that a va_list is, or is a copy of.
func (fn *function) listOrigin(list ir.Value) ir.Value {
	origin, _ := fn.onlyRoot(list)
	for _, c := range fn.listCopies {
		if target, _ := fn.onlyRoot(c.arg(0)); same(target.value, origin.value) {
			source, _ := fn.onlyRoot(c.arg(1))
			return source.value
		}
	}
	return origin.value
}

// A variadic is a function with "...", and all the fetches of its arguments.
type variadic struct {
	fn      *function
	fetches []*claim
	partial bool // the list also goes where the flow does not follow, or is used to fetch a struct

	byLetter    map[int64][]*claim
	usesPercent bool // only the letters after a % count
}

// variadics returns the functions whose arguments a fetch may get.
func (c *claim) variadics() []*variadic {
	c.variadicsOnce.Do(func() { c.owners = c.fn.variadicsOf(c.Source, maxFrames) })
	return c.owners
}

// variadicsOf returns the functions whose arguments a va_list of fn may hold.
func (fn *function) variadicsOf(list ir.Value, depth int) []*variadic {
	origin := fn.listOrigin(list)
	if fn.instr(origin, ir.OpAlloca) != nil && fn.p.m.Type(fn.p.m.Globals[fn.ID].Type).Variadic {
		return []*variadic{fn.variadicOf(origin)}
	}
	var all []*variadic
	for _, c := range fn.callers {
		if origin.Kind == ir.ParamValue && depth > 0 && c.direct != ir.NoID && len(all) < maxChain {
			all = append(all, c.fn.variadicsOf(c.arg(int(origin.N)), depth-1)...)
		}
	}
	return all
}

// variadicOf returns the fetches from the va_list that an alloca is.
func (fn *function) variadicOf(list ir.Value) *variadic {
	key := fn.id(int32(list.N))
	if known, ok := fn.p.variadics.Load(key); ok {
		return known.(*variadic)
	}
	v := &variadic{fn: fn}
	v.gather(fn, list, maxFrames)
	// The optimiser merges the fetches of different branches.
	v.partial = v.partial || !fn.values.Unoptimized && len(v.fetches) > 1
	v.byLetter = v.findLetters()
	looksForPercent := func(fetch *claim) bool { return fetch.fn.comparesWith('%') }
	v.usesPercent = v.byLetter != nil && slices.ContainsFunc(v.fetches, looksForPercent)
	fn.p.variadics.Store(key, v)
	return v
}

func (v *variadic) gather(fn *function, list ir.Value, depth int) {
	for _, c := range fn.claims {
		if c.Directive == vaArg && same(fn.listOrigin(c.Source), list) && !slices.Contains(v.fetches, c) {
			v.fetches = append(v.fetches, c)
		}
	}
	for _, c := range fn.calls {
		if _, from, copies := c.copied(); copies {
			_, fetchesStruct := fn.fetchedFrom(from)
			v.partial = v.partial || fetchesStruct
		}
		k := slices.IndexFunc(c.args, func(arg ir.Value) bool { return fn.p.isPointer(arg) && same(fn.listOrigin(arg), list) })
		callee := fn.p.bodyOf(c.direct)
		switch {
		case k < 0 || strings.HasPrefix(c.name(), "llvm."):
		case callee == nil || depth == 0 || callee == fn:
			v.partial = true
		default:
			v.gather(callee, ir.Value{Kind: ir.ParamValue, N: int64(k)}, depth-1)
		}
	}
}

// passesOnlyScalars reports whether a direct call passes nothing to "..." that always goes on the stack, as
// a long double or a large struct does. The fetch of such an argument is not recognised.
func (c *call) passesOnlyScalars() bool {
	if c.direct == ir.NoID || c.callback {
		return false
	}
	const register = 8 // bytes
	for k := c.fixedArguments(); k < len(c.args); k++ {
		if c.fn.ByVal(c.instr(), k) != ir.NoType || c.fn.p.m.Type(c.args[k].Type).Size > register {
			return false
		}
	}
	return true
}

// argumentsOf returns the indexes of the arguments of a call that a fetch surely gets.
func (v *variadic) argumentsOf(fetch *claim, c *call) []int {
	first := c.fixedArguments()
	stack := &frame{call: c}
	if position, ok := v.position(fetch, stack); ok {
		return []int{first + position}
	}
	var indexes []int
	takesAll := len(v.fetches) == 1 && !v.partial && fetch.fn.feasible(fetch.at, fetch.frameOf(v, c))
	sequence, known := v.sequence(c)
	for k := first; k < len(c.args); k++ {
		if known && k-first < len(sequence) && sequence[k-first] == fetch || !known && takesAll {
			indexes = append(indexes, k)
		}
	}
	return indexes
}

// position returns how many fetches run before one, if that is the same each time that it runs, and if
// the constants of the call make it run.
func (v *variadic) position(fetch *claim, stack *frame) (int, bool) {
	fn := v.fn
	if v.partial || fetch.fn != fn || !fn.feasible(fetch.at, stack) || !fn.surelyRuns(fetch.at, stack) {
		return 0, false
	}
	cfg := fn.cfg()
	block := fn.BlockOf(fetch.at)
	position := 0
	for _, other := range v.fetches {
		if other.fn != fn {
			return 0, false
		}
		from := fn.BlockOf(other.at)
		leadsTo := func(to int32) bool {
			return slices.ContainsFunc(cfg.Successors(from), func(next int32) bool { return cfg.Reaches(next, to, ir.NoBlock) })
		}
		switch {
		case from == block && other.at > fetch.at && !leadsTo(block):
		case from == block && other.at < fetch.at && !leadsTo(block):
			position++
		case !leadsTo(block):
		case other == fetch || leadsTo(from) || !cfg.Dominates(from, block):
			return 0, false
		default:
			position++
		}
	}
	return position, true
}

// surelyRuns reports whether the constants of a call decide each selection on the way to an instruction.
// A test that something is missing, such as "if (!context) return", is taken to pass.
func (fn *function) surelyRuns(at int32, stack *frame) bool {
	return !slices.ContainsFunc(fn.exactTests(at), func(t exactTest) bool {
		_, known := fn.constantIn(t.subject, stack)
		return !known
	}) && (len(fn.exactTests(at)) > 0 || !fn.canAvoid(0, fn.BlockOf(at)))
}

// sequence reads a format of the program's own, in which each fetch is tested for one character:
//
//	switch (*format) { case 'd': va_arg(list, int); break; case 's': va_arg(list, char *); break; }
func (v *variadic) sequence(c *call) (fetches []*claim, ok bool) {
	format, isText := c.fn.p.text(c.fn.defined(c.arg(c.fixedArguments() - 1)))
	if !isText || v.byLetter == nil {
		return nil, false
	}
	usesPercent := v.usesPercent
	inDirective := !usesPercent
	for _, letter := range []byte(format) {
		matching := v.byLetter[int64(letter)]
		switch {
		case !inDirective:
			inDirective = letter == '%'
		case len(matching) == 1:
			fetches = append(fetches, matching[0])
			inDirective = !usesPercent
		case len(matching) == 0 && usesPercent && letter == '%':
			inDirective = false
		case len(matching) > 0 || usesPercent:
			return fetches, true // a modifier or a flag makes the rest unsure
		}
	}
	return fetches, true
}

// findLetters returns the fetches that each character selects, or nil if some fetch is not selected so.
func (v *variadic) findLetters() map[int64][]*claim {
	byLetter := map[int64][]*claim{}
	for _, fetch := range v.fetches {
		tests := fetch.fn.exactTests(fetch.at)
		i := slices.IndexFunc(tests, func(t exactTest) bool { return !t.negated && t.bits == 8 })
		if i < 0 || v.partial {
			return nil
		}
		for _, letter := range tests[i].values {
			byLetter[letter] = append(byLetter[letter], fetch)
		}
	}
	return byLetter
}

func (fn *function) comparesWith(letter int64) bool {
	for i := range fn.Instrs {
		in := &fn.Instrs[i]
		isLetter := func(v ir.Value) bool { return v.Kind == ir.IntValue && v.N == letter }
		if (in.Op == ir.OpICmp || in.Op == ir.OpSwitch) && slices.ContainsFunc(fn.Operands(in), isLetter) {
			return true
		}
	}
	return false
}

// judgeFetch looks for a call that passes something else than a fetch takes.
func (c *claim) judgeFetch() *Fault {
	var fault *Fault
	allWrong := true
	for _, v := range c.variadics() {
		for _, caller := range v.fn.callers {
			if !caller.passesOnlyScalars() {
				continue
			}
			indexes := v.argumentsOf(c, caller)
			if len(indexes) == 0 {
				indexes = v.leftOver(c, caller)
			}
			for _, k := range indexes {
				found := caller.checkArgument(k, c.Type)
				allWrong = allWrong && found != nil
				if found != nil && (fault == nil || fault.Harmless && !found.Harmless) {
					fault = found
				}
			}
		}
	}
	if fault != nil {
		fault.Use = c.At
		fault.Certain = allWrong
	}
	return fault
}

// leftOver returns an argument of a kind that no fetch takes, if this is the one fetch that no argument
// of the call is for.
func (v *variadic) leftOver(fetch *claim, c *call) []int {
	const maxFetches = 12
	if len(v.fetches) > maxFetches || v.partial || c.fixedArguments() >= len(c.args) {
		return nil
	}
	if _, known := v.sequence(c); known || !fetch.fn.feasible(fetch.at, fetch.frameOf(v, c)) {
		return nil
	}
	suits := func(fetch *claim, k int) bool {
		fault := c.checkArgument(k, fetch.Type)
		return fault == nil || fault.Harmless
	}
	unwanted := -1
	served := map[*claim]bool{}
	for k := c.fixedArguments(); k < len(c.args); k++ {
		wanted := false
		for _, other := range v.fetches {
			if suits(other, k) {
				wanted = true
				served[other] = true
			}
		}
		if !wanted {
			unwanted = k
		}
	}
	idle := func(other *claim) bool { return !served[other] && other.Type != fetch.Type }
	if unwanted < 0 || served[fetch] || slices.ContainsFunc(v.fetches, idle) {
		return nil
	}
	return []int{unwanted}
}

// fromVariadic follows a pointer that va_arg gives to the arguments that it surely is.
func (s *search) fromVariadic(fetch *claim, r route) {
	r.companion = nil
	r.stack = nil
	followed := false
	for _, v := range fetch.variadics() {
		for _, c := range v.fn.callers {
			if !c.passesOnlyScalars() || s.budget <= 0 {
				continue
			}
			s.budget--
			for _, k := range v.argumentsOf(fetch, c) {
				followed = true
				s.fromArgument(c, k, r)
			}
		}
	}
	if !followed {
		s.unknown(r)
	}
}

// frameOf returns the call as a stack for the function of a fetch, if that is the one called.
func (c *claim) frameOf(v *variadic, caller *call) *frame {
	if c.fn != v.fn {
		return nil
	}
	return &frame{call: caller}
}
