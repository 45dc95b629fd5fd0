package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/probe"
	"lcp-configure/probe/proc"
)

var (
	breaksScans   = TopicScan.define("project-file-breaks-scan", Error, "A project file such as `typing.py` or `json.py` replaces a module that every scan imports.", notProven, resolves, projectLibrary)
	hidesLibrary  = TopicScan.define("project-file-hides-library", Warning, "A project file has the name of an installed library, and would be described in its place.")
	harmlessShade = Define(Kind{
		Code: "project-file-shadows", Severity: Info, Topic: TopicScan,
		Meaning: "A project file such as `lcp.py` or `click.py` would break `python -m lcp` run by hand. `serve` keeps it out of reach.",
	})
)

// scanImports are the modules that json, inspect, typing, pkgutil, dataclasses and
// importlib.metadata load from files on every Python from 3.10 to 3.13.
var scanImports = strings.Fields(`ast bisect collections contextlib copy copyreg dataclasses dis email enum fnmatch
	functools importlib inspect json keyword opcode operator pathlib pkgutil random re reprlib shutil struct textwrap
	threading token tokenize types typing warnings weakref zipfile`)

// checkShadows names the files that the real server meets in the project
// directory, where the proof never goes.
func (e *exam) checkShadows() (found []Finding) {
	if e.python == nil {
		return nil
	}
	// Only the releases that scan in a child, with the working directory first on its path, have this tool.
	scansInChild := slices.Contains(e.proof.Tools, "get_overview")
	for _, s := range e.installed().shadows(e.Dir) {
		path := s.path
		if filepath.Base(path) == "__init__.py" {
			path = filepath.Dir(path)
		}
		fix := e.move(path, filepath.Join(e.Dir, "my_"+filepath.Base(path)))
		_, isLibrary := e.installed().provider(s.name)
		switch name := e.show(path); {
		case scansInChild && slices.Contains(scanImports, s.name):
			found = append(found, breaksScans.Found(fmt.Sprintf("%s replaces Python's own %s in every scan, because lcp scans from the project directory. Rename it, and its imports.", name, s.name), fix))
		case scansInChild && isLibrary && s.name != "lcp" && path == s.path: // a package of that name is usually the project, installed
			found = append(found, hidesLibrary.Found(fmt.Sprintf("%s hides the installed %s, so lcp would run and describe it in that library's place. Rename it, and its imports.", name, s.name), fix))
		case slices.Contains(scanImports, s.name) || slices.Contains(lcpImports, s.name):
			found = append(found, harmlessShade.Found(fmt.Sprintf(`%s would replace the module %s under "python -m lcp". serve starts lcp so that it does not.`, name, s.name), ""))
		}
	}
	return found
}

// meetsProjectFiles reports whether a scan by this server could import a project
// file in place of a module. Before 3.11, nothing keeps the working directory off the path.
func (inv *inventory) meetsProjectFiles(command proc.Command) bool {
	return slices.Contains(inv.projectDirs, command.Dir) && !probe.PythonAtLeast(inv.python.Version, 3, 11) && len(inv.shadows(command.Dir)) > 0
}

// shadow is a project file with the name of a module.
type shadow struct{ name, path string }

// shadows lists the files in a folder that would be imported in place of the interpreter's own modules.
func (inv *inventory) shadows(dir string) (found []shadow) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".py")
		if strings.Contains(name, ".") || name == entry.Name() && entry.Type().IsRegular() {
			continue
		}
		origin := inv.origin(name)
		hides := origin != "" && !inv.isSourceDir(origin) || slices.Contains(lcpImports, name)
		if path := moduleIn(dir, name); hides && path != "" {
			found = append(found, shadow{name, path})
		}
	}
	return found
}

// lcpImports are the modules that lcp itself cannot start without.
var lcpImports = []string{"lcp", "click", "fastmcp", "mcp", "pydantic"}
