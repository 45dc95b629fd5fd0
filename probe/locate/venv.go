package locate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lcp-configure/config/host"
)

// usualNames are tried first, and even in a folder too large to list.
var usualNames = []string{".venv", "venv", "env", ".env", ".conda"}

// venvClaims finds the environments that lie in the folder, whatever their names.
func venvClaims(f *folder) []claim {
	var usual, working, broken []claim
	for _, name := range usualNames {
		if f.has(name) && (f.central || f.isPython() || strings.Contains(name, "venv")) {
			usual = append(usual, f.childClaims(name)...)
		}
	}
	for _, name := range f.otherChildren() {
		e, found := inspectRoot(f.Host, f.path(name))
		if !found {
			continue
		}
		if claims := f.claim(e, inTreeEvidence(name)); e.Fault == nil {
			working = append(working, claims...)
		} else {
			broken = append(broken, claims...)
		}
	}
	claims := slices.Concat(usual, working, broken)
	if f.has("pyvenv.cfg") { // python -m venv .
		claims = append(claims, f.found(f.dir, evidence{rank: inTree, source: "the project folder is itself a virtualenv"})...)
	}
	if len(claims) == 0 && len(f.entries) == maxEntries && f.central {
		f.skip(f.dir, fmt.Sprintf("over %d entries, so only the usual names were sure to be tried", maxEntries))
	}
	return claims
}

func inTreeEvidence(name string) evidence {
	return evidence{rank: inTree, source: name + " in the project"}
}

// childClaims looks at a child with a usual name, where even a wreck is evidence.
func (f *folder) childClaims(name string) []claim {
	root := f.path(name)
	claims := f.found(root, inTreeEvidence(name))
	if len(claims) > 0 || !strings.Contains(name, "venv") {
		return claims
	}
	e := Env{Root: root, Python: interpreterIn(f.Host, root), Manager: Venv, Layout: VirtualEnv}
	switch _, err := os.Stat(root); {
	case err != nil && isLink(root):
		fix := f.commandHere(f.command("rm", name), venvCommand(f.Host, false, name))
		e.Fault = &Fault{Kind: DanglingLink, Path: root, Detail: root + " is a link that leads to no environment", Fix: fix}
	case isClosed(root): // any environment that works comes first, but never a general one
		e.Fault = &Fault{Kind: NoInterpreter, Path: root, Detail: root + " cannot be read: permission denied", Fix: f.command("chmod", "u+rwx", root)}
		return f.claim(e, evidence{rank: spare, source: inTreeEvidence(name).source})
	case host.Exists(filepath.Join(root, "pyvenv.cfg")) || host.Exists(filepath.Join(root, "conda-meta")):
		return nil
	case host.Exists(e.Python) || len(distinctDirs(siteDirs(root, versionOfLibrary(root)))) > 0:
		detail := root + " has lost its pyvenv.cfg, so no interpreter sees its packages"
		e.Fault = &Fault{Kind: NoInterpreter, Path: root, Detail: detail, Fix: venvCommand(f.Host, false, root)}
	default:
		return nil
	}
	return f.claim(e, inTreeEvidence(name))
}

func isClosed(root string) bool {
	_, err := os.Lstat(filepath.Join(root, "pyvenv.cfg"))
	return errors.Is(err, fs.ErrPermission)
}

// otherChildren lists the folders that may be environments under unusual names.
func (f *folder) otherChildren() (names []string) {
	if !f.central && !f.hasManifest() {
		return nil
	}
	for _, entry := range f.entries {
		name := entry.Name()
		mayBeDir := entry.IsDir() || entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if mayBeDir && name != ".git" && !slices.Contains(usualNames, name) {
			names = append(names, name)
		}
	}
	return names
}
