package refine

import (
	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/internal/solve"
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A call is a call site of one instance.
type call struct {
	*lower.CallSite
	caller  *instance
	args    []setID
	callees map[ir.ID]*instance // those that are bound to it; NoID for unseen code
}

func (c *call) isReceiver(arg int) bool { return c.Dispatch != nil && arg == c.Dispatch.Receiver }

func (s *solver) call(in *instance, site *lower.CallSite) {
	c := &call{CallSite: site, caller: in}
	if site.Callee != ir.NoID {
		callee := s.instanceFor(c, site.Callee)
		for i, arg := range site.Args {
			if param, ok := callee.param(i); ok {
				s.flow(in, arg, param)
			}
		}
		s.bindRest(c, callee)
		return
	}
	c.callees = map[ir.ID]*instance{}
	for _, arg := range site.Args {
		c.args = append(c.args, s.setFor(in, arg))
	}
	if site.Dispatch != nil {
		s.listen(c.args[site.Dispatch.Receiver], func(receiver addressID) { s.dispatch(c, receiver) })
		return
	}
	s.eachAddress(in, site.Target, func(target lower.Ref) { s.bind(c, target.Root) })
}

// dispatch passes one receiver of a virtual call to the functions that its own table has.
func (s *solver) dispatch(c *call, receiver addressID) {
	s.loadPointer(receiver, c.Dispatch.Table, func(table addressID) {
		s.loadPointer(table, c.Dispatch.Slot, func(target addressID) {
			if target == number {
				return
			}
			code := s.addresses[target].Root
			if s.object(code).escaped {
				s.insert(s.handedOut, receiver)
			}
			callee := s.bind(c, code)
			if callee == nil {
				return
			}
			if param, ok := callee.param(c.Dispatch.Receiver); ok {
				s.insert(param, receiver)
			}
		})
	})
}

// loadPointer calls visit for all that may be stored some bytes behind an address.
func (s *solver) loadPointer(a addressID, offset int64, visit func(addressID)) {
	if a == number {
		return
	}
	from := s.addresses[a].Loose()
	bytes := lower.Bytes{Span: memory.At(offset).Bytes(s.word)}
	s.listen(s.read(from.Root, solve.Locate(from, bytes)), visit)
}

// bind has a call through a pointer run what an object is. It returns the instance that runs, or nil.
// It passes all arguments but the receiver of a virtual call.
func (s *solver) bind(c *call, target objectID) *instance {
	o := s.objects[target]
	id := o.site
	switch {
	case s.object(target).escaped:
		id = ir.NoID
	case !o.isCode:
		return nil
	}
	callee, bound := c.callees[id]
	if bound {
		return callee
	}
	if id == ir.NoID {
		c.callees[id] = nil
		s.bindUnseen(c)
		return nil
	}
	callee = s.instanceFor(c, id)
	c.callees[id] = callee
	for i, arg := range c.args {
		if param, ok := callee.param(i); ok && !c.isReceiver(i) {
			s.connect(arg, param)
		}
	}
	s.bindRest(c, callee)
	return callee
}

// bindRest passes the numbers of a call, and takes its results.
func (s *solver) bindRest(c *call, callee *instance) {
	for i := range c.Args {
		if param, ok := callee.param(i); ok && s.followsNumbers && c.MayPassNumber(i) {
			s.insert(param, number)
		}
	}
	for lane, result := range c.Results[:min(len(c.Results), callee.ResultLanes)] {
		s.connect(callee.results+setID(lane), c.caller.rootSet(result))
	}
}

func (s *solver) bindUnseen(c *call) {
	for i, arg := range c.args {
		if !c.isReceiver(i) {
			s.connect(arg, s.handedOut)
		}
	}
	for _, result := range c.Results {
		s.insert(c.caller.rootSet(result), outside)
	}
}

// callFromOutside has unseen code call a function, with anything that escaped.
func (s *solver) callFromOutside(id ir.ID) {
	if !s.program.RunsBody(id) {
		return
	}
	callee := s.sharedInstance(id)
	for i := range len(callee.Params) + 1 { // one more for the variadic arguments
		if param, ok := callee.param(i); ok {
			s.insert(param, outside)
		}
	}
	for lane := range callee.ResultLanes {
		s.connect(callee.results+setID(lane), s.escaping)
	}
}

// instanceFor returns the instance of a function that a call runs. A library function and a small
// allocation wrapper get one for each call, so that their callers get different objects.
func (s *solver) instanceFor(c *call, id ir.ID) *instance {
	symbol := &s.program.Symbols[id]
	if !s.program.RunsBody(id) {
		return s.newInstance(symbol.StandIn, c)
	}
	mayWrap := len(symbol.Body.Sources) > 0 && len(symbol.Body.Ops) <= s.limits.WrapperOps
	if mayWrap && c.caller.depth < s.limits.WrapperDepth {
		return s.newInstance(symbol.Body, c)
	}
	return s.sharedInstance(id)
}

// sharedInstance returns the one instance of a function that all other calls run.
func (s *solver) sharedInstance(id ir.ID) *instance {
	if s.shared[id] == nil {
		s.shared[id] = s.newInstance(s.program.Symbols[id].Body, nil)
	}
	return s.shared[id]
}
