package self

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"lcp-configure/config/host"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contents lists the text of each file in dir, by name.
func contents(t *testing.T, dir string) (texts []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		texts = append(texts, string(data))
	}
	return texts
}

func TestTheCopyIsReplacedWhileItRuns(t *testing.T) {
	if os.Getenv("SELF_TEST_WAIT") != "" {
		fmt.Println("running")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	home := t.TempDir()
	h := host.New(host.OS(runtime.GOOS), []string{"HOME=" + home, "USERPROFILE=" + home})
	testBinary, err := os.Executable()
	must(t, err)
	program, err := os.ReadFile(testBinary)
	must(t, err)
	must(t, replaceProgram(Copy(h), program, os.Rename))
	client := exec.CommandContext(t.Context(), Copy(h), "-test.run=^TestTheCopyIsReplacedWhileItRuns$")
	client.Env = append(os.Environ(), "SELF_TEST_WAIT=1")
	stdin, inErr := client.StdinPipe()
	stdout, outErr := client.StdoutPipe()
	must(t, errors.Join(inErr, outErr, client.Start()))
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must(t, err)

	newer := filepath.Join(home, "go-build1", Name)
	must(t, errors.Join(os.Mkdir(filepath.Dir(newer), 0o755), os.WriteFile(newer, []byte("newer"), 0o755)))
	kept, err := copyIfTemporary(h, newer)
	must(t, err)
	if !sameBuild(kept, newer) {
		t.Error("the copy is still the old build")
	}

	must(t, errors.Join(stdin.Close(), client.Wait()))
	_, err = copyIfTemporary(h, newer)
	must(t, err)
	if left := contents(t, filepath.Dir(kept)); len(left) != 1 {
		t.Errorf("%d files are left", len(left))
	}
}

func TestReplaceUnderWindowsRules(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		refuse func(from, to string) bool
		fails  bool
		want   []string
	}{
		"the old one runs":       {refuse: func(_, to string) bool { return host.Exists(to) }, want: []string{"new", "old"}},
		"nothing can be renamed": {refuse: func(_, _ string) bool { return true }, fails: true, want: []string{"old"}},
		"the new one cannot move": {
			refuse: func(from, _ string) bool { return strings.HasSuffix(from, stagedSuffix) }, fails: true, want: []string{"old"},
		},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, Name+".exe")
		must(t, os.WriteFile(path, []byte("old"), 0o755))
		err := replaceProgram(path, []byte("new"), func(from, to string) error {
			if test.refuse(from, to) {
				return fs.ErrPermission
			}
			return os.Rename(from, to)
		})
		if got := contents(t, dir); (err != nil) != test.fails || !slices.Equal(got, test.want) || !host.Exists(path) {
			t.Errorf("%s: left %q, with error %v", name, got, err)
		}
	}
}

func TestOnlyLeftoversAreRemoved(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{Name, Name + ".A.old", Name + ".B.new", Name + ".C.new", "other.old"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o755))
	}
	must(t, os.Chtimes(filepath.Join(dir, Name+".B.new"), time.Time{}, time.Now().Add(-2*maxStagedAge)))
	removeLeftovers(filepath.Join(dir, Name))
	if got := contents(t, dir); !slices.Equal(got, []string{Name, Name + ".C.new", "other.old"}) {
		t.Errorf("left %q", got)
	}
}
