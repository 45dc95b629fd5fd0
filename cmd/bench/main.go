// Command bench times each interface of lcp-configure as a whole process, beside
// what it is compared with, and prints Markdown tables.
//
//	bench PATH-TO-LCP-CONFIGURE [SECTION...]
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"lcp-configure/probe/probetest"
)

var sections = []struct {
	name string
	run  func(bench)
}{
	{"serve", benchServe},
	{"relay", benchRelay},
	{"doctor", benchDoctor},
	{"discover", benchDiscover},
	{"hooks", benchHooks},
	{"sizes", benchSizes},
}

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: bench PATH-TO-LCP-CONFIGURE [SECTION...] (or run `make bench`)")
		os.Exit(2)
	}
	binary, _ := filepath.Abs(os.Args[1])
	failed := false
	for _, section := range sections {
		if only := os.Args[2:]; len(only) > 0 && !slices.Contains(only, section.name) {
			continue
		}
		fmt.Printf("\n## %s\n\n", section.name)
		if err := probetest.Standalone(func(t probetest.T) { section.run(bench{t, binary}) }); err != nil {
			fmt.Printf("Stopped: %v\n", err)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}
