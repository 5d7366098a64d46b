package memo_test

import (
	"testing"

	"github.com/dsa-analysis/dsa/internal/memo"
	"github.com/dsa-analysis/dsa/internal/parallel"
)

func TestEachKeyKeepsOneValue(t *testing.T) {
	const keys, rounds = 5000, 4 // more keys than recent entries
	var m memo.Map[int32, *int32]
	var got [rounds][keys]*int32
	parallel.For(rounds, func() func(int) {
		return func(round int) {
			for key := range int32(keys) {
				got[round][key] = m.Get(key, func(key int32) *int32 { return &key })
			}
		}
	})
	for round := range got {
		for key, value := range got[round] {
			if value != got[0][key] || int(*value) != key {
				t.Fatalf("round %d got another value for the key %d", round, key)
			}
		}
	}
}
