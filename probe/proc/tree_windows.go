package proc

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tree is a job object. Closing it ends every process in it, also when we are killed.
type tree struct {
	job    windows.Handle
	closed sync.Once
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &tree{job: job}
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		// Suspended, so that it starts no child before it is in the job.
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}
		err = runBatchThroughCmd(cmd)
	}
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		if err = t.adopt(cmd.Process); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		t.kill()
		return nil, err
	}
	return t, nil
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func (t *tree) adopt(process *os.Process) error {
	var adoptErr error
	err := process.WithHandle(func(handle uintptr) {
		if adoptErr = windows.AssignProcessToJobObject(t.job, windows.Handle(handle)); adoptErr != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(handle); status != 0 {
			adoptErr = windows.NTStatus(status)
		}
	})
	return errors.Join(err, adoptErr)
}

// terminate leaves it to the closed stdin: Windows has no polite signal for one process.
func (t *tree) terminate() {}

func (t *tree) kill() {
	t.closed.Do(func() { _ = windows.CloseHandle(t.job) })
}

// HandOver gives the command our streams and returns its exit code, since
// Windows cannot replace a process.
func HandOver(command Command) (exitCode int, err error) {
	cmd := command.build()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr //nolint:forbidigo // they are what is handed over
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)               // the child gets Ctrl-C too, and decides
	t, err := startTree(cmd)
	if err != nil {
		return 0, err
	}
	defer t.kill()
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode(), nil
}
