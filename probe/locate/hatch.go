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

// Hatch keeps several named environments for a project.
const Hatch Manager = "hatch"

func hatchManager() manager {
	return manager{name: Hatch, claims: hatchClaims}
}

// hatchSettings are the environments in [tool.hatch], or hatch.toml.
type hatchSettings struct{ envs document.Node }

func hatchClaims(f *folder) []claim {
	if !f.has("pyproject.toml") && !f.has("hatch.toml") {
		return nil
	}
	settings, file := f.hatchSettings()
	wanted := cmp.Or(f.Getenv("HATCH_ENV"), "default")
	// Many projects declare Hatch environments that a contributor never uses,
	// so one does not outrank a virtualenv in the project.
	spec := claimSpec{manager: Hatch, rank: byName, ifMissing: missingDeclared, commands: f.hatchCommands(wanted)}
	if kind := settings.envs.Get(wanted, "type").Text(); settings.envs.Exists() && (kind == "" || kind == "virtual") {
		spec.marker = file
	}
	claims := f.hatchWithPath(settings, file, wanted, spec)
	for _, store := range f.hatchStores() {
		claims = append(claims, f.hatchStored(store, settings, wanted, spec)...)
	}
	if !slices.ContainsFunc(claims, func(c claim) bool { return c.rank < nonDefault || c.missing() }) {
		claims = append(claims, f.absent("", spec)...)
	}
	return claims
}

// hatchCommands act on the named environment alone.
func (f *folder) hatchCommands(name string) commands {
	hatch := func(variables map[string]string, args ...string) shell.Script {
		// Another project's `hatch shell` sets HATCH_ENV_ACTIVE, which makes Hatch refuse or skip the work.
		unset := []string{"HATCH_ENV_ACTIVE", "HATCH_PROJECT"}
		return shell.Script{{Argv: append([]string{"hatch"}, args...), Dir: f.dir, Unset: unset, Env: variables}}
	}
	at := func(root string) map[string]string { return map[string]string{"HATCH_ENV_TYPE_VIRTUAL_PATH": root} }
	create := hatch(nil, "env", "create", name)
	return commands{
		create:      create,
		rebuild:     append(hatch(nil, "env", "remove", name), create...),
		createAt:    func(root string) shell.Script { return hatch(at(root), "env", "create", name) },
		installInto: func(root string) shell.Script { return hatch(at(root), "--env", name, "run", "python", "--version") },
	}
}

func (f *folder) hatchSettings() (settings hatchSettings, file string) {
	if envs := f.tomlFile("hatch.toml").Get("envs"); envs.Exists() {
		return hatchSettings{envs}, "hatch.toml"
	}
	return hatchSettings{f.tool("hatch", "envs")}, "pyproject.toml"
}

// hatchWithPath claims the environments that are given a path of their own.
func (f *folder) hatchWithPath(settings hatchSettings, file, wanted string, spec claimSpec) (claims []claim) {
	spec.rank = bySetting
	if path := f.Getenv("HATCH_ENV_TYPE_VIRTUAL_PATH"); path != "" {
		spec.source, spec.ifMissing = "HATCH_ENV_TYPE_VIRTUAL_PATH", missingBySetting
		return f.expect(resolve(f.Host, f.dir, path), spec)
	}
	for name, env := range settings.envs.Members() {
		path := env.Get("path").Text()
		if path == "" {
			continue
		}
		each := spec
		each.commands, each.noUserSite = f.hatchCommands(name), settings.hidesUserSite(name)
		each.source, each.pointer = "the path of Hatch's "+name+" environment in "+file, f.path(file)
		if name != wanted {
			each.rank, each.marker = nonDefault, ""
		}
		claims = append(claims, f.expect(resolve(f.Host, f.dir, path), each)...)
	}
	return claims
}

// hatchStored claims the environments in STORE/PROJECT/HASH, where the default one is named PROJECT.
func (f *folder) hatchStored(store string, settings hatchSettings, wanted string, spec claimSpec) (claims []claim) {
	if !isDir(store) {
		return nil
	}
	for _, path := range f.pathForms() {
		if f.OS == host.Windows || f.OS == host.MacOS {
			path = strings.ToLower(path)
		}
		hash := shortSHA256(path)
		project := cmp.Or(f.projectName(), hash+"-unmanaged")
		dir := filepath.Join(store, project, hash)
		names := f.names(dir)
		switch {
		case host.Within(f.dir, store):
			dir, names = store, f.names(store)
		case store == filepath.Join(f.Home(), ".virtualenvs"): // flat, and shared with other projects
			dir, names = store, []string{project}
		}
		for _, name := range names {
			if strings.HasSuffix(name, "-build") || !isPlainName(project) {
				continue
			}
			label, each := name, spec
			if name == project {
				label = "default"
			}
			if !settings.makes(wanted, label) {
				each.rank = nonDefault
			}
			if each.rank == nonDefault && settings.holdsOnlyTools(label) {
				each.rank = offered
			}
			each.commands, each.noUserSite = f.hatchCommands(label), settings.hidesUserSite(label)
			each.source = "Hatch's " + label + " environment for this folder"
			claims = append(claims, f.found(filepath.Join(dir, name), each)...)
		}
	}
	return claims
}

// holdsOnlyTools is true of Hatch's own environments and of detached ones, which never get the project's dependencies.
func (s hatchSettings) holdsOnlyTools(name string) bool {
	return name == "hatch-uv" || name == "hatch-static-analysis" || boolSetting(s.envs.Get(name, "detached")) == on
}

// hidesUserSite looks at an environment's env-vars, and those of the environments that it inherits from.
func (s hatchSettings) hidesUserSite(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	const maxTemplates = 10
	for range maxTemplates {
		env := s.envs.Get(name)
		if variables := env.Get("env-vars"); variables.Get(noUserSiteVariable).Exists() {
			return setsNoUserSite(variables)
		}
		if boolSetting(env.Get("detached")) == on {
			break
		}
		name = cmp.Or(env.Get("template").Text(), "default")
	}
	return false
}

// makes reports whether creating wanted gives an environment of that name. A
// matrix gives WANTED.VARIANT, or a bare VARIANT for the default.
func (s hatchSettings) makes(wanted, name string) bool {
	if !s.envs.Get(wanted, "matrix").Exists() {
		return name == wanted
	}
	base, _, _ := strings.Cut(name, ".")
	declared := s.envs.Get(base).Exists()
	return base == wanted || wanted == "default" && !declared && !strings.HasPrefix(name, "hatch-")
}

func (f *folder) hatchStores() (stores []string) {
	dataDirs, configDirs := userDirs(f.Host, host.Host.UserDataDir, "hatch"), userDirs(f.Host, host.Host.UserConfigDir, "hatch")
	if f.OS == host.Windows {
		configDirs = dataDirs
	}
	dirs := f.toml(f.DirFrom("HATCH_CONFIG", firstExisting(configDirs, "config.toml"))).Get("dirs")
	for _, data := range dataDirs {
		data = cmp.Or(f.Getenv("HATCH_DATA_DIR"), dirs.Get("data").Text(), data)
		store := cmp.Or(dirs.Get("env", "virtual").Text(), filepath.Join(data, "env", "virtual"))
		stores = append(stores, resolve(f.Host, f.dir, f.expandVariables(store)))
	}
	return slices.Compact(stores)
}
