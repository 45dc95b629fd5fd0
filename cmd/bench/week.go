package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// editablePackage is installed from a folder beside the project.
const editablePackage = "billing"

// A week is a project as it changes.
type week struct {
	project
	installed []string // the unrelated packages so far
	// fresh holds the API of each library as it is now. A change to a library deletes its entry.
	fresh map[string]api
}

// An api is what a server says that a library has.
type api struct {
	count int64 // which a truncated list would hide
	ids   []string
}

// A weekEvent is what happens before one connection.
type weekEvent struct {
	name  string
	apply func(*week) // nil if nothing changes
}

var weekEvents = []weekEvent{
	{name: "the first connection"},
	{name: "an unrelated install", apply: (*week).installUnrelated},
	{name: "no change"},
	{name: "an edit to the editable package", apply: (*week).renameFunction},
	{name: "an unrelated install", apply: (*week).installUnrelated},
	{name: "an upgrade of flask", apply: (*week).upgradeFlask},
	{name: "a rebuilt venv", apply: func(w *week) { w.moveTo(w.workstation.project(w.dir)) }},
	{name: "an unrelated install", apply: (*week).installUnrelated},
	{name: "a new worktree", apply: func(w *week) { w.moveTo(w.worktree()) }},
	{name: "no change"},
}

func (w *week) installUnrelated() {
	name := fmt.Sprintf("unrelated%d", len(w.installed))
	w.venv.Install(name, "1.0")
	w.installed = append(w.installed, name)
}

func (w *week) upgradeFlask() {
	w.replacePackage(w.venv, w.libraries, "flask")
	delete(w.fresh, "flask")
}

func (w *week) renameFunction() { w.writeEditable("charge_customer") }

func (w *week) editableDir() string { return filepath.Join(w.box.Root, editablePackage) }

func (w *week) writeEditable(function string) {
	source := fmt.Sprintf("def %s(amount: int) -> None:\n    \"\"\"Take a payment.\"\"\"\n", function)
	w.box.Write(filepath.Join(w.editableDir(), editablePackage, "__init__.py"), source)
	delete(w.fresh, editablePackage)
}

// moveTo goes on in a new virtualenv, with the packages that the last one had.
func (w *week) moveTo(p project) {
	w.project = p
	for _, name := range w.installed {
		w.venv.Install(name, "1.0")
	}
	pathFile, info := "__editable__."+editablePackage+"-1.0.pth", editablePackage+"-1.0.dist-info/"
	for path, text := range map[string]string{
		pathFile:                 w.editableDir() + "\n",
		info + "METADATA":        "Metadata-Version: 2.1\nName: " + editablePackage + "\nVersion: 1.0\n",
		info + "top_level.txt":   editablePackage + "\n",
		info + "direct_url.json": fmt.Sprintf(`{"url": %q, "dir_info": {"editable": true}}`, "file://"+w.editableDir()),
		info + "RECORD":          pathFile + ",,\n" + info + "METADATA,,\n" + info + "RECORD,,\n",
	} {
		w.box.Write(filepath.Join(w.venv.Site, path), text)
	}
}

// freshScan asks a process of its own, with no cache.
func (w *week) freshScan(library string) api {
	if _, known := w.fresh[library]; !known {
		a := w.open(w.box, w.bare("--no-cache"))
		defer a.Close()
		count := a.resolve(library).symbols
		w.fresh[library] = api{count: count, ids: a.symbols(library)}
	}
	return w.fresh[library]
}

// A tally is how one set-up has fared, in a connection or in the week.
type tally struct {
	wait           time.Duration
	lookups, scans int
	wrong          []string // the libraries
}

func (t *tally) add(other tally) {
	t.wait += other.wait
	t.lookups += other.lookups
	t.scans += other.scans
	t.wrong = append(t.wrong, other.wrong...)
}

func (t tally) String() string {
	if len(t.wrong) > 0 {
		return fmt.Sprintf("%s, wrong: %s", seconds(t.wait), list(t.wrong))
	}
	return seconds(t.wait)
}

// connection times the start and each library's resolve and search, but not the judging.
func (w *week) connection(command func() *exec.Cmd, libraries []string) (t tally) {
	for _, library := range libraries {
		w.freshScan(library)
	}
	var a agent
	t.wait = timed(func() { a = w.open(w.box, command) })
	defer a.Close()
	counts := map[string]int64{}
	for _, library := range libraries {
		r := a.resolve(library)
		counts[library] = r.symbols
		t.wait += r.took + timed(func() { a.search(library, queries[library]) })
		t.lookups++
		if r.scanned {
			t.scans++
		}
	}
	for _, library := range libraries {
		if fresh := w.fresh[library]; counts[library] != fresh.count || !slices.Equal(a.symbols(library), fresh.ids) {
			t.wrong = append(t.wrong, library)
		}
	}
	return t
}

// benchWeek replays a working week. The set-ups take turns at each connection, in the same project.
func benchWeek(b bench) {
	w := &week{fresh: map[string]api{}}
	w.moveTo(b.workstation().project("."))
	w.writeEditable("charge")
	w.replacePackage(w.venv, b.source("old-libraries"), "flask")
	libraries := slices.Concat(b.scale.weekLibraries, []string{editablePackage})

	names := []string{"`serve`", "bare, its own cache", "bare, `--no-cache`"}
	totals := make([]tally, len(names))
	header(slices.Concat([]string{"After", "Server"}, names)...)
	var since []string
	for i, event := range weekEvents {
		if event.apply != nil {
			event.apply(w)
		}
		since = append(since, event.name)
		if i%b.scale.eventsPerConnection != 0 {
			continue
		}
		cells := []string{list(since), w.serverName()}
		for j, command := range []func() *exec.Cmd{w.serve(), w.bare(), w.bare("--no-cache")} {
			t := w.connection(command, libraries)
			totals[j].add(t)
			cells = append(cells, t.String())
		}
		row(cells...)
		since = nil
	}

	fmt.Println()
	header("Set-up", "Server", "Total wait", "Lookups", "Scans", "Wrong answers")
	for i, t := range totals {
		row(names[i], w.serverName(), seconds(t.wait), fmt.Sprint(t.lookups), fmt.Sprint(t.scans), fmt.Sprint(len(t.wrong)))
	}
	fmt.Println()
	printWeekGoals(names, totals)
}

// printWeekGoals holds the first set-up against the faster of the others that is always right.
func printWeekGoals(names []string, totals []tally) {
	header("Goal", "Result", "Met")
	met := "yes"
	if len(totals[0].wrong) > 0 {
		met = "**no**"
	}
	row("no wrong answer", fmt.Sprintf("%d wrong", len(totals[0].wrong)), met)

	best := 0
	for i := 1; i < len(totals); i++ {
		if len(totals[i].wrong) == 0 && (best == 0 || totals[i].wait < totals[best].wait) {
			best = i
		}
	}
	g, c := goal{factor: 0.25}, comparison{ours: totals[0].wait, base: totals[best].wait}
	text := g.String() + " the wait of the faster bare set-up that is always right"
	if best == 0 {
		row(text, "neither is always right", "cannot be judged")
		return
	}
	row(text, g.result(c)+" of "+names[best], g.verdict(c))
}
