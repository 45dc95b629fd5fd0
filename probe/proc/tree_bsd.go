//go:build unix && !linux

package proc

import "syscall"

// dieWithUs has no counterpart here; the child sees EOF on stdin instead.
func dieWithUs(*syscall.SysProcAttr) {}

// descendants cannot be listed cheaply here, so the process group is the tree.
func descendants(int) []int { return nil }
