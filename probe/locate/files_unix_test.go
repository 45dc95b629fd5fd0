//go:build unix

package locate_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// A regression here hangs until the test binary's deadline.
func TestPipesAndHugeFilesAreSkipped(t *testing.T) {
	t.Parallel()
	m := newMachine(t, host.Linux, files{"venv": "venv", ".pixi/x": "", "pixi.lock": "", "mise.toml": "", "~/.pyenv/versions/x": ""}, nil)
	for name := range strings.FieldsSeq(".venv pyproject.toml Pipfile .pdm-python .envrc environment.yml .python-version .pixi/envs") {
		must(t, syscall.Mkfifo(m.path(name), 0o600))
	}
	must(t, os.Truncate(m.path("mise.toml"), 1<<32))
	p := locate.Find(m.Host, m.project)
	m.samePaths("environments", roots(p.Envs), "venv")
	reasons := map[string]string{}
	for _, skip := range p.Skipped {
		reasons[skip.Path] = skip.Reason
	}
	if reasons[m.path("Pipfile")] != "not a regular file" || reasons[m.path("mise.toml")] != "larger than 1 MiB" {
		t.Errorf("skipped %v", p.Skipped)
	}
	if _, err := locate.ReadScript(m.Host, m.path("Pipfile")); err == nil {
		t.Error("a pipe was read as a script")
	}
}

func TestUnreadableFoldersAreSkipped(t *testing.T) {
	t.Parallel()
	if os.Geteuid() == 0 {
		t.Skip("root can read any folder")
	}
	m := newMachine(t, host.Linux, files{"api/.venv": "venv", "locked/x": ""}, nil)
	must(t, os.Chmod(m.path("locked"), 0))
	t.Cleanup(func() { must(t, os.Chmod(m.path("locked"), 0o755)) })
	p := locate.Find(m.Host, m.project)
	m.samePaths("environments", roots(p.Envs), "api/.venv")
	if len(p.Skipped) != 1 || p.Skipped[0] != (locate.Skip{Path: m.path("locked"), Reason: "permission denied"}) {
		t.Errorf("skipped %v", p.Skipped)
	}
}

func TestAnUnreadableVirtualenvIsAFaultUnlessAnotherWorks(t *testing.T) {
	t.Parallel()
	if os.Geteuid() == 0 {
		t.Skip("root can read any folder")
	}
	m := newMachine(t, host.Linux, files{".venv": "venv"}, nil)
	must(t, os.Chmod(m.path(".venv"), 0))
	t.Cleanup(func() { must(t, os.Chmod(m.path(".venv"), 0o755)) })
	if p := locate.Find(m.Host, m.project); p.Fault == nil || p.Fault.Path != m.path(".venv") {
		t.Errorf("fault %v", p.Fault)
	}
	m.add(files{"venv": "venv"})
	if p := locate.Find(m.Host, m.project); p.Own == nil || p.Own.Root != m.path("venv") {
		t.Errorf("own %v, fault %v", p.Own, p.Fault)
	}
}

func TestAVirtualenvInASharedFolderIsIgnored(t *testing.T) {
	t.Parallel()
	m := newMachine(t, host.Linux, files{"../.venv": "venv"}, nil)
	must(t, os.Chmod(m.path(".."), 0o777|os.ModeSticky))
	m.samePaths("environments", roots(locate.Find(m.Host, m.project).Envs))
}
