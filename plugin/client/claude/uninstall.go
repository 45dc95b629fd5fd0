package claude

import (
	"context"
	"os"
	"path/filepath"

	"lcp-configure/config/host"
	"lcp-configure/plugin"
)

// PlanUninstall lists the steps that remove the plugin and restore what it
// displaced. Config files, connections and the binary stay.
func (c CLI) PlanUninstall(dir string) ([]Step, error) {
	r, err := readReceipt(c.Host)
	if err != nil {
		return nil, err
	}
	var steps []Step
	if _, installed := ReadState(c.Host, c.Host.Home()).Plugin(PluginID); installed {
		steps = append(steps, c.step(dir, "Uninstall "+PluginID, "uninstall", PluginID, "--scope", string(ScopeUser)))
	}
	switch {
	case !isOurFolder(c.Host, marketplaceSource(c.Host)):
	case r.Marketplace != "" && !isMissingFolder(r.Marketplace):
		steps = append(steps, c.step(dir, "Point the marketplace back at "+r.Marketplace, "marketplace", "add", r.Marketplace))
	default:
		steps = append(steps, c.step(dir, "Remove the marketplace "+marketplaceName, "marketplace", "remove", marketplaceName))
	}
	for _, entry := range r.Disabled {
		if other, installed := ReadState(c.Host, entry.Dir).Plugin(entry.ID); installed && !other.Enabled && !isMissingFolder(entry.Dir) {
			steps = append(steps, c.step(entry.Dir, "Enable "+entry.ID+" again", "enable", entry.ID, "--scope", string(entry.Scope)))
		}
	}
	for _, path := range []string{plugin.Folder(c.Host), receiptPath(c.Host)} {
		if host.Exists(path) {
			steps = append(steps, Step{What: "Delete " + path, Do: func(context.Context) error { return os.RemoveAll(path) }})
		}
	}
	return steps, nil
}

// VerifyUninstall reads Claude Code's files back.
func (c CLI) VerifyUninstall(dir string) error { return nothingLeft(c.PlanUninstall(dir)) }

func isOurFolder(h host.Host, source string) bool {
	return source != "" && host.Canonical(source) == host.Canonical(plugin.Folder(h))
}

// isMissingFolder is false for a URL or a repository's name, which cannot be checked here.
func isMissingFolder(path string) bool { return filepath.IsAbs(path) && !host.Exists(path) }
