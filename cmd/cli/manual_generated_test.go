package cli_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lcp-configure/cmd/cli"
	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
	"lcp-configure/plugin/client"
	"lcp-configure/probe/doctor"
)

// TestManualsGeneratedPartsAreCurrent covers the text between a page's "generated" and "end" comments.
func TestManualsGeneratedPartsAreCurrent(t *testing.T) {
	t.Parallel()
	generators := map[string]func(*testing.T) string{
		"clients":       clientTable,
		"commands":      flagLists,
		"configuration": keyList,
		"findings":      findingLists,
	}
	for topic, generate := range generators {
		t.Run(topic, func(t *testing.T) {
			name := "docs/reference/" + topic + ".md"
			got := regexp.MustCompile(`(?s)<!-- generated -->.*<!-- end -->`).FindString(manual(t)[name])
			if got == "" {
				t.Fatalf("%s has no generated part", name)
			}
			want := "<!-- generated -->\n\n" + strings.TrimSpace(generate(t)) + "\n\n<!-- end -->"
			if updating() {
				replaceInPage(t, name, got, want)
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("run UPDATE_MANUAL=1 go test ./cmd/cli -run TestManual\n%s", diff)
			}
		})
	}
}

func keyList(*testing.T) string {
	kinds := map[config.Kind]string{
		config.KindProgram: "path", config.KindInterpreter: "path", config.KindSeconds: "number",
		config.KindURLs: "list", config.KindImportNames: "list",
	}
	var out strings.Builder
	for _, key := range config.Keys {
		fmt.Fprintf(&out, "- `%s` (%s): %s\n", key, kinds[key.Spec().Kind], key.Spec().Description)
	}
	return out.String()
}

func flagLists(*testing.T) string {
	var out strings.Builder
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		fmt.Fprintf(&out, "\n### %s\n\n%s.\n", strings.TrimPrefix(cmd.UseLine(), "lcp-configure "), cmd.Short)
		separator := "\n"
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			out.WriteString(separator + flagItem(f))
			separator = ""
		})
		for _, child := range cmd.Commands() {
			if cmd.Name() != "completion" { // cobra documents each shell's
				visit(child)
			}
		}
	}
	root := (&cli.App{}).RootCommand()
	visit(root)
	return strings.NewReplacer("### [flags]", "### "+root.Name(), " [flags]", "").Replace(out.String())
}

func flagItem(f *pflag.Flag) string {
	if f.Hidden {
		return ""
	}
	value, usage := pflag.UnquoteUsage(f)
	item := "- `" + strings.TrimSpace("--"+f.Name+" "+strings.ToUpper(value)) + "`"
	if f.Shorthand != "" {
		item += ", `-" + f.Shorthand + "`"
	}
	if value != "" && f.DefValue != "" && f.DefValue != "[]" {
		usage += " (default " + f.DefValue + ")"
	}
	return item + ": " + usage + "\n"
}

func findingLists(*testing.T) string {
	headings := map[doctor.Topic]string{
		doctor.TopicConfig: "Config", doctor.TopicLauncher: "Launcher", doctor.TopicScan: "Scan interpreter",
		doctor.TopicLibraries: "Libraries", doctor.TopicRegistry: "Registry", doctor.TopicClient: "Clients",
	}
	var out strings.Builder
	kinds := doctor.Catalogue()
	for i, kind := range kinds {
		if i == 0 || kinds[i-1].Topic != kind.Topic {
			fmt.Fprintf(&out, "\n## %s\n\n", headings[kind.Topic])
		}
		severity := string(kind.Severity)
		if kind.Detail {
			severity += ", verbose"
		}
		fmt.Fprintf(&out, "- `%s` (%s): %s\n", kind.Code, severity, kind.Meaning)
	}
	return out.String()
}

func clientTable(t *testing.T) string {
	hosttest.NeedsPOSIX(t, "the table gives Linux's paths")
	root := t.TempDir()
	home, project := filepath.Join(root, "home"), filepath.Join(root, "project")
	h := host.New(host.Linux, []string{"HOME=" + home})
	shorten := strings.NewReplacer(project+"/", "", home, "~")
	var out strings.Builder
	out.WriteString("| Client | Files on Linux, the winning scope first |\n|---|---|\n")
	for _, c := range client.All {
		var places []string
		for _, place := range c.Places(h, project) {
			if filepath.Dir(place.Path) == project || !strings.HasSuffix(place.Path, "/.mcp.json") { // not those above the project
				places = append(places, fmt.Sprintf("`%s` (%s)", shorten.Replace(place.Path), place.Scope))
			}
		}
		fmt.Fprintf(&out, "| `%s` | %s |\n", c.Name, strings.Join(places, ", "))
	}
	return out.String()
}
