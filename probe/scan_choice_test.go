package probe_test

import (
	"slices"
	"testing"

	"lcp-configure/config"
	"lcp-configure/probe"
	"lcp-configure/probe/locate"
)

func TestEachSubProjectIsSurveyedAsASessionThereWouldBe(t *testing.T) {
	box := newBox(t)
	billing, search := box.Venv("billing/.venv"), box.Venv("search/.venv")
	box.Write("billing/pyproject.toml", "")
	box.Write("audit/uv.lock", "")
	box.Write("search/.lcp-config.json", `{"expose": ["own"]}`)
	box.Commit("audit/uv.lock")
	for _, text := range []string{`{"expose": ["a"]}`, `{"expose": ["a"], "scan_python": "billing/.venv/bin/python"}`} {
		configure(box, "%s", text)
		root := look(box)
		if root.Scan == nil || root.Scan.Python != billing.Python || len(root.Project.SubProjects) != 3 {
			t.Fatalf("%s: the root scans %+v, among %d", text, root.Scan, len(root.Project.SubProjects))
		}
		for name, want := range map[string]string{"billing": billing.Python, "search": search.Python, "audit": ""} {
			dir := box.Path(name)
			session := probe.Discover(probe.Request{Host: box.Host(), Dir: dir, Config: config.Find(box.Host(), dir)})
			sub := root.Sub(box.Path(name + "/src/main.py"))
			if scanned(sub) != want || scanned(session) != want || (sub.ScanFault == nil) != (want != "") {
				t.Errorf("%s: %s scans %q, and a session there %q; want %q", text, name, scanned(sub), scanned(session), want)
			}
			if sub.Dir != dir || !slices.Equal(sub.Settings.Expose, session.Settings.Expose) {
				t.Errorf("%s: %s exposes %q, and a session there %q", text, sub.Dir, sub.Settings.Expose, session.Settings.Expose)
			}
		}
	}
}

func TestAConfigAboveASubProjectYieldsOnlyToItsOwnEnvironment(t *testing.T) {
	box := newBox(t)
	shared, own := box.Venv("../shared"), box.Venv("a/.venv")
	configure(box, `{"scan_python": %q}`, shared.Python)
	box.Commit(box.Write("b/uv.lock", ""))
	root := look(box)
	for path, want := range map[string]string{"a": own.Python, "b": shared.Python, "README.md": shared.Python} {
		if got := scanned(root.Sub(box.Path(path))); got != want {
			t.Errorf("%s scans %q, want %s", path, got, want)
		}
	}
}

func TestOwnOnlyRefusesWhatStandsIn(t *testing.T) {
	box := newBox(t)
	other := box.Venv("../other")
	other.Install("weather", "1.0")
	box.Setenv("VIRTUAL_ENV", other.Root)
	for _, requirements := range []string{"", "weather"} {
		box.Write("requirements.txt", requirements)
		survey := look(box)
		if scanned(survey) != other.Python || survey.ScanIsOwn() {
			t.Errorf("scans %+v", survey.Scan)
		}
		if strict := survey.OwnOnly(); strict.Scan != nil || strict.ScanFault.Kind != locate.NotCreated || strict.ScanFault.Repair == nil {
			t.Errorf("scans %+v, with the fault %+v", strict.Scan, strict.ScanFault)
		}
	}
	own := box.Venv(".venv")
	if strict := look(box).OwnOnly(); scanned(strict) != own.Python || !strict.ScanIsOwn() {
		t.Errorf("scans %+v", strict.Scan)
	}
}

func scanned(survey *probe.Survey) string {
	if survey.Scan == nil {
		return ""
	}
	return survey.Scan.Python
}
