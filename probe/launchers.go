package probe

import (
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/probe/locate"
)

// PrivateEnv is the virtualenv that lcp-configure installs lcp into when there is neither uv nor pipx.
func PrivateEnv(h host.Host) locate.Env {
	python := filepath.Join("bin", "python")
	if h.OS == host.Windows {
		python = filepath.Join("Scripts", "python.exe")
	}
	root := filepath.Join(h.DataDir(), "lcp")
	return locate.Env{Root: root, Python: filepath.Join(root, python), Source: "lcp-configure's own install"}
}

// launcherList keeps the first of each launcher, however many names it has.
type launcherList struct {
	host      host.Host
	launchers []Launcher
	seen      map[string]bool
}

func (s *Survey) listLaunchers() []Launcher {
	list := launcherList{host: s.Host, seen: map[string]bool{}}
	if s.Settings.Command != "" {
		path, source := s.configured(config.KeyCommand, s.Settings.Command)
		launcher := ProgramLauncher(s.Host, path, FromConfig, source)
		launcher.Key = config.KeyCommand
		list.add(launcher)
	}
	if python := s.configuredInterpreter(config.KeyPython, s.Settings.Python); python != nil {
		launcher := ModuleLauncher(python.Env, FromConfig)
		launcher.Key = config.KeyPython
		list.add(launcher)
	}
	for _, env := range s.Project.Envs {
		list.addEnv(env, FromProject)
	}
	for _, env := range s.Project.Active {
		list.addEnv(env, FromActive)
	}
	for _, dir := range s.Host.PathDirs() {
		if path, found := s.Host.ProgramIn(dir, "lcp"); found {
			list.add(ProgramLauncher(s.Host, path, FromPath, "on PATH"))
		}
	}
	for _, env := range s.tools {
		list.addScript(env, FromTool)
	}
	list.addScript(PrivateEnv(s.Host), FromPrivate)
	return append(list.launchers, s.downloaders()...)
}

func (list *launcherList) addEnv(env locate.Env, origin Origin) {
	list.addScript(env, origin)
	if !host.Exists(env.Python) {
		return
	}
	launcher := ModuleLauncher(env, origin)
	if list.host.Getenv("PYTHONPATH") == "" && env.Lacks("lcp") {
		launcher.Flaw = notInstalled(env.Python)
	}
	list.add(launcher)
}

func (list *launcherList) addScript(env locate.Env, origin Origin) {
	if path, exists := env.Script(list.host, "lcp"); exists {
		launcher := ProgramLauncher(list.host, path, origin, env.Source)
		if locate.SameEnv(env, launcher.Env) {
			launcher.Env = env // it knows its manager
		}
		list.add(launcher)
	}
}

func (list *launcherList) add(launcher Launcher) {
	identity := strings.Join(launcher.Argv, "\x00")
	if launcher.Form == Script {
		identity, _ = filepath.EvalSymlinks(launcher.Argv[0])
	}
	if !list.seen[identity] {
		list.seen[identity] = true
		list.launchers = append(list.launchers, launcher)
	}
}

// downloaders lists the launchers that fetch lcp, the offline forms first.
func (s *Survey) downloaders() []Launcher {
	var cached, online []Launcher
	add := func(list *[]Launcher, form Form, env locate.Env, source string, argv ...string) {
		*list = append(*list, Launcher{Argv: argv, Form: form, Origin: FromDownload, Source: source, Env: env})
	}
	scan := s.ScanFor(Launcher{Origin: FromDownload})
	if uv, found := s.Host.LookPath("uv"); found && scan.Python != "" && s.ScanFault == nil {
		// Without --no-project, uv would create, sync or replace the project's .venv.
		overlay := []string{"--no-project", "--python", scan.Python, "--with", "lcp", "lcp"}
		add(&cached, Cached, scan.Env, "uv's cache, over the scan interpreter", slices.Concat([]string{uv, "run", "--offline"}, overlay)...)
		add(&online, Online, scan.Env, "a download by uv, over the scan interpreter", slices.Concat([]string{uv, "run"}, overlay)...)
	}
	if uvx, found := s.Host.LookPath("uvx"); found {
		add(&cached, Cached, locate.Env{}, "uv's cache", uvx, "--offline", "lcp")
		add(&online, Online, locate.Env{}, "a download by uvx", uvx, "lcp")
	}
	if pipx, found := s.Host.LookPath("pipx"); found {
		add(&online, Online, locate.Env{}, "a download by pipx", pipx, "run", "lcp")
	}
	return append(cached, online...)
}
