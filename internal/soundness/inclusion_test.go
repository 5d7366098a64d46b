package soundness

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// An exact inclusion solver treats each statement as a constraint between sets of locations, and each
// call as a copy of its callee. It covers every order of the statements, which no run does.

const (
	words    = 4 // of each object
	routines = 4 // each calls only later ones; the first is main
)

type constraintKind int

const (
	allocates constraintKind = iota
	names                    // a global
	steps
	indexes
	chooses
	loads
	stores
	copies
	calls
	constraintKinds
)

// A constraint defines one value from the earlier values a and b. The parameters are values 0 and 1.
type constraint struct {
	kind    constraintKind
	a, b, n int
	integer bool // the address moves as an integer
}

func generateRoutines(seed uint64) [][]constraint {
	random := rand.New(rand.NewPCG(seed, 1))
	all := make([][]constraint, routines)
	for f := range all {
		for i := range 4 + random.IntN(12) {
			c := constraint{constraintKind(random.IntN(int(constraintKinds))), random.IntN(i + 2), random.IntN(i + 2), random.IntN(words), random.IntN(3) == 0}
			if i < 2 || c.kind == calls && f+1+c.n >= routines {
				c.kind = allocates
			}
			all[f] = append(all[f], c)
		}
	}
	return all
}

// spell returns the program as IR, in which constraint i of a routine defines the value i+2.
func spell(all [][]constraint) string {
	var out strings.Builder
	fmt.Fprintf(&out, "@g = internal global [%d x ptr] zeroinitializer\ndeclare ptr @malloc(i64)\ndeclare ptr @memmove(ptr, ptr, i64)\ndeclare i64 @random()\n", words)
	out.WriteString("define i32 @main() {\n call ptr @f0(ptr null, ptr null)\n ret i32 0\n}\n")
	for f, routine := range all {
		fmt.Fprintf(&out, "define internal ptr @f%d(ptr %%v0, ptr %%v1) {\n %%any = call i64 @random()\n %%if = icmp eq i64 %%any, 0\n", f)
		for i, c := range routine {
			text := [...]string{
				allocates: fmt.Sprintf("V = call ptr @malloc(i64 %d)", 8*words),
				names:     "V = getelementptr ptr, ptr @g, i64 N",
				steps:     fmt.Sprintf("V = getelementptr ptr, ptr A, i64 %d", c.n-1),
				indexes:   "V = getelementptr [2 x ptr], ptr A, i64 %any",
				chooses:   "V = select i1 %if, ptr A, ptr B",
				loads:     "V = load ptr, ptr A",
				stores:    "store ptr B, ptr A\n V = freeze ptr B",
				copies:    fmt.Sprintf("V = call ptr @memmove(ptr A, ptr B, i64 %d)", 8*(c.n+1)),
				calls:     fmt.Sprintf("V = call ptr @f%d(ptr A, ptr B)", f+1+c.n),
			}[c.kind]
			if c.integer && c.kind == loads {
				text = "V.i = load i64, ptr A\n V = inttoptr i64 V.i to ptr"
			} else if c.integer && c.kind == stores {
				text = "V.i = ptrtoint ptr B to i64\n store i64 V.i, ptr A\n V = freeze ptr B"
			}
			value := func(i int) string { return fmt.Sprintf("%%v%d", i) }
			out.WriteString(" " + strings.NewReplacer("V", value(i+2), "A", value(c.a), "B", value(c.b), "N", fmt.Sprint(c.n)).Replace(text) + "\n")
		}
		fmt.Fprintf(&out, " ret ptr %%v%d\n}\n", len(routine)+1)
	}
	return out.String()
}

// An activation is one copy of a routine. The global belongs to none.
type activation struct {
	routine int
	values  []map[location]bool
	callees map[int]*activation
}

type location struct {
	owner        *activation
	site, offset int
}

type solver struct {
	routines    [][]constraint
	activations []*activation
	memory      map[location]map[location]bool
	changed     bool
}

func (s *solver) activate(routine int) *activation {
	a := &activation{routine: routine, callees: map[int]*activation{}}
	for range len(s.routines[routine]) + 2 {
		a.values = append(a.values, map[location]bool{})
	}
	s.activations, s.changed = append(s.activations, a), true
	return a
}

