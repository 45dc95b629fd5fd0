package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe/library"
	"lcp-configure/probe/trust"
)

func init() {
	register(phaseConfig, checkPersonalPaths)
	register(phaseConfig, checkNameSyntax)
}

var personalPath = Define(Kind{
	Code: "config-personal-path", Severity: Warning, Topic: TopicConfig,
	Meaning: "A config that git tracks has an absolute path into one person's home folder or checkout, which teammates do not have.",
})

// inAHomeFolder matches on any system, since the file may have been written on another.
var inAHomeFolder = safetext.Pattern(`(?i)^(?:(?:[a-z]:|/mnt/[a-z]|/[a-z]|/var)?/(?:home|users)/[^/]+|/root)/`)

func checkPersonalPaths(ctx context.Context, e *Evidence) (found []Finding) {
	file := e.Config.Active
	if !file.InProject() || file.Fatal() != nil {
		return nil
	}
	repository, inGit := trust.FindRepository(e.Host, e.Dir)
	for _, key := range config.Keys {
		values := file.Settings.Values(key)
		if !inGit || !key.IsPath() || len(values) == 0 {
			continue
		}
		if isPersonal(e, values[0]) && repository.Tracks(ctx, file.Path) {
			found = append(found, personalPathFinding(e, key, values[0]))
		}
	}
	return found
}

// isPersonal is true of an absolute path into a home folder, or into this checkout's own environment.
// Any other, such as /opt/venv or /app/tools, may be the same for a whole team.
func isPersonal(e *Evidence, path string) bool {
	slashed := strings.ReplaceAll(path, `\`, "/")
	shared := strings.HasPrefix(slashed, "/home/linuxbrew/") || strings.HasPrefix(slashed, "/Users/Shared/")
	return inAHomeFolder().MatchString(slashed) && !shared || inOwnHome(e.Host, path) ||
		inOwnEnvironment(e, path) && host.Within(e.Project.Root, path)
}

func inOwnHome(h host.Host, path string) bool {
	return filepath.IsAbs(path) && host.Within(h.Home(), path) && filepath.Dir(h.Home()) != h.Home()
}

func inOwnEnvironment(e *Evidence, path string) bool {
	return filepath.IsAbs(path) && e.Project.Own != nil && host.Within(e.Project.Own.Root, path)
}

// personalPathFinding removes the setting, unless it is this user's own and detection would choose differently.
func personalPathFinding(e *Evidence, key config.Key, path string) Finding {
	file := e.Config.Active.Path
	f := personalPath.Found(fmt.Sprintf("git tracks %s, and its %q is one person's path: %s.", e.show(file), key, path), nil).on(key)
	if inOwnEnvironment(e, path) || !inOwnHome(e.Host, path) {
		return withKeyRemoved(e, f, key)
	}
	f.Message += " Write it as " + filepath.ToSlash(e.Host.Shorten(filepath.Dir(file), path)) + ", or remove it."
	return f.with(EditFile{Path: file})
}

// checkNameSyntax needs no interpreter. With one, checkNames says more: what each name is imported as.
func checkNameSyntax(_ context.Context, e *Evidence) (found []Finding) {
	if e.python != nil || e.ConfigProblem() != nil {
		return nil
	}
	for _, key := range []config.Key{config.KeyExpose, config.KeyPreload} {
		invalid := keep(e.Settings.Values(key), func(name string) bool { return !library.IsImportName(name) && !config.IsPattern(name) })
		if len(invalid) > 0 {
			message := fmt.Sprintf("%q lists what cannot be an import name: %s. Write the name that follows \"import\", "+
				"such as sklearn for scikit-learn.", key, clip(strings.Join(invalid, ", ")))
			found = append(found, listedByDistribution.Found(message, EditFile{Path: e.Config.Active.Path}).on(key))
		}
	}
	return found
}
