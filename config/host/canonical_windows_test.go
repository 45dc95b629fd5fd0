package host_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"

	"lcp-configure/config/host"
)

func TestCanonicalSpellsOutAShortName(t *testing.T) {
	folder := filepath.Join(host.Canonical(t.TempDir()), "A long folder name")
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	buffer := make([]uint16, windows.MAX_PATH)
	if _, err := windows.GetShortPathName(windows.StringToUTF16Ptr(folder), &buffer[0], windows.MAX_PATH); err != nil {
		t.Fatal(err)
	}
	short := windows.UTF16ToString(buffer)
	if short == folder {
		t.Skip("this drive has no 8.3 names")
	}
	if got := host.Canonical(short); got != folder {
		t.Errorf("%s became %s", short, got)
	}
}

func TestAbs(t *testing.T) {
	for path, want := range map[string]string{
		`a\b`:                   `D:\project\a\b`,
		`\Python314\python.exe`: `D:\Python314\python.exe`,
		`/Python314/python.exe`: `D:\Python314\python.exe`,
		`C:/a/../b`:             `C:\b`,
		`C:b`:                   `C:\b`,
		`\\server\share\a`:      `\\server\share\a`,
	} {
		if got := host.Abs(`D:\project`, path); got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}
