package report

import "github.com/dsa-analysis/dsa/passes/typesafety"

// The rules that belong to no guard.
const (
	ruleConflict = string(typesafety.TypeConflict)
	ruleBeyond   = string(typesafety.BeyondObject)
	ruleUnknown  = "unseen-code"
	ruleOutlives = "outlives-frame"
)

// A rule is what a report says about one kind of finding or note, wherever it occurs.
type rule struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Meaning string `json:"meaning"`
	Advice  string `json:"advice"`

	sentence func(fault) string // words one finding, if the rule is that of a guard
	isNote   bool               // it points at no mistake
}

var rules = []rule{
	{
		ID:       string(typesafety.BadCast),
		sentence: fault.badCast,
		Title:    "An object is used as a type that it is not",
		Meaning:  "A pointer is cast to a type that its object does not have at that place, and is then used as that type.",
		Advice:   "Cast to the type that the object has, test its kind first, or convert the value instead of the pointer.",
	},
	{
		ID:       string(typesafety.InactiveMember),
		sentence: fault.inactiveMember,
		Title:    "A union is read through another member than it holds",
		Meaning:  "A union that is used as a variant is read through one member after another was written.",
		Advice:   "Test the tag before the read, and check that the test names the tag of this member.",
	},
	{
		ID:       string(typesafety.BadCall),
		sentence: fault.badCall,
		Title:    "A function is called through a pointer of an incompatible signature",
		Meaning:  "The parameters or the result of the called function differ from those of the pointer's type.",
		Advice:   "Give the function the signature of the pointer, and remove the cast that hides the difference.",
	},
	{
		ID:       string(typesafety.BadArgument),
		sentence: fault.badArgument,
		Title:    "An argument is not what its receiver is told to expect",
		Meaning:  "What is passed differs from what va_arg, a printf or scanf format, or an MPI datatype says.",
		Advice:   "Change the format, the datatype or the type in va_arg, or pass a value of the type that it names.",
	},
	{
		ID:       string(typesafety.ShortAllocation),
		sentence: fault.shortAllocation,
		Title:    "An allocation is too small for its type",
		Meaning:  "Memory is used as a type that is larger than what was allocated.",
		Advice:   "Take the size from the pointer that receives the memory, as in 'p = malloc(sizeof *p)'.",
	},
	{
		ID:      ruleConflict,
		Title:   "Memory is used as two types",
		Meaning: "Two accesses may use one byte as two scalar types, or through scalars that overlap without coinciding.",
		Advice:  "Check the casts between the allocation and the two accesses. 'dsa run' shows whether the conflict happens.",
	},
	{
		ID:      ruleBeyond,
		Title:   "An access lies outside its object",
		Meaning: "An access at a constant offset lies outside the known size of an object that it may touch.",
		Advice:  "Check that the object is allocated with the size of the type that it is cast to.",
	},
	{
		ID:      ruleUnknown,
		Title:   "Memory could not be proved type-safe",
		Meaning: "Unseen code, inline assembly or a forged address may reach some memory, so its verdict is unknown.",
		Advice:  "Add the missing code to the inputs, describe it with --models, or pass --whole-program.",
		isNote:  true,
	},
	{
		ID:      ruleOutlives,
		Title:   "A stack object can outlive its frame",
		Meaning: "The address of a local variable may be returned, or stored in memory that outlives its function's frame.",
		Advice:  "Check that the address is not used after the function returns.",
		isNote:  true,
	},
}

// ruleIndex has the place of each rule in rules.
var ruleIndex = func() map[string]int {
	index := map[string]int{}
	for i, r := range rules {
		index[r.ID] = i
	}
	return index
}()

// labelSystem is the one label that a report adds itself.
const labelSystem = "system-header"

// A labelText explains a label.
type labelText struct {
	meaning string
	advice  string // for the memory that such a conflict makes unsafe
}

var labelTexts = map[string]labelText{
	"character-access": {
		meaning: "The bytes of an object are used as characters, which the language allows.",
		advice:  "Use memcpy or memcmp to keep the object safe.",
	},
	"union-member": {
		meaning: "The memory is a union, so this is a fault only if the wrong member is read.",
		advice:  "'dsa run' shows whether it is.",
	},
	"storage-reuse": {
		meaning: "The storage is used again with a new type, which the language allows.",
		advice:  "Separate objects would each be safe.",
	},
	"abi-coercion": {
		meaning: "The compiler chose this type to pass the value, so this is no fault.",
		advice:  "Passing a pointer instead keeps the object safe.",
	},
	"merged-access": {
		meaning: "The compiler merged or narrowed the access, so this is no fault.",
		advice:  "Analyse the source, or IR made with -O0.",
	},
	"strict-aliasing": {
		meaning: "The layout is right, and only the rules of strict aliasing are broken.",
		advice:  "Use one type on both sides, or compile with -fno-strict-aliasing.",
	},
	"unconfirmed": {
		meaning: "The analysis merged the two uses, but knows of no cast between them that fails.",
	},
	labelSystem: {
		meaning: "Every use lies in a system header, which is not yours to change.",
	},
}
