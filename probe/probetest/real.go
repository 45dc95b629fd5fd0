package probetest

import (
	"cmp"
	"os"
	"path/filepath"
)

// missing skips a test that lacks a program, except in CI, which installs them all.
func missing(t T, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Real returns a program that .ci/tools installed. Put it on a sandbox's PATH
// with Link; codex and gemini need "node" there too.
func Real(t T, name string) string {
	t.Helper()
	path := filepath.Join(fromRepository(cmp.Or(os.Getenv("LCP_TOOLS"), ".tools")), "bin", name)
	if _, err := os.Stat(path); err != nil {
		missing(t, "%s is not installed at %s; run .ci/tools", name, path)
	}
	return path
}

// RealLCP returns the console script that LCP_REAL names.
func RealLCP(t T) string {
	t.Helper()
	if os.Getenv("LCP_REAL") == "" {
		t.Skipf("no real lcp: set LCP_REAL to the lcp script of an environment that has it")
	}
	path, err := filepath.EvalSymlinks(fromRepository(os.Getenv("LCP_REAL")))
	check(t, err)
	return path
}

// fromRepository reads a relative path as make does; each test runs in its own package's folder.
func fromRepository(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(repository, path)
}

// RealVenv makes a virtualenv that has the real lcp, borrowed with its
// dependencies from LCP_REAL's environment. Packages installed in it come first.
func (b *Sandbox) RealVenv(path string) *Venv {
	b.t.Helper()
	python := filepath.Join(filepath.Dir(RealLCP(b.t)), "python")
	site := b.Output(python, "-I", "-B", "-c", `import sysconfig; print(sysconfig.get_path("purelib"))`)
	v := b.VenvOn(python, path)
	b.Write(filepath.Join(v.Site, "real-lcp.pth"), site+"\n")
	// Linked as well, so that the virtualenv's own files show that it has lcp.
	metadata, err := filepath.Glob(filepath.Join(site, "lcp-*.dist-info"))
	check(b.t, err)
	for _, target := range append(metadata, filepath.Join(site, "lcp")) {
		b.symlink(target, filepath.Join(v.Site, filepath.Base(target)))
	}
	v.consoleScript("lcp")
	b.Setenv("FASTMCP_CHECK_FOR_UPDATES", "off") // it would ask an outside host
	return v
}
