package tui

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"lcp-configure/probe/probetest"
	"lcp-configure/tui/flow"
)

// Run with -update to accept new screens.
func TestScreens(t *testing.T) {
	t.Parallel()
	for _, size := range [][2]int{{80, 24}, {60, 20}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			t.Parallel()
			box, _ := project(t)
			box.Bin = filepath.Join(box.Home, "bin")
			box.Write("../bin/.keep", "")
			box.Setenv("PATH", box.Bin)
			box.GlobalLCP(probetest.LCP{})
			box.Write(configFile, "{\n  \"command\": \"~/old-laptop/bin/lcp\",\n  \"expose\": [\"weather\", \"tides\"]\n}\n")

			var screens strings.Builder
			p := open(t, box, flow.Options{}).resize(size[0], size[1])
			for _, keys := range []string{"", "s", "enter", "home enter", "enter", "enter", "enter", "enter", "enter", "y", "esc"} {
				screens.WriteString(p.press(strings.Fields(keys)...).settle().text() + "\n" + strings.Repeat("=", size[0]) + "\n")
			}
			steady := regexp.MustCompile(`Python 3\.\d+\.\d+`).ReplaceAllString(screens.String(), "Python 3.x.y")
			golden.RequireEqual(t, regexp.MustCompile(`(?m) +$`).ReplaceAllString(steady, ""))
		})
	}
}

// crowded has many interpreters with long, wide names, and many packages.
func crowded(t testing.TB, interpreters, packages int) *probetest.Sandbox {
	box, venv := project(t)
	box.GlobalLCP(probetest.LCP{})
	path := []string{box.Bin}
	for i := range interpreters {
		dir := box.Path(fmt.Sprintf("../環境/a-very-long-folder-name-that-goes-on-and-on/ünïcödé\x1b[31m-%d/bin", i))
		box.Script(filepath.Join(dir, "python3"), "echo '壊れた インタプリタ: a message far too long for one line of any narrow terminal' >&2; exit 1")
		path = append(path, dir)
	}
	box.Setenv("PATH", strings.Join(path, string(filepath.ListSeparator)))
	for i := range packages {
		venv.Install(fmt.Sprintf("package%04d", i), "1.0")
	}
	return box
}

func TestWhateverIsPressedTheScreenFitsAndShowsTheCursorAndKeys(t *testing.T) {
	t.Parallel()
	p := open(t, crowded(t, 50, 60), flow.Options{}).settle()
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"up", "down", "down", "home", "end", "right", "esc", "pgdown", "enter", "enter", "s", "tab", "語"}
	sizes := [][2]int{{60, 20}, {80, 24}, {160, 50}, {40, 12}}
	for range 600 {
		size, key := sizes[random.IntN(len(sizes))], keys[random.IntN(len(keys))]
		if key == "enter" && (p.screen.Phase == flow.PhaseOverview || p.screen.Phase == flow.PhaseSave) {
			continue // it would finish, or save
		}
		p.resize(size[0], size[1]).press(key).settle()
		lines := strings.Split(p.View().Content, "\n")
		for _, line := range lines {
			if ansi.StringWidth(line) > size[0] || len(lines) > size[1] || strings.Contains(line, "\x1b[31m-") {
				t.Fatalf("at %v:\n%s", size, p.text())
			}
		}
		if p.detail == nil && (p.cursor >= 0 || p.field != nil) {
			p.shows(pointer)
		}
		for _, a := range p.actions() {
			p.shows(strings.TrimSpace(a.Help().Key + " " + a.Help().Desc))
		}
	}
}

func TestWhatIsCutOffCanBeOpened(t *testing.T) {
	t.Parallel()
	p := open(t, crowded(t, 50, 0), flow.Options{}).resize(60, 20).sees("All is well", "more")
	p.point("-49/bin").shows("…").press("enter")
	whole := strings.ReplaceAll(words(p.text()), " ", "")
	if !strings.Contains(whole, `a-very-long-folder-name-that-goes-on-and-on/ünïcödé\x1b[31m-49/bin/python3`) {
		t.Errorf("the path is not whole:\n%s", p.text())
	}
}

func TestNoSizeBreaksTheLayout(t *testing.T) {
	t.Parallel()
	p := open(t, healthy(t), flow.Options{}).settle()
	for _, key := range []string{"", "s", "enter", "enter", "enter", "enter", "enter", "enter", "enter"} {
		p.press(key).settle()
		for width := 1; width < 40; width += 3 {
			for height := range 12 {
				if p.resize(width, height).text() == "" {
					t.Fatalf("nothing is drawn at %dx%d", width, height)
				}
			}
		}
	}
}

// A frame at 60 Hz is 16 ms. Each operation is one key and its redraw.
func BenchmarkFilterPackages(b *testing.B) {
	for _, packages := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(packages), func(b *testing.B) {
			p := open(b, crowded(b, 0, packages), flow.Options{}).resize(160, 50).settle().press("s").acceptUntil("Which libraries may")
			keys := []string{"p", "a", "backspace", "backspace"} // nearly all match throughout
			for i := 0; b.Loop(); i++ {
				p.press(keys[i%len(keys)])
			}
		})
	}
}

func TestASmallFirstScreenKeepsTheCauseAWorkingLauncherAndTheRepair(t *testing.T) {
	t.Parallel()
	box := crowded(t, 5, 0)
	box.Write(configFile, `{"command": "~/gone/lcp", "scan_python": "~/gone/bin/python", "scan_timeout": "x", "team": 1}`)
	p := open(t, box, flow.Options{}).resize(60, 20)
	p.sees("lcp 2.0.1", "in .lcp-config.json) does not exist.", "And 3 more problems.", `❯ Remove "scan_python"`, "Scan interpreters")
	if strings.Contains(p.text(), "more line") {
		t.Errorf("a text is cut:\n%s", p.text())
	}
}

func TestTheSafeRepairsAreNamed(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Write(configFile, `{"expsoe": ["weather"],}`)
	open(t, box, flow.Options{}).sees(`❯ Rename "expsoe" to "expose", remove trailing commas`)
}

func TestARefusedPathStaysOverItsCauseAndEvidence(t *testing.T) {
	t.Parallel()
	box := healthy(t)
	box.Script(filepath.Join(box.Home, "bad"), "echo oops >&2; exit 1")
	p := open(t, box, flow.Options{}).settle().press("s", "enter").settle().point("Type a path").press("enter")
	p.press("~", "/", "b", "a", "d", "enter").sees("cannot be used")
	if !regexp.MustCompile(`(?s)❯ ~/bad.*cannot be used.*Stderr +oops`).MatchString(p.text()) {
		t.Errorf("out of order:\n%s", p.text())
	}
}

func BenchmarkMoveAmongInterpreters(b *testing.B) {
	for _, interpreters := range []int{20, 200} {
		b.Run(fmt.Sprint(interpreters), func(b *testing.B) {
			p := open(b, crowded(b, interpreters, 0), flow.Options{}).settle()
			for i := 0; b.Loop(); i++ {
				p.press([]string{"up", "down"}[i%2])
			}
		})
	}
}
