package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// UV keeps a project's environment in .venv.
const UV Manager = "uv"

func uvManager() manager {
	return manager{name: UV, claims: uvClaims, ownsFile: fileNamed("uv.lock"), sync: uvSync}
}

func uvClaims(f *folder) []claim {
	root := f.uvWorkspaceAbove()
	if root == nil {
		return f.uvProject("")
	}
	workspace := root.tool("uv", "workspace")
	switch member := root.relative(f.dir); {
	case matchesAny(workspace.Get("exclude").Texts(), member):
		return f.uvProject("exclusion from the uv workspace")
	case matchesAny(workspace.Get("members").Texts(), member):
		return root.uvProject("")
	}
	return f.uvProject("")
}

// uvSync leaves packages that the lock does not name, such as lcp.
func uvSync(f *folder, e Env) shell.Script {
	if !f.has("uv.lock") && !f.isUVWorkspace() {
		return nil
	}
	return shell.Script{{Argv: append(f.uvSyncCommand(), "--inexact"), Env: map[string]string{"UV_PROJECT_ENVIRONMENT": e.Root}}}
}

func (f *folder) uvSyncCommand() []string {
	if f.isUVWorkspace() {
		return []string{"uv", "sync", "--project", f.dir, "--all-packages"}
	}
	return []string{"uv", "sync", "--project", f.dir}
}

// uvProject claims a project's environment. hint is any sign of uv from outside the folder.
func (f *folder) uvProject(hint string) []claim {
	hasProject := f.pyproject().Get("project").Exists()
	settings, moved := f.tool("uv"), f.Getenv("UV_PROJECT_ENVIRONMENT")
	spec := claimSpec{manager: UV, rank: byManager, ifMissing: missingRank(f.has("uv.lock"))}
	switch {
	case boolSetting(settings.Get("managed")) == off:
		return nil
	case f.has("uv.lock"):
		spec.marker = "uv.lock"
	case f.isUVWorkspace():
		spec.marker = "[tool.uv.workspace]"
	case settings.Exists() && hasProject:
		spec.marker, spec.rank = "[tool.uv]", inTree // it may only hold settings for `uv pip`
	case hint != "" && hasProject:
		spec.marker, spec.rank = hint, inTree
	case moved != "" && hasProject && f.first("poetry.lock", "pdm.lock", "pixi.lock", "Pipfile") == "": // an image may leave uv.lock out
		spec.rank, spec.source = nonDefault, "pyproject.toml, and UV_PROJECT_ENVIRONMENT"
		return f.found(resolve(f.Host, f.dir, moved), spec)
	default:
		return nil
	}
	sync, why := f.uvSyncCommand(), spec.marker
	if f.isUVWorkspace() {
		why = "the uv workspace"
	}
	syncAt := func(root string) shell.Script {
		return shell.Script{{Argv: sync, Env: map[string]string{"UV_PROJECT_ENVIRONMENT": root}}}
	}
	spec.commands = commands{create: shell.Run(sync...), rebuild: shell.Run(sync...), installInto: syncAt, createAt: syncAt}
	if moved == "" {
		spec.source = why + ", and its .venv"
		return f.expect(f.path(".venv"), spec)
	}
	root := resolve(f.Host, f.dir, moved)
	spec.source, spec.rank, spec.ifMissing = why+", and UV_PROJECT_ENVIRONMENT", bySetting, missingBySetting
	spec.create, spec.rebuild = syncAt(root), syncAt(root)
	if python := interpreterIn(f.Host, root); host.Exists(python) { // container images name the system's prefix
		return f.claim(Inspect(f.Host, python), spec)
	}
	return f.expect(root, spec)
}

// uvWorkspaceAbove asks, like uv, only the nearest pyproject.toml above.
func (f *folder) uvWorkspaceAbove() *folder {
	if !f.has("pyproject.toml") {
		return nil
	}
	root := f.parent
	for root != nil && !root.has("pyproject.toml") {
		root = root.parent
	}
	if root == nil || !root.isUVWorkspace() || f.isUVWorkspace() {
		return nil
	}
	return root
}

// literalBraces follows uv, whose patterns have no alternatives. Matching those can take exponential time.
var literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

func matchesAny(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := doublestar.Match(literalBraces.Replace(filepath.ToSlash(filepath.Clean(pattern))), filepath.ToSlash(path))
		return matched
	})
}

func (f *folder) isUVWorkspace() bool { return f.tool("uv", "workspace").Exists() }
