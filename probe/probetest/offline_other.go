//go:build !linux

package probetest

import (
	"errors"
	"os/exec"
)

func withoutNetwork(t T, _ *exec.Cmd) {
	t.Helper()
	t.Skipf("cutting a program off from the network needs Linux")
}

func raiseLoopback() error { return errors.ErrUnsupported }
