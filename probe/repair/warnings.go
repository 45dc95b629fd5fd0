package repair

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/trust"
)

var (
	machinePath = doctor.Define(doctor.Kind{
		Code: "config-machine-path", Severity: doctor.Warning, Topic: doctor.TopicConfig,
		Meaning:  "A path outside the project is being written to a file that git tracks, where it may not hold for others.",
		Silences: []doctor.Code{"config-personal-path"},
	})
	hiddenWrite = doctor.Define(doctor.Kind{
		Code: "config-write-hidden", Severity: doctor.Warning, Topic: doctor.TopicConfig,
		Meaning: "The global file is being changed, but this project's own file wins, so the change does not count here.",
	})
)

// Warnings are what to know before saving the change.
func (c *Change) Warnings(ctx context.Context) []doctor.Finding {
	changes := c.Draft.Changes()
	if len(changes) == 0 {
		return nil
	}
	if c.scope == config.ScopeGlobal {
		if active := c.Draft.Lookup().Active; active.Scope != config.ScopeGlobal {
			return []doctor.Finding{hiddenWrite.Found("This project uses "+active.Path+", so the global file does not count here.", nil)}
		}
		return nil
	}
	repository, inGit := trust.FindRepository(c.before.Host, c.before.Dir)
	if !inGit || c.before.Config.Active == nil || !repository.Tracks(ctx, c.before.Config.Active.Path) {
		return nil
	}
	var warnings []doctor.Finding
	file := c.Draft.File()
	for _, key := range config.Keys {
		values := file.Settings.Values(key)
		if !key.IsPath() || len(values) == 0 || slices.Equal(values, c.before.Settings.Values(key)) {
			continue
		}
		if value := values[0]; filepath.Base(value) != value && !host.Within(HistoryKey(c.before.Dir), file.Resolve(value)) {
			warning := machinePath.Found(fmt.Sprintf("git tracks %s, and %s is a path on this machine only: %s. "+
				"Do not commit it.", filepath.Base(file.Path), key, value), nil)
			warning.Key = key
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
