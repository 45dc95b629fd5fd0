package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// startTied starts a command whose process group dies when we do. Pdeathsig
// reaches only the child, which may be a wrapper. So the child also inherits a
// pipe that only we can write, whose closing has the kernel kill the group.
func startTied(cmd *exec.Cmd) (untie func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.SysProcAttr.Pdeathsig, cmd.ExtraFiles = syscall.SIGKILL, []*os.File{theirs}
	if err := cmd.Start(); err != nil {
		_ = ours.Close()
		return nil, err
	}
	// Where a sandbox refuses these, Pdeathsig is what remains.
	_, _ = unix.FcntlInt(theirs.Fd(), unix.F_SETOWN, -cmd.Process.Pid)
	_, _ = unix.FcntlInt(theirs.Fd(), unix.F_SETSIG, int(unix.SIGKILL))
	_, _ = unix.FcntlInt(theirs.Fd(), unix.F_SETFL, unix.O_ASYNC)
	return func() { _ = ours.Close() }, nil
}

func descendants(pid int) []int {
	var found []int
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				found = append(append(found, child), descendants(child)...)
			}
		}
	}
	return found
}
