package soundness

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
	"github.com/dsa-analysis/dsa/passes/markers"
)

const runs = 6 // of each program

func TestAnalysisCoversEveryRun(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64, limits analysis.Limits) {
		fails := func(program []statement) bool { return contradiction(t, program, limits) != nil }
		if program := generate(seed); fails(program) {
			program = shrink(program, fails)
			text := strings.Join(build(program).lines, "\n")
			t.Fatalf("seed %d: %v\nlimits: %+v\n%s", seed, contradiction(t, program, limits), limits, text)
		}
	})
}

// shrink deletes statements for as long as the program fails.
func shrink(program []statement, fails func([]statement) bool) []statement {
	for i := 0; i < len(program); i++ {
		if shorter := slices.Delete(slices.Clone(program), i, i+1); fails(shorter) {
			program, i = shorter, -1
		}
	}
	return program
}

// contradiction returns the first claim about a program that a run refutes, or nil.
func contradiction(t *testing.T, program []statement, limits analysis.Limits) error {
	t.Helper()
	b := build(program)
	result, err := analyze(t, strings.Join(b.lines, "\n"), limits)
	if err != nil {
		return err
	}
	c, err := newClaims(result)
	for seed := uint64(0); seed < runs && err == nil; seed++ {
		run := b.run(seed)
		for _, check := range []func(*machine) error{c.checkTargets, c.checkVerdicts, c.checkMarkers} {
			if err := check(run); err != nil {
				return err
			}
		}
	}
	return err
}

// claims is what the analysis says, by line.
type claims struct {
	*analysis.Result
	ids         map[int]ir.ID
	safe, holds map[int]bool // of accesses and sites, and of markers
}

func newClaims(r *analysis.Result) (*claims, error) {
	c := &claims{r, map[int]ir.ID{}, map[int]bool{}, map[int]bool{}}
	line := func(id ir.ID) int {
		_, span := r.Module().Span(id)
		return int(span.Line)
	}
	for id := range ir.ID(r.Module().NumIDs()) {
		c.ids[line(id)] = id
	}
	for _, a := range r.Accesses() {
		c.safe[line(a.At)] = a.Status == analysis.Status{}
	}
	for _, s := range r.Sites() {
		c.safe[line(s.At)] = s.Status == analysis.Status{}
	}
	assertions, err := markers.Check(r)
	for _, a := range assertions {
		c.holds[line(a.At)] = a.Holds
	}
	return c, err
}

func (c *claims) escapes(o *object) bool {
	if o.body != nil {
		return c.Escaped(c.ids[o.site])
	}
	site := c.Site(c.ids[o.site])
	return site != nil && site.Escapes
}

func (c *claims) checkTargets(run *machine) error {
	for _, a := range run.accesses {
		if a.line == 0 {
			continue
		}
		objects := c.AccessObjects(c.ids[a.line])
		if !slices.Contains(objects.Sites, c.ids[a.site]) && (!objects.External || !c.escapes(a.object) || c.safe[a.line]) {
			return fmt.Errorf("line %d touches the object of line %d", a.line, a.site)
		}
	}
	for _, call := range run.calls {
		callees := c.Callees(c.ids[call.line])
		if !slices.Contains(callees.Callees, c.ids[call.site]) && (!callees.External || !c.escapes(call.object)) {
			return fmt.Errorf("line %d calls the function of line %d", call.line, call.site)
		}
	}
	return nil
}

func (c *claims) checkVerdicts(run *machine) error {
	for _, clash := range run.clashes {
		for _, line := range slices.Concat([]int{clash.line, clash.site}, clash.returned) {
			if c.safe[line] {
				return fmt.Errorf("line %d is called safe, but line %d meets a second type in the object of line %d",
					line, clash.line, clash.site)
			}
		}
	}
	for _, o := range run.handed {
		if !c.escapes(o) || c.safe[o.site] {
			return fmt.Errorf("unseen code gets the object of line %d", o.site)
		}
	}
	return nil
}

func (c *claims) checkMarkers(run *machine) error {
	for _, line := range run.equal {
		if !c.holds[line] {
			return fmt.Errorf("the pointers of line %d are equal", line)
		}
	}
	for _, marker := range run.typeMarkers {
		if marker.clashed && !c.holds[marker.line] {
			return fmt.Errorf("line %d sees the object of line %d, which has two types", marker.line, marker.site)
		}
	}
	return nil
}
