//go:build real && unix

package shell_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// withPowerShell returns an environment whose PATH has PowerShell, under the name that it has on Windows.
func withPowerShell(t *testing.T) (powerShell string, environ []string) {
	t.Helper()
	pwsh, err := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("LCP_TOOLS"), "../../.tools"), "bin", "pwsh"))
	if err != nil || !host.Exists(pwsh) {
		if os.Getenv("CI") != "" {
			t.Fatalf("PowerShell is not installed at %s", pwsh)
		}
		t.Skipf("PowerShell is not installed at %s; run .ci/tools", pwsh)
	}
	bin := t.TempDir()
	powerShell = filepath.Join(bin, "powershell")
	wrapper := "#!/bin/sh\nexec " + shell.Run(host.RealPath(pwsh)).Line(host.Linux) + ` "$@"`
	if err := os.WriteFile(powerShell, []byte(wrapper), 0o755); err != nil {
		t.Fatal(err)
	}
	return powerShell, []string{
		"HOME=" + t.TempDir(), "PATH=" + bin + ":/usr/bin:/bin", "LANG=C.UTF-8", "A=a", "B=b",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}
}

func TestRealShellsAgreeOnALineForWindows(t *testing.T) {
	t.Parallel()
	powerShell, environ := withPowerShell(t)
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("ab '\"$`\\;&|()%!^#=@,é’“")
	words := []string{`C:\plain\path`, `C:\R&D (x86)\a b`, `\\server\share\`, "-a.b", "--flag=a.b"}
	for range 30 {
		runes := []rune{'x'}
		for range random.IntN(8) {
			runes = append(runes, letters[random.IntN(len(letters))])
		}
		words = append(words, string(runes))
	}
	start := host.RealPath(t.TempDir())
	dir, value := filepath.Join(start, "it's $5 & 100%"), strings.Join(words, "")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	report := []string{"sh", "-c", `printf '%s\n' "$(pwd -P)" "${A-unset}" "$B"`}
	for name, c := range map[string]struct {
		script shell.Script
		want   string
	}{
		"plain words": {shell.Run(append([]string{"basename", "-a", "--"}, words[:2]...)...), strings.Join(words[:2], "\n") + "\n"},
		"any words":   {shell.Run(append([]string{"env", "echo"}, words...)...), strings.Join(words, " ") + "\n"},
		"a scope, and a failure": {
			shell.Script{
				{Argv: report, Dir: dir, Unset: []string{"A"}, Env: map[string]string{"B": value}},
				{Argv: report},
				{Argv: []string{"false"}},
				{Argv: report},
			},
			strings.Join([]string{dir, "unset", value, start, "a", "b", ""}, "\n"),
		},
		"a missing program": {shell.Script{{Argv: []string{"no-such-program"}}, {Argv: report}}, ""},
		"a missing folder":  {shell.Script{{Argv: report, Dir: dir + "-gone"}}, ""},
	} {
		for _, run := range []struct {
			terminal host.Terminal
			program  string
		}{{host.Windows, "bash"}, {host.Windows, powerShell}, {host.GitBash, "bash"}, {host.PowerShell, powerShell}} {
			t.Run(fmt.Sprint(name, " for ", run.terminal, " in ", filepath.Base(run.program)), func(t *testing.T) {
				t.Parallel()
				cmd := exec.Command(run.program, "-c", c.script.Line(run.terminal))
				cmd.Dir, cmd.Env = start, environ
				if got, err := cmd.Output(); string(got) != c.want {
					t.Errorf("%s\n gave %q (%v)\n want %q", cmd.Args[2], got, err, c.want)
				}
			})
		}
	}
}
