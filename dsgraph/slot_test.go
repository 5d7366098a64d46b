package dsgraph

import (
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// These tests hold slots and transfers against enumeration, which needs small sets of offsets.

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func drawOffsets(t *rapid.T) memory.Offsets {
	lo := rapid.Int64Range(-20, 20).Draw(t, "lo")
	stride := rapid.Int64Range(1, 12).Draw(t, "stride")
	steps := rapid.Int64Range(0, 4).Draw(t, "steps")
	return memory.Range(lo, lo+stride*steps, lo, stride)
}

func drawSlot(t *rapid.T) Slot {
	width := rapid.SampledFrom([]int32{1, 2, 4, 8}).Draw(t, "width")
	run := rapid.Int32Range(1, 3).Draw(t, "run")
	return Slot{Span: drawOffsets(t).Bytes(width * run), Type: memory.Int(int(8 * width)), Width: width}
}

func drawPeriod(t *rapid.T) int32 {
	return rapid.SampledFrom([]int32{0, 0, 1, 3, 4, 8, 24, 40}).Draw(t, "period")
}

func drawTransfer(t *rapid.T) transfer {
	return transfer{
		from: Place{Offsets: drawOffsets(t)},
		to:   Place{Offsets: drawOffsets(t)},
		size: rapid.Int32Range(1, 16).Draw(t, "size"),
	}
}

func members(o memory.Offsets) (all []int64) {
	for x := o.Low(); x <= o.High(); x += int64(max(o.Stride, 1)) {
		all = append(all, x)
	}
	return all
}

func wrap(x int64, period int32) int64 {
	if period == 0 {
		return x
	}
	return memory.Mod(x, int64(period))
}

// A usedByte is a byte, and its position in the scalar that covers it.
type usedByte struct{ offset, position int64 }

func (s *Slot) usedBytes(period int32) map[usedByte]bool {
	used := map[usedByte]bool{}
	for _, start := range members(s.Offsets) {
		for i := range int64(s.Size) {
			used[usedByte{wrap(start+i, period), i % int64(s.unit())}] = true
		}
	}
	return used
}

// A move is what a transfer does with one byte.
type move struct{ from, to int64 }

func (t transfer) moves() (all []move) {
	for _, from := range members(t.from.Offsets) {
		for _, to := range members(t.to.Offsets) {
			for i := range int64(t.size) {
				all = append(all, move{from + i, to + i})
			}
		}
	}
	return all
}

// makes reports whether t makes a move. Unlike moves, it works for unbounded offsets.
func (t transfer) makes(m move) bool {
	for i := range int64(t.size) {
		_, reads := t.from.Within(m.from-i, m.from-i)
		_, writes := t.to.Within(m.to-i, m.to-i)
		if reads && writes {
			return true
		}
	}
	return false
}

func TestOverlapsAndClashesMissNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawSlot(t), drawSlot(t)
		period := drawPeriod(t)
		var overlap, clash bool
		others := b.usedBytes(period)
		for u := range a.usedBytes(period) {
			for position := range int64(b.Width) {
				if others[usedByte{u.offset, position}] {
					overlap = true
					clash = clash || a.Type != b.Type || position != u.position
				}
			}
		}
		exact := a.Exact() && b.Exact() && period == 0
		a.normalize(period)
		b.normalize(period)
		gotOverlap := a.Overlaps(b.Span, period)
		gotClash := gotOverlap && clashes(&a, &b, period)
		missed := overlap && !gotOverlap || clash && !gotClash
		if missed || exact && (overlap != gotOverlap || clash != gotClash) {
			t.Fatalf("overlap %t, want %t; clash %t, want %t", gotOverlap, overlap, gotClash, clash)
		}
	})
}

func TestTransferCarriesEachByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSlot(t)
		period := drawPeriod(t)
		copying := drawTransfer(t)
		b := NewBuilder(DefaultLimits())
		source := b.NewNode()
		b.Unify(source, Cell{source.Node, period})
		b.Add(source.Node, s)

		typed, fragments := map[usedByte]bool{}, map[int64]bool{}
		for _, carried := range copying.appendCarried(nil, b.Node(source.Node), Cause{}, typesOnly) {
			for u := range carried.usedBytes(0) {
				if carried.Type == memory.Fragment {
					fragments[u.offset] = true
				} else {
					typed[u] = true
				}
			}
		}
		used := s.usedBytes(period)
		for _, m := range copying.moves() {
			for position := range int64(s.Width) {
				arrives := typed[usedByte{m.to, position}] || fragments[m.to]
				if used[usedByte{wrap(m.from, period), position}] && !arrives {
					t.Fatalf("the move from %d to %d loses its type", m.from, m.to)
				}
			}
		}
	})
}

func TestThenCoversBothTransfers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, second := drawTransfer(t), drawTransfer(t)
		period := drawPeriod(t)
		both, ok := first.then(second, period)
		onwards := map[int64][]int64{}
		for _, m := range second.moves() {
			if from := wrap(m.from, period); !slices.Contains(onwards[from], m.to) {
				onwards[from] = append(onwards[from], m.to)
			}
		}
		for _, m := range first.moves() {
			for _, to := range onwards[wrap(m.to, period)] {
				if !ok || !both.makes(move{m.from, to}) {
					t.Fatalf("%v loses the move from %d to %d", both, m.from, to)
				}
			}
		}
	})
}
