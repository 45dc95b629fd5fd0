package locate

import (
	"cmp"
	"crypto/md5"
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/library/document"
)

// PDM records its interpreter in .pdm-python.
const PDM Manager = "pdm"

func pdmManager() manager {
	return manager{name: PDM, claims: pdmClaims, ownsFile: fileNamed("pdm.lock"), sync: pdmSync}
}

func pdmClaims(f *folder) []claim {
	marker := f.first("pdm.lock", ".pdm-python", "pdm.toml")
	if marker == "" {
		return nil
	}
	spec := claimSpec{
		manager: PDM, rank: byManager, ifMissing: missingRank(marker != "pdm.toml"), marker: marker,
	}
	spec.create = shell.Script{{Argv: f.pdmInstall(), Unset: activationVariables}}
	// There is no rebuild: `pdm venv create --force` replaces .venv, whichever environment is broken.
	spec.installInto = func(root string) shell.Script { return pdmSync(f, Env{Python: interpreterIn(f.Host, root)}) }
	claims := append(f.pdmSaved(spec), f.pdmVenvs(spec)...)
	if f.has("__pypackages__") {
		f.skip(f.path("__pypackages__"), "only `pdm run` puts these packages on Python's path")
	}
	return claims
}

func (f *folder) pdmInstall() []string { return []string{"pdm", "install", "--project", f.dir} }

func pdmSync(f *folder, e Env) shell.Script {
	return shell.Script{{Argv: f.pdmInstall(), Env: map[string]string{"PDM_PYTHON": e.Python}}}
}

// pdmSaved claims the interpreter that `pdm use` chose. If that is gone, PDM chooses again.
func (f *folder) pdmSaved(spec claimSpec) []claim {
	python := f.Getenv("PDM_PYTHON")
	spec.rank, spec.source = bySetting, "PDM_PYTHON"
	if python == "" && f.has(".pdm-python") {
		spec.source, spec.pointer = "the interpreter that .pdm-python names", f.path(".pdm-python")
		python = firstLine(f.text(spec.pointer))
	}
	if python == "" || f.boolVariable("PDM_IGNORE_SAVED_PYTHON") == on {
		return nil
	}
	e := Inspect(f.Host, resolve(f.Host, f.dir, python))
	if e.Fault != nil && e.Layout == BaseInstall {
		f.skip(cmp.Or(spec.pointer, e.Python), "names an interpreter that is not there")
		return nil
	}
	return f.claim(e, spec)
}

// pdmVenvs claims the environments that PDM would choose from, in its order.
func (f *folder) pdmVenvs(spec claimSpec) (claims []claim) {
	configDirs, dataDirs := userDirs(f.Host, host.Host.UserConfigDir, "pdm"), userDirs(f.Host, host.Host.UserDataDir, "pdm")
	if f.OS == host.Windows {
		dataDirs[0] = filepath.Join(dataDirs[0], "pdm")
		configDirs = dataDirs
	}
	user := f.toml(f.DirFrom("PDM_CONFIG_FILE", firstExisting(configDirs, "config.toml")))
	useVenv := func(config document.Node) optionalBool { return boolSetting(config.Get("python", "use_venv")) }
	if cmp.Or(f.boolVariable("PDM_USE_VENV"), useVenv(f.tomlFile("pdm.toml")), useVenv(user)) == off {
		return nil
	}
	var inProject []claim
	for _, name := range []string{".venv", "venv", "env"} {
		if len(inProject) == 0 && f.has(name) {
			spec.source = spec.marker + ", and the project's " + name
			inProject = f.found(f.path(name), spec)
		}
	}
	if len(inProject) > 0 {
		spec.rank = nonDefault
	}
	spec.source = spec.marker + ", and PDM's environment for this folder"
	for _, data := range dataDirs {
		store := resolve(f.Host, f.dir, cmp.Or(user.Get("venv", "location").Text(), filepath.Join(data, "venvs")))
		for _, name := range f.hashedNames(store, pdmHash) {
			claims = append(claims, f.found(filepath.Join(store, name), spec)...)
		}
	}
	if claims = slices.Concat(inProject, f.sortByPython(claims)); len(claims) == 0 && !f.has("__pypackages__") {
		return f.absent("", spec)
	}
	return claims
}

func pdmHash(path string) string {
	sum := md5.Sum([]byte(filepath.ToSlash(path)))
	return shortHash(sum[:])
}
