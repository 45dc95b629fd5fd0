//go:build unix

package proc

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// tree is a session of its own, which also keeps a child from prompting on our terminal.
type tree struct {
	leader int
	untie  func()

	mu     sync.Mutex
	strays []*os.Process // descendants that left the leader's process group
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	untie, err := startTied(cmd)
	if err != nil {
		return nil, err
	}
	return &tree{leader: cmd.Process.Pid, untie: untie}, nil
}

// findStrays must run while their parents live, since an orphan cannot be traced.
func (t *tree) findStrays() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, pid := range descendants(t.leader) {
		if group, err := syscall.Getpgid(pid); err == nil && group != t.leader {
			stray, _ := os.FindProcess(pid) // never fails on Unix
			t.strays = append(t.strays, stray)
		}
	}
}

func (t *tree) terminate() {
	t.findStrays()
	t.signal(syscall.SIGTERM)
}

func (t *tree) kill() {
	t.findStrays()
	t.signal(syscall.SIGKILL)
	t.untie()
}

func (t *tree) signal(signal syscall.Signal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = syscall.Kill(-t.leader, signal)
	for _, stray := range t.strays {
		_ = stray.Signal(signal)
	}
}

// HandOver replaces this process with the command. It returns only if that fails.
func HandOver(command Command) (exitCode int, err error) {
	if err := os.Chdir(command.Dir); err != nil {
		return 0, err
	}
	err = syscall.Exec(command.Argv[0], command.Argv, command.Env)
	return 0, &os.PathError{Op: "exec", Path: command.Argv[0], Err: err}
}
