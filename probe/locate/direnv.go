package locate

import (
	"cmp"
	"path/filepath"
	"strings"

	"lcp-configure/config/shell"
)

// Direnv makes or activates a virtualenv in .envrc.
const Direnv Manager = "direnv"

func direnvManager() manager {
	return manager{name: Direnv, claims: direnvClaims}
}

// envrc is what can be told from .envrc without running it.
type envrc struct {
	layout     bool   // layout python, python3 or pyenv
	version    string // the Python version that the layout names, if any
	layoutDir  string // direnv_layout_dir
	virtualEnv string // VIRTUAL_ENV, or the environment whose activate script it sources
}

func direnvClaims(f *folder) (claims []claim) {
	if !f.has(".envrc") {
		return nil
	}
	rc := parseEnvrc(f.text(f.path(".envrc")))
	spec := claimSpec{manager: Direnv, rank: byName, ifMissing: missingDeclared}
	if rc.layout {
		spec.rank, spec.marker = byManager, ".envrc"
	}
	if root, known := f.envrcPath(rc.virtualEnv); known {
		spec.rank, spec.source, spec.pointer = bySetting, "the environment that .envrc names", f.path(".envrc")
		if !rc.layout { // it is only activated here; something else made it
			spec.manager = ""
		}
		spec.create = f.direnvCreate(rc, root)
		return f.expect(root, spec)
	}
	dir, known := f.envrcPath(cmp.Or(rc.layoutDir, ".direnv"))
	if !known || rc.virtualEnv != "" {
		f.skip(f.path(".envrc"), "only running it would tell where its environment is")
		return nil
	}
	spec.source = ".envrc, and direnv's environment for this folder"
	if rc.layoutDir != "" {
		spec.pointer = f.path(".envrc")
	}
	for _, name := range f.names(dir) {
		if strings.HasPrefix(name, "python-") || name == "virtualenv" {
			claims = append(claims, f.found(filepath.Join(dir, name), spec)...)
		}
	}
	if len(claims) > 0 {
		return f.sortByPython(claims)
	}
	if rc.layout && f.Getenv("DIRENV_DIR") == "-"+f.dir && f.DirFrom("VIRTUAL_ENV", "") != "" {
		// The user's direnvrc keeps layouts elsewhere, and direnv has loaded this one.
		root := f.DirFrom("VIRTUAL_ENV", "")
		spec.create = f.direnvCreate(rc, root)
		return f.expect(root, spec)
	}
	if rc.layout {
		spec.create = f.direnvCreate(rc, filepath.Join(dir, f.direnvLayoutName(rc)))
	}
	return f.absent("", spec)
}

// direnvCreate makes the virtualenv that `layout python` would. `direnv allow` would run the whole .envrc unread.
func (f *folder) direnvCreate(rc envrc, root string) shell.Script {
	return f.createFilled(pythonOfVersion(f.Host, rc.version), root)
}

// direnvLayoutName is direnv's name for the virtualenv, or its older name if the Python's version is unknown.
func (f *folder) direnvLayoutName(rc envrc) string {
	if pythonOfVersion(f.Host, rc.version) != "" {
		return "python-" + minorOf(rc.version)
	}
	if pythons := PathPythons(f.Host); len(pythons) > 0 && pythons[0].Version != "" {
		return "python-" + minorOf(pythons[0].Version)
	}
	return "virtualenv"
}

func parseEnvrc(text string) (rc envrc) {
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
		command, rest, _ := strings.Cut(strings.Replace(line, "layout_p", "layout p", 1), " ")
		rest = strings.TrimSpace(rest)
		if value, found := strings.CutPrefix(line, "VIRTUAL_ENV="); found {
			rc.virtualEnv = shellWord(value)
		}
		if value, found := strings.CutPrefix(line, "direnv_layout_dir="); found {
			rc.layoutDir = shellWord(value)
		}
		switch command {
		case "layout":
			rc.layout = rc.layout || strings.HasPrefix(rest, "python") || strings.HasPrefix(rest, "pyenv ")
			for word := range strings.FieldsSeq(rest) {
				if strings.HasPrefix(rest, "py") {
					rc.version = cmp.Or(rc.version, leadingVersion(word), versionInName(filepath.Base(word)))
				}
			}
		case "source", ".", "source_env":
			if root, found := strings.CutSuffix(shellWord(rest), "/bin/activate"); found {
				rc.virtualEnv = root
			}
		}
	}
	return rc
}

// envrcPath resolves a path that uses no more of the shell than ~, $PWD and $HOME.
func (f *folder) envrcPath(word string) (path string, known bool) {
	word = strings.NewReplacer("$PWD", ".", "${PWD}", ".", "$(pwd)", ".", "$HOME", "~", "${HOME}", "~").Replace(word)
	return resolve(f.Host, f.dir, word), word != "" && !strings.ContainsAny(word, "$`")
}
