package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// benchGoals times the waits for real libraries, each against its goal.
func benchGoals(b bench) {
	p := b.workstation().project(".")
	goalHeader()
	p = p.storedScans()
	p.repeatedResolve()
	b.otherVersion()
	p.behindPreload()
	p.warmSideBySide()
	p.searchAmongMany()
}

// resolveAll resolves each library in one new connection.
func (p project) resolveAll(command func() *exec.Cmd) (all []resolution) {
	a := p.booted(p.box, command)
	defer a.Close()
	for _, library := range p.scale.libraries {
		all = append(all, a.resolve(library))
	}
	return all
}

// compareAll prints a row for each library, from any number of rounds of resolveAll on each side.
func (p project) compareAll(r goalRow, ours, base [][]resolution) {
	for i, library := range p.scale.libraries {
		var c comparison
		c.ours, c.scanned = summarize(ours, i)
		c.base, _ = summarize(base, i)
		r.print(library, p.serverName(), c)
	}
}

func summarize(rounds [][]resolution, library int) (took time.Duration, scanned bool) {
	var times []time.Duration
	for _, round := range rounds {
		times = append(times, round[library].took)
		scanned = scanned || round[library].scanned
	}
	return median(times), scanned
}

// storedScans scans each library once on each side, and times all that should reuse those scans.
// It returns the project with its rebuilt virtualenv.
func (p project) storedScans() project {
	cold := [][]resolution{p.resolveAll(p.bare())}
	if slices.ContainsFunc(cold[0], func(r resolution) bool { return !r.scanned }) {
		p.t.Fatalf("the bare server's cache was not empty")
	}
	firstResolve := func(wait string, in project) {
		r := goalRow{wait: wait, beside: "bare, cold scan", goal: goal{factor: 0.2}}
		p.compareAll(r, [][]resolution{in.resolveAll(in.serve())}, cold)
	}
	p.warm(p.scale.libraries)
	firstResolve("the first resolve after `warm`", p)

	var ours, base [][]resolution
	for round := range p.scale.scanRounds {
		p.venv.Install(fmt.Sprintf("unrelated%d", round), "1.0")
		ours = append(ours, p.resolveAll(p.serve()))
		base = append(base, p.resolveAll(p.bare()))
	}
	p.compareAll(goalRow{wait: "a resolve after an unrelated install", beside: "bare, warm cache", goal: goal{factor: 1.2, noScan: true}},
		ours, base)

	rebuilt := p.project(p.dir)
	firstResolve("a resolve in a rebuilt venv", rebuilt)
	firstResolve("a resolve in a new worktree", rebuilt.worktree())
	second := p.project("../second")
	second.venv.Install("unrelated", "1.0")
	firstResolve("a resolve in a second project", second)
	return rebuilt
}

// warm times the command, which must scan every library.
func (p project) warm(libraries []string) time.Duration {
	cmd := p.command(p.binary, slices.Concat([]string{"warm", "--json"}, libraries)...)()
	began := time.Now()
	result := p.box.Finish(cmd)
	took := time.Since(began)
	if scans := gjson.Get(result.Stdout, `libraries.#(source=="scan")#`).Array(); len(scans) != len(libraries) {
		p.t.Fatalf("warm did not scan each library: %+v", result)
	}
	return took
}

func (p project) repeatedResolve() {
	ours, bare := p.booted(p.box, p.serve()), p.booted(p.box, p.bare())
	defer ours.Close()
	defer bare.Close()
	r := goalRow{wait: "a repeated resolve", beside: "bare, repeated", goal: goal{factor: 0.05}}
	for _, library := range p.scale.libraries {
		m := medians(p.scale.scanRounds,
			func() time.Duration { return ours.resolve(library).took },
			func() time.Duration { return bare.resolve(library).took })
		r.print(library, p.serverName(), comparison{ours: m[0], base: m[1]})
	}
}

// otherVersion needs 2.x: an older lcp runs in the project's environment, so it has the project's version.
func (b bench) otherVersion() {
	p := b.standInWorkstation().project(".")
	b.replacePackage(p.venv, b.source("old-libraries"), "pydantic")
	resolve := func(command func() *exec.Cmd) sample {
		return func() time.Duration {
			a := b.booted(p.box, command)
			defer a.Close()
			return a.resolve("pydantic").took
		}
	}
	m := medians(b.scale.scanRounds, resolve(p.serve()), resolve(p.bare()))
	r := goalRow{wait: "a library that lcp has at another version", beside: "bare, with its cache", goal: goal{factor: 0.2}}
	r.print("pydantic 1.10", p.serverName(), comparison{ours: m[0], base: m[1]})
}

// behindPreload times from the spawn to the answer for flask. Closing the connection ends the preload's scan.
func (p project) behindPreload() {
	config := p.box.Path(".lcp-config.json")
	flask := func(command func() *exec.Cmd) sample {
		return func() time.Duration {
			p.forgetScans(p.box)
			began := time.Now()
			a := p.open(p.box, command)
			defer a.Close()
			a.scan("flask")
			return time.Since(began)
		}
	}
	configured := func(settings string) sample {
		return func() time.Duration {
			p.box.Write(config, settings)
			return flask(p.serve())()
		}
	}
	slow := p.scale.libraries[len(p.scale.libraries)-1]
	m := medians(p.scale.scanRounds, configured(fmt.Sprintf(`{"preload": [%q]}`, slow)), configured("{}"), flask(p.bare("--no-cache")))
	p.check(os.Remove(config))
	for i, beside := range []string{"`serve`, no preload", "bare, no preload"} {
		r := goalRow{wait: "another library, behind a slow preload", beside: beside, goal: goal{factor: 1.1}}
		r.print("flask behind "+slow, p.serverName(), comparison{ours: m[0], base: m[i+1]})
	}
}

func (p project) warmSideBySide() {
	p.forgetScans(p.box)
	c := comparison{ours: p.warm(p.scale.warmed)}
	began := time.Now()
	a := p.open(p.box, p.bare("--cache-dir", p.box.Path("../empty-cache")))
	defer a.Close()
	for _, library := range p.scale.warmed {
		a.scan(library)
	}
	c.base = time.Since(began)
	r := goalRow{wait: fmt.Sprintf("`warm` on %d cores", runtime.NumCPU()), beside: "bare, one after another", goal: goal{factor: 0.65}}
	r.print(list(p.scale.warmed), p.serverName(), c)
}

// searchAmongMany leaves out the largest libraries: lcp's own time for them varies by more than the goal.
func (p project) searchAmongMany() {
	for i := range p.scale.large.packages {
		p.venv.Install(fmt.Sprintf("package%04d", i), "1.0")
	}
	ours, bare := p.open(p.box, p.serve()), p.open(p.box, p.bare())
	defer ours.Close()
	defer bare.Close()
	r := goalRow{
		wait: fmt.Sprintf("a search, with %d more packages", p.scale.large.packages), beside: "bare, the same search",
		goal: goal{added: 2 * time.Millisecond},
	}
	for _, library := range []string{"flask", "numpy"} {
		search := func(a agent) sample {
			a.resolve(library)
			return func() time.Duration { return timed(func() { a.search(library, queries[library]) }) }
		}
		m := medians(p.scale.quickRounds, search(ours), search(bare))
		r.print(library, p.serverName(), comparison{ours: m[0], base: m[1]})
	}
}
