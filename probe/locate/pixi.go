package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/library/document"
)

// Pixi keeps conda environments in .pixi/envs.
const Pixi Manager = "pixi"

func pixiManager() manager {
	return manager{
		name: Pixi, claims: pixiClaims, ownsFile: fileNamed("pixi.lock", "pixi.toml"), sync: pixiSync,
		envMarker: "conda-meta/pixi", installer: pixiInstaller,
	}
}

// isPixiWorkspace looks at pixi.toml, or [tool.pixi]. One with neither table only builds a package.
func isPixiWorkspace(manifest document.Node) bool {
	return manifest.Get("workspace").Exists() || manifest.Get("project").Exists()
}

func pixiClaims(f *folder) []claim {
	manifest := f.pixiManifest()
	switch {
	case f.has("pixi.lock") || isPixiWorkspace(f.tool("pixi")):
	case manifest != "pixi.toml":
		return nil
	case !f.has(".pixi") && !isPixiWorkspace(f.tomlFile(manifest)):
		return nil
	}
	about := func(name string) claimSpec {
		return claimSpec{
			manager: Pixi, rank: byManager, ifMissing: missingRank(f.has("pixi.lock")), marker: manifest,
			source:     manifest + ", and pixi's " + name + " environment",
			noUserSite: f.pixiHidesUserSite(name),
			commands:   commands{create: f.pixi("install", name), rebuild: f.pixi("reinstall", name), createAt: f.pixiChooseAnother},
		}
	}
	claims := f.expect(f.path(".pixi", "envs", "default"), about("default"))
	for _, name := range f.names(f.path(".pixi", "envs")) {
		if spec := about(name); name != "default" {
			spec.rank = nonDefault
			claims = append(claims, f.found(f.path(".pixi", "envs", name), spec)...)
		}
	}
	return claims
}

func (f *folder) pixiManifest() string { return cmp.Or(f.first("pixi.toml"), "pyproject.toml") }

func (f *folder) pixi(verb, environment string) shell.Script {
	return shell.Run("pixi", verb, "--manifest-path", f.path(f.pixiManifest()), "--environment", environment)
}

func pixiSync(f *folder, e Env) shell.Script {
	if e.Manager != Pixi {
		return nil
	}
	return f.pixi("install", filepath.Base(e.Root))
}

// pixiHidesUserSite looks at the activation of each of an environment's features, on this system.
func (f *folder) pixiHidesUserSite(name string) bool {
	manifest := f.tool("pixi")
	if f.has("pixi.toml") {
		manifest = f.tomlFile("pixi.toml")
	}
	environment := manifest.Get("environments", name)
	var features []document.Node
	if boolSetting(environment.Get("no-default-feature")) != on {
		features = append(features, manifest)
	}
	for _, feature := range slices.Concat(environment.Texts(), environment.Get("features").Texts()) {
		features = append(features, manifest.Get("feature", feature))
	}
	systems := map[host.OS][]string{host.Linux: {"linux", "unix"}, host.MacOS: {"osx", "unix"}, host.Windows: {"win"}}[f.OS]
	return slices.ContainsFunc(features, func(feature document.Node) bool {
		for platform, target := range feature.Get("target").Members() {
			if system, _, _ := strings.Cut(platform, "-"); slices.Contains(systems, system) && setsNoUserSite(target.Get("activation", "env")) {
				return true
			}
		}
		return setsNoUserSite(feature.Get("activation", "env"))
	})
}

// pixiChooseAnother opens the wizard, as pixi cannot make a second copy of an environment in one project.
func (f *folder) pixiChooseAnother(string) shell.Script {
	return shell.Run("lcp-configure", "--project", f.dir)
}

func pixiInstaller(e Env) []string {
	return []string{"pixi", "exec", "uv", "pip", "install", "--python", e.Python}
}
