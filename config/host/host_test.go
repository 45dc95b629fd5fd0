package host

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestVariables(t *testing.T) {
	original := New(Linux, []string{"A=1", "AB=2", "A=3"})
	changed := original.With("A", "4").Without("AB")
	if original.Getenv("A") != "3" || original.Getenv("a") != "" || !slices.Equal(changed.Environ(), []string{"A=4"}) {
		t.Errorf("original %q, changed %q", original.Environ(), changed.Environ())
	}
	if got := New(Windows, []string{"Path=x"}).Getenv("PATH"); got != "x" {
		t.Errorf("Windows names ignore case, got %q", got)
	}
}

func TestOwnFolders(t *testing.T) {
	for _, c := range []struct {
		host        Host
		cache, data string
	}{
		{New(Linux, []string{"HOME=/h"}), "/h/.cache/lcp-configure", "/h/.local/share/lcp-configure"},
		{New(Linux, []string{"HOME=/h", "XDG_CACHE_HOME=/c", "XDG_DATA_HOME=relative"}), "/c/lcp-configure", "/h/.local/share/lcp-configure"},
		{New(MacOS, []string{"HOME=/h"}), "/h/Library/Caches/lcp-configure", "/h/Library/Application Support/lcp-configure"},
		{New(Windows, []string{"LOCALAPPDATA=/l"}), "/l/lcp-configure/cache", "/l/lcp-configure"},
		{New(Linux, nil), "/dev/null/.cache/lcp-configure", "/dev/null/.local/share/lcp-configure"},
	} {
		if c.host.CacheDir() != c.cache || c.host.DataDir() != c.data {
			t.Errorf("%v: got %s and %s", c.host, c.host.CacheDir(), c.host.DataDir())
		}
	}
}

func TestLookPathSkipsRelativeFoldersAndPlainFiles(t *testing.T) {
	here, plain, runnable := t.TempDir(), t.TempDir(), t.TempDir()
	for dir, mode := range map[string]os.FileMode{here: 0o755, plain: 0o644, runnable: 0o755} {
		if err := os.WriteFile(filepath.Join(dir, "lcp"), nil, mode); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(here)
	got, _ := New(Linux, []string{"PATH=.::" + plain + ":" + runnable}).LookPath("lcp")
	if want := filepath.Join(runnable, "lcp"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkIntoARepositoryCountsAsItsTarget(t *testing.T) {
	root := RealPath(t.TempDir())
	repository, link := filepath.Join(root, "repository"), filepath.Join(root, "link")
	sub := filepath.Join(repository, "sub")
	if err := errors.Join(os.MkdirAll(sub, 0o755), os.Mkdir(filepath.Join(repository, ".git"), 0o755), os.Symlink(sub, link)); err != nil {
		t.Fatal(err)
	}
	if got, found := UpToRepository(link); !found || !slices.Equal(got, []string{sub, repository}) {
		t.Errorf("got %q", got)
	}
}
