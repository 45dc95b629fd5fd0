//go:build real

package declared

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/probe/probetest"
)

// serveIndex offers weather 1.0 and 2.0 on loopback.
func serveIndex(t *testing.T) string {
	dir := t.TempDir()
	var page strings.Builder
	for _, version := range []string{"1.0", "2.0"} {
		wheel := filepath.Base(probetest.Wheel(t, dir, probetest.Package{Name: "weather", Version: version}))
		fmt.Fprintf(&page, `<a href="/%s">%[1]s</a>`, wheel)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("/simple/weather/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, "<!DOCTYPE html>"+page.String())
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/simple"
}

func TestRealManagersLocks(t *testing.T) {
	const project = "[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.9'\n"
	const plain = project + "dependencies = ['weather<2']\n"
	const fork = project + `dependencies = ["weather<2; os_name == 'posix'", "weather>=2; os_name != 'posix'"]` + "\n"
	const uvIndex = "[[tool.uv.index]]\nurl = 'INDEX'\ndefault = true"
	const repodata = `{"packages": {}, "packages.conda": {"numpy-1.0-py_0.conda": {"name": "numpy", "version": "1.0", "build": "py_0",
		"build_number": 0, "subdir": "noarch", "depends": ["python"]}, "python-3.12.0-0.conda": {"name": "python", "version": "3.12.0",
		"build": "0", "build_number": 0, "subdir": "noarch", "depends": []}}}`
	for _, manager := range []struct {
		command, lock, name string
		files               files
	}{
		{"uv lock", "uv.lock", "weather", files{"pyproject.toml": fork + uvIndex}},
		{"uv pip compile pyproject.toml --universal -o pylock.toml", "pylock.toml", "weather", files{"pyproject.toml": fork + uvIndex}},
		{"poetry lock", "poetry.lock", "weather", files{"pyproject.toml": fork + "[[tool.poetry.source]]\nname = 'x'\nurl = 'INDEX'"}},
		{"pdm lock", "pdm.lock", "weather", files{"pyproject.toml": plain + "[[tool.pdm.source]]\nname = 'pypi'\nurl = 'INDEX'"}},
		{"pixi lock", "pixi.lock", "numpy", files{
			"pixi.toml": "[workspace]\nname = 'a'\nchannels = ['./channel']\nplatforms = ['linux-64']\n" +
				"[dependencies]\nnumpy = '*'",
			"channel/noarch/repodata.json": repodata, "channel/linux-64/repodata.json": "{}",
		}},
	} {
		t.Run(manager.lock, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			box.PathPython()
			box.Setenv("PDM_CHECK_UPDATE", "false")
			index := serveIndex(t)
			for name, text := range manager.files {
				box.Write(name, strings.ReplaceAll(text, "INDEX", index))
			}
			command := strings.Fields(manager.command)
			box.Output(probetest.Real(t, command[0]), command[1:]...)
			equal(t, Read(box.Host(), box.Project).Compare(linux, has(files{manager.name: "2.0"})).Drifted, []Mismatch{
				{Name: manager.name, NormalName: manager.name, Wanted: "1.0", Installed: "2.0", File: box.Path(manager.lock)},
			})
		})
	}
}

func TestRealPackagingAgreesOnSpecifiers(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var cases []string
	for range 5000 {
		specifier := []string{"==", "!=", "<", "<=", ">", ">=", "~="}[random.IntN(7)] + randomVersion(random)
		if random.IntN(8) == 0 {
			specifier = fmt.Sprintf("==%d.%d.*", random.IntN(3), random.IntN(2))
		}
		version := randomVersion(random) + []string{"", "+cpu"}[random.IntN(2)]
		if satisfies(version, specifier) != unknown {
			cases = append(cases, version+" "+specifier)
		}
	}
	box := probetest.New(t)
	// Poetry depends on packaging, and its script names its Python.
	script, err := os.ReadFile(probetest.Real(t, "poetry"))
	if err != nil {
		t.Fatal(err)
	}
	shebang, _, _ := strings.Cut(string(script), "\n")
	answers := strings.Fields(box.Output(strings.TrimPrefix(shebang, "#!"), "-c", `
import sys
from packaging.specifiers import Specifier
for version, specifier in map(str.split, open(sys.argv[1])):
    print(Specifier(specifier).contains(version, prereleases=True))`, box.Write("cases", strings.Join(cases, "\n"))))
	equal(t, len(answers) > 4500, true)
	for i, answer := range answers {
		version, specifier, _ := strings.Cut(cases[i], " ")
		if satisfies(version, specifier) != truthOf(answer == "True") {
			t.Errorf("%s: packaging says %s", cases[i], answer)
		}
	}
}
