package probetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Venv is a working virtualenv without pip.
type Venv struct {
	Root    string
	Python  string
	Site    string // site-packages
	Version string // Python's, such as 3.12.1

	box *Sandbox
}

// Venv makes a virtualenv on this machine's python3.
func (b *Sandbox) Venv(path string) *Venv {
	b.t.Helper()
	return b.venvOn(basePython(b.t), path)
}

// VenvOn makes a virtualenv on another Python.
func (b *Sandbox) VenvOn(python, path string) *Venv {
	b.t.Helper()
	base, err := inspect(python)
	check(b.t, err)
	return b.venvOn(base, path)
}

func (b *Sandbox) venvOn(base interpreter, path string) *Venv {
	b.t.Helper()
	root := b.Path(path)
	v := &Venv{Root: root, Site: filepath.Join(root, "lib", "python"+base.series(), "site-packages"), Version: base.version(), box: b}
	v.Python = v.script("python")
	if onWindows {
		v.Site = filepath.Join(root, "Lib", "site-packages")
	}
	check(b.t, os.MkdirAll(v.Site, 0o755))
	b.Write(filepath.Join(root, "pyvenv.cfg"), fmt.Sprintf(
		"home = %s\ninclude-system-site-packages = false\nversion = %s\nexecutable = %s\n",
		filepath.Dir(base.Path), v.Version, base.Path))
	v.MadeAt(root)
	if onWindows {
		b.executable(v.Python, b.venvLauncher(base))
		return v
	}
	b.symlink(base.Path, v.Python)
	b.symlink("python", v.script("python3"))
	b.symlink("python", v.script("python"+base.series()))
	return v
}

// MadeAt rewrites the record of where the virtualenv was made.
func (v *Venv) MadeAt(root string) {
	v.box.t.Helper()
	activate := filepath.Join(filepath.Dir(v.Python), "activate")
	v.box.Write(activate, "export VIRTUAL_ENV="+shellescape.Quote(root)+"\nexport PATH=\"$VIRTUAL_ENV/bin:$PATH\"\n")
}

// AtStart has this virtualenv's Python run some code whenever it starts. A
// sitecustomize.py would not do: Debian's own comes first.
func (v *Venv) AtStart(code string) {
	v.box.t.Helper()
	v.box.Write(filepath.Join(v.Site, "startup.pth"), fmt.Sprintf("import sys; exec(%q)\n", code))
}

// Install installs a small package whose import and distribution names match.
func (v *Venv) Install(name, version string) {
	v.box.t.Helper()
	v.InstallPackage(Package{Name: name, Version: version})
}

// InstallPackage installs a package as pip would, in place of any other version.
func (v *Venv) InstallPackage(p Package) {
	v.box.t.Helper()
	v.install(p.distribution(v.box.t))
}

func (v *Venv) install(d distribution) {
	v.box.t.Helper()
	v.Uninstall(d.name)
	for path, text := range d.contents() {
		v.box.Write(filepath.Join(v.Site, path), text)
	}
	if d.script {
		v.consoleScript(d.name)
	}
}

// consoleScript writes the program NAME, which calls NAME.cli.main.
func (v *Venv) consoleScript(name string) {
	v.box.t.Helper()
	source := "import sys\nfrom " + name + ".cli import main\nif __name__ == '__main__':\n    sys.exit(main())\n"
	if onWindows {
		v.box.executable(v.script(name), v.box.scriptLauncher(v.Python, source))
		return
	}
	shebang := "#!" + v.Python
	if strings.Contains(shebang, " ") || len(shebang) > 127 { // pip's way round the kernel's limits
		shebang = "#!/bin/sh\n'''exec' \"" + v.Python + "\" \"$0\" \"$@\"\n' '''"
	}
	v.box.executable(v.script(name), shebang+"\n"+source)
}

func (v *Venv) script(name string) string {
	if onWindows {
		return filepath.Join(v.Root, "Scripts", name+".exe")
	}
	return filepath.Join(v.Root, "bin", name)
}

// Uninstall removes a distribution, if it is installed.
func (v *Venv) Uninstall(name string) {
	t := v.box.t
	t.Helper()
	entries, err := os.ReadDir(v.Site)
	check(t, err)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), fileName(name)+"-") {
			continue
		}
		info := filepath.Join(v.Site, entry.Name())
		for line := range strings.Lines(v.box.Read(filepath.Join(info, "RECORD"))) {
			path, _, _ := strings.Cut(line, ",")
			if top, _, _ := strings.Cut(path, "/"); filepath.IsLocal(top) {
				check(t, os.RemoveAll(filepath.Join(v.Site, top)))
			}
		}
		check(t, os.RemoveAll(v.script(name)))
	}
}
