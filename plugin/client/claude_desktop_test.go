package client

import (
	"strings"
	"testing"

	"lcp-configure/config/host"
)

func TestClaudeDesktopHasNoHomebrewOnItsPath(t *testing.T) {
	t.Parallel()
	terminal := host.New(host.MacOS, []string{"PATH=/opt/homebrew/bin:/usr/local/bin:/usr/bin"})
	if path := claudeDesktop.environment(terminal, nil).Getenv("PATH"); strings.Contains(path, "homebrew") || strings.Contains(path, "/usr/local") {
		t.Errorf("PATH is %s", path)
	}
}
