//go:build unix

package proc

import (
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// watcherScript waits for the end of stdin, and then kills process group $1. It uses only shell built-ins.
const watcherScript = `read -r line; kill -s KILL -- "-$1"`

// startWatched starts a command that leads a process group, and has a watcher kill that group when we die.
func startWatched(cmd *exec.Cmd) (untie func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return watchGroup(cmd.Process.Pid), nil
}

// watchGroup starts a shell on a pipe that only we can write, which the kernel closes however we end.
// If no shell can start, the group still sees the end of its own stdin.
func watchGroup(group int) (stop func()) {
	watcher := Command{Argv: []string{"/bin/sh", "-c", watcherScript, "lcp-configure-watcher", strconv.Itoa(group)}, Dir: "/"}.build()
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a client may kill our whole group
	if _, err := watcher.StdinPipe(); err != nil {
		return func() {}
	}
	if err := watcher.Start(); err != nil {
		return func() {}
	}
	// Killed before Wait closes the pipe, so that it never signals a group whose number has been reused.
	return sync.OnceFunc(func() {
		_ = watcher.Process.Kill()
		_ = watcher.Wait()
	})
}
