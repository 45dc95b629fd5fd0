package locate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/library/declared"
)

// absence is the fault of a project that has no environment of its own on this machine.
func (pf projectFolder) absence(claims []claim, n needs) *Fault {
	if namesEnvironment(claims) {
		return claims[0].Fault
	}
	if len(n.scripts) > 0 {
		return pf.scriptAbsence(claims, n.scripts)
	}
	root := pf.unusedPath(".venv", "venv")
	fault := &Fault{Kind: NotCreated, Path: root, Detail: pf.dir + " has no environment of its own"}
	var manifest string
	if n.root != "" {
		manifest = pf.declared(n.root).Manifest
	}
	if manifest != "" {
		fault.Detail = fmt.Sprintf("%s in %s declares dependencies, and the project has no environment", pf.relative(manifest), pf.dir)
	}
	script, like := pf.createOnPinned(claims, root)
	script = append(script, pf.fill(like, root)...)
	if declared.IsCondaFile(filepath.Base(manifest)) {
		fault.Path = pf.unusedPath(".conda", "env")
		script = pf.condaCreate(filepath.Base(manifest), fault.Path)
	}
	return fault.withRepair(repair{script: script})
}

// unusedPath returns the path of the usual name or, if that is taken, of the other.
func (f *folder) unusedPath(usual, other string) string {
	if f.has(usual) {
		return f.path(other)
	}
	return f.path(usual)
}

// createOnPinned makes an empty virtualenv on the Python that the project pins, with uv if the user has it.
func (f *folder) createOnPinned(claims []claim, root string) (script shell.Script, like Env) {
	_, like.MadeByUV = f.LookPath("uv")
	var python string
	switch pin, pinned := pinnedPython(claims); {
	case pinned && pin.Fault == nil:
		python, like.Version = pin.Python, pin.Version
	case pinned && pin.missing() && pin.Manager == Pyenv && !like.MadeByUV:
		create := f.pyenv("exec", "python", "-I", "-m", "venv", root)
		create[0].Env = map[string]string{"PYENV_VERSION": filepath.Base(pin.Root)}
		return slices.Concat(pin.Fault.Repair, create), like
	}
	script = createVenv(f.Host, like, python, root)
	if like.MadeByUV {
		script[0].Dir = f.dir // where uv reads .python-version and requires-python
	}
	return script, like
}

// CreateWith returns the script that gives a project with no environment one that holds a package too.
func (p Project) CreateWith(h host.Host, pkg string) shell.Script {
	pf := newSearch(h).openWithParents(p.Root).lookUp()
	root := pf.unusedPath(".venv", "venv")
	script, like := pf.createOnPinned(pf.claims, root)
	_, pip := pf.newVenv(like, root)
	return slices.Concat(script, pf.fill(like, root), shell.Run(append(pip, pkg)...))
}

// Recreate returns the script that deletes one of the project's virtualenvs and makes it again, on that
// Python or, for "", the pinned one. It is nil if more than an environment would be lost, or a pin would undo it.
func (p Project) Recreate(h host.Host, e Env, python string) shell.Script {
	pf := newSearch(h).openWithParents(p.Root).lookUp()
	_, pinned := pinnedPython(pf.claims)
	if e.Layout != VirtualEnv || !p.Owns(e) || isLink(e.Root) || !holdsOnlyEnv(e.Root) || pinned && python != "" {
		return nil
	}
	script, like := pf.createOnPinned(pf.claims, e.Root)
	if python != "" {
		script = createVenv(h, like, python, e.Root)
	}
	return slices.Concat(e.Removal(h), script, pf.fill(like, e.Root))
}

// maxNamed bounds the environments that a fault names.
const maxNamed = 6

var containerFiles = []string{
	"Dockerfile", "Containerfile", ".devcontainer", ".devcontainer.json",
	"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml",
}

// explain returns the fault with the environments that do exist, and why each does not fit.
func (pf projectFolder) explain(p *Project, fault *Fault, tried []Env) *Fault {
	explained := *fault
	var others []Env
	for i, e := range slices.Concat(p.Envs, p.Active, tried) {
		switch {
		case e.Fault == fault && i < len(p.Envs):
			p.Envs[i].Fault = &explained
		case e.Root != fault.Path && !e.Isolated() && !slices.ContainsFunc(others, e.same):
			others = append(others, e)
		}
	}
	var names []string
	for _, e := range others[:min(len(others), maxNamed)] {
		names = append(names, pf.describe(p.needs, e))
	}
	if len(others) > maxNamed {
		names = append(names, fmt.Sprintf("%d more", len(others)-maxNamed))
	}
	if len(names) > 0 {
		explained.Detail += ". Found, but not used: " + strings.Join(names, "; ")
	}
	if slices.ContainsFunc(others, func(e Env) bool { return e.Manager == Tox }) {
		explained.Detail += ". To scan one of tox's or nox's, activate it or set scan_python"
	}
	if file := cmp.Or(pf.first(containerFiles...), pf.top().first(containerFiles...)); file != "" && fault.Kind == NotCreated {
		explained.Detail += ". If you work in the container that " + file + " describes, run lcp-configure inside it, where its Python fits"
	}
	return &explained
}

func (s *search) describe(n needs, e Env) string {
	name := e.Root
	if e.Layout == BaseInstall {
		name = e.Python
	}
	if e.Fault != nil {
		return name + " (broken)"
	}
	if comparison := s.compare(n, e); !comparison.Fits() {
		return name + " (" + comparison.Summary(1) + ")"
	}
	return name
}
