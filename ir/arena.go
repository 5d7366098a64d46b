package ir

import "slices"

// An arena hands out slices of large chunks, to spare the allocator and the collector.
type arena[T any] struct {
	free  []T
	chunk int // the length of the last one: they grow, so that a small module stays small
}

// keep returns a lasting copy of items.
func (a *arena[T]) keep(items []T) []T {
	const largest = 1 << 13
	n := len(items)
	if n == 0 {
		return nil
	}
	if n > len(a.free) {
		// A new chunk wastes the rest of the old one, so a long slice is allocated by itself.
		if n > largest || a.chunk == largest && n > largest/8 {
			return slices.Clip(slices.Clone(items))
		}
		a.chunk = min(max(2*a.chunk, 2*n, 32), largest)
		a.free = make([]T, a.chunk)
	}
	kept := a.free[:n:n]
	a.free = a.free[n:]
	copy(kept, items)
	return kept
}
