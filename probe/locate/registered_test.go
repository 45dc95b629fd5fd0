package locate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config/host"
)

func TestRegisteredPythonsAreInTheOrderOfPy(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ variable, ini, want string }{
		"the newest": {want: "3.12 3.9 3.14"},
		"PY_PYTHON":  {variable: "3.9", ini: "[defaults]\npython=3.12", want: "3.9 3.12 3.14"},
		"py.ini":     {ini: "[commands]\r\npython=3.12\r\n[defaults]\r\nPython = 3.9\r\n", want: "3.9 3.12 3.14"},
	} {
		dir := t.TempDir()
		write := func(name, text string) string {
			path := filepath.Join(dir, name)
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
			return path
		}
		write("py.ini", c.ini)
		h := host.New(host.Windows, []string{"LOCALAPPDATA=" + dir, "PY_PYTHON=" + c.variable})
		var versions []string
		for _, e := range registeredPythons(h, []registration{
			{company: "Astral", tag: "CPython3.14.0", version: "3.14", python: write("a.exe", "")},
			{company: "PythonCore", tag: "3.9-32", python: write("b.exe", "")},
			{company: "PythonCore", tag: "3.12", python: write("c.exe", "")},
			{company: "PythonCore", tag: "3.13", python: filepath.Join(dir, "uninstalled.exe")},
		}) {
			versions = append(versions, e.Version)
		}
		if got := strings.Join(versions, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
