package dsgraph

import "slices"

// push appends an element, and doubles the room when it runs out. On its own, append grows a large slice
// by a quarter at a time, and so allocates five times its final size.
func push[T any](stack *[]T, element T) {
	if len(*stack) == cap(*stack) {
		*stack = slices.Grow(*stack, len(*stack))
	}
	*stack = append(*stack, element)
}

// pop removes the last element of a stack and returns it.
func pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
