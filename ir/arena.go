package ir

// An arena hands out slices of large chunks, to spare the allocator and the collector.
type arena[T any] struct {
	free  []T
	chunk int // the length of the last one: they grow, so that a small module stays small
}

// keep returns a lasting copy of items.
func (a *arena[T]) keep(items []T) []T {
	const largest = 1 << 13
	n := len(items)
	switch {
	case n == 0:
		return nil
	case n <= len(a.free):
	case n > a.chunk/8 && a.chunk == largest, n > largest:
		return append(items[:0:0], items...)[:n:n]
	default:
		a.chunk = min(max(2*a.chunk, 2*n, 32), largest)
		a.free = make([]T, a.chunk)
	}
	kept := a.free[:n:n]
	a.free = a.free[n:]
	copy(kept, items)
	return kept
}
