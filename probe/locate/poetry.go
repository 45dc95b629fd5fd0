package locate

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/library/declared"
	"lcp-configure/probe/library/document"
)

// Poetry uses .venv, or an environment in its cache.
const Poetry Manager = "poetry"

func poetryManager() manager {
	return manager{name: Poetry, claims: poetryClaims, ownsFile: fileNamed("poetry.lock"), sync: poetrySync}
}

const poetryNameLimit = 42

// poetrySettings are the variables, poetry.toml and the user's config, merged in that order.
type poetrySettings struct {
	store             string // the folder of its environments
	pointer           string // poetry.toml, if that moved the store
	inProject, create optionalBool
}

func poetryClaims(f *folder) []claim {
	if !f.has("pyproject.toml") && !f.has("poetry.lock") {
		return nil
	}
	spec := claimSpec{
		manager: Poetry, rank: byManager, ifMissing: missingRank(f.has("poetry.lock")),
		marker: f.first("poetry.lock", "poetry.toml"), commands: f.poetryCommands(),
	}
	if spec.marker == "" && f.tool("poetry").Exists() {
		spec.marker = "[tool.poetry]"
	}
	settings := f.poetrySettings()
	if spec.marker == "" { // Poetry 2 needs no more than [project]
		spec.rank = byName
		return f.poetryStored(settings, spec)
	}
	if settings.create == off {
		spec.marker = ""
	}
	if settings.inProject == off {
		return f.poetryStored(settings, spec)
	}
	local := spec
	local.source = cmp.Or(spec.marker, "Poetry's settings") + ", and the project's .venv"
	if settings.create != off { // otherwise Poetry would install into the system's Python
		local.rebuild = spec.create // Poetry replaces a broken .venv
	}
	claims := f.found(f.path(".venv"), local)
	if len(claims) > 0 { // any .venv wins, even over `poetry env use`
		spec.rank, spec.marker = byName, ""
		return append(claims, f.poetryStored(settings, spec)...)
	}
	if settings.inProject == on {
		spec.marker = "" // Poetry goes on using one that it made before the setting
		return append(f.poetryStored(settings, spec), f.absent(f.path(".venv"), local)...)
	}
	return f.poetryStored(settings, spec)
}

func poetrySync(f *folder, e Env) shell.Script { return f.poetryCommands().installInto(e.Root) }

func (f *folder) poetryCommands() commands {
	install := []string{"poetry", "-C", f.dir, "install"}
	return commands{
		create: shell.Script{{Argv: install, Unset: activationVariables}},
		installInto: func(root string) shell.Script {
			// Poetry ignores VIRTUAL_ENV under conda's base, and when its own folder records a `poetry env use`.
			variables := map[string]string{"VIRTUAL_ENV": root, "POETRY_VIRTUALENVS_PATH": root}
			return shell.Script{{Argv: install, Unset: []string{"CONDA_DEFAULT_ENV"}, Env: variables}}
		},
	}
}

// poetryStored claims the environments named NAME-HASH-py3.N in Poetry's own folder.
func (f *folder) poetryStored(settings poetrySettings, spec claimSpec) (claims []claim) {
	if settings.create == off {
		return nil
	}
	spec.source, spec.pointer = "Poetry's environment for this folder", settings.pointer
	if spec.marker != "" {
		spec.source = spec.marker + ", and " + spec.source
	}
	usable := false
	names := f.hashedNames(settings.store, f.poetryHash)
	for _, name := range names {
		each := spec
		if !f.poetryWouldUse(settings.store, name) {
			each.rank = nonDefault
		} else if len(names) == 1 && (settings.inProject == off || !f.has(".venv")) {
			each.rebuild = append(shell.Remove(f.OS, filepath.Join(settings.store, name)), spec.create...)
		}
		found := f.found(filepath.Join(settings.store, name), each)
		claims, usable = append(claims, found...), usable || len(found) > 0 && each.rank != nonDefault
	}
	if !usable {
		return append(claims, f.absent("", spec)...)
	}
	return f.sortByPython(claims)
}

// poetryWouldUse is false of an environment from before the project was renamed,
// and of those that `poetry env use` has passed over.
func (f *folder) poetryWouldUse(store, name string) bool {
	i := strings.LastIndex(name, "-py")
	project := f.projectName()
	prefix := strings.TrimRight(project[:min(len(project), poetryNameLimit)], "-") + "-"
	if i < 0 || project != "" && !strings.HasPrefix(declared.NormalName(name), prefix) {
		return false
	}
	chosen := f.toml(filepath.Join(store, "envs.toml")).Get(name[:i], "minor").Text()
	return chosen == "" || chosen == name[i+len("-py"):]
}

func (f *folder) poetryHash(path string) string {
	if f.OS == host.Windows {
		path = strings.ToLower(path)
	}
	return shortSHA256(path)
}

func (f *folder) poetrySettings() poetrySettings {
	configs := userDirs(f.Host, host.Host.UserConfigDir, "pypoetry")
	if dir := f.DirFrom("POETRY_CONFIG_DIR", ""); dir != "" {
		configs = []string{dir}
	}
	user, local := f.toml(firstExisting(configs, "config.toml")), f.tomlFile("poetry.toml")
	setting := func(variable string, keys ...string) optionalBool {
		return cmp.Or(f.boolVariable(variable), boolSetting(local.Get(keys...)), boolSetting(user.Get(keys...)))
	}
	settings := poetrySettings{
		store:     f.poetryStore(user, local),
		inProject: setting("POETRY_VIRTUALENVS_IN_PROJECT", "virtualenvs", "in-project"),
		create:    setting("POETRY_VIRTUALENVS_CREATE", "virtualenvs", "create"),
	}
	if local.Exists() && settings.store != f.poetryStore(user, document.Node{}) {
		settings.pointer = f.path("poetry.toml")
	}
	return settings
}

// poetryStore returns the folder of Poetry's environments: of several possible, the one that holds this project's.
func (f *folder) poetryStore(user, local document.Node) string {
	caches, data := userDirs(f.Host, host.Host.UserCacheDir, "pypoetry"), userDirs(f.Host, host.Host.UserDataDir, "pypoetry")
	if f.OS == host.Windows {
		caches[0], data[0] = filepath.Join(caches[0], "Cache"), filepath.Join(f.UserConfigDir(), "pypoetry")
	}
	setting := func(variable string, keys ...string) string {
		return cmp.Or(f.Getenv(variable), local.Get(keys...).Text(), user.Get(keys...).Text())
	}
	template := cmp.Or(setting("POETRY_VIRTUALENVS_PATH", "virtualenvs", "path"), "{cache-dir}/virtualenvs")
	var stores []string
	for i := range caches {
		placeholders := strings.NewReplacer(
			"{cache-dir}", cmp.Or(setting("POETRY_CACHE_DIR", "cache-dir"), caches[i]),
			"{data-dir}", cmp.Or(f.Getenv("POETRY_DATA_DIR"), user.Get("data-dir").Text(), f.Getenv("POETRY_HOME"), data[i]),
		)
		stores = append(stores, resolve(f.Host, f.dir, placeholders.Replace(template)))
	}
	found := slices.IndexFunc(stores, func(store string) bool { return len(f.hashedNames(store, f.poetryHash)) > 0 })
	return stores[max(0, found)]
}
