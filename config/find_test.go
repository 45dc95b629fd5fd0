package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lcp-configure/config/host"
	"lcp-configure/config/host/hosttest"
)

func (m machine) names(l Lookup) []string {
	var names []string
	for _, f := range l.Files() {
		name, err := filepath.Rel(m.project, f.Path)
		m.must(err)
		names = append(names, filepath.ToSlash(name))
	}
	return names
}

func TestFindRanksNearestFirstWithinTheRepository(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if found := Find(m.host.Without("HOME"), m.project); found.Active != nil {
		t.Errorf("found %+v in an empty project with no home", found.Active)
	}
	all := []string{"sub/" + LegacyFileName, ProjectFileName, LegacyFileName, globalName}
	for _, name := range append(all, "../"+ProjectFileName) {
		m.write(name, "{}")
	}
	m.write(globalName, `{"expose": ["a"]}`)
	if got := m.names(Find(m.host, m.path("sub"))); !slices.Equal(got, []string{all[0], globalName}) {
		t.Errorf("outside a repository: %v", got)
	}
	m.write(".git", "")
	found := Find(m.host, m.path("sub"))
	if got := m.names(found); !slices.Equal(got, all) || !slices.Equal(found.HiddenGlobalKeys(), []Key{KeyExpose}) {
		t.Errorf("in a repository: %v, hiding %v", got, found.HiddenGlobalKeys())
	}
}

func TestTheHomeFolderIsNotAProject(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.write("../"+ProjectFileName, "{}")
	found := Find(m.host, m.host.Home())
	if found.Active != nil || NewDraft(m.host, m.host.Home(), found, ScopeProject).Set(KeyExpose, "a") == nil {
		t.Errorf("a project file in the home folder is read or written: %+v", found.Active)
	}
}

func TestAFileThatCannotBeReadIsStillActive(t *testing.T) {
	t.Parallel()
	for want, create := range map[string]func(m machine, path string){
		"symbolic link":      func(m machine, path string) { hosttest.Symlink(m, "gone", path) },
		"not a regular file": func(m machine, path string) { m.must(os.Mkdir(path, 0o755)) },
		"over 1 MB":          func(m machine, path string) { m.must(os.WriteFile(path, make([]byte, MaxSize+1), 0o644)) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.write(globalName, "{}")
			create(m, m.path(ProjectFileName))
			if problem := Find(m.host, m.project).Active.Fatal(); problem == nil || !strings.Contains(problem.Message, want) {
				t.Errorf("got %v", problem)
			}
			if draft := m.draft(ScopeProject); draft.Rebuild() == nil || len(draft.Changes()) > 0 {
				t.Error("a file that was never read would be replaced")
			}
		})
	}
}

func TestResolveOnWindows(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.host = hosttest.New(m.host.Home(), "PATH="+m.path("../bin"))
	m.host.OS = host.Windows
	m.write("../bin/lcp.exe", "")
	m.write("env/Scripts/python.exe", "")
	for value, want := range map[string]string{
		"lcp":                   m.path("../bin/lcp.exe"),
		`%USERPROFILE%\x`:       m.path("../x"),
		"env/bin/python3":       m.path("env/Scripts/python.exe"),
		`env\Scripts\python`:    m.path("env/Scripts/python.exe"),
		`\Python314\python.exe`: filepath.VolumeName(m.project) + filepath.FromSlash("/Python314/python.exe"),
	} {
		if got := m.parse("").Resolve(value); got != want {
			t.Errorf("Resolve(%q) = %q, want %q", value, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	t.Parallel()
	hosttest.NeedsPOSIX(t, "the executable bit")
	m := newMachine(t)
	m.write("../bin/lcp", "")
	m.write("wsl/Scripts/python.exe", "")
	hosttest.Symlink(t, "python", m.path(".venv/bin/python3"))
	for value, want := range map[string]string{
		"~/x":                      "../x",
		"$HOME/x":                  "../x",
		"${HOME}/x":                "../x",
		"$HOMEWORK/x":              "$HOMEWORK/x",
		"lcp":                      "../bin/lcp",
		"./lcp":                    "lcp",
		".venv/bin/python3":        ".venv/bin/python3",
		`.venv\Scripts\python.exe`: ".venv/bin/python",
		"gone/Scripts/lcp.exe":     "gone/bin/lcp",
		"wsl/Scripts/python.exe":   "wsl/Scripts/python.exe",
	} {
		if got := m.parse("").Resolve(value); got != m.path(want) {
			t.Errorf("Resolve(%q) = %q, want %q", value, got, m.path(want))
		}
	}
	if got := m.parse("").Resolve("missing"); got != "missing" {
		t.Errorf("a name that is not on PATH became %q", got)
	}
}

func (m machine) options(command, python, registries string) *File {
	const prefix = "CLAUDE_PLUGIN_OPTION_"
	h := m.host.With(prefix+"LCPCOMMAND", command).With(prefix+"PYTHONPATH", python).With(prefix+"REGISTRIES", registries)
	return FromOptions(h, m.project)
}

func TestFromOptions(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	if f := m.options("${user_config.lcpCommand}", " ", ""); f != nil {
		t.Errorf("placeholders gave %+v", f)
	}
	f := m.options("${HOME}/lcp", ".venv", "a, b,")
	if diff := cmp.Diff(Settings{Command: "${HOME}/lcp", Python: ".venv/bin/python", Registries: ab}, f.Settings); diff != "" || summary(f) != "unused" {
		t.Errorf("problems %q\n%s", summary(f), diff)
	}
}
