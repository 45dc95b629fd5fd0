package tui

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"lcp-configure/probe/probetest"
	"lcp-configure/tui/flow"
)

const configFile = ".lcp-config.json"

// project is a sandbox whose project shows as ~/forecast, with a virtualenv and no lcp.
func project(t testing.TB) (*probetest.Sandbox, *probetest.Venv) {
	box := probetest.New(t)
	box.Project = filepath.Join(box.Home, "forecast")
	box.Write("pyproject.toml", "[project]\nname = \"forecast\"\n")
	venv := box.Venv(".venv")
	venv.Install("weather", "1.4.2")
	venv.InstallPackage(probetest.Package{Name: "PyYAML", Import: "yaml", Version: "6.0.2"})
	return box, venv
}

func healthy(t testing.TB) *probetest.Sandbox {
	box, _ := project(t)
	box.GlobalLCP(probetest.LCP{})
	return box
}

// person drives the full-screen model by calling Update, as the program would.
type person struct {
	t testing.TB
	*model
}

// optionsFor completes the options for a sandbox.
func optionsFor(box *probetest.Sandbox, options flow.Options) flow.Options {
	options.Host, options.Dir = box.Host(), cmp.Or(options.Dir, box.Project)
	return options
}

func open(t testing.TB, box *probetest.Sandbox, options flow.Options) person {
	wizard := flow.Start(context.Background(), optionsFor(box, options))
	t.Cleanup(func() { wizard.Close() })
	return person{t, newModel(context.Background(), wizard)}.resize(80, 24)
}

func (p person) resize(width, height int) person {
	p.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return p
}

func (p person) text() string { return ansi.Strip(p.View().Content) }

var namedKeys = map[string]tea.Key{
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab}, "space": {Code: tea.KeySpace, Text: " "},
	"up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "right": {Code: tea.KeyRight}, "home": {Code: tea.KeyHome},
	"end": {Code: tea.KeyEnd}, "pgup": {Code: tea.KeyPgUp}, "pgdown": {Code: tea.KeyPgDown}, "backspace": {Code: tea.KeyBackspace},
	"left": {Code: tea.KeyLeft}, "ctrl+c": {Code: 'c', Mod: tea.ModCtrl}, "ctrl+u": {Code: 'u', Mod: tea.ModCtrl},
}

// press presses the named keys, and types any other text.
func (p person) press(keys ...string) person {
	for _, name := range keys {
		if key, named := namedKeys[name]; named {
			p.Update(tea.KeyPressMsg(key))
			continue
		}
		for _, r := range name {
			p.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
	return p
}

func (p person) until(what string, done func() bool) person {
	p.t.Helper()
	deadline := time.After(time.Minute)
	for !done() {
		select {
		case <-p.wizard.Changed():
			p.Update(changedMsg{})
		case <-deadline:
			p.t.Fatalf("waited in vain for %s:\n%s", what, p.text())
		}
	}
	return p
}

// settle waits until the screen has filled in.
func (p person) settle() person {
	p.t.Helper()
	return p.until("the screen to settle", func() bool {
		return p.screen.Busy == "" && !strings.Contains(p.text(), "today: checking") &&
			!slices.ContainsFunc(p.screen.Rows(), func(row flow.Row) bool { return row.State == flow.Waiting || row.State == flow.Probing })
	})
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

// shows checks the screen as it is, however its lines are broken.
func (p person) shows(texts ...string) person {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(words(p.text()), text) {
			p.t.Fatalf("the screen lacks %q:\n%s", text, p.text())
		}
	}
	return p
}

func (p person) sees(texts ...string) person {
	p.t.Helper()
	return p.settle().shows(texts...)
}

// point moves the cursor to the first row whose label holds the text.
func (p person) point(label string) person {
	p.t.Helper()
	i := slices.IndexFunc(p.screen.Rows(), func(row flow.Row) bool { return strings.Contains(row.Label, label) })
	if i < 0 {
		p.t.Fatalf("no row has %q:\n%s", label, p.text())
	}
	return p.press("home").press(slices.Repeat([]string{"down"}, i)...)
}

func (p person) choose(label string) person {
	p.t.Helper()
	return p.settle().point(label).press("enter")
}

// acceptUntil takes the defaults until a screen's title holds the text.
func (p person) acceptUntil(title string) person {
	p.t.Helper()
	for range 12 {
		if strings.Contains(p.settle().screen.Title, title) {
			return p
		}
		p.press("enter")
	}
	p.t.Fatalf("the defaults never led to %q:\n%s", title, p.text())
	return p
}

// saveAndFinish confirms the diff, and leaves once the proof has passed.
func (p person) saveAndFinish() flow.Result {
	p.t.Helper()
	p.sees("Save these changes").press("y").sees("lcp works").press("enter")
	result := p.wizard.Close()
	if !p.wizard.Done() || result.Cancelled || !result.Report.OK {
		p.t.Fatalf("the wizard did not end well: %+v", result)
	}
	return result
}

func wantFile(t *testing.T, box *probetest.Sandbox, path, want string) {
	t.Helper()
	squeeze := func(text string) string { return regexp.MustCompile(`\s`).ReplaceAllString(text, "") }
	if got := box.Read(path); squeeze(got) != squeeze(want) {
		t.Errorf("%s holds\n%s\nwant\n%s", path, got, want)
	}
}

func wantNoFile(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Lstat(path); err == nil {
		t.Errorf("%s exists", path)
	}
}

// registryPort is that of an empty registry on this machine.
func registryPort(t *testing.T) string {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	return port
}
