package install_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/probe"
	"lcp-configure/probe/install"
	"lcp-configure/probe/probetest"
)

func TestAnInstallReplacesOnlyLCPsOwnScript(t *testing.T) {
	t.Parallel()
	w := probetest.New(t)
	for _, tool := range []string{"uv", "pipx"} {
		w.Script(filepath.Join(w.Bin, tool), "exit 1")
	}
	lines := func() (all string) {
		for _, plan := range plans(w) {
			all += plan.Script.Line(host.Linux) + "\n"
		}
		return all
	}
	program := w.Script(filepath.Join(w.Home, ".local/bin/lcp"), "echo Linear Chain Parser 3")
	if got := lines(); strings.Contains(got, "--force") || strings.Contains(got, "uv tool") || !strings.Contains(got, "uv venv") {
		t.Errorf("beside the user's program:\n%s", got)
	}
	if err := errors.Join(os.Remove(program), os.Symlink(filepath.Join(w.Home, "gone/lcp"), program)); err != nil {
		t.Fatal(err)
	}
	if got := lines(); !strings.Contains(got, "uv tool install --force lcp") {
		t.Errorf("beside a dead link:\n%s", got)
	}
}

func TestAnInstallIntoTheProjectKeepsItsPins(t *testing.T) {
	t.Parallel()
	w := probetest.New(t)
	venv := w.Venv(".venv")
	var pins strings.Builder
	for n := range 9 {
		venv.Install(fmt.Sprint("lib", n), "1.0")
		fmt.Fprintf(&pins, "lib%d==1.0\n", n)
	}
	w.Write("requirements/base.txt", pins.String())
	inProject := func() []install.Plan {
		return slices.DeleteFunc(plans(w), func(i install.Plan) bool { return !i.InProject })
	}
	argv := inProject()[0].Script[0].Argv
	if argv[len(argv)-2] != "--requirement" || w.Read(argv[len(argv)-1]) != pins.String() {
		t.Errorf("got %q", argv)
	}
	venv.InstallLCP(probetest.LCP{Release: probetest.V1})
	w.Write("requirements/dev.txt", "lcp==1.0.2\n")
	if got := inProject(); len(got) > 0 {
		t.Errorf("a pinned lcp would be upgraded: %+v", got)
	}
}

func plans(box *probetest.Sandbox) []install.Plan {
	return install.Planner{Survey: probe.Discover(probe.Request{Host: box.Host(), Dir: box.Project})}.Plans()
}
