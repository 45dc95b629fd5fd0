package self

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/probe/probetest"
)

func TestIsTemporary(t *testing.T) {
	t.Parallel()
	hosttest.NeedsPOSIX(t, "/tmp")
	h := host.New(host.Linux, []string{"HOME=/home/ada", "TMPDIR=/scratch"})
	for path, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/lcp-configure":                   true,
		"/home/ada/.cache/go-build/ab/cd-d/lcp-configure":           true,
		"/cache/ab/" + strings.Repeat("a", 64) + "-d/lcp-configure": true,
		"/tmp/unpacked/lcp-configure":                               true,
		"/scratch/lcp-configure":                                    true,
		"/home/ada/go/bin/lcp-configure":                            false,
		"/home/ada/go-builder/bin/lcp-configure":                    false,
		"/tmpfs/lcp-configure":                                      false,
	} {
		if got := isTemporary(h, path); got != want {
			t.Errorf("isTemporary(%s) = %v", path, got)
		}
	}
}

func TestTemporaryBinaryIsCopiedAndRefreshed(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	for _, word := range []string{"first", "second"} {
		running := box.Script(filepath.Join(box.Root, "go-build1", "exe", Name), "echo "+word)
		path, err := copyIfTemporary(box.Host(), running)
		if err != nil || path != Copy(box.Host()) || os.Remove(running) != nil {
			t.Fatalf("kept at %s: %v", path, err)
		}
		if said := box.Output(path); said != word {
			t.Errorf("the copy says %q, want %q", said, word)
		}
	}
}

func TestLinkOnPathIsPreferredToItsTarget(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	running := box.Script(filepath.Join(box.Root, "Cellar", "1.0", Name), "true")
	other := box.Script(filepath.Join(box.Root, "other", Name), "false")
	box.Setenv("PATH", filepath.Dir(other)+":"+box.Bin)
	if got := stablePath(box.Host(), running); got != running {
		t.Errorf("with no link: %s", got)
	}
	if link := box.Link(running); stablePath(box.Host(), running) != link {
		t.Errorf("with a link: %s", stablePath(box.Host(), running))
	}
}

func TestOnlyARunnersEnvironmentIsTemporary(t *testing.T) {
	t.Parallel()
	box := probetest.Portable(t)
	box.Write(filepath.Join(box.Root, "cache", "CACHEDIR.TAG"), "")
	for environment, temporary := range map[string]bool{"cache/archive-v0/abc": true, "cache/abc": true, "tools/lcp-configure": false} {
		root := filepath.Join(box.Root, environment)
		box.Write(filepath.Join(root, "CACHEDIR.TAG"), "")
		box.Write(filepath.Join(root, "pyvenv.cfg"), "")
		running := box.Script(filepath.Join(root, "bin", Name), "true")
		h := box.Host().With("PATH", filepath.Dir(running)+":"+box.Bin)
		if got := stablePath(h, running); (got == Copy(h)) != temporary {
			t.Errorf("%s: the stable path is %s", environment, got)
		}
		if got := withoutRunnerPath(h, running).Getenv("PATH"); (got == box.Bin) != temporary {
			t.Errorf("%s: PATH is %s", environment, got)
		}
	}
}
