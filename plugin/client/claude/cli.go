// Package claude works with Claude Code: it reads its state files, runs its
// command to change them, and installs and checks the plugin.
package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/proc"
)

const commandTimeout = 90 * time.Second

// ErrNotFound means that a change needs Claude Code's command, which Find does not find.
var ErrNotFound = errors.New("cannot find claude, the command of Claude Code; install it or put it on PATH")

// CLI is Claude Code's command.
type CLI struct {
	Host host.Host
	Path string
}

// Find looks on PATH, then where Claude Code's own installers put it. A CLI that was not found can still plan.
func Find(h host.Host) (CLI, bool) {
	for _, dir := range append(h.PathDirs(), filepath.Join(h.Home(), ".local", "bin"), filepath.Join(configDir(h), "local")) {
		if path, found := h.ProgramIn(dir, "claude"); found {
			return CLI{Host: h, Path: path}, true
		}
	}
	return CLI{Host: h}, false
}

// Command is claude with these arguments, for a caller that needs its own limits.
func (c CLI) Command(dir string, args ...string) proc.Command {
	return proc.Command{Argv: append([]string{c.Path}, args...), Env: c.Host.Environ(), Dir: dir}
}

// Run runs a subcommand in dir and returns its stdout, also when it fails. The
// error has claude's message, but not the arguments, which may contain secrets.
func (c CLI) Run(ctx context.Context, dir string, args ...string) (stdout string, err error) {
	if err := c.rejectPipes(dir); err != nil {
		return "", err
	}
	result := proc.Run(ctx, c.Command(dir, args...), proc.Options{Timeout: commandTimeout, Grace: time.Second})
	name := "claude " + strings.Join(args[:min(2, len(args))], " ")
	switch {
	case result.OK():
	case ctx.Err() != nil:
		err = ctx.Err()
	case result.StartError != nil:
		err = fmt.Errorf("%s could not start: %w", name, result.StartError)
	case result.TimedOut:
		err = fmt.Errorf("%s did not finish in %s", name, commandTimeout)
	default:
		message := cmp.Or(strings.TrimSpace(result.Stderr), strings.TrimSpace(result.Stdout), result.Status)
		err = fmt.Errorf("%s failed: %s", name, safetext.Mask(message))
	}
	return result.Stdout, err
}

// rejectPipes fails at once where claude could block on one of its own files until the timeout.
func (c CLI) rejectPipes(dir string) error {
	paths := []string{StateFile(c.Host), installsFile(c.Host), marketplacesFile(c.Host)}
	for _, file := range settingsFiles(c.Host, dir) {
		paths = append(paths, file.path)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
			return fmt.Errorf("claude was not run, because %s is a named pipe; replace it with a regular file", path)
		}
	}
	return nil
}
