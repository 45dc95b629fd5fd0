package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

func TestServeDryRunPrintsTheCommandLine(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv, global := box.Venv(".venv"), box.GlobalLCP(probetest.LCP{})
	box.Write(".lcp.json", `{"command": "/gone/lcp", "expose": ["demo"], "registries": ["https://example.com/r"]}`)
	before := probetest.Snapshot(t, box.Project)

	plain, document := box.Run("serve", "--dry-run"), box.Run("serve", "--dry-run", "--json")
	var argv []string
	for _, word := range gjson.Get(document.Stdout, "argv").Array() {
		argv = append(argv, word.Str)
	}
	want := box.Bin + "/lcp serve-all --registry https://example.com/r --expose demo --scan-python " + venv.Python + " --no-cache"
	if !strings.HasPrefix(strings.Join(argv, " "), want) || !strings.HasPrefix(strings.ReplaceAll(plain.Stdout, "'", ""), want) {
		t.Errorf("want %s\n got %s and %s", want, plain.Stdout, document.Stdout)
	}
	if plain.Code != 0 || strings.Count(plain.Stderr, "deprecated") != 1 || !strings.Contains(plain.Stderr, "passed over /gone/lcp") {
		t.Errorf("exit %d, with stderr:\n%s", plain.Code, plain.Stderr)
	}
	for _, folder := range []string{"scans", "starts", "handshakes"} {
		if _, err := os.Stat(filepath.Join(box.Host().CacheDir(), folder)); err == nil {
			t.Errorf("a dry run made the %s folder", folder)
		}
	}
	probes := len(global.Starts())
	if box.Run("serve", "--dry-run"); len(global.Starts()) > probes || len(global.Servers()) > 0 {
		t.Errorf("a dry run asked lcp again or started a server: %+v", global.Starts())
	}
	if diff := cmp.Diff(before, probetest.Snapshot(t, box.Project)); diff != "" {
		t.Error(diff)
	}
}

func TestServeDryRunNeverDownloads(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Venv(".venv")
	pipx := box.Script(box.Bin+"/pipx", "touch downloaded")
	result := box.Run("serve", "--dry-run")
	if result.Code != 0 || !strings.HasPrefix(result.Stdout, pipx+" run lcp serve-all") || !strings.Contains(result.Stderr, "would download") {
		t.Errorf("got %+v", result)
	}
	if _, err := os.Stat(box.Path("downloaded")); err == nil {
		t.Error("pipx was run")
	}
}

func TestServeWithNoLauncherSaysWhatItTried(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.Venv(".venv")
	box.Write(".lcp-config.json", `{"command": "/gone/lcp"}`)
	for _, args := range [][]string{{"serve"}, {"serve", "--exec"}, {"serve", "--dry-run"}} {
		result := box.Run(args...)
		for _, part := range []string{"/gone/lcp", "no such file", "No module named lcp", "install"} {
			if result.Code != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, part) {
				t.Errorf("%v: want exit 1 and %q on stderr, got %+v", args, part, result)
			}
		}
	}
}

func TestServeExecBecomesTheServer(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.Venv(".venv")
	venv.InstallLCP(probetest.LCP{Release: probetest.V1})
	venv.Install("demo", "1.0")
	box.Write(".lcp-config.json", fmt.Sprintf(`{"python": %q}`, venv.Python)) // 1.0.2 has no --scan-python
	cmd := box.Command("serve", "--exec")
	if resolved := box.Connect(cmd).Resolve("demo"); resolved.Get("version").Str != "1.0" {
		t.Errorf("got %s", resolved.Raw)
	}
	if servers := venv.Servers(); servers[len(servers)-1].PID != cmd.Process.Pid {
		t.Errorf("the server is not process %d: %+v", cmd.Process.Pid, servers)
	}
}
