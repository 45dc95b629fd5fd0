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
		if portable, personal := portablePath(e, values[0]); personal && repository.Tracks(ctx, file.Path) {
			found = append(found, personalPathFinding(e, key, values[0], portable))
		}
	}
	return found
}

// portablePath spells a personal path so that it holds for everyone. portable is empty for someone else's path.
func portablePath(e *Evidence, path string) (portable string, personal bool) {
	root, _ := host.RepositoryRoot(e.Dir)
	relative := func(base string) string {
		rel, _ := filepath.Rel(base, path)
		return filepath.ToSlash(rel)
	}
	switch home := e.Host.Home(); {
	case filepath.IsAbs(path) && host.Within(root, path):
		return relative(filepath.Dir(e.Config.Active.Path)), true
	case filepath.IsAbs(path) && host.Within(home, path) && filepath.Dir(home) != home:
		return "~/" + relative(home), true
	}
	slashed := strings.ReplaceAll(path, `\`, "/")
	shared := strings.HasPrefix(slashed, "/home/linuxbrew/") || strings.HasPrefix(slashed, "/Users/Shared/")
	return "", inAHomeFolder().MatchString(slashed) && !shared
}

// personalPathFinding removes the setting, unless it works here and detection would choose differently.
func personalPathFinding(e *Evidence, key config.Key, path, portable string) Finding {
	file := e.Config.Active.Path
	f := personalPath.Found(fmt.Sprintf("git tracks %s, and its %q is one person's path: %s.", e.show(file), key, path), nil).on(key)
	detected := e.Project.Own != nil && host.Within(e.Project.Own.Root, path)
	if detected || portable == "" {
		return withKeyRemoved(e, f, key)
	}
	f.Message += " Write it as " + portable + ", or remove it."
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
