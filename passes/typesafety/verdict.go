// Package typesafety turns the result of an analysis into verdicts, and into findings that are
// ranked for people to read.
package typesafety

import "github.com/dsa-analysis/dsa/analysis"

// A Verdict says whether an object, a field or an access is used type-safely.
type Verdict uint8

// The verdicts.
const (
	Safe    Verdict = iota // proved: no byte is used as two types, and no unseen code can touch it
	Unsafe                 // two accesses may use one byte as two types
	Unknown                // no conflict was seen, but unseen code or a forged address may reach it
)

// String returns "safe", "unsafe" or "unknown".
func (v Verdict) String() string { return [...]string{"safe", "unsafe", "unknown"}[v] }

// MarshalText returns the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// VerdictOf returns the verdict that a status stands for.
func VerdictOf(s analysis.Status) Verdict {
	switch {
	case s.Conflict != nil:
		return Unsafe
	case s.Cause != nil:
		return Unknown
	default:
		return Safe
	}
}

// Removable reports whether classic DSA would drop the run-time registration of a site: its
// objects are safe and never indexed as an array.
func Removable(site *analysis.Site) bool { return VerdictOf(site.Status) == Safe && !site.Array }
