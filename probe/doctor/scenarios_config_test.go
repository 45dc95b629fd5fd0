package doctor_test

import (
	"os"
	"strings"

	"lcp-configure/config"
)

const exposeDemo = `{"expose": ["demo"]}`

var keepsExpose = leaves(config.KeyExpose, "demo")

var configScenarios = []scenario{
	{code: "config-unreadable", severity: fails, build: func(w *fixture) { w.must(os.Mkdir(w.Path(".lcp-config.json"), 0o755)) }},
	{code: "config-too-large", severity: fails, build: configured(strings.Repeat(" ", config.MaxSize)+"{}", "{}")},
	{
		code: "config-too-large", variant: "list", severity: fails, says: "limit is 5000", after: keepsExpose,
		build: configured(`{"expose": "`+strings.Repeat("a ", 50_000)+`"}`, exposeDemo),
	},
	{
		code: "expose-wildcard", variant: "is not widened", severity: fails, after: keepsExpose,
		build: configured(`{"expose": ["demo*"]}`, exposeDemo),
	},
	{code: "expose-not-installed", variant: "global", severity: notes, fixHas: "doctor --library other", build: func(w *fixture) {
		w.globalConfig(`{"expose": ["demo", "other"]}`)
	}},
	{
		code: "registry-unusable", variant: "slash in the password", severity: warns, after: leaves(config.KeyRegistries),
		build: configured(`{"registries": ["https://bob:123/S3CRET@example.com/r"]}`),
	},
	{
		code: "config-syntax", severity: fails, says: "line 1, column 20", after: keepsExpose,
		build: configured("{\"expose\": [\"demo\"]\n \"scan_timeout\": 90}"),
	},
	{code: "config-syntax", variant: "global", severity: fails, says: "--global", after: keepsExpose, build: func(w *fixture) {
		w.globalConfig(`{"expose": ["demo"]`)
	}},
	{
		code: "config-syntax", variant: "allow-list beyond recovery", severity: fails, says: "EDITOR", after: keepsExpose,
		build: configured(`{"expose": ["de`, exposeDemo),
	},
	{code: "config-not-object", severity: fails, build: configured(`[]`)},
	{code: "config-encoding", severity: warns, after: keepsExpose, build: configured("\ufeff" + exposeDemo)},
	{code: "config-trailing-comma", severity: warns, after: keepsExpose, build: configured(`{"expose": ["demo"],}`)},
	{code: "config-comments", severity: notes, build: configured("// ours\n"+exposeDemo, exposeDemo)},
	{code: "config-legacy-name", severity: warns, after: keepsExpose, build: func(w *fixture) { w.Write(".lcp.json", exposeDemo) }},
	{
		code: "config-misspelt-key", severity: warns, after: leaves(config.KeyScanPython, ".venv/bin/python"),
		build: configured(`{"scanPython": ".venv/bin/python"}`),
	},
	{
		code: "config-duplicate-key", severity: warns, after: leaves(config.KeyScanTimeout, "90"),
		build: configured(`{"scan_timeout": 80, "scan_timeout": 90}`),
	},
	{code: "config-unknown-key", severity: warns, build: configured(`{"colour": "red"}`)},
	{code: "config-unused", severity: warns, build: configured(`{"cache_dir": "x"}`)},
	{code: "config-unused", variant: "second registry", severity: warns, build: func(w *fixture) {
		url := w.registry(registryWith("requests"))
		w.config(`{"registries": ["` + url + `", "` + url + `/second"]}`)
	}},
	{code: "config-loose-value", severity: warns, after: keepsExpose, build: configured(`{"expose": "demo"}`)},
	{code: "config-bad-value", severity: warns, build: configured(`{"scan_timeout": 0}`)},
	{code: "expose-in-doubt", variant: "not a list", severity: fails, after: keepsExpose, build: configured(`{"expose": 7}`, exposeDemo)},
	{code: "config-path-escape", severity: fails, build: configured(`{"scan_python": "C:\tools\new"}`, `{}`)},
	{code: "config-environment-folder", severity: warns, build: configured(`{"scan_python": ".venv"}`)},
	{code: "config-command-is-python", severity: warns, build: func(w *fixture) {
		w.venv.InstallLCP(lcp2)
		w.setting("command", ".venv/bin/python")
	}},
	{code: "config-command-arguments", severity: warns, build: configured(`{"command": ["uvx", "lcp"]}`)},
	{code: "expose-in-doubt", severity: fails, after: keepsExpose, build: configured(`{"expose": ["a"], "expose": ["demo"]}`, exposeDemo)},
	{code: "expose-wildcard", severity: fails, build: configured(`{"expose": ["*"]}`)},
	{
		code: "expose-wildcard", variant: "among names", severity: warns, after: keepsExpose,
		build: configured(`{"expose": ["demo", "demo.*"]}`),
	},
	{code: "preload-not-exposed", severity: warns, after: keepsExpose, build: configured(`{"expose": ["demo"], "preload": ["json"]}`)},
	{code: "config-hides-global", severity: warns, after: keepsExpose, build: func(w *fixture) {
		w.globalConfig(exposeDemo)
		w.config("")
	}},
	{code: "config-hidden-file", severity: notes, fixHas: ".lcp.json", build: func(w *fixture) {
		w.config(exposeDemo)
		w.Write(".lcp.json", "{}")
	}},
}
