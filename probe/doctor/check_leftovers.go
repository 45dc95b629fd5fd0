package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/probe"
)

func init() { register(phaseFull, checkLeftovers) }

var leftovers = Define(Kind{
	Code: "servers-left-running", Severity: Warning, Topic: TopicClient,
	Meaning: "lcp servers of this project have outlived their clients. Doctor sees this on Linux only; `serve` ends its own.",
})

// checkLeftovers reads /proc, and so finds nothing on a system without one.
func checkLeftovers(_ context.Context, e *Evidence) []Finding {
	processes, _ := filepath.Glob("/proc/[1-9]*")
	var pids []string
	for _, dir := range processes {
		if isServer(dir) && servesProject(dir, e.Dir) && isLeftover(dir) {
			pids = append(pids, filepath.Base(dir))
		}
	}
	if len(pids) == 0 {
		return nil
	}
	message := fmt.Sprintf("lcp servers of this project still run, though their clients have gone: process %s.", strings.Join(pids, ", "))
	// Manual, because a process id may be reused while a plan waits.
	return []Finding{leftovers.Found(message, ManualCommand("Stop the servers", append([]string{"kill", "-KILL"}, pids...)...))}
}

// servesProject goes by the variable that serve sets or, for a server that a client started itself, by the working directory.
func servesProject(dir, project string) bool {
	environ, _ := os.ReadFile(filepath.Join(dir, "environ"))
	for variable := range strings.SplitSeq(string(environ), "\x00") {
		if folders, found := strings.CutPrefix(variable, probe.ProjectVariable+"="); found && folders != "" {
			return host.SameFile(filepath.SplitList(folders)[0], project)
		}
	}
	return host.SameFile(filepath.Join(dir, "cwd"), project)
}

// isLeftover asks last whether the process is still there: one of our own that
// ends meanwhile has no writer and no parent either.
func isLeftover(dir string) bool {
	return isAbandoned(dir) && !isOurs(dir) && isRunning(dir)
}

func isRunning(dir string) bool {
	status, _ := os.ReadFile(filepath.Join(dir, "status"))
	return len(status) > 0 && !strings.Contains(string(status), "State:\tZ")
}

func isServer(dir string) bool {
	line, _ := os.ReadFile(filepath.Join(dir, "cmdline"))
	argv := strings.Split(string(line), "\x00")
	at := slices.Index(argv, "serve-all")
	return at > 0 && strings.Contains(argv[at-1], "lcp")
}

// isAbandoned reports whether a server's stdin is a pipe that nothing can write to any more.
func isAbandoned(dir string) bool {
	stdin, _ := os.Readlink(filepath.Join(dir, "fd", "0"))
	switch {
	case strings.HasPrefix(stdin, "pipe:"):
		return !hasWriter(stdin)
	case strings.HasPrefix(stdin, "socket:"): // its other end cannot be traced, so go by who has adopted it
		return slices.Contains([]string{"systemd", "init"}, processName(parentOf(dir)))
	}
	return false
}

func hasWriter(pipe string) bool {
	descriptors, _ := filepath.Glob("/proc/[1-9]*/fd/*")
	return slices.ContainsFunc(descriptors, func(path string) bool {
		if target, _ := os.Readlink(path); target != pipe {
			return false
		}
		link, err := os.Lstat(path) // the link's mode is the descriptor's
		return err == nil && link.Mode()&0o200 != 0
	})
}

// isOurs reports whether lcp-configure started the process: as a probe, whose
// stdin is always closed, or as a server that it is about to end.
func isOurs(dir string) bool {
	parent := parentOf(dir)
	if processName(parent) != programName { // a wrapper may stand between
		parent = parentOf(parent)
	}
	return processName(parent) == programName
}

func parentOf(dir string) string {
	status, _ := os.ReadFile(filepath.Join(dir, "status"))
	_, rest, _ := strings.Cut(string(status), "PPid:")
	parent, _, _ := strings.Cut(rest, "\n")
	return filepath.Join("/proc", strings.TrimSpace(parent))
}

func processName(dir string) string {
	name, _ := os.ReadFile(filepath.Join(dir, "comm"))
	return strings.TrimSpace(string(name))
}
