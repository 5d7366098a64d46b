package dsgraph

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

// The tests hold the arithmetic on sets against enumeration, which needs small sets.

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func drawOffsets(t *rapid.T) Offsets {
	lo, stride := rapid.Int64Range(-20, 20).Draw(t, "lo"), rapid.Int64Range(1, 12).Draw(t, "stride")
	return Range(lo, lo+stride*rapid.Int64Range(0, 4).Draw(t, "steps"), lo, stride)
}

func drawSlot(t *rapid.T) Slot {
	width := rapid.SampledFrom([]int32{1, 2, 4, 8}).Draw(t, "width")
	return Slot{Span: drawOffsets(t).Bytes(width * rapid.Int32Range(1, 3).Draw(t, "run")), Type: Int(int(8 * width)), Width: width}
}

func drawPeriod(t *rapid.T) int32 {
	return rapid.SampledFrom([]int32{0, 0, 1, 3, 4, 8, 24, 40}).Draw(t, "period")
}

func allOf(o Offsets) (all []int64) {
	for x := o.Low(); x <= o.High(); x += int64(max(o.Stride, 1)) {
		all = append(all, x)
	}
	return all
}

func has(o Offsets, x int64) bool {
	_, ok := o.Within(x, x)
	return ok
}

func wrap(x int64, period int32) int64 {
	if period == 0 {
		return x
	}
	return mod(x, int64(period))
}

// A use is a byte, and its place in the scalar that covers it.
type use struct{ offset, position int64 }

func (s *Slot) uses(period int32) map[use]bool {
	uses := map[use]bool{}
	for _, start := range allOf(s.Offsets) {
		for i := range int64(s.Size) {
			uses[use{wrap(start+i, period), i % int64(s.unit())}] = true
		}
	}
	return uses
}

func TestArithmeticCoversEachResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawOffsets(t), drawOffsets(t)
		far := rapid.SampledFrom([]int64{0, Far - 3, -Far - 5, 1 << 40}).Draw(t, "far")
		for _, x := range allOf(a) {
			for _, y := range allOf(b) {
				if !has(a.Add(b), x+y) || !has(a.Sub(b), x-y) || !has(a.Join(b), y) || !has(a.Widen(b), x) || !has(a.Add(At(far)).Sub(At(far)), x) {
					t.Fatalf("%v and %v lose %d or %d", a, b, x, y)
				}
			}
		}
	})
}

func TestOverlapsAndClashesMissNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, period := drawSlot(t), drawSlot(t), drawPeriod(t)
		overlap, clash := false, false
		others := b.uses(period)
		for u := range a.uses(period) {
			for position := range int64(b.Width) {
				if others[use{u.offset, position}] {
					overlap, clash = true, clash || a.Type != b.Type || position != u.position
				}
			}
		}
		exact := a.Exact() && b.Exact() && period == 0
		a.normalize(period)
		b.normalize(period)
		gotOverlap := a.Overlaps(b.Span, period)
		gotClash := gotOverlap && clashes(&a, &b, period)
		if overlap && !gotOverlap || clash && !gotClash || exact && (overlap != gotOverlap || clash != gotClash) {
			t.Fatalf("overlap %t, want %t; clash %t, want %t", gotOverlap, overlap, gotClash, clash)
		}
	})
}

func TestMirrorCarriesEachByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, s, period := New(), drawSlot(t), drawPeriod(t)
		from := g.NewNode()
		g.Unify(from, Cell{from.Node, period})
		g.Add(from.Node, s)
		f := flow{from: Place{from.Node, drawOffsets(t)}, to: Place{Offsets: drawOffsets(t)}, size: rapid.Int32Range(1, 20).Draw(t, "size")}
		typed, fragments := map[use]bool{}, map[use]bool{}
		for _, m := range g.mirror(nil, g.Node(from.Node), Cause{}, f, 0, true) {
			for u := range m.uses(0) {
				typed[u], fragments[u] = typed[u] || m.Type == s.Type, fragments[u] || m.Type == Fragment
			}
		}
		uses := s.uses(period)
		for _, source := range allOf(f.from.Offsets) {
			for _, target := range allOf(f.to.Offsets) {
				for i := range int64(f.size) {
					for position := range int64(s.Width) {
						if uses[use{wrap(source+i, period), position}] && !typed[use{target + i, position}] && !fragments[use{target + i, 0}] {
							t.Fatalf("byte %d of the copy from %d to %d loses its type", i, source, target)
						}
					}
				}
			}
		}
	})
}

func TestThenCoversBothFlows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() flow {
			return flow{from: Place{Offsets: drawOffsets(t)}, to: Place{Offsets: drawOffsets(t)}, size: rapid.Int32Range(1, 12).Draw(t, "size")}
		}
		moves := func(f flow) (all [][2]int64) {
			for _, from := range allOf(f.from.Offsets) {
				for _, to := range allOf(f.to.Offsets) {
					for i := range int64(f.size) {
						all = append(all, [2]int64{from + i, to + i})
					}
				}
			}
			return all
		}
		first, second, period := draw(), draw(), drawPeriod(t)
		both, ok := first.then(second, period)
		onwards := map[int64][]int64{}
		for _, m := range moves(second) {
			onwards[wrap(m[0], period)] = append(onwards[wrap(m[0], period)], m[1])
		}
		for _, m := range moves(first) {
			for _, to := range onwards[wrap(m[1], period)] {
				covered := false
				for i := int64(0); ok && !covered && i < int64(both.size); i++ {
					covered = has(both.from.Offsets, m[0]-i) && has(both.to.Offsets, to-i)
				}
				if !covered {
					t.Fatalf("%v loses the move from %d to %d", both, m[0], to)
				}
			}
		}
	})
}
