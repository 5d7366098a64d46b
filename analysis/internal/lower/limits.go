package lower

// Limits keep the operations of a function near linear in its size. Past each one, lowering tells
// less apart, which is sound.
type Limits struct {
	// Refs is how many refs one lane of a value may have. With more, it becomes a root of its own.
	Refs int
	// Lanes is how many lanes a value may have. With more, one lane stands for all.
	Lanes int
	// Elements is how many elements of an array or vector type get a leaf each.
	Elements int
	// Leaves is how many leaves a type may have. With more, it is taken for bytes of any type.
	Leaves int
	// TablePointers is how many pointers in a constant array are kept apart.
	TablePointers int
	// TableRecords is how many other elements of a constant array are kept apart.
	TableRecords int
}

// DefaultLimits returns the limits that suit real programs.
func DefaultLimits() Limits {
	return Limits{
		Refs:          8,
		Lanes:         8,
		Elements:      32,
		Leaves:        4096,
		TablePointers: 1024,
		TableRecords:  4,
	}
}
