package locate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
)

// repair is a script that fixes a fault.
type repair struct {
	script  shell.Script
	deletes bool // the broken environment, with its packages
}

// commands are a manager's ways to make one project's environment.
type commands struct {
	// create makes the environment when it is missing.
	create shell.Script
	// rebuild deletes a broken environment and makes it again. It is nil unless it can act on no other.
	rebuild shell.Script
	// installInto puts the project's packages into the virtualenv at root, and no other.
	installInto func(root string) shell.Script
	// createAt makes and fills a new environment at root. If nil, a plain virtualenv is made for installInto.
	createAt func(root string) shell.Script
}

// activationVariables make Poetry, pipenv and PDM install into the activated environment, whichever project's it is.
var activationVariables = []string{"VIRTUAL_ENV", "CONDA_PREFIX"}

// standaloneRepair is for an environment about whose project nothing is known.
func standaloneRepair(h host.Host, e Env) repair {
	switch own := managerNamed(e.Manager).repair; {
	case e.Fault.Kind == OtherMachine:
		return commands{}.createBeside(h, e, filepath.Dir(e.Root))
	case own != nil:
		return own(h, e)
	case e.Layout == CondaPrefix:
		return condaRepair(h, e)
	case e.Layout == BaseInstall:
		return repair{}
	case isProjectRoot(e.Root):
		return repair{script: createVenv(h, e, "", filepath.Join(e.Root, ".venv"))}
	}
	return repairVenv(h, e)
}

// repair chooses how to repair e, an environment of the project in dir.
func (c commands) repair(h host.Host, e Env, dir string) repair {
	switch {
	case e.Fault.Kind == OtherMachine:
		return c.createBeside(h, e, dir)
	case e.Layout != VirtualEnv && c.rebuild != nil:
		return repair{script: c.rebuild, deletes: e.Layout == CondaPrefix}
	case e.Layout != VirtualEnv:
		return standaloneRepair(h, e)
	case host.Within(host.RealPath(e.Root), host.RealPath(dir)) || isProjectRoot(e.Root): // python -m venv .
		return repair{script: c.createNew(h, e, filepath.Join(dir, ".venv"))}
	case c.rebuild != nil && !e.seesSystem && !isLink(e.Root) && holdsOnlyEnv(e.Root):
		return repair{script: c.rebuild, deletes: true}
	}
	fix := repairVenv(h, e)
	if c.installInto != nil {
		fix.script = append(fix.script, c.installInto(e.Root)...)
	}
	return fix
}

// createBeside leaves another machine's environment alone, and makes one for this machine in dir.
func (c commands) createBeside(h host.Host, e Env, dir string) repair {
	name := ".venv-" + strings.ToLower(string(h.OS))
	root := filepath.Join(dir, name)
	for n := 2; host.Exists(root); n++ {
		root = filepath.Join(dir, fmt.Sprintf("%s-%d", name, n))
	}
	if e.Layout == CondaPrefix && c.createAt == nil {
		return repair{script: shell.Run(condaProgram(h), "create", "--prefix", root, "python")}
	}
	return repair{script: c.createNew(h, e, root)}
}

// createNew makes an environment at root to replace old.
func (c commands) createNew(h host.Host, old Env, root string) shell.Script {
	if c.createAt != nil && !old.seesSystem {
		return c.createAt(root)
	}
	script := createVenv(h, old, pythonOfVersion(h, old.Version), root)
	if c.installInto != nil {
		script = append(script, c.installInto(root)...)
	}
	return script
}

// repairVenv gives a virtualenv a new interpreter. It deletes the packages only
// if they are for a Python that is not here, and the folder holds nothing else.
func repairVenv(h host.Host, e Env) repair {
	root := e.Root
	if isLink(root) { // venv refuses a link
		root = host.RealPath(root)
	}
	python := pythonOfVersion(h, e.Version)
	if python == "" && host.Exists(e.Python) && e.Fault.Kind != NoInterpreter && holdsOnlyEnv(root) {
		return repair{script: createVenv(h, e, "", "--clear", root), deletes: true}
	}
	args := []string{root}
	if usesUV(h, e) {
		args = []string{"--allow-existing", root}
	}
	return repair{script: append(shell.Remove(h.OS, interpreterFiles(root)...), createVenv(h, e, python, args...)...)}
}

