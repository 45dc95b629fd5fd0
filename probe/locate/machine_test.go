package locate_test

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
)

// files maps a path to its text. A path is relative to the project, or starts
// with ~ (home) or $ROOT. Some texts stand for more than a file:
//
//	venv [VERSION], uv-venv, conda, base   an environment
//	broken                                 a virtualenv whose base Python is gone
//	-> TARGET                              a link
type files = map[string]string

// machine is a scratch home and project made of files alone: nothing in it can run.
type machine struct {
	testing.TB
	host.Host
	root, home, project string
}

func newMachine(t testing.TB, system host.OS, tree, variables files) *machine {
	t.Helper()
	if system != host.Windows {
		hosttest.NeedsPOSIX(t, "the machine has links and executable bits")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	m := &machine{TB: t, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "home", "work", "app")}
	m.Host = host.New(system, []string{"HOME=" + m.home, "USERPROFILE=" + m.home})
	must(t, os.MkdirAll(m.project, 0o755))
	for name, value := range variables {
		m.Host = m.With(name, m.expand(value))
	}
	m.add(tree)
	return m
}

var hashCall = regexp.MustCompile(`\$(SHA|MD5|LOWER)\(([^)]*)\)`)

// expand fills in $ROOT, $HOME, $P, and the managers' hashes of a path.
func (m *machine) expand(text string) string {
	text = strings.NewReplacer("$ROOT", m.root, "$HOME", m.home, "$PWD", "$PWD", "$P", m.project).Replace(text)
	return hashCall.ReplaceAllStringFunc(text, func(call string) string {
		parts := hashCall.FindStringSubmatch(call)
		if parts[1] == "MD5" { // PDM hashes a path with slashes on every system
			parts[2] = filepath.ToSlash(parts[2])
		} else {
			parts[2] = filepath.FromSlash(parts[2])
		}
		if parts[1] == "LOWER" {
			parts[2] = strings.ToLower(parts[2])
		}
		sha, md := sha256.Sum256([]byte(parts[2])), md5.Sum([]byte(parts[2]))
		if parts[1] == "MD5" {
			return base64.URLEncoding.EncodeToString(md[:])[:8]
		}
		return base64.URLEncoding.EncodeToString(sha[:])[:8]
	})
}

func (m *machine) path(path string) string {
	if path = m.expand(strings.Replace(path, "~", "$HOME", 1)); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(m.project, path)
}

func (m *machine) add(tree files) {
	m.Helper()
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		path, text := m.path(name), m.expand(tree[name])
		kind, version, _ := strings.Cut(text, " ")
		switch kind {
		case "->":
			m.link(version, path)
		case "venv", "uv-venv", "broken", "conda", "base":
			if version == "" {
				version = "3.12.4"
			}
			m.environment(path, kind, version)
		default:
			m.write(path, text)
		}
	}
}

func (m *machine) environment(root, kind, version string) {
	minor := version[:strings.LastIndexByte(version, '.')]
	python, site := "bin/python", "lib/python"+minor+"/site-packages"
	if m.OS == host.Windows {
		python, site = "Scripts/python.exe", "Lib/site-packages"
	}
	must(m, os.MkdirAll(filepath.Join(root, site), 0o755))
	if kind == "conda" || kind == "base" {
		m.write(filepath.Join(root, strings.TrimPrefix(python, "Scripts/")), "")
		if kind == "conda" {
			m.write(filepath.Join(root, "conda-meta/history"), "")
			m.write(filepath.Join(root, "conda-meta/python-dateutil-2.9.0-0.json"), "")
			m.write(filepath.Join(root, "conda-meta/python-"+version+"-h1_0.json"), "")
		}
		return
	}
	base := filepath.Join(m.root, kind+"-base/bin/python"+minor)
	if m.OS == host.Windows {
		base = filepath.Join(m.root, kind+"-base/python.exe")
	}
	if kind != "broken" {
		m.write(base, "")
	}
	settings := "version = " + version
	if kind == "uv-venv" {
		settings = "uv = 0.12.21\nversion_info = " + version
	}
	m.write(filepath.Join(root, "pyvenv.cfg"), "home = "+filepath.Dir(base)+"\n"+settings+"\n")
	if m.OS == host.Windows { // a launcher, not a link
		m.write(filepath.Join(root, python), "")
		return
	}
	m.link(base, filepath.Join(root, python))
}

func (m *machine) write(path, text string) {
	must(m, os.MkdirAll(filepath.Dir(path), 0o755))
	must(m, os.WriteFile(path, []byte(text), 0o755))
}

func (m *machine) link(target, path string) {
	must(m, os.MkdirAll(filepath.Dir(path), 0o755))
	_ = os.Remove(path)
	hosttest.Symlink(m, target, path)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
