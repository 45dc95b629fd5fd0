package claude

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"lcp-configure/config/host"
	"lcp-configure/plugin"
)

// PlanUninstall lists the steps that take the plugin out and put back what it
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
	case r.Marketplace != "" && !goneFolder(r.Marketplace):
		steps = append(steps, c.step(dir, "Point the marketplace back at "+r.Marketplace, "marketplace", "add", r.Marketplace))
	default:
		steps = append(steps, c.step(dir, "Remove the marketplace "+marketplaceName, "marketplace", "remove", marketplaceName))
	}
	for _, entry := range r.Disabled {
		if rival, installed := ReadState(c.Host, entry.Dir).Plugin(entry.ID); installed && !rival.Enabled && !goneFolder(entry.Dir) {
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

func nothingLeft(steps []Step, err error) error {
	if err == nil && len(steps) > 0 {
		return fmt.Errorf("claude reported success, but its settings show that this is still to do: %s", steps[0].What)
	}
	return err
}

func isOurFolder(h host.Host, source string) bool {
	return source != "" && host.RealPath(source) == host.RealPath(plugin.Folder(h))
}

// goneFolder is false of a URL or a repository's name, which may well still be there.
func goneFolder(path string) bool { return filepath.IsAbs(path) && !host.Exists(path) }
