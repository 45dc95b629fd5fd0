//go:build real

package locate_test

import (
	"os"
	"strings"
	"testing"

	"lcp-configure/probe/locate"
	"lcp-configure/probe/probetest"
)

const pipfileLock = `{"_meta": {"hash": {"sha256": ""}, "pipfile-spec": 6, "requires": {}, "sources": []},
	"default": {"demo": {"version": "==1.0"}}, "develop": {}}`

func TestRealRepairsOfAVirtualenvThatTheManagerDidNotMake(t *testing.T) {
	t.Parallel()
	for program, tree := range map[string]files{
		"uv":     {"pyproject.toml": uvProject + "[tool.uv]\npackage = false\n"},
		"poetry": {"pyproject.toml": poetry},
		"pdm":    {"pyproject.toml": pdm, "pdm.toml": ""},
		"pipenv": {"Pipfile": pipfile, "Pipfile.lock": pipfileLock},
		"hatch":  {"pyproject.toml": hatch + "path = \".venv\"\n"},
	} {
		open := func(t *testing.T) lab {
			t.Parallel()
			l := newLab(t, program)
			for path, text := range tree {
				l.Write(path, strings.ReplaceAll(text, "$WHEEL", l.wheel))
			}
			return l
		}
		t.Run(program+" from Windows", func(t *testing.T) {
			l := open(t)
			l.Write(".venv/Scripts/python.exe", "MZ")
			l.Write(".venv/pyvenv.cfg", "home = C:\\Python312\nversion = 3.12.4\n")
			before := probetest.Snapshot(t, l.Path(".venv"))
			l.repair(".", locate.OtherMachine)
			if own := locate.Find(l.Host(), l.Project).Own; own == nil || before != probetest.Snapshot(t, l.Path(".venv")) {
				t.Fatalf("own is %+v, or the Windows environment changed", own)
			}
			l.sh(".", ".venv-*/bin/python -I -c 'import demo'")
		})
		t.Run(program+" with system packages and notes", func(t *testing.T) {
			l := open(t)
			l.sh(".", "python3 -m venv --without-pip --system-site-packages .venv; touch .venv/notes; ln -sf /gone/python .venv/bin/python")
			l.repair(".", locate.BaseDeleted)
			l.sh(".", "grep 'site-packages = true' .venv/pyvenv.cfg; test -f .venv/notes; .venv/bin/python -I -c 'import demo'")
		})
	}
}

func TestRealPDMRepairLeavesAHealthyVenvAlone(t *testing.T) {
	t.Parallel()
	l := newLab(t, "pdm")
	l.Write("pyproject.toml", strings.ReplaceAll(pdm, "$WHEEL", l.wheel))
	l.sh(".", "python3 -m venv --without-pip .venv; python3 -m venv --without-pip build/other")
	l.Write(".pdm-python", l.Path("build/other/bin/python"))
	must(t, os.Remove(l.Path("build/other/bin/python")))
	must(t, os.Symlink("/gone/python", l.Path("build/other/bin/python")))
	before := probetest.Snapshot(t, l.Path(".venv"))
	l.repair(".", locate.BaseDeleted)
	l.sh(".", "build/other/bin/python -I -c 'import demo'")
	if before != probetest.Snapshot(t, l.Path(".venv")) {
		t.Error("the repair changed .venv")
	}
}
