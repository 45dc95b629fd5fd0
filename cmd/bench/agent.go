package main

import (
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"lcp-configure/probe/probetest"
)

// An agent is one connection, which looks libraries up with the tools of either release of lcp.
type agent struct {
	*probetest.Client
	t     probetest.T
	tools []string
}

// open starts a server and lists its tools.
func (b bench) open(box *probetest.Sandbox, command func() *exec.Cmd) agent {
	a := agent{Client: box.Connect(command()), t: b.t}
	for _, name := range a.Request("tools/list", nil).Get("result.tools.#.name").Array() {
		a.tools = append(a.tools, name.Str)
	}
	if !slices.Contains(a.tools, "resolve_library") {
		b.t.Fatalf("the tools are %q\n%s", a.tools, a.Stderr())
	}
	return a
}

// booted also waits for a first answer, since serve lists the tools before lcp has started.
func (b bench) booted(box *probetest.Sandbox, command func() *exec.Cmd) agent {
	a := b.open(box, command)
	a.resolve(tinyPackage)
	return a
}

// A resolution is one resolve_library that loaded its library.
type resolution struct {
	took    time.Duration
	scanned bool
	symbols int64
}

func (a agent) resolve(library string) resolution {
	var answer gjson.Result
	took := timed(func() { answer = a.Resolve(library) })
	if answer.Get("status").Str != "loaded" {
		a.t.Fatalf("%s did not load: %s", library, answer.Raw)
	}
	return resolution{took: took, scanned: answer.Get("source").Str == "scan", symbols: answer.Get("symbol_count").Int()}
}

// scan is a resolve that no cache may answer.
func (a agent) scan(library string) {
	if !a.resolve(library).scanned {
		a.t.Fatalf("%s was not scanned", library)
	}
}

// search returns the IDs of the symbols found.
func (a agent) search(library, query string) []string {
	tool := "search"
	if !slices.Contains(a.tools, tool) {
		tool = "search_symbols"
	}
	return a.symbolIDs(tool, probetest.Object{"library": library, "query": query})
}

// symbols lists the IDs of all that a loaded library has, sorted.
func (a agent) symbols(library string) []string {
	var ids []string
	if slices.Contains(a.tools, "list_symbols") {
		ids = a.symbolIDs("list_symbols", probetest.Object{"library": library})
	} else {
		ids = a.search(library, "")
	}
	slices.Sort(ids)
	return ids
}

func (a agent) symbolIDs(tool string, arguments probetest.Object) (ids []string) {
	result := a.Call(tool, arguments)
	for _, id := range result.Get("structuredContent.result*.#.id").Array() { // result in 1.0.x, results in 2.x
		ids = append(ids, id.Str)
	}
	if len(ids) == 0 {
		a.t.Fatalf("%s %v found nothing: %s", tool, arguments, strings.TrimSpace(result.Raw))
	}
	return ids
}

// queries are searches that find a few symbols of each library.
var queries = map[string]string{
	"flask": "url_for", "numpy": "linspace", "pandas": "read_csv", "pydantic": "create_model", editablePackage: "charge",
}
