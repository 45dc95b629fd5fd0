package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lcp-configure/config"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/probetest"
	"lcp-configure/probe/repair"
)

func TestUpstreamsWrapperIsModelled(t *testing.T) {
	t.Parallel()
	const file = config.ProjectFileName
	outside := func(b sandbox) { b.GlobalLCP(probetest.LCP{}); b.Venv(".venv") }
	inside := func(b sandbox) { b.Venv(".venv").InstallLCP(probetest.LCP{}) }
	with := func(machine func(sandbox), name, text string) func(sandbox) {
		return func(b sandbox) { machine(b); b.Write(name, text) }
	}
	withUV := func(b sandbox) { outside(b); b.Script(b.Bin+"/uv", "touch ran") }
	oldWrapper := func(b sandbox) { inside(b); b.Write(filepath.Join(b.Root, UpstreamID, "bin/serve.sh"), "# .lcp.json") }
	for name, c := range map[string]struct {
		prepare   func(sandbox)
		want      string
		configFix bool // by a setting, and not only by our plugin
	}{
		"lcp in the project":     {inside, "", false},
		"scan_python set":        {with(outside, file, `{"scan_python": ".venv/bin/python"}`), "", false},
		"no environment to scan": {func(b sandbox) { b.GlobalLCP(probetest.LCP{}) }, "", false},
		"no lcp for anyone":      {func(b sandbox) { b.Venv(".venv") }, "", false},
		".venv not scanned":      {outside, "upstream-wrong-environment", true},
		"a global python": {func(b sandbox) {
			b.Venv(".venv")
			b.Write(config.GlobalPath(b.Host()), `{"python": "`+b.GlobalLCP(probetest.LCP{}).Python+`"}`)
		}, "upstream-wrong-environment", true},
		"an old lcp outside": {func(b sandbox) { b.GlobalLCP(probetest.LCP{Release: probetest.V1}); b.Venv(".venv") }, "upstream-wrong-environment", false},
		"a tilde": {func(b sandbox) {
			with(inside, file, `{"scan_python": "~/env/bin/python"}`)(b)
			b.Venv(b.Home + "/env")
		}, "upstream-wrong-environment", false},
		"a byte order mark": {with(inside, file, "\ufeff"+`{"expose": ["a"]}`), "upstream-config-ignored", true},
		"a trailing comma":  {with(inside, file, `{"expose": ["a"],}`), "upstream-config-ignored", true},
		"a list as text":    {with(inside, file, `{"expose": "a,b"}`), "upstream-config-ignored", true},
		"a comment":         {with(inside, file, `{"expose": ["a"]} // why`), "upstream-config-ignored", false},
		"an old wrapper":    {with(oldWrapper, file, `{"expose": ["a"]}`), "upstream-config-ignored", false},
		"no python3": {func(b sandbox) {
			with(inside, file, `{"expose": ["a"]}`)(b)
			_ = os.Remove(b.Bin + "/python3")
		}, "upstream-config-ignored", false},
		"started below the file": {func(b sandbox) {
			with(inside, file, `{"expose": ["a"]}`)(b)
			b.Commit(b.Write("sub/a.py", ""))
			b.Project = b.Path("sub")
		}, "upstream-config-ignored", false},
		"flag skew": {func(b sandbox) {
			b.Venv(".venv").InstallLCP(probetest.LCP{Release: probetest.V1})
			b.Write(file, `{"python": ".venv/bin/python"}`)
		}, "upstream-start-fails", true},
		"a space": {func(b sandbox) { b.Project = filepath.Dir(b.Write("my app/a.py", "")); inside(b) }, "upstream-start-fails", false},
		"lcp off PATH": {func(b sandbox) {
			b.Venv(b.Home + "/.local/share/uv/tools/lcp").InstallLCP(probetest.LCP{})
			b.Write(b.Home+"/.local/share/uv/tools/lcp/uv-receipt.toml", "")
		}, "upstream-start-fails", true},
		"uv run on the project": {with(withUV, "pyproject.toml", "[project]\nname = 'a'\n"), "upstream-changes-project", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := probetest.New(t)
			box.PathPython()
			install(box, UpstreamID)
			c.prepare(box)
			before := probetest.Snapshot(t, box.Project)
			codes, found := runCheck(t, box)
			if codes != c.want || probetest.Snapshot(t, box.Project) != before {
				t.Fatalf("want %q and an untouched project, got %+v", c.want, found)
			}
			if c.want == "" {
				return
			}
			if !c.configFix {
				if !strings.Contains(doctor.Line(discover(box), found[0].Fix), "plugin install") {
					t.Errorf("the fix is %s", found[0].Fix)
				}
				return
			}
			remedy, editsConfig := found[0].Fix.(doctor.Remedy)
			if !editsConfig {
				t.Fatalf("no setting is offered: %+v", found[0])
			}
			change, err := repair.For(discover(box), remedy)
			if err != nil || change.Save(t.Context()) != nil {
				t.Fatalf("%s failed: %v", found[0].Fix, err)
			}
			if _, left := runCheck(t, box); len(left) > 0 {
				t.Errorf("after %s: %+v", found[0].Fix, left)
			}
		})
	}
}
