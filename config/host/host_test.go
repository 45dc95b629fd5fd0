package host_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
)

func TestVariables(t *testing.T) {
	original := host.New(host.Linux, []string{"A=1", "AB=2", "A=3"})
	changed := original.With("A", "4").Without("AB")
	if original.Getenv("A") != "3" || original.Getenv("a") != "" || !slices.Equal(changed.Environ(), []string{"A=4"}) {
		t.Errorf("original %q, changed %q", original.Environ(), changed.Environ())
	}
	if got := host.New(host.Windows, []string{"Path=x"}).Getenv("PATH"); got != "x" {
		t.Errorf("Windows names ignore case, got %q", got)
	}
}

func TestOwnFolders(t *testing.T) {
	root := hosttest.Path
	home := "HOME=" + root("/h")
	for _, c := range []struct {
		system      host.OS
		variables   []string
		cache, data string
	}{
		{host.Linux, []string{home}, root("/h/.cache/lcp-configure"), root("/h/.local/share/lcp-configure")},
		{
			host.Linux,
			[]string{home, "XDG_CACHE_HOME=" + root("/c"), "XDG_DATA_HOME=relative"},
			root("/c/lcp-configure"), root("/h/.local/share/lcp-configure"),
		},
		{host.MacOS, []string{home}, root("/h/Library/Caches/lcp-configure"), root("/h/Library/Application Support/lcp-configure")},
		{host.Windows, []string{"LOCALAPPDATA=" + root("/l")}, root("/l/lcp-configure/cache"), root("/l/lcp-configure")},
		{host.Linux, nil, filepath.Join(os.DevNull, ".cache/lcp-configure"), filepath.Join(os.DevNull, ".local/share/lcp-configure")},
	} {
		if h := host.New(c.system, c.variables); h.CacheDir() != c.cache || h.DataDir() != c.data {
			t.Errorf("%v: got %s and %s", h, h.CacheDir(), h.DataDir())
		}
	}
}

func TestLookPathSkipsRelativeFoldersAndPlainFiles(t *testing.T) {
	hosttest.NeedsPOSIX(t, "the executable bit")
	here, plain, runnable := t.TempDir(), t.TempDir(), t.TempDir()
	for dir, mode := range map[string]os.FileMode{here: 0o755, plain: 0o644, runnable: 0o755} {
		if err := os.WriteFile(filepath.Join(dir, "lcp"), nil, mode); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(here)
	got, _ := host.New(host.Linux, []string{"PATH=.::" + plain + ":" + runnable}).LookPath("lcp")
	if want := filepath.Join(runnable, "lcp"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkIntoARepositoryCountsAsItsTarget(t *testing.T) {
	root := host.RealPath(t.TempDir())
	repository, link := filepath.Join(root, "repository"), filepath.Join(root, "link")
	sub := filepath.Join(repository, "sub")
	if err := errors.Join(os.MkdirAll(sub, 0o755), os.Mkdir(filepath.Join(repository, ".git"), 0o755)); err != nil {
		t.Fatal(err)
	}
	hosttest.Symlink(t, sub, link)
	if got, found := host.UpToRepository(link); !found || !slices.Equal(got, []string{sub, repository}) {
		t.Errorf("got %q", got)
	}
}

func TestCanonicalResolvesTheLinksAboveAMissingFolder(t *testing.T) {
	folder, link := host.Canonical(t.TempDir()), filepath.Join(t.TempDir(), "link")
	hosttest.Symlink(t, folder, link)
	for _, below := range []string{"", "gone", "gone/too"} {
		if got, want := host.Canonical(link+"/"+below), filepath.Join(folder, below); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCanonicalTakesTheCaseFromTheDisk(t *testing.T) {
	folder := filepath.Join(host.Canonical(t.TempDir()), "My Project")
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, spelling := range []string{strings.ToLower(folder), strings.ToUpper(folder), filepath.ToSlash(folder) + "/"} {
		if got := host.Canonical(spelling); (got == folder) != host.SameFile(spelling, folder) {
			t.Errorf("%s became %s", spelling, got)
		}
	}
}

func TestTheCallersShell(t *testing.T) {
	const (
		system     = `PSModulePath=C:\Program Files\WindowsPowerShell\Modules;C:\WINDOWS\system32\WindowsPowerShell\v1.0\Modules`
		powerShell = system + `;C:\Users\jo\Documents\PowerShell\Modules`
	)
	for _, c := range []struct {
		variables []string
		want      host.Shell
	}{
		{[]string{system}, host.AnyWindowsShell},
		{[]string{system, "PROMPT=$P$G"}, host.Cmd},
		{[]string{system, "MSYSTEM=MINGW64"}, host.GitBash},
		{[]string{powerShell}, host.PowerShell},
		{[]string{powerShell, "PROMPT=$P$G"}, host.AnyWindowsShell},
		{[]string{powerShell, "MSYSTEM=MINGW64"}, host.AnyWindowsShell},
		{[]string{powerShell, "CLAUDECODE=1"}, host.AnyWindowsShell},
	} {
		h := host.New(host.Windows, c.variables)
		if got := h.InCallersShell().With("A", "b").Shell(); got != c.want || h.Shell() != host.AnyWindowsShell {
			t.Errorf("%q: got %s, want %s", c.variables, got, c.want)
		}
	}
	if got := host.New(host.Linux, []string{"PROMPT=%"}).InCallersShell().Shell(); got != host.POSIXShell {
		t.Errorf("on Linux: %s", got)
	}
}
