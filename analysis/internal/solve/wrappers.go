package solve

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// A wrapper is a function whose results all come from allocators or from other wrappers, such as
// xmalloc. Cloning keeps the objects of its callers apart, like any others. Recognising it only
// gives those objects sites of their own.
//
// Whether a call through a pointer allocates is known only at the end. So a call that may allocate
// is proposed as a site, and the reader of the solution confirms it.

var anySize = model.Count{Factor: 1, Any: true}

// allocatedSize returns the size of what a call returns, over the caller's parameters. It reports
// false if the call is known not to allocate.
func (b *builder) allocatedSize(call *lower.CallSite) (model.Count, bool) {
	if !call.ReturnsPointer {
		return anySize, false
	}
	if call.Callee == ir.NoID {
		return anySize, true
	}
	callee := b.functions[call.Callee]
	// Functions that call each other share one context, so their calls cannot be told apart.
	if callee.Component == b.functions[b.fn.ID].Component || !callee.MayWrap {
		return anySize, false
	}
	return call.SizeAt(callee.wrappedSize), true
}

// propose makes a call a site, if it may allocate.
func (b *builder) propose(call *lower.CallSite) {
	size, ok := b.allocatedSize(call)
	if !ok {
		return
	}
	site := lower.Site{At: call.At, Class: lower.OnHeap, Root: b.fn.Refs(call.Results[0])[0].Root, Size: size.Constant()}
	b.graph.Allocate(b.fn.cells[site.Root], dsgraph.Site(dsgraph.Origin(site.At), 0), site.Size, 0)
	b.fn.Proposed = append(b.fn.Proposed, site)
}

// decideWrapper decides whether a function may be a wrapper, and of what size its results are.
func (b *builder) decideWrapper(fn *Function) {
	var common model.Count
	for i, source := range fn.Sources {
		size, ok := source.Size, true
		if source.Call >= 0 {
			size, ok = b.allocatedSize(&fn.Calls[source.Call])
		}
		if !ok {
			return
		}
		agrees := i == 0 || !size.Any && !common.Any && size.Factor == common.Factor && slices.Equal(size.Args, common.Args)
		if !agrees || !source.AtStart {
			size = anySize
		}
		common = size
	}
	fn.MayWrap = len(fn.Sources) > 0
	fn.wrappedSize = common
}
