package probetest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"lcp-configure/probe/probetest"
)

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%s", want, got)
		}
	}
}

func serve(box *probetest.Sandbox, flags ...string) *probetest.Client {
	return box.Connect(box.Program("lcp", append([]string{"serve-all"}, flags...)...))
}

func TestReleasesDifferOnTheCommandLine(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		release probetest.Release
		args    string
		code    int
		want    string
	}{
		{probetest.V2, "-m lcp --version", 0, "lcp, version 2.0.1\n"},
		{probetest.V2, "-m lcp serve-all --help", 0, "--scan-python"},
		{probetest.V2, "-m lcp serve-all --scan-timeout 60s", 2, "not a valid float"},
		{probetest.V1, "-m lcp serve-all --scan-python x", 2, "Error: No such option '--scan-python'."},
		{probetest.V101, "-m lcp --version", 1, "No module named lcp.__main__"},
		{probetest.V101, ".venv/bin/lcp --version", 0, "lcp, version 0.1.0\n"},
		{probetest.V101, ".venv/bin/lcp serve-all --expose x", 2, "No such option '--expose'"},
	} {
		t.Run(string(tt.release)+" "+tt.args, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			venv := box.Venv(".venv")
			venv.InstallLCP(probetest.LCP{Release: tt.release})
			got := box.Finish(box.Program(venv.Python, strings.Fields(tt.args)...))
			if got.Code != tt.code {
				t.Errorf("exit code %d, want %d", got.Code, tt.code)
			}
			contains(t, got.Stdout+got.Stderr, tt.want)
		})
	}
}

func TestTheOfficialClientConnectsInBothEras(t *testing.T) {
	t.Parallel()
	for version, modern := range map[string]bool{"2025-11-25": false, "2026-07-28": true} {
		box := probetest.New(t)
		box.GlobalLCP(probetest.LCP{Modern: modern})
		client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
		session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: box.Program("lcp", "serve-all")}, nil)
		if err != nil {
			t.Fatal(err)
		}
		contains(t, session.InitializeResult().ProtocolVersion, version)
		if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 4 {
			t.Errorf("tools = %v, %v; want four", list, err)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "resolve_library", Arguments: probetest.Object{"name": "click"}})
		if err != nil {
			t.Fatal(err)
		}
		contains(t, fmt.Sprint(result.StructuredContent), "version:8.5.0")
		session.Close()
	}
}

func TestTheCacheLeaksBetweenEnvironments(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	venv := box.Venv(".venv")
	venv.Install("demo", "1.0")
	contains(t, serve(box).Resolve("demo").Raw, "not importable by the scan interpreter")
	contains(t, serve(box, "--scan-python", venv.Python).Resolve("demo").Raw, `"version":"1.0"`, `"source":"scan"`)
	venv.Install("demo", "2.0")
	contains(t, serve(box, "--scan-python", venv.Python).Resolve("demo").Raw, `"version":"1.0"`, `"source":"cache"`, `"version_mismatch":true`)
	contains(t, serve(box, "--scan-python", venv.Python, "--no-cache").Resolve("demo").Raw, `"version":"2.0"`)
}

func TestScanFailuresNameTheirCause(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Write("crashes.py", "raise RuntimeError('no')")
	box.Write("noisy.py", "import os; os.write(1, b'hello')")
	client := serve(box, "--expose", "crashes", "--expose", "noisy")
	contains(t, client.Resolve("crashes").Raw, "resolve_failed", "failed (exit code 4, interpreter: ")
	contains(t, client.Resolve("noisy").Raw, "produced invalid scan data")
	contains(t, client.Resolve("json").Raw, "library_not_exposed", `"exposed":["crashes","noisy"]`)
	contains(t, serve(box, "--scan-python", "gone/python").Resolve("json").Raw, "scan interpreter not found: gone/python")
	contains(t, serve(box, "--scan-python", box.Home).Resolve("json").Raw, "could not spawn the scan subprocess")
	contains(t, serve(box, "--scan-timeout", "0").Resolve("json").Raw, "timed out after 0s")
}

