package query

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/internal/describe"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/ir/srctype"
	"github.com/dsa-analysis/dsa/passes/typesafety"
)

// The kinds of operand, as the usage of a verb spells them.
const (
	valueOperand    = "VALUE"
	codeOperand     = "CODE"
	functionOperand = "FUNCTION"
)

// operands are the resolved names of a query.
type operands struct {
	values []*Value
	ids    []ir.ID // the instructions or the functions
}

// A verb is one kind of query.
type verb struct {
	operands []string
	answer   func(*Session, operands) result
}

var verbs = map[string]verb{
	"points-to": {[]string{valueOperand}, (*Session).pointsTo},
	"alias":     {[]string{valueOperand, valueOperand}, (*Session).alias},
	"same-node": {[]string{valueOperand, valueOperand}, (*Session).sameNode},
	"callees":   {[]string{codeOperand}, (*Session).callees},
	"callers":   {[]string{functionOperand}, (*Session).callers},
	"modref":    {[]string{codeOperand, valueOperand}, (*Session).modRef},
	"flags":     {[]string{valueOperand}, (*Session).flags},
	"types":     {[]string{valueOperand}, (*Session).types},
	"fields":    {[]string{valueOperand}, (*Session).fields},
	"verdict":   {[]string{valueOperand}, (*Session).verdict},
}

// Verbs returns the words that a query may start with.
func Verbs() []string { return slices.Sorted(maps.Keys(verbs)) }

// A Query is a question whose names have not been looked up.
type Query struct {
	verb  verb
	words []string
}

// Parse reads a verb and its operands.
func Parse(text string) (Query, error) {
	q := Query{words: words(text)}
	if len(q.words) == 0 {
		return q, errors.New("the query is empty")
	}
	if strings.Count(text, `"`)%2 != 0 {
		return q, errors.New("a quotation mark is not closed")
	}
	word := strings.ToLower(q.words[0])
	var ok bool
	q.verb, ok = verbs[word]
	if !ok {
		return q, misspelt("there is no query "+q.words[0], word, Verbs())
	}
	if len(q.words) != 1+len(q.verb.operands) {
		return q, fmt.Errorf("expected %s %s", word, strings.Join(q.verb.operands, " "))
	}
	return q, nil
}

// Ask parses a query and answers it. If that fails, the answer holds the error.
func (s *Session) Ask(text string) *Answer {
	a := &Answer{Query: strings.Join(words(text), " ")}
	q, err := Parse(text)
	var o operands
	if err == nil {
		o, err = s.resolve(q)
	}
	if err != nil {
		a.Error = err.Error()
		return a
	}
	a.Result = q.verb.answer(s, o)
	a.Partial = slices.ContainsFunc(o.values, func(v *Value) bool { return v.Partial })
	return a
}

func (s *Session) resolve(q Query) (o operands, err error) {
	for i, kind := range q.verb.operands {
		switch word := q.words[i+1]; kind {
		case codeOperand:
			o.ids, err = s.instructions(word)
		case functionOperand:
			o.ids, err = s.Functions(word)
		default:
			var v *Value
			v, err = s.Value(word)
			o.values = append(o.values, v)
		}
		if err != nil {
			break
		}
	}
	return o, err
}

func (s *Session) objects(ids []ir.ID) []describe.Object {
	objects := []describe.Object{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		objects = append(objects, s.Object(id))
	}
	return objects
}

func (s *Session) pointsTo(o operands) result {
	set := o.values[0].Objects()
	return objectsResult{Objects: s.objects(set.Sites), External: set.External}
}

func (s *Session) alias(o operands) result {
	_, _, may := o.values[0].Witness(o.values[1], s.MayAlias)
	return mayResult{May: may, yes: "may alias", no: "no alias"}
}

func (s *Session) sameNode(o operands) result {
	_, _, may := o.values[0].Witness(o.values[1], s.SameNode)
	return mayResult{May: may, yes: "same node", no: "different nodes"}
}

func (s *Session) callees(o operands) result {
	var possible, typed []*describe.FunctionSet
	external := false
	for _, at := range o.ids {
		if _, in := s.m.Instr(at); in.Op.IsCall() {
			targets := s.Targets(at)
			possible = append(possible, targets.Possible)
			typed = append(typed, targets.Typed)
			external = external || targets.External
		}
	}
	return s.functionsResult(describe.Union(possible), describe.Union(typed), external)
}

func (s *Session) callers(o operands) result {
	var possible, typed []ir.ID
	external := false
	for _, caller := range s.callGraph() {
		for _, fn := range o.ids {
			named := describe.Contains(caller.Direct, fn)
			if caller.ID == describe.Unseen {
				external = external || describe.AnyContains(caller.Possible, fn)
				continue
			}
			if named || describe.AnyContains(caller.Possible, fn) {
				possible = append(possible, caller.ID)
			}
			if named || describe.AnyContains(caller.Typed, fn) {
				typed = append(typed, caller.ID)
			}
		}
	}
	return s.functionsResult(possible, typed, external)
}

func (s *Session) functionsResult(possible, typed []ir.ID, external bool) functionsResult {
	return functionsResult{Functions: s.objects(possible), External: external, Typed: s.objects(typed)}
}

func (s *Session) modRef(o operands) result {
	var r modRefResult
	for _, at := range o.ids {
		for _, t := range o.values[0].targets {
			mod, ref := s.ModRef(at, t.Pointer)
			r.Mod = r.Mod || mod
			r.Ref = r.Ref || ref
			if r.Mod && r.Ref {
				return r
			}
		}
	}
	return r
}

func (s *Session) flags(o operands) result {
	return flagsResult{Flags: describe.Flags(o.values[0].Flags())}
}

func (s *Session) verdict(o operands) result {
	return verdictResult{Verdict: typesafety.VerdictOf(o.values[0].Status())}
}

// eachField visits the fields of the bytes that v names, or of all the objects that it points into.
func (v *Value) eachField(visit func(analysis.Field, *srctype.Type)) {
	for _, t := range v.targets {
		for _, f := range t.Fields() {
			if f.Type.Typed() && (t.size == wholeObjects || overlaps(f, 0, t.size)) {
				visit(f, t.typ)
			}
		}
	}
}

func (s *Session) types(o operands) result {
	types := []string{}
	o.values[0].eachField(func(f analysis.Field, _ *srctype.Type) { types = append(types, f.Type.String()) })
	slices.Sort(types)
	return typesResult{Types: slices.Compact(types)}
}

func (s *Session) fields(o operands) result {
	worst := map[analysis.Field]describe.Field{} // by place and type
	o.values[0].eachField(func(f analysis.Field, declared *srctype.Type) {
		key := analysis.Field{Offset: f.Offset, Size: f.Size, Stride: f.Stride, Count: f.Count, Type: f.Type}
		if old, ok := worst[key]; !ok || isWorse(f.Status, old.Verdict) {
			worst[key] = s.Field(f, declared)
		}
	})
	fields := slices.AppendSeq([]describe.Field{}, maps.Values(worst))
	slices.SortFunc(fields, func(a, b describe.Field) int {
		return cmp.Or(
			cmp.Compare(a.Offset, b.Offset),
			cmp.Compare(a.Type, b.Type),
			cmp.Compare(a.Stride, b.Stride),
			cmp.Compare(a.Count, b.Count),
		)
	})
	return fieldsResult{Fields: fields}
}

func isWorse(s analysis.Status, than typesafety.Verdict) bool {
	return s.Conflict != nil && than != typesafety.Unsafe || s.Cause != nil && than == typesafety.Safe
}
