//go:build unix

package probetest

import "syscall"

// ownSession makes stdin the program's controlling terminal, for Ctrl-C and resizing to reach it.
func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true, Setctty: true} }
