package flow

import (
	"slices"

	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
)

// A test protects a cast only if it asks for the right tag. The program itself says which that is,
// where it stores the tag:
//
//	circle->base.kind = CIRCLE;
//	if (shape->kind == CIRCLE) ((struct square *)shape)->side;   // wrong

// A tagMember names an integer member. Structs that repeat a header have it in common.
type tagMember struct {
	name   string
	offset int64
	enum   bool
}

func tagMemberAt(where place) (tagMember, bool) {
	if !where.in.Innermost().IsRecord() {
		return tagMember{}, false
	}
	parts := where.in.At(where.offset, srctype.Scalar{Kind: srctype.Int}).Parts
	if len(parts) == 0 {
		return tagMember{}, false
	}
	last := parts[len(parts)-1]
	if last.Member == nil || last.Member.BitField {
		return tagMember{}, false
	}
	if last.Outer.Coarse {
		return tagMember{name: last.Outer.Name(), offset: last.Member.Offset}, true
	}
	return tagMember{last.Member.Name, last.Member.Offset, last.Type.IsEnum()}, true
}

// A tagQuestion asks which tags are stored in objects of a type, at some offset.
type tagQuestion struct {
	member tagMember
	offset int64
	header place // where the test reads it
	t      *srctype.Type
}

// tagUses says what objects each value of a tag is stored in.
type tagUses struct {
	own     map[int64]bool     // it is stored in an object of the type
	doubted map[int64]bool     // or in one that may be
	others  map[int64]*arrival // or in one that is not
}

// judgeTag applies rule 4 to a cast.
func (c *claim) judgeTag() *Fault {
	fn := c.fn
	if !c.Type.Is(srctype.Struct) {
		return nil
	}
	start, _ := fn.spell(c.Pointer)
	for _, test := range fn.exactTests(c.at) {
		if fault := c.judgeVirtualTag(test, start); fault != nil {
			return fault
		}
		address, member, ok := fn.testedMember(test)
		offset := address.offset - start.offset - c.Offset
		if !ok || address.base != start.base || offset < 0 || offset >= c.Type.Size {
			continue
		}
		// The tag is read through a header, which the other type must start with too.
		header := fn.testedPlace(test)
		if header.in == c.Type {
			continue
		}
		uses := fn.p.usesOfTag(tagQuestion{member, offset, header, c.Type})
		var wrong *arrival
		for _, value := range test.values {
			if uses.own[value] || uses.doubted[value] || uses.others[value] == nil {
				wrong = nil
				break
			}
			wrong = uses.others[value]
		}
		if wrong != nil && len(uses.own) > 0 {
			steps := []Step{{Kind: Tested, At: fn.id(test.at)}}
			return &Fault{
				Origin: wrong.origin, Site: wrong.site, Type: wrong.t, Offset: wrong.offset,
				Use: c.At, Steps: steps, Certain: true,
			}
		}
	}
	return nil
}

// testedMember returns the member that a test has found to have one of its values.
func (fn *function) testedMember(test exactTest) (address spelling, member tagMember, ok bool) {
	if test.negated {
		return address, member, false
	}
	return fn.subjectMember(test)
}

// subjectMember returns the member that a test looks at, itself or through a getter.
func (fn *function) subjectMember(test exactTest) (address spelling, member tagMember, ok bool) {
	reader, load := fn.tagLoad(test)
	if load == nil {
		return address, member, false
	}
	address, _ = reader.spell(reader.Operands(load)[0])
	if reader != fn {
		object, _ := fn.spell(fn.callOf(test.subject).args[0])
		object.offset += address.offset
		address = object
	}
	member, ok = tagMemberAt(reader.accessedPlace(load))
	return address, member, ok
}

// tagLoad returns the load that gives the subject of a test, and its function. The load is nil if there
// is none.
func (fn *function) tagLoad(test exactTest) (*function, *ir.Instr) {
	reader, v := fn, test.subject
	if c := fn.callOf(v); c != nil {
		reader = fn.p.bodyOf(c.direct)
		if reader == nil || reader == fn || len(c.args) != 1 || len(reader.returns) != 1 {
			return fn, nil
		}
		v = reader.number(reader.operand(reader.returns[0], 0))
	}
	load := reader.instr(v, ir.OpLoad)
	if load == nil || reader.isVariableLoad(v) {
		return fn, nil
	}
	if _, base := reader.spell(reader.Operands(load)[0]); reader != fn && base.Kind != ir.ParamValue {
		return fn, nil
	}
	return reader, load
}

func (fn *function) testedPlace(test exactTest) place {
	reader, load := fn.tagLoad(test)
	return reader.accessedPlace(load)
}

// judgeVirtualTag applies rule 4 to "if (shape->kind() == CIRCLE)", where each class returns a constant.
func (c *claim) judgeVirtualTag(test exactTest, object spelling) *Fault {
	asked := c.fn.callOf(test.subject)
	if asked == nil || !asked.virtual || test.negated || len(asked.args) != 1 {
		return nil
	}
	if receiver, _ := c.fn.spell(asked.args[0]); receiver.base != object.base {
		return nil
	}
	var fault *Fault
	for _, id := range asked.targets {
		method := c.fn.p.bodyOf(id)
		if method == nil || len(method.returns) != 1 {
			continue
		}
		class := method.param(0).Outer
		value, isConstant := method.constant(method.operand(method.returns[0], 0))
		switch {
		case isConstant && !test.admits(value):
		case !isConstant || !class.IsClass() || class.DerivesFrom(c.Type) || c.Type.DerivesFrom(class):
			return nil
		case fault == nil:
			steps := []Step{{Kind: Tested, At: c.fn.id(test.at)}}
			fault = &Fault{Origin: id, Site: ir.NoID, Type: class, Use: c.At, Steps: steps, Certain: true}
		}
	}
	return fault
}

func (p *program) usesOfTag(question tagQuestion) *tagUses {
	if known, ok := p.tagUses.Load(question); ok {
		return known.(*tagUses)
	}
	const maxStores = 200
	uses := &tagUses{own: map[int64]bool{}, doubted: map[int64]bool{}, others: map[int64]*arrival{}}
	if stores := p.tagStores[question.member]; len(stores) <= maxStores {
		for _, st := range stores {
			budget := maxBudget
			st.fn.eachConstant(st.value, &budget, func(v ir.Value, stack *frame) {
				if v.Kind == ir.IntValue {
					uses.add(question, st, v.N, stack)
				}
			})
		}
	}
	p.tagUses.Store(question, uses)
	return uses
}

func (u *tagUses) add(question tagQuestion, st *store, value int64, stack *frame) {
	const budget = 40
	s := st.fn.p.newSearch(question.t)
	s.budget = budget
	// The trail tells the search that it is not at the guard itself, so a variable's type counts.
	first := &trail{kind: Stored, fn: st.fn, at: st.at, value: st.address}
	s.run(st.fn, st.address, route{shift: shift{offset: st.offset - question.offset}, at: st.at, stack: stack, trail: first})
	unclear := func(a *arrival) bool { return !a.fit.Wrong() || a.hops > 0 }
	switch {
	case slices.ContainsFunc(s.arrivals, func(a *arrival) bool { return a.fit.Holds() }):
		u.own[value] = true
	case s.cut || slices.ContainsFunc(s.arrivals, unclear):
		u.doubted[value] = true
	case len(s.arrivals) > 0 && u.others[value] == nil:
		a := s.arrivals[0]
		if srctype.Fits(a.t, a.offset+question.offset-question.header.offset, question.header.in).Holds() {
			u.others[value] = a
		}
	}
}
