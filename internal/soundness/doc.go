// Package soundness has only tests. They generate small programs, and hold the analysis against an
// exact inclusion solver, and against runs on a machine that knows the type and the target of every byte.
// Each program is analysed with the default limits, and with tiny ones.
//
// A failure prints the program. For a long run:
//
//	go test ./internal/soundness -programs 100000
package soundness
