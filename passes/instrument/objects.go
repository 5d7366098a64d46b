package instrument

import (
	"math"
	"slices"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/dsa-analysis/dsa/ir"
)

// startFunction registers the globals. The runtime calls it before any constructor.
const startFunction = "__dsa_start"

// noSite is the number of an object that has no site: an argument that is passed by value.
const noSite = math.MaxUint32

// here returns an address just below the current frame.
func (c code) here() value.Value { return c.call(c.e.hook("here", types.I64, 0)) }

func (c code) drop(address value.Value) { c.call(c.e.drop(), address, i64(0)) }

// local registers an alloca for as long as it has its memory to itself.
func (e *emitter) local(s *step) {
	e.editor.Align(s.at, grain)
	register := func(c code) { c.hook("stack", c.object(s.at), c.size(s), number(s.at)) }
	unregister := func(c code) { c.drop(c.object(s.at)) }

	markers := s.frame.lifetimes[s.at]
	if !slices.ContainsFunc(markers, func(l lifetime) bool { return l.start }) {
		e.after(s.at, register)
	}
	for _, l := range markers {
		if l.start {
			e.after(l.at, register)
		} else {
			e.before(l.at, unregister)
		}
	}
	if f := s.frame.f; s.size.constant() < 0 || int32(s.at-f.First) >= f.Blocks[0].End {
		e.sweep(s.frame)
		return
	}
	for _, exit := range s.frame.exits {
		e.before(exit, unregister)
	}
}

// sweep unregisters, at the exits of a frame, all that it has allocated since its entry.
func (e *emitter) sweep(fr *frame) {
	if e.swept[fr] {
		return
	}
	e.swept[fr] = true
	var top value.Value
	e.before(fr.f.First, func(c code) { top = c.here() })
	for _, exit := range fr.exits {
		e.before(exit, func(c code) { c.hook("unwind", top) })
	}
}

// argument registers the copy that a call made of a struct, without the types of the original.
func (e *emitter) argument(s *step) {
	param := e.editor.Parameter(s.frame.f, s.param)
	e.before(s.at, func(c code) { c.hook("stack", c.integer(param), c.size(s), i64(noSite)) })
	for _, exit := range s.frame.exits {
		e.before(exit, func(c code) { c.drop(c.integer(param)) })
	}
}

// start defines the two functions by which the runtime learns of the module's globals.
func (e *emitter) start() {
	var objects, runs []constant.Constant
	thread := code{e.editor.Code(), e}
	for _, s := range e.globals {
		g := &e.m.Globals[s.at]
		e.editor.KeepApart(s.at)
		if g.Section == "" { // the variables of a section may be walked as an array
			e.editor.Align(s.at, grain)
		}
		if g.Thread {
			thread.hook("thread_local", thread.object(s.at), i64(s.size.factor), number(s.at))
			continue
		}
		address := e.constantAddress(s.at)
		objects = append(objects, address, i64(s.size.factor), number(s.at))
		for _, r := range s.runs {
			runs = append(runs, address, i64(r.offset), i64(r.count), i64(r.size|int64(r.first)<<8|int64(r.rest)<<16|int64(s.writer)<<32))
		}
	}
	perThread := e.editor.Name()
	e.editor.Define(perThread, "", thread.Code)

	options := int64(0)
	if e.opts.Verify {
		options, objects = optionVerify, append(objects, e.functionEntries()...)
	}
	start := e.NewFunc(startFunction, types.Void)
	start.Visibility = enum.VisibilityHidden
	b := start.NewBlock("")
	args := slices.Concat([]value.Value{
		i64(int64(e.fingerprint())), i64(options),
		integer("ptrtoint (" + e.editor.Pointer("void ()") + " @" + perThread + " to i64)"),
	}, e.list(objects), e.list(runs))
	b.NewCall(e.hook("begin", types.Void, len(args)), args...)
	b.NewRet(nil)
}

// functionEntries lists the functions like objects without a size. One without code is left out,
// since it may have the address of the next.
func (e *emitter) functionEntries() (entries []constant.Constant) {
	for id := range ir.ID(len(e.m.Globals)) {
		if f := e.m.Globals[id].Body; f != nil && linked(e.m, id) && f.Instrs[0].Op != ir.OpUnreachable {
			entries = append(entries, e.constantAddress(id), i64(0), number(id))
		}
	}
	return entries
}

func (e *emitter) constantAddress(id ir.ID) constant.Constant {
	return integer("ptrtoint (" + e.editor.Reference(id) + " to i64)")
}

// list returns the address and the length of a new table of integers.
func (e *emitter) list(words []constant.Constant) []value.Value {
	n := len(words)
	return []value.Value{e.table(constant.NewArray(types.NewArray(uint64(n), types.I64), words...)), i64(int64(n))}
}
