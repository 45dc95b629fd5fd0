package probetest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Package is a Python package of one module.
type Package struct {
	Name    string // the distribution's
	Import  string // Name, with underscores for hyphens, unless set
	Version string // 1.0 unless set
	Source  string // of __init__.py; a function and a class unless set
}

const defaultSource = `__version__ = %q


def greet(name: str) -> str:
    """Return a greeting."""
    return "Hello, " + name


class Greeter:
    """Greets people."""
`

func (p Package) distribution(T) distribution {
	module := cmp.Or(p.Import, strings.ReplaceAll(p.Name, "-", "_"))
	version := cmp.Or(p.Version, "1.0")
	source := cmp.Or(p.Source, fmt.Sprintf(defaultSource, version))
	return distribution{name: p.Name, version: version, modules: []string{module}, files: map[string]string{module + "/__init__.py": source}}
}

// distribution is what a wheel holds and an installer unpacks.
type distribution struct {
	name, version string
	modules       []string
	files         map[string]string // by slash-separated path
	script        bool              // has a console script of its own name
}

// fileName spells a distribution's name as wheels and dist-info folders do.
func fileName(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
}

func (d distribution) stem() string { return fileName(d.name) + "-" + d.version }

// contents is the files together with their dist-info.
func (d distribution) contents() map[string]string {
	info := d.stem() + ".dist-info/"
	files := maps.Clone(d.files)
	files[info+"METADATA"] = fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", d.name, d.version)
	files[info+"WHEEL"] = "Wheel-Version: 1.0\nGenerator: probetest\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
	files[info+"top_level.txt"] = strings.Join(d.modules, "\n") + "\n"
	if d.script {
		files[info+"entry_points.txt"] = fmt.Sprintf("[console_scripts]\n%s = %[1]s.cli:main\n", d.name)
	}
	var record strings.Builder
	for _, path := range slices.Sorted(maps.Keys(files)) {
		sum := sha256.Sum256([]byte(files[path]))
		fmt.Fprintf(&record, "%s,sha256=%s,%d\n", path, base64.RawURLEncoding.EncodeToString(sum[:]), len(files[path]))
	}
	files[info+"RECORD"] = record.String() + info + "RECORD,,\n"
	return files
}

// Installable is a Package or an LCP.
type Installable interface{ distribution(T) distribution }

// Wheel writes a wheel into dir and returns its path, for installers to use
// offline. The stand-in's wheel has its dependencies inside, and keeps no log.
func Wheel(t T, dir string, what Installable) string {
	t.Helper()
	d := what.distribution(t)
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	files := d.contents()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.Create(path)
		check(t, err)
		_, err = file.Write([]byte(files[path]))
		check(t, err)
	}
	check(t, archive.Close())
	path := filepath.Join(dir, d.stem()+"-py3-none-any.whl")
	check(t, os.MkdirAll(dir, 0o755))
	check(t, os.WriteFile(path, data.Bytes(), 0o644))
	return path
}
