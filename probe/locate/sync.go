package locate

import (
	"cmp"
	"path/filepath"
	"slices"

	"lcp-configure/config/shell"
	"lcp-configure/probe/library/declared"
)

// sync installs the project's dependencies into e and no other environment: with the manager whose
// files declare them, else with the one that made e, else with pip, whose command is given.
func (f *folder) sync(e Env, pip []string) shell.Script {
	project := f.declared(f.dir)
	deciding := filepath.Base(cmp.Or(project.Lock, project.Manifest))
	var candidates []manager
	for _, m := range managers() {
		if m.ownsFile != nil && m.ownsFile(deciding) {
			candidates = append(candidates, m)
		}
	}
	for _, m := range append(candidates, managerNamed(e.Manager)) {
		if m.sync == nil {
			continue
		}
		if script := m.sync(f, e); script != nil {
			return script
		}
	}
	return f.pipInstall(project, e, pip)
}

func (f *folder) pipInstall(project declared.Project, e Env, pip []string) shell.Script {
	args := project.PipArgs(declared.Target{OS: f.OS, Python: e.Version})
	if len(args) == 0 {
		return nil
	}
	return shell.Script{{Argv: slices.Concat(pip, args), Dir: f.dir}} // a requirements file may hold `-e .`
}

// fill installs the project's dependencies into a virtualenv that createVenv has just made at root, like e.
func (f *folder) fill(like Env, root string) shell.Script {
	e, pip := f.newVenv(like, root)
	if !f.hasManifest() {
		return nil
	}
	return f.sync(e, pip)
}

// newVenv describes the virtualenv that createVenv makes, and returns the command that installs into it.
func (f *folder) newVenv(like Env, root string) (e Env, pip []string) {
	e = Env{Root: root, Python: interpreterIn(f.Host, root), Version: like.Version, Layout: VirtualEnv}
	if usesUV(f.Host, like) {
		return e, []string{"uv", "pip", "install", "--python", e.Python}
	}
	return e, []string{e.Python, "-I", "-m", "pip", "install"}
}

// createFilled makes a virtualenv with the project's dependencies. python is "" for the default one.
func (f *folder) createFilled(python, root string) shell.Script {
	return append(createVenv(f.Host, Env{}, python, root), f.fill(Env{}, root)...)
}

func fileNamed(names ...string) func(string) bool {
	return func(name string) bool { return slices.Contains(names, name) }
}
