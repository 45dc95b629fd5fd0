package doctor_test

import (
	"net/http"
	"path/filepath"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/probetest"
)

var pyYAML = probetest.Package{Name: "PyYAML", Import: "yaml"}

// asking builds a fixture and asks about a library.
func asking(library string, build ...func(*fixture)) func(*fixture) {
	return func(w *fixture) {
		w.options.Library = library
		for _, step := range build {
			step(w)
		}
	}
}

var libraryScenarios = []scenario{
	{code: "library-resolves", severity: notes, says: "version 1.0", build: asking("demo")},
	{
		code: "library-not-exposed", severity: fails, after: leaves(config.KeyExpose, "json", "demo"),
		build: asking("demo", configured(`{"expose": ["json"]}`)),
	},
	{
		code: "library-resolves", variant: "by its distribution's name", severity: notes, says: "imported as yaml",
		build: asking("PyYAML", func(w *fixture) { w.venv.InstallPackage(pyYAML) }),
	},
	{code: "library-in-other-environment", severity: fails, says: "lcp's own environment", build: asking("yaml", func(w *fixture) {
		w.global.InstallPackage(pyYAML)
		w.index(pyYAML)
	})},
	{code: "library-in-other-environment", variant: "the project's", severity: fails, build: asking("demo", func(w *fixture) {
		w.setting("scan_python", w.global.Python)
	})},
	{code: "library-not-installed", severity: fails, fixHas: "install absent", build: asking("absent")},
	{code: "library-not-installed", variant: "submodule", severity: fails, fixHas: "doctor --library demo ", build: asking("demo.absent")},
	{
		code: "library-import-fails", severity: fails, says: "No module named 'its_dependency'", fixHas: "install needy==1.0",
		build: asking("needy", func(w *fixture) {
			w.install("needy", "import its_dependency")
		}),
	},
	{
		code: "library-scan-fails", severity: fails, says: "invalid scan data", fixHas: "--upgrade lcp",
		build: asking("loud", func(w *fixture) {
			w.install("loud", "import os; os.write(1, b'hello')")
		}),
	},
	{code: "library-resolves", variant: "the project's own", severity: notes, says: "2 symbols", build: asking("shop", func(w *fixture) {
		w.Write("src/shop/__init__.py", "def buy(): ...")
	})},
	{code: "library-metadata-conflict", severity: warns, says: "demo-0.9.dist-info", build: func(w *fixture) {
		w.Write(filepath.Join(w.venv.Site, "demo-0.9.dist-info", "RECORD"), "demo/__init__.py,sha256=other,1\n")
	}},
	{code: "import-noise", severity: notes, says: "welcome", build: asking("chatty", func(w *fixture) {
		w.venv.InstallLCP(lcp1)
		w.install("chatty", "print('welcome')")
	})},
	{code: "name-not-importable", severity: warns, after: leaves(config.KeyExpose, "yaml", "demo"), build: func(w *fixture) {
		w.venv.InstallPackage(pyYAML)
		w.config(`{"expose": ["PyYAML", "Demo"], "preload": ["PyYAML"]}`)
	}},
	{
		code: "expose-not-installed", severity: warns, after: leaves(config.KeyExpose, "demo", "sys"),
		build: configured(`{"expose": ["demo", "nope", "sys"], "preload": ["nope"]}`),
	},
	{
		code: "expose-not-installed", variant: "is never emptied", severity: warns, fixHas: "doctor --library nope",
		build: configured(`{"expose": ["nope"]}`),
	},
	{
		code: "preload-not-installed", severity: warns, after: leaves(config.KeyPreload, "demo"),
		build: configured(`{"preload": ["nope", "demo"]}`),
	},
	{code: "preload-slow", severity: warns, build: func(w *fixture) {
		w.install("slow-one", "import time; time.sleep(600)"+strings.Repeat(" ", 500))
		w.config(`{"preload": ["slow_one"]}`)
		w.options.Patience = shortPatience
	}},
	{
		code: "preload-ends-server", severity: warns, says: "preload quits ends", after: leaves(config.KeyPreload, "demo"),
		build: func(w *fixture) {
			w.venv.InstallLCP(lcp1)
			w.install("quits", "import sys; sys.exit(2)"+strings.Repeat(" ", 500))
			w.config(`{"preload": ["demo", "quits"]}`)
		},
	},
}

// registryAt configures a variation on a working registry's URL.
func registryAt(vary func(url string) string) func(*fixture) {
	return func(w *fixture) { w.config(`{"registries": ["` + vary(w.registry(registryWith("requests"))) + `"]}`) }
}

func answering(status int, body string) func(*fixture) {
	return func(w *fixture) {
		w.registry(func(out http.ResponseWriter, _ *http.Request) {
			out.WriteHeader(status)
			_, _ = out.Write([]byte(body))
		})
	}
}

var registryScenarios = []scenario{
	{code: "registry-unusable", variant: "scheme", severity: warns, build: configured(`{"registries": ["file:///srv/registry"]}`)},
	{
		code: "registry-unusable", variant: "password", severity: warns, says: "***@",
		build: registryAt(func(url string) string { return strings.Replace(url, "//", "//me:hunter2@", 1) }),
	},
	{
		code: "registry-unusable", variant: "query", severity: warns,
		build: registryAt(func(url string) string { return url + "?token=hunter2" }),
	},
	{
		code: "registry-github-page", severity: warns, fixHas: "--registry https://raw.githubusercontent.com/owner/repo/main/lcp ",
		build: func(w *fixture) {
			w.config(`{"registries": ["https://github.com/owner/repo/tree/main/lcp"]}`)
			w.options.Offline = true
		},
	},
	{
		code: "registry-wrong-layout", variant: "too deep", severity: warns,
		build: registryAt(func(url string) string { return url + "/manifests/python" }),
	},
	{code: "registry-wrong-layout", variant: "a web page", severity: warns, build: answering(http.StatusOK, "<html>")},
	{code: "registry-needs-login", severity: warns, build: answering(http.StatusUnauthorized, "")},
	{
		code: "registry-unreachable", severity: warns, says: "HTTP 503", fixHas: "lcp-configure doctor",
		build: answering(http.StatusServiceUnavailable, ""),
	},
	{code: "registry-unconfirmed", severity: notes, build: func(w *fixture) { w.registry(registryWith("private")) }},
	{
		code: "library-from-registry", severity: notes, says: "9.0",
		build: asking("private", func(w *fixture) { w.registry(registryWith("private")) }),
	},
	{code: "registry-hides-broken-scan", severity: fails, says: "no GPU", fixHas: "__import__", build: asking("odd", func(w *fixture) {
		w.venv.InstallPackage(probetest.Package{Name: "odd", Version: "9.0", Source: "raise OSError('no GPU')"})
		w.registry(registryWith("odd", "requests"))
	})},
}
