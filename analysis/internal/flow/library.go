package flow

import (
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// The headers of a standard library pun on purpose, and with the compiler's consent. A fault there
// counts only if the user asked for the cast, as with std::static_pointer_cast<Circle>(shape).

// inLibrary reports whether an instruction comes from a system header.
func (p *program) inLibrary(id ir.ID) bool {
	position, ok := p.m.Position(id)
	return ok && position.System()
}

// isUsersType reports whether t is a struct or a class that no standard library declares.
func isUsersType(t *srctype.Type) bool {
	if !t.Is(srctype.Struct) || t.Debug == nil {
		return false
	}
	outermost := append(t.Debug.Scopes(), t.Name())[0]
	return outermost != "std" && !strings.HasPrefix(outermost, "_")
}

// mayBeUsers reports false for a guard that is the library's own business.
func (c *claim) mayBeUsers() bool {
	return c.Kind == Cast && isUsersType(c.Type) || !c.fn.p.inLibrary(c.Cast)
}

// placeFault returns the fault with its place in the user's own code, or nil if it has none.
func (c *claim) placeFault(fault *Fault) *Fault {
	p := c.fn.p
	if fault == nil {
		return nil
	}
	fault.Place = c.Cast
	if !p.inLibrary(c.Cast) {
		return fault
	}
	if c.Kind != Cast || fault.Harmless || !isUsersType(c.Type) || !isUsersType(fault.Type.Innermost()) {
		return nil
	}
	// Inlined code knows the line of the user's that it came into.
	for position, _ := p.m.Position(c.Cast); position.InlinedAt != nil; position = *position.InlinedAt {
		if !position.InlinedAt.System() {
			return fault
		}
	}
	fn := c.fn
	for range maxFrames {
		if i := slices.IndexFunc(fn.callers, func(caller *call) bool { return !p.inLibrary(caller.fn.id(caller.at)) }); i >= 0 {
			fault.Place = fn.callers[i].fn.id(fn.callers[i].at)
			return placedAmong(fault, fn.callers)
		}
		if len(fn.callers) != 1 {
			break
		}
		fn = fn.callers[0].fn
	}
	return nil
}

// placedAmong moves a fault to the call that its steps go through. Without one, it must be the only call,
// or all must be wrong.
func placedAmong(fault *Fault, calls []*call) *Fault {
	for _, c := range calls {
		if slices.ContainsFunc(fault.Steps, func(step Step) bool { return step.At == c.fn.id(c.at) }) {
			fault.Place = c.fn.id(c.at)
			return fault
		}
	}
	if fault.Certain && !slices.ContainsFunc(calls, (*call).isTested) {
		return fault
	}
	return nil
}

// isTested reports whether a test of some argument stands before a call.
func (c *call) isTested() bool {
	return slices.ContainsFunc(c.args, func(arg ir.Value) bool {
		q := testQuery{fn: c.fn, at: c.at, pointer: arg}
		return c.fn.p.isPointer(arg) && q.run() != unrelated
	})
}
