// Package soundness has only a test. It generates small programs, runs them on a machine that knows
// the type and the target of every byte, and holds the analysis against what happened.
//
// A failure prints the shrunken program. For a long run:
//
//	go test ./internal/soundness -programs 100000
package soundness
