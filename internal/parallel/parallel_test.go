package parallel_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/internal/parallel"
)

func TestMapKeepsTheOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.Int()).Draw(t, "items")
		if got := parallel.Map(items, func(n int) int { return n }); !slices.Equal(got, items) {
			t.Errorf("got %v, want %v", got, items)
		}
	})
}
