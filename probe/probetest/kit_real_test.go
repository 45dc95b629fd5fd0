//go:build real

package probetest_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/probe/probetest"
)

// observe gathers what a launcher or a client can see of lcp 1.0.2, without the
// prose and the symbol counts, which the stand-in does not copy.
func observe(box *probetest.Sandbox, venv *probetest.Venv) map[string]string {
	venv.Install("demo", "1.0")
	venv.InstallPackage(probetest.Package{Name: "PyDemo", Import: "other", Version: "3.0"})
	lcp := func(args ...string) probetest.Result { return box.Finish(box.Program(venv.LCP(), args...)) }
	flags := []string{"serve-all", "--preload", "other", "--preload", "absent"}
	for _, name := range []string{"demo", "other", "PyDemo", "absent"} {
		flags = append(flags, "--expose", name)
	}
	client := box.Dial(box.Program(venv.LCP(), flags...))
	const loaded = "[@keys,status,name,version,language,source]"
	cause := regexp.MustCompile(`not importable by the Python interpreter running lcp|is installed \(version \S+\) in this environment`)
	return map[string]string{
		"version":     box.Output(venv.Python, "-m", "lcp", "--version"),
		"flags":       strings.Join(regexp.MustCompile(`(?m)^  --[a-z-]+`).FindAllString(lcp("serve-all", "--help").Stdout, -1), ""),
		"rejection":   lcp("serve-all", "--scan-python", "x").Stderr,
		"discover":    client.Request("server/discover", probetest.Object{}).Raw,
		"initialize":  client.Initialize().Raw,
		"tools":       client.Request("tools/list", nil).Get("result.tools.#.[name,inputSchema.required,inputSchema.properties.@keys]").Raw,
		"prompts":     client.Request("prompts/list", nil).Raw,
		"resources":   client.Request("resources/list", nil).Raw,
		"preloaded":   client.Call("list_libraries", probetest.Object{}).Get("structuredContent.result.#.[@keys,name,version,is_default]").Raw,
		"scanned":     client.Resolve("demo").Get(loaded).Raw,
		"cached":      client.Resolve("demo").Get(loaded).Raw,
		"not exposed": client.Call("resolve_library", probetest.Object{"name": "json"}).Raw,
		"absent":      cause.FindString(client.Resolve("absent").Raw),
		"misnamed":    cause.FindString(client.Resolve("PyDemo").Raw),
		"argument":    client.Call("resolve_library", probetest.Object{"name": "demo", "version": "1"}).Get("isError").Raw,
		"unknown":     client.Call("nothing", probetest.Object{}).Raw,
	}
}

func TestRealLCPAnswersAsTheStandInDoes(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.RealVenv(".venv")
	if version := box.Output(venv.LCP(), "--version"); version != "lcp, version 1.0.2" {
		t.Skipf("the comparison is with 1.0.2, and LCP_REAL is %s", version)
	}
	want := observe(box, venv)
	for name, answer := range want {
		if answer == "" {
			t.Errorf("%s: the real lcp gave nothing to compare with", name)
		}
	}
	box = probetest.New(t)
	got := observe(box, box.GlobalLCP(probetest.LCP{Release: probetest.V1}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-real +stand-in:\n%s", diff)
	}
}

func TestRealUvInstallsTheWheels(t *testing.T) {
	t.Parallel()
	box := probetest.New(t)
	venv := box.Venv(".venv")
	box.Output(probetest.Real(t, "uv"), "pip", "install", "--offline", "--no-index",
		probetest.Wheel(t, box.Root, probetest.LCP{}),
		probetest.Wheel(t, box.Root, probetest.Package{Name: "marker", Version: "4.2"}))
	contains(t, box.Connect(box.Program(venv.LCP(), "serve-all")).Resolve("marker").Raw, `"version":"4.2"`)
}

func TestRealOfflineLeavesOnlyLoopback(t *testing.T) {
	t.Parallel()
	probetest.Offline(t, func() {
		interfaces, err := net.Interfaces()
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range interfaces {
			if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
				t.Errorf("%s is up", found.Name)
			}
		}
		mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }))
		defer mock.Close()
		box := probetest.New(t)
		cmd := box.Program(probetest.BasePython(t), "-c", "import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).status)", mock.URL)
		box.Isolate(cmd)
		contains(t, box.Finish(cmd).Stdout, "202")
	})
}

func TestRealIsolateHidesEvenTheTestsOwnServer(t *testing.T) {
	t.Parallel()
	mock := httptest.NewServer(http.NotFoundHandler())
	defer mock.Close()
	box := probetest.New(t)
	cmd := box.Program(probetest.BasePython(t), "-c", "import sys, urllib.request as r; r.urlopen(sys.argv[1])", mock.URL)
	box.Isolate(cmd)
	contains(t, box.Finish(cmd).Stderr, "urlopen error")
}
