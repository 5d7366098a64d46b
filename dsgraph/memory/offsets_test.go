package memory_test

import (
	"testing"

	"github.com/dsa-analysis/dsa/dsgraph/memory"
)

// The tests hold the arithmetic on sets against enumeration, for every pair of some small sets.

func smallSets() (sets []memory.Offsets) {
	for _, lo := range []int64{-13, -8, -1, 0, 3, 4, 16} {
		sets = append(sets, memory.At(lo))
		for _, stride := range []int64{1, 3, 4, 6, 8} {
			for _, steps := range []int64{1, 3} {
				sets = append(sets, memory.Range(lo, lo+stride*steps, lo, stride))
			}
		}
	}
	return sets
}

func members(o memory.Offsets) (all []int64) {
	for x := o.Low(); x <= o.High(); x += int64(max(o.Stride, 1)) {
		all = append(all, x)
	}
	return all
}

func has(o memory.Offsets, x int64) bool {
	_, ok := o.Within(x, x)
	return ok
}

func TestArithmeticCoversEachResult(t *testing.T) {
	sets := smallSets()
	for _, a := range sets {
		for _, b := range sets {
			for _, x := range members(a) {
				for _, y := range members(b) {
					if !has(a.Add(b), x+y) || !has(a.Sub(b), x-y) {
						t.Fatalf("%v and %v lose the sum or difference of %d and %d", a, b, x, y)
					}
					if !has(a.Join(b), x) || !has(a.Join(b), y) || !has(a.Widen(b), x) || !has(a.Widen(b), y) {
						t.Fatalf("joining %v and %v loses %d or %d", a, b, x, y)
					}
				}
			}
		}
	}
}

func TestFarOffsetsComeBack(t *testing.T) {
	for _, far := range []int64{memory.Far - 3, -memory.Far - 5, 1 << 40} {
		for _, a := range smallSets() {
			back := a.Add(memory.At(far)).Sub(memory.At(far))
			for _, x := range members(a) {
				if !has(back, x) {
					t.Fatalf("%v plus and minus %d is %v, which lacks %d", a, far, back, x)
				}
			}
		}
	}
}

func TestModuloKeepsEachResidue(t *testing.T) {
	for _, period := range []int32{1, 3, 8, 24} {
		for _, a := range smallSets() {
			reduced := a.Modulo(period)
			if reduced.Lo < 0 || reduced.Lo >= period {
				t.Fatalf("%v modulo %d starts at %d", a, period, reduced.Lo)
			}
			for _, x := range members(a) {
				if !has(reduced.Repeat(period), x) {
					t.Fatalf("%v modulo %d is %v, which lacks %d", a, period, reduced, x)
				}
			}
		}
	}
}

func TestMembersOfElementsInterleave(t *testing.T) {
	keys := memory.Range(0, memory.Infinity, 0, 16).Bytes(8)
	values := memory.Range(8, memory.Infinity, 8, 16).Bytes(8)
	if keys.Overlaps(values, 0) || keys.Overlaps(values, 32) {
		t.Error("two members of one element overlap")
	}
	if !keys.Overlaps(values, 8) {
		t.Error("they are apart under a period that is the size of one")
	}
}
