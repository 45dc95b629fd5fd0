//go:build unix && !linux

package proc

import "os/exec"

// startTied needs a watcher here, where there is no parent-death signal.
func startTied(cmd *exec.Cmd) (untie func(), err error) { return startWatched(cmd) }

// descendants cannot be listed cheaply here, so the process group is the tree.
func descendants(int) []int { return nil }
