package plugin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/plugin"
	"lcp-configure/probe/probetest"
)

var repositoryShim = filepath.Join(probetest.Repository(), plugin.ShimFile)

func shim(box *probetest.Sandbox, input string, args ...string) probetest.Result {
	cmd := box.Program("/bin/sh", append([]string{repositoryShim}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	return box.Finish(cmd)
}

// sandboxWithoutBinary has no lcp-configure anywhere that the shim looks.
func sandboxWithoutBinary(t *testing.T) *probetest.Sandbox {
	t.Helper()
	t.Parallel()
	for _, dir := range []string{"/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/local/bin", "/usr/bin"} {
		if _, err := exec.LookPath(filepath.Join(dir, "lcp-configure")); err == nil {
			t.Skipf("lcp-configure is installed in %s", dir)
		}
	}
	return probetest.New(t)
}

func fakeBinary(box *probetest.Sandbox, dir string) string {
	return box.Script(filepath.Join(dir, "lcp-configure"), `printf '%s|' "$0" "$@"`)
}

func TestShimFindsTheBinaryInOrder(t *testing.T) {
	box := sandboxWithoutBinary(t)
	recorded := fakeBinary(box, filepath.Join(box.Root, "odd 'place' *"))
	if err := plugin.For(host.Linux, recorded).Write(plugin.Folder(box.Host())); err != nil {
		t.Fatal(err)
	}
	binaries := []string{recorded}
	for _, dir := range []string{box.Bin, box.Home + "/go/bin", box.Home + "/.local/bin", box.Host().DataDir() + "/bin"} {
		binaries = append(binaries, fakeBinary(box, dir))
	}
	for _, want := range binaries {
		if got := shim(box, "", "doctor", "a b", "*"); got.Stdout != want+"|doctor|a b|*|" {
			t.Errorf("want %s, got %+v", want, got)
		}
		_ = os.Remove(want)
	}
}

func TestShimRunsNeitherTheProjectsProgramsNorItself(t *testing.T) {
	box := sandboxWithoutBinary(t)
	fakeBinary(box, box.Project)
	fakeBinary(box, box.Path(".venv/bin"))
	alias, folder := filepath.Join(box.Root, "alias"), plugin.Folder(box.Host())
	if err := os.Symlink(box.Project, alias); err != nil {
		t.Fatal(err)
	}
	if err := plugin.For(host.Linux, "/gone").Write(folder); err != nil {
		t.Fatal(err)
	}
	box.Setenv("PATH", strings.Join([]string{
		"", ".", ".venv/bin", box.Project, box.Path(".venv/bin/"), alias + "/.venv/bin",
		filepath.Dir(repositoryShim), filepath.Dir(filepath.Join(folder, plugin.ShimFile)),
	}, ":"))
	if got := shim(box, "", "doctor"); got.Code != 127 || got.Stdout != "" || !strings.Contains(got.Stderr, "go install") {
		t.Errorf("%+v", got)
	}
}

func TestShimFindsTheBinaryInASessionAtHome(t *testing.T) {
	box := sandboxWithoutBinary(t)
	binary := fakeBinary(box, box.Home+"/go/bin")
	for _, dir := range []string{box.Home, "/"} {
		box.Setenv("CLAUDE_PROJECT_DIR", dir)
		if got := shim(box, "", "serve"); got.Stdout != binary+"|serve|" {
			t.Errorf("in %s: %+v", dir, got)
		}
	}
}

func TestShimWithNoBinaryAnswersEachRequest(t *testing.T) {
	box := sandboxWithoutBinary(t)
	result := shim(box, strings.Join([]string{
		`{"jsonrpc":"2.0","id":"server-discover-probe-1","method":"server/discover"}`,
		`{"method":"initialize","params":{"id":9,"x":[{"id":"no"},"\"id\":7}"]},"jsonrpc":"2.0","id":0}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized","params":{"id":3}}`,
		`{"method":"id","id":9007199254740993}` + "\r",
		`{ "id" : "a\"b\\%s $HOME *,}" , "method": "ping" }`,
		`{"id":null}`, `not json`, `{"id":"cut`, ``,
		`{"id": -1.5e3, "method":"ping"}`,
	}, "\n")+"\n", "serve")
	var ids []string
	for line := range strings.Lines(result.Stdout) {
		if !gjson.Valid(line) || !strings.Contains(gjson.Get(line, "error.message").Str, "go install ./cmd/lcp-configure") {
			t.Errorf("answered %s", line)
		}
		ids = append(ids, gjson.Get(line, "id").Raw)
	}
	if diff := cmp.Diff([]string{`"server-discover-probe-1"`, `0`, `9007199254740993`, `"a\"b\\%s $HOME *,}"`, `-1.5e3`}, ids); diff != "" {
		t.Error(diff)
	}
}

func TestShimWithNoBinaryBlocksNothing(t *testing.T) {
	box := sandboxWithoutBinary(t)
	if got := shim(box, "{}", "hook", "pre-tool-use"); got != (probetest.Result{}) {
		t.Errorf("%+v", got)
	}
	if got := shim(box, "{}", "hook", "session-start"); got.Code != 0 || !strings.Contains(gjson.Get(got.Stdout, "systemMessage").Str, "go install") {
		t.Errorf("%+v", got)
	}
}
