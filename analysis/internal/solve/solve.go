package solve

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/dsa-analysis/dsa/analysis/internal/lower"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/dsgraph"
	"github.com/dsa-analysis/dsa/ir"
)

// Options adjust the solver.
type Options struct {
	Limits   Limits
	Progress func(phase string, done, total int) // may be nil; one goroutine calls it at a time
	Finished func(phase string)

	// CoresIdle, if set, is called when a long phase begins that uses only one core.
	CoresIdle func()
}

// A Solution is the graphs of a program. Nothing changes it once it is made.
type Solution struct {
	Program *lower.Program
	// Globals is the component of the start of the program. Its graph holds all shared nodes.
	Globals *Component
	// Components has those of the functions, callees first, and then those of the stand-ins.
	Components []*Component

	options   Options
	functions []*Function      // by symbol; nil without a body
	escaped   []bool           // by symbol: unseen code may call it
	sites     []*dsgraph.Sites // by symbol: the set of it alone
	textSites *dsgraph.Sites   // the set of the library's strings
	byGraph   map[*dsgraph.Graph]*Component

	assumesNoForgery bool // see exposure.go
}

// A Component is functions that call each other directly. They share one graph.
type Component struct {
	Functions []*Function
	Graph     *dsgraph.Graph
	Clones    []Clone  // those that its calls made of other components
	Contexts  []*Clone // those that were made of it
	Reached   bool     // the start of the program or unseen code may call it

	callees, callers []*Component
	closed           *dsgraph.Closed // its graph, between the phases bottom-up and top-down
	waiting          atomic.Int32    // how many components must go first in the current phase
}

// A Clone is one copy of a callee's summary in the graph of a caller.
type Clone struct {
	At             ir.ID // the call, or NoID if outside code makes it
	Caller, Callee *Component
	Pairs          []dsgraph.Pair // where the callee's nodes went
}

// A Function is a lowered function and its place in the graph of its component.
type Function struct {
	*lower.Function
	Component *Component

	// Proposed has the calls that are allocation sites if their callees turn out to allocate.
	Proposed []lower.Site
	// MayWrap says that all its results come from its Sources, and each of those may allocate.
	MayWrap bool

	cells       []dsgraph.Cell // by root
	signature   dsgraph.Signature
	isEntry     bool             // it may be called from outside its component
	summary     *dsgraph.Summary // set for an entry
	wrappedSize model.Count      // of the memory that it returns, if it may wrap
}

// Solve builds the graphs of a program. It fails only if ctx is cancelled.
func Solve(ctx context.Context, p *lower.Program, options Options) (*Solution, error) {
	s := newSolution(p, options)
	if err := s.runPhases(ctx); err != nil {
		return nil, err
	}
	if !s.mayForgeNothing() {
		return s, nil
	}
	unexposed := newSolution(p, options)
	unexposed.assumesNoForgery = true
	if err := unexposed.runPhases(ctx); err != nil {
		return nil, err
	}
	if unexposed.forgesNothing() {
		return unexposed, nil
	}
	return s, nil
}

func (s *Solution) runPhases(ctx context.Context) error {
	options := &s.options
	s.findComponents()
	options.Finished("order")

	newSummarizer := func() func(*Component) { return s.newBuilder().summarize }
	if err := s.inOrder(ctx, "bottom-up", calleesFirst, newSummarizer); err != nil {
		return err
	}
	options.Finished("bottom-up")

	if s.options.CoresIdle != nil {
		s.options.CoresIdle()
	}
	if err := s.link(ctx); err != nil {
		return err
	}
	options.Finished("globals")

	if err := s.topDown(ctx); err != nil {
		return err
	}
	options.Finished("top-down")
	return nil
}

func newSolution(p *lower.Program, options Options) *Solution {
	s := &Solution{
		Program:   p,
		options:   options,
		functions: make([]*Function, len(p.Symbols)),
		escaped:   make([]bool, len(p.Symbols)),
		sites:     make([]*dsgraph.Sites, len(p.Symbols)),
		textSites: dsgraph.Site(dsgraph.NoOrigin, TextSite),
	}
	for id := range p.Symbols {
		symbol := &p.Symbols[id]
		s.sites[id] = dsgraph.Site(dsgraph.Origin(id), siteKindOf(symbol))
		if symbol.Body != nil {
			s.functions[id] = &Function{Function: symbol.Body}
		}
	}
	return s
}

// topDown settles each graph after those of its callers. Code that is never reached is judged by
// itself, and adds nothing to the contexts of code that is.
func (s *Solution) topDown(ctx context.Context) error {
	for c := range s.AllComponents {
		for i := range c.Clones {
			clone := &c.Clones[i]
			if c.Reached == clone.Callee.Reached {
				clone.Callee.Contexts = append(clone.Callee.Contexts, clone)
			}
		}
	}
	if err := s.inOrder(ctx, "top-down", callersFirst, func() func(*Component) { return (*Component).settle }); err != nil {
		return err
	}
	s.byGraph = make(map[*dsgraph.Graph]*Component, 1+len(s.Components))
	for c := range s.AllComponents {
		s.byGraph[c.Graph] = c
	}
	return nil
}

func (c *Component) settle() {
	c.Graph = c.closed.Settle(func(yield func(*dsgraph.Graph, []dsgraph.Pair) bool) {
		for _, clone := range c.Contexts {
			if !yield(clone.Caller.Graph, clone.Pairs) {
				return
			}
		}
	})
	c.closed = nil
}

// AllComponents yields that of the globals graph, and then the others.
func (s *Solution) AllComponents(yield func(*Component) bool) {
	if !yield(s.Globals) {
		return
	}
	for _, c := range s.Components {
		if !yield(c) {
			return
		}
	}
}

// Functions yields those that have a body, in the order of their IDs.
func (s *Solution) Functions(yield func(*Function) bool) {
	for _, fn := range s.functions {
		if fn != nil && !yield(fn) {
			return
		}
	}
}

// Function returns the function of a symbol, or nil if it has no body.
func (s *Solution) Function(id ir.ID) *Function { return s.functions[id] }

// Called returns the function whose body a call of a symbol runs, or nil. id may be NoID.
func (s *Solution) Called(id ir.ID) *Function {
	if !s.Program.RunsBody(id) {
		return nil
	}
	return s.functions[id]
}

// Escaped reports whether outside code may call a function.
func (s *Solution) Escaped(id ir.ID) bool { return s.escaped[id] }

// Merged reports whether the function's calling contexts were merged, because it reaches too much to clone.
func (fn *Function) Merged() bool { return fn.summary != nil && fn.summary.Merged }

// Check returns an error if a graph breaks its invariants.
func (s *Solution) Check() error {
	if err := s.Globals.Graph.Check(); err != nil {
		return fmt.Errorf("the globals graph: %w", err)
	}
	for _, c := range s.Components {
		if err := c.Graph.Check(); err != nil {
			return fmt.Errorf("the graph of %s: %w", s.Program.Module.Globals[c.Functions[0].ID].Name, err)
		}
	}
	return nil
}
