package doctor

import (
	"lcp-configure/config/host"
	"lcp-configure/probe"
)

// installFix is the line that gets a working lcp.
func (e *exam) installFix() string {
	if installs := e.installs(); len(installs) > 0 {
		return e.installLine(installs[0])
	}
	switch e.Host.OS { // uv brings a Python of its own
	case host.Windows:
		return "winget install astral-sh.uv; uv tool install lcp"
	case host.MacOS:
		return "brew install uv && uv tool install lcp"
	}
	if _, found := e.Host.LookPath("apt-get"); found {
		return "sudo apt-get install pipx && pipx install lcp"
	}
	return "curl -LsSf https://astral.sh/uv/install.sh | sh && ~/.local/bin/uv tool install lcp"
}

// repairFix repairs a launcher where it lies, or else installs another.
func (e *exam) repairFix(attempt probe.Attempt) string {
	if install, found := e.repairInPlace(attempt); found {
		return e.installLine(install)
	}
	return e.installFix()
}

// upgradeFix upgrades the chosen launcher.
func (e *exam) upgradeFix() string {
	return e.repairFix(probe.Attempt{Launcher: *e.launcher, Failure: &probe.Failure{Kind: probe.TooOld}})
}

// trustingInstall has uv use the system's certificates, which hold such a proxy's.
func (e *exam) trustingInstall() string {
	if _, found := e.Host.LookPath("uv"); found {
		return e.shell("uv", "tool", "install", "--system-certs", "lcp")
	}
	return e.installFix()
}

func (e *exam) installLine(install Install) string {
	script := install.Script()
	for i := range script {
		script[i].Argv = shortenPaths(e.Survey, script[i].Argv)
	}
	return script.Line(e.Host.OS)
}
