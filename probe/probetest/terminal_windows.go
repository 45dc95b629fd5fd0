package probetest

import "syscall"

// ownSession is never reached: Terminal skips on Windows.
func ownSession() *syscall.SysProcAttr { return nil }
