package locate

import (
	"crypto/rand"
	"slices"
	"testing"

	"golang.org/x/sys/windows/registry"
)

// scratchKey makes a key of the test's own, and returns a function that sets a value below it.
func scratchKey(t *testing.T) (path string, set func(below, name, value string)) {
	t.Helper()
	path = `Software\lcp-configure-test-` + rand.Text()
	t.Cleanup(func() { deleteKey(path) })
	return path, func(below, name, value string) {
		key, _, err := registry.CreateKey(registry.CURRENT_USER, path+`\`+below, registry.WRITE)
		if err != nil {
			t.Fatal(err)
		}
		defer key.Close()
		if err := key.SetStringValue(name, value); err != nil {
			t.Fatal(err)
		}
	}
}

func deleteKey(path string) {
	if key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.READ); err == nil {
		names, _ := key.ReadSubKeyNames(0)
		key.Close()
		for _, name := range names {
			deleteKey(path + `\` + name)
		}
	}
	_ = registry.DeleteKey(registry.CURRENT_USER, path)
}

func TestTheRegistryIsReadAsPEP514Says(t *testing.T) {
	t.Parallel()
	path, set := scratchKey(t)
	set(`Astral\CPython3.13.1`, "SysVersion", "3.13")
	set(`Astral\CPython3.13.1\InstallPath`, "ExecutablePath", `C:\uv\python.exe`)
	set(`PyLauncher\any\InstallPath`, "", `C:\Windows`)
	set(`PythonCore\3.11\Help`, "", "left by an uninstaller")
	set(`PythonCore\3.12\InstallPath`, "", `C:\Python312\`)
	want := []registration{
		{company: "Astral", tag: "CPython3.13.1", version: "3.13", python: `C:\uv\python.exe`},
		{company: "PythonCore", tag: "3.12", python: `C:\Python312\python.exe`},
	}
	if got := registrationsAt(registry.CURRENT_USER, path, 0); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
