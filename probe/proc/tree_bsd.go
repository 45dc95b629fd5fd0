//go:build unix && !linux

package proc

import "os/exec"

// startTied cannot tie a child's life to ours here; it sees EOF on stdin instead.
func startTied(cmd *exec.Cmd) (untie func(), err error) { return func() {}, cmd.Start() }

// descendants cannot be listed cheaply here, so the process group is the tree.
func descendants(int) []int { return nil }
