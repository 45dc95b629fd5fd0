package locate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
)

// Inspect describes the environment of any interpreter: a virtualenv, a conda
// prefix, a tool's environment or a base install.
func Inspect(h host.Host, python string) Env {
	e := Env{Root: prefixOf(python), Python: python, Manager: System}
	if isShim(python) {
		return Env{Python: python, Manager: shimManager(python), Shim: true, Fault: interpreterFault(h, python)}
	}
	settings, isVirtualEnv := readPyvenv(e.Root)
	if isVirtualEnv {
		e.describeVirtualEnv(h, settings)
	} else {
		e.describePrefix(h)
	}
	if e.Fault != nil && e.Layout != BaseInstall {
		e.Fault = cmp.Or(e.otherMachineFault(h, settings), e.Fault)
		e.Fault.withRepair(standaloneRepair(h, e))
	}
	return e
}

// inspectRoot describes the environment in a folder, if that is one.
func inspectRoot(h host.Host, root string) (e Env, found bool) {
	if !host.Exists(filepath.Join(root, "pyvenv.cfg")) && !host.Exists(filepath.Join(root, "conda-meta", "history")) {
		return Env{}, false
	}
	return Inspect(h, interpreterIn(h, root)), true
}

// interpreterIn returns a prefix's interpreter or, with none, where it should be.
func interpreterIn(h host.Host, root string) string {
	usual, other := filepath.Join(root, "bin", "python"), filepath.Join(root, "bin", "python3")
	if h.OS == host.Windows {
		usual, other = filepath.Join(root, "Scripts", "python.exe"), filepath.Join(root, "python.exe")
	}
	if !host.Exists(usual) && host.Exists(other) {
		return other
	}
	return usual
}

func prefixOf(python string) string {
	dir := filepath.Dir(python)
	if name := filepath.Base(dir); name == "bin" || strings.EqualFold(name, "Scripts") {
		return filepath.Dir(dir)
	}
	return dir
}

// readPyvenv returns the settings in root's pyvenv.cfg.
func readPyvenv(root string) (settings map[string]string, found bool) {
	text, err := readText(filepath.Join(root, "pyvenv.cfg"))
	if err != nil {
		return nil, errors.Is(err, fs.ErrPermission) && host.Exists(filepath.Join(root, "pyvenv.cfg"))
	}
	settings = map[string]string{}
	for line := range strings.Lines(text) {
		if key, value, found := strings.Cut(line, "="); found {
			settings[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(value)
		}
	}
	return settings, true
}

func (e *Env) describeVirtualEnv(h host.Host, settings map[string]string) {
	e.Layout, e.MadeByUV = VirtualEnv, settings["uv"] != ""
	e.Version = leadingVersion(cmp.Or(settings["version"], settings["version_info"]))
	if e.Version == "" {
		e.Version = versionOfLibrary(e.Root)
	}
	e.Manager = Venv
	if e.MadeByUV {
		e.Manager = UV
	}
	e.Manager = cmp.Or(markedManager(e.Root), e.Manager)
	e.Throwaway = isThrowaway(h, e.Root)
	home := settings["home"]
	e.seesSystem = strings.EqualFold(settings["include-system-site-packages"], "true")
	if home != "" && e.seesSystem {
		e.SystemRoot, e.UserSite = prefixOf(filepath.Join(home, "python")), userSite(h, e.Version)
	}
	e.Fault = e.baseFault(h, home)
}

// baseFault checks a virtualenv against the Python in home that it was made from.
func (e *Env) baseFault(h host.Host, home string) *Fault {
	target := lastLink(e.Python)
	linked := target != e.Python
	_, err := os.Stat(e.Python)
	dangles := linked && errors.Is(err, fs.ErrNotExist)
	copyLostBase := !linked && err == nil && filepath.IsAbs(home) && !containsPython(h, home)
	if dangles || copyLostBase {
		detail := fmt.Sprintf("the Python that %s was made from is gone from %s", e.Root, cmp.Or(home, "its place"))
		return &Fault{Kind: BaseDeleted, Path: e.Root, Detail: detail}
	}
	if fault := interpreterFault(h, e.Python); fault != nil {
		return fault
	}
	current, recorded := versionInName(filepath.Base(target)), minorOf(e.Version)
	if !linked || current == "" || recorded == "" || current == recorded {
		return nil
	}
	if len(distinctDirs(siteDirs(e.Root, current))) > 0 { // packages were since installed for the new version
		e.Version = current
		return nil
	}
	detail := fmt.Sprintf("%s holds packages for Python %s, but its interpreter is now %s", e.Root, recorded, current)
	return &Fault{Kind: BaseUpgraded, Path: e.Root, Detail: detail}
}

func containsPython(h host.Host, home string) bool {
	if h.OS == host.Windows { // uninstalling leaves the folder behind
		return host.Exists(filepath.Join(home, "python.exe"))
	}
	return isDir(home)
}

// describePrefix covers conda and base installs. Python follows links to find
// those, so the prefix is that of the real file.
func (e *Env) describePrefix(h host.Host) {
	target := host.RealPath(e.Python)
	if prefix := prefixOf(target); prefix != host.RealPath(e.Root) {
		e.Root = prefix
	}
	e.Version = versionInName(filepath.Base(target))
	switch installer := versionManager(h, e.Root); {
	case host.Exists(filepath.Join(e.Root, "conda-meta", "history")):
		e.Layout, e.Manager, e.Version = CondaPrefix, cmp.Or(markedManager(e.Root), Conda), cmp.Or(versionOfConda(e.Root), e.Version)
		e.NoUserSite = condaHidesUserSite(e.Root)
	case installer != "":
		e.Manager, e.Version = installer, cmp.Or(leadingVersion(filepath.Base(e.Root)), e.Version)
	}
	e.Fault = interpreterFault(h, e.Python)
	if e.Fault == nil && e.Version == "" {
		e.Version = versionOfLibrary(e.Root)
	}
	e.UserSite = userSite(h, e.Version)
}

func interpreterFault(h host.Host, python string) *Fault {
	var problem string
	switch info, err := os.Stat(python); {
	case errors.Is(err, fs.ErrNotExist) && isLink(python):
		problem = "is a link that leads nowhere"
	case errors.Is(err, fs.ErrNotExist):
		problem = "does not exist"
	case err != nil:
		problem = "cannot be reached: " + reason(err)
	case info.IsDir():
		problem = "is a folder, not an interpreter"
	case h.OS != host.Windows && (!info.Mode().IsRegular() || info.Mode()&0o111 == 0):
		problem = "is not executable"
	default:
		return placeholderFault(h, python)
	}
	return &Fault{Kind: NoInterpreter, Path: python, Detail: python + " " + problem}
}

// reason is an error's text without the path, which its reader already has.
func reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}

// userSite is the folder that `pip install --user` fills.
func userSite(h host.Host, version string) string {
	minor := minorOf(version)
	if minor == "" || h.Getenv("PYTHONNOUSERSITE") != "" {
		return ""
	}
	if h.OS == host.Windows {
		base := h.DirFrom("PYTHONUSERBASE", filepath.Join(h.UserConfigDir(), "Python"))
		return filepath.Join(base, "Python"+strings.ReplaceAll(minor, ".", ""), "site-packages")
	}
	if framework := filepath.Join(h.Home(), "Library/Python", minor, "lib/python/site-packages"); h.OS == host.MacOS && isDir(framework) {
		return framework
	}
	return filepath.Join(h.DirFrom("PYTHONUSERBASE", filepath.Join(h.Home(), ".local")), "lib", "python"+minor, "site-packages")
}