func TestTheRegistryHidesAFailedScan(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Write("registry/manifests/python/m/my-lib/latest.json", `{"manifest":"3.lcp.json.gz"}`)
	box.Write("registry/manifests/python/m/my-lib/3.lcp.json.gz",
		`{"manifest":{"library":{"name":"my_lib","version":"3","language":"python"}},"symbols":{}}`)
	registry := httptest.NewServer(http.FileServer(http.Dir(box.Path("registry"))))
	defer registry.Close()
	client := serve(box, "--registry", registry.URL)
	contains(t, client.Resolve("my_lib").Raw, `"source":"registry"`)
	contains(t, client.Resolve("other").Raw, "(registry fetch also failed: "+registry.URL+")")
}

func TestProjectFilesAndMissingDependenciesBreakIt(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.GlobalLCP(probetest.LCP{Release: probetest.V1})
	stderr := func(program string, args ...string) string { return box.Finish(box.Program(program, args...)).Stderr }
	box.Write("click.py", "")
	contains(t, stderr(venv.Python, "-m", "lcp", "--version"), "module 'click' has no attribute 'command'")
	box.Write(".env", "FASTMCP_LOG_LEVEL=loud\n")
	contains(t, stderr("lcp", "--version"), "ValidationError: 1 validation error for Settings")
	box.Write(".env", "FASTMCP_TRANSPORT=http\n")
	client := box.Dial(box.Program("lcp", "serve-all"))
	probetest.Eventually(t, "the http notice", func() bool { return strings.Contains(client.Stderr(), "Uvicorn running") })
	box.Setenv("FASTMCP_ENV_FILE", "/dev/null")
	contains(t, serve(box).Resolve("click").Raw, `"status":"loaded"`)
	venv.Uninstall("fastmcp")
	contains(t, stderr("lcp", "--version"), "No module named 'fastmcp'")
}

func TestAFatalPreloadEndsOnlyTheOldRelease(t *testing.T) {
	t.Parallel()
	for release, code := range map[probetest.Release]int{probetest.V1: 7, probetest.V2: 0} {
		box := probetest.New(t)
		box.GlobalLCP(probetest.LCP{Release: release}).InstallPackage(probetest.Package{Name: "fatal", Source: "raise SystemExit(7)"})
		if got := box.Finish(box.Program("lcp", "serve-all", "--preload", "fatal")); got.Code != code {
			t.Errorf("%s: %+v, want exit code %d", release, got, code)
		}
	}
}

func TestStagedFaultsAndTheLog(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.GlobalLCP(probetest.LCP{Exit: 3, Stderr: "boom"})
	box.Output("lcp", "--version")
	if got := box.Finish(box.Program("lcp", "serve-all")); got != (probetest.Result{Stderr: "boom", Code: 3}) {
		t.Errorf("got %+v", got)
	}

	gate := filepath.Join(box.Root, "gate")
	venv.ChangeLCP(probetest.LCP{Stubborn: true, WaitFor: gate, Noise: "corp", TestTools: true, Instructions: "Changed."})
	box.Setenv("FASTMCP_TRANSPORT", "stdio")
	cmd := box.Program("lcp", "serve-all", "--no-cache")
	client := box.Dial(cmd)
	probetest.Eventually(t, "the child", func() bool { s := venv.Servers(); return len(s) == 2 && s[1].Child != 0 })
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	box.Write(gate, "")
	const ping = `{"jsonrpc":"2.0","id":"p","method":"ping"}`
	client.Send(ping)
	contains(t, client.Receive(), `corp{"jsonrpc":"2.0","id":"p"`)
	contains(t, client.Initialize().Raw, `"instructions":"Changed."`)
	contains(t, client.Call("test_bytes", probetest.Object{"n": 3}).Raw, `"text":"xxx"`)

	last := venv.Starts()[2]
	if last.PID != cmd.Process.Pid || last.Dir != box.Project || last.Env["FASTMCP_TRANSPORT"] != "stdio" ||
		!slices.Equal(last.Args, cmd.Args[1:]) || len(last.Messages) != 4 || last.Messages[0] != ping {
		t.Errorf("logged %+v", last)
	}
}
