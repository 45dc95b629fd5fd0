package probetest

import (
	"cmp"
	"embed"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"time"
)

//go:embed standin/*/*.py
var standin embed.FS

// Release is a generation of lcp that the stand-in can play.
type Release string

// The releases, which differ in their flags, tools and way of scanning.
const (
	V101 Release = "1.0.1" // reports 0.1.0; no -m lcp, --expose or --preload
	V1   Release = "1.0.2" // scans its own environment; no --scan-* flags
	V2   Release = "2.x"
)

// LCP says how an install of the stand-in behaves. The zero value is a healthy
// 2.x. Apart from Burn, the faults strike only in serve-all, so --version and
// --help still pass.
type LCP struct {
	Release Release
	Version string        // 2.0.1 for V2, else the release, unless set
	Burn    time.Duration // processor time spent at every start

	// Before the handshake, in this order:
	Stubborn bool   // ignore signals and the end of stdin, and fork a child that does too
	Hang     bool   // never go on
	WaitFor  string // go on only once this file exists
	Stderr   string // write this to stderr
	Exit     int    // exit with this code, if it is not 0
	Noise    string // write this to stdout; with no newline it is glued to the first message

	Modern       bool   // run on FastMCP 4, which also speaks the 2026-07-28 protocol
	Instructions string // in place of the release's own
	ExtraTool    string // the name of one more tool
	TestTools    bool   // offer test_bytes(n), test_wait(path) and test_exit(code)
}

const optionsFile = "lcp/standin.json"

func (l LCP) withDefaults() LCP {
	l.Release = cmp.Or(l.Release, V2)
	if l.Release == V2 {
		l.Version = cmp.Or(l.Version, "2.0.1")
	}
	l.Version = cmp.Or(l.Version, string(l.Release))
	return l
}

func (l LCP) options(t T, log string) string {
	t.Helper()
	data, err := json.Marshal(struct {
		LCP
		Log string
	}{l.withDefaults(), log})
	check(t, err)
	return string(data)
}

// parts returns the stand-in and the stand-ins for its dependencies.
func (l LCP) parts(t T, log string) (lcp distribution, dependencies []distribution) {
	t.Helper()
	lcp = embedded(t, "lcp", l.withDefaults().Version)
	lcp.script = true
	lcp.files[optionsFile] = l.options(t, log)
	if l.Release == V101 {
		delete(lcp.files, "lcp/__main__.py")
	}
	return lcp, []distribution{embedded(t, "click", "8.5.0"), embedded(t, "fastmcp", "3.1.0")}
}

func (l LCP) distribution(t T) distribution {
	t.Helper()
	lcp, dependencies := l.parts(t, "")
	for _, dependency := range dependencies {
		maps.Copy(lcp.files, dependency.files)
		lcp.modules = append(lcp.modules, dependency.modules...)
	}
	return lcp
}

func embedded(t T, name, version string) distribution {
	t.Helper()
	entries, err := standin.ReadDir(path.Join("standin", name))
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		file := path.Join(name, entry.Name())
		data, err := standin.ReadFile(path.Join("standin", file))
		check(t, err)
		files[file] = string(data)
	}
	return distribution{name: name, version: version, modules: []string{name}, files: files}
}

// InstallLCP installs the stand-in and returns its console script. It brings
// stand-ins for click 8.5.0 and fastmcp 3.1.0; uninstall one to break it.
func (v *Venv) InstallLCP(l LCP) string {
	v.box.t.Helper()
	lcp, dependencies := l.parts(v.box.t, v.log())
	for _, d := range append(dependencies, lcp) {
		v.install(d)
	}
	return v.LCP()
}

// LCP is where lcp's console script is, or would be.
func (v *Venv) LCP() string { return v.script("lcp") }

// ChangeLCP changes how the installed stand-in behaves from its next start,
// leaving its script, its metadata and site-packages itself untouched.
func (v *Venv) ChangeLCP(l LCP) {
	v.box.t.Helper()
	v.box.Write(filepath.Join(v.Site, optionsFile), l.options(v.box.t, v.log()))
}

// GlobalLCP installs the stand-in in a virtualenv under Home and links it on PATH.
func (b *Sandbox) GlobalLCP(l LCP) *Venv {
	b.t.Helper()
	v := b.Venv(filepath.Join(b.Home, "tools", "lcp"))
	b.Link(v.InstallLCP(l))
	return v
}
