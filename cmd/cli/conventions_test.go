package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"lcp-configure/cmd/cli"
	"lcp-configure/probe/probetest"
)

func TestEveryCommandHasExamples(t *testing.T) {
	t.Parallel()
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) || cmd.Short == "" {
			t.Errorf("%s lacks a summary or an example of itself", cmd.CommandPath())
		}
		if cmd.Name() != "completion" { // cobra documents each shell's
			for _, child := range cmd.Commands() {
				visit(child)
			}
		}
	}
	visit((&cli.App{}).RootCommand())
}

func TestCompletionsKnowTheProject(t *testing.T) {
	box := centralCase(t)
	box.Venv(".venv").InstallPackage(probetest.Package{Name: "PyYAML", Import: "yaml"})
	box.Write(projectFile, `{"scan_timeout": 5}`)
	for _, c := range []struct{ words, want []string }{
		{[]string{"--expose", ""}, []string{"demo", "yaml"}},
		{[]string{"doctor", "--library", "y"}, []string{"yaml"}},
		{[]string{"--unset", ""}, []string{"scan_timeout"}},
		{[]string{"--scan-python", "/"}, []string{box.Path(".venv/bin/python")}},
	} {
		lines := strings.Fields(box.Run(append([]string{"__completeNoDesc"}, c.words...)...).Stdout)
		if got := lines[:len(lines)-1]; !slices.Equal(got, c.want) {
			t.Errorf("%q completes to %q, want %q", c.words, got, c.want)
		}
	}
}

func TestVersionAndSchema(t *testing.T) {
	box := centralCase(t)
	if got := box.Run("--version"); got.Code != 0 || !strings.HasPrefix(got.Stdout, "lcp-configure version ") {
		t.Errorf("got %+v", got)
	}
	if got := box.Run("schema"); !gjson.Get(got.Stdout, "properties.scan_python").Exists() {
		t.Errorf("got %+v", got)
	}
}

func TestReportsAreInWordsForAScreenReader(t *testing.T) {
	box := centralCase(t)
	box.Setenv("ACCESSIBLE", "1")
	terminal := box.Terminal(box.Command("--non-interactive", "--expose", "demo"), probetest.TerminalOptions{Height: 50}).Await("lcp works")
	if code, text := terminal.Wait(), terminal.Text(); code != 0 || strings.ContainsAny(text, "✓·+") || !strings.Contains(text, "Added") {
		t.Errorf("exit code %d:\n%s", code, text)
	}
}

func TestAFileThatIsNoConfigIsNotQuoted(t *testing.T) {
	box := centralCase(t)
	box.Output("ln", "-s", box.Write("../secrets", "TOKEN=hunter2\n"), projectFile)
	for _, line := range []string{"doctor", "doctor --json", "--non-interactive", "serve"} {
		result := box.Run(strings.Fields(line)...)
		if said := result.Stdout + result.Stderr; result.Code != 1 || !strings.Contains(said, "line 1") || strings.Contains(said, "hunter2") {
			t.Errorf("%s: %+v", line, result)
		}
	}
}
