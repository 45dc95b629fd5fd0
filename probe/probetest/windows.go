package probetest

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
)

const onWindows = hosttest.OS == host.Windows

func (b *Sandbox) setWindowsVariables(temp string) {
	b.host = b.host.Without("HOME", "TMPDIR", "LANG")
	for name, value := range map[string]string{
		"USERPROFILE":  b.Home,
		"APPDATA":      filepath.Join(b.Home, "AppData", "Roaming"),
		"LOCALAPPDATA": filepath.Join(b.Home, "AppData", "Local"),
		"TEMP":         temp,
		"TMP":          temp,
		"SystemRoot":   os.Getenv("SystemRoot"),
	} {
		b.Setenv(name, value)
	}
}

// venvLauncher is the python.exe of a virtualenv, which starts the Python that pyvenv.cfg names.
func (b *Sandbox) venvLauncher(base interpreter) string {
	b.t.Helper()
	dir := filepath.Join(filepath.Dir(base.Path), "Lib", "venv", "scripts", "nt")
	if since313 := filepath.Join(dir, "venvlauncher.exe"); host.Exists(since313) {
		return b.Read(since313)
	}
	return b.Read(filepath.Join(dir, "python.exe"))
}

// scriptLauncher is a console script as pip writes it: its own launcher, a #! line, and a zip file of the source.
func (b *Sandbox) scriptLauncher(python, source string) string {
	t := b.t
	t.Helper()
	wheels, _ := filepath.Glob(filepath.Join(filepath.Dir(BasePython(t)), "Lib", "ensurepip", "_bundled", "pip-*.whl"))
	if len(wheels) == 0 {
		missing(t, "%s came without pip's wheel", BasePython(t))
	}
	wheel, err := zip.OpenReader(wheels[0])
	check(t, err)
	defer wheel.Close()
	launcher, err := fs.ReadFile(wheel, "pip/_vendor/distlib/t64.exe")
	check(t, err)

	var script strings.Builder
	archive := zip.NewWriter(&script)
	main, err := archive.CreateHeader(&zip.FileHeader{Name: "__main__.py", Method: zip.Store})
	check(t, err)
	_, err = main.Write([]byte(source))
	check(t, err)
	check(t, archive.Close())
	return string(launcher) + `#!"` + python + "\"\n" + script.String()
}
