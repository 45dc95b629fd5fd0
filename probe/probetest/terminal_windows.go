package probetest

import "syscall"

// ownSession is never reached: New skips on Windows.
func ownSession() *syscall.SysProcAttr { return nil }
