package digraph_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/dsa-analysis/dsa/analysis/internal/digraph"
)

func TestComponentsAgreeWithGonum(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		successors := make([][]int32, 1+random.IntN(12))
		reference := multi.NewDirectedGraph()
		for node := range successors {
			reference.AddNode(multi.Node(node))
		}
		for range random.IntN(2 * len(successors)) {
			from, to := random.IntN(len(successors)), random.IntN(len(successors))
			successors[from] = append(successors[from], int32(to))
			reference.SetLine(reference.NewLine(multi.Node(from), multi.Node(to)))
		}

		position := map[int32]int{} // of each node's component
		count := 0
		for component := range digraph.Components(successors) {
			count++
			for _, node := range component {
				position[node] = count
			}
		}
		if want := len(topo.TarjanSCC(reference)); count != want || len(position) != len(successors) {
			t.Fatalf("%v: got %d components of %d nodes, want %d", successors, count, len(position), want)
		}
		for from := range successors {
			for _, to := range successors[from] {
				if position[to] > position[int32(from)] {
					t.Fatalf("%v: %d comes before its successor %d", successors, from, to)
				}
			}
		}
	}
}
