package prune

import (
	"slices"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/analysis/model"
	"github.com/dsa-analysis/dsa/ir"
)

// A Demand is the set of sites whose objects a tracker may be asked about.
type Demand struct {
	r     *analysis.Result
	m     *ir.Module
	calls []*call

	sites      map[ir.ID]reason
	everything *reason // set if a look-up cannot be followed

	// Many calls name one large set of objects, so each set is added and asked about only once.
	added   map[*analysis.Objects]bool
	answers map[*analysis.Objects]answer
}

type answer struct {
	why    reason
	needed bool
}

// A reason is a rule, and the instruction or global that makes it apply.
type reason struct {
	rule Rule
	at   ir.ID
}

// NewDemand finds what t may look up. The pointer arguments of each function that matches a sink,
// a glob, count as looked up too. The analysis must have had the options of [Tracker.Options].
func NewDemand(r *analysis.Result, t *Tracker, sinks []string) (*Demand, error) {
	calls, err := findCalls(r, t, sinks)
	if err != nil {
		return nil, err
	}
	d := &Demand{
		r:       r,
		m:       r.Module(),
		calls:   calls,
		sites:   map[ir.ID]reason{},
		added:   map[*analysis.Objects]bool{},
		answers: map[*analysis.Objects]answer{},
	}
	for _, c := range calls {
		d.addCall(c)
	}
	for _, site := range r.Sites() {
		if site.Escapes {
			why := reason{Escapes, ir.NoID}
			if site.Cause != nil {
				why.at = site.Cause.At
			}
			d.addSite(site.At, why)
		}
	}

	displacedHere := slices.ContainsFunc(calls, func(c *call) bool { return c.displaces })
	displacedOutside := !r.Closed() && t.hasRole(func(r *role) bool { return r.displaces })
	if displacedHere || displacedOutside {
		d.addDisplaced()
	}
	return d, nil
}

// Needs reports whether the objects of a site must be registered.
func (d *Demand) Needs(site ir.ID) bool {
	_, ok := d.sites[site]
	return ok || d.everything != nil
}

// NeedsPointer reports whether v, a value in f, may point to an object that must be registered.
func (d *Demand) NeedsPointer(f *ir.Function, v ir.Value) bool {
	_, ok := d.reasonFor(d.objects(f, v))
	return ok
}

// reasonFor says why some of the objects must be registered.
func (d *Demand) reasonFor(o *analysis.Objects) (reason, bool) {
	if d.everything != nil {
		return *d.everything, true
	}
	answer, known := d.answers[o]
	if !known {
		answer.why, answer.needed = d.findReason(o)
		d.answers[o] = answer
	}
	return answer.why, answer.needed
}

// findReason prefers a look-up to an escape, since that tells the user more.
func (d *Demand) findReason(o *analysis.Objects) (reason, bool) {
	var escape *reason
	for _, site := range o.Sites {
		why, needed := d.sites[site]
		if needed && why.rule != Escapes {
			return why, true
		}
		if needed && escape == nil {
			escape = &why
		}
	}
	if escape != nil {
		return *escape, true
	}
	return reason{Outside, ir.NoID}, o.External || len(o.Sites) == 0
}

// named returns the objects that an argument of c may point into.
func (d *Demand) named(c *call, a arg) *analysis.Objects { return d.objects(c.f, c.arg(a)) }

// isOpen reports whether unseen code may know one of the objects, and so may register it or look it up.
func (d *Demand) isOpen(o *analysis.Objects) bool {
	return o.External || slices.ContainsFunc(o.Sites, func(id ir.ID) bool {
		site := d.r.Site(id)
		return site != nil && site.Escapes
	})
}

// origin returns the one allocation that all the objects come from, through any wrappers.
func (d *Demand) origin(o *analysis.Objects) (ir.ID, bool) {
	found := ir.NoID
	for _, id := range o.Sites {
		if site := d.r.Site(id); site != nil && site.Wrapper {
			continue
		}
		if found != ir.NoID {
			return ir.NoID, false
		}
		found = id
	}
	return found, found != ir.NoID && !o.External
}

// objects returns what v may point into: nothing if it is no value.
func (d *Demand) objects(f *ir.Function, v ir.Value) *analysis.Objects {
	if v.Kind == ir.NoValue {
		return &analysis.Objects{}
	}
	if f == nil {
		return d.r.Pointer(ir.NoID, v).Objects()
	}
	return d.r.Pointer(f.ID, v).Objects()
}

func (d *Demand) addSite(site ir.ID, why reason) {
	if _, ok := d.sites[site]; !ok {
		d.sites[site] = why
	}
}

func (d *Demand) add(o *analysis.Objects, why reason) {
	if !d.added[o] {
		d.added[o] = true
		for _, site := range o.Sites {
			d.addSite(site, why)
		}
	}
}

func (d *Demand) addCall(c *call) {
	why := reason{LookedUp, c.at}
	if c.callback && (c.lookups != nil || c.register != none || c.model != nil || c.sink) {
		d.everything = &why
	}
	for _, a := range c.lookups {
		d.add(d.objects(c.f, c.arg(a)), why)
	}
	for _, v := range c.args {
		if c.sink && d.m.Type(v.Type).Kind == ir.TypePointer {
			d.add(d.objects(c.f, v), why)
		}
	}
	if c.model == nil {
		return
	}
	for _, e := range c.model.Effects {
		switch e.Kind {
		case model.Buffer:
			d.addBuffer(c, e.P, why)
		case model.Address:
			d.addBuffer(c, e.P, reason{Datatype, c.at})
		default:
		}
	}
}

// addBuffer adds the objects that x, from the model of c, points into.
func (d *Demand) addBuffer(c *call, x *model.Expr, why reason) {
	pointers, ok := d.evaluate(c, x)
	if !ok {
		d.everything = &why
	}
	for _, p := range pointers {
		d.add(p.Objects(), why)
	}
	if len(pointers) == 0 && d.r.Site(c.at) != nil {
		d.addSite(c.at, why) // the call allocates the buffer itself
	}
}

// evaluate returns pointers into all objects of the module that x may point into, if it can tell.
func (d *Demand) evaluate(c *call, x *model.Expr) (pointers []analysis.Pointer, ok bool) {
	x = c.model.Resolve(x)
	switch x.Kind {
	case model.Arg:
		if v := c.arg(arg(x.Index)); v.Kind != ir.NoValue {
			pointers = append(pointers, d.r.Pointer(c.f.ID, v))
		}
		return pointers, true
	case model.Offset, model.Within:
		return d.evaluate(c, x.X)
	case model.Deref:
		holders, ok := d.evaluate(c, x.X)
		for _, p := range holders {
			pointers = append(pointers, stored(p)...)
		}
		return pointers, ok && len(holders) > 0
	default:
		return nil, x.Kind != model.Call
	}
}

// stored returns the pointers that are held anywhere in the objects of p.
func stored(p analysis.Pointer) []analysis.Pointer {
	pointers := []analysis.Pointer{p.Load()}
	for _, field := range p.Fields() {
		pointers = append(pointers, p.Offset(field.Offset).Load())
	}
	return pointers
}
