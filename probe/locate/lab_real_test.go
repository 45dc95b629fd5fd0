//go:build real

package locate_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/locate"
	"lcp-configure/probe/probetest"
)

// lab is a sandbox in which real managers run without a network.
type lab struct {
	*probetest.Sandbox
	t     *testing.T
	wheel string // of the package "demo", which only the project's environment gets
}

func newLab(t *testing.T, programs ...string) lab {
	t.Helper()
	l := lab{Sandbox: probetest.New(t), t: t}
	for _, program := range programs {
		l.Link(probetest.Real(t, program))
	}
	l.Setenv("PATH", l.Bin+":"+filepath.Dir(probetest.BasePython(t))+":/usr/bin:/bin")
	l.wheel = probetest.Wheel(t, filepath.Join(l.Root, "wheels"), probetest.Package{Name: "demo"})
	for name, value := range map[string]string{
		"WHEEL": l.wheel, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": filepath.Dir(l.wheel), "PIP_DISABLE_PIP_VERSION_CHECK": "1",
		"UV_OFFLINE": "1", "UV_NO_INDEX": "1", "UV_FIND_LINKS": filepath.Dir(l.wheel), "PDM_CHECK_UPDATE": "0",
		"MISE_OFFLINE": "1", "MISE_TRUSTED_CONFIG_PATHS": l.Root, "LANG": "C.UTF-8",
	} {
		l.Setenv(name, value)
	}
	l.Write("src/deep/code.py", "")
	return l
}

// sh runs a line in a folder of the project, and returns the last line printed.
func (l lab) sh(dir, line string) string {
	l.t.Helper()
	cmd := l.Program("/bin/sh", "-ec", line)
	cmd.Dir = l.Path(dir)
	l.Isolate(cmd)
	result := l.Finish(cmd)
	if result.Code != 0 {
		l.t.Fatalf("%s: exit %d\n%s%s", line, result.Code, result.Stdout, result.Stderr)
	}
	out := strings.TrimSpace(result.Stdout)
	return out[strings.LastIndexByte(out, '\n')+1:]
}

// condaChannel builds a local channel. Its "python" only hands over to this
// machine's, so the managers lay out real prefixes without a download.
func (l lab) condaChannel() string {
	channel := filepath.Join(l.Root, "channel")
	l.Output(probetest.BasePython(l.t), filepath.Join(probetest.Repository(), "probe/locate/testdata/conda_channel.py"), channel, condaPlatform())
	return "file://" + channel
}

func condaPlatform() string {
	return map[string]string{
		"linux/amd64": "linux-64", "linux/arm64": "linux-aarch64", "darwin/amd64": "osx-64", "darwin/arm64": "osx-arm64",
	}[runtime.GOOS+"/"+runtime.GOARCH]
}

// checkChoice checks that we choose what the manager reports, from two folders, with
// another project's environment activated, and that looking changes nothing.
func (l lab) checkChoice(dir, ask string, manager locate.Manager) locate.Env {
	l.t.Helper()
	stale := filepath.Join(l.Root, "stale")
	if _, err := os.Stat(stale); err != nil {
		l.Venv(stale)
	}
	before := probetest.Snapshot(l.t, l.Project)
	chosen := locate.Find(l.Host().With("VIRTUAL_ENV", stale), l.Path(dir))
	deep := locate.Find(l.Host(), l.Path("src/deep"))
	if diff := cmp.Diff(before, probetest.Snapshot(l.t, l.Project)); diff != "" {
		l.t.Errorf("looking changed the project:\n%s", diff)
	}
	reported := l.sh(dir, ask)
	for _, p := range []locate.Project{chosen, deep} {
		if p.Own == nil {
			l.t.Fatalf("from %s: no environment; the manager reports %s\nfault %+v, skipped %v", p.Dir, reported, p.Fault, p.Skipped)
		}
		if !locate.SameEnv(*p.Own, locate.Inspect(l.Host(), reported)) || p.Own.Manager != manager || len(p.Rivals)+len(p.Skipped) > 0 {
			l.t.Fatalf("from %s: chose %+v\nrivals %v, skipped %v\nthe manager reports %s", p.Dir, *p.Own, p.Rivals, p.Skipped, reported)
		}
	}
	actual := l.sh(dir, safetext.Command(host.Linux, chosen.Own.Python, "-c", "import platform; print(platform.python_version())"))
	if !strings.HasPrefix(actual+".", chosen.Own.Version+".") {
		l.t.Errorf("the files gave version %q, and it is %s", chosen.Own.Version, actual)
	}
	return *chosen.Own
}

// checkBinary checks the whole program: with lcp installed elsewhere and no config,
// it lists the environment, plans to scan it, and leaves the project alone.
func (l lab) checkBinary(dir string, own locate.Env) {
	l.t.Helper()
	l.GlobalLCP(probetest.LCP{})
	before := probetest.Snapshot(l.t, l.Project)
	listed := l.Run("discover", "--json", "--project", l.Path(dir))
	if got := gjson.Get(listed.Stdout, "interpreters.0.python").Str; got != own.Python {
		l.t.Errorf("discover lists %q first, want %s\n%s", got, own.Python, listed.Stderr)
	}
	planned := l.Run("serve", "--dry-run", "--json", "--project", l.Path(dir))
	var argv []string
	for _, arg := range gjson.Get(planned.Stdout, "argv").Array() {
		argv = append(argv, arg.Str)
	}
	if i := slices.Index(argv, own.Python); i < 1 || argv[i-1] != "--scan-python" {
		l.t.Errorf("serve would run %q, want it to scan %s\n%s", argv, own.Python, planned.Stderr)
	}
	if diff := cmp.Diff(before, probetest.Snapshot(l.t, l.Project)); diff != "" {
		l.t.Errorf("the program changed the project:\n%s", diff)
	}
}

// repair expects a fault, and pastes its fix in a sub-folder, with other environments activated that must not change.
func (l lab) repair(dir string, kind locate.FaultKind) {
	l.t.Helper()
	p := locate.Find(l.Host(), l.Path(dir))
	if p.Own != nil || p.Fault == nil || p.Fault.Kind != kind {
		l.t.Fatalf("want a %s fault, got own %+v, fault %+v", kind, p.Own, p.Fault)
	}
	others := filepath.Join(l.Root, "others")
	if !host.Exists(others) {
		l.Venv(filepath.Join(others, "venv"))
		l.Venv(filepath.Join(others, "conda"))
	}
	before := probetest.Snapshot(l.t, others)
	activate := safetext.Command(host.Linux, "export", "VIRTUAL_ENV="+others+"/venv", "CONDA_PREFIX="+others+"/conda", "CONDA_DEFAULT_ENV=other")
	l.sh("src/deep", activate+"; "+p.Fault.Repair.Line(host.Linux))
	if diff := cmp.Diff(before, probetest.Snapshot(l.t, others)); diff != "" {
		l.t.Errorf("%s changed an activated environment:\n%s", p.Fault.Repair.Line(host.Linux), diff)
	}
}
