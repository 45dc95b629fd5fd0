// Command wheel packs a built lcp-configure into a Python wheel. The binary is the
// wheel's one script, so installers put it on PATH with no Python in front of it.
package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"

	"lcp-configure/config/safefile"
)

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: wheel BINARY VERSION FOLDER (from the repository's root)")
		os.Exit(2)
	}
	path, err := write(os.Args[1], os.Args[2], os.Args[3])
	if err != nil {
		fmt.Fprintln(os.Stderr, "wheel:", err)
		os.Exit(1)
	}
	fmt.Println(path)
}

func write(binary, version, dir string) (path string, err error) {
	var w wheel
	if w.version, err = pythonVersion(version); err != nil {
		return "", err
	}
	build, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", err
	}
	if w.platform, err = platformOf(build.Settings); err != nil {
		return "", fmt.Errorf("%s: %w", binary, err)
	}
	if w.binary, err = os.ReadFile(binary); err != nil {
		return "", err
	}
	if w.readme, err = os.ReadFile("README.md"); err != nil {
		return "", err
	}
	if w.license, err = os.ReadFile("LICENSE"); err != nil {
		return "", err
	}
	archive, err := zipFiles(w.files())
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, w.fileName())
	return path, safefile.WriteAtomic(path, archive, 0o644)
}
