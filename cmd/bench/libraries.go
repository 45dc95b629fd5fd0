package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/probe/probetest"
)

// A source is an environment from .ci/tools, whose real libraries are linked into virtualenvs.
type source struct{ python, site string }

// source takes "libraries" or "old-libraries".
func (b bench) source(name string) source {
	python, err := filepath.EvalSymlinks(probetest.Real(b.t, name+"-python"))
	b.check(err)
	return source{python: python, site: b.sitePackages(python)}
}

func (b bench) sitePackages(python string) string {
	output, err := exec.Command(python, "-I", "-B", "-c", `import sysconfig; print(sysconfig.get_path("purelib"))`).Output()
	b.check(err)
	return strings.TrimSpace(string(output))
}

// packageFolders finds a package whose import and distribution names match, and its metadata.
func (b bench) packageFolders(site, name string) []string {
	metadata, err := filepath.Glob(filepath.Join(site, name+"-*.dist-info"))
	b.check(err)
	if len(metadata) == 0 {
		b.t.Fatalf("%s is not installed in %s", name, site)
	}
	return append(metadata, filepath.Join(site, name))
}

// replacePackage gives a virtualenv the source's version of a package that it already has.
func (b bench) replacePackage(venv *probetest.Venv, from source, name string) {
	for _, folder := range b.packageFolders(venv.Site, name) {
		b.check(os.RemoveAll(folder))
	}
	b.linkPackage(venv, from, name)
}

func (b bench) linkPackage(venv *probetest.Venv, from source, name string) {
	for _, folder := range b.packageFolders(from.site, name) {
		b.check(linkTree(folder, filepath.Join(venv.Site, filepath.Base(folder))))
	}
}

// linkTree hard-links every file, as uv does from its cache.
func linkTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := to + strings.TrimPrefix(path, from)
		if entry.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		if os.Link(path, target) == nil {
			return nil
		}
		return copyFile(path, target) // they are on different file systems
	})
}

// copyFile keeps the time, without which Python would compile the file again.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, info.Mode()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// A workstation is one user's machine, whose projects have real libraries and share the caches.
type workstation struct {
	bench
	box       *probetest.Sandbox
	libraries source
	// realSite holds the real lcp, which each virtualenv then gets. It is empty where the global stand-in serves.
	realSite string
}

// workstation uses the real lcp if there is one.
func (b bench) workstation() workstation {
	if os.Getenv("LCP_REAL") == "" {
		return b.standInWorkstation()
	}
	box := probetest.New(b.t)
	box.Setenv("FASTMCP_CHECK_FOR_UPDATES", "off") // it would ask an outside host
	python := filepath.Join(filepath.Dir(probetest.RealLCP(b.t)), "python")
	return workstation{bench: b, box: box, libraries: b.source("libraries"), realSite: b.sitePackages(python)}
}

func (b bench) standInWorkstation() workstation {
	w := workstation{bench: b, box: probetest.New(b.t), libraries: b.source("libraries")}
	global := w.box.GlobalLCP(probetest.LCP{Burn: importTime})
	b.linkPackage(global, w.libraries, "pydantic") // as lcp has
	return w
}

func (w workstation) serverName() string {
	if w.realSite == "" {
		return standIn
	}
	return realLCP
}

// A project is a folder of a workstation, with its own .venv.
type project struct {
	workstation
	dir  string
	venv *probetest.Venv
}

// tinyPackage is in every project, and takes no time to scan.
const tinyPackage = "demo"

// project gives a folder a new .venv with all the libraries, in place of any that it had.
func (w workstation) project(dir string) project {
	p := project{workstation: w, dir: w.box.Path(dir)}
	w.box.Write(filepath.Join(p.dir, "pyproject.toml"), pyproject("app", "flask", "numpy", "pandas", "pydantic", "sqlalchemy"))
	root := filepath.Join(p.dir, ".venv")
	w.check(os.RemoveAll(root))
	p.venv = w.box.VenvOn(w.libraries.python, root)
	w.check(linkTree(w.libraries.site, p.venv.Site))
	p.venv.Install(tinyPackage, "1.0")
	if w.realSite != "" {
		p.installRealLCP()
	}
	return p
}

// installRealLCP copies lcp alone, so the Python of LCP_REAL need not match the libraries'.
func (p project) installRealLCP() {
	for _, folder := range p.packageFolders(p.realSite, "lcp") {
		p.check(os.CopyFS(filepath.Join(p.venv.Site, filepath.Base(folder)), os.DirFS(folder)))
	}
	p.box.Output(p.venv.Python, "-m", "compileall", "-q", filepath.Join(p.venv.Site, "lcp"))
	script := p.box.Write(p.venv.LCP(), "#!"+p.venv.Python+"\nimport sys\nfrom lcp.cli import main\nsys.exit(main())\n")
	p.check(os.Chmod(script, 0o755))
}

// worktree commits the project, and checks it out in another folder with a .venv of its own.
func (p project) worktree() project {
	p.box.Commit("pyproject.toml")
	p.box.Git("worktree", "add", "--quiet", "../worktree")
	return p.project("../worktree")
}

func (p project) command(program string, args ...string) func() *exec.Cmd {
	return func() *exec.Cmd {
		cmd := p.box.Program(program, args...)
		cmd.Dir = p.dir
		return cmd
	}
}

func (p project) serve() func() *exec.Cmd { return p.command(p.binary, "serve") }

// bare is lcp by itself, set up to describe the project's libraries.
func (p project) bare(flags ...string) func() *exec.Cmd {
	if p.realSite == "" {
		return p.command("lcp", slices.Concat([]string{"serve-all", "--scan-python", p.venv.Python}, flags)...)
	}
	return p.command(p.venv.LCP(), slices.Concat([]string{"serve-all"}, flags)...)
}
