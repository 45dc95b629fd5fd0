package locate

import (
	"cmp"

	"lcp-configure/config/shell"
	"lcp-configure/probe/library/document"
)

// Pixi keeps conda environments in .pixi/envs.
const Pixi Manager = "pixi"

func pixiManager() manager {
	return manager{name: Pixi, claims: pixiClaims, envMarker: "conda-meta/pixi", installer: pixiInstaller}
}

// isPixiWorkspace looks at pixi.toml, or [tool.pixi]. One with neither table only builds a package.
func isPixiWorkspace(manifest document.Node) bool {
	return manifest.Get("workspace").Exists() || manifest.Get("project").Exists()
}

func pixiClaims(f *folder) []claim {
	manifest := cmp.Or(f.first("pixi.toml"), "pyproject.toml")
	switch {
	case f.has("pixi.lock") || isPixiWorkspace(f.tool("pixi")):
	case manifest != "pixi.toml":
		return nil
	case !f.has(".pixi") && !isPixiWorkspace(f.tomlFile(manifest)):
		return nil
	}
	about := func(name string) claimSpec {
		pixi := func(verb string) shell.Script {
			return shell.Run("pixi", verb, "--manifest-path", f.path(manifest), "--environment", name)
		}
		return claimSpec{
			manager: Pixi, rank: byManager, ifMissing: missingRank(f.has("pixi.lock")), marker: manifest,
			source:   manifest + ", and pixi's " + name + " environment",
			commands: commands{create: pixi("install"), rebuild: pixi("reinstall"), createAt: f.pixiChooseAnother},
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

// pixiChooseAnother opens the wizard, as pixi cannot make a second copy of an environment in one project.
func (f *folder) pixiChooseAnother(string) shell.Script {
	return shell.Run("lcp-configure", "--project", f.dir)
}

func pixiInstaller(e Env) []string {
	return []string{"pixi", "exec", "uv", "pip", "install", "--python", e.Python}
}
