package tool

import "syscall"

// endWithParent has the kernel end a program when dsa is killed and cannot do so itself.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }
