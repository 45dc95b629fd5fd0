//go:build real && linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// TestRealPackages builds the last commit in each way that it is shipped,
// deletes the checkout, and uses each binary.
func TestRealPackages(t *testing.T) {
	goreleaser, uv, claude := probetest.Real(t, "goreleaser"), probetest.Real(t, "uv"), probetest.Real(t, "claude")
	scratch := t.TempDir()
	clone, out := filepath.Join(scratch, "clone"), filepath.Join(scratch, "out")
	run := builder(t, scratch)
	run(scratch, "git", "clone", "--quiet", "file://"+probetest.Repository(), clone)
	run(clone, "env", "GOBIN="+filepath.Join(out, "go"), "go", "install", "./cmd/lcp-configure")
	run(clone, goreleaser, "release", "--snapshot", "--clean")

	dist := filepath.Join(clone, "dist")
	sums := run(dist, "sha256sum", "--check", "checksums.txt")
	for _, name := range []string{
		"linux_arm64.tar.gz", "darwin_arm64.tar.gz", "darwin_amd64.tar.gz", "windows_amd64.zip", "linux_amd64.deb",
		"musllinux_1_1_x86_64.whl", "musllinux_1_1_aarch64.whl", "macosx_12_0_x86_64.whl", "macosx_12_0_arm64.whl",
		"win_amd64.whl", "win_arm64.whl",
	} {
		if !strings.Contains(sums, name+": OK") {
			t.Errorf("no checksum for %s in\n%s", name, sums)
		}
	}
	run(dist, "sh", "-c", `mkdir "$1/archive" && tar -xf *_linux_$2.tar.gz -C "$1/archive" && dpkg-deb -x *_$2.deb "$1/deb"`, "sh", out, runtime.GOARCH)
	run(out, "ls", "deb/usr/share/man/man1/lcp-configure-doctor.1", "deb/usr/share/bash-completion/completions/lcp-configure", "archive/man/lcp-configure.1")
	// uv picks each platform's wheel from the folder, as it would from an index.
	for folder, platform := range map[string]string{
		"wheel": "", "musl-amd64": "x86_64-unknown-linux-musl", "musl-arm64": "aarch64-unknown-linux-musl",
		"glibc-amd64": "x86_64-unknown-linux-gnu", "glibc-arm64": "aarch64-unknown-linux-gnu",
		"macos-amd64": "x86_64-apple-darwin", "macos-arm64": "aarch64-apple-darwin",
		"windows-amd64": "x86_64-pc-windows-msvc", "windows-arm64": "aarch64-pc-windows-msvc",
	} {
		install := []string{uv, "pip", "install", "--offline", "--no-index", "--find-links", dist, "--python", probetest.BasePython(t)}
		if platform != "" {
			install = append(install, "--python-platform", platform)
		}
		run(out, append(install, "--target", folder, "lcp-configure")...)
	}
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	for _, folder := range []string{"go", "archive", "deb/usr/bin", "wheel/bin"} {
		t.Run(folder, func(t *testing.T) { use(t, filepath.Join(out, folder, "lcp-configure"), claude) })
	}
}

// builder runs build tools with a scratch home folder, on the modules that are already here.
func builder(t *testing.T, home string) func(dir string, argv ...string) string {
	t.Helper()
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GOPROXY=off", "GOTOOLCHAIN=local"}
	run := func(dir string, env []string, argv ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = dir, env
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%q: %v\n%s", argv, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		env = append(env, name+"="+run("", nil, "go", "env", name))
	}
	run(home, env, "go", "telemetry", "off")
	return func(dir string, argv ...string) string { return run(dir, env, argv...) }
}

func use(t *testing.T, binary, claude string) {
	box := probetest.New(t)
	box.GlobalLCP(probetest.LCP{})
	box.Venv(".venv").Install("demo", "1.4")
	box.Write(".lcp-config.json", `{"scan_python": "gone/bin/python"}`)
	box.Link(claude)

	box.Output(binary, "--non-interactive", "--unset", "scan_python")
	if got := box.Connect(box.Program(binary, "serve")).Resolve("demo"); got.Get("version").Str != "1.4" {
		t.Errorf("resolved %s", got.Raw)
	}
	offline := func(argv ...string) string {
		cmd := box.Program(argv[0], argv[1:]...)
		box.Isolate(cmd)
		result := box.Finish(cmd)
		if result.Code != 0 {
			t.Fatalf("%q: %+v", argv, result)
		}
		return result.Stdout
	}
	offline(binary, "plugin", "install")
	if plugins := offline("claude", "plugin", "list", "--json"); !gjson.Get(plugins, `#(id=="lcp@lcp-configure").enabled`).Bool() {
		t.Errorf("the plugins are %s", plugins)
	}
}
