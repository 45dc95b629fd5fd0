package doctor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
)

func TestAnInstallReplacesOnlyLCPsOwnScript(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, tool := range []string{"uv", "pipx"} {
		w.Script(filepath.Join(w.Bin, tool), "exit 1")
	}
	lines := func() (all string) {
		for _, install := range doctor.Installs(w.survey(), probe.Outcome{}) {
			all += install.Line(host.Linux) + "\n"
		}
		return all
	}
	program := w.Script(w.home(".local/bin/lcp"), "echo Linear Chain Parser 3")
	if got := lines(); strings.Contains(got, "--force") || strings.Contains(got, "uv tool") || !strings.Contains(got, "uv venv") {
		t.Errorf("beside the user's program:\n%s", got)
	}
	w.remove(program)
	w.must(os.Symlink(w.home("gone/lcp"), program))
	if got := lines(); !strings.Contains(got, "uv tool install --force lcp") {
		t.Errorf("beside a dead link:\n%s", got)
	}
}

func TestAnInstallIntoTheProjectKeepsItsPins(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var pins string
	for n := range 9 {
		w.venv.Install(fmt.Sprint("lib", n), "1.0")
		pins += fmt.Sprintf("lib%d==1.0\n", n)
	}
	w.Write("requirements/base.txt", pins)
	inProject := func() []doctor.Install {
		return slices.DeleteFunc(doctor.Installs(w.survey(), probe.Outcome{}), func(i doctor.Install) bool { return !i.InProject })
	}
	argv := inProject()[0].Commands[0]
	if argv[len(argv)-2] != "--requirement" || w.Read(argv[len(argv)-1]) != pins {
		t.Errorf("got %q", argv)
	}
	w.venv.InstallLCP(lcp1)
	w.Write("requirements/dev.txt", "lcp==1.0.2\n")
	if got := inProject(); len(got) > 0 {
		t.Errorf("a pinned lcp would be upgraded: %+v", got)
	}
}
