package cli_test

import (
	"path/filepath"
	"testing"

	"lcp-configure/plugin"
	"lcp-configure/plugin/client/claude"
	"lcp-configure/plugin/client/claudetest"
	"lcp-configure/probe/probetest"
)

// scene is the machine on which a section's transcripts run.
type scene struct {
	arrange           func(*testing.T, *probetest.Sandbox)
	needsRealPrograms bool
}

var scenes = map[string]scene{
	"README.md#from-nothing-to-a-working-agent":      {arrange: workingShop},
	"docs/fixing.md#my-server-will-not-start":        {arrange: shopWithDeadSetting},
	"docs/fixing.md#the-agent-has-the-wrong-version": {arrange: shopBehindItsLock, needsRealPrograms: true},
	"docs/install.md#uninstalling":                   {arrange: connectedShop},
	"docs/layouts.md#a-monorepo":                     {arrange: shopOfTwoServices},
	"docs/layouts.md#worktrees":                      {arrange: workingShop},
	"docs/layouts.md#containers":                     {arrange: shopInAContainer},
	"docs/migrating.md#switching":                    {arrange: shopWithUpstreamsPlugin, needsRealPrograms: true},
	"docs/teams.md#once-for-the-repository":          {arrange: workingShop},
	"docs/teams.md#each-teammate":                    {arrange: freshCloneOfShop, needsRealPrograms: true},
}

const shopPyproject = "[project]\nname = 'shop'\nversion = '1.0'\nrequires-python = '>=3.10'\ndependencies = ['httpx', 'PyYAML']\n"

func pyYAML(version string) probetest.Package {
	return probetest.Package{Name: "PyYAML", Import: "yaml", Version: version}
}

func workingShop(_ *testing.T, box *probetest.Sandbox) {
	box.GlobalLCP(probetest.LCP{})
	box.Commit(".gitignore", box.Write("pyproject.toml", shopPyproject))
	venv := box.Venv(".venv")
	venv.InstallPackage(pyYAML("6.0.2"))
	venv.Install("httpx", "0.28.1")
}

func shopWithDeadSetting(t *testing.T, box *probetest.Sandbox) {
	workingShop(t, box)
	box.Write(projectFile, "{\n  \"scan_python\": \"venv/bin/python\"\n}\n")
}

func connectedShop(t *testing.T, box *probetest.Sandbox) {
	workingShop(t, box)
	box.Output("lcp-configure", "connect", "cursor")
}

func shopOfTwoServices(_ *testing.T, box *probetest.Sandbox) {
	box.GlobalLCP(probetest.LCP{})
	for folder, version := range map[string]string{"billing": "5.4.1", "search": "6.0.2"} {
		box.Commit(box.Write(folder+"/requirements.txt", "PyYAML=="+version+"\n"))
		box.Venv(folder + "/.venv").InstallPackage(pyYAML(version))
	}
}

// shopInAContainer has its dependencies in the Python on PATH, as an image does.
func shopInAContainer(_ *testing.T, box *probetest.Sandbox) {
	box.GlobalLCP(probetest.LCP{})
	box.Commit(box.Write("Dockerfile", "FROM python\n"), box.Write("requirements.txt", "httpx==0.28.1\n"))
	image := box.Venv(filepath.Join(box.Root, "opt", "venv"))
	image.Install("httpx", "0.28.1")
	box.Setenv("PATH", filepath.Dir(image.Python)+":"+box.Bin)
}

// freshCloneOfShop has uv's lock, and a folder of wheels in place of a package index.
func freshCloneOfShop(t *testing.T, box *probetest.Sandbox) {
	wheels := filepath.Join(box.Root, "wheels")
	probetest.Wheel(t, wheels, pyYAML("6.0.2"))
	probetest.Wheel(t, wheels, probetest.Package{Name: "httpx", Version: "0.28.1"})
	probetest.Wheel(t, wheels, probetest.LCP{})
	box.Write(filepath.Join(box.Home, ".config", "uv", "uv.toml"), "no-index = true\nfind-links = ['"+wheels+"']\n")
	box.Link(probetest.Real(t, "uv"))
	box.PathPython()
	box.Setenv("UV_PYTHON_DOWNLOADS", "never")
	box.Setenv("PATH", box.Bin+":"+filepath.Join(box.Home, ".local", "bin"))
	box.Write("pyproject.toml", shopPyproject)
	box.Output("uv", "lock")
	box.Commit(".gitignore", "pyproject.toml", "uv.lock")
}

func shopBehindItsLock(t *testing.T, box *probetest.Sandbox) {
	freshCloneOfShop(t, box)
	box.GlobalLCP(probetest.LCP{})
	venv := box.Venv(".venv")
	venv.InstallPackage(pyYAML("5.4.1"))
	venv.Install("httpx", "0.28.1")
}

// shopWithUpstreamsPlugin has a plugin with the name and the options of lcp's own.
func shopWithUpstreamsPlugin(t *testing.T, box *probetest.Sandbox) {
	workingShop(t, box)
	claudetest.Install(t, box)
	const manifest = "/.claude-plugin/plugin.json"
	root := filepath.Join(box.Root, "upstream")
	box.Write(root+"/.claude-plugin/marketplace.json", `{"name":"lcp","owner":{"name":"test"},"plugins":[{"name":"lcp","source":"./lcp"}]}`)
	box.Write(root+"/lcp"+manifest, plugin.Source()[plugin.Dir+manifest])
	box.Output("claude", "plugin", "marketplace", "add", root)
	box.Output("claude", "plugin", "install", claude.UpstreamID)
}
