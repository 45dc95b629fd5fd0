package locate

import (
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

type uvSettings struct {
	Managed   *bool
	Workspace *struct{ Members, Exclude []string }
}

func uvClaims(f *folder) []claim {
	if root := f.uvWorkspace(); root != nil {
		return uvProjectClaims(root, "a member of the uv workspace in "+root.dir)
	}
	return uvProjectClaims(f, "")
}

func uvProjectClaims(f *folder, membership string) []claim {
	project := f.pyproject()
	settings := project.Tool.UV
	ev := evidence{manager: UV, rank: managed, ifMissing: lockedIf(f.has("uv.lock"))}
	switch {
	case settings != nil && settings.Managed != nil && !*settings.Managed:
		return nil
	case f.has("uv.lock"):
		ev.marker = "uv.lock"
	case settings != nil && settings.Workspace != nil:
		ev.marker = "[tool.uv.workspace]"
	case settings != nil && project.Project != nil:
		ev.marker, ev.rank = "[tool.uv]", inTree // it may only hold settings for `uv pip`
	default:
		return nil
	}
	ev.create = f.command("uv", "sync", "--project", f.dir)
	if settings != nil && settings.Workspace != nil {
		ev.create += " --all-packages"
	}
	why := ev.marker
	if membership != "" {
		why = membership
	}
	moved := f.Getenv("UV_PROJECT_ENVIRONMENT")
	if moved == "" {
		ev.source = why + ", and its .venv"
		return f.expect(f.path(".venv"), ev)
	}
	root := resolve(f.Host, f.dir, moved)
	ev.source, ev.rank, ev.ifMissing = why+", and UV_PROJECT_ENVIRONMENT", pointed, missingPointed
	if python := interpreterIn(f.Host, root); present(python) { // container images name the system's prefix
		return f.claim(Inspect(f.Host, python), ev)
	}
	return f.expect(root, ev)
}

// uvWorkspace returns the workspace of which f is a member. Like uv, it asks
// only the nearest pyproject.toml above.
func (f *folder) uvWorkspace() *folder {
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
	member := filepath.ToSlash(root.relative(f.dir))
	matches := func(pattern string) bool {
		matched, _ := doublestar.Match(filepath.ToSlash(filepath.Clean(pattern)), member)
		return matched
	}
	workspace := root.pyproject().Tool.UV.Workspace
	if !slices.ContainsFunc(workspace.Members, matches) || slices.ContainsFunc(workspace.Exclude, matches) {
		return nil
	}
	return root
}

func (f *folder) isUVWorkspace() bool {
	settings := f.pyproject().Tool.UV
	return settings != nil && settings.Workspace != nil
}
