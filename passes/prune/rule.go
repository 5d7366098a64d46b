package prune

import "slices"

// Kind says what a call does for its tracker.
type Kind uint8

// The kinds of call.
const (
	Heap Kind = iota // it registers a heap object
	Stack
	Global
	Unregister
	Pop
	Check // it is a check that passes when its look-up misses
)

var kindNames = [...]string{
	Heap: "heap", Stack: "stack", Global: "global", Unregister: "unregister", Pop: "pop", Check: "check",
}

var registrationKinds = []Kind{Heap, Stack, Global}

// String returns the kind's name.
func (k Kind) String() string { return kindNames[k] }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Registers reports whether the call is a registration.
func (k Kind) Registers() bool { return slices.Contains(registrationKinds, k) }

// Action says what becomes of a call.
type Action string

// The actions.
const (
	Kept      Action = "kept"
	Removed   Action = "removed"
	Completed Action = "completed"
)

// A Rule is the reason for an action.
type Rule uint8

// The rules. The code that applies one names it.
const (
	NoLookup Rule = iota
	TypeSafe
	Singleton
	NotRegistered
	Complete
	LookedUp
	Datatype
	Escapes
	Outside
	Releases
	Uncounted
	Fixed
	Incomplete
)

var rules = [...]struct {
	name    string
	action  Action
	meaning string
}{
	NoLookup:      {"no-lookup", Removed, "no look-up can name the object"},
	TypeSafe:      {"type-safe", Removed, "the object is type-safe, no array, and fills one slot of its pool"},
	Singleton:     {"singleton", Removed, "the object fills one slot of its pool"},
	NotRegistered: {"not-registered", Removed, "nothing that it may release is still registered"},
	Complete:      {"complete", Completed, "all that the pointer may point to is known and registered"},
	LookedUp:      {"looked-up", Kept, "a look-up may name the object"},
	Datatype:      {"datatype", Kept, "a derived datatype may reach the object"},
	Escapes:       {"escapes", Kept, "unseen code may reach the object"},
	Outside:       {"outside", Kept, "the memory may come from no allocation in the module"},
	Releases:      {"releases", Kept, "it may release an object that is still registered"},
	Uncounted:     {"uncounted", Kept, "the function counts its stack registrations in an unknown way"},
	Fixed:         {"fixed", Kept, "the call is indirect, or its result is used"},
	Incomplete:    {"incomplete", Kept, "the pointer may point to unknown or unregistered memory"},
}

// String returns the rule's name.
func (r Rule) String() string { return rules[r].name }

// MarshalText returns the rule's name.
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Action returns what the rule does to a call.
func (r Rule) Action() Action { return rules[r].action }

// Meaning says when the rule applies.
func (r Rule) Meaning() string { return rules[r].meaning }
