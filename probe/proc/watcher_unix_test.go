//go:build unix

package proc

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stubbornTree ignores polite signals and stdin. Its grandchild prints the group's number.
const stubbornTree = `trap '' HUP INT TERM; sh -c "echo $$; exec sleep 600" & wait`

var starters = map[string]func(*exec.Cmd) (func(), error){"this system's way": startTied, "a watcher": startWatched}

func TestTheTreeEndsWhenWeAreKilled(t *testing.T) {
	if start, isParent := starters[os.Getenv("PROC_TEST_STARTER")]; isParent {
		runParent(t, start)
		return
	}
	for name := range starters {
		t.Run(name, func(t *testing.T) {
			output, input, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer output.Close()
			parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestTheTreeEndsWhenWeAreKilled$")
			parent.Env, parent.Stdout = []string{"PROC_TEST_STARTER=" + name}, input
			parent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			if err := parent.Start(); err != nil {
				t.Fatal(err)
			}
			_ = input.Close()
			_ = output.SetReadDeadline(time.Now().Add(30 * time.Second))
			line, _ := bufio.NewReader(output).ReadString('\n')
			group, err := strconv.Atoi(strings.TrimSpace(line))
			if err != nil {
				t.Fatalf("the parent said %q", line)
			}

			_ = syscall.Kill(-parent.Process.Pid, syscall.SIGKILL)
			_ = parent.Wait()
			if _, err := io.ReadAll(output); err != nil {
				_ = syscall.Kill(-group, syscall.SIGKILL)
				t.Errorf("the tree still holds its stderr: %v", err)
			}
		})
	}
}

// runParent starts a tree that holds our stdout open, names its group, and waits to be killed.
func runParent(t *testing.T, start func(*exec.Cmd) (func(), error)) {
	tree := shell(stubbornTree).build()
	tree.Stderr, tree.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
	stdout, err := tree.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	untie, err := start(tree)
	if err != nil {
		t.Fatal(err)
	}
	defer untie()
	_, _ = io.Copy(os.Stdout, stdout)
}

func TestAStoppedWatcherKillsNothing(t *testing.T) {
	child := shell("read -r line; exit 7").build()
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, err := child.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	untie, err := startWatched(child)
	if err != nil {
		t.Fatal(err)
	}
	untie()
	_ = stdin.Close()
	_ = child.Wait()
	if child.ProcessState.ExitCode() != 7 {
		t.Errorf("the child ended with %v", child.ProcessState)
	}
}
