package cli_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/charmbracelet/x/exp/golden" // defines -update
	"github.com/google/go-cmp/cmp"

	_ "lcp-configure/cmd/cli" // brings in every package that defines a code
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
)

func TestTroubleshootingListsEveryCode(t *testing.T) {
	t.Parallel()
	const marker = "-update -->\n"
	path := filepath.Join(probetest.Repository(), "docs", "troubleshooting.md")
	page, err := os.ReadFile(path)
	prose, listed, found := strings.Cut(string(page), marker)
	if err != nil || !found {
		t.Fatalf("%s has no generated part: %v", path, err)
	}
	if flag.Lookup("update").Value.String() == "true" {
		if err := os.WriteFile(path, []byte(prose+marker+codeTables()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(codeTables(), listed); diff != "" {
		t.Errorf("run go test ./cmd/cli -run TestTroubleshooting -update\n%s", diff)
	}
}

func codeTables() string {
	headings := map[doctor.Topic]string{
		doctor.TopicConfig: "Config", doctor.TopicLauncher: "Launcher", doctor.TopicScan: "Scan interpreter",
		doctor.TopicLibraries: "Libraries", doctor.TopicRegistry: "Registry", doctor.TopicClient: "Clients",
	}
	var out strings.Builder
	kinds := doctor.Catalogue()
	for i, kind := range kinds {
		if i == 0 || kinds[i-1].Topic != kind.Topic {
			fmt.Fprintf(&out, "\n### %s\n\n| Code | Severity | Meaning |\n|---|---|---|\n", headings[kind.Topic])
		}
		severity := string(kind.Severity)
		if kind.Detail {
			severity += ", verbose"
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", kind.Code, severity, kind.Meaning)
	}
	return out.String()
}