// include adds the locations of a set, moved by n, as far as they stay in their objects.
func (s *solver) include(to, from map[location]bool, n int) {
	for w := range from {
		if w.offset += n; w.offset >= 0 && w.offset < words && !to[w] {
			to[w], s.changed = true, true
		}
	}
}

func (s *solver) at(w location, n int) map[location]bool {
	if w.offset += n; s.memory[w] == nil {
		s.memory[w] = map[location]bool{}
	}
	return s.memory[w]
}

func (s *solver) apply(in *activation, i int, c constraint) {
	v, a, b := in.values[i+2], in.values[c.a], in.values[c.b]
	switch c.kind {
	case allocates:
		s.include(v, map[location]bool{{in, i + 2, 0}: true}, 0)
	case names:
		s.include(v, map[location]bool{{}: true}, c.n)
	case steps:
		s.include(v, a, c.n-1)
	case indexes:
		for n := -words; n <= words; n += 2 {
			s.include(v, a, n)
		}
	case chooses:
		s.include(v, a, 0)
		s.include(v, b, 0)
	case loads:
		for w := range a {
			s.include(v, s.at(w, 0), 0)
		}
	case stores:
		s.include(v, b, 0)
		for w := range a {
			s.include(s.at(w, 0), b, 0)
		}
	case copies:
		s.include(v, a, 0)
		for to := range a {
			for from := range b {
				for n := range min(c.n+1, words-to.offset, words-from.offset) {
					s.include(s.at(to, n), s.at(from, n), 0)
				}
			}
		}
	default:
		if in.callees[i] == nil {
			in.callees[i] = s.activate(in.routine + 1 + c.n)
		}
		callee := in.callees[i].values
		s.include(callee[0], a, 0)
		s.include(callee[1], b, 0)
		s.include(v, callee[len(callee)-1], 0)
	}
}

func solve(all [][]constraint) []*activation {
	s := &solver{routines: all, memory: map[location]map[location]bool{}}
	for s.activate(0); s.changed; {
		s.changed = false
		for _, a := range s.activations {
			for i, c := range all[a.routine] {
				s.apply(a, i, c)
			}
		}
	}
	return s.activations
}

func TestAnalysisCoversAnInclusionSolver(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		all := generateRoutines(seed)
		m, err := ir.Parse(t.Context(), ir.Source{Name: "generated.ll", Text: spell(all)})
		if err != nil {
			t.Fatal(err)
		}
		r, err := analysis.Analyze(t.Context(), m, analysis.Options{})
		if err == nil {
			err = r.Check()
		}
		for _, a := range solve(all) {
			if err == nil {
				err = covers(r, a)
			}
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, spell(all))
		}
	}
}

// covers checks that each value of an activation has all its objects, and aliases those that it may equal.
func covers(r *analysis.Result, a *activation) error {
	value := func(routine, i int) (*ir.Function, ir.Value) {
		id, _ := r.Module().Lookup(fmt.Sprint("f", routine))
		body := r.Module().Globals[id].Body
		v, _ := body.ValueNamed(fmt.Sprintf("%%v%d", i))
		return body, v
	}
	holders := map[location][]analysis.Pointer{}
	for i, set := range a.values {
		body, v := value(a.routine, i)
		p := r.Pointer(body.ID, v)
		for w := range set {
			site := ir.ID(0)
			if w.owner != nil {
				owner, call := value(w.owner.routine, w.site)
				site = owner.First + ir.ID(call.N)
			}
			if objects := p.Objects(); !slices.Contains(objects.Sites, site) && (!objects.External || !r.Site(site).Escapes) {
				return fmt.Errorf("f%d:%%v%d may point to %s", a.routine, i, r.Module().Text(site))
			}
			if slices.ContainsFunc(holders[w], func(q analysis.Pointer) bool { return !r.MayAlias(p, q) }) {
				return fmt.Errorf("f%d:%%v%d may equal an earlier value", a.routine, i)
			}
			holders[w] = append(holders[w][:min(len(holders[w]), 1)], p)
		}
	}
	return nil
}
