package generate

// An Idiom is a way of writing C or C++ that an analysis can get wrong.
type Idiom string

// The idioms. Each scenario is allowed a random few, so that no idiom always hides another.
const (
	MemberMove    Idiom = "member-move"    // memmove(q->items, q->items + k, n), perhaps in a helper
	FoldedIndex   Idiom = "folded-index"   // t->items[n - 1], whose constant the optimiser moves
	EndPointer    Idiom = "end-pointer"    // an index that counts back from the end or the middle of an array
	Union         Idiom = "union"          // structs that overlay each other
	Integer       Idiom = "integer"        // an address that is tagged, rebased or added to as an integer
	NullOffset    Idiom = "null-offset"    // &((struct s *)0)->member as an offset
	Container     Idiom = "container"      // a standard container, with a stateful hasher or comparator too
	Class         Idiom = "class"          // multiple and virtual bases, dynamic_cast, exceptions
	ContainerOf   Idiom = "container-of"   // from a member back to its struct, by a constant or a cast
	HeaderBefore  Idiom = "header-before"  // the same, by a distance that is known only at run time
	ByteOffset    Idiom = "byte-offset"    // (char *)p + offset
	SpanCopy      Idiom = "span-copy"      // a copy that starts at one member and covers the next ones
	StorageBehind Idiom = "storage-behind" // an array that is longer than declared
	Encoded       Idiom = "encoded"        // an address that travels as digits, or through a library or assembly
	Pun           Idiom = "pun"            // a payload that is read as another type: the one deliberate fault
)

// Idioms returns all idioms.
func Idioms() []Idiom {
	return []Idiom{
		MemberMove, FoldedIndex, EndPointer, Union, Integer, NullOffset, Container, Class,
		ContainerOf, HeaderBefore, ByteOffset, SpanCopy, StorageBehind, Encoded, Pun,
	}
}

// ordinary stands for code that needs no idiom, and is always allowed.
const ordinary Idiom = ""
