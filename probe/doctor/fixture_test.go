package doctor_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config"
	"lcp-configure/config/host"
	"lcp-configure/config/safetext"
	"lcp-configure/probe"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
)

// fixture starts healthy: a global lcp 2.x, and a project whose .venv has demo 1.0 and no lcp.
type fixture struct {
	*probetest.Sandbox
	t       *testing.T
	venv    *probetest.Venv
	global  *probetest.Venv
	options doctor.Options
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	box := probetest.New(t)
	w := &fixture{Sandbox: box, t: t, venv: box.Venv(".venv"), global: box.GlobalLCP(probetest.LCP{})}
	w.venv.Install("demo", "1.0")
	w.must(os.Symlink(probetest.Binary(t), filepath.Join(box.Bin, "lcp-configure")))
	return w
}

func (w *fixture) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *fixture) config(text string) { w.Write(".lcp-config.json", text) }

func (w *fixture) globalConfig(text string) { w.Write(w.home(".lcp/config.json"), text) }

func (w *fixture) setting(key, value string) {
	text, _ := json.Marshal(map[string]string{key: value})
	w.config(string(text))
}

func (w *fixture) home(path string) string { return filepath.Join(w.Home, path) }

func (w *fixture) remove(path string) { w.must(os.RemoveAll(w.Path(path))) }

// withoutGlobal takes lcp off PATH.
func (w *fixture) withoutGlobal() { w.remove(filepath.Join(w.Bin, "lcp")) }

// command configures a shell script as the launcher.
func (w *fixture) command(body string) { w.setting("command", w.Script(w.home("bin/launch"), body)) }

func (w *fixture) install(name, source string) {
	w.venv.InstallPackage(probetest.Package{Name: name, Source: source})
}

// editorWrites plays the person at the editor that a fix opens.
func (w *fixture) editorWrites(text string) {
	w.Setenv("EDITOR", w.Script(w.home("editor"), "cat "+quote(w.Write(w.home("edited"), text))+` > "$1"`))
}

// index lets pip install these, and nothing from the network.
func (w *fixture) index(wheels ...probetest.Installable) {
	w.t.Helper()
	python := probetest.BasePython(w.t)
	if w.Finish(w.Program(python, "-c", "import ensurepip, pip")).Code != 0 {
		w.t.Skip("python3 has no pip")
	}
	for _, wheel := range wheels {
		probetest.Wheel(w.t, w.home("wheels"), wheel)
	}
	w.Script(filepath.Join(w.Bin, "pip"), "exec "+quote(python)+` -m pip "$@"`)
	for name, value := range map[string]string{
		"NO_INDEX": "1", "FIND_LINKS": w.home("wheels"), "DISABLE_PIP_VERSION_CHECK": "1",
		"CONFIG_FILE": os.DevNull,
	} {
		w.Setenv("PIP_"+name, value)
	}
}

// registry serves a handler, and configures it.
func (w *fixture) registry(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	w.t.Cleanup(server.Close)
	w.config(`{"registries": ["` + server.URL + `"]}`)
	return server.URL
}

// registryWith is a registry of version 9.0 of these packages.
func registryWith(names ...string) http.HandlerFunc {
	return func(out http.ResponseWriter, request *http.Request) {
		for _, name := range names {
			switch strings.TrimPrefix(request.URL.Path, "/manifests/python/"+name[:1]+"/"+name+"/") {
			case "latest.json":
				_, _ = out.Write([]byte(`{"version": "9.0", "manifest": "9.0.lcp.json.gz"}`))
				return
			case "9.0.lcp.json.gz":
				_, _ = out.Write([]byte(`{"manifest": {"library": {"name": "` + name + `", "version": "9.0", "language": "python"}}, "symbols": {}}`))
				return
			}
		}
		http.NotFound(out, request)
	}
}

func (w *fixture) survey() *probe.Survey { return discover(w.Host(), w.Project) }

func (w *fixture) diagnose() doctor.Report { return doctor.Run(w.t.Context(), w.survey(), w.options) }

// paste runs a fix in a shell away from the project, and then doctor in that same shell.
func (w *fixture) paste(fix string) doctor.Report {
	w.t.Helper()
	again := []string{"lcp-configure", "doctor", "--json", "--project", w.Project}
	if w.options.Library != "" {
		again = append(again, "--library", w.options.Library)
	}
	cmd := w.Program("sh", "-c", "{ "+fix+"\n} >&2 && "+safetext.Command(host.Linux, again...))
	cmd.Dir = w.Home
	result := w.Finish(cmd)
	var report doctor.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		w.t.Fatalf("the fix %s exited with %d:\n%s", fix, result.Code, result.Stderr)
	}
	return report
}

func quote(word string) string { return safetext.Quote(host.Linux, word) }

// problemCodes lists the codes of the warnings and errors.
func problemCodes(findings []doctor.Finding) (codes []doctor.Code) {
	for _, finding := range findings {
		if finding.Severity != doctor.Info {
			codes = append(codes, finding.Code)
		}
	}
	return codes
}

func find(t *testing.T, findings []doctor.Finding, code doctor.Code) doctor.Finding {
	t.Helper()
	i := slices.IndexFunc(findings, func(f doctor.Finding) bool { return f.Code == code })
	if i < 0 {
		t.Fatalf("no %s among:\n%s", code, dump(findings))
	}
	return findings[i]
}

func dump(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return out.String()
}

// discover reads a project with its config file, or else the plugin's options.
func discover(h host.Host, dir string) *probe.Survey {
	lookup := config.Find(h, dir)
	if lookup.Active == nil {
		lookup.Active = config.FromOptions(h, dir)
	}
	return probe.Discover(probe.Request{Host: h, Dir: dir, Config: lookup})
}
