package locate

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/probe/library/document"
)

const noUserSiteVariable = "PYTHONNOUSERSITE"

// locationVariables are those by which a project's files can move its environment.
var locationVariables = []string{
	"UV_PROJECT_ENVIRONMENT", "WORKON_HOME", "PIPENV_VENV_IN_PROJECT", "PIPENV_CUSTOM_VENV_NAME", "PIPENV_PYTHON",
	"POETRY_VIRTUALENVS_PATH", "POETRY_VIRTUALENVS_IN_PROJECT", "POETRY_CACHE_DIR", "PDM_PYTHON",
	"HATCH_ENV", "HATCH_DATA_DIR", "HATCH_ENV_TYPE_VIRTUAL_PATH", "CONDA_ENVS_PATH", "MAMBA_ROOT_PREFIX",
}

// variable is a value that a file sets.
type variable struct{ value, file string }

// variables are those that direnv or mise would set in this folder, as far as reading their files tells.
func (f *folder) variables() map[string]variable {
	if f.set != nil {
		return f.set
	}
	f.set = map[string]variable{}
	if f.parent != nil {
		maps.Copy(f.set, f.parent.variables())
	}
	f.addMiseVariables()
	if f.has(".envrc") {
		f.addAssignments(f.path(".envrc"), "export ")
	}
	return f.set
}

// addAssignments reads the lines NAME=value that start with prefix. An indented one may depend on a condition.
func (f *folder) addAssignments(path, prefix string) {
	text, _ := readText(path) // .env may be a virtualenv
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if prefix != "" && len(words) > 0 && strings.HasPrefix(line, "dotenv") {
			f.addAssignments(resolve(f.Host, f.dir, shellWord(append(words, ".env")[1])), "")
		}
		if !strings.HasPrefix(line, prefix) {
			continue
		}
		if name, value, found := strings.Cut(strings.TrimPrefix(line, "export "), "="); found {
			f.setVariable(name, shellWord(strings.TrimSpace(value)), path)
		}
	}
}

func (f *folder) addMiseVariables() {
	for _, file := range slices.Backward(miseFiles) {
		if top, _, _ := strings.Cut(file, "/"); !f.has(top) {
			continue
		}
		for _, table := range f.toml(f.path(file)).Get("env").Items() {
			for _, dotenv := range table.Get("_", "file").Texts() {
				f.addAssignments(resolve(f.Host, f.dir, dotenv), "")
			}
			for name, value := range table.Members() {
				text := value.Scalar()
				if name == noUserSiteVariable && text == "false" { // mise unsets it
					text = ""
				}
				f.setVariable(name, text, f.path(file))
			}
		}
	}
}

// setVariable keeps a value that matters here, if it needs no more of a shell or a template than the folder and home.
func (f *folder) setVariable(name, value, file string) {
	if name != noUserSiteVariable && !slices.Contains(locationVariables, name) {
		return
	}
	value = strings.NewReplacer("{{ ", "{{", " }}", "}}").Replace(value)
	value = strings.NewReplacer(
		"$PWD", f.dir, "${PWD}", f.dir, "$(pwd)", f.dir, "{{config_root}}", f.dir, "{{cwd}}", f.dir,
		"$HOME", f.Home(), "${HOME}", f.Home(), "{{env.HOME}}", f.Home(),
	).Replace(value)
	if strings.ContainsAny(value, "$`") || strings.Contains(value, "{{") {
		f.skip(file, "only running it would tell the value of "+name)
		return
	}
	f.set[name] = variable{value: value, file: file}
}

// withVariables returns the folder as managers see it with the project's variables set, and the
// file that sets them. It returns nil if they change nothing.
func (f *folder) withVariables() (changed *folder, file string) {
	h, key := f.Host, ""
	for _, name := range locationVariables {
		if set, found := f.variables()[name]; found && set.value != h.Getenv(name) {
			h, key, file = h.With(name, set.value), key+name+"="+set.value+"\x00", set.file
		}
	}
	if file == "" {
		return nil, ""
	}
	if f.variants[key] == nil {
		f.variants[key] = &search{Host: h, files: f.files}
	}
	return f.in(f.variants[key]), file
}

func (f *folder) in(s *search) *folder {
	if f == nil {
		return nil
	}
	moved := *f
	moved.search, moved.parent = s, f.parent.in(s)
	return &moved
}

func (f *folder) hidesUserSite() bool { return hidesUserSite(f.variables()[noUserSiteVariable].value) }

// hidesUserSite reads PYTHONNOUSERSITE as Python does.
func hidesUserSite(value string) bool { return value != "" && value != "0" }

// setsNoUserSite reports whether a table of variables hides the user's site folder.
func setsNoUserSite(variables document.Node) bool {
	return hidesUserSite(variables.Get(noUserSiteVariable).Scalar())
}

// condaHidesUserSite reads the variables that conda sets on activating a prefix. Its state outranks the packages' files.
func condaHidesUserSite(prefix string) (hides bool) {
	read := func(path string, keys ...string) {
		text, _ := readText(path)
		root, _ := document.ParseJSON(text)
		if variables := root.Get(keys...); variables.Get(noUserSiteVariable).Exists() {
			hides = setsNoUserSite(variables) && variables.Get(noUserSiteVariable).Text() != "***unset***"
		}
	}
	dir := filepath.Join(prefix, "etc", "conda", "env_vars.d")
	names, _ := listNames(dir)
	for _, name := range names {
		read(filepath.Join(dir, name))
	}
	read(filepath.Join(prefix, "conda-meta", "state"), "env_vars")
	return hides
}
