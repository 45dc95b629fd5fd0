package locate

import (
	"cmp"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// Pipenv keeps its environments in WORKON_HOME.
const Pipenv Manager = "pipenv"

func pipenvManager() manager {
	return manager{name: Pipenv, claims: pipenvClaims, ownsFile: fileNamed("Pipfile", "Pipfile.lock"), sync: pipenvSync}
}

func pipenvClaims(f *folder) []claim {
	if !f.has("Pipfile") {
		return nil
	}
	spec := claimSpec{
		manager: Pipenv, rank: byManager, ifMissing: missingRank(f.has("Pipfile.lock")), marker: "Pipfile",
		commands: f.pipenvCommands(),
	}
	if f.has(".venv") && !isDir(f.path(".venv")) {
		if target := firstLine(f.text(f.path(".venv"))); target != "" {
			return f.pipenvRedirected(target, spec)
		}
	}
	local := spec
	local.source = "Pipfile, and the project's .venv"
	inProject := cmp.Or(f.boolVariable("PIPENV_VENV_IN_PROJECT"), boolSetting(f.tomlFile("Pipfile").Get("pipenv", "venv_in_project")))
	if inProject == on {
		return f.expect(f.path(".venv"), local)
	}
	claims := f.pipenvStored(spec)
	if len(claims) == 0 && inProject == unset {
		claims = f.found(f.path(".venv"), local)
	}
	if len(claims) == 0 {
		return f.absent("", spec)
	}
	return claims
}

// pipenvSync leaves a virtualenv that pipenv did not make to pip, unless the user has pipenv.
func pipenvSync(f *folder, e Env) shell.Script {
	if _, onPath := f.LookPath("pipenv"); e.Layout != VirtualEnv || e.Manager != Pipenv && !onPath {
		return nil
	}
	return f.pipenvCommands().installInto(e.Root)
}

func (f *folder) pipenvCommands() commands {
	install := []string{"pipenv", "install"}
	if f.has("Pipfile.lock") { // install may lock again, and move every pin
		install = []string{"pipenv", "sync"}
	}
	return commands{
		// Another project's `pipenv shell` sets all three.
		create: shell.Script{{Argv: install, Dir: f.dir, Unset: []string{"VIRTUAL_ENV", "PIPENV_ACTIVE", "PIPENV_PIPFILE"}}},
		installInto: func(root string) shell.Script {
			unset := []string{"PIPENV_IGNORE_VIRTUALENVS", "PIPENV_ACTIVE", "PIPENV_PIPFILE"}
			return shell.Script{{Argv: install, Dir: f.dir, Unset: unset, Env: map[string]string{"VIRTUAL_ENV": root}}}
		},
	}
}

// pipenvRedirected follows a .venv file, which holds a path or a name in pipenv's folder.
func (f *folder) pipenvRedirected(target string, spec claimSpec) []claim {
	spec.source, spec.rank, spec.ifMissing = "Pipfile, and the environment that its .venv file names", bySetting, missingBySetting
	if !isPlainName(target) {
		spec.pointer = f.path(".venv")
		return f.expect(resolve(f.Host, f.dir, target), spec)
	}
	if store := f.pipenvDotenvStore(); store != "" && isDir(filepath.Join(store, target)) {
		spec.pointer = f.path(".env")
		return f.expect(filepath.Join(store, target), spec)
	}
	return f.expect(filepath.Join(f.pipenvStore(), target), spec)
}

// pipenvStored looks in the folder that .env names, and then in the usual one: older releases ignore .env here.
func (f *folder) pipenvStored(spec claimSpec) []claim {
	spec.source = "Pipfile, and pipenv's environment for this folder"
	if store := f.pipenvDotenvStore(); store != "" {
		moved := spec
		moved.pointer = f.path(".env")
		if claims := f.pipenvStoredIn(store, moved); len(claims) > 0 {
			return claims
		}
	}
	return f.pipenvStoredIn(f.pipenvStore(), spec)
}

// pipenvStoredIn claims the environments named DIR-HASH[-PYTHON] or, failing
// that, any whose .project file leads back here.
func (f *folder) pipenvStoredIn(store string, spec claimSpec) (claims []claim) {
	if custom := f.Getenv("PIPENV_CUSTOM_VENV_NAME"); custom != "" {
		return f.found(filepath.Join(store, custom), spec)
	}
	names := f.hashedNames(store, func(dir string) string { return shortSHA256(filepath.Join(dir, "Pipfile")) })
	if len(names) == 0 {
		for _, name := range f.names(store) {
			if f.isLinkedFrom(filepath.Join(store, name)) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		each := spec
		if len(names) == 1 && !f.has(".venv") {
			each.rebuild = append(shell.Remove(f.OS, filepath.Join(store, name)), spec.create...)
		}
		if python := f.Getenv("PIPENV_PYTHON"); python != "" && strings.HasSuffix(name, "-"+filepath.Base(python)) {
			each.rank = bySetting
		}
		claims = append(claims, f.found(filepath.Join(store, name), each)...)
	}
	return claims
}

func (f *folder) pipenvStore() string {
	if store := f.Getenv("WORKON_HOME"); store != "" {
		return resolve(f.Host, f.dir, f.expandVariables(store))
	}
	if f.OS == host.Windows {
		return filepath.Join(f.Home(), ".virtualenvs")
	}
	return filepath.Join(xdgDir(f.Host, "XDG_DATA_HOME", ".local/share"), "virtualenvs")
}

// pipenvDotenvStore returns the WORKON_HOME in the project's .env, or "".
func (f *folder) pipenvDotenvStore() (store string) {
	if !f.has(".env") || f.boolVariable("PIPENV_DONT_LOAD_ENV") == on {
		return ""
	}
	text, _ := readText(f.path(".env")) // it may be a virtualenv
	for line := range strings.Lines(text) {
		if value, found := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(line), "export "), "WORKON_HOME="); found {
			store = resolve(f.Host, f.dir, strings.NewReplacer("${HOME}", "~", "${PWD}", ".").Replace(shellWord(value)))
		}
	}
	return store
}
