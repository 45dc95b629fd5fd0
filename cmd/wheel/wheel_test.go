package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"runtime/debug"
	"strings"
	"testing"
)

func TestPythonVersion(t *testing.T) {
	for version, want := range map[string]string{
		"1.2.3":                         "1.2.3",
		"v1.20.0-rc.1":                  "1.20.0rc1",
		"1.0.0-alpha2":                  "1.0.0a2",
		"1.0.0-beta.10":                 "1.0.0b10",
		"0.0.1-dev.1799079320+g0123456": "0.0.1.dev1799079320+g0123456",
		"1.2":                           "",
		"01.2.3":                        "",
		"1.2.3-nightly":                 "",
		"1.2.3+../x":                    "",
		"1.2.3\n":                       "",
	} {
		if got, err := pythonVersion(version); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", version, got, err, want)
		}
	}
}

func settings(system, arch, cgo string) []debug.BuildSetting {
	return []debug.BuildSetting{{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: arch}, {Key: "CGO_ENABLED", Value: cgo}}
}

func TestABinaryThatNoTagDescribesIsRefused(t *testing.T) {
	for _, build := range [][]debug.BuildSetting{settings("linux", "amd64", "1"), settings("linux", "riscv64", "0"), nil} {
		if got, err := platformOf(build); err == nil {
			t.Errorf("%v got %v", build, got)
		}
	}
}

func TestWheelContents(t *testing.T) {
	windows, err := platformOf(settings("windows", "arm64", "0"))
	if err != nil {
		t.Fatal(err)
	}
	w := wheel{version: "1.0.0rc1", platform: windows, binary: []byte("abc")}
	if got := w.fileName(); got != "lcp_configure-1.0.0rc1-py3-none-win_arm64.whl" {
		t.Errorf("named %s", got)
	}
	data, err := zipFiles(w.files())
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	const script, info = "lcp_configure-1.0.0rc1.data/scripts/lcp-configure.exe", "lcp_configure-1.0.0rc1.dist-info/"
	for name, want := range map[string]string{
		script:            "abc",
		info + "METADATA": "\nVersion: 1.0.0rc1\n",
		info + "WHEEL":    "\nTag: py3-none-win_arm64\n",
		info + "RECORD":   script + ",sha256=ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0,3\n",
	} {
		if got, err := fs.ReadFile(archive, name); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	for _, entry := range archive.File {
		if executable := entry.Mode()&0o111 != 0; executable != (entry.Name == script) || entry.Modified.Year() != 1980 {
			t.Errorf("%s has mode %v and time %v", entry.Name, entry.Mode(), entry.Modified)
		}
	}
}
