package ir_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dsa-analysis/dsa/ir"
)

// randomBranches returns a function whose blocks branch at random, so that some cannot be reached
// and some loops have several entries.
func randomBranches(random *rand.Rand, blocks int) string {
	var text strings.Builder
	text.WriteString("define void @f(i1 %c) {\n")
	target := func() int { return 1 + random.IntN(blocks-1) }
	for block := range blocks {
		if block > 0 && random.IntN(6) == 0 {
			fmt.Fprintf(&text, "b%d: ret void\n", block)
		} else {
			fmt.Fprintf(&text, "b%d: br i1 %%c, label %%b%d, label %%b%d\n", block, target(), target())
		}
	}
	return text.String() + "}"
}

func TestDominatorsMeetTheirDefinition(t *testing.T) {
	const blocks = 9
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := randomBranches(random, blocks)
		g := ir.NewCFG(parse(t, text).Globals[0].Body)
		frontiers := g.Frontiers()
		for a := range int32(blocks) {
			for b := range int32(blocks) {
				dominates := g.Reaches(0, b, ir.NoBlock) && !g.Reaches(0, b, a)
				if g.Dominates(a, b) != dominates {
					t.Fatalf("b%d dominates b%d: want %t in\n%s", a, b, dominates, text)
				}
				enters := slices.ContainsFunc(g.Predecessors(b), func(from int32) bool { return g.Dominates(a, from) })
				if want := enters && (a == b || !dominates); slices.Contains(frontiers[a], b) != want {
					t.Fatalf("b%d is in the frontier of b%d: want %t in\n%s", b, a, want, text)
				}
			}
		}
	}
}
