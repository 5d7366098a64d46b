package model

import (
	"github.com/dsa-analysis/dsa/dsgraph/memory"
	"github.com/dsa-analysis/dsa/ir"
)

// A Scalar is a type that a model reads or writes, as it is on one target.
type Scalar struct {
	Type   memory.Scalar
	Width  int64 // the bytes that one of them uses
	Stride int64 // the distance between two in an array; more than Width only for fp80
}

type namedScalar struct {
	name string
	Scalar
}

// scalars has the types that a model can name. The sizes that are 0 depend on the target.
var scalars = []namedScalar{
	{"i8", Scalar{memory.Int(8), 1, 1}},
	{"i16", Scalar{memory.Int(16), 2, 2}},
	{"i32", Scalar{memory.Int(32), 4, 4}},
	{"i64", Scalar{memory.Int(64), 8, 8}},
	{"i128", Scalar{memory.Int(128), 16, 16}},
	{"half", Scalar{memory.Half, 2, 2}},
	{"float", Scalar{memory.Float, 4, 4}},
	{"double", Scalar{memory.Double, 8, 8}},
	{"fp80", Scalar{memory.FP80, 10, 0}},
	{"fp128", Scalar{memory.FP128, 16, 16}},
	{"ptr", Scalar{memory.Pointer, 0, 0}},
	{"word", Scalar{}},
}

func findScalar(name string) (Scalar, bool) {
	for _, s := range scalars {
		if s.name == name {
			return s.Scalar, true
		}
	}
	return Scalar{}, false
}

func scalarNames() (names []string) {
	for _, s := range scalars {
		names = append(names, s.name)
	}
	return names
}

// ScalarOf returns what a name in [Effect.Type] stands for on a target.
func ScalarOf(name string, layout *ir.Layout) Scalar {
	s, _ := findScalar(name)
	word := layout.PointerSize
	switch name {
	case "word":
		return Scalar{memory.Int(8 * int(word)), word, word}
	case "ptr":
		return Scalar{memory.Pointer, word, word}
	case "fp80":
		s.Stride = layout.FP80Size()
	}
	return s
}
