//go:build !unix

package tool

import "os/exec"

// endAsGroup leaves cmd as it is: without process groups, cancellation kills only the program.
func endAsGroup(*exec.Cmd) {}
