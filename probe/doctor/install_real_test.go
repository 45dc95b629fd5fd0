//go:build real

package doctor_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"

	"lcp-configure/probe/install"
	"lcp-configure/probe/library"
	"lcp-configure/probe/probetest"
)

// The newest lcp needs a newer demo than the project pins, so a plain install would move demo.
func TestRealInstallersKeepTheProjectsPins(t *testing.T) {
	t.Parallel()
	for _, installer := range []string{"pip", "uv"} {
		for _, morePins := range []int{0, 9} {
			t.Run(fmt.Sprint(installer, " ", morePins), func(t *testing.T) {
				t.Parallel()
				w := newFixture(t)
				w.index(probetest.Package{Name: "demo", Version: "2.0"})
				w.lcpWheel("2.0.0", "demo>=1")
				w.lcpWheel("2.1.0", "demo>=2")
				pins := bytes.NewBufferString("demo==1.0\n")
				for n := range morePins {
					w.venv.Install(fmt.Sprint("lib", n), "1.0")
					fmt.Fprintf(pins, "lib%d\n", n)
				}
				w.Write("requirements.txt", pins.String())
				if installer == "uv" {
					w.Link(probetest.Real(t, "uv"))
					w.Write(w.home(".config/uv/uv.toml"), "offline = true\nno-index = true\n")
					w.Setenv("UV_FIND_LINKS", w.home("wheels"))
				}
				installs := install.Planner{Survey: w.survey()}.Plans()
				w.Output("/bin/sh", "-c", installs[len(installs)-1].Script.Line(w.Host().OS))
				for name, want := range map[string]string{"demo": "1.0", "lcp": "2.0.0"} {
					if got, _ := library.InstalledVersion([]string{w.venv.Site}, name); got != want {
						t.Errorf("%s is %q, want %s", name, got, want)
					}
				}
			})
		}
	}
}

// lcpWheel adds an empty release of lcp, with one requirement, to the local index.
func (w *fixture) lcpWheel(version, requires string) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range map[string]string{
		"METADATA": "Metadata-Version: 2.1\nName: lcp\nVersion: " + version + "\nRequires-Dist: " + requires + "\n",
		"WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		"RECORD":   "",
	} {
		file, err := archive.Create("lcp-" + version + ".dist-info/" + name)
		w.must(err)
		_, err = file.Write([]byte(text))
		w.must(err)
	}
	w.must(archive.Close())
	w.Write(w.home("wheels/lcp-"+version+"-py3-none-any.whl"), data.String())
}
