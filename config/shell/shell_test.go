package shell_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/config/shell"
)

func TestLine(t *testing.T) {
	t.Parallel()
	script := shell.Script{
		{Argv: []string{"pipenv", "sync"}, Dir: "/a b", Unset: []string{"A"}, Env: map[string]string{"B": "it's"}},
		{Argv: []string{"first"}},
		{Argv: []string{"second"}},
	}
	for system, want := range map[host.Shell]string{
		host.POSIXShell: `(cd '/a b' && env -u A 'B=it'"'"'s' pipenv sync) && first && second`,
		host.PowerShell: `Push-Location -ErrorAction Stop -LiteralPath '/a b'; $lcpSaved = $env:A,$env:B; $env:A,$env:B = $null,'it''s'; ` +
			`pipenv sync; $lcpOK = $?; Pop-Location; $env:A,$env:B = $lcpSaved; if ($lcpOK) { first; if ($?) { second } }`,
	} {
		if got := script.Line(system); got != want {
			t.Errorf("%s:\n got %s\nwant %s", system, got, want)
		}
		if got := shell.Script(nil).Line(system); got != "" {
			t.Errorf("%s: an empty script gave %q", system, got)
		}
	}
}

func TestEnviron(t *testing.T) {
	t.Parallel()
	c := shell.Command{Unset: []string{"A"}, Env: map[string]string{"B": "new"}}
	got := slices.Sorted(slices.Values(c.Environ(host.New(host.Linux, []string{"A=1", "B=2", "C=3"}))))
	if !slices.Equal(got, []string{"B=new", "C=3"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPastedLineKeepsItsTextAndLeavesTheShellUnchanged(t *testing.T) {
	t.Parallel()
	hosttest.NeedsPOSIX(t, "sh")
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("ab '\"$`\\;&|()*~#=é")
	for range 30 {
		runes := []rune{'x'}
		for range random.IntN(12) {
			runes = append(runes, letters[random.IntN(len(letters))])
		}
		word := string(runes)
		start := host.RealPath(t.TempDir())
		dir := filepath.Join(start, word)
		if err := os.Mkdir(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		report := []string{"sh", "-c", `printf '%s\n' "$(pwd -P)" "${A-unset}" "$B" "$0"`, word}
		script := shell.Script{
			{Argv: report, Dir: dir, Unset: []string{"A"}, Env: map[string]string{"B": word}},
			{Argv: report},
			{Argv: []string{"false"}},
			{Argv: report},
		}
		cmd := exec.Command("sh", "-c", script.Line(host.Linux))
		cmd.Dir, cmd.Env = start, append(os.Environ(), "A=a", "B=b")
		out, err := cmd.Output()
		want := strings.Join([]string{dir, "unset", word, word, start, "a", "b", word, ""}, "\n")
		if string(out) != want || err == nil {
			t.Fatalf("%s gave %q, %v", cmd, out, err)
		}
	}
}