// interpreterFiles lists bin/python and its other names, which venv does not replace.
func interpreterFiles(root string) (paths []string) {
	names, _ := listNames(filepath.Join(root, "bin"))
	for _, name := range names {
		path := filepath.Join(root, "bin", name)
		if strings.TrimRight(name, "0123456789.") == "python" && !isDir(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// createVenv makes a virtualenv with the tool and the options that made like. python is "" for the default one.
func createVenv(h host.Host, like Env, python string, args ...string) shell.Script {
	// -I keeps a venv.py in the working directory from running.
	argv := []string{cmp.Or(python, usablePython(h)), "-I", "-m", "venv"}
	if usesUV(h, like) {
		argv = []string{"uv", "venv"}
		if python != "" {
			argv = append(argv, "--python", python)
		}
	}
	if argv[0] == "" {
		return installPython(h)
	}
	if like.seesSystem {
		argv = append(argv, "--system-site-packages")
	}
	return shell.Run(append(argv, args...)...)
}

// usesUV is false of another machine's uv environment if this machine has no uv.
func usesUV(h host.Host, e Env) bool {
	_, onPath := h.LookPath("uv")
	return e.MadeByUV && (onPath || e.Fault == nil || e.Fault.Kind != OtherMachine)
}

func defaultPython(h host.Host) string {
	if h.OS == host.Windows {
		return "python"
	}
	return "python3"
}

// pythonOfVersion returns a base Python on PATH with the same minor version, or "".
func pythonOfVersion(h host.Host, version string) string {
	minor := minorOf(version)
	if minor == "" {
		return ""
	}
	for _, dir := range h.PathDirs() {
		for _, name := range []string{"python" + minor, defaultPython(h)} {
			python, found := h.ProgramIn(dir, name)
			if !found || isShim(python) || host.Exists(filepath.Join(prefixOf(python), "pyvenv.cfg")) {
				continue
			}
			base := Env{Root: prefixOf(python), Python: python}
			base.describePrefix(h)
			if base.Fault == nil && minorOf(base.Version) == minor {
				return python
			}
		}
	}
	return ""
}

// envEntries are what the tools, and file managers, put at the top of a virtualenv.
var envEntries = []string{
	"bin", "lib", "lib64", "include", "share", "etc", "man", "Scripts", "Lib", "Include",
	"pyvenv.cfg", ".gitignore", ".lock", ".project", "CACHEDIR.TAG",
	".DS_Store", "Thumbs.db", "desktop.ini", ".directory",
}

// holdsOnlyEnv reports whether deleting root would lose nothing but an environment.
func holdsOnlyEnv(root string) bool {
	entries, _, err := listSome(root, len(envEntries)+1)
	for _, entry := range entries {
		if !slices.Contains(envEntries, entry.Name()) {
			return false
		}
	}
	return err == nil
}

// isProjectRoot recognises `python -m venv .`, where even bin and .gitignore may be the user's.
func isProjectRoot(root string) bool {
	return slices.ContainsFunc(append([]string{".git"}, manifestNames...), func(name string) bool {
		return host.Exists(filepath.Join(root, name))
	})
}

// Removal deletes a virtualenv, but not the other files that were put in its folder.
func (e Env) Removal(h host.Host) shell.Script {
	if isLink(e.Root) || holdsOnlyEnv(e.Root) {
		return shell.Remove(h.OS, e.Root)
	}
	var paths []string
	names, _ := listNames(e.Root)
	for _, name := range names {
		if slices.Contains(envEntries, name) {
			paths = append(paths, filepath.Join(e.Root, name))
		}
	}
	return shell.Remove(h.OS, paths...)
}
