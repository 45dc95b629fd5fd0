package locate

import (
	"path/filepath"
	"slices"

	"lcp-configure/config/host"
	"lcp-configure/config/shell"
	"lcp-configure/probe/library"
)

// InstallCommand returns the command that puts a package into this environment
// and leaves the project's manifest alone. Pins can follow it as further arguments.
func (e Env) InstallCommand(h host.Host, upgrade bool, pkg string) []string {
	if tool := managerNamed(e.Manager).tool; tool != nil {
		return tool.install(filepath.Base(e.Root), upgrade, pkg)
	}
	argv := e.installer(h)
	switch {
	case upgrade && slices.Contains(argv, "uv"): // its --upgrade would also move the project's own dependencies
		argv = append(argv, "--upgrade-package", pkg)
	case upgrade:
		argv = append(argv, "--upgrade")
	}
	return append(argv, pkg)
}

// ToolReinstall makes a pipx or `uv tool` environment again. It is nil for any other.
func (e Env) ToolReinstall() shell.Script {
	if tool := managerNamed(e.Manager).tool; tool != nil {
		return tool.reinstall(filepath.Base(e.Root))
	}
	return nil
}

// installer is the environment's own pip or, as uv, PDM and pixi leave that
// out, one from outside.
func (e Env) installer(h host.Host) []string {
	_, hasPip := library.InstalledVersion(e.SitePackages(), "pip")
	_, hasUV := h.LookPath("uv")
	switch own := managerNamed(e.Manager).installer; {
	case hasPip && e.Layout != BaseInstall && !isDir(e.UserSite): // -I keeps a pip.py in the working directory from running
		return []string{e.Python, "-I", "-m", "pip", "install"}
	case hasPip || e.Layout == BaseInstall:
		return []string{e.Python, "-m", "pip", "install"}
	case hasUV || e.MadeByUV:
		return []string{"uv", "pip", "install", "--python", e.Python}
	case own != nil:
		return own(e)
	}
	return []string{"pip", "--python", e.Python, "install"}
}
