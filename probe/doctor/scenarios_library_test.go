package doctor_test

import (
	"net/http"
	"strings"

	"lcp-configure/config"
	"lcp-configure/probe/probetest"
)

var pyYAML = probetest.Package{Name: "PyYAML", Import: "yaml"}

// asking builds a world and asks about a library.
func asking(library string, build ...func(*world)) func(*world) {
	return func(w *world) {
		w.options.Library = library
		for _, step := range build {
			step(w)
		}
	}
}

var libraryScenarios = []scenario{
	{code: "library-resolves", severity: notes, says: "version 1.0", build: asking("demo")},
	{code: "library-not-exposed", severity: fails, after: leaves(config.KeyExpose, "json", "demo"), build: asking("demo", configured(`{"expose": ["json"]}`))},
	{code: "library-distribution-name", severity: fails, unrun: "doctor --library yaml", build: asking("PyYAML", func(w *world) { w.venv.InstallPackage(pyYAML) })},
	{code: "library-in-other-environment", severity: fails, says: "lcp's own environment", build: asking("yaml", func(w *world) {
		w.global.InstallPackage(pyYAML)
		w.index(pyYAML)
	})},
	{code: "library-in-other-environment", variant: "the project's", severity: fails, build: asking("demo", func(w *world) {
		w.setting("scan_python", w.global.Python)
	})},
	{code: "library-not-installed", severity: fails, unrun: "install absent", build: asking("absent")},
	{code: "library-not-installed", variant: "submodule", severity: fails, unrun: "doctor --library demo ", build: asking("demo.absent")},
	{code: "library-import-fails", severity: fails, says: "No module named 'its_dependency'", unrun: "install needy==1.0", build: asking("needy", func(w *world) {
		w.install("needy", "import its_dependency")
	})},
	{code: "library-scan-fails", severity: fails, says: "invalid scan data", unrun: "--upgrade lcp", build: asking("loud", func(w *world) {
		w.install("loud", "import os; os.write(1, b'hello')")
	})},
	{code: "library-is-project", severity: notes, unrun: "__import__", build: asking("app", func(w *world) { w.Write("app.py", "") })},
	{code: "import-noise", severity: notes, says: "welcome", build: asking("chatty", func(w *world) {
		w.venv.InstallLCP(lcp1)
		w.install("chatty", "print('welcome')")
	})},
	{code: "name-not-importable", severity: warns, after: leaves(config.KeyExpose, "yaml", "demo"), build: func(w *world) {
		w.venv.InstallPackage(pyYAML)
		w.config(`{"expose": ["PyYAML", "Demo"], "preload": ["PyYAML"]}`)
	}},
	{code: "expose-not-installed", severity: warns, after: leaves(config.KeyExpose, "demo", "sys"), build: configured(`{"expose": ["demo", "nope", "sys"], "preload": ["nope"]}`)},
	{code: "expose-not-installed", variant: "is never emptied", severity: warns, unrun: "doctor --library nope", build: configured(`{"expose": ["nope"]}`)},
	{code: "preload-not-installed", severity: warns, after: leaves(config.KeyPreload, "demo"), build: configured(`{"preload": ["nope", "demo"]}`)},
	{code: "preload-slow", severity: warns, build: func(w *world) {
		w.install("slow-one", "import time; time.sleep(600)"+strings.Repeat(" ", 500))
		w.config(`{"preload": ["slow_one"]}`)
		w.options.Patience = shortPatience
	}},
	{code: "preload-ends-server", severity: warns, says: "Preloading quits ends", after: leaves(config.KeyPreload, "demo"), build: func(w *world) {
		w.venv.InstallLCP(lcp1)
		w.install("quits", "import sys; sys.exit(2)"+strings.Repeat(" ", 500))
		w.config(`{"preload": ["demo", "quits"]}`)
	}},
}

// registryAt configures a variation on a sound registry's URL.
func registryAt(vary func(url string) string) func(*world) {
	return func(w *world) { w.config(`{"registries": ["` + vary(w.registry(holding("requests"))) + `"]}`) }
}

func answering(status int, body string) func(*world) {
	return func(w *world) {
		w.registry(func(out http.ResponseWriter, _ *http.Request) {
			out.WriteHeader(status)
			_, _ = out.Write([]byte(body))
		})
	}
}

var registryScenarios = []scenario{
	{code: "registry-unusable", variant: "scheme", severity: warns, build: configured(`{"registries": ["file:///srv/registry"]}`)},
	{code: "registry-unusable", variant: "password", severity: warns, says: "***@", build: registryAt(func(url string) string { return strings.Replace(url, "//", "//me:hunter2@", 1) })},
	{code: "registry-unusable", variant: "query", severity: warns, build: registryAt(func(url string) string { return url + "?token=hunter2" })},
	{code: "registry-github-page", severity: warns, unrun: "--registry https://raw.githubusercontent.com/owner/repo/main/lcp ", build: func(w *world) {
		w.config(`{"registries": ["https://github.com/owner/repo/tree/main/lcp"]}`)
		w.options.Offline = true
	}},
	{code: "registry-wrong-layout", variant: "too deep", severity: warns, build: registryAt(func(url string) string { return url + "/manifests/python" })},
	{code: "registry-wrong-layout", variant: "a web page", severity: warns, build: answering(http.StatusOK, "<html>")},
	{code: "registry-needs-login", severity: warns, build: answering(http.StatusUnauthorized, "")},
	{code: "registry-unreachable", severity: warns, says: "HTTP 503", build: answering(http.StatusServiceUnavailable, "")},
	{code: "registry-unconfirmed", severity: notes, build: func(w *world) { w.registry(holding("private")) }},
	{code: "library-from-registry", severity: notes, says: "9.0", build: asking("private", func(w *world) { w.registry(holding("private")) })},
	{code: "registry-hides-broken-scan", severity: fails, says: "no GPU", build: asking("odd", func(w *world) {
		w.install("odd", "raise OSError('no GPU')")
		w.registry(holding("odd", "requests"))
		w.index(probetest.Package{Name: "odd"})
	})},
}
