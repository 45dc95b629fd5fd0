package probetest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
)

// Sandbox is a scratch machine. Its PATH is Bin alone, which starts with a few
// system programs (none on Windows) and no python3, uv or lcp. Methods take
// paths that are absolute or relative to Project.
type Sandbox struct {
	Root    string // holds the other three
	Home    string
	Project string
	Bin     string

	t    T
	ctx  context.Context // ends with the test
	host host.Host
}

var systemProgramNames = []string{
	"sh", "git", "sleep", "cat", "env", "chmod", "rm", "mv", "cp", "ln", "ls", "mkdir", "touch",
	"dirname", "basename", "readlink", "realpath", "uname", "head", "sed", "grep", "tr", "true", "false",
}

var systemPrograms = sync.OnceValue(func() (paths []string) {
	for _, name := range systemProgramNames {
		if path, err := exec.LookPath(name); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
})

// New makes a sandbox that is removed when the test ends, for a test that
// relies on sh, git, links or paths such as bin/python. On Windows it skips the test.
func New(t T) *Sandbox {
	t.Helper()
	hosttest.NeedsPOSIX(t, "the test is written for its programs and paths")
	return Portable(t)
}

// Portable is New for a test that also runs on Windows.
func Portable(t T) *Sandbox {
	t.Helper()
	// Not t.TempDir, whose long names would leak a test's words into the output it checks.
	scratch, err := os.MkdirTemp("", "box")
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(func() {
		cancel()
		removeTree(scratch)
	})
	root, err := filepath.EvalSymlinks(scratch)
	check(t, err)
	folder := func(name string) string {
		path := filepath.Join(root, name)
		check(t, os.Mkdir(path, 0o755))
		return path
	}
	box := &Sandbox{Root: root, Home: folder("home"), Project: folder("project"), Bin: folder("bin"), t: t, ctx: ctx}
	temp := folder("tmp")
	box.host = host.New(hosttest.OS, []string{
		"HOME=" + box.Home, "PATH=" + box.Bin, "TMPDIR=" + temp, "LANG=C.UTF-8",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + root,
	})
	if onWindows {
		box.setWindowsVariables(temp)
		return box
	}
	for _, program := range systemPrograms() {
		box.Link(program)
	}
	return box
}

// removeTree also removes folders that a test made read-only.
func removeTree(root string) {
	if os.RemoveAll(root) == nil {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(root)
}

// Host describes the sandbox as it is now.
func (b *Sandbox) Host() host.Host { return b.host }

// Setenv sets a variable for later hosts and commands.
func (b *Sandbox) Setenv(name, value string) { b.host = b.host.With(name, value) }

// Path makes a path absolute.
func (b *Sandbox) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.Project, path)
}

// Read returns a file's text.
func (b *Sandbox) Read(path string) string {
	b.t.Helper()
	data, err := os.ReadFile(b.Path(path))
	check(b.t, err)
	return string(data)
}

// Write makes a file and its folders, and returns its absolute path.
func (b *Sandbox) Write(path, text string) string {
	b.t.Helper()
	path = b.Path(path)
	check(b.t, os.MkdirAll(filepath.Dir(path), 0o755))
	// A process forked while the file is open would hold it, and running the
	// file would then fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(b.t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Script makes an executable /bin/sh script, and returns its absolute path.
func (b *Sandbox) Script(path, body string) string {
	b.t.Helper()
	hosttest.NeedsPOSIX(b.t, "a /bin/sh script")
	return b.executable(path, "#!/bin/sh\n"+body+"\n")
}

func (b *Sandbox) executable(path, text string) string {
	b.t.Helper()
	// Writing through a link in Bin or a virtualenv would overwrite a real program.
	b.unlink(b.Path(path))
	path = b.Write(path, text)
	check(b.t, os.Chmod(path, 0o755))
	return path
}

// Link puts a program on PATH under its own name, and returns the link.
// On Windows it is a copy, as pipx and uv make.
func (b *Sandbox) Link(program string) string {
	b.t.Helper()
	link := filepath.Join(b.Bin, filepath.Base(program))
	if onWindows {
		return b.executable(link, b.Read(program))
	}
	return b.symlink(program, link)
}

func (b *Sandbox) symlink(target, link string) string {
	b.t.Helper()
	b.unlink(link)
	hosttest.Symlink(b.t, target, link)
	return link
}

func (b *Sandbox) unlink(path string) {
	b.t.Helper()
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		check(b.t, err)
	}
}
