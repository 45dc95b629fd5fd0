package trust

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/probetest"
)

// checkoutOn describes a repository on a machine of another system. To such
// a Mac, Linux's /usr/bin/git is Apple's stub.
func checkoutOn(t *testing.T, system host.OS) (*probetest.Sandbox, host.Host) {
	t.Helper()
	t.Parallel()
	if runtime.GOOS != "linux" || host.Exists("/usr/local/bin/git") || !host.Exists("/usr/bin/git") {
		t.Skip("this needs Linux, with git in /usr/bin alone")
	}
	box := probetest.New(t)
	box.Write(".lcp-config.json", "{}")
	box.Write("app.py", "")
	box.Script("lcp", "true")
	box.Commit(".")
	return box, host.New(system, box.Host().Environ()).With("USERPROFILE", box.Home)
}

func TestEveryHoldSaysThatGitIsMissing(t *testing.T) {
	for system, advice := range map[host.OS]string{host.Windows: "winget install Git.Git", host.MacOS: "xcode-select --install"} {
		t.Run(string(system), func(t *testing.T) {
			box, h := checkoutOn(t, system)
			gate, config := NewGate(h, box.Project), box.Path(".lcp-config.json")
			for name, request := range map[string]*Pending{
				"a program":        gate.Program(t.Context(), Subject{Path: box.Path("lcp")}),
				"a named program":  gate.Program(t.Context(), Subject{Path: filepath.Join(box.Bin, "sh"), NamedBy: []string{config}}),
				"a preload":        gate.Module(t.Context(), box.Path("app.py"), config),
				"a global preload": gate.Module(t.Context(), box.Path("app.py"), filepath.Join(box.Home, ".lcp", "config.json")),
				"an entry":         gate.Entry(t.Context(), config, "{}", nil, "git tracks it"),
			} {
				if request == nil || !strings.Contains(request.Reason, "git is not installed") || !strings.Contains(request.Reason, advice) {
					t.Errorf("%s: %+v", name, request)
				}
			}
		})
	}
}

func TestAMacRunsAGitThatIsThere(t *testing.T) {
	for _, name := range []string{"developer tools", "a git later on PATH"} {
		t.Run(name, func(t *testing.T) {
			box, h := checkoutOn(t, host.MacOS)
			git := box.Script(filepath.Join(box.Root, "tools/usr/bin/git"), `exec /usr/bin/git "$@"`)
			if name == "developer tools" {
				h = h.With("DEVELOPER_DIR", filepath.Join(box.Root, "tools"))
			} else {
				h = h.With("PATH", box.Bin+string(os.PathListSeparator)+filepath.Dir(git))
			}
			if request := NewGate(h, box.Project).Program(t.Context(), Subject{Path: box.Path("lcp")}); request == nil || request.Reason != "git tracks lcp" {
				t.Errorf("%+v", request)
			}
		})
	}
}
