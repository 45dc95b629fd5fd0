package trust

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lcp-configure/config/host"
	"lcp-configure/probe/proc"
)

// git runs the first git that works, with none of the checkout's programs.
func (r Repository) git(ctx context.Context, args []string) (stdout string, ok bool) {
	options := []string{
		"-C", r.root, "--git-dir=.git", "--work-tree=.", // whatever core.worktree says
		"-c", "core.fsmonitor=false", "-c", "safe.directory=*",
	}
	// A wrapper or a shim starts outside the checkout, where it reads none of its files.
	command := proc.Command{Dir: filepath.VolumeName(r.root) + string(filepath.Separator), Env: r.gitEnv()}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	for _, git := range r.gitPrograms() {
		command.Argv = slices.Concat([]string{git}, options, args)
		run := proc.Run(ctx, command, proc.Options{Timeout: gitTimeout, MaxOutput: 64 << 20})
		if run.OK() {
			return run.Stdout, true
		}
	}
	return "", false
}

const gitTimeout = 10 * time.Second

// gitEnv keeps the user's variables, which a wrapper may need, except those that steer git.
func (r Repository) gitEnv() []string {
	path := strings.Join(slices.DeleteFunc(r.host.PathDirs(), r.containsFolder), string(filepath.ListSeparator))
	env := slices.DeleteFunc(r.host.With("PATH", path).Environ(), func(pair string) bool {
		return strings.HasPrefix(strings.ToUpper(pair), "GIT_") || pair == "PATH=" // an empty PATH means the working directory
	})
	// A partial clone would fetch a missing object with the command that its config names.
	return append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
}

// gitPrograms also looks where a desktop client's short PATH does not, and never in the checkout.
func (r Repository) gitPrograms() (programs []string) {
	usual := []string{
		"/usr/bin", "/usr/local/bin", "/opt/homebrew/bin",
		filepath.Join(r.host.Getenv("ProgramFiles"), "Git", "cmd"),
		filepath.Join(r.host.Getenv("LOCALAPPDATA"), "Programs", "Git", "cmd"),
	}
	for _, dir := range append(r.host.PathDirs(), usual...) {
		path, found := r.host.ProgramIn(dir, "git")
		if found && filepath.IsAbs(path) && !r.Contains(path) && !r.host.IsStubWithoutTools(path) && !slices.Contains(programs, path) {
			programs = append(programs, path)
		}
	}
	return programs
}

// unlessGitIsMissing returns a reason that rests on git's answer or, where there is no git to ask, how to get one.
func (r Repository) unlessGitIsMissing(reason string) string {
	if len(r.gitPrograms()) > 0 {
		return reason
	}
	how := "with your system's package manager"
	switch r.host.OS {
	case host.Windows:
		how = "with `winget install Git.Git`"
	case host.MacOS:
		how = "with `xcode-select --install`"
	}
	return "git is not installed, so nothing shows whether the repository supplied it; install git " + how
}

func (r Repository) containsFolder(dir string) bool {
	return r.Contains(dir) || host.SameFile(dir, r.root)
}
