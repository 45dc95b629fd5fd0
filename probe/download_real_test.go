//go:build real

package probe_test

import (
	"fmt"
	"strings"
	"testing"

	"lcp-configure/probe/probetest"
)

// withUV has no lcp but what uv can take from a folder of wheels, which the user's own settings name.
func withUV(t *testing.T, lcp probetest.LCP) *probetest.Sandbox {
	t.Helper()
	box := newBox(t)
	box.Link(probetest.Real(t, "uv"))
	probetest.Wheel(t, box.Path("../wheels"), lcp)
	box.Write("../home/.config/uv/uv.toml", fmt.Sprintf("offline = true\nno-index = true\nfind-links = [%q]\n", box.Path("../wheels")))
	return box
}

func TestRealUVTakesNoOrdersFromTheProjectAndLeavesItAlone(t *testing.T) {
	for file, head := range map[string]string{"uv.toml": "", "pyproject.toml": "[project]\nname = \"app\"\nversion = \"1\"\n[tool.uv]\n"} {
		t.Run(file, func(t *testing.T) {
			box := withUV(t, probetest.LCP{})
			box.Venv(".venv")
			probetest.Wheel(t, box.Path("wheels"), probetest.LCP{Version: "9.0"})
			box.Write(file, head+"find-links = [\"wheels\"]\n")
			before := probetest.Snapshot(t, box.Project)
			if got, _ := look(box).Pick(t.Context(), patient); got == nil || got.Version != "2.0.1" {
				t.Errorf("got %+v, want the user's own 2.0.1", got)
			}
			mustPlan(t, launch(t, box))
			if probetest.Snapshot(t, box.Project) != before {
				t.Error("the project changed")
			}
		})
	}
}

func TestRealUVsOverlayDoesNotHideTheProjectsVersion(t *testing.T) {
	box := withUV(t, probetest.LCP{})
	box.Venv(".venv").Install("click", "7.0") // lcp brings its own
	client := box.Connect(box.Command("serve"))
	defer client.Close()
	if got := client.Resolve("click"); got.Get("version").Str != "7.0" || got.Get("symbol_count").Int() != 3 {
		t.Errorf("resolved %s", got.Raw)
	}
}

func TestRealOldLCPUnderUVIsPassedOverWhereItWouldHideAPackage(t *testing.T) {
	box := withUV(t, probetest.LCP{Release: probetest.V1})
	venv := box.Venv(".venv")
	venv.Install("demo", "1.0")
	client := box.Connect(box.Command("serve"))
	if demo, own := client.Resolve("demo"), client.Resolve("click"); demo.Get("version").Str != "1.0" || !own.Get("error").Exists() {
		t.Errorf("with nothing to hide, got %s and %s", demo, own)
	}
	venv.Install("click", "7.0")
	result := box.Run("doctor")
	if result.Code != 1 || !strings.Contains(result.Stdout, "its own click and not the project's 7.0") {
		t.Errorf("got %+v", result)
	}
	if got := client.Call("resolve_library", probetest.Object{"name": "click"}).Raw; !strings.Contains(got, "its own click") {
		t.Errorf("got %s", got)
	}
}
