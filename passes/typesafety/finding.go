package typesafety

import (
	"github.com/dsa-analysis/dsa/analysis"
	"github.com/dsa-analysis/dsa/ir"
)

// A Use is one side of a finding: an instruction or initialiser that gives some bytes a type.
type Use struct {
	At           ir.ID
	Type         string // an LLVM scalar type, such as "i32", "double" or "ptr"
	Offset, Size int64
}

// A Finding is one cause of unsafe verdicts, shown by its strongest pair of uses.
type Finding struct {
	A, B   Use   // A is the one to look at first; at run time, A read what B wrote
	Site   ir.ID // an allocation whose memory both may touch, or NoID
	Label  Label
	Beyond bool // A lies past the end of Site, and B has no meaning

	// The rest is known only for a finding of the static analysis.
	Via      analysis.Via
	Join     ir.ID // the instruction that brought A and B together
	Affected
}
