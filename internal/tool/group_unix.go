//go:build unix

package tool

import (
	"os/exec"
	"syscall"
)

// endAsGroup gives cmd a process group of its own, and has its cancellation end that whole group.
func endAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
