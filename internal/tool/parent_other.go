//go:build unix && !linux

package tool

import "syscall"

// endWithParent does nothing: only Linux ends a program when its parent is killed.
func endWithParent(*syscall.SysProcAttr) {}
