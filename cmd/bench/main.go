// Command bench times each interface of lcp-configure as a whole process, beside
// what it is compared with, and prints Markdown tables.
//
//	bench [-quick] PATH-TO-LCP-CONFIGURE [SECTION...]
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"lcp-configure/probe/probetest"
)

var sections = map[string]func(bench){
	"serve":    benchServe,
	"relay":    benchRelay,
	"doctor":   benchDoctor,
	"discover": benchDiscover,
	"hooks":    benchHooks,
	"sizes":    benchSizes,
	"goals":    benchGoals,
	"week":     benchWeek,
}

func main() {
	quick := flag.Bool("quick", false, "take one round on the smallest inputs, only to check that the tables run")
	flag.Parse()
	all := slices.Sorted(maps.Keys(sections))
	isUnknown := func(name string) bool { return sections[name] == nil }
	if flag.NArg() == 0 || slices.ContainsFunc(flag.Args()[1:], isUnknown) {
		fmt.Fprintf(os.Stderr, "usage: bench [-quick] PATH-TO-LCP-CONFIGURE [SECTION...] (or run `make bench`)\nsections: %s\n", list(all))
		os.Exit(2)
	}
	binary, _ := filepath.Abs(flag.Arg(0))
	chosen := flag.Args()[1:]
	if len(chosen) == 0 {
		chosen = all
	}
	work := fullScale
	if *quick {
		work = quickScale
		fmt.Println("This is a quick run: its figures mean nothing.")
	}
	if os.Getenv("LCP_REAL") == "" {
		fmt.Println("No real lcp is included: set LCP_REAL to add it.")
	}
	failed := false
	for _, name := range chosen {
		fmt.Printf("\n## %s\n\n", name)
		began := time.Now()
		if err := probetest.Standalone(func(t probetest.T) { sections[name](bench{t: t, binary: binary, scale: work}) }); err != nil {
			fmt.Printf("Stopped: %v\n", err)
			failed = true
		}
		fmt.Fprintf(os.Stderr, "(%s took %s)\n", name, seconds(time.Since(began)))
	}
	if failed {
		os.Exit(1)
	}
}
