package install

import (
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/locate"
)

// adder is a manager's command that declares, locks and installs a dependency.
type adder struct {
	lock        string
	argv        []string
	development []string // the flags for a development dependency
}

var adders = map[locate.Manager]adder{
	locate.UV:     {lock: "uv.lock", argv: []string{"uv", "add"}, development: []string{"--dev"}},
	locate.Poetry: {lock: "poetry.lock", argv: []string{"poetry", "add"}, development: []string{"--group", "dev"}},
	locate.PDM:    {lock: "pdm.lock", argv: []string{"pdm", "add"}, development: []string{"--dev"}},
	locate.Pipenv: {lock: "Pipfile.lock", argv: []string{"pipenv", "install"}, development: []string{"--dev"}},
	locate.Pixi:   {lock: "pixi.lock", argv: []string{"pixi", "add", "--pypi"}},
}

// add installs a new package with the project's manager, whose next sync would remove one that pip put there.
// It is nil unless env is the one that the manager would install into.
func (p Planner) add(env locate.Env, name string) shell.Script {
	own := p.Project.Own
	if own == nil || !locate.SameEnv(*own, env) || own.Manager == locate.Pixi && filepath.Base(own.Root) != "default" {
		return nil
	}
	manager, known := adders[own.Manager]
	if !known || !host.Exists(filepath.Join(p.Project.Root, manager.lock)) {
		return nil
	}
	command := shell.Command{Argv: slices.Clone(manager.argv), Dir: p.Project.Root}
	if name == "lcp" {
		command.Argv = append(command.Argv, manager.development...)
	}
	command.Argv = append(command.Argv, name)
	if !p.isActivated(env) && len(p.Project.Active) > 0 { // most managers would install into that one
		command.Unset = []string{"VIRTUAL_ENV", "CONDA_PREFIX"}
	}
	return shell.Script{command}
}
